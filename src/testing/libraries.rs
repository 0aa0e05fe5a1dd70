//! Holds each dialect to its library: wherever the dialect is sure, the library gave the same answer.
//!
//! The answers come from `tools/loaders/ask_libraries.py`. `LIBRARY_ANSWERS` names a file of them to use in place of
//! the recorded sample. serde_yaml is asked here, through its fork serde_norway.

use serde::Deserialize;
use serde_json::Value as Json;

use crate::parse::yaml::{Node, Schema, Type, Value};
use crate::targets::model::{Dialect, Parses};
use crate::text::words::same_words;

const DIALECTS: [(&str, Dialect); 10] = [
    ("bun", Dialect::BUN),
    ("yaml", Dialect::YAML_JS),
    ("js-yaml", Dialect::JS_YAML),
    ("js-yaml-3", Dialect::JS_YAML_3),
    ("serde_yaml", Dialect::SERDE_YAML),
    ("pyyaml", Dialect::PYYAML),
    ("pyyaml-c", Dialect::PYYAML_C),
    ("pyyaml-nodes", Dialect { schema: Schema::AllText, ..Dialect::PYYAML_NODES }),
    ("go-yaml", Dialect::GO_YAML),
    ("strictyaml", Dialect::STRICTYAML),
];

#[derive(Deserialize)]
struct Case {
    header: String,
    answers: Vec<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    by: Vec<String>,
    /// Empty if they refuse the header.
    read: Vec<Json>,
}

impl Case {
    /// The mapping that `library` read. Anything else is of no more use to a loader than a refusal.
    fn mapping(&self, library: &str) -> Option<Json> {
        let tree = if library == "serde_yaml" {
            serde_norway::from_str(&self.header).ok().map(plain)
        } else {
            let answer = self.answers.iter().find(|answer| answer.by.iter().any(|name| name == library));
            answer.expect("every library was asked").read.first().cloned()
        };
        tree.filter(Json::is_object)
    }
}

fn plain(value: serde_norway::Value) -> Json {
    use serde_norway::Value as Yaml;
    let name = |key: Yaml| key.as_str().map_or_else(|| format!("{key:?}"), str::to_owned);
    match value {
        Yaml::Null => Json::Null,
        Yaml::Bool(value) => value.into(),
        Yaml::Number(_) => 0.into(),
        Yaml::String(text) => text.into(),
        Yaml::Sequence(items) => items.into_iter().map(plain).collect(),
        Yaml::Mapping(entries) => entries.into_iter().map(|(key, value)| (name(key), plain(value))).collect(),
        Yaml::Tagged(tagged) => plain(tagged.value),
    }
}

/// Spacing does not count, nor how a library spells a key that is not text.
fn same(ours: &Node, theirs: &Json, schema: Schema) -> bool {
    match (&ours.value, theirs) {
        (Value::Scalar(text, _), _) => match ours.kind(schema) {
            Type::Null => theirs.is_null(),
            Type::Boolean => theirs.is_boolean(),
            Type::Number => *theirs == 0,
            Type::Date => *theirs == 1,
            _ => theirs.as_str().is_some_and(|theirs| same_words(text, theirs)),
        },
        (Value::List(items), Json::Array(theirs)) => {
            items.len() == theirs.len() && items.iter().zip(theirs).all(|(ours, theirs)| same(ours, theirs, schema))
        }
        (Value::Map(entries), Json::Object(theirs)) => {
            let named = entries.iter().filter(|(key, _)| key.kind(schema) == Type::Text);
            let last: std::collections::HashMap<_, _> =
                named.clone().map(|(key, value)| (key.as_str(), value)).collect();
            let has = |(key, value): (&Option<&str>, &&Node)| {
                key.and_then(|key| theirs.get(key)).is_some_and(|theirs| same(value, theirs, schema))
            };
            last.iter().all(has) && (last.len() == theirs.len() || named.count() < entries.len())
        }
        _ => false,
    }
}

#[test]
fn a_dialect_that_is_sure_agrees_with_its_library() {
    let recorded = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/libraries/answers.jsonl");
    let file = std::env::var("LIBRARY_ANSWERS").unwrap_or_else(|_| recorded.into());
    let lines = std::fs::read_to_string(file).unwrap();
    let cases: Vec<Case> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();

    let mut wrong = Vec::new();
    for (library, dialect) in DIALECTS {
        let (mut sure, mut sure_but_wrong, mut guessed_wrong) = (0, 0, 0);
        for case in &cases {
            let parses = Parses::default();
            let (read, doubt) = parses.watch(|| dialect.parse(&format!("{}\n", case.header), &parses));
            let ours = read.as_ref().ok().map(|document| &document.root).filter(|root| !root.entries().is_empty());
            let theirs = case.mapping(library).filter(|tree| *tree != serde_json::json!({}));
            let agrees = match (ours, &theirs) {
                (Some(ours), Some(theirs)) => same(ours, theirs, dialect.schema),
                (ours, theirs) => ours.is_none() && theirs.is_none(),
            };
            sure += usize::from(doubt.is_none());
            if !agrees && doubt.is_some() {
                guessed_wrong += 1;
            } else if !agrees {
                sure_but_wrong += 1;
                wrong.push(format!("{library} on {:?}: {}", case.header, Json::from(theirs)));
            }
        }
        let total = cases.len();
        println!(
            "{library:12} sure of {sure} of {total}, wrong on {sure_but_wrong}; wrong in doubt on {guessed_wrong}"
        );
        assert!(sure * 2 > total, "{library} is in doubt too often");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
