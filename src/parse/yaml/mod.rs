//! A YAML tree with byte spans, and a record of the features on which YAML libraries disagree.

mod build;
mod fault;
mod feature;
mod node;
mod scalar;
mod schema;
mod survey;

pub(crate) use build::{Document, Error, parse};
pub(crate) use fault::Fault;
pub(crate) use feature::{Feature, UNICODE_BREAKS};
pub(crate) use node::{Node, Style, Value};
pub(crate) use scalar::{closing_bracket, closing_quote, is_block_marks, is_plain_text, quote, write_scalar};
pub(crate) use schema::{Schema, Type};
