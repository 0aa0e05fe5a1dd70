use crate::rules::model::*;
use crate::skill::Effect;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "misread-skill",
    level: DefaultLevel::Error,
    summary: "A selected target does not load the skill as written, and no other rule says why.",
    explanation: "This is the safety net. Each target's reading is compared with the frontmatter as a person reads it, and \
        a difference that no other finding explains is reported here.",
    basis: basis::LOADERS,
    example: Example::file("---\ndescription: Tidies notes.\n---\nSort them.").target("copilot").folder("_demo"),
    check: Check::Meta(check),
}];

fn check(skill: &Document<'_>, ledger: &Ledger<'_>, context: &mut LintContext<'_>) {
    // `strict` reports its own losses in full.
    let targets = skill.targets - Target::Strict.into();
    if !skill.kind.has_header() || !skill.is_readable() || targets.is_empty() {
        return;
    }
    let (explained, only_defects_explained) = explained(skill, ledger.diagnostics);
    let mut outcome = skill.outcome().on(targets - explained - only_defects_explained);
    if outcome.targets().is_empty() && !only_defects_explained.is_empty() {
        outcome = skill.outcome_if_repaired().on(only_defects_explained & targets & skill.outcome().targets());
    }
    let Some((_, effect)) = outcome.iter().next() else { return };
    let value = |key| skill.field(key).map_or(skill.frame.opener, |value| value.span);
    let span = match effect {
        Effect::Name(_) => value("name"),
        Effect::Description(_) => value("description"),
        Effect::Field(key) => value(key),
        _ => skill.frame.opener,
    };
    let what = match effect {
        Effect::Skips(why) => why.to_string(),
        Effect::Untested => "the frontmatter has a rare form of YAML".to_owned(),
        _ => "this is not read as it is written".to_owned(),
    };
    let help = "`skillcomb show` on this file prints what each target makes of it.";
    context.report(span, || Diagnostic::new(outcome.because(what), help).on(outcome.targets()));
}

/// The targets whose loss has a cause on record, and those for which that is true only of the header's defects.
///
/// A defect that the user has accepted explains what its repair would mend, and no more. An error in the body
/// explains nothing.
fn explained(skill: &Document<'_>, diagnostics: &[Diagnostic]) -> (Targets, Targets) {
    let header_end = skill.frame.body_start.max(skill.frame.opener.end);
    let (mut wholly, mut in_part) = (Targets::NONE, Targets::NONE);
    for diagnostic in diagnostics {
        let is_borrowed = !diagnostic.targets.is_empty() && (diagnostic.targets - skill.borrowed).is_empty();
        if diagnostic.default_severity() != Severity::Error && !is_borrowed || diagnostic.span.start > header_end {
            continue;
        }
        let fails_the_run = diagnostic.is_shown() && diagnostic.severity == Severity::Error;
        let intended = skill.intended();
        let is_repairable = || {
            let mut defects = intended.defects.iter();
            intended.complete
                && defects.any(|defect| defect.span.start == diagnostic.span.start && !defect.repair.is_empty())
        };
        if !fails_the_run && is_repairable() {
            in_part |= diagnostic.targets;
        } else {
            wholly |= diagnostic.targets;
        }
    }
    (wholly, in_part - wholly)
}
