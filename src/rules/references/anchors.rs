use super::near_miss::is_typo;
use crate::parse::markdown::anchors::slug;
use crate::rules::model::*;
use crate::skill::LinkFault;
use crate::text::spelling::nearest;
use crate::text::words::code;

/// Among more headings than this, no near one is looked for.
const MAX_COMPARED: usize = 500;
const LONGEST_COMPARED: usize = 200;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "broken-anchor",
    level: DefaultLevel::Warning,
    summary: "A link's `#anchor` names a heading that its file does not have.",
    explanation: "The model is sent to a section that was renamed or removed. Anchors into the skill's own Markdown are \
        checked. Renderers differ on punctuation, so only letters and digits are compared. An HTML `id` or `name` counts. \
        An unsafe fix links to the one heading that could be meant.",
    basis: "GitHub's rules for the anchors of headings.",
    example: Example::body("See [below](#order).\n\n## Sorting", "See [below](#sorting).\n\n## Sorting"),
    check: Check::Document(FileKind::PAGES, check),
}];

fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    for (span, fault) in file.link_faults() {
        let LinkFault::Anchor { file: target, anchor } = fault else { continue };
        context.report(*span, || {
            let headings = file.headings_of(target.as_deref()).iter().take(MAX_COMPARED);
            let slugs: Vec<_> = headings.filter(|it| it.len() <= LONGEST_COMPARED).map(|it| slug(it)).collect();
            let only = only_match(&slug(anchor), &slugs);
            let longer = || slugs.iter().map(String::as_str).find(|slug| slug.contains(anchor.as_str()));
            let help = match only.or_else(|| nearest(anchor, slugs.iter().map(String::as_str))).or_else(longer) {
                Some(near) => format!("Did you mean {}?", code(&format!("#{near}"))),
                None => "Link to a heading that exists, or remove the anchor.".to_owned(),
            };
            // The span is the whole link if the destination has escapes.
            let typed = file.text[*span].split_once('#').filter(|(path, _)| !path.contains('['));
            let fix = only.zip(typed).map(|(near, (_, typed))| {
                Fix::unsafe_edits("Link to the heading that exists", [Edit::replace(file.span(typed), near)])
            });
            let place = target.as_deref().map_or("this file".to_owned(), code);
            let section = code(&format!("#{anchor}"));
            Diagnostic::new(
                format!("The agent will not find the section {section}: {place} has no such heading."),
                help,
            )
            .about(format!("{}#{anchor}", target.as_deref().unwrap_or_default()))
            .fix(fix)
        });
    }
}

/// The one heading that `anchor` could mean: it starts with the anchor's words, or has them, or is a typo away.
fn only_match<'a>(anchor: &str, slugs: &'a [String]) -> Option<&'a str> {
    let words = |slug: &str| {
        slug.split('-').filter(|word| !word.is_empty()).map(|word| format!("-{word}-")).collect::<String>()
    };
    let wanted = Some(words(anchor)).filter(|words| !words.is_empty() && anchor.len() <= LONGEST_COMPARED)?;
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|slug| words(slug).starts_with(&wanted), &|slug| words(slug).contains(&wanted), &|slug| {
            is_typo(anchor, slug)
        }];
    let matching = |test: &&dyn Fn(&str) -> bool| slugs.iter().filter(|slug| test(slug)).collect::<Vec<_>>();
    match tests.iter().map(matching).find(|found| !found.is_empty())?[..] {
        [only] => Some(only),
        _ => None,
    }
}
