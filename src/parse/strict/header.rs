use std::ops::Deref;

use super::{Document, Fault, Value, parse, validate};

/// A header that the registry accepts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The slug.
    pub name: String,
    /// One line of 10 to 200 characters.
    pub description: String,
    /// A SemVer version.
    pub version: String,
    /// A handle, for display only.
    pub author: String,
    /// An SPDX identifier.
    pub license: String,
    /// One to eight tags.
    pub tags: Vec<String>,
    /// How far targets can rely on the skill.
    pub status: Status,
    /// `YYYY-MM-DD`.
    pub created: Option<String>,
    /// `YYYY-MM-DD`. Defaults to `created`.
    pub updated: Option<String>,
}

/// The value of `status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// `stable`.
    Stable,
    /// `beta`.
    Beta,
    /// `deprecated`. The skill can still be installed.
    Deprecated,
}

/// Why the registry refuses a skill, as a slice that is never empty.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.iter().map(Fault::message).collect::<Vec<_>>().join("; "))]
pub struct Faults(Vec<Fault>);

impl Deref for Faults {
    type Target = [Fault];

    fn deref(&self) -> &[Fault] {
        &self.0
    }
}

/// Parses and validates in one step. `folder` is the name that the skill must have, if any.
///
/// # Errors
///
/// Every fault for which the registry refuses the skill, in file order. For warnings too, call [`parse`] and
/// [`validate`].
///
/// ```
/// let text = "---\nname: tidy\ndescription: Tidies meeting notes.\nversion: 1.0.0\nauthor: docs-team\n\
///             license: MIT\ntags: [notes]\nstatus: stable\ncreated: 2026-01-04\n---\nSort the notes.\n";
/// let header = skillcomb::strict::load(text, Some("tidy")).unwrap();
/// assert_eq!(header.updated.as_deref(), Some("2026-01-04"));
///
/// let faults = skillcomb::strict::load(&text.replace("[notes]", "[notes,]"), Some("tidy")).unwrap_err();
/// assert_eq!(faults[0].message(), "line 7: empty entry at position 2 of the list");
/// ```
pub fn load(text: &str, folder: Option<&str>) -> Result<Header, Faults> {
    let document = parse(text);
    let mut errors: Vec<_> =
        document.faults().iter().cloned().chain(validate(&document, folder)).filter(Fault::is_error).collect();
    errors.sort_by_key(|fault| fault.span);
    header(&document).filter(|_| errors.is_empty()).ok_or(Faults(errors))
}

fn header(document: &Document<'_>) -> Option<Header> {
    let text = |key| match document.get(key)? {
        Value::Text(text) => Some((*text).to_owned()),
        _ => None,
    };
    let Value::List(tags) = document.get("tags")? else { return None };
    Some(Header {
        name: text("name")?,
        description: text("description")?,
        version: text("version")?,
        author: text("author")?,
        license: text("license")?,
        tags: tags.iter().map(|&tag| tag.to_owned()).collect(),
        status: match text("status")?.as_str() {
            "stable" => Status::Stable,
            "beta" => Status::Beta,
            _ => Status::Deprecated,
        },
        created: text("created"),
        updated: text("updated").or_else(|| text("created")),
    })
}
