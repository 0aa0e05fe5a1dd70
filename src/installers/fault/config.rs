//! What can be wrong with hooks and servers, as data.

use super::Problem;
use crate::text::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ConfigKind {
    Hooks,
    McpServers,
    LspServers,
}

#[derive(Clone)]
pub(crate) enum ConfigProblem {
    /// A problem that any JSON file can have, with its syntax or a key.
    Json(Box<Problem>),
    /// The file is blank, `{}` or `[]`, and the agent does not take that.
    Placeholder {
        is_for_hooks: bool,
    },

    // How the JSON is nested. An `object` is the span of what is to be wrapped.
    NoWrapper {
        object: Span,
        key: &'static str,
    },
    WrongWrapper {
        meant: &'static str,
    },
    ExtraWrapper,
    /// A handler stands where a matcher group should.
    NoGroup {
        object: Span,
        has_matcher: bool,
    },
    /// Claude Code finds what may be a blocking hook in a place where it reads none.
    StrayHooks,

    // What the JSON asks for.
    UnknownEvent {
        meant: Option<&'static str>,
        is_foreign: bool,
    },
    /// The matcher is a regular expression to no agent.
    BadMatcher,
    /// The matcher uses syntax that only other agents' regular expressions have.
    ForeignMatcher,
    /// The agent knows this `type` of handler, and does not run it here.
    UnsupportedType,
    IgnoredArgs,
    /// The key at the span may not stand beside `other`.
    Conflict {
        other: &'static str,
    },
    /// The agent reads the file at `path`, and so not these hooks or servers.
    ReadsInstead {
        path: &'static str,
    },
    /// The file has the form that only another agent reads.
    ForeignForm,

    Launch(LaunchFailure),
}

/// Why an agent that accepts a hook or a server cannot start its command.
#[derive(Clone)]
pub(crate) enum LaunchFailure {
    /// `meant` is this agent's name for the plugin's folder, if the variable is another's for it.
    Unexpanded {
        variable: String,
        meant: Option<&'static str>,
        is_foreign: bool,
    },
    OptionInShell,
    UndeclaredOption(String),
    Missing {
        path: String,
        meant: Option<String>,
        is_built: bool,
    },
    Outside(String),
    GitIgnored(String),
    Linked(String),
    NotExecutable(String),
    /// `root` is the variable for the plugin's folder. With `serves_project`, the file is also a project's own.
    Relative {
        path: String,
        root: Option<&'static str>,
        serves_project: bool,
    },
}

impl From<Problem> for ConfigProblem {
    fn from(problem: Problem) -> Self {
        Self::Json(Box::new(problem))
    }
}

impl ConfigProblem {
    /// Whether the JSON is right for some agent, and this one only lacks a feature.
    pub(super) fn is_missing_feature(&self) -> bool {
        use ConfigProblem::*;
        match self {
            UnknownEvent { is_foreign, .. } | Launch(LaunchFailure::Unexpanded { is_foreign, .. }) => *is_foreign,
            ForeignMatcher | UnsupportedType | IgnoredArgs | ReadsInstead { .. } | ForeignForm => true,
            other => matches!(other, Launch(LaunchFailure::Linked(_))),
        }
    }

    /// What tells it from other problems at the same place.
    pub(super) fn subject(&self) -> String {
        use ConfigProblem::*;
        let subject = match self {
            Json(problem) => return problem.subject(),
            Launch(failure) => return failure.subject(),
            UnknownEvent { .. } | BadMatcher | ForeignMatcher | UnsupportedType | IgnoredArgs => "use",
            NoWrapper { .. } | WrongWrapper { .. } | ExtraWrapper | NoGroup { .. } | StrayHooks => "nesting",
            Conflict { .. } | ReadsInstead { .. } | ForeignForm | Placeholder { .. } => "form",
        };
        subject.to_owned()
    }
}

impl LaunchFailure {
    fn subject(&self) -> String {
        use LaunchFailure::*;
        match self {
            Unexpanded { variable: name, .. } | UndeclaredOption(name) => format!("variable {name}"),
            OptionInShell => "variable user_config".into(),
            Missing { path, .. } | Outside(path) | GitIgnored(path) => format!("missing {path}"),
            Linked(path) => format!("symlink {path}"),
            NotExecutable(path) => format!("mode {path}"),
            Relative { path, .. } => format!("relative {path}"),
        }
    }
}
