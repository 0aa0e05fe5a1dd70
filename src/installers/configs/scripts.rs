//! Whether a hook's or a server's command can start once the plugin is installed. Nothing is run.

use std::path::Path;

use super::verdict::{Command, Refusal};
use crate::fs::Kind;
use crate::installers::fault::{ConfigProblem, LaunchFailure, Scope};
use crate::installers::resolver::Resolver;
use crate::installers::route::{Part, PartKind};
use crate::parse::json::Json;
use crate::parse::mentions::{Base, Mention, PLUGIN_ROOT, SKILL_DIR};
use crate::parse::shell::{self, Simple};
use crate::text::Span;
use crate::text::paths::{normalize, relative};

/// The names by which some agent knows a plugin's folder.
const ROOTS: &[&str] = &[PLUGIN_ROOT, "PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "extensionPath"];
/// Names that authors take for one of those, and that no agent sets for a plugin's commands.
const MISTAKEN_ROOTS: &[&str] = &[SKILL_DIR, "CLAUDE_PLUGIN_DIR", "CLAUDE_PLUGIN_PATH", "PLUGIN_DIR"];
const PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";
const OPTION: &str = "${user_config.";
/// A longer command is a program of its own, in which a path may mean anything.
const MAX_COMMAND_BYTES: usize = 4096;

/// How an agent starts the commands of one kind of part.
pub(in crate::installers) struct Launcher {
    /// The variables that it replaces with the plugin's folder, the most portable first.
    pub roots: &'static [&'static str],
    /// Whether it sets `CLAUDE_PROJECT_DIR`.
    pub names_project: bool,
    /// Whether it replaces `${user_config.KEY}`.
    pub has_options: bool,
    /// Whether a relative path starts from the user's project.
    pub starts_in_project: bool,
    /// Whether its copy of the plugin has the files that symlinks lead to.
    pub keeps_symlinks: bool,
}

impl Launcher {
    pub(in crate::installers) const PLAIN: Self =
        Self { roots: &[], names_project: false, has_options: false, starts_in_project: true, keeps_symlinks: true };
}

/// What a command does with a path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Executes,
    /// An interpreter or `cat` needs the file.
    Reads,
    /// It may be a file that the command makes.
    Passes,
}

pub(super) struct Scripts<'a> {
    pub resolver: &'a Resolver<'a>,
    pub root: &'a Path,
    pub part: &'a Part,
    pub launcher: &'a Launcher,
    pub options: Option<&'a Json>,
}

impl Scripts<'_> {
    pub(super) fn check(&self, command: &Command<'_>) -> Vec<Refusal> {
        let values: Vec<_> = [command.command].into_iter().chain(command.args.unwrap_or_default()).collect();
        let texts: Vec<_> = values.iter().map(|value| value.as_str().unwrap_or_default()).collect();
        if texts.iter().map(|text| text.len() + 1).sum::<usize>() > MAX_COMMAND_BYTES {
            return Vec::new();
        }
        let steps = match command.args {
            Some(_) => vec![Simple { words: texts.clone(), after: "" }],
            None => shell::unguarded(texts[0]),
        };
        let mut refusals = Vec::new();
        for step in &steps {
            let script = step.script();
            for (index, word) in step.unquoted_words().enumerate() {
                let use_ = match script.filter(|(script, _)| *script == word) {
                    Some((_, None)) => Use::Executes,
                    Some(_) => Use::Reads,
                    None if index > 0 && step.reads(index) => Use::Reads,
                    None => Use::Passes,
                };
                let value = values[if command.args.is_some() { index } else { 0 }];
                let problem = self.check_word(command, word, use_);
                refusals.extend(problem.map(|problem| self.refusal(problem, value, word)));
            }
        }
        for (value, text) in values.iter().zip(&texts) {
            refusals.extend(self.check_option(command, text).map(|problem| self.refusal(problem, value, OPTION)));
        }
        refusals
    }

    /// Points at `word` inside `value`, unless escapes spell it differently there.
    fn refusal(&self, problem: LaunchFailure, value: &Json, word: &str) -> Refusal {
        let written = self.part.source.as_ref().map_or("", |source| &source.source.text.as_str()[value.span]);
        let at = memchr::memmem::find(written.as_bytes(), word.as_bytes());
        let span = at.map_or(value.span, |at| Span::at(value.span.start + at, word.len()));
        Refusal { problem: ConfigProblem::Launch(problem), span, scope: Scope::Item }
    }

    fn check_option(&self, command: &Command<'_>, text: &str) -> Option<LaunchFailure> {
        let mut keys = text.split(OPTION).skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).peekable();
        keys.peek()?;
        if !self.launcher.has_options {
            return Some(LaunchFailure::Unexpanded { variable: "user_config".into(), meant: None, is_foreign: true });
        } else if command.args.is_none() {
            return Some(LaunchFailure::OptionInShell);
        }
        let is_declared = |key: &&str| self.options.is_some_and(|options| options.member(key).is_some());
        keys.find(|key| !is_declared(key)).map(|key| LaunchFailure::UndeclaredOption(key.to_owned()))
    }

    fn check_word(&self, command: &Command<'_>, word: &str, use_: Use) -> Option<LaunchFailure> {
        let mention = Mention::of_argument(word)?;
        match mention.base {
            Base::Variable { name, braced } if self.launcher.roots.contains(&name) => {
                if !braced && command.args.is_some() {
                    let meant = self.launcher.roots.iter().copied().find(|root| *root == name);
                    return Some(LaunchFailure::Unexpanded { variable: name.to_owned(), meant, is_foreign: false });
                }
                self.check_path(mention.path, use_)
            }
            Base::Variable { name, .. } => self.check_variable(command, name),
            Base::Relative if use_ != Use::Passes && self.launcher.starts_in_project && !command.has_cwd => {
                self.check_relative(mention.path)
            }
            _ => None,
        }
    }

    /// Any other variable may come from the user's environment, or from the command line itself.
    fn check_variable(&self, command: &Command<'_>, name: &str) -> Option<LaunchFailure> {
        let is_root = ROOTS.contains(&name) || MISTAKEN_ROOTS.contains(&name);
        let is_unset = is_root || name == PROJECT_DIR && !self.launcher.names_project;
        if !is_unset || command.command.as_str()?.contains(&format!("{name}=")) {
            return None;
        }
        let meant = self.launcher.roots.first().copied().filter(|_| is_root);
        Some(LaunchFailure::Unexpanded {
            variable: name.to_owned(),
            meant,
            is_foreign: !MISTAKEN_ROOTS.contains(&name),
        })
    }

    /// A relative path to a file that the plugin has was meant to start from the plugin.
    fn check_relative(&self, path: &str) -> Option<LaunchFailure> {
        self.resolver
            .cloned(self.root, path)
            .filter(|found| found.kind == Kind::File && found.path.starts_with(self.root))?;
        let is_project_file = self.part.kind == PartKind::McpServers && self.part.inline.is_none();
        let serves_project = is_project_file && *self.root == *self.resolver.route.root.boundary;
        Some(LaunchFailure::Relative {
            path: path.to_owned(),
            root: self.launcher.roots.first().copied(),
            serves_project,
        })
    }

    /// `path` starts from the plugin's folder.
    fn check_path(&self, path: &str, use_: Use) -> Option<LaunchFailure> {
        if use_ == Use::Passes || shell::is_installed_path(path) {
            return None;
        } else if !normalize(&self.root.join(path)).starts_with(self.root) {
            return Some(LaunchFailure::Outside(path.to_owned()));
        }
        let (tree, boundary) = (self.resolver.tree, &self.resolver.route.root.boundary);
        let Some(found) = self.resolver.cloned(self.root, path) else {
            // An interpreter may add an extension of its own.
            if use_ == Use::Reads && !path.rsplit('/').next()?.contains('.') {
                return None;
            } else if self.resolver.follow(self.root, path).is_some() {
                return Some(LaunchFailure::GitIgnored(path.to_owned()));
            }
            let meant = tree
                .likely_path(boundary, self.root, path)
                .filter(|it| it.kind == Kind::File && it.path.starts_with(self.root));
            let meant = meant.map(|meant| relative(&meant.path, self.root));
            return Some(LaunchFailure::Missing { path: path.to_owned(), meant, is_built: shell::is_built_path(path) });
        };
        if found.link.is_some() && !self.launcher.keeps_symlinks {
            return Some(LaunchFailure::Linked(path.to_owned()));
        }
        (use_ == Use::Executes && tree.is_executable(&found.path) == Some(false))
            .then(|| LaunchFailure::NotExecutable(path.to_owned()))
    }
}
