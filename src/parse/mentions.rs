//! Finds the paths that a text mentions, in one cheap pass and without a Markdown parse.
//!
//! In ``Run `bash "${CLAUDE_SKILL_DIR}"/scripts/sort.sh`.`` there is one mention, whose base is the variable
//! `CLAUDE_SKILL_DIR` and whose path is `scripts/sort.sh`.

use crate::text::Span;

/// No path that people type is longer.
const LONGEST: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mention<'a> {
    /// The base and the path.
    pub span: Span,
    pub base: Base<'a>,
    pub path: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Base<'a> {
    /// None, or `./`.
    Relative,
    /// `~/` or `$HOME/`.
    Home,
    /// `{baseDir}/`, which some agents replace with the skill's folder.
    SkillFolder,
    /// `$NAME/` or `${NAME}/`.
    Variable { name: &'a str, braced: bool },
}

pub(crate) const SKILL_DIR: &str = "CLAUDE_SKILL_DIR";
pub(crate) const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

impl<'a> Mention<'a> {
    /// `word` as a whole, or `None` for an absolute path or one with a placeholder in it.
    pub(crate) fn parse(word: &'a str, span: Span) -> Option<Self> {
        let slash = word.bytes().position(|byte| byte == b'/')?;
        let (first, rest) = (&word[..slash], &word[slash + 1..]);
        let (base, path) = match first.trim_matches('"') {
            "" => return None,
            "." => (Base::Relative, rest),
            "~" | "$HOME" | "${HOME}" => (Base::Home, rest),
            "{baseDir}" | "{{baseDir}}" => (Base::SkillFolder, rest),
            first => match first.strip_prefix('$') {
                Some(name) => {
                    let inner = name.strip_prefix('{').and_then(|name| name.strip_suffix('}'));
                    (Base::Variable { name: inner.unwrap_or(name), braced: inner.is_some() }, rest)
                }
                None => (Base::Relative, word),
            },
        };
        let is_placeholder = |byte| matches!(byte, b'$' | b'{' | b'}' | b'~' | b'*' | b'<');
        let has_ellipsis = || path.as_bytes().windows(3).any(|bytes| bytes == b"...");
        let is_plain = !path.is_empty() && !path.bytes().any(is_placeholder) && !has_ellipsis();
        is_plain.then_some(Self { span, base, path })
    }

    /// A word of a command, which is a relative path even if it has no `/`.
    pub(crate) fn of_argument(word: &'a str) -> Option<Self> {
        let span = Span::default();
        if word.contains('/') { Self::parse(word, span) } else { Some(Self { span, base: Base::Relative, path: word }) }
    }

    pub(crate) fn variable(&self) -> Option<&'a str> {
        match self.base {
            Base::Variable { name, .. } => Some(name),
            _ => None,
        }
    }

    /// Whether it ends in a file's extension.
    pub(crate) fn is_file(&self) -> bool {
        let name = self.path.bytes().rev().take_while(|&byte| byte != b'/');
        name.skip_while(|&byte| byte == b'.').skip_while(|&byte| byte != b'.').any(|byte| byte != b'.')
    }
}

/// Every word from `start` on that has a `/` in it, but for URLs and absolute paths.
pub(crate) fn find(text: &str, start: usize) -> Vec<Mention<'_>> {
    let bytes = text.as_bytes();
    let (mut mentions, mut end) = (Vec::new(), start);
    while let Some(slash) = memchr::memchr(b'/', &bytes[end..]).map(|at| end + at) {
        // The quote of `"$DIR"/file` is part of the word.
        let head_end = if slash > end && bytes[slash - 1] == b'"' { slash - 1 } else { slash };
        let first = head_end - bytes[end..head_end].iter().rev().take_while(|&&byte| is_path_byte(byte)).count();
        end = word_end(text, slash);
        let word = text[first..end].trim_end_matches('.');
        let goes_on = matches!(bytes.get(end), Some(b'<' | b'*' | b'[' | b'%')) && !word_has_extension(word);
        if first < head_end && word.len() <= LONGEST && !goes_on {
            mentions.extend(Mention::parse(word, Span::at(first, word.len())));
        }
    }
    mentions
}

pub(crate) fn is_path_byte(byte: u8) -> bool {
    const IS_PATH_BYTE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'.' | b'_' | b'-' | b'$' | b'{' | b'}' | b'~');
            byte += 1;
        }
        table
    };
    IS_PATH_BYTE[usize::from(byte)]
}

fn word_has_extension(word: &str) -> bool {
    word.rsplit('/').next().is_some_and(|name| name.contains('.'))
}

/// Letters of other scripts count up to the extension, since prose in them may follow it without a space.
fn word_end(text: &str, slash: usize) -> usize {
    let ascii_end = slash + text.as_bytes()[slash..].iter().take_while(|&&byte| is_path_byte(byte)).count();
    if text.as_bytes().get(ascii_end).is_none_or(u8::is_ascii) {
        return ascii_end;
    }
    let mut has_extension = false;
    for (at, c) in text[slash..].char_indices() {
        let belongs = if c.is_ascii() { is_path_byte(c as u8) } else { c.is_alphanumeric() && !has_extension };
        if !belongs {
            return slash + at;
        }
        has_extension = c == '.' || has_extension && c != '/';
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_with_their_base() {
        let text = "See `./a/b.md`, \"$DIR\"/c.sh, {baseDir}/d, ~/e/f.txt and 见docs/旅程.md的. \
            Not https://g.example/h, /i/j, <k>/l, m/<n>.md or o/{p}.md.";
        let found: Vec<_> = find(text, 0).iter().map(|mention| (mention.base, mention.path)).collect();
        let variable = Base::Variable { name: "DIR", braced: false };
        let expected = [
            (Base::Relative, "a/b.md"),
            (variable, "c.sh"),
            (Base::SkillFolder, "d"),
            (Base::Home, "e/f.txt"),
            (Base::Relative, "docs/旅程.md"),
        ];
        assert_eq!(found, expected);
    }
}
