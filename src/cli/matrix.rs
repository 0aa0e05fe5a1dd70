//! `skillcomb matrix`.

use std::path::Path;

use super::{Done, streams};
use crate::fs::{Disk, FileSystem, working_tree};
use crate::installers::with_routes;
use crate::output::matrix;
use crate::targets::Targets;
use crate::workspace::{BaselineUse, Options, Workspace};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Markdown,
}

pub(super) fn run(path: &Path, targets: Targets, format: Format, cwd: &Path) -> Done {
    let within = Disk.canonicalize(&cwd.join(path)).map_err(|error| format!("{}: {error}", path.display()))?;
    let folder = if within.is_dir() { &within } else { within.parent().unwrap_or(&within) };
    // What becomes of one skill depends on all the others.
    let root = Disk.repository_root(folder).unwrap_or(folder);
    let options = Options { paths: vec![root.to_owned()], baseline: BaselineUse::Skip, ..Options::default() };
    let mut workspace = Workspace::open(working_tree(), cwd, options).map_err(|error| error.to_string())?;
    let in_matrix =
        |targets: Targets| with_routes(targets) | targets.filter(|target| target.discovery.shown_description.is_some());
    if !targets.is_empty() && in_matrix(targets).is_empty() {
        return Err(format!(
            "{} no route into a repository; `skillcomb show` prints how a skill is read",
            targets.doing("take")
        ));
    }
    let targets = [targets, workspace.config.targets]
        .map(in_matrix)
        .into_iter()
        .find(|it| !it.is_empty())
        .unwrap_or(Targets::agents());
    workspace.config.choose_targets(targets, Targets::NONE);

    let analysis = workspace.resolve_routes(working_tree());
    let failures = analysis.failures();
    let main_root = analysis.routes.all().find(|route| route.root.is_main).map(|route| route.root.folder.clone());
    let table = analysis.matrix(main_root.as_deref().unwrap_or(root), &within, targets);
    if table.rows.is_empty() && failures.is_empty() {
        return Err("no SKILL.md found".to_owned());
    }
    streams::to_stdout(false, |out| match format {
        Format::Text => out.write_all(matrix::text(&table).as_bytes()),
        Format::Json => matrix::write_json(&table, cwd, out),
        Format::Markdown => out.write_all(matrix::markdown(&table).as_bytes()),
    })?;
    for notice in analysis.tree().notices() {
        streams::note(&notice);
    }
    Ok(streams::note_failures(&failures, cwd))
}
