//! Renders a report, in each format.

pub(crate) mod diff;
pub(crate) mod escape;
pub(crate) mod github;
mod gitlab;
pub(crate) mod json;
pub(crate) mod markdown;
mod rdjson;
pub(crate) mod readings;
pub(crate) mod rule_docs;
pub(crate) mod sarif;
pub(crate) mod summary;
mod text;

use std::io::{self, Write};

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

impl Format {
    pub(crate) fn is_for_people(self) -> bool {
        matches!(self, Self::Text | Self::Concise | Self::Github | Self::Markdown)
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
