//! `skillcomb check`.

use std::path::Path;

use super::args::Check;
use super::project::Project;
use super::{Done, Verdict, deliver, progress, streams};
use crate::config::FailOn;
use crate::discover::{self, Failure, Options};
use crate::disk;
use crate::output::Format;
use crate::report::Report;
use crate::run::{Changes, Fixing, Run};
use crate::text::glob::PathFilter;
use crate::text::paths::relative;
use crate::text::words::count;

const MAX_THREADS: usize = 256;

pub(super) fn run(args: &Check, cwd: &Path) -> Done {
    let threads = args.threads.map_or(0, |threads| threads.get().min(MAX_THREADS));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global().map_err(|error| format!("cannot start threads: {error}"))?;
    let mut project = Project::open(args, cwd)?;
    deliver::check_destinations(args, &project.root, cwd)?;
    let exclude = PathFilter::new(cwd, args.exclude.iter().cloned())?;
    let mut report = lint(args, &project, &exclude, cwd);
    if args.write_baseline && report.failures.is_empty() {
        write_baseline(&mut project, &report, &exclude, cwd)?;
    }
    let found = report.findings.len();
    report.findings.retain(|finding| !project.baseline.contains(finding, &project.home));
    report.baselined = found - report.findings.len();
    report.agents_would_pass &= !report.findings.is_empty();

    let complete = streams::note_failures(&report.failures, cwd);
    deliver::all(args, &report)?;
    // pre-commit hides the output of a hook that passes, so a warning would never be seen.
    let default = if args.pre_commit { FailOn::Warning } else { FailOn::Error };
    let fail_on = args.fail_on.or(project.config.fail_on).unwrap_or(default);
    let failed = report.findings.iter().any(|finding| fail_on.is_met_by(finding.severity));
    // The process ends here, and freeing a large report takes time.
    std::mem::forget(report);
    Ok(match complete {
        Verdict::Pass if failed => Verdict::Findings,
        other => other,
    })
}

fn lint(args: &Check, project: &Project, exclude: &PathFilter, cwd: &Path) -> Report {
    let excluded = |path: &Path| exclude.matches(path) || project.config.exclude.matches(path);
    let options = Options { excluded: &excluded, force_exclude: args.force_exclude, no_ignore: args.no_ignore };
    let mut report = progress::show(|progress| {
        let mut found = discover::discover(&project.paths, cwd, &options);
        let run = Run {
            config: &project.config,
            targets: args.targets.chosen(),
            changes: project.changes.as_ref(),
            only_changed: project.only_changed,
            fixing: (args.fix || args.diff).then_some(Fixing { guess: args.unsafe_fixes, write: !args.diff }),
            accepted: &|finding| !args.write_baseline && project.baseline.contains(finding, &project.home),
            excerpts: args.format == Format::Text,
            hints: args.format.is_for_people(),
            progress,
        };
        let mut report = Report { cwd: cwd.to_owned(), root: project.root.clone(), ..run.check(&found) };
        report.failures.append(&mut found.failures);
        std::mem::forget(found);
        report
    });
    let nothing_found = report.skills + report.unchanged + report.findings.len() + report.failures.len() == 0;
    let last_was_deleted =
        || args.changed_since.is_some() && project.changes.as_ref().is_some_and(Changes::has_skill_file);
    if nothing_found && !args.allow_empty && !args.pre_commit && !last_was_deleted() {
        report
            .failures
            .push(Failure::new(&cwd.join(&project.paths[0]), "no SKILL.md found; pass --allow-empty if that is fine"));
    }
    report.failures.sort();
    report
}

fn write_baseline(project: &mut Project, report: &Report, exclude: &PathFilter, cwd: &Path) -> Result<(), String> {
    let scanned: Vec<_> = project.paths.iter().filter_map(|path| dunce::canonicalize(cwd.join(path)).ok()).collect();
    project.baseline.update(&report.findings, &project.home, |path| {
        scanned.iter().any(|folder| path.starts_with(folder)) && !exclude.covers(path)
    });
    let shown = relative(&project.baseline_file, cwd);
    disk::write(&project.baseline_file, &project.baseline.to_text())
        .map_err(|error| format!("cannot write {shown}: {error}"))?;
    streams::note(&format!("recorded {} in {shown}", count(report.findings.len(), "finding")));
    Ok(())
}
