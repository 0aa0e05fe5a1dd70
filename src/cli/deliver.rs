//! Sends a report to each place where it is wanted.

use std::env;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::StripStream;

use super::Verdict;
use super::args::Check;
use super::streams::{self, BUFFER_BYTES};
use crate::disk;
use crate::fs::Disk;
use crate::output::markdown::{self, Page};
use crate::output::{Format, diff, github, sarif, statistics, summary};
use crate::report::Report;
use crate::text::paths::{normalize, relative};

pub(super) fn all(args: &Check, report: &mut Report, verdict: Verdict) -> Result<(), String> {
    if args.quiet {
        report.hide_warnings();
    }
    let has_sarif = args.sarif.is_some() || args.format == Format::Sarif;
    if has_sarif {
        report.hash_lines(&Disk);
    }
    let report = &*report;
    let coloured = matches!(args.format, Format::Text | Format::Concise) && !args.diff;
    let write = |exact, out: &mut dyn Write| {
        if args.diff {
            diff::write(&report.fixed.changes, &report.cwd, exact, out)
        } else if args.statistics {
            statistics::write(report, args.format, out)
        } else {
            args.format.write(report, out)
        }
    };
    // One destination that fails does not cost the others.
    let results = [
        match &args.output {
            Some(path) => to_file(path, coloured, write),
            None => streams::to_stdout(coloured, |out| write(!streams::is_interpreted(), out)),
        },
        sarif_file(args, report),
        if args.format == Format::Github { to_runner(args, report, verdict) } else { Ok(()) },
    ];
    if args.diff || args.format == Format::Concise || args.output.is_some() {
        summary::lines(report).iter().for_each(|line| streams::say(line));
    }
    if has_sarif && let Some(notice) = sarif::notice(report) {
        streams::note(&notice);
    }
    results.into_iter().collect()
}

/// The file of `--sarif`, if there is one.
pub(super) fn sarif_file(args: &Check, report: &Report) -> Result<(), String> {
    args.sarif.as_ref().map_or(Ok(()), |path| to_file(path, false, |_, out| Format::Sarif.write(report, out)))
}

/// `write` is told whether a file's text may go there raw, which it may not if the path is a stream such as `/dev/stdout`.
fn to_file(
    path: &Path,
    coloured: bool,
    write: impl FnOnce(bool, &mut dyn Write) -> io::Result<()>,
) -> Result<(), String> {
    let written = disk::create(path).and_then(|file| {
        let exact = file.metadata().is_ok_and(|metadata| metadata.is_file()) || !streams::interprets(&file);
        let stream: Box<dyn Write> = if coloured { Box::new(StripStream::new(file)) } else { Box::new(file) };
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, stream);
        write(exact, &mut out).and_then(|()| out.flush())
    });
    written.map_err(|error| unwritable(path, &error))
}

/// The step's summary and outputs, if this is an Actions step.
fn to_runner(args: &Check, report: &Report, verdict: Verdict) -> Result<(), String> {
    append("GITHUB_OUTPUT", |_| github::outputs(report))?;
    append("GITHUB_STEP_SUMMARY", |used| {
        let max_bytes = Some(github::MAX_SUMMARY_BYTES.saturating_sub(used));
        let verdict = Some(match verdict {
            Verdict::Pass => "check passed",
            Verdict::Findings => "check failed",
            Verdict::Incomplete => "check incomplete",
        });
        markdown::render(
            report,
            &Page { verdict, max_bytes, files_url: files_url(), command: Some(command(args, report)) },
        )
    })
}

/// `text` is told how many bytes the file has already.
fn append(variable: &str, text: impl FnOnce(usize) -> String) -> Result<(), String> {
    let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) else { return Ok(()) };
    let opened = File::options().append(true).create(true).open(&path);
    let written = opened.and_then(|mut file| file.write_all(text(file.metadata()?.len() as usize).as_bytes()));
    written.map_err(|error| unwritable(path.as_ref(), &error))
}

fn files_url() -> Option<String> {
    let [server, repository, commit] =
        ["GITHUB_SERVER_URL", "GITHUB_REPOSITORY", "GITHUB_SHA"].map(|name| env::var(name).ok());
    Some(format!("{}/{}/blob/{}", server?, repository?, commit?))
}

/// The same check, as typed at the repository's root.
fn command(args: &Check, report: &Report) -> String {
    let word = |path: &Path| {
        let path = relative(&normalize(&report.cwd.join(path)), &report.root);
        shell_word(&if path.starts_with('-') { format!("./{path}") } else { path })
    };
    let mut words = vec!["skillcomb".to_owned()];
    let paths: Vec<_> = if args.paths.is_empty() {
        vec![word(&report.cwd)]
    } else {
        args.paths.iter().map(|path| word(path)).collect()
    };
    if paths != ["."] {
        words.push(format!("check {}", paths.join(" ")));
    }
    let targets = args.targets.chosen();
    words.extend((!targets.is_empty()).then(|| format!("--target {}", targets.short_ids().join(","))));
    words.extend(args.config.iter().map(|path| format!("--config {}", word(path))));
    for (flag, rules) in [("--select", &args.select), ("--ignore", &args.ignore)] {
        if !rules.is_empty() {
            words.push(format!("{flag} {}", rules.join(",")));
        }
    }
    words.extend(args.changed_since.iter().map(|reference| format!("--changed-since {}", shell_word(reference))));
    words.join(" ")
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}
