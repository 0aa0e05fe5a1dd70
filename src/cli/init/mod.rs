//! `skillcomb init`. The config is tried in memory, and what it records must not add an error or hide one.

mod copies;
mod draft;
mod survey;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use foldhash::HashSet;

use super::{Done, print};
use crate::config::FILE_NAME;
use crate::disk;
use crate::fs::{Disk, FileSystem, Overlay, working_tree};
use crate::output::escape;
use crate::policy::Level;
use crate::report::{Finding, Report};
use crate::rules::Severity;
use crate::text::paths::relative;
use crate::text::words::count;
use crate::workspace::{BaselineUse, Options, Workspace};
use draft::Draft;

/// `named` has the targets that the user names, if any.
pub(super) fn run(named: Options, cwd: &Path) -> Done {
    let root = Disk.repository_root(cwd).unwrap_or(cwd);
    let path = root.join(FILE_NAME);
    let shown = relative(&path, cwd);
    if Disk.kind(&path).is_ok() {
        return Err(format!("{shown} is there already; edit it, or delete it first"));
    }
    let files = Arc::new(Overlay::new(working_tree()));
    let options = Options {
        paths: vec![root.to_owned()],
        baseline: BaselineUse::Skip,
        allow_empty: true,
        hides_fixes: true,
        ..Options::default()
    };
    let open = |options: Options| Workspace::open(files.clone(), cwd, options).map_err(|error| error.to_string());
    let check = |workspace: Workspace| workspace.check(&AtomicUsize::new(0)).map_err(|error| error.to_string());
    let try_out = |draft: &Draft| {
        files.set(&path, Some(draft.text().into()));
        check(open(options.clone())?)
    };

    let mut workspace = open(Options { targets: named.targets, named_alone: named.named_alone, ..options.clone() })?;
    workspace.config.policy.levels.insert(survey::SPEC_TYPE, Level::Warning);
    let analysis = workspace.resolve_routes(files.clone());
    let before = check(workspace)?;
    let mut draft = survey::draft(&analysis, &before, named.targets, root);
    let mut after = try_out(&draft)?;
    if draft.records_offers() && !has_same_offered_errors(&before, &after) {
        draft.leave_offers_implied();
        after = try_out(&draft)?;
    }

    draft.copies = copies::propose(&analysis, root);
    if draft.copies.iter().any(|proposal| proposal.is_in_step) {
        after = try_out(&draft)?;
    }

    let text = draft.text();
    disk::write_new(&path, &text).map_err(|error| format!("cannot write {shown}: {error}"))?;
    let advice = match after.count(Severity::Error) {
        0 => String::new(),
        errors => format!(
            "\nWith it, `skillcomb` finds {}. `skillcomb --fix` fixes what it safely can, and `skillcomb --write-baseline` accepts the \
             rest, so that only new errors fail.\n",
            count(errors, "error")
        ),
    };
    print(&format!("Wrote {shown} for {}:\n\n{}{advice}", count(after.skills, "skill"), escape::block(&text)))
}

/// Whether two runs have the same errors, apart from those of the fallback to `strict`.
fn has_same_offered_errors(before: &Report, after: &Report) -> bool {
    let errors = |report: &Report| -> HashSet<_> {
        let is_error = |finding: &&Finding| finding.severity == Severity::Error;
        report.findings.iter().filter(is_error).map(|finding| (finding.file.clone(), finding.rule.id)).collect()
    };
    let loose: HashSet<_> = before
        .findings
        .iter()
        .filter(|finding| finding.targets == crate::targets::Target::Strict.into())
        .map(|finding| &finding.file)
        .collect();
    errors(before).symmetric_difference(&errors(after)).all(|(file, _)| loose.contains(file))
}
