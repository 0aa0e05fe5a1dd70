//! Turns the strict parser's faults into problems, with its messages word for word.

use crate::parse::strict::{Fault, FaultKind};
use crate::rules::model::*;
use crate::text::line_at;

pub(crate) fn report(skill: &Document<'_>, context: &mut LintContext<'_>, kinds: &[FaultKind]) {
    report_with(skill, context, kinds, |_| None);
}

pub(crate) fn report_with(
    skill: &Document<'_>,
    context: &mut LintContext<'_>,
    kinds: &[FaultKind],
    fix: impl Fn(&Fault) -> Option<Fix>,
) {
    let Some((_, faults)) = skill.strict() else { return };
    let mut wanted = faults.iter().filter(|fault| kinds.contains(&fault.kind)).peekable();
    if wanted.peek().is_none() || skill.frame.has_merge_conflict(skill.text) {
        return;
    }
    for fault in wanted {
        context.report(fault.span, || {
            let diagnostic = Diagnostic::new(&fault.message, &fault.help)
                .on(Target::Strict)
                .warning_if(!fault.is_error())
                .fix(fix(fault));
            match fault.kind {
                FaultKind::MissingFields => {
                    Diagnostic { facets: fault.key.split(' ').map(str::to_owned).collect(), ..diagnostic.about("") }
                }
                _ => diagnostic,
            }
        });
    }
}

/// The repair of a defect on the fault's line, since what trips this parser often trips YAML too.
pub(crate) fn fix_of_defect(skill: &Document<'_>, fault: &Fault, title: &'static str) -> Option<Fix> {
    let line = line_at(skill.text, fault.span.start).whole();
    skill
        .intended()
        .defects
        .iter()
        .filter(|defect| line.contains(defect.span.start))
        .find_map(|defect| super::defects::fix(defect, title))
}
