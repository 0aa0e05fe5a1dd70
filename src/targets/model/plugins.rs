//! How a target installs plugins: which manifests it reads, and what it makes of the paths in them.

use super::discovery::Search;
use super::schema::Key;
use crate::parse::json::Json;

pub(crate) struct PluginSystem {
    /// The first that exists is read, and no other.
    pub marketplaces: &'static [ManifestFile],
    /// The same, in each plugin.
    pub manifests: &'static [ManifestFile],
    pub takes_bom: bool,
    /// Whether a key that it reads may be there twice.
    pub takes_repeated_keys: bool,
    pub marketplace_keys: &'static [Key],
    /// Whether it refuses a marketplace of this name. It is also given the text of `owner`.
    pub is_reserved: fn(name: &str, owner: &str) -> bool,
    /// An entry that fails one of these costs the whole marketplace.
    pub fatal_entry_keys: &'static [Key],
    pub entry_keys: &'static [Key],
    pub manifest_keys: &'static [Key],
    /// Whether two entries of one name cost the whole marketplace, and not only the second.
    pub repeated_entry_is_fatal: bool,
    /// `None` if it cannot read the `source`.
    pub source: fn(&Json) -> Option<Source<'_>>,
    pub unread_source_is_fatal: bool,
    pub plugin_root: PluginRoot,
    pub source_paths: PathStyle,
    pub skill_paths: PathStyle,
    pub bad_path: BadPath,
    pub lists: Lists,
    pub broken_manifest: BrokenManifest,
    pub without_marketplace: WithoutMarketplace,
    pub prefix: Prefix,
    pub search: Search,
    /// Whether a plugin with no `skills` folder or key may itself be a skill.
    pub takes_root_skill: bool,
    pub standard: Option<Standard>,
    /// Whether a plugin has one skill for each folder name, and `commands/NAME.md` takes that one's place.
    pub keys_by_folder: bool,
    /// Whether a link that leads nowhere, or to a folder above itself, stops the install.
    pub needs_sound_links: bool,
    /// Whether a plugin stays off while one of its `dependencies` is missing.
    pub needs_dependencies: bool,
}

pub(crate) struct ManifestFile {
    pub path: &'static str,
    pub use_: Use,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Own,
    Borrowed,
    /// Borrowed, and its `source` paths need no `./`.
    BorrowedLoosely,
    /// It must be valid, and is then ignored.
    Validated,
    /// It is read only if it names the Agent Plugins schema.
    IfStandard,
}

impl Use {
    pub(crate) const fn of(self, path: &'static str) -> ManifestFile {
        ManifestFile { path, use_: self }
    }
}

pub(crate) enum Source<'a> {
    /// The string that holds the path.
    Local(&'a Json),
    Remote,
}

/// Which `source` paths start from the marketplace's `metadata.pluginRoot`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PluginRoot {
    Ignored,
    BareNames,
    All,
}

#[derive(Clone, Copy)]
pub(crate) struct PathStyle {
    /// Whether a path must start with `./`.
    pub needs_dot: bool,
    /// Whether it takes `a/../b`.
    pub takes_parent_steps: bool,
}

/// What follows from a path in `skills` that is not written as it wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BadPath {
    RefusesPlugin,
    /// So is `./`. If that leaves no path, `skills/` is searched.
    Dropped,
    VoidsList,
}

/// How the `skills` of a plugin's manifest and of its entry combine with its `skills/` folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lists {
    /// Both add to it, but the list of an entry for the marketplace's root stands alone.
    /// With `"strict": false`, an entry may list components only if there is no manifest.
    Add,
    /// The manifest's replaces it. Without a manifest, the entry is taken for one.
    ManifestOrEntry,
    /// The manifest's replaces it, even if empty. The entry's is checked, and then ignored.
    ManifestOnly,
}

/// What it does with a plugin's manifest that is not JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BrokenManifest {
    RefusesPlugin,
    /// Unless there is no marketplace.
    TriesNext,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WithoutMarketplace {
    Nothing,
    /// The repository is installed as one plugin, if it has a manifest.
    Plugin,
    /// It can be pointed at any clone.
    Folder,
}

/// Where the `PLUGIN` of `PLUGIN:SKILL` comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prefix {
    Manifest,
    /// A skill that is called as its plugin has none.
    Entry,
    /// The two must agree. A manifest without a name is known by its version.
    /// The project skills of a repository that is a plugin have the prefix too.
    Both,
}

/// For a manifest that names the Agent Plugins schema. Only `skills/` is searched then.
pub(crate) struct Standard {
    pub keys: &'static [&'static [Key]],
    /// Whether the schema counts in any of its manifests, and not only in a `plugin.json` at the plugin's root.
    pub anywhere: bool,
    pub search: Search,
}

pub(crate) const STANDARD_SCHEMAS: &str = "https://agent-plugins.org/schemas/";

/// One manifest at the root, with the skills in `skills/`.
pub(crate) struct Extension {
    pub manifest: &'static str,
    pub keys: &'static [Key],
    pub search: Search,
}
