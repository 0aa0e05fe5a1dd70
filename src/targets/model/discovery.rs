//! Where a target looks for skills. The `installers` module applies this to a repository.

use std::ffi::OsStr;

pub(crate) struct Discovery {
    /// The `NAME` of each `.NAME/skills` folder that chooses this target.
    pub homes: &'static [&'static str],
    /// What it reads in the project that is open. Of two namesakes, the one that it meets first wins.
    pub project: &'static [Root],
    /// Whether both of two skills with one name stay usable.
    pub keeps_namesakes: bool,
    /// Whether it is left to chance which of the two stays.
    pub namesakes_race: bool,
    /// Whether it turns down a skill that has another inside it.
    pub refuses_nested_skills: bool,
    pub max_bytes: usize,
    /// Names of folders that it keeps for itself, outside a plugin.
    pub reserved_folders: &'static [&'static str],
    /// Its own commands, which a skill of the same name replaces.
    pub commands: &'static [&'static str],
    /// The key by which a skill asks to be left out.
    pub hidden_by: Option<&'static str>,
    /// Whether it reads the `agents/openai.yaml` beside a SKILL.md.
    pub reads_openai_yaml: bool,
    /// Whether it replaces `$1`, and runs `!` commands, in a body.
    pub expands_body: bool,
    /// Characters of names and descriptions that it lists in full, if it has such a limit.
    pub listing_budget: Option<usize>,
    /// Whether going over that is a finding. Otherwise only `matrix` shows it.
    pub warns_of_budget: bool,
    /// How many characters of each description it shows the model, if that is fewer than the specification allows.
    pub shown_description: Option<usize>,
    /// False if, by default, it shows the model only the names.
    pub lists_descriptions: bool,
    /// Whether it updates an installed plugin only when that has another version.
    pub updates_by_version: bool,
}

impl Discovery {
    /// For a target that is handed its files.
    pub(crate) const ANYWHERE: Self = Self {
        homes: &[],
        project: &[],
        keeps_namesakes: true,
        namesakes_race: false,
        refuses_nested_skills: false,
        max_bytes: usize::MAX,
        reserved_folders: &[],
        commands: &[],
        hidden_by: None,
        reads_openai_yaml: false,
        expands_body: false,
        listing_budget: None,
        warns_of_budget: false,
        shown_description: None,
        lists_descriptions: true,
        updates_by_version: false,
    };

    /// Whether `root` is a folder of its own, and not another agent's that it reads too.
    pub(crate) fn owns(&self, root: &Root) -> bool {
        root.home().is_some_and(|name| self.homes.contains(&name))
    }
}

/// A folder that is searched for skills.
pub(crate) struct Root {
    /// From the repository's root.
    pub folder: &'static str,
    pub search: Search,
}

impl Root {
    /// The `NAME`, if this is `.NAME/skills`.
    pub(crate) fn home(&self) -> Option<&'static str> {
        Some(self.folder.strip_prefix('.')?.split_once('/')?.0)
    }
}

/// How a folder is searched.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    /// 1 finds `FOLDER/SKILL/SKILL.md` and nothing deeper.
    pub depth: usize,
    pub top: Top,
    /// Whether it finds a skill inside a skill.
    pub nested: bool,
    pub dot_folders: bool,
    pub linked_folders: bool,
    pub linked_files: bool,
    /// Whether a linked folder may lie outside the searched one.
    pub links_may_leave: bool,
    /// It takes the first so many, by path.
    pub max_skills: usize,
    /// Folders that it does not look below.
    pub pruned: &'static [&'static str],
}

/// What becomes of a SKILL.md that lies directly in the searched folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Top {
    Ignored,
    Loads,
    HidesOthers,
}

impl Search {
    /// In `pruned`, any folder whose name starts with a dot.
    pub(crate) const HIDDEN: &str = ".*";

    pub(crate) const ONE_LEVEL: Self = Self {
        depth: 1,
        top: Top::Ignored,
        nested: false,
        dot_folders: true,
        linked_folders: true,
        linked_files: true,
        links_may_leave: true,
        max_skills: usize::MAX,
        pruned: &[],
    };
    pub(crate) const ANY_DEPTH: Self = Self { depth: usize::MAX, ..Self::ONE_LEVEL };

    pub(crate) const fn of(self, folder: &'static str) -> Root {
        Root { folder, search: self }
    }

    pub(crate) fn prunes(&self, folder: &OsStr) -> bool {
        let is_hidden = folder.as_encoded_bytes().starts_with(b".");
        self.pruned.iter().any(|&pruned| folder == pruned || is_hidden && pruned == Self::HIDDEN)
    }
}
