//! The route of an installer that needs no manifest.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::delivery::{Delivery, Request};
use super::files::Found;
use super::{Cause, CauseKind, Standing};
use crate::parse::json::{self, Json};
use crate::targets::model::discovery::{Root, Scan};
use crate::text::words::code;

impl Delivery<'_, '_> {
    pub(super) fn scan(&mut self, scan: &Scan) {
        if self.snapshot.skills.is_empty() || !self.site.is_main {
            return;
        }
        self.route.standing = Standing::Borrowed;
        self.route.out_of_reach = "it is in none of the places that are searched".into();
        let root = Found::folder(&self.site.folder);
        let hider = self.root_skill(scan).map(|skill| self.cause(self.hidden_by(skill)));
        let locked = self.locked_skills(scan);
        for Root { folder, search } in scan.roots {
            // Project skills are taken along, but nobody published them.
            let expects_all = *folder == "skills";
            for found in self.expand(folder) {
                if folder.starts_with('.') {
                    self.leave_out(&found, &locked, scan);
                }
                if hider.is_none() || !folder.starts_with('.') {
                    self.search(&found, &Request { expects_all, ..Request::new(*search).behind(hider) });
                }
                if expects_all {
                    self.note_strays(&found.path);
                }
            }
        }
        if let Some(search) = scan.claude_manifests {
            let request = Request { expects_all: false, ..Request::new(search).behind(hider) };
            let places = self.places_in_claude_manifests();
            let holds_skill = |found: &Found| self.snapshot.holders.contains(found.path.as_os_str());
            let (near, far): (Vec<_>, Vec<_>) = places.into_iter().partition(holds_skill);
            near.iter().for_each(|found| self.search(found, &request));
            // The other plugins can only tell whether a skill that is still missing has a copy, or a fallback is due.
            if self.site.is_whole || (0..self.snapshot.skills.len()).any(|id| !self.route.arrivals.contains_key(&id)) {
                far.iter().for_each(|found| self.search(found, &request));
            }
        }
        let loads = |(&id, arrival): (_, &super::Arrival)| {
            arrival.is_found() && self.snapshot.summary(id).is_none_or(|skill| skill.loads_in(self.route.target))
        };
        if let Some(search) = scan.fallback.filter(|_| !self.route.arrivals.iter().any(loads)) {
            self.search(&root, &Request { expects_all: false, ..Request::new(search) });
        }
    }

    /// Delivers the skill at the root, and returns it if it hides the others.
    fn root_skill(&mut self, scan: &Scan) -> Option<super::SkillId> {
        let root = &self.site.folder;
        let file =
            self.snapshot.files.file(root, crate::discover::SKILL_FILE).filter(|_| scan.root_skill_hides_others)?;
        let skill = self.snapshot.skill_id(&file.path);
        self.arrive(skill, root, None, None, Vec::new());
        // In a run on part of the repository, it is not known whether the file loads.
        self.snapshot.summary(skill).is_none_or(|summary| summary.loads_in(self.route.target)).then_some(skill)
    }

    /// The folders that `pattern` stands for.
    fn expand(&self, pattern: &str) -> Vec<Found> {
        if pattern == Root::INNER_SKILLS {
            return self.inner_skills_folders();
        }
        let files = &self.snapshot.files;
        let mut parts = pattern.split('*');
        let mut found = Vec::from_iter(files.folder(&self.site.folder, parts.next().unwrap_or_default()));
        for part in parts {
            let folders = found.iter().flat_map(|parent| files.subfolders(&parent.path));
            found = folders.filter_map(|folder| files.folder(&folder, part)).collect();
        }
        found
    }

    /// Works back from the known skills, so that the rest of the repository is not listed.
    fn inner_skills_folders(&self) -> Vec<Found> {
        let root = &self.site.folder;
        let is_searched = |folder: &&Path| {
            let Ok(below) = folder.strip_prefix(root) else { return false };
            let is_passed_over = |name: &OsStr| name == "plugins" || name.as_encoded_bytes().starts_with(b".");
            below.ends_with("skills") && below != Path::new("skills") && !below.iter().any(is_passed_over)
        };
        let skills = self.snapshot.skills_below(root);
        let holders = skills.iter().flat_map(|(_, skill)| skill.location.file.ancestors().skip(2).take(2));
        holders.filter(is_searched).collect::<BTreeSet<_>>().into_iter().map(Found::folder).collect()
    }

    fn locked_skills(&self, scan: &Scan) -> HashSet<String> {
        let files = &self.snapshot.files;
        let file = scan.lock_file.and_then(|name| files.file(&self.site.folder, name));
        let lock =
            file.and_then(|file| files.tree.files().read_text(&file.path, 8).ok()).map(|text| json::parse(&text));
        let root = lock.filter(|lock| lock.error.is_none()).and_then(|lock| lock.root);
        let skills = root.as_ref().filter(|root| root.get("version").is_some()).and_then(|root| root.get("skills"));
        skills.map_or(&[][..], Json::members).iter().map(|member| plain_name(&member.key)).collect()
    }

    /// Keeps the search of an agent's `folder` from the skills that were installed into it.
    fn leave_out(&mut self, folder: &Found, locked: &HashSet<String>, scan: &Scan) {
        let Some(lock_file) = scan.lock_file.filter(|_| !locked.is_empty()) else { return };
        let problem = format!("{} lists it as installed from elsewhere", code(lock_file));
        let cause = self.cause(Cause::new(CauseKind::Intended, &self.site.folder.join(lock_file), problem, ""));
        for candidate in self.snapshot.candidates(&folder.path, usize::MAX).iter() {
            let name = self.snapshot.summary(candidate.skill).map_or("", |skill| &skill.name);
            if locked.contains(&plain_name(name)) || locked.contains(&plain_name(&candidate.name().to_string_lossy())) {
                self.barred.insert(candidate.skill, cause);
            }
        }
    }

    fn places_in_claude_manifests(&mut self) -> Vec<Found> {
        let (root, files) = (&self.site.folder, self.snapshot.files.clone());
        let mut places: Vec<PathBuf> = Vec::new();
        let mut add_plugin = |base: &str, plugin: &Json| {
            let listed = plugin.get("skills").and_then(Json::as_list).unwrap_or_default();
            for path in listed.iter().filter_map(Json::as_str).filter(|path| path.starts_with("./")) {
                // It searches the folder that holds each listed one.
                places.extend(crate::text::paths::normalize(&root.join(base).join(path)).parent().map(Path::to_owned));
            }
            places.push(crate::text::paths::normalize(&root.join(base).join("skills")));
        };
        let mut sound = |path| self.snapshot.manifest(root, path).filter(|manifest| manifest.is_plain_json());
        if let Some(market) = sound(".claude-plugin/marketplace.json").as_ref().and_then(|file| file.object()) {
            let base = market.text("metadata.pluginRoot").unwrap_or("./");
            for entry in market.get("plugins").and_then(Json::as_list).unwrap_or_default() {
                let source = entry.get("source").map_or(Some("./"), Json::as_str);
                if let Some(source) = source.filter(|source| source.starts_with("./") && base.starts_with("./")) {
                    add_plugin(&format!("{base}/{source}"), entry);
                }
            }
        }
        if let Some(plugin) = sound(".claude-plugin/plugin.json").as_ref().and_then(|file| file.object()) {
            add_plugin("", plugin);
        }
        places.dedup();
        let inside = places.iter().filter(|place| place.starts_with(root));
        inside.filter_map(|place| files.folder(root, &crate::text::paths::relative(place, root))).collect()
    }
}

fn plain_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "-")
}
