//! The plugins that lie in a repository, whether or not its marketplace lists them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::delivery::Delivery;
use super::manifest::Anchor;
use super::published::is_fixture;
use super::{CauseKind, Extent};
use crate::discover::{SKILL_FILE, is_agent_manifest};
use crate::targets::model::plugins::PluginSystem;
use crate::text::paths::relative;
use crate::text::words::{code, list};

impl Delivery<'_, '_> {
    pub(super) fn names_of(&mut self, system: &PluginSystem, plugin: &Path) -> Vec<String> {
        let manifests = system.manifests.iter().filter_map(|file| self.snapshot.manifest(plugin, file.path));
        let mut names: Vec<_> =
            manifests.filter_map(|manifest| Some(manifest.get("name")?.as_str()?.to_owned())).collect();
        if *plugin != *self.site.folder {
            names.extend(plugin.file_name().map(|name| name.to_string_lossy().into_owned()));
        }
        names
    }

    /// The other folders that look like a plugin: those that hold the known skills, and those beside a `listed` one.
    pub(super) fn local_plugins(&self, system: &PluginSystem, listed: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let (site, files) = (&self.site.folder, &self.snapshot.files);
        let has_manifest =
            |folder: &Path| system.manifests.iter().any(|file| is_agent_manifest(files.tree, folder, file.path));
        let holding = self.snapshot.skills_below(site);
        let holding: BTreeSet<&Path> =
            holding.iter().filter_map(|(_, skill)| skill.location.places[0].plugin.as_deref()).collect();
        let mut plugins: BTreeSet<_> = holding
            .into_iter()
            .filter(|&folder| !listed.contains(folder) && has_manifest(folder))
            .map(Path::to_owned)
            .collect();
        let parents: BTreeSet<_> =
            listed.iter().filter_map(|plugin| plugin.parent()).filter(|parent| parent.starts_with(site)).collect();
        for parent in parents.into_iter().filter_map(|parent| files.folder(site, &relative(parent, site))) {
            for folder in files.subfolders(&parent.path).into_iter().filter(|folder| !listed.contains(folder)) {
                let is_hidden = folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                let has_skills = *parent.path != **site && files.folder(&folder, "skills").is_some();
                if !is_hidden && (has_skills || has_manifest(&folder)) && files.tree.is_in_clone(&folder) {
                    plugins.insert(folder);
                }
            }
        }
        // A marketplace below this one answers for its own plugins.
        let has_marketplace =
            |folder: &Path| system.marketplaces.iter().any(|file| is_agent_manifest(files.tree, folder, file.path));
        plugins.retain(|plugin| {
            let Ok(below) = plugin.strip_prefix(site) else { return false };
            !is_fixture(below) && !plugin.ancestors().take_while(|above| **above != **site).any(has_marketplace)
        });
        plugins
    }

    pub(super) fn note_unlisted_plugins(
        &mut self,
        system: &PluginSystem,
        anchor: &Anchor,
        listed: &BTreeSet<PathBuf>,
        names: &HashSet<&str>,
    ) {
        let (mut unlisted, mut lost) = (Vec::new(), Vec::new());
        for plugin in self.local_plugins(system, listed) {
            if self.names_of(system, &plugin).iter().any(|name| names.contains(name.as_str())) {
                continue;
            }
            let is_root = *plugin == *self.site.folder;
            let mut skills = self.snapshot.skills_below(&if is_root { plugin.join("skills") } else { plugin.clone() });
            let has_skills = !skills.is_empty()
                || ["skills", SKILL_FILE].iter().any(|name| self.snapshot.files.child(&plugin, name).is_some());
            skills.retain(|(id, _)| !self.route.arrivals.contains_key(id));
            if !has_skills || !skills.is_empty() {
                unlisted.push(relative(&plugin, &self.site.folder));
                lost.extend(skills.into_iter().map(|(id, _)| (id, Arc::from(plugin.join("skills")))));
            }
            self.snapshot.installed.insert(plugin.into());
        }
        if unlisted.is_empty() {
            return;
        }
        const SHOWN: usize = 3;
        let mut shown: Vec<_> = unlisted.iter().take(SHOWN).map(|plugin| code(plugin)).collect();
        shown.extend((unlisted.len() > SHOWN).then(|| format!("{} more", unlisted.len() - SHOWN)));
        let problem = format!(
            "No entry lists the plugin{} in {}",
            if unlisted.len() == 1 { "" } else { "s" },
            list(shown, "and")
        );
        let mut cause = anchor.cause(
            CauseKind::UnlistedPlugin,
            problem,
            "Add an entry for each plugin that is meant to be installed.",
        );
        cause.items = unlisted;
        let cause = self.object(cause, Extent::Nothing);
        for (skill, folder) in lost {
            self.arrive(skill, &folder, None, None, vec![cause]);
        }
    }
}
