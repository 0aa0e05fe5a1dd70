use super::{SCHEMA_1_0, STANDARD_KEYS, is_remote, known_schema};
use crate::parse::json::Json;
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;
use crate::targets::model::plugins::*;
use crate::targets::model::schema::{Key, Shape, is_one_of, is_spelt_with};

pub(crate) const SEARCH: Search =
    Search { depth: 6, top: Top::Loads, nested: true, dot_folders: false, linked_files: false, ..Search::ONE_LEVEL };

/// Its copy of a plugin leaves out every link.
const INSTALLED: Search = Search { linked_folders: false, ..SEARCH };
const PATHS: PathStyle = PathStyle { needs_dot: true, takes_parent_steps: false };

pub(crate) static PLUGINS: PluginSystem = PluginSystem {
    marketplaces: &[
        Use::Own.of(".agents/plugins/marketplace.json"),
        Use::Borrowed.of(".claude-plugin/marketplace.json"),
        Use::BorrowedLoosely.of(".cursor-plugin/marketplace.json"),
    ],
    manifests: &[
        Use::IfStandard.of("plugin.json"),
        Use::Own.of(".codex-plugin/plugin.json"),
        Use::Borrowed.of(".claude-plugin/plugin.json"),
        Use::Borrowed.of(".cursor-plugin/plugin.json"),
    ],
    takes_bom: false,
    takes_repeated_keys: false,
    marketplace_keys: &[
        Key::new("name", Shape::name("must be letters, digits, `_` and `-`", |json| is_spelt_with(json, "_-")))
            .required(),
        Key::new("plugins", Shape::LIST).required(),
        Key::new("interface", Shape::OBJECT).nullable(),
        Key::new("interface.displayName", Shape::TEXT).nullable(),
    ],
    is_reserved: |name, _| name == "openai-curated",
    fatal_entry_keys: &[
        Key::new("name", Shape::TEXT).required(),
        Key::new("source", Shape::ANYTHING).required(),
        Key::new("category", Shape::TEXT).nullable(),
        Key::new("policy", Shape::OBJECT),
        Key::new("policy.installation", INSTALLATION),
        Key::new("policy.authentication", AUTHENTICATION),
        Key::new("policy.products", Shape::TEXTS).nullable(),
        Key::new("policy.products.*", PRODUCT).nullable(),
    ],
    entry_keys: &[
        Key::new("name", NAME),
        Key::new("policy.installation", AVAILABLE).switch(),
        Key::new("policy.products", FOR_CODEX).nullable().switch(),
    ],
    manifest_keys: &[
        Key::new("name", NAME),
        Key::new("version", Shape::TEXT).nullable(),
        Key::new("version", VERSION).nullable(),
        Key::new("description", Shape::TEXT).nullable(),
        Key::new("keywords", Shape::TEXTS),
        Key::new("skills", Shape::ANYTHING),
        Key::new("apps", Shape::TEXT).nullable(),
        Key::new("interface", Shape::OBJECT).nullable(),
        Key::new("interface.displayName", Shape::TEXT).nullable(),
        Key::new("interface.shortDescription", Shape::TEXT).nullable(),
        Key::new("interface.longDescription", Shape::TEXT).nullable(),
        Key::new("interface.developerName", Shape::TEXT).nullable(),
        Key::new("interface.category", Shape::TEXT).nullable(),
        Key::new("interface.capabilities", Shape::TEXTS),
        Key::new("interface.screenshots", Shape::TEXTS),
    ],
    repeated_entry_is_fatal: false,
    source,
    unread_source_is_fatal: false,
    plugin_root: PluginRoot::Ignored,
    source_paths: PATHS,
    skill_paths: PATHS,
    bad_path: BadPath::Dropped,
    lists: Lists::ManifestOrEntry,
    broken_manifest: BrokenManifest::RefusesPlugin,
    without_marketplace: WithoutMarketplace::Nothing,
    prefix: Prefix::Both,
    search: INSTALLED,
    takes_root_skill: false,
    standard: Some(Standard {
        keys: &[&[known_schema(|json| is_one_of(json, &[SCHEMA_1_0]))], STANDARD_KEYS],
        anywhere: false,
        search: Search { depth: 1, top: Top::Ignored, ..INSTALLED },
    }),
    keys_by_folder: false,
    needs_sound_links: false,
    needs_dependencies: false,
};

const NAME: Shape = Shape::name("must be letters, digits, `.`, `_` and `-`", |json| is_spelt_with(json, "._-"));
const VERSION: Shape = Shape::new("must be letters, digits, `.`, `+`, `_` and `-`", |json| is_spelt_with(json, ".+_-"));
const INSTALLATION: Shape = Shape::new("must be `AVAILABLE`, `NOT_AVAILABLE` or `INSTALLED_BY_DEFAULT`", |json| {
    is_one_of(json, &["AVAILABLE", "NOT_AVAILABLE", "INSTALLED_BY_DEFAULT"])
});
const AUTHENTICATION: Shape =
    Shape::new("must be `ON_INSTALL` or `ON_USE`", |json| is_one_of(json, &["ON_INSTALL", "ON_USE"]));
const PRODUCT: Shape = Shape::new("must hold only `codex`, `chatgpt` and `atlas`", |json| {
    is_one_of(json, &["codex", "CODEX", "chatgpt", "CHATGPT", "atlas", "ATLAS"])
});
const AVAILABLE: Shape =
    Shape::new("keeps the plugin from being installed", |json| !is_one_of(json, &["NOT_AVAILABLE"]));
const FOR_CODEX: Shape =
    Shape::new("leaves Codex out", |json| json.one_or_many().iter().any(|item| is_one_of(item, &["codex", "CODEX"])));

fn source(source: &Json) -> Option<Source<'_>> {
    let own_repository = source.get("url").filter(|url| is_one_of(url, &["./", "."]));
    if source.as_str().is_some() {
        Some(Source::Local(source))
    } else if is_remote(source, "local", "path") {
        source.get("path").map(Source::Local)
    } else if is_remote(source, "url", "url") && source.get("path").is_none() && own_repository.is_some() {
        own_repository.map(Source::Local)
    } else {
        source.text("source").filter(|&kind| kind != "local").map(|_| Source::Remote)
    }
}
