//! Links: each skill is checked once, at its real path, and remembers the other paths that lead to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::location::{Entry, Location, Place, is_skill_file};
use super::tree::Tree;
use super::walk::{WalkOptions, Walked};
use crate::fs::{Contents, Kind};
use crate::text::paths::normalize;

/// Links that lead through each other give a skill endless paths. A few say all there is to know.
const MAX_PLACES: usize = 32;

/// The linked folders that lie outside all that was walked, which join `walked`.
pub(super) fn unwalked(found: &Walked, walked: &mut Vec<PathBuf>, options: &WalkOptions<'_>) -> Vec<PathBuf> {
    let mut pending = Vec::new();
    for real in found.folder_links.iter().map(|(_, real)| real).collect::<BTreeSet<_>>() {
        let is_git_data = real.components().any(|part| part.as_os_str() == ".git");
        if !walked.iter().any(|folder| real.starts_with(folder)) && !options.hides(real, &[]) && !is_git_data {
            walked.push(real.clone());
            pending.push(real.clone());
        }
    }
    pending
}

pub(super) fn resolve(tree: &Tree, mut found: Walked, walked: &[PathBuf], options: &WalkOptions<'_>) -> Vec<Location> {
    let mut locations = std::mem::take(&mut found.locations);
    sort(&mut locations);
    let walked_to = locations.len();
    found.file_links.sort_by(|a, b| a.0.file.cmp(&b.0.file));
    for (mut link, real) in
        std::mem::take(&mut found.file_links).into_iter().filter(|(_, real)| !options.hides(real, walked))
    {
        link.places.iter_mut().for_each(|place| place.is_linked_file = true);
        if let Ok(known) = locations[..walked_to].binary_search_by(|known| known.file.as_os_str().cmp(real.as_os_str()))
            && locations[known].entry == Entry::Skill
        {
            locations[known].places.append(&mut link.places);
        } else if is_skill_file(&real) {
            let mut location = tree.locate(&real, Entry::Skill);
            location.places.append(&mut link.places);
            locations.push(location);
        } else {
            locations.push(Location { file: real.into(), ..link });
        }
    }
    sort(&mut locations);
    // A run on part of a repository has not seen the agents' folders, whose links choose the targets, and no walk
    // takes a text file for a link.
    let mut roots = BTreeSet::new();
    for first in locations.chunk_by(|a, b| a.root == b.root).map(|group| &group[0]) {
        roots.insert((first.root.clone(), first.in_git));
    }
    for (root, in_git) in roots {
        if in_git || walked.iter().any(|folder| root.starts_with(folder)) {
            found.folder_links.extend(links_in_homes(tree, &root));
        }
    }
    add_places(tree, &mut locations, found.folder_links);
    locations
}

fn sort(locations: &mut Vec<Location>) {
    locations.sort_by(|a, b| (a.file.as_os_str(), a.entry).cmp(&(b.file.as_os_str(), b.entry)));
    locations.dedup_by(|later, kept| {
        let same = later.file.as_os_str() == kept.file.as_os_str();
        if same {
            kept.places.extend(later.places.drain(..).filter(|place| place.is_linked_file));
        }
        same
    });
}

/// Each link that is, or is in, a `.NAME/skills` at the root, with its folder. One that was checked out as text counts.
fn links_in_homes(tree: &Tree, root: &Path) -> Vec<(PathBuf, PathBuf)> {
    let mut links = Vec::new();
    for (name, kind) in tree.listing(root).iter() {
        if !name.as_encoded_bytes().starts_with(b".") || kind == Kind::File || name == ".git" {
            continue;
        }
        let home = root.join(name).join("skills");
        let real = match tree.files().resolve(&home) {
            Ok((real, _)) if !real.starts_with(root) => continue,
            Ok((real, Kind::Folder)) => real,
            Ok((file, Kind::File)) => {
                links.extend(link_as_text(tree, &file, root).map(|real| (home, real)));
                continue;
            }
            _ => continue,
        };
        for (name, kind) in tree.listing(&real).iter() {
            let target = match kind {
                Kind::Link => tree.link(&real.join(name)).target.clone().map(|(target, _)| target),
                Kind::File if !name.as_encoded_bytes().contains(&b'.') => link_as_text(tree, &real.join(name), root),
                _ => continue,
            };
            let link = real.join(name);
            links.extend(target.filter(|target| !link.starts_with(target)).map(|target| (link, target)));
        }
        if real != home {
            links.push((home, real));
        }
    }
    links
}

fn add_places(tree: &Tree, locations: &mut [Location], mut links: Vec<(PathBuf, PathBuf)>) {
    if links.is_empty() {
        return;
    }
    links.sort();
    links.dedup();
    let mut links_to: HashMap<_, Vec<_>> = HashMap::default();
    for (link, real) in &links {
        links_to.entry(real.as_os_str()).or_default().push(link);
    }
    for location in locations.iter_mut().filter(|location| matches!(location.entry, Entry::Skill | Entry::Flat)) {
        let mut next = 0;
        while let Some(place) = location.places.get(next).filter(|_| next < MAX_PLACES).cloned() {
            for real in place.path.ancestors().skip(1) {
                for link in links_to.get(real.as_os_str()).into_iter().flatten().take(MAX_PLACES) {
                    let path = link.join(place.path.strip_prefix(real).unwrap_or(&place.path));
                    if location.places.len() < MAX_PLACES && location.places.iter().all(|known| *known.path != path) {
                        let root = location.in_git.then_some(&*location.root);
                        let plugin = link.parent().and_then(|folder| tree.context(folder).plugin.clone());
                        location.places.push(Place {
                            is_linked_file: place.is_linked_file,
                            ..Place::new(path.into(), root, plugin)
                        });
                    }
                }
            }
            next += 1;
        }
    }
}

/// The folder that `file` names, if it is a link that git checked out as text, as it does on Windows by default.
pub(crate) fn link_as_text(tree: &Tree, file: &Path, boundary: &Path) -> Option<PathBuf> {
    const LONGEST_PATH: u64 = 1024;
    let Ok(Contents::Bytes(bytes)) = tree.files().read(file, LONGEST_PATH) else { return None };
    let target = str::from_utf8(&bytes).ok()?.trim();
    let path = normalize(&file.parent()?.join(target));
    if target.contains('\n') || !path.starts_with(boundary) {
        return None;
    }
    let (real, kind) = tree.files().resolve(&path).ok()?;
    (kind == Kind::Folder && real.starts_with(boundary) && !file.starts_with(&real)).then_some(real)
}
