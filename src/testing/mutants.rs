//! Seeded property tests on realistic headers with typing slips. Another YAML parser, `serde_norway`, is the judge.

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use serde_norway::{Mapping, Value};

use super::with_linter;
use crate::parse::defect::{Cause, Defect};
use crate::parse::yaml::{self, Node, Schema, Type};
use crate::skill::Source;
use crate::targets::{Target, Targets};
use crate::text::words::same_words;

const DESCRIPTIONS: &[&str] = &[
    "description: Tidies meeting notes. Use when they are messy.",
    "description: Tidies meeting notes",
    "description: Tidies meeting notes and\n  sorts them by topic.",
    "description: \"Tidies notes. Use when: asked.\"",
    "description: 'Tidies \"raw\" notes,\n  then sorts them.'",
    "description: >-\n  Tidies meeting notes.\n  Triggers: \"tidy\", \"sort\".",
    "description: |\n  Tidies notes:\n  - old ones\n  - new ones",
    "description: >\n  Фильтрует заявки по полю status: open или closed",
    "description: >\n  Trie selon la propriété model: récent",
    "description: 整理会议记录，并按主题排序。",
];
const ENTRIES: &[&str] = &[
    "license: MIT",
    "version: \"1.0\" # keep in step",
    "author: Docs Team",
    "origin: docs-team",
    "disable-model-invocation: true",
    "argument-hint: \"[file]\"",
    "allowed-tools: [Read, Grep]",
    "tags:\n  - minutes\n  - agendas",
    "paths:\n\n- src\n\n- docs",
    "metadata:\n  owner: jo\n  status: beta",
    "\nlast updated: 2026-01-04\n",
    "Last reviewed: 2025-01-01",
    "short description: Tidies.",
    "\nключ: значение\n",
    "# A comment.",
];
const TYPED: &[&str] = &[
    "", "", "", "", " ", "  ", "\t", "\n", "\n\n", "\n  ", ":", ": ", "#", " #", "-", "- ", "\"", "'", "[", "]", "{",
    ",", "&", "*", "!", "?", "|", ">", "\\", ".", "x", "é", "\u{a0}", "\u{200b}",
];

/// A valid header, and the same with up to two slips. Most are at the edge of a key, a value or a line.
fn header() -> impl Strategy<Value = (String, String)> {
    let entries = (select(DESCRIPTIONS), subsequence(ENTRIES, 0..4))
        .prop_map(|(description, rest)| [vec!["name: demo", description], rest].concat())
        .prop_shuffle();
    let slip = (any::<Index>(), any::<bool>(), select(TYPED));
    (entries, prop::collection::vec(slip, 0..3)).prop_map(|(entries, slips)| {
        let original = entries.join("\n");
        let mut text = original.clone();
        for (place, deletes, typed) in slips {
            let is_edge =
                |&(at, c): &(usize, char)| !c.is_alphabetic() || at == 0 || text[..at].ends_with(['\n', ':', '"']);
            let (at, c) = *place.get(&text.char_indices().filter(is_edge).collect::<Vec<_>>());
            text.replace_range(at..at + if deletes || typed.is_empty() { c.len_utf8() } else { 0 }, typed);
        }
        (original + "\n", text + "\n")
    })
}

fn file(header: &str) -> Source {
    format!("---\n{header}---\nSort them.\n").into()
}

fn judged(header: &str) -> Option<Mapping> {
    serde_norway::from_str(header).ok()
}

fn is_same(ours: &Node, theirs: &Value) -> bool {
    let is_scalar = |kind| ours.kind(Schema::Serde) == kind;
    match theirs {
        Value::Null => is_scalar(Type::Null),
        Value::Bool(_) => is_scalar(Type::Boolean),
        Value::Number(_) => is_scalar(Type::Number),
        Value::String(text) => ours.as_str().is_some_and(|ours| same_words(ours, text)),
        Value::Tagged(tagged) => ours.text().is_some() || is_same(ours, &tagged.value),
        Value::Sequence(items) => {
            matches!(&ours.value, yaml::Value::List(ours) if ours.len() == items.len())
                && ours.items().iter().zip(items).all(|(ours, theirs)| is_same(ours, theirs))
        }
        Value::Mapping(entries) => {
            matches!(&ours.value, yaml::Value::Map(ours) if ours.len() == entries.len())
                && ours.entries().iter().zip(entries).all(|(a, b)| is_same(&a.0, b.0) && is_same(&a.1, b.1))
        }
    }
}

/// Whether `docs/targets.md` names this among the exceptions. Each is checked against the text, not by its label alone.
fn is_named_exception(defect: &Defect, header: &str, theirs: &Mapping) -> bool {
    let is_text_key = matches!(&*defect.key, "name" | "description" | "argument-hint");
    let description = theirs.get("description");
    let has_key = |test: &dyn Fn(&str) -> bool| theirs.keys().filter_map(Value::as_str).any(test);
    if has_key(&|key| key.starts_with('\u{a0}')) {
        return true;
    }
    match defect.cause {
        Cause::Hash => defect.key == "description",
        Cause::NotText(_) | Cause::Indicator | Cause::Escape => is_text_key,
        Cause::Colon if description.is_some_and(Value::is_mapping) => true,
        Cause::RunOnKey | Cause::IndentedKey => {
            let lost = format!("{}: ", defect.key);
            header.contains(" #") || description.and_then(Value::as_str).is_some_and(|text| text.contains(&lost))
        }
        Cause::UnindentedLine => defect.key == "description" && has_key(&|key| key.contains(' ')),
        Cause::Separator => has_key(&|key| key.starts_with(&format!("{}:", defect.key))),
        _ => false,
    }
}

/// The header after `--fix`, if that changed it.
fn fixed(header: &str, with_strict: bool, guess: bool) -> Option<String> {
    let targets = if with_strict { Targets::agents() | Target::Strict.into() } else { Targets::agents() };
    let fixed = with_linter("demo", targets, |linter| linter.fix(&file(header), guess))?;
    Some(fixed.source.text.strip_prefix("---\n")?.strip_suffix("---\nSort them.\n")?.to_owned())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether a line starts with `word`, after any indentation and stray characters.
fn starts_a_line(header: &str, word: &str) -> bool {
    header.lines().any(|line| line.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(word))
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn valid_yaml_has_the_same_keys_and_values_for_us((_, header) in header()) {
        let Some(theirs) = judged(&header) else { return Ok(()) };
        let source = file(&header);
        with_linter("demo", Targets::agents(), |linter| {
            let skill = linter.skill(&source);
            let intended = skill.intended();
            // Where libraries disagree on whether it is valid, it is not taken as valid.
            let is_excepted = intended.defects.iter().any(|defect| is_named_exception(defect, &header, &theirs));
            let is_disputed = yaml::parse(&header).is_err();
            assert!(is_excepted || is_disputed || is_same(&intended.fields, &theirs.into()), "{:?}", intended.defects);
        });
    }

    #[test]
    fn a_header_without_slips_has_no_defect((original, _) in header()) {
        prop_assert!(judged(&original).is_some());
        let source = file(&original);
        with_linter("demo", Targets::agents(), |linter| {
            let skill = linter.skill(&source);
            assert!(skill.intended().defects.is_empty(), "{:?}", skill.intended().defects);
        });
    }

    #[test]
    fn a_safe_fix_keeps_every_key_item_and_word((original, header) in header(), with_strict: bool) {
        let Some(after) = fixed(&header, with_strict, false) else { return Ok(()) };
        if let Some(before) = judged(&header) {
            prop_assert!(judged(&after).is_some_and(|after| after.keys().eq(before.keys())), "{after:?}");
        }
        for key in judged(&original).unwrap().keys().filter_map(Value::as_str) {
            prop_assert!(!starts_a_line(&header, key) || starts_a_line(&after, key), "{key} in {after:?}");
        }
        for item in ["minutes", "agendas"].into_iter().filter(|item| header.contains(&format!("- {item}"))) {
            let is_inline = after.lines().any(|line| line.contains(": [") && line.contains(item));
            prop_assert!(!starts_a_line(&header, item) || starts_a_line(&after, item) || is_inline, "{after:?}");
        }
        prop_assert!(words(&header).all(|word| after.contains(word) || header.contains('\\')), "{after:?}");
    }

    #[test]
    fn an_unsafe_fix_keeps_valid_yaml_valid_and_deletes_no_word((_, header) in header(), with_strict: bool) {
        let Some(after) = fixed(&header, with_strict, true) else { return Ok(()) };
        prop_assert!(judged(&header).is_none() || judged(&after).is_some(), "{after:?}");
        let after = after.replace(char::is_whitespace, "");
        // The name and a misspelt key are replaced on request.
        let values = header.lines().filter(|line| !line.contains("demo")).map(|line| line.split_once(':').map_or(line, |entry| entry.1));
        prop_assert!(values.flat_map(words).all(|word| after.contains(word) || header.contains('\\')), "{after:?}");
    }
}
