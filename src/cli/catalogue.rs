//! `skillcomb list`, `match` and `read`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::Listing;
use super::{Done, Verdict, streams};
use crate::catalogue::{Catalogue, SkillInfo};
use crate::fs::{Disk, FileSystem};
use crate::output::escape;
use crate::parse::MAX_FILE_BYTES;
use crate::parse::forgiving::{Parsed, Why};
use crate::repository::Failure;
use crate::text::BOM;
use crate::text::paths::{normalize, relative};
use crate::text::secrets::redact_part;
use crate::text::spelling::nearest;
use crate::text::words::{code, one_line, quoted};

#[derive(Serialize)]
struct Row {
    name: String,
    description: String,
    path: Option<String>,
    globs: Vec<String>,
    always_apply: bool,
    /// Why the description is blank, if the file has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Row {
    fn new(skill: &SkillInfo, cwd: &Path) -> Self {
        let file = file_text(skill);
        Self {
            name: redact_part(&skill.name, &file),
            description: redact_part(&skill.description, &file),
            path: skill.path.as_ref().map(|path| relative(path, cwd)),
            globs: skill.globs.iter().map(|glob| redact_part(glob, &file)).collect(),
            always_apply: skill.always_apply,
            note: if skill.description.is_empty() { why_blank(&file) } else { None },
        }
    }

    fn line(&self, name_width: usize) -> String {
        let description = match &self.note {
            Some(note) => format!("({note})"),
            None => one_line(&self.description),
        };
        escape::line(format!("{:name_width$}  {description}", self.name).trim_end())
    }
}

/// The catalogue keeps no text, and has reported a file that cannot be read.
fn file_text(skill: &SkillInfo) -> String {
    skill.path.as_ref().and_then(|path| Disk.read_text(path, MAX_FILE_BYTES >> 20).ok()).unwrap_or_default()
}

fn why_blank(file: &str) -> Option<String> {
    let parsed = Parsed::new(file);
    if !parsed.opened {
        let has_one = Parsed::new(file.trim_start_matches(BOM).trim_start()).opened;
        return has_one.then(|| "the forgiving parser cannot read frontmatter after a BOM or a blank line".to_owned());
    }
    parsed.unread_fields.iter().rev().find_map(|field| match field.why {
        Why::Form(form) if field.key == "description" => {
            let form = if file[field.span].starts_with(['>', '|']) {
                &format!("a {} block", code(&file[field.span]))
            } else {
                form
            };
            Some(format!("the forgiving parser cannot read the description, which is {form}"))
        }
        _ => None,
    })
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
    let rows: Vec<_> = skills.into_iter().map(|skill| Row::new(skill, cwd)).collect();
    let width = rows.iter().map(|row| row.name.chars().count()).filter(|&width| width <= 40).max().unwrap_or(0);
    streams::to_stdout(false, |out| match format {
        Listing::Json => escape::json(&rows, out),
        Listing::Text => rows.iter().try_for_each(|row| writeln!(out, "{}", row.line(width))),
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
    let file = catalogue.list().into_iter().find(|skill| skill.name == name).map(file_text).unwrap_or_default();
    let body = redact_part(&body, &file);
    let shown = if streams::is_interpreted() { escape::block(&body) } else { body };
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
