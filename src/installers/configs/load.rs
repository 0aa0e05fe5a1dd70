//! Finds a plugin's hooks and servers, and records what the agent has against them.

use std::path::Path;
use std::sync::Arc;

use super::scripts::{Launcher, Scripts};
use super::verdict::{Refusal, Verdict};
use crate::fs::Kind;
use crate::installers::fault::{ConfigKind, ConfigProblem, FaultId, PathFault, Problem, Scope};
use crate::installers::keys::{opening, syntax_problems};
use crate::installers::parts::{self, Depth, Parts};
use crate::installers::paths::{self, PathStyle};
use crate::installers::resolver::Resolver;
use crate::installers::route::{MAX_BLOCKERS, Part, PartKind};
use crate::parse::json::Json;
use crate::repository::Manifest;
use crate::text::BOM;
use crate::text::paths::normalize;
use crate::text::spelling::nearest_within;

/// How one agent reads one kind of part.
pub(in crate::installers) struct Format {
    pub kind: PartKind,
    /// Both are given an object.
    pub read_file: for<'j> fn(&'j Json) -> Verdict<'j>,
    pub read_inline: for<'j> fn(&'j Json) -> Verdict<'j>,
    pub launcher: Launcher,
}

impl Format {
    pub(in crate::installers) fn problem(&self, problem: ConfigProblem) -> Problem {
        let kind = match self.kind {
            PartKind::Hooks => ConfigKind::Hooks,
            PartKind::LspServers => ConfigKind::LspServers,
            _ => ConfigKind::McpServers,
        };
        Problem::Config(kind, problem)
    }
}

/// What came of a value by which a manifest places hooks or servers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::installers) enum Placed {
    Read,
    /// The agent cannot use the value, whatever files there are.
    Malformed,
    /// The path is well-formed, and no file is there.
    Missing,
}

/// Gathers the hooks and servers of the plugin in one folder.
pub(in crate::installers) struct Configs<'p> {
    root: &'p Path,
    /// The `userConfig` that commands may refer to.
    pub options: Option<&'p Json>,
    found: Vec<Part>,
    refusals: Vec<FaultId>,
}

impl<'p> Configs<'p> {
    pub(in crate::installers) fn new(root: &'p Path) -> Self {
        Self { root, options: None, found: Vec::new(), refusals: Vec::new() }
    }

    /// Hands over the parts, and the faults that cost the plugin.
    pub(in crate::installers) fn add_to(mut self, parts: &mut Parts<'_>) {
        parts.found.append(&mut self.found);
        parts.refusals.append(&mut self.refusals);
    }

    /// Reads the first of these files that a clone has, and returns its path.
    pub(in crate::installers) fn add_first<'a>(
        &mut self,
        resolver: &mut Resolver<'_>,
        format: &Format,
        paths: &[&'a str],
    ) -> Option<&'a str> {
        let find =
            |&path: &&'a str| Some((path, parts::at(resolver, self.root, path, format.kind, Depth::Flat).pop()?));
        let (path, part) = paths.iter().find_map(find)?;
        self.read(resolver, format, part);
        Some(path)
    }

    /// Reads an object in a manifest, or the file that a string there names.
    pub(in crate::installers) fn add_placed(
        &mut self,
        resolver: &mut Resolver<'_>,
        format: &Format,
        (manifest, value): (&Arc<Manifest>, &Json),
        style: PathStyle,
    ) -> Placed {
        let Some(path) = value.as_str() else {
            let is_accepted = self.read(resolver, format, parts::inline(format.kind, manifest, value));
            return if is_accepted { Placed::Read } else { Placed::Malformed };
        };
        let mut followed = paths::follow(resolver, self.root, path, style);
        if followed.fault.is_none() && followed.found.as_ref().is_some_and(|found| found.kind != Kind::File) {
            followed = paths::Followed { found: None, fault: Some(PathFault::IsFolder) };
        }
        let Some(problem) = followed.problem(self.root, false, None) else {
            self.add_first(resolver, format, &[path]);
            return Placed::Read;
        };
        let is_malformed = style.refuses(path) || self.names(path, "");
        resolver.route.add_fault(problem.at(&manifest.file, value.span), Scope::Part);
        if is_malformed { Placed::Malformed } else { Placed::Missing }
    }

    /// Whether a manifest's value names nothing but the usual file, which an agent reads without it too.
    pub(in crate::installers) fn is_redundant(&self, resolver: &Resolver<'_>, format: &Format, value: &Json) -> bool {
        let usual = format.kind.usual_path();
        let is_usual = |path: &str| self.names(path, usual) && resolver.cloned(self.root, usual).is_some();
        value.is_null()
            || value
                .one_or_many()
                .iter()
                .all(|item| item.as_str().is_some_and(|path| path.is_empty() || is_usual(path)))
    }

    /// The value of the key for `format` in a manifest or an entry. A misspelt key, which is ignored, is a fault.
    pub(in crate::installers) fn value_in<'j>(
        &self,
        resolver: &mut Resolver<'_>,
        format: &Format,
        (manifest, holder): (&Manifest, &'j Json),
    ) -> Option<&'j Json> {
        let meant = format.kind.key();
        if let Some(value) = holder.get(meant) {
            return Some(value);
        }
        // `books` and `looks` are words of their own.
        let is_typo = |key: &str| {
            key.get(..1).is_some_and(|first| first.eq_ignore_ascii_case(&meant[..1]))
                && nearest_within(key, 1, [meant]).is_some()
        };
        let typo = holder.members().iter().find(|member| is_typo(&member.key))?;
        if !self.is_redundant(resolver, format, &typo.value) {
            let problem = format.problem(ConfigProblem::WrongWrapper { meant });
            resolver.route.add_fault(problem.at(&manifest.file, typo.key_span), Scope::Part);
        }
        None
    }

    /// Under the Agent Plugins standard, an agent reads only the file at `path`, and passes over the usual one.
    pub(in crate::installers) fn add_standard(
        &mut self,
        resolver: &mut Resolver<'_>,
        format: &Format,
        manifest: &Manifest,
        path: &'static str,
    ) {
        let kind = format.kind;
        // Under `extensions`, a manifest may hand the usual file to some other tool.
        let extensions = manifest.get("extensions").map_or(&[][..], Json::members);
        if self.add_first(resolver, format, &[path]).is_some()
            || extensions.iter().any(|it| it.value.get(kind.key()).is_some())
        {
            return;
        }
        if let Some(usual) = resolver.manifest(self.root, kind.usual_path()) {
            let span = usual.object().map(opening).unwrap_or_default();
            let problem = format.problem(ConfigProblem::ReadsInstead { path });
            resolver.route.add_fault(problem.at(&usual.file, span), Scope::Part);
        }
    }

    /// Whether two paths from the plugin's folder are the same but for their spelling.
    fn names(&self, path: &str, other: &str) -> bool {
        normalize(&self.root.join(path)) == normalize(&self.root.join(other))
    }

    /// Adds the part, and returns whether the agent gets anything from it.
    fn read(&mut self, resolver: &mut Resolver<'_>, format: &Format, mut part: Part) -> bool {
        // Many entries, or many items of one list, may lead to one file.
        let key = part.inline.is_none().then(|| (part.kind, self.root.to_owned(), part.file.clone()));
        part.blocked_by = match key.as_ref().and_then(|key| resolver.configs.get(key)) {
            Some(known) => known.clone(),
            None => self.judge(resolver, format, &part),
        };
        resolver.configs.extend(key.map(|key| (key, part.blocked_by.clone())));
        let costs_plugin = |fault: &&FaultId| resolver.route.scopes.get(fault) == Some(&Scope::Plugin);
        self.refusals.extend(part.blocked_by.iter().filter(costs_plugin));
        let is_accepted = part.blocked_by.is_empty();
        self.found.push(part);
        is_accepted
    }

    /// Records each fault in the part, and returns those that cost all of it, the widest first.
    fn judge(&self, resolver: &mut Resolver<'_>, format: &Format, part: &Part) -> Vec<FaultId> {
        let Some(source) = &part.source else { return Vec::new() };
        let read = if part.inline.is_some() { format.read_inline } else { format.read_file };
        let mut verdict = part.json().map(read).unwrap_or_default();
        let scripts = Scripts { resolver, root: self.root, part, launcher: &format.launcher, options: self.options };
        let failures: Vec<_> = verdict.commands.iter().flat_map(|command| scripts.check(command)).collect();
        verdict.refusals.extend(failures);

        let syntax = if part.inline.is_none() { syntax_problems(source) } else { Vec::new() };
        // The agent never sees what is in a file that it cannot parse, so nothing there costs more than the file.
        let widest = if syntax.is_empty() { Scope::Plugin } else { Scope::Part };
        syntax.into_iter().for_each(|(problem, span)| verdict.refuse(problem, span, Scope::Part));
        if part.inline.is_none() && !verdict.refusals.is_empty() && is_placeholder(source) {
            let span = source.document.as_ref().and_then(|it| it.root.as_ref()).map(opening).unwrap_or_default();
            let problem = ConfigProblem::Placeholder { is_for_hooks: format.kind == PartKind::Hooks };
            verdict.refusals = vec![Refusal { problem, span, scope: Scope::Nothing }];
        }
        verdict.refusals.sort_by_key(|refusal| (refusal.scope, refusal.span.start));

        let mut blocked_by = Vec::new();
        for Refusal { problem, span, scope } in verdict.refusals {
            let fault = format.problem(problem).at(&source.file, span);
            let fault = resolver.route.add_fault(fault, scope.max(widest));
            blocked_by.extend((scope <= Scope::Part && blocked_by.len() < MAX_BLOCKERS).then_some(fault));
        }
        blocked_by
    }
}

/// Whether a file is blank, `{}` or `[]`. An agent may complain of it, but there is nothing in it to lose.
fn is_placeholder(file: &Manifest) -> bool {
    let document = file.document.as_ref().filter(|_| file.source.source_error.is_none());
    document.is_some_and(|document| match &document.root {
        Some(root) => root.is_empty() && document.error.is_none(),
        None => file.source.text.trim_start_matches(BOM).trim().is_empty(),
    })
}
