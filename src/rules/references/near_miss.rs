//! Finds the file that a broken path most likely means, and the edits that lead there.

use std::path::Path;

use crate::repository::{Lookup, SKILL_FILE};
use crate::rules::model::*;
use crate::skill::{BundledFile, Reference};
use crate::text::paths::{normalize, relative};
use crate::text::spelling::{nearest, nearest_within};
use crate::text::words::code;

/// Of the files in a bundle.
const MAX_SEARCHED: usize = 10_000;
/// In a larger folder, no name is taken for the only near one.
const MAX_COMPARED: usize = 256;
const MAX_STEPS_UP: usize = 5;

pub(super) struct NearMiss {
    pub path: String,
    /// Whether nothing else could be meant, so that a fix may write it.
    pub is_only: bool,
}

impl NearMiss {
    pub(super) fn of(file: &SourceFile<'_>, reference: &Reference) -> Option<Self> {
        let start = if reference.anchored { file.location.folder() } else { file.real_folder() };
        let search = Search { file, start, path: &reference.path };
        let elsewhere = if reference.path.starts_with("../") {
            search.rerooted().or_else(|| search.moved())
        } else {
            search.moved().or_else(|| search.rerooted())
        };
        elsewhere
            .or_else(|| search.own_skill())
            .or_else(|| search.in_skills_folder())
            .or_else(|| search.respelt(start))
            // A path from the skill's folder, written in a file further down.
            .or_else(|| search.respelt(file.location.folder()))
            .map(|near| Self { is_only: near.is_only && !search.leaves_plugin(&near.path), ..near })
    }

    fn only(path: String) -> Self {
        Self { path, is_only: true }
    }

    pub(super) fn help(near: Option<&Self>) -> String {
        match near {
            Some(near) => format!("Did you mean {}?", code(&near.path)),
            None => "Add the file, or correct or remove the reference.".to_owned(),
        }
    }
}

struct Search<'a, 's> {
    file: &'a SourceFile<'s>,
    /// The folder that `path` starts from.
    start: &'a Path,
    path: &'a str,
}

impl Search<'_, '_> {
    fn lookup(&self, start: &Path, path: &str) -> Lookup {
        self.file.tree.lookup(&self.file.location.root, start, path)
    }

    fn exists(&self, path: &str) -> bool {
        self.lookup(self.start, path) == Lookup::Found
    }

    /// Such a path would work in the repository, and not after an install.
    fn leaves_plugin(&self, path: &str) -> bool {
        self.file.plugin().is_some_and(|plugin| !normalize(&self.start.join(path)).starts_with(&plugin.root))
    }

    /// A file of the same name, elsewhere in the skill.
    fn moved(&self) -> Option<NearMiss> {
        let (home, name) = (self.file.location.folder(), self.path.rsplit('/').next()?);
        let files = self.file.bundle().files.iter().take(MAX_SEARCHED);
        let same_name: Vec<_> = files.filter(|it| it.file_name() == name && it.path != *self.file.path).collect();
        let is_in_like_folder = |other: &&BundledFile| {
            let (typed, real) = (parent_name(self.path), parent_name(&other.name));
            !real.is_empty() && (typed.contains(real) || nearest(typed, [real]).is_some())
        };
        let alike: Vec<_> = same_name.iter().copied().filter(is_in_like_folder).collect();
        // `../other/notes.md` is another skill's file, whatever this one's are called.
        let stays_inside = normalize(&self.start.join(self.path)).starts_with(home);
        let found = alike.first().or(same_name.first())?;
        let names_no_other_skill = self.path.split('/').filter(|step| *step != "..").count() <= 2;
        let is_only = if stays_inside {
            alike.len() == 1 || same_name.len() == 1
        } else {
            alike.len() == 1 && names_no_other_skill
        };
        Some(NearMiss { path: relative(&home.join(&found.name), self.start), is_only })
    }

    /// A file that was moved keeps links with the wrong number of steps up, or through folders that are gone.
    fn rerooted(&self) -> Option<NearMiss> {
        let tails = self.path.match_indices('/').map(|(at, _)| &self.path[at + 1..]);
        let mut tails = tails.filter(|tail| !tail.starts_with("../") && tail.contains('/')).take(4);
        tails.find_map(|tail| {
            let mut paths = (1..=MAX_STEPS_UP).map(|steps| "../".repeat(steps) + tail).filter(|path| self.exists(path));
            let path = paths.next()?;
            // Many skills have a `references/api.md`, so such a tail may be another file than the one meant.
            let has_common_folder = super::missing_file::is_bundle_folder(tail.split('/').next()?);
            let drops_a_folder = self.path.trim_start_matches(['.', '/']) != tail;
            Some(NearMiss { path, is_only: paths.next().is_none() && !(has_common_folder && drops_a_folder) })
        })
    }

    /// A page's link back to its SKILL.md, with the wrong number of steps.
    fn own_skill(&self) -> Option<NearMiss> {
        let is_meant = self.file.kind == FileKind::Reference && self.path.ends_with(SKILL_FILE);
        let is_only_steps = self.path.split('/').all(|segment| ["..", ".", SKILL_FILE].contains(&segment));
        let own = || relative(&self.file.location.folder().join(SKILL_FILE), self.start);
        (is_meant && is_only_steps).then(own).map(NearMiss::only)
    }

    /// A skill that has moved down into its plugin's `skills/`, as `kit/tidy/a.md` has to `kit/skills/tidy/a.md`.
    fn in_skills_folder(&self) -> Option<NearMiss> {
        let Lookup::Missing { segment, .. } = self.lookup(self.start, self.path) else { return None };
        let segments: Vec<_> = self.path.split('/').collect();
        let (above, below) = segments.split_at(segment);
        // A plugin of one skill often has that skill's name.
        let insertions = [vec!["skills"], vec!["skills", above.last()?]];
        let mut paths = insertions.iter().map(|inserted| [above, inserted, below].concat().join("/"));
        paths.find(|path| self.exists(path)).map(NearMiss::only)
    }

    fn respelt(&self, start: &Path) -> Option<NearMiss> {
        let Lookup::Missing { folder, segment } = self.lookup(start, self.path) else { return None };
        let mut segments: Vec<_> = self.path.split('/').collect();
        let (typed, is_folder) = (segments[segment], segment + 1 < segments.len());
        let near = self.file.tree.nearest(&folder, typed)?;
        segments[segment] = &near;
        let path = Some(segments.join("/")).filter(|path| self.lookup(start, path) == Lookup::Found)?;
        let listing = self.file.tree.listing(&folder);
        let names = || listing.iter().filter_map(|(name, _)| name.to_str());
        let is_alone = || names().nth(MAX_COMPARED).is_none() && names().filter(|it| is_typo(typed, it)).count() == 1;
        // Below a folder, the rest of the path confirms it, unless the rest is what every skill has.
        let is_confirmed =
            is_folder && !path.ends_with(SKILL_FILE) && !path.ends_with('/') && has_same_digits(typed, &near);
        let is_this_file = normalize(&start.join(&path)) == **self.file.path;
        let is_only = !is_this_file && (is_confirmed || is_typo(typed, &near) && is_alone());
        Some(NearMiss { path, is_only })
    }
}

fn parent_name(path: &str) -> &str {
    path.rsplit('/').nth(1).unwrap_or_default()
}

/// Whether `typed` is `name` mistyped, and not another name: `step2.md` is no typo for `step1.md`.
pub(super) fn is_typo(typed: &str, name: &str) -> bool {
    let stem = typed.rsplit_once('.').map_or(typed, |(stem, _)| stem);
    let edits = match stem.chars().count() {
        0..4 => 0,
        4..12 => 1,
        _ => 2,
    };
    has_same_digits(typed, name) && nearest_within(typed, edits, [name]).is_some()
}

fn has_same_digits(a: &str, b: &str) -> bool {
    a.bytes().filter(u8::is_ascii_digit).eq(b.bytes().filter(u8::is_ascii_digit))
}

/// Puts the path `new` in place of `old` in the link's destination at `span`, and in a label that only repeats it.
pub(super) fn relink(text: &str, span: Span, old: &str, new: &str) -> Option<Vec<Edit>> {
    let encode = |path: &str| path.replace('%', "%25").replace(' ', "%20").replace('(', "%28").replace(')', "%29");
    let typed = text[span].split(['#', '?']).next()?;
    let length = [old.to_owned(), encode(old)].iter().find(|spelling| typed.ends_with(*spelling))?.len();
    let before_label = |mark: &str| text[..span.start].strip_suffix(&format!("[{mark}{old}{mark}](")).map(str::len);
    let label = before_label("").map(|at| at + 1).or(before_label("`").map(|at| at + 2));
    let label = label.map(|at| Edit::replace(Span::at(at, old.len()), new));
    let destination = Edit::replace(Span::at(span.start + typed.len() - length, length), encode(new));
    Some(label.into_iter().chain([destination]).collect())
}
