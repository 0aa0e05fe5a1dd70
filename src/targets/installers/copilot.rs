use super::{SCHEMA_1_0, SCHEMA_1_1, STANDARD_KEYS, is_remote, known_schema};
use crate::parse::json::Json;
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;
use crate::targets::model::plugins::*;
use crate::targets::model::schema::{Key, Shape, is_one_of, is_spelt_with};

pub(crate) const SEARCH: Search = Search { top: Top::HidesOthers, dot_folders: false, ..Search::ANY_DEPTH };

const PATHS: PathStyle = PathStyle { needs_dot: false, takes_parent_steps: true };

pub(crate) static PLUGINS: PluginSystem = PluginSystem {
    marketplaces: &[
        Use::Own.of("marketplace.json"),
        Use::Own.of(".plugin/marketplace.json"),
        Use::Own.of(".github/plugin/marketplace.json"),
        Use::Borrowed.of(".claude-plugin/marketplace.json"),
    ],
    manifests: &[
        Use::IfStandard.of("plugin.json"),
        Use::Own.of(".plugin/plugin.json"),
        Use::Own.of("plugin.json"),
        Use::Own.of(".github/plugin/plugin.json"),
        Use::Borrowed.of(".claude-plugin/plugin.json"),
    ],
    takes_bom: false,
    takes_repeated_keys: true,
    marketplace_keys: &[
        Key::new("name", NAME).required(),
        Key::new("owner", Shape::PERSON).required(),
        Key::new("owner.name", Shape::TEXT).required(),
        Key::new("owner.email", Shape::TEXT),
        Key::new("plugins", Shape::LIST).required(),
        Key::new("metadata", Shape::OBJECT),
        Key::new("metadata.version", Shape::TEXT),
        Key::new("metadata.description", Shape::TEXT),
        Key::new("metadata.pluginRoot", Shape::TEXT),
    ],
    // Both come with it, from GitHub's own repositories.
    is_reserved: |name, owner| ["copilot-plugins", "awesome-copilot"].contains(&name) && !owner.contains("\"GitHub\""),
    fatal_entry_keys: &[
        Key::new("name", NAME).required(),
        Key::new("source", Shape::ANYTHING).required(),
        Key::new("description", Shape::TEXT),
        Key::new("version", Shape::TEXT),
        Key::new("author", Shape::PERSON),
        Key::new("author.name", Shape::TEXT).required(),
        Key::new("author.email", Shape::TEXT),
        Key::new("homepage", Shape::URL),
        Key::new("repository", Shape::TEXT),
        Key::new("license", Shape::TEXT),
        Key::new("keywords", Shape::TEXTS),
        Key::new("category", Shape::TEXT),
        Key::new("tags", Shape::TEXTS),
        Key::new("strict", Shape::BOOLEAN),
        Key::new("skills", COMPONENTS),
        Key::new("commands", COMPONENTS),
        Key::new("agents", COMPONENTS),
    ],
    entry_keys: &[],
    manifest_keys: &[],
    repeated_entry_is_fatal: true,
    source,
    unread_source_is_fatal: true,
    plugin_root: PluginRoot::All,
    source_paths: PATHS,
    skill_paths: PATHS,
    bad_path: BadPath::VoidsList,
    lists: Lists::ManifestOnly,
    broken_manifest: BrokenManifest::TriesNext,
    without_marketplace: WithoutMarketplace::Plugin,
    prefix: Prefix::Entry,
    search: SEARCH,
    takes_root_skill: true,
    standard: Some(Standard {
        keys: &[&[known_schema(|json| is_one_of(json, &[SCHEMA_1_0, SCHEMA_1_1]))], STANDARD_KEYS],
        anywhere: true,
        search: SEARCH,
    }),
    keys_by_folder: false,
    needs_sound_links: true,
    needs_dependencies: false,
};

const NAME: Shape = Shape::name("must be at most 64 letters, digits, `.` and `-`", |json| {
    is_spelt_with(json, ".-") && json.as_str().is_some_and(|name| name.len() <= 64)
});
const COMPONENTS: Shape =
    Shape::new(Shape::PATHS.demand, |json| (Shape::PATHS.accepts)(json.get("paths").unwrap_or(json)));

fn source(source: &Json) -> Option<Source<'_>> {
    if source.as_str().is_some() {
        return Some(Source::Local(source));
    }
    let has_url = source.get("url").is_some_and(Shape::URL.accepts);
    let is_known = is_remote(source, "github", "repo")
        || is_remote(source, "git-subdir", "url")
        || (is_remote(source, "url", "url") && has_url);
    is_known.then_some(Source::Remote)
}
