//! Paths in code that name a file of the skill, or of its plugin.
//!
//! `references/style.md` can only be the skill's. `scripts/build.sh` is as often the user's, so the less a folder's name
//! says, the more the text around the path must say.

use std::path::Path;

use foldhash::HashMap;

use super::excuses;
use super::near_miss::NearMiss;
use super::support::{READ, last_words, starts_item};
use crate::parse::markdown::Code;
use crate::parse::mentions::{Mention, PLUGIN_ROOT};
use crate::parse::shell;
use crate::repository::Lookup;
use crate::rules::install::Needs;
use crate::rules::model::*;
use crate::skill::{Reference, is_anchored};
use crate::text::ceil_boundary;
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
        so it is checked only where the text tells the model to open or run it. A file that exists only above a published \
        skill counts as missing, since an install leaves it behind. The finding is an error if a command runs a script behind \
        one of those variables, or if a `!` command fails without the file. Placeholders pass, as do files that the text \
        calls optional, the user's, another skill's or written at run time, and skills about writing skills.",
    basis: "The Agent Skills specification's folders, and public reports of installs that a missing file broke.",
    example: Example::body("Read `references/style.md` first.", "Read `references/rules.md` first.")
        .files(&["references/rules.md"]),
    check: Check::Document(FileKind::PROSE, check),
}];

pub(super) fn is_bundle_folder(name: &str) -> bool {
    SKILL_FOLDERS.contains(&name) || SHARED_FOLDERS.contains(&name)
}

/// Where the file that a path names should be, and is not.
enum Absence<'a> {
    Skill(Reference),
    Plugin(&'a Path),
    /// The skill lacks it, and this folder above the skill has it.
    Above(&'a Path),
}

fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    if file.is_shared_page() {
        return;
    }
    let needs = Needs::of(file);
    // For each path that is not there, all its mentions. The first that counts takes them.
    let mut uses: HashMap<&str, Vec<&Mention<'_>>> = HashMap::default();
    let absent: Vec<_> = file.mentions().iter().filter_map(|it| Some((it, absence(file, it, &needs)?))).collect();
    if absent.is_empty() {
        return;
    }
    for mention in file.mentions() {
        uses.entry(mention.path).or_default().push(mention);
    }
    for (mention, absence) in absent {
        let Some(mut same) = uses.remove(mention.path) else { continue };
        let is_optional = same.iter().any(|it| excuses::does_without(file, it));
        same.retain(|other| other.base == mention.base || excuses::writes(file, other));
        let aborts = mention.variable().is_some() && same.iter().any(|it| needs.aborts_without(it));
        if is_optional && !aborts || same.iter().any(|it| excuses::writes(file, it)) {
            continue;
        }
        let is_needed = mention.variable().is_some() && same.iter().any(|it| is_needed_script(file, it, &needs));
        context.report(mention.span, || {
            let loss = if aborts {
                "Claude Code will not load the skill, since a `!` command needs"
            } else if file.call(mention).is_some() && shell::interpreter_for(mention.path).is_some() {
                "The agent cannot run"
            } else {
                "The agent cannot open"
            };
            describe(file, mention, &same, &absence, loss).error_if(aborts || is_needed)
        });
    }
}

fn describe(
    file: &Document<'_>,
    mention: &Mention<'_>,
    same: &[&Mention<'_>],
    absence: &Absence<'_>,
    loss: &str,
) -> Diagnostic {
    let path = code(mention.path);
    let (why, near, subject) = match absence {
        Absence::Skill(reference) => ("there is no such file", NearMiss::of(file, reference), mention.path),
        Absence::Plugin(root) => {
            let own = file.bundled_at(mention.path, true).map(|own| file.location.folder().join(&own.name));
            let near = own.map(|own| NearMiss { path: relative(&own, root), is_only: true });
            ("the plugin has no such file", near, &file.text[mention.span])
        }
        Absence::Above(folder) => return left_behind(file, mention, folder, loss),
    };
    // A blank would split the word in a command.
    let fix = near.as_ref().filter(|near| near.is_only && !near.path.contains([' ', '`'])).map(|near| {
        let edit = |it: &&Mention<'_>| Edit::replace(file.span(it.path), &near.path);
        Fix::unsafe_edits("Use the file that exists", same.iter().map(edit))
    });
    Diagnostic::new(format!("{loss} {path}: {why}."), NearMiss::help(near.as_ref())).about(subject).fix(fix)
}

fn left_behind(file: &Document<'_>, mention: &Mention<'_>, folder: &Path, loss: &str) -> Diagnostic {
    let real = relative(&folder.join(mention.path), file.location.folder());
    let message =
        format!("{loss} {} after an install: it is outside the skill, at {}.", code(mention.path), code(&real));
    let help = if file.plugin().is_some_and(|plugin| *plugin.root == *folder) {
        "Move the file into the skill's folder or, for Claude Code alone, start the path with `${CLAUDE_PLUGIN_ROOT}/`."
    } else {
        "Move or copy the file into the skill's folder."
    };
    Diagnostic::new(message, help).about(mention.path)
}

/// One in a build's folder may be made by a step that the text describes.
fn is_needed_script(file: &Document<'_>, mention: &Mention<'_>, needs: &Needs<'_, '_>) -> bool {
    shell::interpreter_for(mention.path).is_some()
        && !mention.path.split('/').any(|folder| ["dist", "build", "out", "target"].contains(&folder))
        && file.call(mention).is_some_and(|call| needs.must_run(mention, &call))
        && !excuses::is_illustration(file, mention)
}

/// `None` if the file is there, or if this mention does not say that it should be.
fn absence<'a>(file: &'a Document<'_>, mention: &Mention<'_>, needs: &Needs<'_, '_>) -> Option<Absence<'a>> {
    if !mention.is_file() {
        return None;
    }
    let (start, absence) = if mention.variable() == Some(PLUGIN_ROOT) {
        let plugin = file.plugin()?;
        let lookup = file.tree.lookup(&file.location.root, &plugin.root, mention.path);
        let is_missing = matches!(lookup, Lookup::Missing { .. }) && !plugin.name.contains("plugin");
        (is_missing && is_instruction(file, mention)).then_some((&*plugin.root, Absence::Plugin(&plugin.root)))?
    } else {
        (file.location.folder(), absence_from_skill(file, mention)?)
    };
    let is_excused = excuses::is_illustration(file, mention) && !needs.aborts_without(mention)
        || excuses::is_made_later(file, start, mention.path);
    (!is_excused).then_some(absence)
}

fn absence_from_skill<'a>(file: &'a Document<'_>, mention: &Mention<'_>) -> Option<Absence<'a>> {
    let anchored = is_anchored(mention).filter(|_| FileKind::PAGES.contains(&file.kind))?;
    let top = mention.path.split('/').next().unwrap_or_default();
    let is_sibling = top == ".." && mention.path.ends_with(".md");
    let may_be_ours = anchored || is_sibling || is_bundle_folder(top);
    if !may_be_ours || file.bundled(mention).is_some() || is_link(file, mention) {
        return None;
    }
    let reference = Reference { path: mention.path.to_owned(), anchored: anchored || !is_sibling };
    if !matches!(file.lookup(&reference), Lookup::Missing { .. }) {
        return None;
    }
    // Only Claude Code's variable is sure to mean the skill's own folder.
    if mention.variable().is_some() {
        return is_instruction(file, mention).then_some(Absence::Skill(reference));
    }
    if let Some(folder) = folder_that_has(file, mention) {
        return (!anchored && !is_sibling && is_left_behind(file, mention, top)).then_some(Absence::Above(folder));
    }
    let is_meant = if anchored { is_instruction(file, mention) } else { is_the_skills(file, mention, top) };
    (is_meant && !is_in_a_part(file, mention) && !excuses::is_a_named_skills(file, mention))
        .then_some(Absence::Skill(reference))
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
    let is_run = is_run(file, mention);
    let is_opened = || (has_siblings || is_shallow && is_main) && tells_to_open(file, mention.span);
    let is_whole = is_whole_span(file, mention);
    let is_likely = match top {
        // A bare `../index.md` is as often talk of the user's documents.
        ".." if parent.split('/').all(|step| step == ".." || step.is_empty()) => {
            is_whole && is_main && (tells_to_open(file, mention.span) || leads_item(file, mention.span))
        }
        ".." => is_whole && is_main,
        "references" => is_whole && (is_main || is_document && (is_shallow || has_siblings)),
        "reference" | "resources" => is_whole && (is_document && (is_shallow || has_siblings) || is_opened()),
        _ if is_whole => is_opened() || has_siblings && is_main && leads_item(file, mention.span),
        _ => is_run && has_siblings && is_main,
    };
    // Only now is the Markdown parsed.
    is_likely && is_code(file, mention, is_run)
}

fn is_run(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    file.call(mention).is_some_and(|call| call.interpreter.is_some() || call.has_arguments)
}

/// Whether the backticks around the path hold nothing else.
fn is_whole_span(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    file.text[..mention.span.start].ends_with('`') && file.text[mention.span.end..].starts_with(['`', '#'])
}

fn is_code(file: &Document<'_>, mention: &Mention<'_>, is_run: bool) -> bool {
    match file.markdown().code_at(file.text, mention.span.start) {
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

/// Each part of a large skill may have a `scripts/` of its own.
fn is_in_a_part(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    let in_part = format!("/{}", mention.path);
    !mention.path.starts_with("references/")
        && file.bundle().files.iter().take(1000).any(|it| it.name.ends_with(&in_part))
}

/// The nearest folder from which the path leads to a file: this file's own, or one above it.
fn folder_that_has<'a>(file: &'a Document<'_>, mention: &Mention<'_>) -> Option<&'a Path> {
    let root = &file.location.root;
    let nearest = file.folder().ancestors().take(MAX_FOLDERS_ABOVE).take_while(|folder| folder.starts_with(root));
    let mut folders = nearest.chain([file.real_folder(), root]);
    folders.find(|folder| file.tree.lookup(root, folder, mention.path) == Lookup::Found)
}

/// For a file above the skill: whether the skill is one that users install, and sends the model to the file.
fn is_left_behind(file: &Document<'_>, mention: &Mention<'_>, top: &str) -> bool {
    /// How far above a command the text may say that it is for a clone, in bytes.
    const LEAD_BYTES: usize = 600;
    const IN_A_CLONE: [&str; 9] =
        ["clone", "checkout", "cd ", "install", "repo root", "repository root", "root of", "plugin root", "this repo"];
    let location = file.location;
    let is_installed = file.kind == FileKind::Skill
        && location.outer_skill.is_none()
        && file.real_folder() == file.folder()
        && location.places.iter().all(|place| place.home.is_none())
        && (file.plugin().is_some() || location.folder().starts_with(location.root.join("skills")))
        && !(file.targets & Targets::loaders()).is_empty();
    if !is_installed {
        return false;
    }
    let is_run = is_run(file, mention);
    let is_read = SKILL_FOLDERS.contains(&top) && is_whole_span(file, mention) && tells_to_open(file, mention.span);
    let start = ceil_boundary(file.text, mention.span.start.saturating_sub(LEAD_BYTES).max(file.body_start));
    let lead = file.text[start..file.span(file.around(mention.span).1).end].to_lowercase();
    (is_run || is_read) && !IN_A_CLONE.iter().any(|words| lead.contains(words)) && is_code(file, mention, is_run)
}
