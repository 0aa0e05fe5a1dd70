//! The keys by which a damaged header is read, and how to recognise a line that starts with one.

pub(crate) const DISABLE_MODEL_INVOCATION: &str = "disable-model-invocation";
pub(crate) const USER_INVOCABLE: &str = "user-invocable";

/// Frozen: a key added here changes how everybody's prose is read. A target's own keys belong in its `fields`.
const KNOWN: &[&str] = &[
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
    "disallowed-tools",
    "argument-hint",
    "arguments",
    "when_to_use",
    DISABLE_MODEL_INVOCATION,
    USER_INVOCABLE,
    "model",
    "effort",
    "context",
    "agent",
    "background",
    "shell",
    "hooks",
    "paths",
    "version",
    "author",
    "tags",
    "status",
    "created",
    "updated",
    "globs",
    "alwaysApply",
];

pub(crate) fn all_known() -> impl Iterator<Item = &'static str> {
    KNOWN.iter().copied()
}

pub(crate) fn is_known(key: &str) -> bool {
    KNOWN.contains(&key)
}

/// Keys whose value the author means as text, whatever YAML makes of it.
pub(crate) fn is_text(key: &str) -> bool {
    matches!(key, "name" | "description" | "argument-hint")
}

/// Keys that hold sentences.
pub(crate) fn is_prose(key: &str) -> bool {
    matches!(key, "description" | "when_to_use" | "compatibility")
}

pub(crate) fn is_key_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

/// The start of a `key: value` line, as its author would see it.
#[derive(Clone, Copy)]
pub(crate) struct KeyLine<'a> {
    pub key: &'a str,
    /// The colon and the blanks after it, which may be ones that YAML does not accept.
    pub separator: &'a str,
    pub rest: &'a str,
}

impl<'a> KeyLine<'a> {
    pub(crate) fn parse(line: &'a str) -> Option<Self> {
        let (key, after) = match line.chars().next()? {
            quote @ ('"' | '\'') => line[1..].split_once(quote)?,
            c if c.is_ascii_alphanumeric() || c == '_' => line.split_at(line.find(|c| !is_key_char(c))?),
            _ => return None,
        };
        let after = after.trim_start_matches([' ', '\t']);
        let rest = after.strip_prefix([':', '：'])?.trim_start();
        let found = Self { key, separator: &after[..after.len() - rest.len()], rest };
        (found.is_well_separated() || is_known(key)).then_some(found)
    }

    pub(crate) fn is_well_separated(self) -> bool {
        self.separator.starts_with(": ")
            || self.separator.starts_with(":\t")
            || self.separator == ":" && self.rest.is_empty()
    }
}

/// Whether `line` starts as `key: value`, or as `key = value` does in other formats, and so hardly continues a sentence.
pub(crate) fn is_entry(line: &str) -> bool {
    KeyLine::parse(line).is_some() || is_assignment(line)
}

fn is_assignment(line: &str) -> bool {
    let after_key = line.trim_start_matches(is_key_char);
    after_key.len() < line.len() && after_key.trim_start().starts_with('=')
}

/// The boolean that a person means by `text`.
pub(crate) fn meant_boolean(text: &str) -> Option<bool> {
    let is_any = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    is_any(["true", "yes", "on", "1"]).then_some(true).or(is_any(["false", "no", "off", "0"]).then_some(false))
}

/// Each `#` that YAML takes as the start of a comment, in an unquoted value.
pub(crate) fn hashes(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'#', text.as_bytes())
        .filter(move |&at| at == 0 || text.as_bytes()[at - 1].is_ascii_whitespace())
}

pub(crate) fn before_comment(text: &str) -> &str {
    text[..hashes(text).next().unwrap_or(text.len())].trim_end()
}
