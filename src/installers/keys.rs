//! Holds a manifest to an agent's demands: its syntax, and a table of its keys.

use super::fault::{FaultId, Problem, Scope};
use super::route::Route;
use super::schema::Key;
use crate::parse::json::Json;
use crate::repository::{Manifest, SourceError};
use crate::text::spelling::nearest;
use crate::text::{BOM, Span};

/// The opening brace or bracket of a value.
pub(super) fn opening(value: &Json) -> Span {
    Span::at(value.span.start, 1)
}

/// For an agent that refuses a byte order mark as well.
pub(super) fn check_plain_json(route: &mut Route, manifest: &Manifest, scope: Scope) -> Vec<FaultId> {
    add_faults(route, manifest, syntax_problems(manifest), scope)
}

/// Requires a JSON object, after any byte order mark.
pub(super) fn check_json(route: &mut Route, manifest: &Manifest, scope: Scope) -> Option<FaultId> {
    Some(route.add_fault(Problem::NotJson.at(&manifest.file, syntax_error(manifest)?), scope))
}

pub(super) fn syntax_problems(manifest: &Manifest) -> Vec<(Problem, Span)> {
    let text = &manifest.source.text;
    let has_bom = text.starts_with(BOM) && manifest.document.is_some();
    let bom = has_bom.then(|| (Problem::ByteOrderMark, Span::char_at(text, 0)));
    bom.into_iter().chain(syntax_error(manifest).map(|span| (Problem::NotJson, span))).collect()
}

fn syntax_error(manifest: &Manifest) -> Option<Span> {
    Some(match (manifest.source.source_error, &manifest.document) {
        (Some(SourceError::NotUtf8 { offset, .. }), _) => Span::char_at(&manifest.source.text, offset),
        (_, None) => Span::default(),
        (_, Some(document)) => match &document.error {
            Some(error) => error.span,
            None => opening(document.root.as_ref().filter(|root| !root.is_object())?),
        },
    })
}

pub(super) fn add_faults(
    route: &mut Route,
    manifest: &Manifest,
    problems: Vec<(Problem, Span)>,
    scope: Scope,
) -> Vec<FaultId> {
    let mut ids: Vec<_> =
        problems.into_iter().map(|(problem, span)| route.add_fault(problem.at(&manifest.file, span), scope)).collect();
    ids.dedup();
    ids
}

/// `object` is the manifest's root, or an entry in it.
pub(super) fn check_keys(
    route: &mut Route,
    manifest: &Manifest,
    object: &Json,
    keys: &[Key],
    scope: Scope,
) -> Vec<FaultId> {
    add_faults(route, manifest, keys.iter().flat_map(|key| key_problems(object, *key)).collect(), scope)
}

pub(super) fn key_problems(object: &Json, key: Key) -> Vec<(Problem, Span)> {
    let Some(value) = object.get(key.name()) else {
        if !key.required {
            return Vec::new();
        }
        let holder = key.name().rsplit_once('.').map_or(Some(object), |(parent, _)| object.get(parent));
        let holder = holder.filter(|holder| holder.is_object());
        return Vec::from_iter(holder.map(|holder| (Problem::MissingKey(key), opening(holder))));
    };
    let values = if key.path.ends_with(".*") { value.one_or_many() } else { std::slice::from_ref(value) };
    let refused = values.iter().filter(|value| !((key.shape.accepts)(value) || key.nullable && value.is_null()));
    refused.map(|value| (Problem::RefusedValue(key), value.span)).collect()
}

/// For an agent that refuses an object in which a key that it reads is there twice.
pub(super) fn check_repeats(
    route: &mut Route,
    manifest: &Manifest,
    object: &Json,
    keys: &[Key],
    scope: Scope,
) -> Vec<FaultId> {
    add_faults(route, manifest, repeated_keys(object, keys), scope)
}

pub(super) fn repeated_keys(object: &Json, keys: &[Key]) -> Vec<(Problem, Span)> {
    let repeat = |key: &Key| {
        let second = object.members().iter().filter(|member| member.key == key.path).nth(1)?;
        Some((Problem::RepeatedKey(key.path), second.key_span))
    };
    keys.iter().filter_map(repeat).collect()
}

/// For an agent that refuses an object with any key but these.
pub(super) fn unknown_keys(object: &Json, keys: &[Key]) -> Vec<(Problem, Span)> {
    let unknown = object.members().iter().filter(|member| keys.iter().all(|key| key.path != member.key));
    let absent = || keys.iter().map(|key| key.path).filter(|key| object.member(key).is_none());
    unknown.map(|member| (Problem::UnknownKey { meant: nearest(&member.key, absent()) }, member.key_span)).collect()
}
