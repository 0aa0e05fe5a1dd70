//! Defects in a value that starts with `[` or `{`.

use super::raw::{RawValue, fold, parse_alone};
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::yaml::{self, Schema};
use crate::text::Edit;

pub(super) fn defect(raw: &RawValue<'_, '_>) -> Option<Defect> {
    let text = raw.meant_source();
    let (whole, bracket) = (raw.span(text), raw.span(&text[..1]));
    let quote = |cause, span, sure| Some(raw.requote(cause, span, text, &fold(text), Applicability::safe_if(sure)));
    // Quoted entries show that a list was meant.
    let has_quoted_entry = text[1..].trim_start().starts_with(['"', '\'']);
    if let Some(document) = parse_alone(raw.source) {
        if !raw.is_text() {
            return None;
        }
        let kind = document.root.get("k")?.kind(Schema::Core);
        return quote(Cause::NotText(kind.noun()), whole, !has_quoted_entry && text.len() > 2);
    }
    let Some(close) = yaml::closing_bracket(text) else {
        if raw.is_words() {
            return quote(Cause::Indicator, bracket, true);
        }
        let repair = Edit::insert(whole.end, if text.starts_with('[') { "]" } else { "}" });
        return Some(Defect::new(Cause::UnclosedBracket, bracket, [repair], Applicability::Unsafe));
    };
    if !raw.is_words()
        && let Some(defect) = raw.stray_after_close(&raw.source[close + 1..])
    {
        return Some(defect);
    }
    // Quotes would turn a list into text, so that is safe only where text is meant.
    let after = text[close + 1..].trim_start();
    if after.starts_with(['[', '{']) {
        quote(Cause::TwoBracketGroups, raw.span(&after[..1]), raw.is_words() || !text.contains([',', '"', '\'']))
    } else if after.is_empty() && !raw.is_words() && text.starts_with('[') {
        Some(broken_list(raw, text))
    } else {
        let is_placeholder = text.starts_with("{{") || !text[..close].contains([',', '"', '\'', ':']);
        let text_follows = after.starts_with(char::is_alphanumeric);
        quote(Cause::Indicator, bracket, raw.is_words() || (is_placeholder && text_follows))
    }
}

/// An inline list whose entries need quotes, or that has a spare comma.
fn broken_list(raw: &RawValue<'_, '_>, text: &str) -> Defect {
    let inner = &text[1..text.len() - 1];
    let entries: Vec<_> =
        inner.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(yaml::write_scalar).collect();
    let repair = Edit::replace(raw.span(text), format!("[{}]", entries.join(", ")));
    // A comma inside quotes or brackets does not end an entry.
    let is_split_rightly = !inner.contains(['"', '\'', '[', '{', '#', '\n']);
    let applicability = if is_split_rightly { Applicability::Safe } else { Applicability::RecoveryOnly };
    Defect::new(Cause::BrokenList, raw.span(text), [repair], applicability)
}
