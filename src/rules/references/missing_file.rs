//! Paths in code that name a file of the skill, or of its plugin.
//!
//! `references/style.md` can only be the skill's. `scripts/build.sh` is as often the user's, so the less a folder's name
//! says, the more the text around the path must say.

use std::collections::HashSet;

use super::support::{READ, last_words, missing, speaks_of_another_file, starts_item, words_near};
use crate::discover::Lookup;
use crate::parse::markdown::Code;
use crate::parse::mentions::{Mention, PLUGIN_ROOT};
use crate::rules::model::*;
use crate::skill::{Reference, is_anchored};
use crate::text::paths::relative;
use crate::text::words::code;

/// Folders that skills have, and projects seldom do.
const SKILL_FOLDERS: [&str; 3] = ["references", "reference", "resources"];
/// Folders that both have.
const SHARED_FOLDERS: [&str; 4] = ["assets", "examples", "scripts", "templates"];
/// A path is looked for in this many folders upwards, and in the root.
const MAX_FOLDERS_ABOVE: usize = 32;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "missing-bundled-file",
    level: DefaultLevel::Warning,
    summary: "A path in backticks names a file that the skill does not have.",
    explanation: "Paths behind `${CLAUDE_SKILL_DIR}`, `${CLAUDE_PLUGIN_ROOT}` or `{baseDir}` are checked, and those under \
        `references/` and `resources/`. One under `assets/`, `examples/`, `scripts/` or `templates/` may be the user's, \
        so it is checked only where the text tells the model to open or run it. Left alone are a path that another skill \
        or a folder above has, one on a line that speaks of examples or of creating the file, and skills about writing skills.",
    basis: "The Agent Skills specification's folders, and public reports of installs that a missing file broke.",
    example: Example::body("Read `references/style.md` first.", "Read `references/rules.md` first.")
        .files(&["references/rules.md"]),
    check: Check::Document(FileKind::PROSE, check),
}];

fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    if file.is_shared_page() {
        return;
    }
    let mut reported = HashSet::new();
    for mention in file.mentions() {
        if !mention.is_file() || reported.contains(mention.path) {
            continue;
        }
        let found = if mention.variable() == Some(PLUGIN_ROOT) {
            in_plugin(file, mention, context)
        } else {
            FileKind::PAGES.contains(&file.kind) && in_skill(file, mention, context)
        };
        if found {
            reported.insert(mention.path);
        }
    }
}

/// Whether it was reported.
fn in_skill(file: &Document<'_>, mention: &Mention<'_>, context: &mut LintContext<'_>) -> bool {
    let Some(anchored) = is_anchored(mention) else { return false };
    let top = mention.path.split('/').next().unwrap_or_default();
    let is_sibling = top == ".." && mention.path.ends_with(".md");
    let may_be_ours = anchored || is_sibling || SKILL_FOLDERS.contains(&top) || SHARED_FOLDERS.contains(&top);
    if !may_be_ours || file.bundled(mention).is_some() || is_link(file, mention) || is_excused(file, mention) {
        return false;
    }
    let reference = Reference { path: mention.path.to_owned(), anchored: anchored || !is_sibling };
    let Lookup::Missing { folder, segment } = file.lookup(&reference) else { return false };
    let is_meant = if anchored { is_instruction(file, mention) } else { is_the_skills(file, mention, top) };
    if !is_meant || is_elsewhere(file, mention) {
        return false;
    }
    context.report(mention.span, || missing(file, &reference, &folder, segment));
    true
}

fn in_plugin(file: &Document<'_>, mention: &Mention<'_>, context: &mut LintContext<'_>) -> bool {
    let Some(plugin) = file.plugin() else { return false };
    let is_missing =
        matches!(file.tree.lookup(&file.location.root, &plugin.root, mention.path), Lookup::Missing { .. });
    if !is_missing || is_excused(file, mention) || plugin.name.contains("plugin") || !is_instruction(file, mention) {
        return false;
    }
    context.report(mention.span, || {
        let help = match file.bundled_at(mention.path, true) {
            Some(own) => format!("Did you mean {}?", code(&relative(&own.path, &plugin.root))),
            None => "Add the file, or correct or remove the reference.".to_owned(),
        };
        Diagnostic::new(format!("The plugin has no {}.", code(mention.path)), help).about(&file.text[mention.span])
    });
    true
}

/// `broken-link` speaks for a destination.
fn is_link(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    ["](", "](<", "]: "].iter().any(|opener| file.text[..mention.span.start].ends_with(opener))
}

/// Not in a block of JSON or Markdown, which shows what the user might write.
fn is_instruction(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    match file.markdown().code_at(file.text, mention.span.start) {
        Some(Code::Block { language }) => Code::is_shell(language) && !file.around(mention.span).0.contains('>'),
        Some(Code::Inline) | None => true,
    }
}

/// For a path that no prefix ties to the skill.
fn is_the_skills(file: &Document<'_>, mention: &Mention<'_>, top: &str) -> bool {
    let parent = &mention.path[..=mention.path.rfind('/').unwrap_or(0)];
    let has_siblings = file.bundle().has_folder(parent);
    let is_shallow = parent.len() == top.len() + 1;
    let is_main = file.kind == FileKind::Skill;
    let is_document = mention.path.ends_with(".md");
    let is_run = file.call(mention).is_some_and(|call| call.interpreter.is_some() || call.has_arguments);
    let is_opened = || (has_siblings || is_shallow && is_main) && tells_to_open(file, mention.span);
    let is_whole =
        file.text[..mention.span.start].ends_with('`') && file.text[mention.span.end..].starts_with(['`', '#']);
    let is_likely = match top {
        ".." => is_whole && is_main,
        "references" => is_whole && (is_main || is_document && (is_shallow || has_siblings)),
        "reference" | "resources" => is_whole && (is_document && (is_shallow || has_siblings) || is_opened()),
        _ if is_whole => is_opened() || has_siblings && is_main && leads_item(file, mention.span),
        _ => is_run && has_siblings && is_main,
    };
    // Only now is the Markdown parsed.
    is_likely
        && match file.markdown().code_at(file.text, mention.span.start) {
            Some(Code::Inline) => true,
            Some(Code::Block { language }) => is_run && Code::is_shell(language),
            None => false,
        }
}

/// As in a list of the skill's files.
fn leads_item(file: &Document<'_>, span: Span) -> bool {
    let before = file.around(span).0;
    starts_item(before) && !before.contains(char::is_alphabetic)
}

fn tells_to_open(file: &Document<'_>, span: Span) -> bool {
    const USE: [&str; 6] = ["run", "use", "copy", "execute", "reference", "bundled"];
    let before = file.around(span).0.to_lowercase();
    last_words(&before).take(4).any(|word| READ.contains(&word) || USE.contains(&word))
}

fn is_excused(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    const PLACEHOLDERS: [&str; 5] = ["/filename.", "/file.", "/foo.", "/my-", "/your-"];
    let name = file.name();
    let is_about_skills = name.contains("skill") && !name.contains("skills-");
    let is_about_plugins = mention.variable().is_some() && ["plugin", "hook-"].iter().any(|word| name.contains(word));
    let is_made_by_a_run = [".log", ".pid", ".lock", ".env"].iter().any(|extension| mention.path.ends_with(extension));
    is_about_skills
        || is_about_plugins
        || is_made_by_a_run
        || PLACEHOLDERS.iter().any(|word| mention.path.contains(word))
        || speaks_of_another_file(file, mention.span)
}

/// Whether this file's folder, a folder above it, or a skill that the line names has the path.
fn is_elsewhere(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    let root = &file.location.root;
    let has = |folder, path: &str| file.tree.lookup(root, folder, path) == Lookup::Found;
    // Only Claude Code's variable is sure to mean the skill's own folder.
    if mention.variable().is_some() {
        return false;
    }
    // Each part of a large skill may have a `scripts/` of its own.
    let in_part = format!("/{}", mention.path);
    if !mention.path.starts_with("references/")
        && file.bundle().files.iter().take(1000).any(|it| it.name.ends_with(&in_part))
    {
        return true;
    }
    let nearest = file.folder().ancestors().take(MAX_FOLDERS_ABOVE).take_while(|folder| folder.starts_with(root));
    let mut above = nearest.chain([&**root]);
    let near = words_near(file, mention.span);
    let names = near.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| word.contains('-'));
    above.any(|folder| has(folder, mention.path))
        || names.take(8).any(|sibling| has(file.location.folder(), &format!("../{sibling}/{}", mention.path)))
}
