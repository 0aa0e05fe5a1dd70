//! The one reader of JSON files: marketplaces, plugin manifests, and the files that list hooks and servers.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::memo::Memo;
use super::source::Source;
use crate::fs::{FileSystem, Kind};
use crate::parse::json::{self, Document, Json};
use crate::text::Span;
use crate::text::paths::child;

/// The largest real marketplaces have about one.
pub(crate) const MAX_MANIFEST_MEBIBYTES: usize = 4;
const AGENT_PLUGINS_SCHEMAS: &str = "https://agent-plugins.org/schemas/";

/// A JSON file, parsed with spans even if it is broken. Each agent decides what a syntax error costs.
pub(crate) struct Manifest {
    /// Free of symlinks.
    pub file: Arc<Path>,
    pub source: Source,
    /// `None` if the file is too large, is not UTF-8, or cannot be read.
    pub document: Option<Document>,
}

impl Manifest {
    fn read(files: &dyn FileSystem, file: &Path) -> Self {
        let source = Source::read(files, file).ok();
        let can_parse =
            |source: &&Source| source.source_error.is_none() && source.text.len() <= MAX_MANIFEST_MEBIBYTES << 20;
        let document = source.as_ref().filter(can_parse).map(|source| json::parse(&source.text));
        Self { file: file.into(), source: source.unwrap_or_default(), document }
    }

    /// The object that was written or, after a syntax error, the one that was meant.
    pub(crate) fn object(&self) -> Option<&Json> {
        self.document.as_ref()?.root.as_ref().filter(|root| root.is_object())
    }

    /// The value at a dotted path.
    pub(crate) fn get(&self, path: &str) -> Option<&Json> {
        self.object()?.get(path)
    }

    /// The string at a dotted path.
    pub(crate) fn text(&self, path: &str) -> Option<&str> {
        self.get(path)?.as_str()
    }

    /// The value that has exactly this span.
    pub(crate) fn value_at(&self, span: Span) -> Option<&Json> {
        let mut value = self.document.as_ref()?.root.as_ref()?;
        while value.span != span {
            value = match value.as_list() {
                Some(items) => items.get(items.partition_point(|item| item.span.end <= span.start))?,
                None => &value.members().iter().find(|member| member.value.span.contains(span.start))?.value,
            };
        }
        Some(value)
    }

    /// The span of a top-level key, or else of the opening brace.
    pub(crate) fn key_span(&self, key: &str) -> Span {
        let span_in = |root: &Json| root.member(key).map_or(Span::at(root.span.start, 1), |member| member.key_span);
        self.object().map(span_in).unwrap_or_default()
    }

    /// Whether it is a JSON object with no syntax error and no byte order mark.
    pub(crate) fn is_valid(&self) -> bool {
        let is_json = self.document.as_ref().is_some_and(|document| document.error.is_none());
        is_json && self.object().is_some() && !self.source.text.starts_with(crate::text::BOM)
    }

    /// Whether it names the Agent Plugins schema.
    pub(crate) fn is_standard(&self) -> bool {
        self.text("$schema").is_some_and(|schema| schema.starts_with(AGENT_PLUGINS_SCHEMAS))
    }

    /// A file that is past parsing is taken to have each key that it spells.
    fn has_key(&self, key: &str) -> bool {
        match self.object() {
            Some(object) => object.member(key).is_some(),
            None => self.source.text.contains(&format!("\"{key}\"")),
        }
    }
}

/// The JSON files of one repository, each parsed when it is first asked for.
pub(super) struct Manifests {
    /// Where any agent looks for a marketplace or a plugin's manifest, from the folder that it speaks for.
    pub paths: &'static [&'static str],
    parsed: Memo<OsString, Arc<Manifest>>,
}

impl Manifests {
    pub(super) fn new(paths: &'static [&'static str]) -> Self {
        Self { paths, parsed: Memo::default() }
    }

    /// The same files, of which the `edited` ones are parsed again.
    pub(super) fn without(&self, edited: impl Fn(&Path) -> bool) -> Self {
        Self { paths: self.paths, parsed: self.parsed.without(|file| edited(file.as_ref())) }
    }

    pub(super) fn read(&self, files: &dyn FileSystem, real_file: &Path) -> Arc<Manifest> {
        self.parsed.get(real_file.as_os_str(), || Arc::new(Manifest::read(files, real_file)))
    }

    /// Whether `folder` is a plugin, a marketplace or an extension. `kind_of` looks up its entries.
    pub(super) fn mark(&self, files: &dyn FileSystem, folder: &Path, kind_of: impl Fn(&str) -> Option<Kind>) -> bool {
        let is_marked_by = |path: &&str| {
            let first = path.split_once('/').map_or(*path, |(first, _)| first);
            // A folder such as `.claude-plugin` says so by its name alone.
            let is_for_agents = || self.is_for_agents(files, folder, path, files.kind(&child(folder, path)).ok());
            kind_of(first).is_some() && (first.ends_with("-plugin") || is_for_agents())
        };
        // The manifests in `.claude-plugin` and its like speak for the folder above.
        let holds_manifests = |path: &&str| path.rsplit_once('/').is_some_and(|(holder, _)| folder.ends_with(holder));
        // So do those of an agent that is not modelled, such as `.kimi-plugin/plugin.json`.
        let is_another_agents = || {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with('.') && name.ends_with("-plugin") && kind_of("skills").is_none()
        };
        let is_own_mark = |path: &&str| is_marked_by(path) && (path.contains('/') || !is_another_agents());
        self.paths.iter().any(is_own_mark) && !self.paths.iter().any(holds_manifests)
    }

    /// Whether what `folder` has at `path`, which is of this `kind`, is a file for an agent. Other tools have a `plugin.json` too.
    pub(super) fn is_for_agents(&self, files: &dyn FileSystem, folder: &Path, path: &str, kind: Option<Kind>) -> bool {
        match (kind, path) {
            (Some(Kind::File), "marketplace.json") => {
                let manifest = self.read(files, &child(folder, path));
                let has_sources = |entries: &[Json]| entries.iter().any(|entry| entry.get("source").is_some());
                manifest.has_key("plugins") && manifest.get("plugins").and_then(Json::as_list).is_none_or(has_sources)
            }
            (Some(Kind::File), "plugin.json") => {
                let manifest = self.read(files, &child(folder, path));
                manifest.is_standard() || manifest.has_key("skills") || files.kind(&folder.join("skills")).is_ok()
            }
            (kind, _) => matches!(kind, Some(Kind::File | Kind::Link)),
        }
    }
}
