//! Opens the entries of baseline format 1. Nothing else in the program knows how earlier releases made them.
//!
//! An entry is a hash, so it cannot be rewritten when the file is read. Instead, each diagnostic is given the fingerprints
//! that those releases would have given it. `--write-baseline` then stores it in today's format.

use foldhash::HashMap;

use crate::rules::{Diagnostic, Fingerprint, Severity, Visibility};
use crate::targets::{Target, Targets};

/// The rules with findings that were warnings then, and are errors now.
const PROMOTED: [&str; 7] = [
    "misspelt-key",
    "nested-skill",
    "linked-skill-file",
    "duplicate-name",
    "hash-in-description",
    "body-truncated",
    "invalid-openai-yaml",
];
/// Entries of these rules had the detail "regraded", which kept them apart from those of the first release.
const REGRADED: [&str; 3] = ["nested-skill", "linked-skill-file", "duplicate-name"];
/// The entry for a refused manifest named those of these that refused it.
const INSTALLERS: [Target; 6] =
    [Target::ClaudeCode, Target::Codex, Target::Gemini, Target::Copilot, Target::NpxSkills, Target::GhSkill];
/// The first release recorded this many findings of a rule in one file.
const CAP: usize = 100;

type HasEntry<'a> = &'a dyn Fn(&Diagnostic, Fingerprint) -> bool;

/// Whether an old entry was written for the `occurrence` of this diagnostic in a file with this `text`.
pub(super) fn accepts(has: HasEntry<'_>, diagnostic: &Diagnostic, occurrence: usize, text: &str) -> bool {
    let cause = match (diagnostic.rule.id, diagnostic.subject.as_deref()) {
        // A file that was too large to read had the fingerprint of an empty line.
        ("too-large", Some("file")) => Fingerprint::default().with("too-large").with("").with(""),
        _ => Fingerprint::of_cause(diagnostic, text),
    };
    let is_warning = diagnostic.default_severity() == Severity::Warning;
    let has_entry = |was_downgraded: bool| {
        let identity = cause.at_severity(was_downgraded);
        // Until a rule had a detail or facets, its entries held the plain fingerprint.
        let plain = identity.with(occurrence.to_string());
        has(diagnostic, plain)
            || diagnostic.keys_for(identity, occurrence, text).iter().all(|&key| has(diagnostic, key))
            || REGRADED.contains(&diagnostic.rule.id) && has(diagnostic, plain.with("regraded"))
            || refusal_details(diagnostic).any(|detail| has(diagnostic, plain.with(detail)))
    };
    has_entry(false) || (is_warning || PROMOTED.contains(&diagnostic.rule.id)) && has_entry(true)
}

/// The subject of a refusal, with each set of installers that holds today's targets.
fn refusal_details(diagnostic: &Diagnostic) -> impl Iterator<Item = String> {
    let subject = diagnostic.facets.first().and_then(|facet| facet.strip_prefix("refuses "));
    let subset = |bits: usize| {
        INSTALLERS.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, &target)| target).collect()
    };
    let sets = (0..1 << INSTALLERS.len()).map(subset).filter(|set: &Targets| (diagnostic.targets - *set).is_empty());
    sets.map_while(move |set| Some(format!("{} {}", subject?, set.ids().join(" "))))
}

/// The first release put the number of findings past its cap into the last fingerprint. Such an entry still accepts them
/// all, while that number holds.
pub(super) fn accept_capped(has: HasEntry<'_>, diagnostics: &mut [Diagnostic], text: &str) {
    let mut by_rule: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, diagnostic) in diagnostics.iter().enumerate().filter(|(_, diagnostic)| diagnostic.is_shown()) {
        by_rule.entry(diagnostic.rule.id).or_default().push(index);
    }
    for indexes in by_rule.into_values().filter(|indexes| indexes.len() > CAP) {
        let last = &diagnostics[indexes[CAP - 1]];
        let omitted: usize = indexes[CAP..].iter().map(|&index| 1 + diagnostics[index].omitted).sum();
        let identity = Fingerprint::of_cause(last, text).with(omitted.to_string());
        if has(last, identity.with("0")) || has(last, identity.with("harmless").with("0")) {
            for &index in &indexes[CAP - 1..] {
                diagnostics[index].visibility = Visibility::Baselined;
            }
        }
    }
}
