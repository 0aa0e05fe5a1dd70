//! What Copilot demands of a marketplace and its entries. One fault in any of them costs the whole marketplace.

use crate::installers::formats::is_hex;
use crate::installers::schema::{Key, Shape, is_one_of, is_spelt_with};
use crate::installers::standard::{SCHEMA_1_0, SCHEMA_1_1, known_schema};

pub(super) const SCHEMA: Key = known_schema(|json| is_one_of(json, &[SCHEMA_1_0, SCHEMA_1_1]));

pub(super) const MARKETPLACE_KEYS: &[Key] = &[
    Key::new("name", NAME).required(),
    Key::new("owner", Shape::PERSON).required(),
    Key::new("owner.name", Shape::TEXT).required(),
    Key::new("owner.email", Shape::EMAIL),
    Key::new("plugins", Shape::LIST).required(),
    Key::new("metadata", Shape::OBJECT),
    Key::new("metadata.version", Shape::TEXT),
    Key::new("metadata.description", Shape::TEXT),
    Key::new("metadata.pluginRoot", Shape::TEXT),
];

pub(super) const ENTRY_KEYS: &[Key] = &[
    Key::new("name", NAME).required(),
    Key::new("source", Shape::ANYTHING).required(),
    Key::new("description", Shape::TEXT),
    Key::new("version", Shape::TEXT),
    Key::new("author", Shape::PERSON),
    Key::new("author.name", Shape::TEXT).required(),
    Key::new("author.email", Shape::EMAIL),
    Key::new("author.url", Shape::URL),
    Key::new("homepage", Shape::URL),
    Key::new("repository", Shape::URL),
    Key::new("license", Shape::TEXT),
    Key::new("keywords", Shape::TEXTS),
    Key::new("category", Shape::TEXT),
    Key::new("tags", Shape::TEXTS),
    Key::new("strict", Shape::BOOLEAN),
    Key::new("skills", COMPONENTS),
    Key::new("commands", COMPONENTS),
    Key::new("agents", COMPONENTS),
    Key::new("outputStyles", COMPONENTS),
    Key::new("extensions", COMPONENTS),
    Key::new("rules", COMPONENTS),
    Key::new("hooks", Shape::PATH_OR_OBJECT),
    Key::new("mcpServers", Shape::PATH_OR_OBJECT),
    Key::new("lspServers", Shape::PATH_OR_OBJECT),
    Key::new("logo", Shape::TEXT),
    Key::new("postInstallMessage", Shape::TEXT),
];

/// Copilot joins these to an absolute path, which costs each local plugin.
pub(super) const PLUGIN_ROOT: Key = Key::new(
    "metadata.pluginRoot",
    Shape::new("must not be `./` or `/`", |json| !is_one_of(json, &["./", "/"]))
        .fixed_by(|old| (old == "\"./\"").then(|| "\".\"".into())),
);

const REF: Key = Key::new("source.ref", Shape::TEXT);
const SHA: Key = Key::new("source.sha", Shape::new("must be a whole commit id, of 40 digits", |json| is_hex(json, 40)));
const PATH: Key = Key::new("source.path", Shape::TEXT);
const REPOSITORY: Shape = Shape::new("must be `OWNER/NAME`", |json| {
    let parts = json.as_str().and_then(|text| text.split_once('/'));
    parts.is_some_and(|(owner, name)| !owner.is_empty() && !name.is_empty() && !name.contains('/'))
});
const GIT_URL: Shape = Shape::new("must be a git URL, or `OWNER/NAME` on GitHub", |json| {
    (Shape::URL.accepts)(json) || (REPOSITORY.accepts)(json) || json.as_str().is_some_and(|url| url.starts_with("git@"))
});

pub(super) const REMOTE_SOURCES: &[(&str, &[Key])] = &[
    ("github", &[Key::new("source.repo", REPOSITORY), PATH, REF, SHA]),
    ("url", &[PATH, REF, SHA]),
    (
        "git-subdir",
        &[Key::new("source.url", GIT_URL), Key::new("source.path", Shape::FILLED_TEXT).required(), REF, SHA],
    ),
];

const NAME: Shape = Shape::name("must be at most 64 letters, digits, `.` and `-`", |json| {
    is_spelt_with(json, ".-") && json.as_str().is_some_and(|name| name.len() <= 64)
});
const COMPONENTS: Shape =
    Shape::new(Shape::PATHS.demand, |json| (Shape::PATHS.accepts)(json.get("paths").unwrap_or(json)));
