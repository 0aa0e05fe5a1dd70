//! Markdown links and images that lead to files.

use foldhash::HashMap;

use super::near_miss::{NearMiss, relink};
use crate::repository::Lookup;
use crate::rules::model::*;
use crate::skill::{LinkFault, Reference, is_anchored, possible_destinations};
use crate::text::paths::starts_with_host;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[BROKEN_LINK, LINK_CASE, LINK_LEAVES_SKILL];

const BROKEN_LINK: Rule = Rule {
    id: "broken-link",
    level: DefaultLevel::Warning,
    summary: "A link or image leads to a file that does not exist.",
    explanation: "The model is sent to a file that it cannot open. SKILL.md is checked, and the skill's Markdown that it \
        leads to, where a link may start from its own file or from the skill's folder. Percent-encoding and the prefixes \
        `${CLAUDE_SKILL_DIR}/` and `{baseDir}/` are understood. Links in code, placeholders, templates and changelogs are \
        left alone. An unsafe fix adds a missing `https://`, or links to the one file that could be meant.",
    basis: "The Agent Skills specification, which makes paths relative to the skill's folder.",
    example: Example::body("See [the rules](rule.md).", "See [the rules](rules.md).").files(&["rules.md"]),
    check: Check::Document(FileKind::PAGES, broken),
};

fn broken(file: &Document<'_>, context: &mut LintContext<'_>) {
    for (span, fault) in file.link_faults() {
        if let LinkFault::Path(reference, Lookup::Missing { .. }) = fault {
            context.report(*span, || describe_broken(file, *span, reference).about(&reference.path));
        }
    }
}

fn describe_broken(file: &Document<'_>, span: Span, reference: &Reference) -> Diagnostic {
    let path = &reference.path;
    if !reference.anchored && starts_with_host(path) {
        let message = format!("The agent takes {} for a file: the link has no `https://`.", code(path));
        let edit = file.text[span].starts_with(path).then(|| Edit::insert(span.start, "https://"));
        let fix = edit.map(|edit| Fix::unsafe_edits("Add `https://`", [edit]));
        return Diagnostic::new(message, "Start the link with `https://`.").fix(fix);
    }
    let near = NearMiss::of(file, reference);
    let edits = near.as_ref().filter(|near| near.is_only).and_then(|near| relink(file.text, span, path, &near.path));
    let message = format!("The agent cannot follow the link to {}: there is no such file.", code(path));
    Diagnostic::new(message, NearMiss::help(near.as_ref()))
        .fix(edits.map(|edits| Fix::unsafe_edits("Link to the file that exists", edits)))
}

const LINK_CASE: Rule = Rule {
    id: "link-case",
    level: DefaultLevel::Warning,
    summary: "A link differs from its file's name in letter case.",
    explanation: "It works on macOS and Windows, and fails on Linux. It is reported on all three, and also for a file of \
        the skill that SKILL.md names without a link.",
    basis: "Public reports of skills that broke on Linux.",
    example: Example::body("See [the rules](RULES.md).", "See [the rules](rules.md).").files(&["rules.md"]),
    check: Check::Document(FileKind::PAGES, case),
};

fn case(file: &Document<'_>, context: &mut LintContext<'_>) {
    for (span, fault) in file.link_faults() {
        let LinkFault::Path(Reference { path, .. }, Lookup::WrongCase(right)) = fault else { continue };
        context.report(*span, || {
            let typed = &file.text[*span];
            let spellings = [(path.clone(), right.clone()), (path.replace(' ', "%20"), right.replace(' ', "%20"))];
            let edit = spellings
                .into_iter()
                .find_map(|(old, new)| Some(Edit::replace(Span::at(span.start + typed.rfind(&old)?, old.len()), new)));
            wrong_case(path, right).fix(edit.map(|edit| Fix::safe_edits("Correct the letter case", [edit])))
        });
    }
    if file.kind == FileKind::Skill {
        case_outside_links(file, context);
    }
}

/// As in "read FORMS.md" or `scripts/Sort.py`.
fn case_outside_links(skill: &Document<'_>, context: &mut LintContext<'_>) {
    // The user's project has these, in capitals, whatever the skill calls its notes on them.
    const CONVENTIONAL: [&str; 8] = [
        "README.md",
        "AGENTS.md",
        "CLAUDE.md",
        "GEMINI.md",
        "CHANGELOG.md",
        "CONTRIBUTING.md",
        "SECURITY.md",
        "DESIGN.md",
    ];
    if skill.bundle().files.is_empty() {
        return;
    }
    let paths = skill.mentions().iter().filter(|mention| mention.is_file() && is_anchored(mention).is_some());
    let names = skill.markdown_names().filter(|name| !name.contains('/') && !CONVENTIONAL.contains(name));
    let absent: Vec<_> = paths.map(|it| it.path).chain(names).filter(|it| skill.bundle().file(it).is_none()).collect();
    let mut places: HashMap<&str, Vec<Span>> = HashMap::default();
    for typed in &absent {
        places.entry(typed).or_default().push(skill.span(typed));
    }
    for typed in absent {
        let Some(mut places) = places.remove(typed) else { continue };
        // `./a.md` is both a path and a name.
        places.sort();
        places.dedup();
        let Lookup::WrongCase(right) = skill.tree.lookup(&skill.location.root, skill.location.folder(), typed) else {
            continue;
        };
        let is_linked =
            |(_, fault): &(Span, LinkFault)| matches!(fault, LinkFault::Path(link, _) if link.path.ends_with(typed));
        let span = skill.span(typed);
        let is_label = skill.around(span).1.trim_start_matches('`').starts_with("](");
        if skill.bundle().file(&right).is_some() && !is_label && !skill.link_faults().iter().take(100).any(is_linked) {
            context.report(span, || {
                let edits = places.iter().map(|&place| Edit::replace(place, &right));
                wrong_case(typed, &right).fix(Fix::unsafe_edits("Correct the letter case", edits))
            });
        }
    }
}

fn wrong_case(path: &str, right: &str) -> Diagnostic {
    let message = format!("On Linux, the agent cannot open {}: the file's name differs in letter case.", code(path));
    Diagnostic::new(message, format!("Write {}.", code(right))).about(path)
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

fn leaves(file: &Document<'_>, context: &mut LintContext<'_>) {
    let stays = |typed: Option<&str>| typed.is_some_and(|typed| !typed.contains("..") && !typed.contains('%'));
    if file.is_shared_page() || possible_destinations(file.body()).all(stays) {
        return;
    }
    for link in &file.markdown().links {
        let Some(reference) = Reference::parse(&link.destination) else { continue };
        if !file.target(&reference).starts_with(file.location.folder()) {
            context.report(link.span, || {
                let path = code(&reference.path);
                let message = format!("An installed copy will not have {path}: it is outside the skill's folder.");
                Diagnostic::new(message, "Copy the file into the skill, or link to it by its URL.")
                    .about(&reference.path)
            });
        }
    }
}
