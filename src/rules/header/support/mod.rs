//! Adapters that turn what the parsers and targets found into diagnostics. They declare no rule.

pub(super) mod defects;
pub(super) mod faults;
pub(super) mod fields;
pub(super) mod violations;
