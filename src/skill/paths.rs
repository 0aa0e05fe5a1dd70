//! Where the paths that a Markdown file mentions lead, and how it uses them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::{BundledFile, FileKind, Source, SourceFile};
use crate::parse::mentions::{self, Base, Mention, PLUGIN_ROOT, SKILL_DIR, is_path_byte};
use crate::parse::shell;
use crate::repository::Entry;
use crate::text::paths::{is_within, normalize, parent, relative};
use crate::text::{Span, ceil_boundary, floor_boundary};

/// How far to look along a line, in bytes.
const NEAR: usize = 200;

/// A mention that a command line runs.
pub(crate) struct Call<'a> {
    /// `None` if the file is itself the program.
    pub interpreter: Option<&'a str>,
    pub has_arguments: bool,
}

impl<'a> SourceFile<'a> {
    pub(crate) fn mentions(&self) -> &[Mention<'a>] {
        self.mentions.get_or_init(|| mentions::find(self.text, self.body_start))
    }

    /// The folder that its relative links start from.
    pub(crate) fn folder(&self) -> &'a Path {
        if self.kind == FileKind::Skill { self.location.folder() } else { parent(self.path).unwrap_or(self.path) }
    }

    /// As `folder`, but for a SKILL.md that is a symlink: then it is the folder of the real file.
    pub(crate) fn real_folder(&self) -> &'a Path {
        parent(self.path).unwrap_or(self.path)
    }

    /// Its `folder` within the skill: empty, or ending in `/`.
    fn prefix(&self) -> &str {
        self.prefix.get_or_init(|| {
            let (own, skill) = (self.folder(), self.location.folder());
            if own.as_os_str() != skill.as_os_str() && is_within(own, skill) {
                relative(own, skill) + "/"
            } else {
                String::new()
            }
        })
    }

    /// The names in the bundle that `path` may mean: from this file's folder unless `anchored`, and from the skill's.
    pub(crate) fn names_for<'p>(&self, path: &'p str, anchored: bool) -> impl Iterator<Item = Cow<'p, str>> {
        let own = if anchored || self.prefix().is_empty() { None } else { join(self.prefix(), path) };
        own.into_iter().chain(join("", path))
    }

    pub(crate) fn bundled_at(&self, path: &str, anchored: bool) -> Option<&BundledFile> {
        self.names_for(path, anchored).find_map(|name| self.bundle().file(&name))
    }

    /// The file of this skill that `mention` names.
    pub(crate) fn bundled(&self, mention: &Mention<'_>) -> Option<&BundledFile> {
        self.bundled_at(mention.path, is_anchored(mention)?)
    }

    /// Reads a script that is not in the bundle, such as the plugin's. `None` if it is binary, too large or unreadable.
    pub(crate) fn read_script(&self, path: &Path) -> Option<Source> {
        Source::read_bundled(self.tree.files(), path).ok()?.filter(|source| !source.is_too_large())
    }

    /// The Markdown files of the bundle that this file links to or names, by their position in it.
    pub(crate) fn reached(&self) -> Vec<usize> {
        let find = |word: &str| {
            let (path, anchored) = match Mention::parse(word, Span::default()) {
                Some(mention) => (mention.path, is_anchored(&mention)?),
                None => (word, false),
            };
            self.names_for(path, anchored).find_map(|name| self.bundle().position(&name))
        };
        markdown_names(self.body())
            .filter_map(|[plain, enclosed]| find(&decode(plain)).or_else(|| find(&decode(enclosed))))
            .collect()
    }

    pub(crate) fn markdown_names(&self) -> impl Iterator<Item = &'a str> {
        markdown_names(self.body()).map(|[plain, _]| plain)
    }

    /// The paths outside its skill that it links to or names as Markdown, going by their text alone.
    pub(crate) fn reached_outside(&self) -> Vec<PathBuf> {
        let is_shared = self.is_shared_page();
        if !is_shared
            && ["../", "%2", "PLUGIN_ROOT"]
                .iter()
                .all(|sign| memchr::memmem::find(self.body().as_bytes(), sign.as_bytes()).is_none())
        {
            return Vec::new();
        }
        let locate = |[word, _]: [&str; 2]| {
            let word = decode(word);
            let (start, path) = match Mention::parse(&word, Span::default()) {
                Some(mention) if mention.variable() == Some(PLUGIN_ROOT) => (&*self.plugin()?.root, mention.path),
                Some(mention) => is_anchored(&mention).map(|_| (self.folder(), mention.path))?,
                None => (self.folder(), &*word),
            };
            // Shared pages lead on only to their neighbours, and not through all of a project's documents.
            Some(normalize(&start.join(path))).filter(|target| is_within(target, self.folder()) == is_shared)
        };
        markdown_names(self.body()).filter_map(locate).collect()
    }

    /// Whether it is Markdown outside every skill, to which some skill leads.
    pub(crate) fn is_shared_page(&self) -> bool {
        self.kind == FileKind::Reference && self.location.entry == Entry::Other
    }

    /// The text of the line before and after `span`, cut short if the line is long.
    pub(crate) fn around(&self, span: Span) -> (&'a str, &'a str) {
        let before = &self.text[ceil_boundary(self.text, span.start.saturating_sub(NEAR))..span.start];
        let after = &self.text[span.end..floor_boundary(self.text, span.end + NEAR)];
        (before.rsplit('\n').next().unwrap_or(before), after.split(['\r', '\n']).next().unwrap_or(after))
    }

    /// How `mention` is run if its line, or the backticks around it, hold a command. No Markdown is parsed for this.
    pub(crate) fn call(&self, mention: &Mention<'_>) -> Option<Call<'a>> {
        let (before, after) = self.around(mention.span);
        if self.text[..mention.span.start - before.len()].trim_end_matches(['\r', '\n']).ends_with('\\') {
            return None;
        }
        let before = before.rsplit('`').next()?.trim_start();
        let start = self.span(before.strip_prefix("$ ").unwrap_or(before)).start;
        let end = self.span(after.split('`').next()?).end;
        // The line may start inside a quoted text that began above, as in `}' | python sort.py`.
        let after_quote = self.text[start..mention.span.start].find(['\'', '"']).map(|at| start + at + 1);
        let (script, call) = self.call_in(Span::new(start, end), mention)?;
        let lead = self.text.get(self.span(script).start..mention.span.start).unwrap_or_default();
        match after_quote {
            Some(start) if lead.contains(' ') => Some(self.call_in(Span::new(start, end), mention)?.1),
            _ => Some(call),
        }
    }

    /// The command of `line` whose script ends in `mention`, with the script as typed.
    fn call_in(&self, line: Span, mention: &Mention<'_>) -> Option<(&'a str, Call<'a>)> {
        shell::split(&self.text[line]).iter().find_map(|command| {
            let (script, interpreter) = command.script()?;
            let is_it = self.span(script).overlaps(mention.span) && self.span(script).end == mention.span.end;
            is_it.then_some((script, Call { interpreter, has_arguments: command.words.len() > 1 }))
        })
    }
}

/// Each word that ends in `.md`, and the same from the bracket or quote before it, for a name with blanks in it.
fn markdown_names(body: &str) -> impl Iterator<Item = [&str; 2]> {
    memchr::memmem::find_iter(body.as_bytes(), ".md").map(|at| {
        let near = &body[ceil_boundary(body, at.saturating_sub(NEAR))..at + 3];
        let from = |starts: fn(u8) -> bool| &near[near.bytes().rposition(starts).map_or(0, |at| at + 1)..];
        [
            from(|byte| !is_path_byte(byte) && byte != b'%'),
            from(|byte| matches!(byte, b'(' | b'<' | b'`' | b'"' | b'[' | b'\n')),
        ]
    })
}

fn decode(word: &str) -> Cow<'_, str> {
    percent_decode_str(word).decode_utf8_lossy()
}

/// Whether `mention` is tied to the skill's folder. `None` if it is tied to another.
pub(crate) fn is_anchored(mention: &Mention<'_>) -> Option<bool> {
    match mention.base {
        Base::Relative => Some(false),
        Base::SkillFolder | Base::Variable { name: SKILL_DIR, .. } => Some(true),
        Base::Home | Base::Variable { .. } => None,
    }
}

/// Without `.` and `..`. `None` if it leaves the folder that `prefix` lies in.
fn join<'p>(prefix: &str, path: &'p str) -> Option<Cow<'p, str>> {
    if !path.contains("./") {
        return Some(if prefix.is_empty() { path.into() } else { [prefix, path].concat().into() });
    }
    let mut parts = Vec::new();
    for part in prefix.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/").into())
}
