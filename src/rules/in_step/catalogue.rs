//! Catalogues of skills in Markdown files.

use crate::drift::StaleCatalogue;
use crate::parse::markers::{CLOSING_MARKER, MarkerFault, OPENING_MARKER};
use crate::rules::model::*;
use crate::text::words::{code, list_first};

pub(super) const RULES: &[Rule] = &[STALE_CATALOGUE, CATALOGUE_MARKER];

const STALE_CATALOGUE: Rule = Rule {
    id: "stale-catalogue",
    level: DefaultLevel::Error,
    summary: "A catalogue in a Markdown file does not match the published skills.",
    explanation: "The lines between `<!-- skillcomb: catalogue -->` and `<!-- skillcomb: end -->` must be a table of the \
        published skills, grouped by plugin. `--fix` rewrites those lines, and no others. Padding that a formatter adds to \
        the table is fine.",
    basis: "The markers in your own Markdown.",
    example: Example::tree(
        "skills/demo/SKILL.md\nREADME.md = <!-- skillcomb: catalogue --><U+000A><!-- skillcomb: end -->",
        "skills/demo/SKILL.md\nREADME.md = <!-- skillcomb: catalogue --><U+000A>| Skill | Description |<U+000A>| - | - |<U+000A>\
         | [demo](skills/demo/SKILL.md) | Tidies notes. |<U+000A><!-- skillcomb: end -->",
    ),
    check: Check::Project(stale_catalogues),
};

fn stale_catalogues(project: &Project<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for file in &project.drift.catalogues {
        diagnostics.extend(file.stale.iter().flatten().map(|stale| describe(stale).at(&file.file, stale.opening)));
    }
    diagnostics
}

fn describe(stale: &StaleCatalogue) -> Diagnostic {
    const NAMES_SHOWN: usize = 3;
    let kinds = [("lacks", &stale.lacking), ("still lists", &stale.surplus), ("has an old row for", &stale.outdated)];
    let clause = |(verb, names): (&str, &Vec<String>)| {
        (!names.is_empty())
            .then(|| format!("it {verb} {}", list_first(names.iter().map(|name| code(name)), NAMES_SHOWN)))
    };
    let clauses: Vec<_> = kinds.into_iter().filter_map(clause).collect();
    let how = if clauses.is_empty() { "its order, headings or other text differ".into() } else { clauses.join("; ") };
    let message = format!("Readers of this catalogue do not see the skills as they are published: {how}.");
    Diagnostic::new(message, "Run `skillcomb --fix`, which rewrites the lines between the markers.")
        .about("catalogue")
        .detail(stale.lines.iter().fold(Fingerprint::default(), Fingerprint::with))
        .fix(Fix::safe_edits("Rewrite the catalogue", [stale.rewrite.clone()]))
}

const CATALOGUE_MARKER: Rule = Rule {
    id: "catalogue-marker",
    level: DefaultLevel::Error,
    summary: "The markers of a catalogue do not pair up.",
    explanation: "Each `<!-- skillcomb: catalogue -->` needs one `<!-- skillcomb: end -->` after it, and each stands alone on \
        its line. Until they do, no catalogue in the file is checked or rewritten. A marker that is shown as code is not one.",
    basis: "The markers in your own Markdown.",
    example: Example::tree(
        "skills/demo/SKILL.md\nREADME.md = <!-- skillcomb: end -->",
        "skills/demo/SKILL.md\nREADME.md = `<!-- skillcomb: end -->`",
    ),
    check: Check::Project(marker_faults),
};

fn marker_faults(project: &Project<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for file in &project.drift.catalogues {
        let Err((fault, span)) = file.stale else { continue };
        let (problem, help) = match fault {
            MarkerFault::NeverClosed => {
                ("this one is never closed".into(), format!("Add `{CLOSING_MARKER}` on a line below, outside code."))
            }
            MarkerFault::NeverOpened => (
                "this marker closes none".into(),
                format!("Add `{OPENING_MARKER}` on a line above, or remove this one."),
            ),
            MarkerFault::Nested => (
                "this one starts inside another".into(),
                format!("Close the other with `{CLOSING_MARKER}` first, or remove this marker."),
            ),
            MarkerFault::SharesLine => {
                ("this marker shares its line with other text".into(), "Put it on a line of its own.".into())
            }
            MarkerFault::TooMany(limit) => (format!("it has more than {limit}"), "Remove some of them.".into()),
            MarkerFault::Unparsed => (
                "it is too large, or nested too deeply, to be read as Markdown".into(),
                "Move the catalogue to a smaller file.".into(),
            ),
        };
        let message = format!("No catalogue in this file is kept up to date: {problem}.");
        diagnostics.push(Diagnostic::new(message, help).at(&file.file, span));
    }
    diagnostics
}
