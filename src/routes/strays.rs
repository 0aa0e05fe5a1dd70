//! Skills that lie just beside where a target looks, and folders that lack their SKILL.md.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::delivery::{Delivery, Request};
use super::obstacles::link_to_nowhere;
use super::published::{is_draft, is_fixture, is_scan};
use super::{Cause, CauseKind, Extent, Way};
use crate::discover::SKILL_FILE;
use crate::fs::Kind;
use crate::parse::frame::Frame;
use crate::text::Span;
use crate::text::words::code;

/// What a skill's folder holds, and few other folders do.
const SKILL_PARTS: [&str; 3] = ["references", "scripts", "assets"];

/// How far below a skills folder a misnamed SKILL.md is looked for.
const MAX_DEPTH: usize = 6;

impl Delivery<'_, '_> {
    /// Notes the skills in a plugin that none of its searches met. `finds_skills` says whether those met any.
    pub(super) fn note_held_skills(&mut self, root: &Path, finds_skills: bool, request: &Request<'_>) {
        let Some(anchor) = request.anchor.filter(|_| self.is_worth_doing("held skills", root, &[])) else { return };
        let is_repository = *root == *self.site.folder;
        let folder: Arc<Path> = root.into();
        for (id, skill) in self.snapshot.skills_below(root) {
            let (location, place) = (&skill.location, &skill.location.places[0]);
            let below = location.folder().strip_prefix(root).unwrap_or(Path::new(""));
            let is_in_other_plugin =
                place.plugin.as_ref().is_some_and(|plugin| plugin.starts_with(root) && **plugin != *root);
            let is_inside_skill = location
                .outer_skill
                .as_ref()
                .is_some_and(|outer| outer.starts_with(root) && !(finds_skills && **outer == *root));
            let is_beside_manifest = below.iter().next().is_some_and(|first| {
                first.as_encoded_bytes().ends_with(b"-plugin") && first.as_encoded_bytes().starts_with(b".")
            });
            let is_for_contributors = place.home.is_some() && !is_beside_manifest && (is_repository || finds_skills);
            if self.route.arrivals.contains_key(&id)
                || is_in_other_plugin
                || is_inside_skill
                || is_for_contributors
                || is_fixture(below)
                || below.starts_with("skills")
            {
                continue;
            }
            let place = self.snapshot.show(root);
            let list = self.route.list.as_ref().filter(|_| !finds_skills && below.as_os_str().is_empty());
            let cause = if let Some(list) = list {
                let problem = "A plugin that is itself one skill does not work in every agent";
                list.cause(CauseKind::EmptyPlugin, problem, "Keep each skill in `skills/NAME/` inside its plugin.")
            } else if !finds_skills {
                let problem =
                    format!("The skills of the plugin in {place} are not in its `skills/` folder, so it delivers none");
                let help = match anchor.takes_list {
                    true => "Move each to `skills/NAME/SKILL.md` in the plugin.",
                    false => "Move each to `skills/NAME/SKILL.md`.",
                };
                anchor.cause(CauseKind::EmptyPlugin, problem, help)
            } else if is_beside_manifest || below.starts_with("skill") {
                let problem = format!(
                    "{} is not searched for skills",
                    self.snapshot.show(location.folder().parent().unwrap_or(root))
                );
                anchor
                    .cause(CauseKind::Undelivered, problem, "Move them into the `skills/` at the plugin's root.")
                    .about("misplaced")
            } else if !is_repository || below.iter().count() <= 1 {
                let problem = format!("The plugin in {place} has skills outside the folders that are searched");
                anchor
                    .cause(CauseKind::UnlistedSkill, problem, "Move each that is meant to be installed into `skills/`.")
                    .about("outside")
            } else {
                continue;
            };
            let cause = self.cause(cause);
            self.arrive(id, &folder, None, None, request.behind(cause).obstacles);
        }
    }

    /// Notes each folder below the skills folder `top` that looks like a skill, but has no SKILL.md.
    pub(super) fn note_strays(&mut self, top: &Path) {
        if !self.is_worth_doing("strays", top, &[]) {
            return;
        }
        self.note_outward_links(top);
        let files = self.snapshot.files.clone();
        let mut pending: Vec<_> = files.subfolders(top).into_iter().map(|folder| (folder, 1)).collect();
        while let Some((folder, depth)) = pending.pop() {
            let below = folder.strip_prefix(top).unwrap_or(&folder);
            let holds_skills = self.snapshot.holders.contains(folder.as_os_str());
            if !(holds_skills || files.tree.is_walked(&folder))
                || files.tree.listing(&folder).find(SKILL_FILE).is_some()
                || is_fixture(below)
            {
                continue;
            }
            let is_draft = below.iter().any(is_draft);
            if !holds_skills && let Some(cause) = self.misnamed_file(&folder, depth == 1) {
                self.object(cause.deliberate_if(is_draft), Extent::Skill);
            } else if !holds_skills
                && depth == 1
                && !is_draft
                && let Some(cause) = self.parts_alone(&folder)
            {
                self.object(cause, Extent::Nothing);
            } else if depth < MAX_DEPTH {
                pending.extend(files.subfolders(&folder).into_iter().map(|folder| (folder, depth + 1)));
            }
        }
    }

    /// For a folder that a manifest names, and that may be meant as one skill. Returns whether it is.
    pub(super) fn note_misnamed(&mut self, folder: &Path) -> bool {
        if self.snapshot.holders.contains(folder.as_os_str()) || !self.snapshot.files.tree.is_walked(folder) {
            return false;
        }
        let has_skill_file = self.snapshot.files.tree.listing(folder).find(SKILL_FILE).is_some();
        let cause = if has_skill_file { None } else { self.misnamed_file(folder, false) };
        cause.map(|cause| self.object(cause, Extent::Skill)).is_some()
    }

    fn note_outward_links(&mut self, top: &Path) {
        let files = self.snapshot.files.clone();
        // Somebody's own skills may be linked into a project on purpose.
        let is_shipped = self.route.way == Way::Install && !is_scan(&self.route);
        for (name, _) in files.tree.listing(top).iter().filter(|&(_, kind)| kind == Kind::Link) {
            let link = top.join(name);
            let is_file = link.extension().is_some_and(|extension| extension == "md");
            if is_file || !files.is_outward(&link) || !files.tree.is_in_clone(&link) {
                continue;
            }
            // `link-leaves-repository` speaks for one that leads to something outside.
            let leads_outside =
                files.tree.files().canonicalize(&link).is_ok_and(|real| !real.starts_with(&files.boundary));
            if is_shipped || !leads_outside {
                self.object(link_to_nowhere(&link).deliberate_if(!is_shipped), Extent::Skill);
            }
        }
    }

    fn misnamed_file(&self, folder: &Path, is_directly_inside: bool) -> Option<Cause> {
        let listing = self.snapshot.files.tree.listing(folder);
        let folder_name = folder.file_name().filter(|_| is_directly_inside);
        let near = listing.iter().filter(|&(name, kind)| kind == Kind::File && is_near_miss(name, folder_name));
        let file = near.map(|(name, _)| folder.join(name)).find(|file| self.has_description(file))?;
        let problem = format!(
            "This skill is called {}, and only `SKILL.md` is looked for",
            code(&file.file_name()?.to_string_lossy())
        );
        Some(Cause::new(CauseKind::NoSkillFile, &file, problem, "Rename it to `SKILL.md`.").at(Span::default()))
    }

    fn parts_alone(&mut self, folder: &Path) -> Option<Cause> {
        let listing = self.snapshot.files.tree.listing(folder);
        let has_parts = SKILL_PARTS.iter().any(|part| listing.kind_of(part) == Some(Kind::Folder));
        if !has_parts || is_shared(folder.file_name()?) || !self.snapshot.candidates(folder, usize::MAX).is_empty() {
            return None;
        }
        let problem = format!("{} has the files of a skill, but no `SKILL.md`", self.snapshot.show(folder));
        let cause = Cause::new(
            CauseKind::NoSkillFile,
            &self.first_file(folder)?,
            problem,
            "Add its `SKILL.md`, or remove the folder.",
        );
        Some(cause.at(Span::default()).deliberate_if(true))
    }

    fn has_description(&self, file: &Path) -> bool {
        let tree = self.snapshot.files.tree;
        let text = tree.files().read_text(file, 1).unwrap_or_default();
        let header = Frame::locate(&text).header.unwrap_or_default();
        text.as_str()[header].lines().any(|line| line.starts_with("description:")) && tree.is_in_clone(file)
    }

    fn first_file(&self, folder: &Path) -> Option<PathBuf> {
        let tree = self.snapshot.files.tree;
        tree.files_below(folder, |path, _| tree.is_in_clone(path)).into_iter().min()
    }
}

/// `SKILLS.md`, `SKILL.md.txt` or `SKILL.markdown`; or, given the folder's name, `README.md` or `FOLDER.md`.
fn is_near_miss(file: &OsStr, folder: Option<&OsStr>) -> bool {
    let file = file.to_string_lossy().to_lowercase();
    let (stem, extension) = file.split_once('.').unwrap_or((&file, ""));
    // A build writes the SKILL.md from a template.
    let is_plain = ["", "md", "mdx", "markdown", "txt", "md.txt", "md.md"].contains(&extension.trim());
    let stands_in =
        folder.is_some_and(|folder| ["readme", "index"].contains(&stem) || folder.eq_ignore_ascii_case(stem));
    is_plain && (strsim::osa_distance(stem.trim(), "skill") <= 1 || stands_in)
}

fn is_shared(folder: &OsStr) -> bool {
    let name = folder.to_string_lossy();
    name.split(['-', '_']).any(|word| ["shared", "common", "lib", "utils", "core", "docs"].contains(&word))
}
