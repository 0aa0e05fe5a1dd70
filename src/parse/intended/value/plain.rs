//! Defects in a value without quotes or brackets.

use super::raw::{RawValue, fold, parse_alone};
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::hash::LoneHash;
use crate::parse::keys::{hash_word, hashes, is_block_indicator, mapping_colon};
use crate::parse::prose::ends_in_closing_tag;
use crate::parse::yaml::{Schema, Type};
use crate::text::{Edit, Span, line_at, newline};

pub(super) fn defect(raw: &RawValue<'_, '_>) -> Option<Defect> {
    let text = raw.meant_source();
    let first = text.chars().next()?;
    if matches!(first, '&' | '*' | '!') && is_deliberate_property(raw, text) {
        return None;
    }
    let (word, rest) = text.split_at(word_length(text));
    if word.len() > 1 && is_block_indicator(word) && word.ends_with(['-', '+']) && !rest.is_empty() {
        // Nobody starts a sentence with `>-`: the text was meant to be a block's.
        let meant = fold(rest.trim_start());
        return Some(raw.requote(Cause::Indicator, raw.span(&word[..1]), text, &meant, Applicability::Unsafe));
    }
    let Some((cause, part)) = cause(raw, text) else { return valid_text(raw, text) };
    let may_be_comment = hash_in_sentence(raw, text).is_some_and(|at| raw.lone_hash(at) != LoneHash::Text);
    if cause == Cause::UnindentedLine && text.lines().skip(1).any(ends_in_closing_tag) {
        return Some(Defect::new(cause, part, [as_block(raw, text)], Applicability::Safe));
    }
    // An anchor that nothing uses, going by its name: `&d`, `&desc` or `&id001`.
    let is_anchor_name = |name: &str| {
        (1..=2).contains(&name.len())
            || name.contains(|c: char| c.is_ascii_digit() || "-_".contains(c))
            || (!name.is_empty() && raw.key.starts_with(name))
    };
    let may_be_anchor = word.strip_prefix('&').is_some_and(is_anchor_name);
    // A block whose first line has a stray character.
    let may_be_block = matches!(first, '|' | '>') && word.chars().count() <= 3 && rest.starts_with(['\r', '\n']);
    // A nested entry that has lost its line break, and kept its indentation.
    let may_be_entry = cause == Cause::Colon && !raw.top_level && text.lines().any(|line| line.trim().contains("  "));
    let sure = !(may_be_anchor || may_be_entry || may_be_block || may_be_comment || raw.has_doubtful_comment(text));
    Some(raw.requote(cause, part, text, &fold(text), Applicability::safe_if(sure)))
}

/// For text whose line breaks matter.
fn as_block(raw: &RawValue<'_, '_>, text: &str) -> Edit {
    let (file, span) = (raw.header.text, raw.span(text));
    let indent = line_at(file, span.start).indent();
    let mut block = "|-".to_owned();
    for line in text.lines() {
        block.push_str(newline(file));
        if !line.trim().is_empty() {
            block.extend([indent, "  ", line]);
        }
    }
    Edit::replace(span, block)
}

fn cause(raw: &RawValue<'_, '_>, text: &str) -> Option<(Cause, Span)> {
    let word_at = |at: usize| raw.span(&text[at..at + word_length(&text[at..])]);
    let stands_alone = word_length(text) == 1;
    if text.starts_with('#') {
        return Some((Cause::Hash, word_at(0)));
    } else if text.starts_with(['&', '*', '!', '@', '`', '%', ',', ']', '}', '|', '>'])
        || (stands_alone && text.starts_with(['-', '?', ':']))
    {
        return Some((Cause::Indicator, raw.span(&text[..1])));
    } else if let Some(line) = raw.unindented {
        return Some((Cause::UnindentedLine, line));
    }
    if let Some(at) = hash_in_sentence(raw, text).filter(|&at| mapping_colon(&text[..at]).is_none()) {
        return Some((Cause::Hash, raw.span(&raw.source[at..])));
    }
    let hash = hash_word(text);
    match (mapping_colon(text), hash) {
        (Some(colon), _) if hash.is_none_or(|hash| colon < hash) => {
            Some((Cause::Colon, raw.span(&text[colon..=colon])))
        }
        (_, Some(hash)) if raw.is_shown() => Some((Cause::Hash, word_at(hash))),
        _ => None,
    }
}

/// The first `#` of `text`, if it stands alone on the last line and is meant as text all the same.
fn hash_in_sentence(raw: &RawValue<'_, '_>, text: &str) -> Option<usize> {
    hashes(text).next().filter(|&at| hash_word(text) != Some(at) && !text[at..].contains('\n') && raw.is_shown())
}

/// YAML reads the value, but perhaps not as text, or not all of it.
fn valid_text(raw: &RawValue<'_, '_>, text: &str) -> Option<Defect> {
    if !raw.is_text() {
        return None;
    }
    let mut kinds = [Schema::Timestamps, Schema::Legacy].into_iter().map(|schema| schema.resolve(text));
    if let Some(kind) = kinds.find(|&kind| kind != Type::Text) {
        let applicability = Applicability::safe_if(kind != Type::Null);
        return Some(raw.requote(Cause::NotText(kind.noun()), raw.span(text), text, text, applicability));
    } else if !raw.is_description() {
        return None;
    } else if let Some(at) = hashes(text).next() {
        return Some(raw.requote(Cause::Hash, raw.span(&text[at..=at]), text, &fold(text), Applicability::Unsafe));
    }
    let comment = raw.source[text.len()..].trim_start();
    let is_unclear = !comment.is_empty() && raw.lone_hash(raw.source.len() - comment.len()) == LoneHash::Unclear;
    is_unclear.then(|| Defect::new(Cause::TrailingComment, raw.span(comment), [], Applicability::Unsafe))
}

/// Whether the `&`, `*` or `!` that starts `text` is meant as an anchor, an alias or a tag.
fn is_deliberate_property(raw: &RawValue<'_, '_>, text: &str) -> bool {
    let (word, rest) = text.split_at(word_length(text));
    let name = &word[1..];
    let header_has = |sigil: char| !name.is_empty() && raw.header.has_marked_word(&format!("{sigil}{name}"));
    if word.starts_with('*') {
        return rest.is_empty() && (raw.valid || header_has('&'));
    }
    let is_valid = || raw.valid || parse_alone(text).is_some();
    if !raw.is_text() {
        return is_valid();
    } else if word == "!!str" || (word.starts_with('&') && header_has('*')) {
        return true;
    }
    // A sentence may start with `&more` or `!important`. A name does not, nor do quotes follow such a word.
    let value_follows = rest.starts_with(['\r', '\n']) || rest.trim_start().starts_with(['"', '\'']);
    !name.is_empty() && !rest.is_empty() && (value_follows || !raw.is_free_text()) && is_valid()
}

fn word_length(text: &str) -> usize {
    text.find([' ', '\t', '\r', '\n']).unwrap_or(text.len())
}
