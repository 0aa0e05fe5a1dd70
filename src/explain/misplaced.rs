//! Manifests that lie where their agent does not look.

use crate::fs::Kind;
use crate::installers::{Problem, Route, Scope, installer_of, manifest_paths};
use crate::repository::Repository;
use crate::text::spelling::nearest_within;

/// Looks in the folders of the agent's own manifests for a marketplace that no agent reads, and for a misspelt name.
pub(super) fn add(repository: &Repository, route: &mut Route) {
    let Some(installer) = installer_of(route.target) else { return };
    let (tree, root) = (&repository.tree, route.root.clone());
    let own = installer.marketplaces().iter().chain(installer.manifests()).filter(|place| place.is_own);
    let own: Vec<_> = own.filter_map(|place| Some((place.path, place.path.rsplit_once('/')?))).collect();
    let absent: Vec<_> =
        own.iter().filter(|(path, _)| tree.cloned(&root.boundary, &root.folder, path).is_none()).collect();
    for &(_, (folder, _)) in &own {
        let Some(found) = tree.cloned(&root.boundary, &root.folder, folder) else { continue };
        for (name, _) in tree.listing(&found.path).iter().filter(|&(_, kind)| kind == Kind::File) {
            let Some(name) = name.to_str() else { continue };
            let is_near = |wanted: &str| nearest_within(&name.to_lowercase(), 2, [wanted]).is_some();
            let Some(&&(meant, _)) = absent.iter().find(|(_, (_, wanted))| is_near(wanted)) else { continue };
            if !manifest_paths().contains(&format!("{folder}/{name}").as_str())
                && let Some(manifest) = tree.manifest(&root.boundary, &found.path, name)
                && manifest.get("name").is_some()
            {
                route.add_fault(
                    Problem::MisplacedManifest { meant }.at(&manifest.file, manifest.key_span("name")),
                    Scope::Manifest,
                );
            }
        }
    }
}
