//! Finds the parts of a plugin other than its skills: subagents, commands, hooks, servers and programs.

use std::path::Path;
use std::sync::Arc;

use super::fault::{FaultId, PathFault, Scope};
use super::paths::{self, PathStyle};
use super::resolver::Resolver;
use super::route::{Part, PartKind};
use crate::fs::Kind;
use crate::parse::json::Json;
use crate::repository::{Found, Manifest, SKILL_FILE, is_skill_file};
use crate::text::paths::{child, normalize, parent, relative};

/// Whether an agent looks into the subfolders of a folder of parts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Flat,
    Any,
}

impl PartKind {
    pub(crate) const ALL: [Self; 7] = [
        Self::Subagent,
        Self::Command,
        Self::OutputStyle,
        Self::Hooks,
        Self::McpServers,
        Self::LspServers,
        Self::Program,
    ];

    /// The key by which a manifest places such parts.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Subagent => "agents",
            Self::Command => "commands",
            Self::OutputStyle => "outputStyles",
            Self::Hooks => "hooks",
            Self::McpServers => "mcpServers",
            Self::LspServers => "lspServers",
            Self::Program => "bin",
        }
    }

    /// Where they lie in a plugin whose manifest does not say.
    pub(crate) fn usual_path(self) -> &'static str {
        match self {
            Self::Subagent | Self::Command | Self::Program => self.key(),
            Self::OutputStyle => "output-styles",
            Self::Hooks => "hooks/hooks.json",
            Self::McpServers => ".mcp.json",
            Self::LspServers => ".lsp.json",
        }
    }

    pub(crate) fn is_json(self) -> bool {
        matches!(self, Self::Hooks | Self::McpServers | Self::LspServers)
    }
}

/// Gathers the parts of the plugin in one folder.
pub(super) struct Parts<'p> {
    root: &'p Path,
    depth: Depth,
    style: PathStyle,
    pub found: Vec<Part>,
    /// The paths for which the agent refuses the plugin.
    pub refusals: Vec<FaultId>,
}

impl<'p> Parts<'p> {
    /// A path that lacks the `./` which `style` demands costs the plugin.
    pub(super) fn new(root: &'p Path, depth: Depth, style: PathStyle) -> Self {
        Self { root, depth, style, found: Vec::new(), refusals: Vec::new() }
    }

    pub(super) fn add_at(&mut self, resolver: &mut Resolver<'_>, kind: PartKind, path: &str) {
        self.found.extend(at(resolver, self.root, path, kind, self.depth));
    }

    pub(super) fn add_usual(&mut self, resolver: &mut Resolver<'_>, kind: PartKind) {
        self.add_at(resolver, kind, kind.usual_path());
    }

    /// Adds what the manifest's key for `kind` names or, without that key, what lies in the usual place.
    pub(super) fn add_declared_or_usual(
        &mut self,
        resolver: &mut Resolver<'_>,
        kind: PartKind,
        manifest: Option<&Arc<Manifest>>,
    ) {
        match manifest.and_then(|manifest| Some((manifest, manifest.get(kind.key())?))) {
            Some((manifest, value)) => self.add_declared(resolver, kind, manifest, value),
            None => self.add_usual(resolver, kind),
        }
    }

    /// Adds what `value`, the value of the key for `kind` in a manifest or an entry, names.
    pub(super) fn add_declared(
        &mut self,
        resolver: &mut Resolver<'_>,
        kind: PartKind,
        manifest: &Arc<Manifest>,
        value: &Json,
    ) {
        for item in value.one_or_many() {
            match item.as_str() {
                Some(path) => self.add_checked(resolver, kind, manifest, item, path),
                // Commands may be a map from each name to its settings.
                None => {
                    for path in item.members().iter().filter_map(|member| member.value.text("source")) {
                        self.add_at(resolver, kind, path);
                    }
                }
            }
        }
    }

    fn add_checked(
        &mut self,
        resolver: &mut Resolver<'_>,
        kind: PartKind,
        manifest: &Manifest,
        item: &Json,
        path: &str,
    ) {
        let followed = paths::follow(resolver, self.root, path, self.style);
        let inside =
            followed.found.as_ref().filter(|found| found.path.starts_with(self.root) && found.path != self.root);
        let mut parts = match (followed.fault, inside) {
            (None, _) => at(resolver, self.root, path, kind, self.depth),
            (Some(_), Some(meant)) => below(resolver, meant, &meant.path, kind, self.depth),
            (Some(_), None) => Vec::new(),
        };
        let is_refused = self.style.needs_dot && !path.starts_with("./");
        let followed = paths::Followed { fault: followed.fault.or(is_refused.then_some(PathFault::NoDot)), ..followed };
        if let Some(problem) = followed.problem(self.root, false, is_refused.then_some(kind.key())) {
            // Generated manifests name the usual folder even for a plugin that has no such parts.
            let is_empty_default = parts.is_empty() && normalize(path.as_ref()).ends_with(kind.usual_path());
            let scope = match path {
                _ if is_refused => Scope::Plugin,
                _ if is_empty_default => Scope::Path,
                _ => Scope::Part,
            };
            let fault = resolver.route.add_fault(problem.at(&manifest.file, item.span), scope);
            self.refusals.extend(is_refused.then_some(fault));
            parts.iter_mut().for_each(|part| part.blocked_by.push(fault));
        }
        self.found.extend(parts);
    }

    /// The faults of the paths that lack their `./`, in a manifest that the agent validates and then does not use.
    pub(super) fn check_spelling(
        mut self,
        resolver: &mut Resolver<'_>,
        kinds: &[PartKind],
        manifest: &Manifest,
    ) -> Vec<FaultId> {
        for &kind in kinds {
            for item in manifest.get(kind.key()).map_or(&[][..], Json::one_or_many) {
                if let Some(path) = item.as_str().filter(|path| !path.starts_with("./")) {
                    self.add_checked(resolver, kind, manifest, item, path);
                }
            }
        }
        self.refusals
    }

    /// Each part once, though a manifest may name the usual place again.
    pub(super) fn finish(mut self) -> Arc<[Part]> {
        let place = |part: &Part| (part.kind, part.seen_as.clone(), part.inline);
        self.found.sort_by_cached_key(|part| (place(part), part.blocked_by.len()));
        self.found.dedup_by_key(|part| place(part));
        self.found.into()
    }
}

/// The parts that a clone has at `path`, which names one file or a folder of them inside `root`.
pub(super) fn at(resolver: &mut Resolver<'_>, root: &Path, path: &str, kind: PartKind, depth: Depth) -> Vec<Part> {
    let Some(found) = resolver.cloned(root, path) else { return Vec::new() };
    let seen_as = normalize(&root.join(path));
    if !seen_as.starts_with(root) || seen_as == root {
        return Vec::new();
    }
    if !kind.is_json() {
        return below(resolver, &found, &seen_as, kind, depth);
    }
    let json_part = |source: Arc<Manifest>| Part { source: Some(source), ..part(kind, &found.path, &seen_as, path) };
    resolver.manifest(root, path).map(json_part).into_iter().collect()
}

/// The files in a folder of parts, or the one file that `start` is.
fn below(resolver: &Resolver<'_>, start: &Found, seen_as: &Path, kind: PartKind, depth: Depth) -> Vec<Part> {
    let tree = resolver.tree;
    let is_wanted = |file: &Path| {
        kind == PartKind::Program || file.extension().is_some_and(|it| it == "md") && !is_skill_file(file)
    };
    if start.kind != Kind::Folder {
        let name = seen_as.file_name().unwrap_or_default().to_string_lossy();
        return Vec::from_iter(is_wanted(seen_as).then(|| part(kind, &start.path, seen_as, &name)));
    }
    let keep = |path: &Path, entry| match entry {
        Kind::Folder => {
            depth == Depth::Any && tree.listing(path).kind_of(SKILL_FILE).is_none() && tree.is_in_clone(path)
        }
        _ => is_wanted(path),
    };
    let of_file = |file: &Path| {
        let name = relative(file, &start.path);
        let real =
            resolver.cloned(parent(file)?, file.file_name()?.to_str()?).filter(|real| real.kind == Kind::File)?;
        Some(part(kind, &real.path, &child(seen_as, &name), &name))
    };
    tree.files_below(&start.path, keep).iter().filter_map(|file| of_file(file)).collect()
}

/// Hooks or servers that are written inside a manifest.
pub(super) fn inline(kind: PartKind, manifest: &Arc<Manifest>, value: &Json) -> Part {
    Part {
        source: Some(manifest.clone()),
        inline: Some(value.span),
        ..part(kind, &manifest.file, &manifest.file, kind.key())
    }
}

fn part(kind: PartKind, file: &Path, seen_as: &Path, name: &str) -> Part {
    let name = name.strip_suffix(".md").unwrap_or(name).to_owned();
    Part { kind, file: file.into(), seen_as: seen_as.into(), name, source: None, inline: None, blocked_by: Vec::new() }
}
