//! Why something is not delivered, as data.

mod config;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use config::{ConfigKind, ConfigProblem, LaunchFailure};

use super::schema::Key;
use crate::parse::toml_command::CommandFault;
use crate::text::Span;

/// An index into a route's faults.
pub(crate) type FaultId = usize;

#[derive(Clone)]
pub(crate) struct Fault {
    pub problem: Problem,
    /// The file to change or, if there is no `span`, the file or folder of the skills that are lost.
    pub file: Arc<Path>,
    pub span: Option<Span>,
}

/// What a fault costs, whether or not a skill is among it. The widest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    Marketplace,
    Plugin,
    Extension,
    /// What a path or a file was to deliver, when nothing makes up for it.
    Part,
    /// One hook or one server, beside others that load.
    Item,
    /// A path beside others that are searched in any case.
    Path,
    /// The agent ignores the manifest.
    Manifest,
    /// The agent's documents differ on whether it costs anything, so it is never an error.
    Disputed,
    /// The agent carries on.
    Nothing,
}

/// Where in a manifest to show a fault that has no text of its own.
#[derive(Clone)]
pub(crate) struct Anchor {
    pub file: Arc<Path>,
    pub span: Span,
    /// Whether the manifest can name more folders under `skills`.
    pub takes_list: bool,
}

#[derive(Clone)]
pub(crate) enum Problem {
    // The syntax of a manifest.
    ByteOrderMark,
    NotJson,

    // Its keys.
    MissingKey(Key),
    RefusedValue(Key),
    RepeatedKey(&'static str),
    UnknownKey {
        meant: Option<&'static str>,
    },
    /// The name at the span fails this demand.
    RefusedName(&'static str),
    /// What should be an object, such as "a handler".
    NotObject(&'static str),
    /// The agent does not know this kind of remote source, which another agent installs.
    ForeignSource,
    ReservedName,
    EntryNotObject,
    RepeatedEntry,
    UnknownSource,
    /// The plugin has no manifest, and its entry is too bare to stand in for one.
    BareEntry,
    NameDiffers {
        manifest: Arc<Path>,
        name: String,
    },
    NameImplied {
        implied: String,
        wanted: String,
    },
    StrictConflict {
        key: &'static str,
        manifest: Arc<Path>,
    },
    MissingDependency(String),
    /// The marketplace does not allow dependencies on the one with this name.
    ForeignDependency(String),
    SkillsNotPaths,
    VersionDiffers {
        manifest: Arc<Path>,
        version: String,
        fix: VersionFix,
    },

    // Its paths. `meant` is the likely path, as the manifest would spell it.
    BadPath {
        fault: PathFault,
        meant: Option<String>,
        is_source: bool,
        refused_key: Option<&'static str>,
    },
    PluginRoot {
        is_joined: bool,
        meant: String,
    },

    // A plugin's hooks, servers and TOML commands.
    Config(ConfigKind, ConfigProblem),
    TomlCommand(CommandFault),

    // Its lists of skills.
    ListsRoot,
    ListReplacesFolder {
        is_deliberate: bool,
    },
    ListUnderStandard,
    ListReplacedByEntry,
    EntryListIgnored,
    LeftOffList,

    // What a search meets. `seen_as` is the skill's folder by the path that the search took.
    GitIgnored {
        seen_as: PathBuf,
    },
    LinkAsText,
    LinkToNowhere {
        is_deliberate: bool,
    },
    LinkToAncestor,
    LinkedFolders,
    LinksLeaveFolder,
    LinkedFile {
        seen_as: PathBuf,
    },
    DirectlyInFolder {
        seen_as: PathBuf,
    },
    HidesSkills,
    Nested {
        seen_as: PathBuf,
        outer: Arc<Path>,
    },
    /// Without `seen_as`, these three are about all such skills of a folder.
    TooDeep {
        seen_as: Option<PathBuf>,
        depth: usize,
        is_draft: bool,
        takes_list: bool,
    },
    DotFolder {
        seen_as: Option<PathBuf>,
        is_draft: bool,
    },
    Pruned {
        name: String,
        is_draft: bool,
    },
    TooMany {
        limit: usize,
    },
    CommandHides {
        skill: PathBuf,
    },
    InLockFile,
    InSubmodule {
        folder: Arc<Path>,
        is_declared: bool,
    },
    InLfs,
    NoMarketplace {
        path: &'static str,
    },

    // Subagents.
    SubagentPassedOver {
        is_link: bool,
    },
    SameSubagentName {
        name: String,
        other: Arc<Path>,
        is_copy: bool,
    },
    RejectsConfiguration,

    // What no search meets, which `explain` adds.
    Misnamed {
        is_draft: bool,
    },
    NoSkillFile {
        folder: PathBuf,
    },
    PluginIsSkill,
    EmptyPlugin {
        root: Arc<Path>,
    },
    MisplacedSkills {
        folder: PathBuf,
    },
    SkillsOutside {
        root: Arc<Path>,
    },
    UnlistedPlugins(Vec<String>),
    NotInMarketplace,
    NotInExtension,
    NotSearched,
    MostUnreached,
    MisplacedManifest {
        meant: &'static str,
    },
}

/// Which of two versions that disagree should change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VersionFix {
    /// The other is the source of this one.
    Follow,
    GuessThis,
    GuessOther,
    /// The plugin's own manifests have to agree first.
    None,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathFault {
    NoDot,
    ParentStep,
    Untidy,
    Leaves,
    IsFile,
    IsFolder,
    GitIgnored,
    Pattern,
    Missing,
}

/// Each kind is one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FaultKind {
    Syntax,
    Field,
    Path,
    Version,
    Hooks,
    Servers,
    /// The command of a hook or a server cannot start.
    Launch,
    TomlCommand,
    /// The author opted out. No rule reports it.
    Intended,
    Ignored,
    LinkAsText,
    NoSkillFile,
    Command,
    Nested,
    TooDeep,
    DotFolder,
    LinkedFile,
    /// Whatever else keeps a published skill from being delivered.
    Undelivered,
    EmptyPlugin,
    UnlistedPlugin,
    UnlistedSkill,
    Unreached,
    Misplaced,
    NotCloned,
    Subagent,
    /// The rules about the file's frontmatter report it.
    Frontmatter,
}

/// Equal for the faults that several agents find in the same text.
pub(crate) type Identity = (FaultKind, Arc<Path>, Option<Span>, String);

impl Fault {
    pub(crate) fn identity(&self) -> Identity {
        (self.problem.kind(), self.file.clone(), self.span, self.problem.subject())
    }
}

impl Anchor {
    pub(crate) fn fault(&self, problem: Problem) -> Fault {
        problem.at(&self.file, self.span)
    }
}

impl Problem {
    pub(crate) fn at(self, file: &Path, span: Span) -> Fault {
        Fault { problem: self, file: file.into(), span: Some(span) }
    }

    /// For a fault that is shown on a skill which it costs. `path` is that skill's file, or the folder of several.
    pub(crate) fn of_skills_in(self, path: &Path) -> Fault {
        Fault { problem: self, file: path.into(), span: None }
    }

    pub(crate) fn kind(&self) -> FaultKind {
        use Problem::*;
        match self {
            ByteOrderMark | NotJson => FaultKind::Syntax,
            RefusedValue(Key { is_switch: true, .. }) | InLockFile => FaultKind::Intended,
            MissingKey(_) | RefusedValue(_) | RepeatedKey(_) | ReservedName | EntryNotObject | RepeatedEntry => {
                FaultKind::Field
            }
            UnknownSource | BareEntry | NameDiffers { .. } | NameImplied { .. } | StrictConflict { .. } => {
                FaultKind::Field
            }
            MissingDependency(_) | SkillsNotPaths | BadPath { refused_key: Some(_), .. } => FaultKind::Field,
            BadPath { .. } | PluginRoot { .. } => FaultKind::Path,
            UnknownKey { .. } | RefusedName(_) | NotObject(_) | ForeignSource | ForeignDependency(_) => {
                FaultKind::Field
            }
            Config(_, ConfigProblem::Launch(_)) => FaultKind::Launch,
            Config(ConfigKind::Hooks, _) => FaultKind::Hooks,
            Config(..) => FaultKind::Servers,
            TomlCommand(_) => FaultKind::TomlCommand,
            VersionDiffers { .. } => FaultKind::Version,
            GitIgnored { .. } => FaultKind::Ignored,
            InSubmodule { .. } | InLfs => FaultKind::NotCloned,
            SubagentPassedOver { .. } | SameSubagentName { .. } => FaultKind::Subagent,
            RejectsConfiguration => FaultKind::Frontmatter,
            LinkAsText => FaultKind::LinkAsText,
            Misnamed { .. } | NoSkillFile { .. } => FaultKind::NoSkillFile,
            CommandHides { .. } => FaultKind::Command,
            Nested { .. } => FaultKind::Nested,
            TooDeep { .. } => FaultKind::TooDeep,
            DotFolder { .. } => FaultKind::DotFolder,
            LinkedFile { .. } => FaultKind::LinkedFile,
            PluginIsSkill | EmptyPlugin { .. } => FaultKind::EmptyPlugin,
            UnlistedPlugins(_) | NoMarketplace { .. } => FaultKind::UnlistedPlugin,
            LeftOffList | SkillsOutside { .. } | NotInMarketplace => FaultKind::UnlistedSkill,
            MostUnreached => FaultKind::Unreached,
            MisplacedManifest { .. } => FaultKind::Misplaced,
            ListsRoot | ListReplacesFolder { .. } | ListUnderStandard | ListReplacedByEntry | EntryListIgnored => {
                FaultKind::Undelivered
            }
            LinkToNowhere { .. } | LinkToAncestor | LinkedFolders | LinksLeaveFolder | DirectlyInFolder { .. } => {
                FaultKind::Undelivered
            }
            HidesSkills | Pruned { .. } | TooMany { .. } | MisplacedSkills { .. } | NotInExtension | NotSearched => {
                FaultKind::Undelivered
            }
        }
    }

    /// What tells it from other problems of its kind at the same place. Baselines hold a hash of these words.
    pub(crate) fn subject(&self) -> String {
        use Problem::*;
        let subject = match self {
            GitIgnored { seen_as } => return seen_as.display().to_string(),
            Config(_, problem) => return problem.subject(),
            MissingKey(key) | RefusedValue(key) => key.name(),
            BadPath { refused_key: Some(key), .. } => key,
            ByteOrderMark => "bom",
            ReservedName | RepeatedEntry | NameDiffers { .. } | NameImplied { .. } => "name",
            UnknownSource => "source",
            BareEntry => "plugin.json",
            TooDeep { seen_as: None, is_draft: true, .. }
            | DotFolder { seen_as: None, is_draft: true }
            | Pruned { is_draft: true, .. } => "drafts",
            SkillsNotPaths | TooDeep { seen_as: None, .. } | DotFolder { seen_as: None, .. } | Pruned { .. } => {
                "skills"
            }
            ListUnderStandard | ListReplacedByEntry | EntryListIgnored => "ignored list",
            ListReplacesFolder { .. } => "replaces",
            InSubmodule { .. } => "submodule",
            InLfs => "lfs",
            LinkedFolders => "links",
            LinksLeaveFolder => "outward links",
            TooMany { .. } => "too many",
            HidesSkills => "hides",
            MisplacedSkills { .. } => "misplaced",
            SkillsOutside { .. } => "outside",
            NotSearched => "not searched",
            MostUnreached => "unreached",
            _ => "",
        };
        subject.to_owned()
    }

    /// Whether the text is right for some agent, and this one only lacks a feature.
    pub(crate) fn is_missing_feature(&self) -> bool {
        match self {
            Self::Config(_, problem) => problem.is_missing_feature(),
            other => matches!(other, Self::ForeignSource),
        }
    }

    /// Of several paths by which a skill fails to be delivered, the lightest is the one that its author meant.
    pub(super) fn weight(&self) -> usize {
        use FaultKind::*;
        match self.kind() {
            Syntax | Field | Path | Version | Hooks | Servers | Intended => 2,
            EmptyPlugin | UnlistedPlugin | UnlistedSkill | Unreached => 100,
            _ => 3,
        }
    }
}
