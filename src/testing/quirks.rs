//! Writes `docs/quirks.md`. The rows are chosen here, and what each reader does comes from the recordings.

use std::fmt::Write;

use serde_json::Value;

use super::by_target::{cases_with_every_reading, loses_switch};
use super::recordings::Case;
use crate::targets::Targets;

/// The id of a recorded case, and what is unusual about it.
const ROWS: &[(&str, &str)] = &[
    ("bom", "A byte-order mark"),
    ("crlf", "CRLF line endings"),
    ("leading-blank", "A blank line before the frontmatter"),
    ("open-trailing-space", "A space after the opening `---`"),
    ("close-trailing-space", "A space after the closing `---`"),
    ("no-close", "No closing `---`"),
    ("no-frontmatter", "No frontmatter"),
    ("body-empty", "No body"),
    ("latin1-body", "A byte that is not UTF-8"),
    ("dashes-before-keys", "`---` inside a value"),
    ("colon-in-desc", "`: ` in an unquoted description"),
    ("colon-multiline", "The same, wrapped"),
    ("hash-in-desc", "` #word` in an unquoted description"),
    ("inner-quotes", "A quote inside the same quotes"),
    ("wrap-starts-quote", "A wrapped line that starts with `\"`"),
    ("angle-comparison", "`p < 0.05 and n > 30` in the description"),
    ("escaped-emoji", "An emoji as two `\\u` escapes"),
    ("tab-indent", "Indentation with a tab"),
    ("tab-after-colon", "A tab after a key's colon"),
    ("anchor-alias", "An anchor and an alias"),
    ("dup-other-key", "A key twice"),
    ("key-both-cases", "`Name` beside `name`"),
    ("unknown-key", "An unknown key"),
    ("no-name", "No `name`"),
    ("name-mismatch", "A name unlike the folder's"),
    ("name-upper", "A name with capitals"),
    ("name-65", "A name of 65 characters"),
    ("no-description", "No `description`"),
    ("desc-yes", "`description: yes`"),
    ("desc-1025", "A description of 1,025 characters"),
    ("desc-1024-folded-last", "One of 1,024, in a `>` block"),
    ("desc-513-emoji", "One of 513 emoji"),
    ("header-4001", "Frontmatter over 4,000 characters"),
    ("dmi-capital", "`disable-model-invocation: True`"),
    ("dmi-quoted", "`disable-model-invocation: \"true\"`"),
    ("dmi-yes", "`disable-model-invocation: yes`"),
    ("hint-one-bracket", "`argument-hint: [file]`"),
    ("hint-two-brackets", "`argument-hint: [a] [b]`"),
    ("tools-block-list", "`allowed-tools` as a list"),
    ("license-list", "`license` as a list"),
    ("metadata-number", "A number inside `metadata`"),
    ("metadata-string", "`metadata` as text"),
    ("metadata-null", "`metadata` with no value"),
    ("metadata-github", "`metadata.github-repo`"),
    ("metadata-internal", "`metadata.internal: true`"),
    ("paths-comma", "`paths` as text"),
    ("model-list", "`model` as a list"),
    ("platforms-agents", "`platforms: [claude-code, codex]`"),
    ("type-unknown", "`type: workflow`"),
    ("disabled-quoted", "`disabled: \"false\"`"),
];

const INTRODUCTION: &str = "# What each agent does

The real agents were asked about every case in `tests/recordings`. This is a selection.
An agent that a row does not name loads the skill as written. One that *misreads* it loads it with another name or
description, without its body, or without `disable-model-invocation`. Some agents have no such switch, which does not
count against them. `skills-ref` refuses any key but the specification's six, whatever its value.

| A skill with | Is skipped by | Is misread by |
|---|---|---|
";

pub(super) fn page() -> String {
    let versions: Value = serde_json::from_str(include_str!("../../tools/loaders/versions.json")).unwrap();
    let readers = Targets::all().filter(|target| versions.get(target.id).is_some());
    let cases = cases_with_every_reading();
    let mut page = INTRODUCTION.to_owned();
    for (id, label) in ROWS {
        let case = cases.iter().find(|case| case.id == *id).unwrap();
        let skipping = readers.filter(|target| case.fault(target.id) == Some("skips"));
        let misreading = readers.filter(|target| is_misread(case, target.id)) - skipping;
        writeln!(page, "| {label} | {} | {} |", cell(skipping, readers), cell(misreading, readers)).unwrap();
    }
    page += "\n## Versions\n\n| Target | Package | Version |\n|---|---|---|\n";
    for id in readers.ids() {
        let [package, version] = ["package", "version"].map(|key| versions[id][key].as_str().unwrap());
        writeln!(page, "| `{id}` | `{package}` | {version} |").unwrap();
    }
    page
}

/// Where nothing was meant, a reader that makes a description up, or has none, has not loaded what was written.
fn is_misread(case: &Case, target: &str) -> bool {
    let has_description = case.meant.as_ref().is_some_and(|meant| meant.description.is_some());
    case.fault(target).is_some()
        || loses_switch(case, target)
        || !has_description && case.readings[target].loaded == Some(true)
}

fn cell(some: Targets, all: Targets) -> String {
    let rest = all - some;
    if some.is_empty() {
        "none".to_owned()
    } else if rest.is_empty() {
        "all".to_owned()
    } else if rest.len() * 2 < some.len() {
        format!("all but {}", rest.ids().join(", "))
    } else {
        some.ids().join(", ")
    }
}
