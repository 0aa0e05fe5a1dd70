//! The paths in a manifest: where each leads and, if nowhere, where it was meant to.

use std::path::Path;

use super::files::Found;
use super::manifest::Manifest;
use super::snapshot::Snapshot;
use super::{Cause, CauseKind};
use crate::discover::{Lookup, SKILL_FILE};
use crate::fs::Kind;
use crate::parse::json::Json;
use crate::targets::model::plugins::PathStyle;
use crate::text::Edit;
use crate::text::paths::relative;
use crate::text::words::code;

pub(super) struct Followed {
    /// The folder that it leads to, or most likely should.
    pub folder: Option<Found>,
    pub fault: Option<Cause>,
    /// Whether the target turns the text down without looking for the folder.
    pub is_malformed: bool,
    pub is_file: bool,
}

impl Snapshot<'_> {
    /// Follows the string `json` from `base`, the root of `owner`, which is "plugin" or "marketplace".
    pub(super) fn follow_path(
        &self,
        manifest: &Manifest,
        json: &Json,
        base: &Path,
        owner: &str,
        style: PathStyle,
    ) -> Followed {
        let text = json.as_str().unwrap_or_default();
        let lacks_dot = style.needs_dot && !text.starts_with("./") && text != ".";
        let leaves = leaves_base(text);
        let has_parent_step = !style.takes_parent_steps && text.split('/').any(|segment| segment == "..");
        let is_malformed = lacks_dot || leaves || has_parent_step;
        let found = self.files.follow(base, text).filter(|_| !text.starts_with('/'));
        let is_file = found.as_ref().is_some_and(|found| found.kind != Kind::Folder);
        let fault = |what: &str, help: String| {
            manifest.cause(CauseKind::Path, json.span, format!("{} {what}", code(text)), help)
        };
        let write = |folder: &Found| format!("Write {}.", code(&written(folder, base)));
        let (folder, fault) = match found {
            Some(found) if leaves => {
                let help = format!("Move or copy it into the {owner}, which is all that an install takes.");
                (Some(found).filter(|_| !is_file), Some(fault(&format!("leads out of the {owner}"), help)))
            }
            Some(file) if is_file => {
                let folder = file.path.parent().filter(|_| text.ends_with(SKILL_FILE)).map(Found::folder);
                let mut cause = fault(
                    "is a file, where a folder is wanted",
                    folder.as_ref().map_or("Name a folder.".into(), write),
                );
                if let Some(parent) =
                    text.strip_suffix(SKILL_FILE).filter(|parent| parent.is_empty() || parent.ends_with('/'))
                {
                    let parent = format!("./{}", parent.trim_start_matches("./").trim_end_matches('/'));
                    cause = cause.fix(
                        "name the folder",
                        [Edit::replace(json.span, serde_json::Value::from(parent).to_string())],
                    );
                }
                (folder, Some(cause))
            }
            Some(folder) if !self.is_cloned(&folder.path) => {
                let help = "Change `.gitignore`, or add it with `git add --force`.".into();
                (None, Some(fault("is ignored by git, so a clone does not have it", help)))
            }
            Some(folder) if has_parent_step => {
                (Some(folder.clone()), Some(fault("may not have a `..` in it", write(&folder))))
            }
            Some(folder) if lacks_dot => {
                let cause = fault("does not start with `./`", format!("Write {}.", code(&format!("./{text}"))));
                (Some(folder), Some(cause.fix("add `./`", [Edit::insert(json.span.start + 1, "./")])))
            }
            Some(folder) => (Some(folder), None),
            None => {
                let meant = self.nearest_folder(base, text);
                let what = if text.contains('*') {
                    "is a pattern, and none is expanded".to_owned()
                } else if leaves {
                    format!("leads out of the {owner}")
                } else {
                    "does not exist".to_owned()
                };
                let help = match &meant {
                    Some(folder) => format!("Did you mean {}?", code(&written(folder, base))),
                    None => format!("Name a folder, starting from the {owner}'s root, or remove the path."),
                };
                (meant, Some(fault(&what, help)))
            }
        };
        Followed { folder, fault, is_malformed, is_file }
    }

    fn is_cloned(&self, folder: &Path) -> bool {
        self.holders.contains(folder.as_os_str())
            || *folder == *self.files.boundary
            || self.files.tree.is_in_clone(folder)
    }

    /// The folder that `text` most likely misspells.
    fn nearest_folder(&self, base: &Path, text: &str) -> Option<Found> {
        const MAX_SEGMENTS: usize = 32;
        let text = text.trim().replace('\\', "/");
        let is_noise = |segment: &&str| matches!(*segment, "" | "." | ".." | SKILL_FILE) || segment.starts_with("${");
        let segments =
            text.split('/').filter(|segment| !is_noise(segment)).take_while(|segment| !segment.contains('*'));
        let mut segments: Vec<String> = segments.take(MAX_SEGMENTS).map(str::to_owned).collect();
        let last = segments.last().cloned();
        let tree = self.files.tree;
        for _ in 0..=segments.len() {
            match tree.lookup(&self.files.boundary, base, &segments.join("/")) {
                Lookup::Found if segments.is_empty() && !text.contains('*') => return None,
                Lookup::Found => return self.files.folder(base, &segments.join("/")),
                Lookup::WrongCase(spelt) => return self.files.folder(base, &spelt),
                Lookup::Missing { folder, segment } => match tree.nearest(&folder, &segments[segment]) {
                    Some(near) => segments[segment] = near,
                    None => break,
                },
                Lookup::Outside => break,
            }
        }
        ["skills", "plugins"].iter().find_map(|parent| self.files.folder(base, &format!("{parent}/{}", last.as_ref()?)))
    }
}

/// As a manifest would name `folder`.
pub(super) fn written(folder: &Found, base: &Path) -> String {
    match relative(&folder.path, base).as_str() {
        "." => "./".into(),
        path => format!("./{path}"),
    }
}

fn leaves_base(text: &str) -> bool {
    let step = |depth: usize, segment| match segment {
        "" | "." => Some(depth),
        ".." => depth.checked_sub(1),
        _ => Some(depth + 1),
    };
    text.starts_with('/') || text.split('/').try_fold(0, step).is_none()
}
