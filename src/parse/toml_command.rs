//! A command of Gemini CLI: a TOML file with a `prompt`, and perhaps a `description`.

use toml::de::DeTable;

use crate::text::{BOM, Span, floor_boundary};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CommandFault {
    /// The file cannot be read, is too large or is not UTF-8.
    Unreadable,
    ByteOrderMark,
    /// It starts with `---`, as a Markdown command does.
    Frontmatter,
    NotToml(String),
    NoPrompt,
    NotText(&'static str),
}

/// Why Gemini CLI refuses a command with this text, and where.
pub(crate) fn check(text: &str) -> Option<(CommandFault, Span)> {
    if text.starts_with(BOM) {
        return Some((CommandFault::ByteOrderMark, Span::char_at(text, 0)));
    } else if text.starts_with("---") {
        return Some((CommandFault::Frontmatter, Span::at(0, 3)));
    }
    let table = match DeTable::parse(text) {
        Ok(table) => table.into_inner(),
        Err(error) => {
            let start = floor_boundary(text, error.span().unwrap_or_default().start);
            return Some((CommandFault::NotToml(error.message().to_owned()), Span::char_at(text, start)));
        }
    };
    let not_text = |key: &'static str| {
        let value = table.get(key).filter(|value| !value.get_ref().is_str())?;
        Some((CommandFault::NotText(key), Span::new(value.span().start, value.span().end)))
    };
    let no_prompt = table.get("prompt").is_none().then(|| (CommandFault::NoPrompt, Span::default()));
    no_prompt.or_else(|| not_text("prompt")).or_else(|| not_text("description"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_needs_a_prompt_that_is_a_string() {
        let fault = |text: &str| check(text).map(|(fault, _)| fault);
        assert_eq!(fault("prompt = \"\"\"\r\nSort.\r\n\"\"\"\r\nother = 1\r\n"), None);
        assert_eq!(fault("description = 'Sorts'"), Some(CommandFault::NoPrompt));
        assert_eq!(fault("prompt = ['Sort']"), Some(CommandFault::NotText("prompt")));
        assert_eq!(fault("prompt = 'Sort'\ndescription = 1"), Some(CommandFault::NotText("description")));
        for text in ["prompt = \"C:\\dir\"", "prompt = \"", &format!("prompt = {}", "[".repeat(100_000))] {
            assert!(matches!(fault(text), Some(CommandFault::NotToml(_))), "{text:.20}");
        }
    }
}
