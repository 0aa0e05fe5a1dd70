//! The field rules.

use foldhash::HashSet;

use super::parser::Entry;
use super::{Document, Fault, FaultKind, Value};
use crate::text::Span;
use crate::text::spelling::nearest;
use crate::text::words::{code, list, quoted, slug};

/// Every key that the registry knows. The first seven are required.
pub(crate) const KEYS: [&str; 10] =
    ["name", "description", "version", "author", "license", "tags", "status", "created", "updated", "featured"];
const REQUIRED: [&str; 7] =
    ["my-skill", "What it does and when to use it.", "1.0.0", "your-handle", "MIT", "[one, two]", "stable"];

/// Checks the fields of a parsed header. `folder` is the name that the skill must have, if any.
///
/// ```
/// use skillcomb::strict::{FaultKind, parse, validate};
///
/// let faults = validate(&parse("---\nname: cli\n---\n"), Some("cli"));
/// let kinds: Vec<_> = faults.iter().map(|fault| fault.kind()).collect();
/// assert_eq!(kinds, [FaultKind::MissingFields, FaultKind::ReservedName]);
/// ```
pub fn validate(document: &Document<'_>, folder: Option<&str>) -> Vec<Fault> {
    let Some((span, line)) = document.opener else { return Vec::new() };
    let mut faults = Vec::new();
    let missing: Vec<_> = KEYS.iter().zip(REQUIRED).filter(|(key, _)| document.entry(key).is_none()).collect();
    if !missing.is_empty() {
        let key = list(missing.iter().map(|(key, _)| format!("`{key}`")), "and");
        let message = format!("missing required {} {key}", if missing.len() == 1 { "field" } else { "fields" });
        let lines = list(missing.iter().map(|(key, example)| format!("`{key}: {example}`")), "and");
        faults.push(Fault {
            kind: FaultKind::MissingFields,
            span,
            line,
            message,
            help: format!("Add, for example, {lines}."),
            key: missing.iter().map(|&(&key, _)| key).collect::<Vec<_>>().join(" "),
        });
    }
    for entry in &document.entries {
        Check { document, entry, faults: &mut faults }.field(folder);
    }
    faults
}

struct Check<'a> {
    document: &'a Document<'a>,
    entry: &'a Entry<'a>,
    faults: &'a mut Vec<Fault>,
}

impl Check<'_> {
    fn fail(&mut self, kind: FaultKind, part: &str, message: String, help: impl Into<String>) {
        let Entry { key, line, .. } = *self.entry;
        self.faults.push(Fault {
            kind,
            span: Span::of(self.document.text, part),
            line,
            message,
            help: help.into(),
            key: key.into(),
        });
    }

    fn field(&mut self, folder: Option<&str>) {
        let Entry { key, source, .. } = *self.entry;
        let Some(value) = &self.entry.value else { return };
        match (key, value) {
            ("featured", _) => self.fail(
                FaultKind::Featured,
                key,
                "`featured` has no effect: only the registry sets it".into(),
                "Remove this line.",
            ),
            _ if !KEYS.contains(&key) => {
                let help = nearest(key, KEYS).map_or_else(
                    || format!("Remove it. The known keys are {}.", list(KEYS, "and")),
                    |known| format!("Did you mean `{known}`?"),
                );
                self.fail(FaultKind::UnknownKey, key, format!("unknown key {}", quoted(key)), help);
            }
            ("tags", Value::List(tags)) => self.tags(tags),
            ("tags", _) | (_, Value::Number(_) | Value::Boolean(_) | Value::List(_)) => self.wrong_type(value),
            ("name", Value::Text(name)) => self.name(name, folder),
            ("description", Value::Text(text)) => self.description(text),
            ("license", Value::Text(id)) => self.license(id),
            ("version", Value::Text(version)) if !is_semver(version) => {
                let help = "Write three numbers, as in `1.0.0`, `2.0.0-rc.1` or `1.0.0+build.5`.";
                self.fail(
                    FaultKind::InvalidVersion,
                    source,
                    format!("version {} is not SemVer", quoted(version)),
                    help,
                );
            }
            ("author", Value::Text(author)) if !is_handle(author) => {
                let message = format!("author {} must be 1-40 letters, digits, `_`, `.` or `-`", quoted(author));
                self.fail(FaultKind::InvalidAuthor, source, message, "Write a handle, without spaces or `@`.");
            }
            ("status", Value::Text(status)) if !matches!(*status, "stable" | "beta" | "deprecated") => {
                let help = format!(
                    "Write `{}`.",
                    nearest(status, ["stable", "beta", "deprecated"]).unwrap_or("stable`, `beta` or `deprecated")
                );
                self.fail(
                    FaultKind::InvalidStatus,
                    source,
                    format!("status {} is not stable, beta or deprecated", quoted(status)),
                    help,
                );
            }
            ("created" | "updated", Value::Text(date)) => self.date(date),
            _ => {}
        }
    }

    fn wrong_type(&mut self, value: &Value<'_>) {
        let Entry { key, source, .. } = *self.entry;
        let found = match value {
            Value::Text(_) => "text",
            Value::Number(_) => "a number",
            Value::Boolean(_) => "a boolean",
            Value::List(_) => "a list",
        };
        let (wanted, help) = match key {
            "tags" => ("a list", format!("Write {}.", code(&format!("[{}]", source.trim_matches(['"', '\'']))))),
            "version" => ("text", "Write three numbers, as in `1.0.0`.".into()),
            "created" | "updated" => ("text", "Write the date as `YYYY-MM-DD`.".into()),
            _ => ("text", format!("Put it in quotes: {}.", code(&format!("\"{source}\"")))),
        };
        self.fail(
            FaultKind::WrongType,
            source,
            format!("`{key}` must be {wanted}, but {} is read as {found}", code(source)),
            help,
        );
    }

    fn name(&mut self, name: &str, folder: Option<&str>) {
        let source = self.entry.source;
        if !is_slug(name) {
            let message = format!(
                "name {} must be 3-64 lowercase letters, digits or hyphens, with no hyphen at either end",
                quoted(name)
            );
            let help = match folder
                .filter(|folder| is_slug(folder))
                .map(str::to_owned)
                .or(Some(slug(name)).filter(|name| is_slug(name)))
            {
                Some(valid) if Some(valid.as_str()) == folder => format!("Write `{valid}`, the folder's name."),
                Some(valid) => format!("Write `{valid}`, and give the folder the same name."),
                None => "Choose such a name, and give it to the folder too.".to_owned(),
            };
            self.fail(FaultKind::InvalidName, source, message, help);
        } else if matches!(name, "all" | "cli") {
            let message = format!("name \"{name}\" is reserved: the registry serves /install/{name} itself");
            self.fail(FaultKind::ReservedName, source, message, "Choose another name, and give it to the folder too.");
        }
        // One cause: a name that is only the folder's, badly spelt, has been reported above.
        if let Some(folder) = folder.filter(|&folder| folder != name && (is_slug(name) || slug(name) != folder)) {
            let message = format!("name {} must equal the folder name {}", quoted(name), quoted(folder));
            self.fail(
                FaultKind::NameMismatch,
                source,
                message,
                format!("Write {}, or rename the folder.", code(&format!("name: {folder}"))),
            );
        }
    }

    fn description(&mut self, text: &str) {
        let length = text.chars().count();
        let help = match length {
            0..10 if !self.entry.wrapped => "Say what the skill does and when to use it.".to_owned(),
            201.. => format!("Cut {} or more, and move the detail into the body.", length - 200),
            _ => return,
        };
        self.fail(
            FaultKind::DescriptionLength,
            self.entry.source,
            format!("description must be 10-200 characters, but has {length}"),
            help,
        );
    }

    fn license(&mut self, id: &str) {
        let source = self.entry.source;
        match licenses().find(|license| license.name == id) {
            Some(license) if license.flags & spdx::flags::IS_DEPRECATED != 0 => {
                let base = id.trim_end_matches('+');
                let help = match spdx::license_id(&format!("{base}-only")) {
                    Some(_) => format!("Write `{base}-only` or `{base}-or-later`."),
                    None => "Write the identifier that replaces it in the SPDX license list.".to_owned(),
                };
                self.fail(
                    FaultKind::DeprecatedLicense,
                    source,
                    format!("license \"{id}\" is a deprecated SPDX identifier"),
                    help,
                );
            }
            Some(_) => {}
            None => {
                let current = || {
                    licenses()
                        .filter(|license| license.flags & spdx::flags::IS_DEPRECATED == 0)
                        .map(|license| license.name)
                };
                let near = correct_license(id)
                    .or_else(|| nearest(id, current()))
                    .or_else(|| Some(spdx::imprecise_license_id(id)?.0.name));
                let help =
                    match near.filter(|_| ![" OR ", " AND ", " WITH "].iter().any(|operator| id.contains(operator))) {
                        Some(near) => format!("Did you mean `{near}`?"),
                        None => "Write one identifier, such as `MIT` or `Apache-2.0`: no free text, URL or expression."
                            .to_owned(),
                    };
                self.fail(
                    FaultKind::InvalidLicense,
                    source,
                    format!("license {} is not an SPDX identifier", quoted(id)),
                    help,
                );
            }
        }
    }

    fn tags(&mut self, tags: &[&str]) {
        if !(1..=8).contains(&tags.len()) {
            let help = if tags.is_empty() { "Add a tag, as in `[release]`." } else { "Keep the eight that fit best." };
            self.fail(
                FaultKind::InvalidTags,
                self.entry.source,
                format!("tags must have 1-8 entries, but has {}", tags.len()),
                help,
            );
        }
        let mut seen = HashSet::default();
        for &tag in tags {
            if !is_tag(tag) {
                let message = format!(
                    "tag {} must be 1-32 lowercase letters, digits, `.` or `-`, and start with a letter or digit",
                    quoted(tag)
                );
                let help = Some(slug(tag))
                    .filter(|tag| is_tag(tag))
                    .map_or("Reword or remove it.".to_owned(), |tag| format!("Write `{tag}`."));
                self.fail(FaultKind::InvalidTags, tag, message, help);
            } else if !seen.insert(tag) {
                self.fail(FaultKind::RepeatedTag, tag, format!("tag \"{tag}\" is repeated"), "Remove one of the two.");
            }
        }
    }

    fn date(&mut self, date: &str) {
        let Entry { key, source, .. } = *self.entry;
        if !is_date(date) {
            let message = format!("{key} {} is not a real date in the form YYYY-MM-DD", quoted(date));
            self.fail(FaultKind::InvalidDate, source, message, "Write year, month and day, as in `2026-01-04`.");
        } else if let Some(&Value::Text(created)) = self.document.get("created")
            && is_date(created)
            && date < created
        {
            self.fail(
                FaultKind::DateOrder,
                source,
                format!("updated {date} is before created {created}"),
                "Correct one of the two dates.",
            );
        }
    }
}

fn licenses() -> impl Iterator<Item = &'static spdx::License> {
    // The crate adds this one, which is not in the SPDX list.
    spdx::identifiers::LICENSES.iter().filter(|license| license.name != "NOASSERTION")
}

/// The identifier that `id` is, but for letter case.
pub(crate) fn correct_license(id: &str) -> Option<&'static str> {
    licenses().map(|license| license.name).find(|name| name.eq_ignore_ascii_case(id))
}

fn is_lowercase_or(text: &str, extra: &[char]) -> bool {
    text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || extra.contains(&c)) && !text.starts_with(extra)
}

fn is_slug(name: &str) -> bool {
    (3..=64).contains(&name.len()) && is_lowercase_or(name, &['-']) && !name.ends_with('-')
}

fn is_tag(tag: &str) -> bool {
    (1..=32).contains(&tag.len()) && is_lowercase_or(tag, &['.', '-'])
}

fn is_handle(author: &str) -> bool {
    (1..=40).contains(&author.len()) && author.chars().all(crate::parse::keys::is_key_char)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_semver(version: &str) -> bool {
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    let (rest, build) = version.split_once('+').unwrap_or((version, "none"));
    let (core, pre_release) = rest.split_once('-').unwrap_or((rest, "none"));
    core.split('.').count() == 3 && core.split('.').all(is_digits) && is_label(pre_release) && is_label(build)
}

fn is_date(date: &str) -> bool {
    let number = |part: &str, width| part.parse::<u32>().ok().filter(|_| part.len() == width && is_digits(part));
    let [year, month, day] = date.split('-').collect::<Vec<_>>()[..] else { return false };
    let (Some(year), Some(month), Some(day)) = (number(year, 4), number(month, 2), number(day, 2)) else {
        return false;
    };
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=12).contains(&month) && (1..=days).contains(&day)
}
