//! The registry's strict header format: a parser, and a validator for its fields.

mod fault;
mod fences;
mod fields;
mod header;
mod parser;

pub use fault::{Fault, FaultKind};
pub use fields::validate;
pub(crate) use fields::{KEYS, correct_license};
pub use header::{Faults, Header, Status, load};
pub use parser::{Document, Value, parse};
