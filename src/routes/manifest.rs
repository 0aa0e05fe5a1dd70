//! One JSON manifest, and what a target has against it.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::delivery::Delivery;
use super::snapshot::Snapshot;
use super::{Cause, CauseId, CauseKind, Extent};
use crate::fs::Kind;
use crate::parse::json::{self, Document, Json};
use crate::skill::{Source, SourceError};
use crate::targets::model::plugins::STANDARD_SCHEMAS;
use crate::targets::model::schema::Key;
use crate::text::words::{code, quoted, shorten};
use crate::text::{BOM, Edit, Span};

/// The largest real marketplaces have about one.
const MAX_MEBIBYTES: usize = 4;

pub(super) struct Manifest {
    pub file: Arc<Path>,
    source: Arc<Source>,
    /// `None` if it is too large, not UTF-8, or cannot be read.
    document: Option<Document>,
}

/// Where in a manifest to show a cause that has no text of its own.
#[derive(Clone)]
pub(super) struct Anchor {
    pub file: Arc<Path>,
    pub span: Span,
    /// Whether the manifest can name more folders under `skills`.
    pub takes_list: bool,
}

impl Anchor {
    pub(super) fn place(&self, cause: Cause) -> Cause {
        Cause { file: self.file.clone(), ..cause.at(self.span) }
    }

    pub(super) fn cause(&self, kind: CauseKind, problem: impl Into<String>, help: impl Into<String>) -> Cause {
        Cause::new(kind, &self.file, problem, help).at(self.span)
    }
}

impl Snapshot<'_> {
    pub(super) fn manifest(&mut self, folder: &Path, path: &str) -> Option<Rc<Manifest>> {
        let file = self.files.follow(folder, path).filter(|found| found.kind == Kind::File)?.path;
        let (sources, tree) = (self.sources, self.files.tree);
        let open = || {
            if !tree.is_in_clone(&file) {
                return None;
            }
            let source = sources.open(tree, &file).ok();
            let parsed = source
                .as_ref()
                .filter(|source| source.source_error.is_none() && source.text.len() <= MAX_MEBIBYTES << 20);
            let document = parsed.map(|source| json::parse(&source.text));
            Some(Rc::new(Manifest { file: file.as_path().into(), source: source.unwrap_or_default(), document }))
        };
        self.manifests.entry(file.clone().into()).or_insert_with(open).clone()
    }
}

impl Manifest {
    /// The object that was written, or meant.
    pub(super) fn object(&self) -> Option<&Json> {
        self.document.as_ref()?.root.as_ref().filter(|root| root.is_object())
    }

    pub(super) fn get(&self, path: &str) -> Option<&Json> {
        self.object()?.get(path)
    }

    pub(super) fn text(&self, span: Span) -> &str {
        &self.source.text.as_str()[span]
    }

    pub(super) fn is_plain_json(&self) -> bool {
        self.syntax_faults(false).is_empty()
    }

    /// Whether it names the Agent Plugins schema.
    pub(super) fn is_standard(&self) -> bool {
        self.get("$schema").and_then(Json::as_str).is_some_and(|schema| schema.starts_with(STANDARD_SCHEMAS))
    }

    /// At `key`, or else at the opening brace.
    pub(super) fn anchor(&self, key: &str, takes_list: bool) -> Anchor {
        let span = self
            .object()
            .map_or(Span::default(), |root| root.member(key).map_or(opening(root), |member| member.key_span));
        Anchor { file: self.file.clone(), span, takes_list }
    }

    pub(super) fn cause(
        &self,
        kind: CauseKind,
        span: Span,
        problem: impl Into<String>,
        help: impl Into<String>,
    ) -> Cause {
        Cause::new(kind, &self.file, problem, help).at(span)
    }

    pub(super) fn syntax_faults(&self, takes_bom: bool) -> Vec<Cause> {
        let fault = |span, problem: &str, help: &str| self.cause(CauseKind::Syntax, span, problem, help);
        let text = &self.source.text;
        if let Some(SourceError::NotUtf8 { offset, .. }) = self.source.source_error {
            return vec![fault(Span::char_at(text, offset), "The manifest is not UTF-8", "Save it as UTF-8.")];
        }
        let Some(document) = &self.document else {
            let problem =
                format!("The manifest cannot be read, or is over {MAX_MEBIBYTES} MiB, so what it ships is not known");
            return vec![fault(Span::default(), &problem, "Make it a readable file below that size.")];
        };
        let mut faults = Vec::new();
        if text.starts_with(BOM) && !takes_bom {
            let bom = Span::char_at(text, 0);
            let cause = fault(bom, "The manifest starts with a byte order mark", "Save it as UTF-8 without one.");
            faults.push(cause.about("bom").fix("remove the byte order mark", [Edit::delete(bom)]));
        }
        if let Some(error) = &document.error {
            let problem = format!("This is not valid JSON: {}", error.what);
            faults.push(match error.trailing_commas.as_slice() {
                [] => fault(error.span, &problem, "Correct the syntax."),
                commas => fault(error.span, &problem, "Remove the comma.")
                    .fix("remove the trailing comma", commas.iter().copied().map(Edit::delete)),
            });
        } else if let Some(root) = document.root.as_ref().filter(|root| !root.is_object()) {
            faults.push(fault(opening(root), "The manifest is not a JSON object", "Put its keys between `{` and `}`."));
        }
        faults
    }

    /// Each way in which `object`, a part of this manifest, fails `key`.
    fn key_faults(&self, object: &Json, key: &Key) -> Vec<Cause> {
        let (path, is_each) = key.path.strip_suffix(".*").map_or((key.path, false), |path| (path, true));
        let kind = if key.is_switch { CauseKind::Intended } else { CauseKind::Field };
        let Some(value) = object.get(path) else {
            let holder = path.rsplit_once('.').map_or(Some(object), |(parent, _)| object.get(parent));
            let Some(holder) = holder.filter(|holder| key.required && holder.is_object()) else { return Vec::new() };
            let name = path.rsplit('.').next().unwrap_or(path);
            let help = match (key.shape.instead)("") {
                Some(value) => format!("Add `\"{name}\": {value}`."),
                None => format!("Add `\"{name}\"`."),
            };
            return vec![self.cause(kind, opening(holder), format!("`{path}` is missing"), help).about(path)];
        };
        let values = if is_each { value.one_or_many() } else { std::slice::from_ref(value) };
        let fault = |value: &Json| {
            let written = self.text(value.span);
            let problem = match value.as_str().filter(|_| !key.is_switch && !is_each) {
                Some(text) => format!("`{path}` is {}, and {}", quoted(text), key.shape.demand),
                None => format!("`{path}` {}", key.shape.demand),
            };
            let Some(instead) = (key.shape.instead)(written) else {
                let help = if key.required { "Correct the value." } else { "Correct the value, or remove the key." };
                return self.cause(kind, value.span, problem, help).about(path);
            };
            let cause =
                self.cause(kind, value.span, problem, format!("Write {}.", code(&shorten(&instead)))).about(path);
            if instead.strip_prefix("\"./") != written.strip_prefix('"') || !written.starts_with('"') {
                return cause;
            }
            cause.fix("add `./`", [Edit::insert(value.span.start + 1, "./")])
        };
        values
            .iter()
            .filter(|value| !((key.shape.accepts)(value) || (key.nullable && value.is_null())))
            .map(fault)
            .collect()
    }
}

pub(super) fn opening(value: &Json) -> Span {
    Span::at(value.span.start, 1)
}

impl Delivery<'_, '_> {
    pub(super) fn check_syntax(&mut self, manifest: &Manifest, takes_bom: bool, extent: Extent) -> Vec<CauseId> {
        manifest.syntax_faults(takes_bom).into_iter().map(|fault| self.object(fault, extent)).collect()
    }

    pub(super) fn check_keys(
        &mut self,
        manifest: &Manifest,
        object: &Json,
        keys: &[Key],
        extent: Extent,
    ) -> Vec<CauseId> {
        let faults = keys.iter().flat_map(|key| manifest.key_faults(object, key));
        let mut causes: Vec<_> = faults.map(|fault| self.object(fault, extent)).collect();
        causes.dedup();
        causes
    }

    pub(super) fn check_repeats(
        &mut self,
        manifest: &Manifest,
        object: &Json,
        keys: &[Key],
        extent: Extent,
    ) -> Vec<CauseId> {
        let mut causes = Vec::new();
        for key in keys {
            if let Some(second) = object.members().iter().filter(|member| member.key == key.path).nth(1) {
                let problem = format!("`{}` is there twice", key.path);
                causes.push(
                    self.object(
                        manifest.cause(CauseKind::Field, second.key_span, problem, "Remove one of them."),
                        extent,
                    ),
                );
            }
        }
        causes
    }
}
