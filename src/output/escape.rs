//! The edge that all printed text crosses: it masks credentials, and keeps a user's text from acting on a terminal or a
//! CI runner.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::ser::Formatter;

use crate::text::paths::relative;
pub(crate) use crate::text::secrets::redact_for_output as masked;
use crate::text::words::{is_unprintable, visible};

/// GitHub's runner and Azure Pipelines obey these, and a `[` after them, anywhere in a line of the log.
const LOG_COMMANDS: [&str; 2] = ["##", "##vso"];

pub(crate) fn inline(text: &str) -> String {
    let text = visible(&masked(text)).into_owned();
    if !text.contains("##") {
        return text;
    }
    LOG_COMMANDS.iter().fold(text, |text, start| text.replace(&format!("{start}["), &format!("{start}\\[")))
}

/// For text that starts a line, where `::` is a command even after spaces.
pub(crate) fn line(text: &str) -> String {
    let text = inline(text);
    if text.trim_start().starts_with("::") { text.replacen("::", "\\::", 1) } else { text }
}

/// Many lines, with their tabs and line breaks kept.
pub(crate) fn block(text: &str) -> String {
    let keep_tabs = |row: &str| row.split('\t').map(line).collect::<Vec<_>>().join("\t") + "\n";
    masked(text).lines().map(keep_tabs).collect()
}

pub(crate) fn path(path: &Path, base: &Path) -> String {
    let shown = inline(&relative(path, base));
    if shown.trim_start().starts_with("::") { format!("./{shown}") } else { shown }
}

/// One line of JSON. Its value is exact but for credentials, and its text is safe to print.
pub(crate) fn json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    json_part(value, &mut *out)?;
    writeln!(out)
}

pub(crate) fn json_part(value: &impl Serialize, out: impl Write) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Inert))?)
}

struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let fragment = masked(fragment);
        let is_suspect = |byte: u8| byte == b'#' || byte >= 0x7f;
        let mut written = 0;
        if fragment.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
            let ends_command = |at| LOG_COMMANDS.iter().any(|start| fragment[..at].ends_with(start));
            for (at, c) in fragment.char_indices().filter(|&(at, c)| is_unprintable(c) || c == '[' && ends_command(at))
            {
                out.write_all(&fragment.as_bytes()[written..at])?;
                c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
                written = at + c.len_utf8();
            }
        }
        out.write_all(&fragment.as_bytes()[written..])
    }
}
