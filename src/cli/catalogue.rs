//! `skillcomb list`, `match` and `read`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::Listing;
use super::{Done, Verdict, streams};
use crate::catalogue::{Catalogue, SkillInfo};
use crate::discover::Failure;
use crate::output::escape;
use crate::text::paths::{normalize, relative};
use crate::text::secrets::redact;
use crate::text::spelling::nearest;
use crate::text::words::{one_line, quoted};

#[derive(Serialize)]
struct Row {
    name: String,
    description: String,
    path: Option<String>,
    globs: Vec<String>,
    always_apply: bool,
}

/// Every skill or, given `files`, those that match.
pub(super) fn list(root: &Path, files: Option<&[PathBuf]>, format: Listing, cwd: &Path) -> Done {
    let (catalogue, verdict) = open(root, cwd);
    // The globs may be written for the working directory, or for a project that `--root` names.
    let spellings = |file: &PathBuf| {
        let file = normalize(&cwd.join(file));
        let from_root = file.strip_prefix(normalize(&cwd.join(root))).ok().map(Path::to_owned);
        from_root.into_iter().chain([relative(&file, cwd).into()])
    };
    let skills = files.map_or_else(
        || catalogue.list(),
        |files| catalogue.match_skills(&files.iter().flat_map(spellings).collect::<Vec<_>>()),
    );
    let row = |skill: &SkillInfo| Row {
        name: redact(&skill.name).into_owned(),
        description: redact(&skill.description).into_owned(),
        path: skill.path.as_ref().map(|path| relative(path, cwd)),
        globs: skill.globs.iter().map(|glob| redact(glob).into_owned()).collect(),
        always_apply: skill.always_apply,
    };
    let rows: Vec<_> = skills.into_iter().map(row).collect();
    let width = rows.iter().map(|row| row.name.chars().count()).filter(|&width| width <= 40).max().unwrap_or(0);
    streams::to_stdout(false, |out| match format {
        Listing::Json => escape::json(&rows, out),
        Listing::Text => rows.iter().try_for_each(|row| {
            writeln!(out, "{}", escape::line(format!("{:width$}  {}", row.name, one_line(&row.description)).trim_end()))
        }),
    })?;
    Ok(verdict)
}

pub(super) fn read(root: &Path, name: &str, cwd: &Path) -> Done {
    let (catalogue, verdict) = open(root, cwd);
    let body = catalogue.read(name).map_err(|error| error.to_string())?.ok_or_else(|| {
        let near = nearest(name, catalogue.list().into_iter().map(|skill| skill.name.as_str()));
        let advice =
            near.map_or("`skillcomb list` shows them all".to_owned(), |near| format!("did you mean {}?", quoted(near)));
        format!("no skill is named {}; {advice}", quoted(name))
    })?;
    let body = redact(&body);
    let shown = if streams::is_interpreted() { escape::block(&body).into() } else { body };
    streams::to_stdout(false, |out| out.write_all(shown.as_bytes()))?;
    Ok(verdict)
}

fn open(root: &Path, cwd: &Path) -> (Catalogue, Verdict) {
    let mut catalogue = Catalogue::new();
    let errors = catalogue.add_directory(cwd.join(root)).err();
    let failures: Vec<_> =
        errors.iter().flat_map(|errors| errors.iter()).map(|error| Failure::new(&error.path, &error.reason)).collect();
    (catalogue, streams::note_failures(&failures, cwd))
}
