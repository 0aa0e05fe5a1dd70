//! Renders a report, in each format.

pub(crate) mod changes;
pub(crate) mod diff;
pub(crate) mod enable;
pub(crate) mod escape;
mod folding;
pub(crate) mod github;
mod gitlab;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod markup;
pub(crate) mod matrix;
mod rdjson;
pub(crate) mod readings;
pub(crate) mod recognise;
pub(crate) mod rule_docs;
pub(crate) mod sarif;
pub(crate) mod statistics;
pub(crate) mod summary;
mod text;

use std::io::{self, Write};

use rayon::prelude::*;

use crate::report::Report;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Source excerpts, with carets
    Text,
    /// One line for each finding
    Concise,
    /// For programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub Actions annotations, step summary and outputs
    Github,
    /// A GitLab Code Quality report
    Gitlab,
    /// For reviewdog
    Rdjson,
    /// For a comment or a page
    Markdown,
}

/// Renders items in parallel and writes them in order, holding only a batch of the output at a time.
fn stream<T: Sync>(
    items: &[T],
    render: impl Fn(usize, &T, &mut Vec<u8>) -> io::Result<()> + Sync,
    out: &mut dyn Write,
) -> io::Result<()> {
    const CHUNK: usize = 128;
    let chunks: Vec<_> = items.chunks(CHUNK).enumerate().collect();
    let render_chunk = |&(number, chunk): &(usize, &[T])| {
        let mut text = Vec::with_capacity(CHUNK * 512);
        for (item, index) in chunk.iter().zip(number * CHUNK..) {
            render(index, item, &mut text)?;
        }
        io::Result::Ok(text)
    };
    for batch in chunks.chunks(16) {
        for text in batch.par_iter().map(render_chunk).collect::<Vec<_>>() {
            out.write_all(&text?)?;
        }
    }
    Ok(())
}

impl Format {
    pub(crate) fn is_for_people(self) -> bool {
        matches!(self, Self::Text | Self::Concise | Self::Github | Self::Markdown)
    }

    /// Whether it shows each fix, or says how many findings have one.
    pub(crate) fn shows_fixes(self) -> bool {
        self != Self::Gitlab
    }

    pub(crate) fn write(self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Text => text::write(report, out),
            Self::Concise => text::write_concise(report, out),
            Self::Json => json::write(report, out),
            Self::Sarif => sarif::write(report, out),
            Self::Github => github::write(report, out),
            Self::Gitlab => gitlab::write(report, out),
            Self::Rdjson => rdjson::write(report, out),
            Self::Markdown => out.write_all(markdown::render(report, &markdown::Page::default()).as_bytes()),
        }
    }
}
