use crate::parse::json::Json;
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;
use crate::targets::model::plugins::*;
use crate::targets::model::schema::{Key, Shape, is_spelt_with};

pub(crate) static PLUGINS: PluginSystem = PluginSystem {
    marketplaces: &[Use::Own.of(".claude-plugin/marketplace.json")],
    manifests: &[Use::Own.of(".claude-plugin/plugin.json"), Use::Validated.of("plugin.json")],
    takes_bom: true,
    takes_repeated_keys: true,
    marketplace_keys: &[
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
    ],
    is_reserved,
    fatal_entry_keys: &[],
    entry_keys: &[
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
        Key::new("repository", Shape::TEXT),
        Key::new("license", Shape::TEXT),
        Key::new("keywords", Shape::TEXTS),
        Key::new("category", Shape::TEXT),
        Key::new("tags", Shape::TEXTS),
        Key::new("strict", Shape::BOOLEAN),
        SKILLS,
        COMMANDS,
        COMMAND_PATHS,
        AGENTS,
        AGENT_PATHS,
        AGENT_FILES,
        ENABLED,
    ],
    manifest_keys: &[
        Key::new("name", NAME).required(),
        Key::new("version", Shape::TEXT),
        Key::new("dependencies", Shape::LIST),
        Key::new("outputStyles", Shape::PATHS),
        Key::new("outputStyles.*", DOT_PATH),
        Key::new(
            "userConfig",
            Shape::new("must give each option a `type`, a `title` and a `description`", are_options),
        ),
        SKILLS,
        COMMANDS,
        COMMAND_PATHS,
        AGENTS,
        AGENT_PATHS,
        AGENT_FILES,
        ENABLED,
    ],
    repeated_entry_is_fatal: false,
    source,
    unread_source_is_fatal: false,
    plugin_root: PluginRoot::BareNames,
    source_paths: PathStyle { needs_dot: true, takes_parent_steps: false },
    skill_paths: PathStyle { needs_dot: true, takes_parent_steps: true },
    bad_path: BadPath::RefusesPlugin,
    lists: Lists::Add,
    broken_manifest: BrokenManifest::RefusesPlugin,
    without_marketplace: WithoutMarketplace::Folder,
    prefix: Prefix::Manifest,
    search: Search { top: Top::HidesOthers, ..Search::ONE_LEVEL },
    takes_root_skill: true,
    standard: None,
    keys_by_folder: true,
    needs_sound_links: false,
    needs_dependencies: true,
};

const ID: Shape = Shape::name("must be letters, digits, `.`, `_` and `-`, starting with a letter or digit", |json| {
    is_spelt_with(json, "._-") && json.as_str().is_some_and(|name| !name.starts_with(['.', '_', '-']))
});
const NAME: Shape = Shape::name("must be a string without spaces", |json| {
    json.as_str().is_some_and(|name| !name.is_empty() && !name.contains(' '))
});
const DOT_PATH: Shape = Shape::new("must start with `./`", |json| {
    json.as_str().is_none_or(|path| path.starts_with("./"))
})
.instead(|old| old.strip_prefix('"').filter(|path| !path.starts_with(['/', '.'])).map(|path| format!("\"./{path}")));

const SKILLS: Key = Key::new("skills", Shape::PATHS);
const COMMANDS: Key =
    Key::new("commands", Shape::new(Shape::PATHS.demand, |json| json.is_object() || (Shape::PATHS.accepts)(json)));
const COMMAND_PATHS: Key = Key::new("commands.*", DOT_PATH);
const AGENTS: Key = Key::new("agents", Shape::PATHS);
const AGENT_PATHS: Key = Key::new("agents.*", DOT_PATH);
const AGENT_FILES: Key = Key::new(
    "agents.*",
    Shape::new("must name `.md` files, not a folder; `agents/` is read without the key", |json| {
        json.as_str().is_none_or(|path| path.ends_with(".md"))
    }),
);
const ENABLED: Key =
    Key::new("defaultEnabled", Shape::new("keeps the plugin off until it is enabled", |json| !json.is_false()))
        .switch();

fn are_options(options: &Json) -> bool {
    let is_complete = |option: &Json| ["type", "title", "description"].iter().all(|key| option.text(key).is_some());
    options.is_object() && options.members().iter().all(|option| is_complete(&option.value))
}

fn source(source: &Json) -> Option<Source<'_>> {
    if source.as_str().is_some() {
        return Some(Source::Local(source));
    }
    // New kinds of remote source keep coming, and none is judged.
    source.text("source").filter(|kind| !["local", "directory", "path"].contains(kind)).map(|_| Source::Remote)
}

fn is_reserved(name: &str, owner: &str) -> bool {
    const OFFICIAL: [&str; 13] = [
        "agent-skills",
        "anthropic-agent-skills",
        "claude-code-marketplace",
        "claude-code-plugins",
        "claude-community",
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
    if ["inline", "builtin", "skills-dir"].contains(&name.as_str()) {
        return true;
    }
    let joined = name.replace(['.', '_', '-'], "");
    let looks_official = |vendor: &str| {
        joined.contains(&format!("official{vendor}"))
            || joined.contains(&format!("{vendor}official"))
            || ["marketplace", "plugins"].iter().any(|word| joined.starts_with(&format!("{vendor}{word}")))
    };
    // It goes by the GitHub organisation, which a checkout does not tell. The owner is the nearest thing.
    (OFFICIAL.contains(&name.as_str()) || looks_official("claude") || looks_official("anthropic"))
        && !owner.to_ascii_lowercase().contains("anthropic")
}
