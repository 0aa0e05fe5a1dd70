//! Links from the body to files.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::Skill;
use crate::discover::Lookup;
use crate::parse::markdown::Link;
use crate::text::Span;
use crate::text::paths::normalize;

const OWN_FOLDER: [&str; 4] = ["${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/", "{baseDir}/", "{{baseDir}}/"];

/// A relative path to a file, decoded and without its anchor.
pub(crate) struct Reference {
    pub path: String,
    /// Whether a prefix ties it to the skill's own folder.
    pub anchored: bool,
}

impl Reference {
    /// `None` for a URL, an anchor, an absolute path or a placeholder.
    pub(crate) fn parse(destination: &str) -> Option<Self> {
        let unprefixed = OWN_FOLDER.iter().find_map(|prefix| destination.strip_prefix(prefix));
        let path = unprefixed.unwrap_or(destination).split(['#', '?']).next()?;
        if path.is_empty()
            || path.starts_with(['/', '~', '@'])
            || path.starts_with("www.")
            || path.bytes().any(|byte| matches!(byte, b':' | b'{' | b'<' | b'$' | b'*' | b'[' | b'|'))
            || !path.is_ascii() && path.contains('…')
        {
            return None;
        }
        let path = percent_decode_str(path).decode_utf8().ok()?.into_owned();
        (!path.contains("...") && !path.contains(['{', '<'])).then_some(Self { path, anchored: unprefixed.is_some() })
    }

    /// Where it leads from `folder`, going by its text alone.
    pub(crate) fn target(&self, folder: &Path) -> PathBuf {
        normalize(&folder.join(&self.path))
    }
}

impl Skill<'_> {
    pub(crate) fn lookup(&self, reference: &Reference) -> Lookup {
        let location = self.location;
        let found = self.tree.lookup(&location.root, location.folder(), &reference.path);
        // A project's own skill runs with the project as its working directory, and may be reached through a link.
        let projects = location.places.iter().filter_map(|place| place.home.as_ref()?.folder.ancestors().nth(2));
        let mut others = projects.filter(|project| !reference.anchored && project.starts_with(&location.root));
        match found {
            Lookup::Missing { .. }
                if others
                    .any(|project| self.tree.lookup(&location.root, project, &reference.path) == Lookup::Found) =>
            {
                Lookup::Found
            }
            found => found,
        }
    }

    /// The links that are missing, or there in another letter case.
    pub(crate) fn broken_links(&self) -> &[(Span, Reference, Lookup)] {
        let broken = |destination: &str| {
            let reference = Reference::parse(destination)?;
            let found = self.lookup(&reference);
            (!matches!(found, Lookup::Found | Lookup::Outside)).then_some((reference, found))
        };
        self.broken_links.get_or_init(|| {
            // Most bodies need no Markdown parse: all that could be a link in them leads somewhere.
            if possible_destinations(self.body()).all(|typed| typed.is_some_and(|typed| broken(typed).is_none())) {
                return Vec::new();
            }
            let located =
                |link: &Link| broken(&link.destination).map(|(reference, found)| (link.span, reference, found));
            self.markdown().links.iter().filter_map(located).collect()
        })
    }
}

/// The text after each `](` and `[label]:`, or `None` where only a Markdown parser can tell what it means.
fn possible_destinations(body: &str) -> impl Iterator<Item = Option<&str>> {
    const LONGEST: usize = 2048;
    memchr::memchr_iter(b']', body.as_bytes()).filter_map(|at| {
        match body.as_bytes().get(at + 1)? {
            b'(' => {}
            b':' => {
                let label = memchr::memrchr2(b'[', b']', &body.as_bytes()[..at])?;
                body[..label]
                    .trim_end_matches([' ', '>', '-', '*'])
                    .chars()
                    .next_back()
                    .is_none_or(|c| c == '\n')
                    .then_some(())?;
            }
            _ => return None,
        }
        let rest = body[at + 2..].trim_start();
        if rest.starts_with("https://") || rest.starts_with("http://") || rest.starts_with('#') {
            return None;
        }
        let end = rest.bytes().take(LONGEST).position(|byte| byte.is_ascii_whitespace() || b")(<\\&".contains(&byte));
        Some(end.filter(|&end| !b"(<\\&".contains(&rest.as_bytes()[end])).map(|end| &rest[..end]))
    })
}
