//! What lies in a folder of skills, and is not a skill only by mistake: a misnamed file, a folder without one, a dead symlink.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::fs::Kind;
use crate::installers::{Fault, Problem, Route, RouteKind, Scope, is_draft};
use crate::repository::{Lookup, Memo, Repository, SKILL_FILE, Tree, is_fixture, is_skill_file};
use crate::text::Span;

/// What a skill's folder holds, and few other folders do.
const SKILL_PARTS: [&str; 3] = ["references", "scripts", "assets"];
/// How far below a skills folder a misnamed SKILL.md is looked for.
const MAX_DEPTH: usize = 6;

/// Each folder is looked through once, however many routes search it.
pub(super) struct Strays<'r> {
    repository: &'r Repository,
    tree: &'r Tree,
    by_folder: Memo<OsString, Arc<[(Fault, Scope)]>>,
}

impl<'r> Strays<'r> {
    pub(super) fn new(repository: &'r Repository) -> Self {
        Self { repository, tree: &repository.tree, by_folder: Memo::default() }
    }

    pub(super) fn add_to(&self, route: &mut Route) {
        let empty_plugins = route.plugins.iter().filter(|plugin| !plugin.has_skills && plugin.anchor.is_some());
        let mut faults: Vec<_> = empty_plugins.filter_map(|plugin| self.misnamed_skill(&plugin.root)).collect();
        for (folder, &may_be_skill) in &route.skill_folders {
            let folder = Path::new(folder);
            if may_be_skill && self.tree.listing(folder).kind_of(SKILL_FILE).is_some() {
                continue;
            }
            if let Some(fault) = may_be_skill.then(|| self.misnamed_skill(folder)).flatten() {
                faults.push(fault);
                continue;
            }
            faults.extend(self.dead_links(route, folder));
            faults.extend_from_slice(&self.by_folder.get(folder.as_os_str(), || self.below(folder).into()));
        }
        for (fault, scope) in faults {
            route.add_fault(fault, scope);
        }
    }

    /// A fault for each folder below the skills folder `top` that looks like a skill, and has no SKILL.md.
    fn below(&self, top: &Path) -> Vec<(Fault, Scope)> {
        let mut faults = Vec::new();
        let mut pending: Vec<_> = self.tree.subfolders(top).into_iter().map(|folder| (folder, 1)).collect();
        while let Some((folder, depth)) = pending.pop() {
            let has_skills = self.repository.has_skills_in(&folder);
            if !(has_skills || self.tree.is_walked(&folder)) || self.tree.listing(&folder).find(SKILL_FILE).is_some() {
                continue;
            }
            let below = folder.strip_prefix(top).unwrap_or(&folder);
            // The skills folder vouches for a near miss of `SKILL.md` directly inside it, whatever that folder is called.
            let (is_draft, is_fixture) = (below.iter().any(is_draft), is_fixture(below));
            let misnamed = if has_skills { None } else { self.misnamed_file(&folder, depth == 1 && !is_fixture) };
            if let Some(file) = misnamed {
                faults.push((Problem::Misnamed { is_draft }.at(&file, Span::default()), Scope::Part));
            } else if is_fixture {
                continue;
            } else if let Some(file) =
                (!has_skills && depth == 1 && !is_draft).then(|| self.part_without_skill(&folder)).flatten()
            {
                faults.push((Problem::NoSkillFile { folder }.at(&file, Span::default()), Scope::Nothing));
            } else if depth < MAX_DEPTH {
                pending.extend(self.tree.subfolders(&folder).into_iter().map(|folder| (folder, depth + 1)));
            }
        }
        faults
    }

    /// For a folder that a manifest names, and that may be meant as one skill.
    fn misnamed_skill(&self, folder: &Path) -> Option<(Fault, Scope)> {
        if self.repository.has_skills_in(folder)
            || !self.tree.is_walked(folder)
            || self.tree.listing(folder).find(SKILL_FILE).is_some()
        {
            return None;
        }
        let file = self.misnamed_file(folder, false)?;
        Some((Problem::Misnamed { is_draft: false }.at(&file, Span::default()), Scope::Part))
    }

    /// The symlinks in `folder` that lead nowhere in a clone.
    fn dead_links(&self, route: &Route, folder: &Path) -> Vec<(Fault, Scope)> {
        let (tree, boundary) = (self.tree, &route.root.boundary);
        // Somebody's own skills may be linked into a project on purpose.
        let is_shipped = route.kind == RouteKind::Install && !route.is_scan();
        let mut faults = Vec::new();
        for (name, _) in tree.listing(folder).iter().filter(|&(_, kind)| kind == Kind::Link) {
            let link = folder.join(name);
            if link.extension().is_some_and(|extension| extension == "md")
                || !tree.leaves_clone(boundary, &link)
                || !tree.is_in_clone(&link)
            {
                continue;
            }
            // `link-leaves-repository` reports a symlink that leads to something outside.
            if is_shipped || tree.lookup(boundary, folder, &name.to_string_lossy()) != Lookup::Outside {
                faults.push((
                    Problem::LinkToNowhere { is_deliberate: !is_shipped }.at(&link, Span::default()),
                    Scope::Part,
                ));
            }
        }
        faults
    }

    /// The file in `folder` that has a skill's frontmatter under a wrong name. A README counts only if one `may_stand_in`.
    fn misnamed_file(&self, folder: &Path, may_stand_in: bool) -> Option<PathBuf> {
        let (listing, folder_name) = (self.tree.listing(folder), folder.file_name().filter(|_| may_stand_in));
        let near = listing.iter().filter(|&(name, kind)| kind == Kind::File && is_near_miss(name, folder_name));
        near.map(|(name, _)| folder.join(name))
            .find(|file| self.tree.has_description(file) && self.tree.is_in_clone(file))
    }

    /// The first file of a folder that has the subfolders of a skill, and no SKILL.md anywhere.
    fn part_without_skill(&self, folder: &Path) -> Option<PathBuf> {
        let listing = self.tree.listing(folder);
        if !SKILL_PARTS.iter().any(|part| listing.kind_of(part) == Some(Kind::Folder)) || is_shared(folder.file_name()?)
        {
            return None;
        }
        let files = self.tree.files_below(folder, |_, _| true);
        if files.iter().any(|file| is_skill_file(file)) {
            return None;
        }
        files.into_iter().filter(|file| self.tree.is_in_clone(file)).min()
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
