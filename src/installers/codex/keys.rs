//! What Codex demands of a marketplace, of its entries, and of a plugin's manifest.

use crate::installers::fault::Problem;
use crate::installers::formats::has_scheme;
use crate::installers::schema::{Key, Shape, is_one_of};
use crate::installers::standard::{SCHEMA_1_0, known_schema};
use crate::parse::json::Json;
use crate::text::Span;

/// Only OpenAI may give a marketplace one of these names.
pub(super) const OFFICIAL_NAMES: &[&str] = &[
    "openai-curated",
    "openai-curated-remote",
    "openai-api-curated",
    "openai-bundled",
    "openai-bundled-alpha",
    "openai-primary-runtime",
];

/// A name or a version becomes the name of a folder.
const LONGEST_FOLDER_NAME: usize = 255;

pub(super) const SCHEMA: Key = known_schema(|json| is_one_of(json, &[SCHEMA_1_0]));

pub(super) const MARKETPLACE_KEYS: &[Key] = &[
    Key::new("name", Shape::name("must be letters, digits, `_` and `-`", |json| is_folder_name(json.as_str(), "_-")))
        .required(),
    Key::new("plugins", Shape::LIST).required(),
    Key::new("interface", INTERFACE).nullable(),
    Key::new("interface.displayName", Shape::TEXT).nullable(),
];

/// An entry that fails one of these costs the whole marketplace.
pub(super) const FATAL_ENTRY_KEYS: &[Key] = &[
    Key::new("name", Shape::TEXT).required(),
    Key::new("source", Shape::ANYTHING).required(),
    Key::new("category", Shape::TEXT).nullable(),
    Key::new("policy", STRUCT),
    Key::new("policy.installation", INSTALLATION),
    Key::new("policy.authentication", AUTHENTICATION),
    Key::new("policy.products", Shape::TEXTS).nullable(),
    Key::new("policy.products.*", PRODUCT).nullable(),
];

pub(super) const ENTRY_KEYS: &[Key] = &[
    Key::new("name", NAME),
    Key::new("policy.installation", AVAILABLE).switch(),
    Key::new("policy.products", FOR_CODEX).nullable().switch(),
];

pub(super) const MANIFEST_KEYS: &[Key] = &[
    Key::new("name", Shape { accepts: |json| is_blank(json) || (NAME.accepts)(json), ..NAME }),
    Key::new("version", Shape::TEXT).nullable(),
    Key::new("version", VERSION).nullable(),
    Key::new("description", Shape::TEXT).nullable(),
    Key::new("keywords", Shape::TEXTS),
    Key::new("skills", Shape::ANYTHING),
    Key::new("apps", Shape::TEXT).nullable(),
    Key::new("interface", INTERFACE).nullable(),
    Key::new("interface.displayName", Shape::TEXT).nullable(),
    Key::new("interface.shortDescription", Shape::TEXT).nullable(),
    Key::new("interface.longDescription", Shape::TEXT).nullable(),
    Key::new("interface.developerName", Shape::TEXT).nullable(),
    Key::new("interface.category", Shape::TEXT).nullable(),
    Key::new("interface.capabilities", Shape::TEXTS),
    Key::new("interface.screenshots", Shape::TEXTS),
    Key::new("interface.websiteURL", Shape::TEXT).nullable(),
    Key::new("interface.websiteUrl", Shape::TEXT).nullable(),
    Key::new("interface.privacyPolicyURL", Shape::TEXT).nullable(),
    Key::new("interface.privacyPolicyUrl", Shape::TEXT).nullable(),
    Key::new("interface.termsOfServiceURL", Shape::TEXT).nullable(),
    Key::new("interface.termsOfServiceUrl", Shape::TEXT).nullable(),
    Key::new("interface.brandColor", Shape::TEXT).nullable(),
    Key::new("interface.composerIcon", Shape::TEXT).nullable(),
    Key::new("interface.logo", Shape::TEXT).nullable(),
    Key::new("interface.logoDark", Shape::TEXT).nullable(),
];

/// The keys of `interface` that a manifest has in both of their spellings.
pub(super) fn respelt_keys(manifest: &Json) -> Vec<(Problem, Span)> {
    const SPELLINGS: [(&str, &str); 3] = [
        ("websiteURL", "websiteUrl"),
        ("privacyPolicyURL", "privacyPolicyUrl"),
        ("termsOfServiceURL", "termsOfServiceUrl"),
    ];
    let repeat = |(usual, other): (&'static str, &str)| {
        let interface = manifest.get("interface")?;
        interface.member(usual)?;
        Some((Problem::RepeatedKey(usual), interface.member(other)?.key_span))
    };
    SPELLINGS.into_iter().filter_map(repeat).collect()
}

const GIT_URL: Key =
    Key::new("source.url", Shape::new("must be a git URL, or `OWNER/NAME` on GitHub", is_git_url)).required();
const SUBFOLDER: Key = Key::new("source.path", Shape::new("must name a folder inside that repository", is_subfolder));
const REF: Key = Key::new("source.ref", Shape::TEXT).nullable();
const SHA: Key = Key::new("source.sha", Shape::TEXT).nullable();
const VERSIONS: Shape = Shape::new("must be a version or a range of versions", |json| {
    json.as_str().is_some_and(|text| !text.trim().is_empty() && !text.contains(['/', '\\', ':']))
});

pub(super) const REMOTE_SOURCES: &[(&str, &[Key])] = &[
    ("url", &[GIT_URL, SUBFOLDER.nullable(), REF, SHA]),
    ("git-subdir", &[GIT_URL, SUBFOLDER.required(), REF, SHA]),
    (
        "npm",
        &[
            Key::new("source.package", Shape::new("must be the name of a package", is_package)).required(),
            Key::new("source.version", VERSIONS).nullable(),
            Key::new("source.registry", Shape::HTTPS_URL).nullable(),
        ],
    ),
];

/// Codex reads a list in place of an object as that object's values.
const STRUCT: Shape =
    Shape::new(Shape::OBJECT.demand, |json| json.is_object() || json.as_list().is_some_and(<[Json]>::is_empty));
const INTERFACE: Shape = Shape::new(Shape::OBJECT.demand, |json| json.is_object() || (Shape::TEXTS.accepts)(json));

const NAME: Shape =
    Shape::name("must be letters, digits, `.`, `_` and `-`", |json| is_folder_name(json.as_str(), "._-"));
const VERSION: Shape = Shape::new("must be letters, digits, `.`, `+`, `_` and `-`", |json| {
    is_folder_name(json.as_str().map(str::trim), ".+_-")
});
const INSTALLATION: Shape = Shape::new("must be `AVAILABLE`, `NOT_AVAILABLE` or `INSTALLED_BY_DEFAULT`", |json| {
    is_one_of(json, &["AVAILABLE", "NOT_AVAILABLE", "INSTALLED_BY_DEFAULT"])
});
const AUTHENTICATION: Shape =
    Shape::new("must be `ON_INSTALL` or `ON_USE`", |json| is_one_of(json, &["ON_INSTALL", "ON_USE"]));
const PRODUCT: Shape = Shape::new("must contain only `codex`, `chatgpt` and `atlas`", |json| {
    is_one_of(json, &["codex", "CODEX", "chatgpt", "CHATGPT", "atlas", "ATLAS"])
});
const AVAILABLE: Shape =
    Shape::new("keeps the plugin from being installed", |json| !is_one_of(json, &["NOT_AVAILABLE"]));
const FOR_CODEX: Shape =
    Shape::new("leaves Codex out", |json| json.one_or_many().iter().any(|item| is_one_of(item, &["codex", "CODEX"])));

fn is_blank(json: &Json) -> bool {
    json.as_str().is_some_and(|text| text.trim().is_empty())
}

fn is_folder_name(text: Option<&str>, others: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || others.contains(c);
    text.is_some_and(|text| {
        !["", ".", ".."].contains(&text) && text.len() <= LONGEST_FOLDER_NAME && text.chars().all(is_allowed)
    })
}

fn is_git_url(json: &Json) -> bool {
    let text = json.as_str().unwrap_or_default().trim();
    let is_word = |word: &str| {
        !word.is_empty() && word != ".." && word.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    has_scheme(json, &["http", "https", "ssh", "file"])
        || text.starts_with("git@") && text.contains(':')
        || text.starts_with('/')
        || text.starts_with("./")
        || text.split_once('/').is_some_and(|(owner, name)| is_word(owner) && is_word(name))
}

fn is_subfolder(json: &Json) -> bool {
    let path = json.as_str().unwrap_or_default().trim();
    let path = path.strip_prefix("./").unwrap_or(path);
    !["", "."].contains(&path) && !path.starts_with('/') && path.split('/').all(|segment| segment != "..")
}

fn is_package(json: &Json) -> bool {
    let is_word = |word: &str| {
        !word.is_empty()
            && !word.starts_with(['.', '_'])
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let name = json.as_str().unwrap_or_default().trim();
    match name.strip_prefix('@') {
        Some(scoped) => scoped.split_once('/').is_some_and(|(scope, name)| is_word(scope) && is_word(name)),
        None => is_word(name),
    }
}
