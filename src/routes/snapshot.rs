//! What all routes share: the files, the skills, the parsed manifests and the causes.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::candidates::Candidate;
use super::cause::Causes;
use super::files::Files;
use super::manifest::Manifest;
use super::sites::Site;
use super::{Input, SkillId, SkillSummary};
use crate::skill::Manifests;
use crate::text::paths::relative;
use crate::text::words::code;

pub(super) struct Snapshot<'a> {
    pub files: Files<'a>,
    pub skills: &'a [&'a SkillSummary],
    /// By [`SkillId`].
    pub skill_files: Vec<Arc<Path>>,
    pub causes: Causes,
    /// The plugins that some marketplace lists, or should.
    pub installed: HashSet<OsString>,
    /// Every folder that has a known skill in or below it, by any of the skill's paths.
    pub(super) holders: HashSet<&'a OsStr>,
    pub(super) candidates: HashMap<(OsString, usize), Rc<[Candidate]>>,
    /// How many more folders may be entered through links.
    pub(super) link_budget: usize,
    pub(super) sources: &'a Manifests,
    pub(super) manifests: HashMap<OsString, Option<Rc<Manifest>>>,
    pub(super) focus: Option<&'a HashSet<PathBuf>>,
    scanned: HashSet<&'a Path>,
    above_scanned: HashSet<&'a Path>,
    known_ids: HashMap<&'a OsStr, SkillId>,
    other_ids: HashMap<OsString, SkillId>,
    /// Sorted by the bytes of their paths.
    sorted: Vec<(&'a [u8], SkillId)>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(input: &Input<'a>) -> Self {
        let skills = input.skills;
        let mut holders = HashSet::new();
        for location in skills.iter().map(|skill| &skill.location) {
            for path in location.places.iter().map(|place| &place.path).chain([&location.file]) {
                for folder in path.ancestors().skip(1) {
                    if !holders.insert(folder.as_os_str()) {
                        break;
                    }
                }
            }
        }
        let numbered = || skills.iter().enumerate().map(|(id, skill)| (skill.location.file.as_os_str(), id));
        let mut sorted: Vec<_> = numbered().map(|(file, id)| (file.as_encoded_bytes(), id)).collect();
        sorted.sort_unstable();
        Self {
            files: Files { tree: input.tree, boundary: Path::new("").into(), in_git: false },
            skills,
            skill_files: skills.iter().map(|skill| skill.location.file.clone()).collect(),
            causes: Causes::default(),
            installed: HashSet::new(),
            holders,
            candidates: HashMap::new(),
            link_budget: super::candidates::MAX_LINKED_FOLDERS,
            sources: input.manifests,
            manifests: HashMap::new(),
            focus: input.focus,
            scanned: input.scanned.iter().map(PathBuf::as_path).collect(),
            above_scanned: input.scanned.iter().flat_map(|path| path.ancestors()).collect(),
            known_ids: numbered().collect(),
            other_ids: HashMap::new(),
            sorted,
        }
    }

    pub(super) fn enter(&mut self, site: &Site) {
        self.files.boundary = site.boundary.clone();
        self.files.in_git = self.files.tree.files().kind(&site.boundary.join(".git")).is_ok();
    }

    /// Whether installing the plugin at `root`, which `marketplace` lists, can bear on what the run reports.
    pub(super) fn is_of_interest(&self, root: &Path, marketplace: &Path) -> bool {
        if let Some(focus) = self.focus {
            return focus.contains(root);
        }
        let is_scanned = |path: &Path| path.ancestors().any(|above| self.scanned.contains(above));
        self.holders.contains(root.as_os_str())
            || self.above_scanned.contains(root)
            || is_scanned(root)
            || is_scanned(marketplace)
    }

    pub(super) fn skill_id(&mut self, real_file: &Path) -> SkillId {
        if let Some(&id) = self.known_ids.get(real_file.as_os_str()) {
            return id;
        }
        *self.other_ids.entry(real_file.into()).or_insert_with(|| {
            self.skill_files.push(real_file.into());
            self.skill_files.len() - 1
        })
    }

    pub(super) fn summary(&self, id: SkillId) -> Option<&'a SkillSummary> {
        self.skills.get(id).copied()
    }

    /// The known skills in or below `folder` whose file has the right name.
    pub(super) fn skills_below(&self, folder: &Path) -> Vec<(SkillId, &'a SkillSummary)> {
        let prefix = folder.join("");
        let prefix = prefix.as_os_str().as_encoded_bytes();
        let first = self.sorted.partition_point(|&(file, _)| file < prefix);
        let below = self.sorted[first..].iter().take_while(|(file, _)| file.starts_with(prefix));
        let named = below.filter(|(file, _)| file.ends_with(crate::discover::SKILL_FILE.as_bytes()));
        named.map(|&(_, id)| (id, self.skills[id])).collect()
    }

    /// A path, for a message.
    pub(super) fn show(&self, path: &Path) -> String {
        code(&relative(path, &self.files.boundary))
    }
}
