//! Turns the strict parser's faults into problems, with its messages word for word.

use crate::parse::strict::{Fault, FaultKind};
use crate::rules::model::*;
use crate::text::line_at;

pub(super) fn report(skill: &Skill<'_>, sink: &mut Sink<'_>, kinds: &[FaultKind]) {
    report_with(skill, sink, kinds, |_| None);
}

pub(super) fn report_with(
    skill: &Skill<'_>,
    sink: &mut Sink<'_>,
    kinds: &[FaultKind],
    fix: impl Fn(&Fault) -> Option<Fix>,
) {
    let Some((_, faults)) = skill.strict() else { return };
    let mut wanted = faults.iter().filter(|fault| kinds.contains(&fault.kind)).peekable();
    if wanted.peek().is_none() || skill.frame.has_merge_conflict(skill.text) {
        return;
    }
    for fault in wanted {
        sink.report(fault.span, || {
            let problem = Problem::new(&fault.message, &fault.help)
                .on(Target::STRICT)
                .harmless_if(!fault.is_error())
                .fix(fix(fault));
            match fault.kind {
                FaultKind::MissingFields => {
                    Problem { facets: fault.key.split(' ').map(str::to_owned).collect(), ..problem.about("") }
                }
                _ => problem,
            }
        });
    }
}

/// The repair of a slip on the fault's line, since what trips this parser often trips YAML too.
pub(super) fn fix_of_slip(skill: &Skill<'_>, fault: &Fault, title: &'static str) -> Option<Fix> {
    let line = line_at(skill.text, fault.span.start).whole();
    skill
        .written()
        .slips
        .iter()
        .filter(|slip| line.contains(slip.span.start))
        .find_map(|slip| super::slips::fix(slip, title))
}
