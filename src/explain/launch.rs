//! The words for a hook's or a server's command that cannot start, and its fix.

use super::sentence::{Wording, say};
use crate::installers::LaunchFailure;
use crate::parse::mentions::PLUGIN_ROOT;
use crate::text::words::code;
use crate::text::{Edit, Span};

const FROM_CWD: &str = "Give the server `\"cwd\": \".\"` and a relative path, in a file that only this agent reads.";

/// `written` is the word of the command that is at fault, or else the whole command with its quotes.
pub(super) fn describe(written: &str, span: Span, failure: &LaunchFailure) -> Wording {
    use LaunchFailure::*;
    // A fix needs the word as it is typed, and new text that JSON and the shell both take as it is.
    let replace = |old: &str, new: String| {
        let is_plain = !written.starts_with('"') && !new.contains(['"', '\\', ' ']);
        written.rfind(old).filter(|_| is_plain).map(|at| Edit::replace(Span::at(span.start + at, old.len()), new))
    };
    match failure {
        Unexpanded { variable, meant: Some(meant), .. } => {
            let old = written.split('/').next().unwrap_or_default();
            let shown = if old.starts_with('$') { old.to_owned() } else { format!("${{{variable}}}") };
            // Only this name suits the other agents that may read the file.
            let edit = replace(old, format!("${{{meant}}}")).filter(|_| *meant == PLUGIN_ROOT);
            let help = format!("Write `${{{meant}}}`, or give each agent a file of its own.");
            let wording = say(format!("it does not expand {}", code(&shown)), help);
            wording.fix_if_any("Use the variable that is expanded", variable == meant, edit)
        }
        Unexpanded { variable, meant: None, .. } => {
            let other = "Do without it, or give this agent a file of its own.";
            let help = if variable.ends_with("ROOT") { FROM_CWD } else { other };
            say(format!("it does not expand {} here", code(variable)), help)
        }
        OptionInShell => say(
            "`${user_config...}` is not expanded in a line for the shell",
            "Give the handler `args`, and pass the option in one of them.",
        ),
        UndeclaredOption(key) => say(
            format!("the plugin's `userConfig` has no option {}", code(key)),
            "Declare the option, or correct its name.",
        ),
        Missing { path, meant: Some(meant), .. } => {
            let wording = say(format!("the plugin has no {}", code(path)), format!("Did you mean {}?", code(meant)));
            wording.fix_if_any("Correct the path", false, replace(path, meant.clone()))
        }
        Missing { path, meant: None, is_built } => {
            let built = "Commit the built file, since an install builds nothing.";
            let help = if *is_built { built } else { "Add the file, or correct the path." };
            say(format!("the plugin has no {}", code(path)), help).deliberate_if(*is_built)
        }
        Outside(path) => say(
            format!("{} leads out of the plugin", code(path)),
            "Move or copy the file into the plugin, which is all that an install takes.",
        ),
        GitIgnored(path) => say(
            format!("git ignores {}, so a clone does not have it", code(path)),
            "Change `.gitignore`, or add the file with `git add --force`.",
        ),
        Linked(path) => say(
            format!("{} is reached through a symlink, which its install leaves out", code(path)),
            "Copy the file there.",
        ),
        NotExecutable(path) => say(
            format!("{} is not executable", code(path)),
            "Set the bit with `chmod +x` or `git update-index --chmod=+x`, or name its interpreter.",
        ),
        Relative { path, root, serves_project } => {
            let problem = format!("the relative path {} starts from the user's project, not the plugin", code(path));
            let meant = root.map(|root| format!("${{{root}}}/{path}"));
            let help = meant.as_ref().map_or(FROM_CWD.to_owned(), |meant| format!("Write {}.", code(meant)));
            let edit = meant.and_then(|meant| replace(written, meant));
            say(problem, help).fix_if_any("Start the path from the plugin", false, edit).deliberate_if(*serves_project)
        }
    }
}
