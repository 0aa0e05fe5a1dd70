//! A YAML tree with byte spans, and a record of the features on which YAML libraries disagree.

mod build;
mod node;
mod scalar;

pub(crate) use build::{Document, Error, Feature, parse};
pub(crate) use node::{Node, Style, Value};
pub(crate) use scalar::{Schema, Type, is_block_marks, is_plain_text, quote, write_scalar};
