//! Lines that are indented with something other than spaces.

use super::header::Header;
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::text::{Edit, Line};

/// One defect covers a run of such lines.
pub(super) fn check(header: &Header<'_>, line: Line<'_>, defects: &mut Vec<Defect>) {
    let indent = line.indent();
    if indent.bytes().all(|byte| byte == b' ') || (line.is_blank() && !indent.starts_with('\t')) {
        return;
    }
    let span = header.span_of(indent);
    let spaces: String = indent.chars().map(|c| if c == '\t' { "  " } else { " " }).collect();
    let repair = Edit::replace(span, if line.is_blank() { "" } else { &spaces });
    let is_just_above = |edit: &Edit| !header.text[edit.span.end..line.start].trim_end().contains('\n');
    match defects.last_mut() {
        Some(last) if last.cause == Cause::IndentCharacter && last.repair.last().is_some_and(is_just_above) => {
            last.repair.push(repair);
        }
        _ => defects.push(Defect::new(Cause::IndentCharacter, span, [repair], Applicability::Safe)),
    }
}
