//! A plugin's `userConfig`: the options that Claude Code asks its user for.

use foldhash::HashSet;

use crate::installers::fault::Problem;
use crate::installers::keys::{key_problems, unknown_keys};
use crate::installers::schema::{Key, Shape, is_one_of};
use crate::parse::json::{Json, Member};
use crate::text::Span;

const LONGEST_CHOICE: usize = 64;

/// Each of these costs the plugin. `holder` is a manifest's root, or an entry.
pub(super) fn problems(holder: &Json) -> Vec<(Problem, Span)> {
    let incomplete = key_problems(holder, Key::new("userConfig", COMPLETE));
    match holder.get("userConfig") {
        Some(options) if incomplete.is_empty() => options.last_members().flat_map(option_problems).collect(),
        _ => incomplete,
    }
}

fn option_problems(Member { key: name, key_span, value: option }: &Member) -> Vec<(Problem, Span)> {
    let mut problems = unknown_keys(option, KEYS);
    problems.extend(KEYS.iter().flat_map(|key| key_problems(option, *key)));
    let is_identifier =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_identifier {
        problems.push((Problem::RefusedName("must be letters, digits and `_`, and not start with a digit"), *key_span));
    }
    if let Some(choices) = option.get("options").filter(|_| problems.is_empty() && !takes_choices(option)) {
        problems.push((Problem::RefusedValue(Key::new("options", MISPLACED_CHOICES)), choices.span));
    }
    problems
}

fn takes_choices(option: &Json) -> bool {
    let is_on = |key: &str| option.get(key).is_some_and(|value| !value.is_false());
    let choices = option.get("options").map_or(&[][..], Json::one_or_many);
    let has_value = match option.get("default") {
        Some(default) => choices.iter().any(|choice| choice.as_str() == default.as_str()),
        None => is_on("required"),
    };
    option.text("type") == Some("string") && !is_on("multiple") && !is_on("sensitive") && has_value
}

const COMPLETE: Shape = Shape::new("must give each option a `type`, a `title` and a `description`", |options| {
    let is_complete = |option: &Json| ["type", "title", "description"].iter().all(|key| option.text(key).is_some());
    options.is_object() && options.members().iter().all(|option| is_complete(&option.value))
});

const KEYS: &[Key] = &[
    Key::new("type", TYPE),
    Key::new("title", Shape::TEXT),
    Key::new("description", Shape::TEXT),
    Key::new("required", Shape::BOOLEAN),
    Key::new("sensitive", Shape::BOOLEAN),
    Key::new("multiple", Shape::BOOLEAN),
    Key::new("default", DEFAULT),
    Key::new("min", Shape::NUMBER),
    Key::new("max", Shape::NUMBER),
    Key::new("options", CHOICES),
];

const TYPE: Shape = Shape::new("must be `string`, `number`, `boolean`, `directory` or `file`", |json| {
    is_one_of(json, &["string", "number", "boolean", "directory", "file"])
});

const DEFAULT: Shape = Shape::new("must be a string, a number, `true`, `false` or a list of strings", |json| {
    [Shape::TEXT, Shape::NUMBER, Shape::BOOLEAN, Shape::TEXTS].iter().any(|shape| (shape.accepts)(json))
});

const CHOICES: Shape =
    Shape::new("must list different strings of 1 to 64 characters, with no space at either end", |json| {
        let mut seen = HashSet::default();
        let is_label = |text: &str| (1..=LONGEST_CHOICE).contains(&text.chars().count()) && text == text.trim();
        let is_choice =
            |item: &Json| item.as_str().is_some_and(|text| is_label(text) && seen.insert(text.to_lowercase()));
        json.as_list().is_some_and(|items| !items.is_empty()) && json.one_or_many().iter().all(is_choice)
    });

const MISPLACED_CHOICES: Shape = Shape::new(
    "needs one `string` that is not `sensitive`, and that is `required` or has one of them as its `default`",
    |_| false,
);
