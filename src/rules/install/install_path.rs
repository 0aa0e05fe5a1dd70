use crate::parse::load_time;
use crate::parse::mentions::{Base, Mention};
use crate::repository::Lookup;
use crate::rules::model::*;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "install-path",
    level: DefaultLevel::Warning,
    summary: "The skill reaches its own files through one of the places where it may be installed.",
    explanation: "A path such as `~/.claude/skills/NAME/` is wrong after a plugin install, a project install, or an install \
        for another agent, and so is a plugin's path from the root of its repository. A project's own skill may use its own path in the project. A file that tries several places, and \
        lines about installing, pass. It is reported once in a file. An unsafe fix starts each such path from the skill's folder.",
    basis: "Public reports of skills whose scripts were not found after an install.",
    example: Example::body("Run `bash ~/.claude/skills/demo/sort.sh`.", "Run `bash ${CLAUDE_SKILL_DIR}/sort.sh`.")
        .files(&["sort.sh"]),
    check: Check::Document(FileKind::PAGES, check),
}];

fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    let uses = file.mentions().iter().filter_map(|mention| Some((mention, own_file(file, mention)?)));
    let place = |(mention, name): (&Mention<'_>, &str)| &file.text[mention.span.start..mention.span.end - name.len()];
    let Some(first) = uses.clone().find(|(mention, _)| is_needed(file, mention)) else { return };
    if uses.clone().any(|other| place(other) != place(first) && other.1 == first.1) {
        return;
    }
    let (mention, name) = first;
    context.report(mention.span, || {
        let message = format!(
            "The agent will not find {} after a plugin install, or any other that puts the skill elsewhere.",
            code(&file.text[mention.span])
        );
        let help = format!(
            "Write {}, from the skill's folder, or put `${{CLAUDE_SKILL_DIR}}/` before that for Claude Code.",
            code(name)
        );
        let edits = uses.filter(|(mention, _)| is_needed(file, mention)).map(|(mention, name)| {
            let start = if has_skill_dir(file) {
                "${CLAUDE_SKILL_DIR}/"
            } else if name.contains('/') {
                ""
            } else {
                "./"
            };
            Edit::replace(file.span(place((mention, name))), start)
        });
        // A grant in the frontmatter would no longer match the command, and a `!` command runs in the project's folder.
        let is_fixable = !file.text[..file.body_start].contains(place(first))
            && (has_skill_dir(file) || load_time::commands(file.text, file.body_start).is_empty());
        let fix = is_fixable.then(|| Fix::unsafe_edits("Start the path from the skill's folder", edits));
        Diagnostic::new(message, help).about(place(first)).fix(fix)
    });
}

/// Whether every selected agent replaces `${CLAUDE_SKILL_DIR}` in this file.
pub(super) fn has_skill_dir(file: &Document<'_>) -> bool {
    file.kind == FileKind::Skill && file.targets & Targets::loaders() == Target::ClaudeCode.into()
}

/// The file or folder of this skill that `mention` reaches through a folder of skills.
fn own_file<'m>(file: &Document<'_>, mention: &Mention<'m>) -> Option<&'m str> {
    if !matches!(mention.base, Base::Home | Base::Relative) || mention.path.starts_with("..") {
        return None;
    }
    let path = Some(mention.path).filter(|path| path.contains("skills/"))?;
    let below = path.strip_prefix("skills/").or_else(|| Some(path.split_once("/skills/")?.1))?;
    let (folder, name) = below.split_once('/')?;
    let is_own = folder == file.folder_name() || file.kind == FileKind::Skill && folder == file.name();
    let exists = file.bundle().file(name).is_some() || !name.is_empty() && file.bundle().has_folder(name);
    (is_own && exists).then_some(name)
}

fn is_needed(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    // A path from the repository's root matters only if it is run, and a plugin is run in other projects.
    if !mention.path.starts_with('.')
        && (file.call(mention).is_none_or(|call| call.interpreter.is_none()) || file.plugin().is_none())
    {
        return false;
    }
    let root = &file.location.root;
    let is_there =
        file.location.places.iter().filter_map(|place| place.home.as_ref()).any(|home| match mention.base {
            // A repository of dotfiles is checked out as the home folder.
            Base::Home => mention.path[1..].starts_with(&home.name),
            _ => home.folder.ancestors().nth(2).is_some_and(|project| {
                !matches!(file.tree.lookup(root, project, mention.path), Lookup::Missing { .. })
            }),
        });
    let (before, after) = file.around(mention.span);
    let line = format!("{before} {after}").to_lowercase();
    let is_setup =
        ["install", "clone", "ln -s", "\"command\"", "e.g.", "example", "typically"].iter().any(|it| line.contains(it));
    !is_there && !is_setup
}
