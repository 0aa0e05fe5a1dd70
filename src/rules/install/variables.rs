use foldhash::HashSet;

use super::install_path::has_skill_dir;
use crate::parse::mentions::{Base, Mention, PLUGIN_ROOT, SKILL_DIR};
use crate::repository::Lookup;
use crate::rules::model::*;
use crate::text::words::code;

/// Each costs a search of the text.
const MAX_VARIABLES: usize = 32;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "unset-variable",
    level: DefaultLevel::Warning,
    summary: "A path to one of the skill's files starts with a variable that nothing sets.",
    explanation: "Run as written, `$SKILL_DIR/sort.sh` is `/sort.sh`. Claude Code replaces `${CLAUDE_SKILL_DIR}` in a skill \
        and `${CLAUDE_PLUGIN_ROOT}` in a plugin, only with the braces, and exports neither to the shell. A variable that the \
        file assigns or explains passes. Each is reported once in a file. A fix adds missing braces, and an unsafe one \
        replaces a made-up variable.",
    basis: basis::INVOKED,
    example: Example::body("Run `bash $SKILL_DIR/sort.sh`.", "Run `bash ${CLAUDE_SKILL_DIR}/sort.sh`.")
        .files(&["sort.sh"]),
    check: Check::Document(&[FileKind::Skill, FileKind::Command], check),
}];

fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    let mut judged = HashSet::default();
    for mention in file.mentions() {
        let Base::Variable { name, braced } = mention.base else { continue };
        if judged.contains(&(name, braced)) || judged.len() >= MAX_VARIABLES {
            continue;
        }
        let Some((why, help)) = fault(file, name, braced).filter(|_| names_own_file(file, mention)) else { continue };
        judged.insert((name, braced));
        if is_explained(file.body(), name) || is_alternative(file, mention) {
            continue;
        }
        let span = |mention: &Mention<'_>| Span::at(mention.span.start, name.len() + if braced { 3 } else { 1 });
        context.report(span(mention), || {
            let same = || file.mentions().iter().filter(|other| other.base == mention.base);
            let edits =
                |name: &str| same().map(|it| Edit::replace(span(it), format!("${{{name}}}"))).collect::<Vec<_>>();
            let fix = if [SKILL_DIR, PLUGIN_ROOT].contains(&name) {
                fault(file, name, true).is_none().then(|| Fix::safe_edits("Add the braces", edits(name)))
            } else {
                let is_skills = has_skill_dir(file) && same().all(|it| file.bundled_at(it.path, true).is_some());
                is_skills.then(|| Fix::unsafe_edits("Use `${CLAUDE_SKILL_DIR}`", edits(SKILL_DIR)))
            };
            let (path, variable) = (code(mention.path), code(&file.text[span(mention)]));
            Diagnostic::new(format!("The agent will not find {path}: {variable} {why}."), help).about(name).fix(fix)
        });
    }
}

/// Whether the variable is another agent's name for the plugin's root, and the text gives Claude Code's as well.
fn is_alternative(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    let is_claudes = |other: &Mention<'_>| other.variable() == Some(PLUGIN_ROOT) && other.path == mention.path;
    mention.variable().is_some_and(|name| name != PLUGIN_ROOT && name.ends_with("PLUGIN_ROOT"))
        && file.mentions().iter().any(is_claudes)
}

/// Why the variable is empty here, and what to do.
fn fault(file: &Document<'_>, name: &str, braced: bool) -> Option<(&'static str, &'static str)> {
    const IN_SKILL: &str =
        "Write the path from the skill's folder, or start it with `${CLAUDE_SKILL_DIR}` for Claude Code.";
    const IN_COMMAND: &str =
        "Start the path with `${CLAUDE_PLUGIN_ROOT}` in a plugin, or write it from the project's root.";
    let help = if file.kind == FileKind::Skill { IN_SKILL } else { IN_COMMAND };
    let is_project_file = || file.plugin().is_none() && file.claude_project().is_some();
    let is_for_others =
        || file.location.places.iter().all(|place| place.home.as_ref().is_some_and(|home| home.name == "codex"));
    match name {
        PLUGIN_ROOT if is_project_file() => Some(("is set only in a plugin, and this file is a project's", help)),
        SKILL_DIR if file.kind == FileKind::Command => Some(("is set only in a skill, and not in a command", help)),
        SKILL_DIR if is_for_others() => Some(("is set only by Claude Code", "Write the path from the skill's folder.")),
        SKILL_DIR | PLUGIN_ROOT if braced => None,
        SKILL_DIR | PLUGIN_ROOT => Some(("is replaced only if it has braces", "Put `{` and `}` around its name.")),
        "CLAUDE_PLUGIN_DATA" => None,
        _ if ["SKILL", "PLUGIN", "SCRIPT", "BASE_DIR", "BASEDIR"]
            .iter()
            .any(|word| name.to_uppercase().contains(word)) =>
        {
            Some(("is set by no agent, so a command that uses it looks in the root folder", help))
        }
        _ => None,
    }
}

fn names_own_file(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    let root = &file.location.root;
    let mut above = file.folder().ancestors().take(4).take_while(|folder| folder.starts_with(root));
    mention.is_file()
        && (file.bundle().file(&format!("scripts/{}", mention.path)).is_some()
            || above.any(|folder| file.tree.lookup(root, folder, mention.path) == Lookup::Found))
}

/// Whether `name` occurs anywhere but at the start of a path, as it does in `NAME=...` and in "set `$NAME` to".
fn is_explained(body: &str, name: &str) -> bool {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    body.match_indices(name).any(|(at, _)| {
        let after = &body[at + name.len()..];
        !body[..at].ends_with(is_name)
            && !after.starts_with(is_name)
            && !after.trim_start_matches(['}', '"']).starts_with('/')
    })
}
