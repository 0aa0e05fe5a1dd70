//! The paths in a manifest: where each leads and, if nowhere, where it was meant to.

use std::path::Path;

use super::fault::{PathFault, Problem};
use super::resolver::Resolver;
use crate::fs::Kind;
use crate::repository::{Found, Lookup, SKILL_FILE};
use crate::text::paths::relative;

/// How an agent wants a path to be written.
#[derive(Clone, Copy)]
pub(super) struct PathStyle {
    /// Whether a path must start with `./`.
    pub needs_dot: bool,
    /// Whether the agent takes `a/../b`.
    pub takes_parent_steps: bool,
    /// Whether a path has a `/` or a `./` too many for the agent.
    pub is_untidy: fn(&str) -> bool,
}

impl PathStyle {
    pub(super) const ANY: Self = Self { needs_dot: false, takes_parent_steps: true, is_untidy: |_| false };

    pub(super) fn lacks_dot(self, text: &str) -> bool {
        self.needs_dot && !text.starts_with("./") && text != "."
    }

    fn has_parent_step(self, text: &str) -> bool {
        !self.takes_parent_steps && text.split('/').any(|segment| segment == "..")
    }

    /// Whether the agent refuses the text without looking where it leads.
    pub(super) fn refuses(self, text: &str) -> bool {
        self.lacks_dot(text) || self.has_parent_step(text) || (self.is_untidy)(text) || leaves_base(text)
    }
}

/// For an agent that cuts off the `./`, and then takes the rest for an absolute path.
pub(super) fn has_slash_after_dot(text: &str) -> bool {
    text.starts_with(".//")
}

pub(super) struct Followed {
    /// What the path leads to, or most likely should.
    pub found: Option<Found>,
    pub fault: Option<PathFault>,
}

impl Followed {
    /// `base` is the folder that the path starts from.
    pub(super) fn problem(&self, base: &Path, is_source: bool, refused_key: Option<&'static str>) -> Option<Problem> {
        let meant = self.found.as_ref().filter(|found| found.path.starts_with(base)).map(|found| written(found, base));
        Some(Problem::BadPath { fault: self.fault?, meant, is_source, refused_key })
    }
}

/// Follows a path that may name a file or a folder.
pub(super) fn follow(resolver: &Resolver<'_>, base: &Path, text: &str, style: PathStyle) -> Followed {
    let boundary = &resolver.route.root.boundary;
    let is_cloned =
        |path: &Path| resolver.repository.has_skills_in(path) || *path == **boundary || resolver.tree.is_in_clone(path);
    let Some(found) = resolver.follow(base, text).filter(|_| !text.starts_with('/')) else {
        // What a submodule holds is not known until it is checked out.
        if let Lookup::Missing { folder, .. } = resolver.tree.lookup(boundary, base, text)
            && resolver.tree.declared_submodules(boundary).contains_key(&folder)
            && resolver.tree.listing(&folder).iter().next().is_none()
            && !style.refuses(text)
        {
            return Followed { found: Some(Found::folder(&folder)), fault: None };
        }
        let fault = match text {
            _ if text.contains('*') => PathFault::Pattern,
            _ if leaves_base(text) => PathFault::Leaves,
            _ => PathFault::Missing,
        };
        return Followed { found: resolver.tree.likely_path(boundary, base, text), fault: Some(fault) };
    };
    let fault = match text {
        _ if leaves_base(text) => Some(PathFault::Leaves),
        _ if !is_cloned(&found.path) => return Followed { found: None, fault: Some(PathFault::GitIgnored) },
        _ if style.has_parent_step(text) => Some(PathFault::ParentStep),
        _ if style.lacks_dot(text) => Some(PathFault::NoDot),
        _ if (style.is_untidy)(text) => Some(PathFault::Untidy),
        _ => None,
    };
    Followed { found: Some(found), fault }
}

/// Follows a path that must name a folder.
pub(super) fn follow_to_folder(resolver: &Resolver<'_>, base: &Path, text: &str, style: PathStyle) -> Followed {
    let followed = follow(resolver, base, text, style);
    let Some(file) = followed.found.as_ref().filter(|found| found.kind != Kind::Folder) else { return followed };
    if matches!(followed.fault, Some(PathFault::Leaves | PathFault::Pattern | PathFault::Missing)) {
        return Followed { found: None, ..followed };
    }
    let skill_folder = file.path.parent().filter(|_| text.ends_with(SKILL_FILE)).map(Found::folder);
    Followed { found: skill_folder, fault: Some(PathFault::IsFile) }
}

/// The path to `found`, as a manifest would spell it.
pub(super) fn written(found: &Found, base: &Path) -> String {
    match relative(&found.path, base).as_str() {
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
