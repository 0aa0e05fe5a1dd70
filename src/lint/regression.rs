//! Compares a skill before and after an edit.

use std::mem::discriminant;

use foldhash::HashSet;

use crate::parse::intended::same_keys;
use crate::parse::keys::split_tools;
use crate::parse::strict::{KEYS, Value};
use crate::parse::yaml::Node;
use crate::skill::{Document, Effect, Outcome};
use crate::text::words::same_words;

/// Whether the edit has done harm. Unless it `may_guess`, it must also keep the keys and the words.
pub(super) fn is_worse(before: &Document<'_>, after: &Document<'_>, may_guess: bool) -> bool {
    !after.is_readable()
        || hides_secret(before, after)
        || changes_valid_yaml(before, after, may_guess)
        || adds_defect(before, after)
        || reads_worse(before, after)
        || (!may_guess && loses_text(before, after))
}

/// Whether a selected target, or any other agent, gets something wrong that it got right before.
fn reads_worse(before: &Document<'_>, after: &Document<'_>) -> bool {
    if has_new_effect(before.outcome(), after.outcome()) {
        return true;
    }
    // Most edits leave every agent content, and then the old text need not be read again.
    let others = after.outcome_for(after.possible_readers() - after.targets).filter(|_, it| *it != Effect::Untested);
    has_new_effect(&before.outcome_for(others.targets()), &others)
        || strict_reads_worse(before, after)
        || forgiving_reads_worse(before, after)
}

fn has_new_effect(before: &Outcome, after: &Outcome) -> bool {
    after.iter().any(|(target, effect)| {
        let mut earlier = before.iter().filter(|(affected, _)| affected == target);
        !earlier.any(|(_, old)| match (old, effect) {
            (Effect::Skips(_), _) => true,
            (_, Effect::Skips(_)) => false,
            (Effect::Field(old), Effect::Field(new)) => old == new,
            (Effect::DropsHeader, Effect::Field(_)) => true,
            _ => discriminant(old) == discriminant(effect),
        })
    })
}

fn strict_reads_worse(before: &Document<'_>, after: &Document<'_>) -> bool {
    let Some(((old, _), (new, _))) = before.strict().zip(after.strict()) else { return false };
    // It knows no escapes, so a value that is well quoted for YAML can be wrong for it.
    let misreads =
        |skill: &Document<'_>, key| match (skill.strict().and_then(|(read, _)| read.get(key)), skill.field_text(key)) {
            (Some(Value::Text(read)), Some(meant)) => !same_words(read, meant),
            _ => false,
        };
    let is_new = |key| misreads(after, key) && (!misreads(before, key) || old.get(key) != new.get(key));
    !old.entries.is_empty() && KEYS.iter().copied().any(is_new)
}

fn forgiving_reads_worse(before: &Document<'_>, after: &Document<'_>) -> bool {
    let Some((old, new)) = before.forgiving().zip(after.forgiving()) else { return false };
    old.opened && new.unread_fields.iter().any(|loss| old.unread_fields.iter().all(|known| known.key != loss.key))
}

/// An edit that breaks a credential's shape would end its finding and its masking, and leave it in the file.
fn hides_secret(before: &Document<'_>, after: &Document<'_>) -> bool {
    after.secrets().len() < before.secrets().len()
}

/// A target that skipped the skill already cannot read it worse, so the header itself is compared too.
fn adds_defect(before: &Document<'_>, after: &Document<'_>) -> bool {
    let (old, new) = (before.intended(), after.intended());
    let causes: HashSet<_> = old.defects.iter().map(|defect| discriminant(&defect.cause)).collect();
    old.complete && new.defects.iter().any(|defect| !causes.contains(&discriminant(&defect.cause)))
}

/// Whether a key, or the words of a value, went missing or changed. Only a spelling, such as `Yes`, may change.
fn loses_text(before: &Document<'_>, after: &Document<'_>) -> bool {
    let (old, new) = (&before.intended().fields, &after.intended().fields);
    let changed =
        |key| before.field_text(key).is_some_and(|old| !after.field_text(key).is_some_and(|new| same_words(old, new)));
    changed("name") || changed("description") || size(new) < size(old)
}

fn size(node: &Node) -> usize {
    // One string of tools holds as much as a list of them.
    let tools = node.get("allowed-tools").and_then(Node::as_str).map_or(0, |text| split_tools(text).len());
    1 + tools + node.items().iter().chain(node.entries().iter().map(|(_, value)| value)).map(size).sum::<usize>()
}

/// Whether a header that was valid YAML no longer is or, unless `may_guess`, has other keys.
fn changes_valid_yaml(before: &Document<'_>, after: &Document<'_>, may_guess: bool) -> bool {
    match (&before.intended().valid, &after.intended().valid) {
        (None, _) => false,
        (Some(_), None) => true,
        (Some(old), Some(new)) => !may_guess && !same_keys(&old.root, &new.root),
    }
}
