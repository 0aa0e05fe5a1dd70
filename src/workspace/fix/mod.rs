//! The one fix loop. Edits and new files are laid over the repository, proven by the ordinary analysis, and written at the end.

mod deliveries;
mod edits;
mod proof;
mod rounds;
mod write;

pub(crate) use deliveries::Deliveries;
pub(super) use proof::drop_unproven_fixes;
pub(super) use rounds::fix_until_done;
pub(super) use write::write_each;
