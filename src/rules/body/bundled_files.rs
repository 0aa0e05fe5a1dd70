//! The files that come with a skill, where no link names them.

use std::collections::HashSet;

use crate::discover::{Lookup, SKILL_FILE};
use crate::rules::model::*;
use crate::skill::Reference;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "missing-bundled-file",
        level: DefaultLevel::Warning,
        summary: "A `references/` path in backticks names a file that the skill does not have.",
        explanation: "Other paths in backticks usually mean the user's project, and are not checked. Nor is a path that \
            another skill or a folder above has, or one on a line that speaks of examples or of creating the file.",
        basis: "The Agent Skills specification's `references/` folder, and public reports of installs that it broke.",
        example: Example::body("Read `references/style.md` first.", "Read `references/rules.md` first.")
            .files(&["references/rules.md"]),
        check: Check::Text(missing),
    },
    Rule {
        id: "unmentioned-file",
        level: DefaultLevel::OptIn,
        summary: "Nothing in the skill mentions a file that comes with it.",
        explanation: "A model finds a bundled file only by being told of it. A file counts as mentioned if its name or its \
            folder is in SKILL.md, or in a file that is itself mentioned. Licences, READMEs and `agents/` are exempt.",
        basis: "The Agent Skills specification, by which bundled files are loaded only when the skill refers to them.",
        example: Example::body("Sort them.", "Sort them by `rules.md`.").files(&["rules.md"]),
        check: Check::Text(unmentioned),
    },
];

const FOLDER: &str = "references/";

fn missing(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    let text = skill.text;
    let mut suspects = Vec::new();
    for at in memchr::memmem::find_iter(skill.body().as_bytes(), FOLDER).map(|at| at + skill.frame.body_start) {
        let start = text[..at].strip_suffix("./").map_or(at, str::len);
        let length = text[at..]
            .bytes()
            .take(256)
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(byte))
            .count();
        let span = Span::new(start, at + length);
        let is_file = text[span].rsplit('/').next().is_some_and(|name| name.trim_matches('.').contains('.'));
        if !text[..start].ends_with('`') || !text[span.end..].starts_with('`') || !is_file {
            continue;
        }
        let reference = Reference { path: text[at..span.end].to_owned(), anchored: false };
        if let Lookup::Missing { folder, segment } = skill.lookup(&reference) {
            suspects.push((span, reference, folder, segment));
        }
    }
    if suspects.is_empty() {
        return;
    }
    let markdown = skill.markdown();
    let mut reported = HashSet::new();
    for (span, reference, folder, segment) in &suspects {
        if !reported.contains(&reference.path)
            && markdown.inline_code.binary_search(span).is_ok()
            && !is_excused(skill, *span, reference)
        {
            reported.insert(&reference.path);
            context.report(*span, || super::links::missing(skill, reference, folder, *segment));
        }
    }
}

fn is_excused(skill: &Skill<'_>, span: Span, reference: &Reference) -> bool {
    const WORDS: [&str; 14] = [
        "example",
        "e.g.",
        "such as",
        "create",
        "generate",
        "write",
        "save",
        "output",
        "if it exists",
        "if present",
        "optional",
        " skill",
        "→",
        "xxx",
    ];
    let near = &skill.text[crate::text::ceil_boundary(skill.text, span.start.saturating_sub(200))..span.start];
    let after = &skill.text[span.end..crate::text::floor_boundary(skill.text, span.end + 60)];
    let context =
        format!("{} {}", near.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or("")).to_lowercase();
    let location = skill.location;
    let is_about_skills = skill.name().contains("skill") && !skill.name().contains("skills-");
    let mut above = location.folder().ancestors().skip(1).take_while(|folder| folder.starts_with(&location.root));
    is_about_skills
        || WORDS.iter().any(|word| context.match_indices(word).any(|(at, _)| starts_excuse(&context[..at], word)))
        || above.any(|folder| skill.tree.lookup(&location.root, folder, &reference.path) == Lookup::Found)
        || context
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
            .filter(|word| word.contains('-'))
            .take(8)
            .any(|sibling| {
                skill.tree.lookup(&location.root, location.folder(), &format!("../{sibling}/{}", reference.path))
                    == Lookup::Found
            })
}

/// Not the end of "overwrite", nor "this skill".
fn starts_excuse(before: &str, word: &str) -> bool {
    if word == " skill" {
        !before.ends_with("this")
    } else {
        !before.ends_with(|c: char| c.is_ascii_alphabetic()) || !word.is_ascii()
    }
}

fn is_exempt(file: &str) -> bool {
    let name = file.to_lowercase();
    file == SKILL_FILE
        || name.ends_with("__init__.py")
        || ["license", "licence", "notice", "readme", "changelog", "agents/"]
            .iter()
            .any(|start| name.starts_with(start))
}

fn unmentioned(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    let mut unseen: Vec<_> = skill.bundled_files().iter().filter(|file| !is_exempt(file)).collect();
    let mut pending = vec![skill.text.to_owned()];
    while let Some(text) = pending.pop().filter(|_| !unseen.is_empty()) {
        let text = percent_encoding::percent_decode_str(&text).decode_utf8_lossy();
        let paths = text
            .split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c))
            .map(|path| path.trim_start_matches("./").trim_end_matches('.'));
        let words: HashSet<_> = paths.flat_map(|path| [path, path.rsplit('/').next().unwrap_or(path)]).collect();
        unseen.retain(|file| {
            let name = file.rsplit('/').next().unwrap_or(file);
            let mut folders = file.match_indices('/').map(|(at, _)| &file[..=at]);
            let is_module = name.strip_suffix(".py").is_some_and(|module| words.contains(module));
            let mentioned = words.contains(name)
                || is_module
                || folders.any(|folder| words.contains(folder))
                || name.contains(' ') && text.contains(name);
            pending.extend(mentioned.then(|| skill.tree.bundled_text(skill.location.folder(), file)).flatten());
            !mentioned
        });
    }
    for file in unseen {
        let message = || format!("Nothing in the skill mentions {}.", code(file));
        context.report(skill.frame.opener, || {
            Diagnostic::new(message(), "Say in the body when to use it, or remove it.").about(file)
        });
    }
}
