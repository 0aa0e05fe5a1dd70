//! Holds a manifest to an agent's demands: its syntax, and a table of its keys.

use super::fault::{Fault, FaultId, Problem, Scope};
use super::route::Route;
use super::schema::Key;
use crate::parse::json::Json;
use crate::repository::{Manifest, SourceError};
use crate::text::{BOM, Span};

/// The opening brace or bracket of a value.
pub(super) fn opening(value: &Json) -> Span {
    Span::at(value.span.start, 1)
}

/// For an agent that refuses a byte order mark as well.
pub(super) fn check_plain_json(route: &mut Route, manifest: &Manifest, scope: Scope) -> Vec<FaultId> {
    let text = &manifest.source.text;
    let has_bom = text.starts_with(BOM) && manifest.document.is_some();
    let bom =
        has_bom.then(|| route.add_fault(Problem::ByteOrderMark.at(&manifest.file, Span::char_at(text, 0)), scope));
    bom.into_iter().chain(check_json(route, manifest, scope)).collect()
}

/// Requires a JSON object, after any byte order mark.
pub(super) fn check_json(route: &mut Route, manifest: &Manifest, scope: Scope) -> Option<FaultId> {
    let span = match (manifest.source.source_error, &manifest.document) {
        (Some(SourceError::NotUtf8 { offset, .. }), _) => Span::char_at(&manifest.source.text, offset),
        (_, None) => Span::default(),
        (_, Some(document)) => match &document.error {
            Some(error) => error.span,
            None => opening(document.root.as_ref().filter(|root| !root.is_object())?),
        },
    };
    Some(route.add_fault(Problem::NotJson.at(&manifest.file, span), scope))
}

/// `object` is the manifest's root, or an entry in it.
pub(super) fn check_keys(
    route: &mut Route,
    manifest: &Manifest,
    object: &Json,
    keys: &[Key],
    scope: Scope,
) -> Vec<FaultId> {
    let faults = keys.iter().flat_map(|key| key_faults(manifest, object, *key));
    let mut ids: Vec<_> = faults.map(|fault| route.add_fault(fault, scope)).collect();
    ids.dedup();
    ids
}

fn key_faults(manifest: &Manifest, object: &Json, key: Key) -> Vec<Fault> {
    let Some(value) = object.get(key.name()) else {
        let holder = key.name().rsplit_once('.').map_or(Some(object), |(parent, _)| object.get(parent));
        let holder = holder.filter(|holder| key.required && holder.is_object());
        return Vec::from_iter(holder.map(|holder| Problem::MissingKey(key).at(&manifest.file, opening(holder))));
    };
    let values = if key.path.ends_with(".*") { value.one_or_many() } else { std::slice::from_ref(value) };
    let refused = values.iter().filter(|value| !((key.shape.accepts)(value) || key.nullable && value.is_null()));
    refused.map(|value| Problem::RefusedValue(key).at(&manifest.file, value.span)).collect()
}

/// For an agent that refuses an object in which a key that it reads is there twice.
pub(super) fn check_repeats(
    route: &mut Route,
    manifest: &Manifest,
    object: &Json,
    keys: &[Key],
    scope: Scope,
) -> Vec<FaultId> {
    let repeat = |key: &Key| {
        let second = object.members().iter().filter(|member| member.key == key.path).nth(1)?;
        Some(Problem::RepeatedKey(key.path).at(&manifest.file, second.key_span))
    };
    keys.iter().filter_map(repeat).map(|fault| route.add_fault(fault, scope)).collect()
}
