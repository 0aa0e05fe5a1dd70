//! Markdown links and images that lead to files.

use crate::discover::{Lookup, SKILL_FILE};
use crate::rules::model::*;
use crate::skill::Reference;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "broken-link",
        level: DefaultLevel::Warning,
        summary: "A link or image leads to a file that does not exist.",
        explanation: "The model is sent to a file that it cannot open. Anchors, percent-encoding and the prefixes \
            `${CLAUDE_SKILL_DIR}/` and `{baseDir}/` are understood. Links in code, and placeholders, are left alone.",
        basis: "The Agent Skills specification, which makes paths relative to the skill's folder.",
        example: Example::body("See [the rules](rule.md).", "See [the rules](rules.md).").files(&["rules.md"]),
        check: Check::Text(broken),
    },
    Rule {
        id: "link-case",
        level: DefaultLevel::Warning,
        summary: "A link differs from its file's name in letter case.",
        explanation: "It works on macOS and Windows, and fails on Linux. It is reported on all three.",
        basis: "Public reports of skills that broke on Linux.",
        example: Example::body("See [the rules](RULES.md).", "See [the rules](rules.md).").files(&["rules.md"]),
        check: Check::Text(case),
    },
    Rule {
        id: "link-leaves-skill",
        level: DefaultLevel::OptIn,
        summary: "A link leads out of the skill's folder.",
        explanation: "Installers copy only the skill's own folder, so the link works in the repository and nowhere else.",
        basis: "Public reports against `npx skills`.",
        example: Example::body("See [the rules](../../rules.md).", "See [the rules](rules.md).")
            .files(&["rules.md", "../../rules.md"]),
        check: Check::Text(leaves),
    },
];

/// A word that stands for a link in a template, such as `(url)` or `(path/to/file.md)`.
fn is_placeholder(reference: &Reference) -> bool {
    let path = reference.path.to_lowercase();
    let has_shape = path.contains('/')
        || path
            .rsplit_once('.')
            .is_some_and(|(_, extension)| (1..=5).contains(&extension.len()) && extension.is_ascii());
    let is_document = ["license", "readme", "changelog", "makefile", "dockerfile"].contains(&&*path);
    !(has_shape || is_document) || ["path/to", "your-", "your_", "xxx", "yyyy"].iter().any(|word| path.contains(word))
}

fn broken(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    for (span, reference, found) in skill.broken_links().iter().filter(|(_, reference, _)| !is_placeholder(reference)) {
        if let Lookup::Missing { folder, segment } = found {
            context.report(*span, || missing(skill, reference, folder, *segment));
        }
    }
}

/// For a path whose `segment` is not in `folder`.
pub(super) fn missing(
    skill: &Skill<'_>,
    reference: &Reference,
    folder: &std::path::Path,
    segment: usize,
) -> Diagnostic {
    let segments: Vec<_> = reference.path.split('/').collect();
    let exists = |path: &String| skill.lookup(&Reference { path: path.clone(), anchored: true }) == Lookup::Found;
    let file_name = segments.last().copied().unwrap_or_default();
    let respelt = || {
        let near = skill.tree.nearest(folder, segments[segment])?;
        Some([&segments[..segment], &[&near], &segments[segment + 1..]].concat().join("/")).filter(exists)
    };
    let moved = || {
        skill
            .bundled_files()
            .iter()
            .find(|file| file_name != SKILL_FILE && file.rsplit('/').next() == Some(file_name))
            .cloned()
    };
    // A skill that was moved keeps links with the wrong number of steps up, or through folders that are gone.
    let rerooted = || {
        let tails = reference
            .path
            .match_indices('/')
            .map(|(at, _)| &reference.path[at + 1..])
            .filter(|tail| !tail.starts_with("../") && tail.contains('/'));
        tails.take(4).flat_map(|tail| [format!("../{tail}"), format!("../../{tail}")]).find(exists)
    };
    let help = match moved().or_else(rerooted).or_else(respelt) {
        Some(path) => format!("Did you mean {}?", code(&path)),
        None => "Add the file, or correct or remove the reference.".to_owned(),
    };
    Diagnostic::new(format!("{} does not exist.", code(&reference.path)), help).about(&reference.path)
}

fn case(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    for (span, reference, found) in skill.broken_links() {
        let Lookup::WrongCase(right) = found else { continue };
        context.report(*span, || {
            let typed = &skill.text[*span];
            let spellings = [
                (reference.path.clone(), right.clone()),
                (reference.path.replace(' ', "%20"), right.replace(' ', "%20")),
            ];
            let edit = spellings
                .into_iter()
                .find_map(|(old, new)| Some(Edit::replace(Span::at(span.start + typed.rfind(&old)?, old.len()), new)));
            let message = format!(
                "{} differs from the file's name in letter case, so it is not found on Linux.",
                code(&reference.path)
            );
            let diagnostic = Diagnostic::new(message, format!("Write {}.", code(right)))
                .fix(edit.map(|edit| Fix::safe_edits("Correct the letter case", [edit])));
            diagnostic.about(&reference.path)
        });
    }
}

fn leaves(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    let folder = skill.location.folder();
    for link in skill.body().contains("..").then(|| &skill.markdown().links).into_iter().flatten() {
        if let Some(reference) =
            Reference::parse(&link.destination).filter(|reference| !reference.target(folder).starts_with(folder))
        {
            let message = || {
                format!(
                    "{} lies outside the skill's folder, so an installed copy will not have it.",
                    code(&reference.path)
                )
            };
            context.report(link.span, || {
                Diagnostic::new(message(), "Copy the file into the skill, or link to it by its URL.")
                    .about(&reference.path)
            });
        }
    }
}
