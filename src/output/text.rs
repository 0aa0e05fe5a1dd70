//! For a terminal. The colours are always written, and the stream strips them where they are not wanted.

use std::io::{self, Write};

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::escape::{self, inline};
use super::summary;
use crate::report::{Finding, Report, Suggestion};
use crate::rules::Severity;

/// Excerpts are cut to size already.
const RENDERER: Renderer = Renderer::styled().term_width(1000);
/// Stands in for the location, since the renderer would count the column within the excerpt.
const PLACE: &str = "@";

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    super::stream(&report.findings, |_, finding, text| writeln!(text, "{}\n", render(report, finding)), out)?;
    summary::lines(report).iter().try_for_each(|line| writeln!(out, "{line}"))
}

pub(super) fn write_concise(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    report.findings.iter().try_for_each(|finding| {
        let (path, at) = (escape::path(&finding.file, &report.cwd), finding.region.start);
        let colour = if finding.severity == Severity::Error { AnsiColor::BrightRed } else { AnsiColor::Yellow }
            .on_default()
            .bold();
        let label = format!("{colour}{}[{}]{colour:#}", finding.severity.word(), finding.rule.id);
        writeln!(out, "{path}:{}:{}: {label}: {}", at.line, at.column, inline(&finding.message))
    })
}

fn render(report: &Report, finding: &Finding) -> String {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let at = finding.region.start;
    let place = format!("{}:{}:{}", escape::path(&finding.file, &report.cwd), at.line, at.column);
    let title = level.primary_title(inline(&finding.message)).id(finding.rule.id);
    let mut group = match &finding.excerpt {
        None => title.element(Origin::path(PLACE)),
        Some(excerpt) => {
            // Escaping may lengthen the line.
            let moved = |offset| inline(&excerpt.line[..offset]).len();
            let mark = AnnotationKind::Primary.span(moved(excerpt.marked.start)..moved(excerpt.marked.end));
            title.element(Snippet::source(inline(&excerpt.line)).path(PLACE).line_start(at.line).annotation(mark))
        }
    };
    if let Some(related) = &finding.related {
        let (path, at) = (escape::path(&related.file, &report.cwd), related.region.start);
        group = group.element(Level::NOTE.message(format!("{} is at {path}:{}:{}", related.label, at.line, at.column)));
    }
    group = group.element(Level::HELP.message(inline(&finding.help)));
    if let Some(suggestion) = &finding.suggestion {
        let name = if suggestion.safe { "fix" } else { "unsafe fix" };
        group = group.element(Level::HELP.with_name(name).message(edit(suggestion)));
    }
    let mut text = RENDERER.render(&[group]);
    if let Some(start) = text.find('\n').and_then(|second| Some(second + text[second..].find(PLACE)?)) {
        text.replace_range(start..text[start..].find('\n').map_or(text.len(), |end| start + end), &place);
    }
    text
}

fn edit(suggestion: &Suggestion) -> String {
    let signed = |sign, colour: Style, lines: &[String]| -> Vec<_> {
        lines.iter().map(|line| format!("\n{colour}{sign} {}{colour:#}", inline(line))).collect()
    };
    let lines = suggestion.preview.iter().flat_map(|preview| {
        [
            signed('-', AnsiColor::BrightRed.on_default(), &preview.removed),
            signed('+', AnsiColor::BrightGreen.on_default(), &preview.added),
        ]
    });
    suggestion.title.to_owned() + &lines.flatten().collect::<String>()
}
