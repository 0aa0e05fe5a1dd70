//! What Claude Code demands of a marketplace, of its entries, and of a plugin's manifest.

use crate::installers::formats::is_hex;
use crate::installers::schema::{Key, Shape, is_spelt_with};
use crate::parse::json::Json;

/// A name or a version becomes the name of a folder.
const LONGEST_FOLDER_NAME: usize = 255;

pub(super) const MARKETPLACE_KEYS: &[Key] = &[
    Key::new("name", ID).required(),
    Key::new("owner", Shape::PERSON).required(),
    Key::new("owner.name", Shape::FILLED_TEXT).required(),
    Key::new("owner.email", Shape::TEXT),
    Key::new("owner.url", Shape::TEXT),
    Key::new("plugins", Shape::LIST).required(),
    Key::new("$schema", Shape::TEXT),
    Key::new("version", Shape::TEXT),
    Key::new("description", Shape::TEXT),
    Key::new("metadata", Shape::OBJECT),
    Key::new("metadata.version", Shape::TEXT),
    Key::new("metadata.description", Shape::TEXT),
    Key::new("metadata.pluginRoot", Shape::TEXT),
    Key::new("allowCrossMarketplaceDependenciesOn", Shape::TEXTS),
    Key::new("forceRemoveDeletedPlugins", Shape::BOOLEAN),
];

pub(super) const ENTRY_KEYS: &[Key] = &[
    Key::new("name", ID).required(),
    Key::new("source", Shape::ANYTHING).required(),
    Key::new("displayName", Shape::TEXT),
    Key::new("description", Shape::TEXT),
    Key::new("version", Shape::TEXT),
    Key::new("author", Shape::PERSON),
    Key::new("author.name", Shape::FILLED_TEXT).required(),
    Key::new("author.email", Shape::TEXT),
    Key::new("author.url", Shape::TEXT),
    Key::new("homepage", Shape::URL),
    Key::new("repository", Shape::REPOSITORY),
    Key::new("license", Shape::TEXT),
    Key::new("keywords", Shape::TEXTS),
    Key::new("category", Shape::TEXT),
    Key::new("tags", Shape::TEXTS),
    Key::new("strict", Shape::BOOLEAN),
    Key::new("$schema", Shape::TEXT),
    Key::new("headers", Shape::TEXT_MAP),
    Key::new("headersHelper", Shape::TEXT),
];

pub(super) const MANIFEST_KEYS: &[Key] =
    &[Key::new("name", NAME).required(), Key::new("name", SHORT_NAME), Key::new("version", Shape::TEXT)];

/// A manifest and an entry may both have these.
pub(super) const PLUGIN_KEYS: &[Key] = &[
    Key::new("version", FOLDER_NAME),
    SKILLS,
    COMMANDS,
    AGENTS,
    AGENT_FILES,
    Key::new("outputStyles", Shape::PATHS),
    Key::new("workflows", Shape::PATHS),
    Key::new("themes", Shape::PATHS),
    Key::new("hooks.*", CONFIG),
    Key::new("mcpServers.*", MCP_CONFIG),
    Key::new("lspServers.*", CONFIG),
    Key::new("monitors", MONITORS),
    Key::new("channels", Shape::new("must be a list of objects", are_objects)),
    Key::new("settings", Shape::OBJECT),
    Key::new("types", Shape::new("must be the path of a `.d.ts` file", |json| ends_with(json, &[".d.ts"]))),
    Key::new("dependencies", Shape::LIST),
    Key::new("defaultEnabled", Shape::BOOLEAN),
    ENABLED,
];

const SHA: Key = Key::new(
    "source.sha",
    Shape::new("must be a whole commit id, of 40 lower-case digits", |json| {
        is_hex(json, 40) && json.as_str().is_some_and(|text| !text.contains(char::is_uppercase))
    }),
);
const REF: Key = Key::new("source.ref", Shape::TEXT);
const GIT_URL: Key = Key::new("source.url", Shape::TEXT).required();
const PACKAGE: Shape =
    Shape::new("must be the name of a package", |json| json.as_str().is_some_and(|name| !name.contains("..")));

pub(super) const REMOTE_SOURCES: &[(&str, &[Key])] = &[
    ("github", &[Key::new("source.repo", Shape::TEXT).required(), REF, SHA]),
    ("url", &[GIT_URL, REF, SHA]),
    ("git-subdir", &[GIT_URL, Key::new("source.path", Shape::FILLED_TEXT).required(), REF, SHA]),
    (
        "npm",
        &[
            Key::new("source.package", PACKAGE).required(),
            Key::new("source.version", Shape::TEXT),
            Key::new("source.registry", Shape::WEB_URL),
        ],
    ),
    (
        "archive",
        &[
            Key::new("source.url", Shape::HTTPS_URL).required(),
            Key::new("source.sha256", Shape::new("must be 64 hexadecimal digits", |json| is_hex(json, 64))),
        ],
    ),
    ("command", &[Key::new("source.command", Shape::TEXT).required()]),
];

const FOLDER_NAME: Shape = Shape::new("must have at most 255 characters", |json| {
    json.as_str().is_none_or(|text| text.len() <= LONGEST_FOLDER_NAME)
});
const SHORT_NAME: Shape = Shape::new("must have fewer than 255 characters", |json| {
    json.as_str().is_none_or(|text| text.len() < LONGEST_FOLDER_NAME)
});
const CONFIG: Shape = Shape::new("must be the path of a `.json` file, or an object", |json| {
    json.is_object() || ends_with(json, &[".json"])
});
const MCP_CONFIG: Shape = Shape::new("must be the path of a `.json` or `.mcpb` file, or an object", |json| {
    json.is_object() || ends_with(json, &[".json", ".mcpb", ".dxt"])
});
const MONITORS: Shape = Shape::new("must be the path of a `.json` file, or a list of objects", |json| {
    ends_with(json, &[".json"]) || are_objects(json)
});
const ID: Shape = Shape::name("must be letters, digits, `.`, `_` and `-`, starting with a letter or digit", |json| {
    is_spelt_with(json, "._-")
        && json.as_str().is_some_and(|name| !name.starts_with(['.', '_', '-']) && name.len() <= LONGEST_FOLDER_NAME)
});
const NAME: Shape = Shape::name("must be a string without spaces", |json| {
    json.as_str().is_some_and(|name| !name.is_empty() && !name.contains(|c: char| c == ' ' || c.is_control()))
});
const SKILLS: Key = Key::new("skills", Shape::PATHS);
const COMMANDS: Key =
    Key::new("commands", Shape::new(Shape::PATHS.demand, |json| is_command_map(json) || (Shape::PATHS.accepts)(json)));
const AGENTS: Key = Key::new("agents", Shape::PATHS);
const AGENT_FILES: Key = Key::new(
    "agents.*",
    Shape::new("must name `.md` files, not a folder; `agents/` is read without the key", |json| {
        json.as_str().is_none_or(|path| path.ends_with(".md"))
    }),
);
const ENABLED: Key =
    Key::new("defaultEnabled", Shape::new("keeps the plugin off until it is enabled", |json| !json.is_false()))
        .switch();

fn ends_with(json: &Json, endings: &[&str]) -> bool {
    json.as_str().is_some_and(|path| endings.iter().any(|ending| path.ends_with(ending)))
}

fn are_objects(json: &Json) -> bool {
    json.as_list().is_some_and(|items| items.iter().all(Json::is_object))
}

/// Each command has either a file or its text.
fn is_command_map(json: &Json) -> bool {
    let is_command = |command: &Json| command.text("source").is_some() != command.text("content").is_some();
    json.is_object() && json.members().iter().all(|member| is_command(&member.value))
}

/// Whether nobody may give a marketplace this name.
pub(super) fn is_reserved(name: &str) -> bool {
    const BUILT_IN: [&str; 5] = ["inline", "builtin", "skills-dir", "synced", "claude-plugin-test"];
    // Every JavaScript object has these keys.
    const INHERITED: [&str; 7] = [
        "constructor",
        "toString",
        "toLocaleString",
        "valueOf",
        "hasOwnProperty",
        "isPrototypeOf",
        "propertyIsEnumerable",
    ];
    let lower = name.to_ascii_lowercase();
    BUILT_IN.contains(&lower.as_str()) || lower.starts_with("claudeai-") || INHERITED.contains(&name)
}

/// Whether only Anthropic may give a marketplace this name.
pub(super) fn is_official(name: &str) -> bool {
    const OFFICIAL: [&str; 16] = [
        "agent-skills",
        "anthropic-agent-skills",
        "claude-code-marketplace",
        "claude-code-plugins",
        "claude-community",
        "claude-tag-plugins",
        "anthropic-plugin-directory",
        "claude-plugin-directory",
        "claude-for-financial-services",
        "claude-for-legal",
        "financial-services-plugins",
        "first-party-plugins",
        "healthcare",
        "knowledge-work-plugins",
        "life-sciences",
        "claude-plugins-official",
    ];
    let name = name.to_ascii_lowercase();
    let joined = name.replace(['.', '_', '-'], "");
    let looks_official = |vendor: &str| {
        joined.contains(&format!("official{vendor}"))
            || joined.contains(&format!("{vendor}official"))
            || ["marketplace", "plugins"].iter().any(|word| joined.starts_with(&format!("{vendor}{word}")))
    };
    OFFICIAL.contains(&name.as_str()) || looks_official("claude") || looks_official("anthropic")
}
