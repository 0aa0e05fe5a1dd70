//! The keys by which a damaged header is read, and how to recognise a line that starts with one.

pub(crate) const DISABLE_MODEL_INVOCATION: &str = "disable-model-invocation";
/// Claude Code shows it to the model as more of the description.
pub(crate) const WHEN_TO_USE: &str = "when_to_use";
pub(crate) const USER_INVOCABLE: &str = "user-invocable";

/// What the header heuristics know about one kind of file.
pub(crate) struct KeyTable {
    /// Words that are taken for keys even where YAML sees none, as in `license:MIT`.
    pub known: &'static [&'static str],
    /// Keys whose value the author means as text, whatever YAML makes of it.
    pub text: &'static [&'static str],
    /// Keys that hold sentences.
    pub prose: &'static [&'static str],
}

/// Frozen: a key added here changes how everybody's prose is read. A target's own keys belong in its `fields`.
pub(crate) static SKILL: KeyTable = KeyTable {
    known: &[
        "name",
        "description",
        "license",
        "compatibility",
        "metadata",
        "allowed-tools",
        "disallowed-tools",
        "argument-hint",
        "arguments",
        WHEN_TO_USE,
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
    ],
    text: &["name", "description", "argument-hint"],
    prose: &["description", WHEN_TO_USE, "compatibility"],
};

impl KeyTable {
    pub(crate) fn is_known(&self, key: &str) -> bool {
        self.known.contains(&key)
    }

    pub(crate) fn is_text(&self, key: &str) -> bool {
        self.text.contains(&key)
    }

    pub(crate) fn is_prose(&self, key: &str) -> bool {
        self.prose.contains(&key)
    }

    /// As [`KeyLine::parse`], but a known key may have a wrong colon or space.
    pub(crate) fn key_line<'a>(&self, line: &'a str) -> Option<KeyLine<'a>> {
        KeyLine::split(line).filter(|found| found.is_well_separated() || self.is_known(found.key))
    }

    /// A line that starts with a known key and no colon: `license MIT`, `license = MIT` or a lone `metadata`.
    pub(crate) fn without_colon<'a>(&self, line: &'a str) -> Option<KeyLine<'a>> {
        let (key, after) = line.split_at(line.find(|c| !is_key_char(c)).unwrap_or(line.len()));
        let rest = after.trim_start();
        let rest = rest.strip_prefix(['=', ';']).unwrap_or(rest).trim_start();
        let separator = &after[..after.len() - rest.len()];
        let is_whole_word = !separator.is_empty() || rest.is_empty();
        (self.is_known(key) && is_whole_word && !rest.starts_with([':', '：'])).then_some(KeyLine {
            key,
            separator,
            rest,
        })
    }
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
    /// A key that is one ASCII word or is in quotes, then a colon and a space.
    pub(crate) fn parse(line: &'a str) -> Option<Self> {
        Self::split(line).filter(|found| found.is_well_separated())
    }

    /// Whatever YAML would take for a key: also `last updated`, `ключ`, or half a sentence.
    pub(crate) fn parse_any(line: &'a str) -> Option<Self> {
        if let Some(found) = Self::parse(line) {
            return Some(found);
        }
        let first = line.chars().next()?;
        if first.is_whitespace() || "-?:,[]{}#&*!|>'\"%@`".contains(first) {
            return None;
        }
        let (key, after) = line.split_at(mapping_colon(before_comment(line))?);
        let rest = after[1..].trim_start();
        Some(Self { key: key.trim_end(), separator: &after[..after.len() - rest.len()], rest })
    }

    fn split(line: &'a str) -> Option<Self> {
        let (key, after) = match line.chars().next()? {
            quote @ ('"' | '\'') => line[1..].split_once(quote)?,
            c if c.is_ascii_alphanumeric() || c == '_' => line.split_at(line.find(|c| !is_key_char(c))?),
            _ => return None,
        };
        let after = after.trim_start_matches([' ', '\t']);
        let rest = after.strip_prefix([':', '：'])?.trim_start();
        Some(Self { key, separator: &after[..after.len() - rest.len()], rest })
    }

    pub(crate) fn is_well_separated(self) -> bool {
        self.separator.starts_with(": ")
            || self.separator.starts_with(":\t")
            || (self.separator == ":" && self.rest.is_empty())
    }
}

/// Whether `line` starts as `key = value` does in other formats.
pub(crate) fn is_assignment(line: &str) -> bool {
    let after_key = line.trim_start_matches(is_key_char);
    after_key.len() < line.len() && after_key.trim_start().starts_with('=')
}

pub(crate) fn is_list_item(line: &str) -> bool {
    line.starts_with("- ") || line.trim_end() == "-"
}

/// The first colon that YAML takes as the end of a key, in unquoted text.
pub(crate) fn mapping_colon(text: &str) -> Option<usize> {
    memchr::memchr_iter(b':', text.as_bytes())
        .find(|&at| text.as_bytes().get(at + 1).is_none_or(u8::is_ascii_whitespace))
}

/// Whether `text` is all that opens a block scalar: `|`, `>-` and the like.
pub(crate) fn is_block_indicator(text: &str) -> bool {
    text.strip_prefix(['|', '>']).is_some_and(|marks| marks.len() <= 2 && super::yaml::is_block_marks(marks))
}

/// The boolean that a person means by `text`.
pub(crate) fn meant_boolean(text: &str) -> Option<bool> {
    let text = text.trim();
    let is_any = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_any(["true", "yes", "on", "1"]) {
        Some(true)
    } else if is_any(["false", "no", "off", "0"]) {
        Some(false)
    } else {
        None
    }
}

/// Each `#` that YAML takes as the start of a comment, in an unquoted value.
pub(crate) fn hashes(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'#', text.as_bytes())
        .filter(move |&at| at == 0 || text.as_bytes()[at - 1].is_ascii_whitespace())
}

/// The first such `#` with no space after it, as in `#ops`, which a person means as text.
pub(crate) fn hash_word(text: &str) -> Option<usize> {
    hashes(text).find(|&at| text[at + 1..].starts_with(|c: char| !c.is_whitespace()))
}

pub(crate) fn before_comment(text: &str) -> &str {
    text[..hashes(text).next().unwrap_or(text.len())].trim_end()
}

/// The entries of `allowed-tools` when it is one string. Blanks and commas part them, except inside parentheses.
pub(crate) fn split_tools(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let is_gap = |c: char| {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    text.split(is_gap).filter(|tool| !tool.is_empty()).collect()
}
