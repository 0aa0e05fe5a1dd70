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
        checked. Renderers differ on punctuation, so only letters and digits are compared. An HTML `id` or `name` counts.",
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
            let longer = || slugs.iter().map(String::as_str).find(|slug| slug.contains(anchor.as_str()));
            let help = match nearest(anchor, slugs.iter().map(String::as_str)).or_else(longer) {
                Some(near) => format!("Did you mean {}?", code(&format!("#{near}"))),
                None => "Link to a heading that exists, or remove the anchor.".to_owned(),
            };
            let place = target.as_deref().map_or("This file".to_owned(), code);
            Diagnostic::new(format!("{place} has no heading for {}.", code(&format!("#{anchor}"))), help)
                .about(format!("{}#{anchor}", target.as_deref().unwrap_or_default()))
        });
    }
}
