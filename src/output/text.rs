//! For a terminal. The colours are always written, and the stream strips them where they are not wanted.

use std::cmp::Reverse;
use std::io::{self, Write};

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use foldhash::HashSet;

use super::escape::{self, inline};
use super::folding::fold;
use super::{statistics, summary};
use crate::report::{Finding, Report, Suggestion};
use crate::rules::{Check, Severity};
use crate::text::words::count;

/// Excerpts are cut to size already.
const RENDERER: Renderer = Renderer::styled().term_width(1000);
/// Stands in for the location, since the renderer would count the column within the excerpt.
const PLACE: &str = "@";
const HOUSE_RULES: [&str; 4] = ["required-key", "required-heading", "value-pattern", "value-not-allowed"];
/// Of a folded warning. Every place of an error is listed.
const MAX_PLACES: usize = 50;
/// With more skills that fail only the fallback to `strict`, their findings are counted and not printed.
const MAX_FALLBACK_SKILLS: usize = 3;

/// A terminal shows the end of a long report, so what matters most comes last.
pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut findings: Vec<_> = report.findings.iter().collect();
    let failing_fallback =
        findings.iter().filter(|finding| finding.fallback_only && finding.severity == Severity::Error);
    let skills = failing_fallback.map(|finding| &finding.file).collect::<HashSet<_>>().len();
    if skills > 0 {
        write_fallback_hint(skills, out)?;
    }
    if skills > MAX_FALLBACK_SKILLS {
        writeln!(out, "What `strict` finds in them (`--target strict` prints each finding):")?;
        statistics::write_table(&statistics::rows(findings.extract_if(.., |finding| finding.fallback_only)), out)?;
        writeln!(out)?;
    }
    let mut groups = fold(&findings);
    // A long list must not push a lone error off the screen.
    groups.sort_by_key(|group| (!group[0].fallback_only, weight(group[0]), Reverse(group.len())));
    super::stream(&groups, |_, group, text| write_group(report, group, text), out)?;

    let mut closing = summary::outcome(report);
    // Advice to accept the findings would lead away from the hint, which may have scrolled off by now.
    if skills == 0 {
        closing.extend(summary::most_frequent(report));
    } else if groups.len() > MAX_FALLBACK_SKILLS {
        closing.extend(summary::hint(report));
    }
    closing.iter().try_for_each(|line| writeln!(out, "{line}"))
}

fn write_fallback_hint(skills: usize, out: &mut dyn Write) -> io::Result<()> {
    let (fail, they_are) = if skills == 1 { ("fails", "it is") } else { ("fail", "they are") };
    writeln!(
        out,
        "hint: {} {fail} only `strict`, the default here. If {they_are} for coding agents, pass `--target agents`, or run \
         `skillcomb init` once.\nYou need `strict` only to publish to a registry that asks for a version, an author, a \
         licence, tags and a status.\n",
        count(skills, "skill")
    )
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Warning,
    /// A warning about the whole repository, such as skills that a manifest leaves out.
    ProjectWarning,
    /// An error only because the config says so.
    Convention,
    /// A target loses or misreads a skill, or a file is not safe to ship.
    Harm,
}

fn weight(finding: &Finding) -> Weight {
    if finding.severity == Severity::Warning {
        if matches!(finding.rule.check, Check::Project(_)) { Weight::ProjectWarning } else { Weight::Warning }
    } else if finding.rule.default_severity() == Severity::Warning || HOUSE_RULES.contains(&finding.rule.id) {
        Weight::Convention
    } else {
        Weight::Harm
    }
}

/// The first finding in full, and a line for each of the others.
fn write_group(report: &Report, group: &[&Finding], out: &mut dyn Write) -> io::Result<()> {
    let [first, others @ ..] = group else { return Ok(()) };
    writeln!(out, "{}", render(report, first))?;
    if !others.is_empty() {
        let bold = Style::new().bold();
        writeln!(out, "{bold}{} more like it:{bold:#}", others.len())?;
    }
    let listed = if first.severity == Severity::Error { others.len() } else { others.len().min(MAX_PLACES) };
    for finding in &others[..listed] {
        if finding.message == first.message {
            writeln!(out, "    {}", place(report, finding))?;
        } else {
            writeln!(out, "    {}: {}", place(report, finding), inline(&finding.message))?;
        }
    }
    if listed < others.len() {
        writeln!(out, "    and {} others, which `--format concise` lists", others.len() - listed)?;
    }
    writeln!(out)
}

fn place(report: &Report, finding: &Finding) -> String {
    let at = finding.region.start;
    format!("{}:{}:{}", escape::path(&finding.file, &report.cwd), at.line, at.column)
}

pub(super) fn write_concise(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    report.findings.iter().try_for_each(|finding| {
        let colour = if finding.severity == Severity::Error { AnsiColor::BrightRed } else { AnsiColor::Yellow }
            .on_default()
            .bold();
        let label = format!("{colour}{}[{}]{colour:#}", finding.severity.word(), finding.rule.id);
        writeln!(out, "{}: {label}: {}", place(report, finding), inline(&finding.message))
    })
}

fn render(report: &Report, finding: &Finding) -> String {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let at = finding.region.start;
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
        text.replace_range(
            start..text[start..].find('\n').map_or(text.len(), |end| start + end),
            &place(report, finding),
        );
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
