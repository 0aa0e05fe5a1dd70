//! A YAML tree with byte spans, and a record of the features on which YAML libraries disagree.

mod build;
mod feature;
mod node;
mod scalar;

pub(crate) use build::{Document, Error, parse};
pub(crate) use feature::Feature;
pub(crate) use node::{Node, Style, Value};
pub(crate) use scalar::{
    Schema, Type, closing_bracket, closing_quote, is_block_marks, is_plain_text, quote, write_scalar,
};
