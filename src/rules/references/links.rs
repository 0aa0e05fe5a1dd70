//! Markdown links and images that lead to files.

use super::support::missing;
use crate::discover::Lookup;
use crate::rules::model::*;
use crate::skill::{LinkFault, Reference};
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[BROKEN_LINK, LINK_CASE, LINK_LEAVES_SKILL];

const BROKEN_LINK: Rule = Rule {
    id: "broken-link",
    level: DefaultLevel::Warning,
    summary: "A link or image leads to a file that does not exist.",
    explanation: "The model is sent to a file that it cannot open. SKILL.md is checked, and the skill's Markdown that it \
        leads to, where a link may start from its own file or from the skill's folder. Percent-encoding and the prefixes \
        `${CLAUDE_SKILL_DIR}/` and `{baseDir}/` are understood. Links in code, placeholders, templates and changelogs are \
        left alone.",
    basis: "The Agent Skills specification, which makes paths relative to the skill's folder.",
    example: Example::body("See [the rules](rule.md).", "See [the rules](rules.md).").files(&["rules.md"]),
    check: Check::Document(FileKind::PAGES, broken),
};

fn broken(file: &Skill<'_>, context: &mut LintContext<'_>) {
    for (span, fault) in file.link_faults() {
        if let LinkFault::Path(reference, Lookup::Missing { folder, segment }) = fault
            && !is_placeholder(reference)
        {
            context.report(*span, || missing(file, reference, folder, *segment));
        }
    }
}

/// A word that stands for a link in a template, such as `(url)` or `(path/to/file.md)`.
fn is_placeholder(reference: &Reference) -> bool {
    let path = reference.path.to_lowercase();
    let has_extension =
        path.rsplit_once('.').is_some_and(|(_, extension)| (1..=5).contains(&extension.len()) && extension.is_ascii());
    let is_document = ["license", "readme", "changelog", "makefile", "dockerfile"].contains(&&*path);
    !(path.contains('/') || has_extension || is_document)
        || ["path/to", "your-", "your_", "xxx", "yyyy"].iter().any(|word| path.contains(word))
}

const LINK_CASE: Rule = Rule {
    id: "link-case",
    level: DefaultLevel::Warning,
    summary: "A link differs from its file's name in letter case.",
    explanation: "It works on macOS and Windows, and fails on Linux. It is reported on all three.",
    basis: "Public reports of skills that broke on Linux.",
    example: Example::body("See [the rules](RULES.md).", "See [the rules](rules.md).").files(&["rules.md"]),
    check: Check::Document(FileKind::PAGES, case),
};

fn case(file: &Skill<'_>, context: &mut LintContext<'_>) {
    for (span, fault) in file.link_faults() {
        let LinkFault::Path(Reference { path, .. }, Lookup::WrongCase(right)) = fault else { continue };
        context.report(*span, || {
            let typed = &file.text[*span];
            let spellings = [(path.clone(), right.clone()), (path.replace(' ', "%20"), right.replace(' ', "%20"))];
            let edit = spellings
                .into_iter()
                .find_map(|(old, new)| Some(Edit::replace(Span::at(span.start + typed.rfind(&old)?, old.len()), new)));
            let message =
                format!("{} differs from the file's name in letter case, so it is not found on Linux.", code(path));
            Diagnostic::new(message, format!("Write {}.", code(right)))
                .fix(edit.map(|edit| Fix::safe_edits("Correct the letter case", [edit])))
                .about(path)
        });
    }
}

const LINK_LEAVES_SKILL: Rule = Rule {
    id: "link-leaves-skill",
    level: DefaultLevel::OptIn,
    summary: "A link leads out of the skill's folder.",
    explanation: "Installers copy only the skill's own folder, so the link works in the repository and nowhere else.",
    basis: "Public reports against `npx skills`.",
    example: Example::body("See [the rules](../../rules.md).", "See [the rules](rules.md).")
        .files(&["rules.md", "../../rules.md"]),
    check: Check::Document(FileKind::PAGES, leaves),
};

fn leaves(file: &Skill<'_>, context: &mut LintContext<'_>) {
    if file.is_shared_page() || !file.body().contains("..") {
        return;
    }
    for link in &file.markdown().links {
        let Some(reference) = Reference::parse(&link.destination) else { continue };
        if !file.target(&reference).starts_with(file.location.folder()) {
            context.report(link.span, || {
                let path = code(&reference.path);
                let message = format!("{path} lies outside the skill's folder, so an installed copy will not have it.");
                Diagnostic::new(message, "Copy the file into the skill, or link to it by its URL.")
                    .about(&reference.path)
            });
        }
    }
}
