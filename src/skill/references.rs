//! Links from a Markdown file to files and headings.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::{BundledFile, Source, SourceFile, is_markdown_name};
use crate::parse::markdown::anchors::{Anchors, is_container_marker};
use crate::parse::markdown::{Markdown, limits};
use crate::repository::Lookup;
use crate::text::Span;
use crate::text::paths::normalize;

const OWN_FOLDER: [&str; 4] = ["${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/", "{baseDir}/", "{{baseDir}}/"];

/// A relative path to a file, decoded and without its anchor.
pub(crate) struct Reference {
    pub path: String,
    /// Whether a prefix ties it to the skill's own folder.
    pub anchored: bool,
}

/// What is wrong with a link.
pub(crate) enum LinkFault {
    /// The file is missing, or there in another letter case.
    Path(Reference, Lookup),
    /// The file, by its name in the bundle unless it is this one, has no such anchor.
    Anchor { file: Option<String>, anchor: String },
}

impl Reference {
    /// `None` for a URL, an anchor, an absolute path or a placeholder.
    pub(crate) fn parse(destination: &str) -> Option<Self> {
        let unprefixed = OWN_FOLDER.iter().find_map(|prefix| destination.strip_prefix(prefix));
        let path = unprefixed.unwrap_or(destination).split(['#', '?']).next()?;
        if path.is_empty()
            || path.starts_with(['/', '~', '@'])
            || path.bytes().any(|byte| matches!(byte, b':' | b'{' | b'<' | b'$' | b'*' | b'[' | b'|'))
            || !path.is_ascii() && path.contains('…')
        {
            return None;
        }
        let path = percent_decode_str(path).decode_utf8().ok()?.into_owned();
        (!path.contains("...") && !path.contains(['{', '<'])).then_some(Self { path, anchored: unprefixed.is_some() })
    }
}

impl SourceFile<'_> {
    /// Where `reference` leads, going by its text alone.
    pub(crate) fn target(&self, reference: &Reference) -> PathBuf {
        normalize(&self.start_of(reference).join(&reference.path))
    }

    fn start_of(&self, reference: &Reference) -> &Path {
        if reference.anchored { self.location.folder() } else { self.folder() }
    }

    /// From this file's folder or, failing that, from the skill's.
    pub(crate) fn lookup(&self, reference: &Reference) -> Lookup {
        let (location, start) = (self.location, self.start_of(reference));
        let from = |folder: &Path| self.tree.lookup(&location.root, folder, &reference.path);
        let first = from(start);
        if matches!(first, Lookup::Found | Lookup::Outside) || reference.anchored {
            return first;
        }
        // A SKILL.md that is a symlink has links that were written for the real file's folder.
        if self.real_folder() != start && from(self.real_folder()) == Lookup::Found {
            return Lookup::Found;
        }
        let from_skill = (start != location.folder()).then(|| from(location.folder()));
        // A project's own skill runs with the project as its working directory, and may be reached through a link.
        let projects = location.places.iter().filter_map(|place| place.home.as_ref()?.folder.ancestors().nth(2));
        let mut projects = projects.filter(|project| project.starts_with(&location.root));
        match (first, from_skill) {
            (_, Some(Lookup::Found)) => Lookup::Found,
            (Lookup::Missing { .. }, _) if projects.any(|project| from(project) == Lookup::Found) => Lookup::Found,
            (Lookup::Missing { .. }, Some(wrong_case @ Lookup::WrongCase(_))) => wrong_case,
            (first, _) => first,
        }
    }

    pub(crate) fn link_faults(&self) -> &[(Span, LinkFault)] {
        self.checked_links().unwrap_or_default()
    }

    /// Whether its links could be judged only by parsing the Markdown.
    pub(crate) fn links_need_parse(&self) -> bool {
        self.checked_links().is_some()
    }

    /// `None` for most files, in which all that could be a link leads somewhere.
    fn checked_links(&self) -> Option<&[(Span, LinkFault)]> {
        let check = || {
            let is_sound = |typed: Option<&str>| typed.is_some_and(|typed| self.fault_of(typed, false).is_none());
            if possible_destinations(self.body()).all(is_sound) {
                return None;
            }
            let links = self.markdown().links.iter();
            Some(links.filter_map(|link| Some((link.span, self.fault_of(&link.destination, true)?))).collect())
        };
        self.link_faults.get_or_init(check).as_deref()
    }

    /// Unless `is_link`, this may be no link at all, and a fault need only be possible.
    fn fault_of(&self, destination: &str, is_link: bool) -> Option<LinkFault> {
        let anchor = || {
            let anchor = percent_decode_str(destination.split_once('#')?.1).decode_utf8().ok()?;
            is_heading_anchor(&anchor).then(|| anchor.into_owned())
        };
        if destination.starts_with('#') {
            let anchor = anchor()?;
            let is_there = self.skimmed_anchors.get_or_init(|| Anchors::skim(self.text, self.body_start)).has(&anchor)
                || is_link && self.anchors.get_or_init(|| Anchors::of(self.text, self.markdown())).has(&anchor);
            return (!is_there).then_some(LinkFault::Anchor { file: None, anchor });
        }
        let reference = Reference::parse(destination)?;
        let is_skill_file =
            || self.names_for(&reference.path, reference.anchored).any(|name| name == self.bundle().main.name);
        let target = self.bundled_at(&reference.path, reference.anchored);
        let Some(file) = target.or_else(|| (anchor().is_some() && is_skill_file()).then(|| &self.bundle().main)) else {
            return match self.lookup(&reference) {
                Lookup::Found | Lookup::Outside => None,
                Lookup::Missing { .. } if is_placeholder(&reference) => None,
                found => Some(LinkFault::Path(reference, found)),
            };
        };
        let anchor = anchor().filter(|_| is_markdown_name(&file.name))?;
        let source = file.source(self.tree)?;
        (!has_anchor(file, source, &anchor)).then(|| LinkFault::Anchor { file: Some(file.name.clone()), anchor })
    }

    /// The headings of the file that an anchor fault names.
    pub(crate) fn headings_of(&self, name: Option<&str>) -> &[String] {
        let Some(name) = name else { return &self.markdown().headings };
        let file = self.bundle().file(name).unwrap_or(&self.bundle().main);
        file.anchors.get().and_then(Option::as_ref).map_or(&[], |anchors| &anchors.headings)
    }
}

/// A word that stands for a link in a template, such as `(url)` or `(path/to/file.md)`.
fn is_placeholder(reference: &Reference) -> bool {
    let path = reference.path.to_lowercase();
    let has_extension =
        path.rsplit_once('.').is_some_and(|(_, extension)| (1..=5).contains(&extension.len()) && extension.is_ascii());
    let is_document = ["license", "readme", "changelog", "makefile", "dockerfile"].contains(&&*path);
    !(path.contains('/') || has_extension || is_document)
        || ["path/to", "your-", "your_", "xxx", "yyyy"].iter().any(|word| path.contains(word))
}

fn has_anchor(file: &BundledFile, source: &Source, anchor: &str) -> bool {
    let text = &source.text;
    let parse = || limits::exceeded(text, 0).is_none().then(|| Anchors::of(text, &Markdown::parse(text, 0)));
    file.skimmed_anchors.get_or_init(|| Anchors::skim(text, 0)).has(anchor)
        || file.anchors.get_or_init(parse).as_ref().is_none_or(|anchors| anchors.has(anchor))
}

/// Not the top of the page, a line number, a route or a placeholder.
fn is_heading_anchor(anchor: &str) -> bool {
    let is_line = anchor.strip_prefix('L').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    anchor.contains(char::is_alphabetic)
        && !is_line
        && !anchor.eq_ignore_ascii_case("top")
        && !anchor.contains(['/', '=', '{', '<', '$', '[', '~'])
}

/// The text after each `](` and `[label]:`, or `None` where only a Markdown parser can tell what it means.
pub(crate) fn possible_destinations(body: &str) -> impl Iterator<Item = Option<&str>> {
    const LONGEST: usize = 2048;
    memchr::memchr_iter(b']', body.as_bytes()).filter_map(|at| {
        // These characters may be syntax, or part of the destination.
        let doubtful: &[u8] = match body.as_bytes().get(at + 1)? {
            b'(' => b"(<>\\&",
            b':' if may_start_definition(&body[..at]) => b"()<>\\&",
            _ => return None,
        };
        let rest = body[at + 2..].trim_ascii_start();
        if rest.starts_with("https://") || rest.starts_with("http://") {
            return None;
        }
        let end = rest
            .bytes()
            .take(LONGEST)
            .position(|byte| byte.is_ascii_whitespace() || matches!(byte, b')' | b'(' | b'<' | b'>' | b'\\' | b'&'));
        Some(end.filter(|&end| !doubtful.contains(&rest.as_bytes()[end])).map(|end| &rest[..end]))
    })
}

/// Whether `before` ends in a `[label` that only the markers of quotes, lists and footnotes precede on its line.
fn may_start_definition(before: &str) -> bool {
    let Some(label) = memchr::memrchr2(b'[', b']', before.as_bytes()) else { return false };
    let is_marker = |c: char| is_container_marker(c) || c == '\u{feff}';
    let lead = before[..label].trim_end_matches(is_marker);
    // After a backslash, the bracket is part of a longer label.
    lead.is_empty() || lead.ends_with(['\n', '\r', '\\']) || lead.ends_with("]:")
}
