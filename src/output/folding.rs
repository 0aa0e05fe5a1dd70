//! Gathers the repeats of one cause, so that a long report shows it once, with a list of places.

use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::HashMap;

use crate::report::Finding;
use crate::rules::Severity;

/// This many findings with one message are a group.
const SAME_MESSAGE: usize = 3;
/// Of the rest, this many of one rule are.
const SAME_RULE: usize = 6;
/// Of one rule's warnings, only the most frequent messages get groups of their own.
const MAX_WARNING_MESSAGES: usize = 3;

/// Each finding in one group, which is never empty. The groups keep the order of their first findings.
pub(super) fn fold<'a>(findings: &[&'a Finding]) -> Vec<Vec<&'a Finding>> {
    let by_message =
        |index: usize| (findings[index].rule.id, findings[index].severity.word(), &findings[index].message);
    let by_rule = |index: usize| (findings[index].rule.id, findings[index].severity.word());
    let mut groups = Vec::new();
    let mut rest = take_groups((0..findings.len()).collect(), by_message, SAME_MESSAGE, &mut groups);
    groups.sort_by_key(|group| (Reverse(group.len()), group[0]));
    let mut messages: HashMap<&str, usize> = HashMap::default();
    let is_surplus = |group: &mut Vec<usize>| {
        let first = findings[group[0]];
        if first.severity == Severity::Error {
            return false;
        }
        let seen = messages.entry(first.rule.id).or_default();
        *seen += 1;
        *seen > MAX_WARNING_MESSAGES
    };
    rest.extend(groups.extract_if(.., is_surplus).flatten());
    rest.sort_unstable();
    let rest = take_groups(rest, by_rule, SAME_RULE, &mut groups);
    groups.extend(rest.into_iter().map(|index| vec![index]));
    groups.sort_by_key(|group| group[0]);
    groups.into_iter().map(|group| group.into_iter().map(|index| findings[index]).collect()).collect()
}

/// Moves each set of at least `least` indices with one key to `groups`, and returns the others.
fn take_groups<K: Hash + Eq>(
    indices: Vec<usize>,
    key: impl Fn(usize) -> K,
    least: usize,
    groups: &mut Vec<Vec<usize>>,
) -> Vec<usize> {
    let mut by_key: HashMap<K, Vec<usize>> = HashMap::default();
    for index in indices {
        by_key.entry(key(index)).or_default().push(index);
    }
    let mut rest = Vec::new();
    for group in by_key.into_values() {
        if group.len() >= least {
            groups.push(group);
        } else {
            rest.extend(group);
        }
    }
    rest
}
