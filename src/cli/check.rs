//! `skillcomb check`.

use std::env;
use std::path::Path;
use std::sync::Arc;

use super::args::Check;
use super::stdin::Piped;
use super::{Done, Verdict, changes, deliver, destinations, progress, streams};
use crate::config::FailOn;
use crate::disk;
use crate::fs::{Disk, FileSystem, working_tree};
use crate::output::Format;
use crate::report::Report;
use crate::text::paths::relative;
use crate::text::words::count;
use crate::workspace::{BaselineUse, Changes, Fixing, Options, Selection, Workspace};

const MAX_THREADS: usize = 256;

pub(super) fn run(args: &Check, cwd: &Path) -> Done {
    let threads = args.threads.map_or(0, |threads| threads.get().min(MAX_THREADS));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global().map_err(|error| format!("cannot start threads: {error}"))?;
    if args.stdin_filename.is_some() && args.paths.iter().any(|path| path != Path::new("-")) {
        return Err("--stdin-filename names the one file to check; leave out the PATH".to_owned());
    }
    let piped = args.stdin_filename.as_ref().map(|name| Piped::read(name, cwd)).transpose()?;
    let (files, options): (Arc<dyn FileSystem>, _) = match &piped {
        Some(piped) => {
            (piped.files.clone(), Options { selection: Selection::File(piped.file.clone()), ..options(args) })
        }
        None => (working_tree(), options(args)),
    };
    let mut workspace = Workspace::open(files, cwd, options).map_err(|error| error.to_string())?;
    destinations::check(args, &workspace)?;
    let (mut report, changes) =
        progress::show(|done| workspace.check_with_changes(done)).map_err(|error| error.to_string())?;
    if args.write_baseline && report.failures.is_empty() {
        write_baseline(&mut workspace, &mut report)?;
    }
    if matches!(args.format, Format::Github | Format::Markdown) {
        add_changes(args, &workspace, changes, &mut report);
    }
    for notice in &report.notices {
        streams::note(notice);
    }
    let complete = streams::note_failures(&report.failures, cwd);
    let verdict = verdict(args, &workspace, &report, complete);
    match &piped {
        Some(piped) => piped.deliver(args, &mut report, verdict)?,
        None => deliver::all(args, &mut report, verdict)?,
    }
    // The process ends here, and freeing a large report takes time.
    std::mem::forget(report);
    Ok(verdict)
}

/// What users will notice, if the run has a base. The rest of the page does without.
fn add_changes(args: &Check, workspace: &Workspace, known: Option<Changes>, report: &mut Report) {
    let Some(reference) = args.changed_since.as_ref().or(args.prefer_changed.as_ref()) else { return };
    let config = workspace.config.path.clone();
    let options = Options { selection: Selection::All, fixing: None, config, ..options(args) };
    // The check has said already what is wrong with the base.
    let compared = changes::compare(reference, known, &workspace.folder, options, &workspace.cwd, &mut Vec::new());
    if let Ok((comparison, _)) = compared {
        report.changes = comparison;
    }
}

fn verdict(args: &Check, workspace: &Workspace, report: &Report, complete: Verdict) -> Verdict {
    // pre-commit hides the output of a hook that passes, so a warning would never be seen.
    let default = if args.pre_commit { FailOn::Warning } else { FailOn::Error };
    let fail_on = args.fail_on.or(workspace.config.fail_on).unwrap_or(default);
    match complete {
        Verdict::Pass if report.findings.iter().any(|finding| fail_on.is_met_by(finding.severity)) => Verdict::Findings,
        other => other,
    }
}

fn options(args: &Check) -> Options {
    let baseline = if args.write_baseline {
        BaselineUse::Write
    } else if args.no_baseline {
        BaselineUse::Skip
    } else {
        BaselineUse::Apply
    };
    Options {
        paths: args.paths.clone(),
        hides_fixes: !args.format.shows_fixes() && args.sarif.is_none() && args.output.is_none(),
        config: args.config.clone(),
        baseline_file: args.baseline.clone(),
        baseline,
        exclude: args.exclude.clone(),
        force_exclude: args.force_exclude,
        no_ignore: args.no_ignore,
        allow_empty: args.allow_empty,
        select: args.select.iter().copied().collect(),
        ignore: args.ignore.iter().copied().collect(),
        selection: selection(args),
        fixing: (args.fix || args.diff).then_some(Fixing { unsafe_fixes: args.unsafe_fixes, write: !args.diff }),
        excerpts: args.format == Format::Text,
        hints: args.format.is_for_people(),
        // Without git, `actions/checkout` unpacks an archive, and only the runner knows where the root is.
        checkout: env::var_os("GITHUB_WORKSPACE").and_then(|path| Disk.canonicalize(path.as_ref()).ok()),
        ..args.targets.options()
    }
}

fn selection(args: &Check) -> Selection {
    if let Some(reference) = &args.changed_since {
        Selection::ChangedSince(reference.clone())
    } else if let Some(reference) = &args.prefer_changed {
        Selection::RankedSince(reference.clone())
    } else if args.pre_commit {
        Selection::Commit { range: env::var("PRE_COMMIT_FROM_REF").ok().zip(env::var("PRE_COMMIT_TO_REF").ok()) }
    } else {
        Selection::All
    }
}

/// Accepts every finding of `report`, which is left without any.
fn write_baseline(workspace: &mut Workspace, report: &mut Report) -> Result<(), String> {
    let text = workspace.baseline_for(report);
    let shown = relative(&workspace.baseline_file, &workspace.cwd);
    disk::write(&workspace.baseline_file, &text).map_err(|error| format!("cannot write {shown}: {error}"))?;
    streams::note(&format!("recorded {} in {shown}", count(report.findings.len(), "finding")));
    for finding in report.findings.iter().filter(|finding| finding.rule.id == "credential") {
        let (file, line) = (relative(&finding.file, &workspace.cwd), finding.region.start.line);
        streams::note(&format!(
            "the baseline now accepts a credential, at {file}:{line}; revoke it, since it still ships"
        ));
    }
    report.baselined = std::mem::take(&mut report.findings).len();
    report.agents_would_pass = false;
    Ok(())
}
