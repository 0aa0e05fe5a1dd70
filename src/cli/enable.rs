//! `skillcomb enable`.

use std::path::Path;

use super::args::{Enable, Listing};
use super::{Done, Verdict, streams};
use crate::enable::{Refusal, plan, write_all};
use crate::fs::{Disk, FileSystem, working_tree};
use crate::installers::can_be_enabled;
use crate::output::{diff, enable};
use crate::repository::Failure;
use crate::targets::Targets;
use crate::workspace::{BaselineUse, Options, Workspace};

pub(super) fn run(args: &Enable, cwd: &Path) -> Done {
    let targets = agents(&args.targets.0)?;
    let within =
        Disk.canonicalize(&cwd.join(&args.path)).map_err(|error| format!("{}: {error}", args.path.display()))?;
    if !within.is_dir() {
        return Err(format!("{} is not a folder; give the repository's", args.path.display()));
    }
    // Users install a whole repository.
    let root = Disk.repository_root(&within).unwrap_or(&within);
    let options = Options { paths: vec![root.to_owned()], targets, baseline: BaselineUse::Skip, ..Options::default() };
    let files = working_tree();
    let workspace = Workspace::open(files.clone(), cwd, options).map_err(|error| error.to_string())?;

    let plan = match plan(&workspace, &files, targets) {
        Ok(plan) => plan,
        Err(Refusal::NoSkills) => {
            return Err("found no skill in a plugin, in a top-level `skills/` or in an agent's project folder".into());
        }
        Err(Refusal::Incomplete(failures)) => return Ok(stop(&failures, true, cwd)),
    };
    if let Some(failures) = (!args.diff).then(|| write_all(&*files, &plan.changes).err()).flatten() {
        return Ok(stop(&failures, failures.len() == 1, cwd));
    }
    streams::to_stdout(false, |out| match args.format {
        Listing::Json => enable::write_json(&plan, cwd, !args.diff, out),
        // `git apply` takes paths from the repository's root, wherever it is run.
        Listing::Text if args.diff => diff::write(&plan.changes, root, !streams::is_interpreted(), out),
        Listing::Text => out.write_all(enable::text(&plan, cwd, true).as_bytes()),
    })?;
    if args.diff && args.format == Listing::Text {
        streams::say(enable::text(&plan, cwd, false).trim_end());
    }
    Ok(if plan.left.is_empty() { Verdict::Pass } else { Verdict::Findings })
}

/// A group stands for those of its members that read files which `enable` can add.
fn agents(words: &[Targets]) -> Result<Targets, String> {
    let unfit = Targets::named_alone(words.iter().copied()).filter(|target| !can_be_enabled(target));
    if !unfit.is_empty() {
        let fit = Targets::all().filter(can_be_enabled).ids().join(", ");
        return Err(format!("there is nothing to enable for {}; choose among {fit}", unfit.ids().join(", ")));
    }
    Ok(words.iter().copied().collect::<Targets>().filter(can_be_enabled))
}

fn stop(failures: &[Failure], is_untouched: bool, cwd: &Path) -> Verdict {
    let verdict = streams::note_failures(failures, cwd);
    if is_untouched {
        streams::note("no file was changed");
    }
    verdict
}
