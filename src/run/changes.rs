//! What has changed in a repository, and so which skills and lines.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::discover::{Entry, Location, SKILL_FILE, git};
use crate::report::{ChangeRank, Finding};
use crate::text::words::quoted;

/// Keeps the repository's attributes from bending a diff, or from choosing a program for it.
const PLAIN: [&str; 4] = ["--no-ext-diff", "--no-textconv", "--no-renames", "--text"];
const WHOLE_FILE: Range<usize> = 0..usize::MAX;

pub(crate) struct Changes {
    /// Added, modified or deleted.
    files: HashSet<PathBuf>,
    /// Those files, and every folder above one.
    touched: HashSet<PathBuf>,
    lines: HashMap<PathBuf, Vec<Range<usize>>>,
}

impl Changes {
    fn new(files: Vec<PathBuf>) -> Self {
        let touched = files.iter().flat_map(|file| file.ancestors()).collect::<HashSet<_>>();
        let touched = touched.into_iter().map(Path::to_owned).collect();
        Self { touched, files: files.into_iter().collect(), lines: HashMap::new() }
    }

    /// From where `reference` and `HEAD` part, to the working tree.
    pub(crate) fn since(root: &Path, reference: &str) -> Result<Self, String> {
        let id = |arguments: &[&str]| {
            Ok::<_, String>(String::from_utf8_lossy(&git::run(root, arguments)?).trim().to_owned())
        };
        let commit =
            id(&["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")]).map_err(|why| {
                format!(
                    "git does not know the commit {}; in a shallow clone, fetch it first ({why})",
                    quoted(reference)
                )
            })?;
        // A shallow clone has no merge base.
        let base = id(&["merge-base", &commit, "HEAD"]).unwrap_or(commit);
        let untracked = git::paths(root, &["ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"])?;
        let tracked = [names(root, &[&base, "HEAD"])?, git::modified(root)?].concat();
        let hunks =
            [&["diff-index", "-U0", "--no-prefix"], &PLAIN[..], &[&base, "--", ":(icase,glob)**/skill.md"]].concat();
        let mut lines = changed_lines(root, &String::from_utf8_lossy(&git::run(root, &hunks)?));
        lines.extend(untracked.iter().map(|file| (file.clone(), vec![WHOLE_FILE])));
        Ok(Self { lines, ..Self::new([tracked, untracked].concat()) })
    }

    /// The `files` that pre-commit passes, and the deletions, which it does not: those in its `range`, or the staged.
    pub(crate) fn for_hook(
        root: &Path,
        mut files: Vec<PathBuf>,
        range: Option<(String, String)>,
    ) -> Result<Self, String> {
        let deleted = |between: &str| names(root, &["--diff-filter=D", between]);
        files.extend(match range.filter(|(from, _)| !from.starts_with('-')) {
            // A shallow clone has no merge base.
            Some((from, to)) => deleted(&format!("{from}...{to}")).or_else(|_| deleted(&format!("{from}..{to}")))?,
            None => deleted("--cached")?,
        });
        Ok(Self::new(files))
    }

    pub(crate) fn has_skill_file(&self) -> bool {
        self.files.iter().any(|file| file.ends_with(SKILL_FILE))
    }

    pub(crate) fn has_file(&self, path: &Path) -> bool {
        self.files.contains(path)
    }

    /// Whether one of the skill's files has changed, or a link or an outer skill on the way to it.
    pub(crate) fn touch(&self, location: &Location) -> bool {
        let in_folder = |path: &Path| path.parent().is_some_and(|folder| self.touched.contains(folder));
        let is_folder_skill = !matches!(location.entry, Entry::Flat | Entry::LeavesRoot);
        let mut paths = location.places.iter().map(|place| &*place.path).chain([&*location.file]);
        is_folder_skill && in_folder(&location.places[0].path)
            || paths.any(|path| path.ancestors().any(|part| self.has_file(part)))
            || location.outer_skill.as_ref().is_some_and(|outer| self.has_file(&outer.join(SKILL_FILE)))
    }

    pub(crate) fn change_rank(&self, finding: &Finding, skill_changed: bool) -> ChangeRank {
        let mut ranges = self.lines.get(&*finding.file).into_iter().flatten();
        if ranges.any(|range| range.contains(&finding.region.start.line)) {
            ChangeRank::ChangedLine
        } else if skill_changed || finding.involves.as_ref().is_some_and(|other| self.touched.contains(other)) {
            ChangeRank::ChangedSkill
        } else {
            ChangeRank::Unchanged
        }
    }
}

/// The files in a diff that does not involve the working tree.
fn names(root: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>, String> {
    git::paths(root, &[&["diff", "--name-only", "-z"], &PLAIN[..], arguments, &["--"]].concat())
}

/// The new side of each hunk. A name that git quotes is not matched, so its findings rank as those of a changed skill.
fn changed_lines(root: &Path, patch: &str) -> HashMap<PathBuf, Vec<Range<usize>>> {
    let of_file = |section: &str| {
        let name = section.lines().find_map(|line| line.strip_prefix("+++ "))?.trim_end_matches('\t');
        let hunks = section.lines().filter_map(|line| {
            let new = line.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
            let (start, count) = new.split_once(',').unwrap_or((new, "1"));
            let start: usize = start.parse().ok()?;
            Some(start..start + count.parse::<usize>().ok()?)
        });
        Some((root.join(name), hunks.collect()))
    };
    patch.split("\ndiff --git ").filter_map(of_file).collect()
}
