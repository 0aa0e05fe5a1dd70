//! Changes to files, as a patch.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use similar::TextDiff;

use super::escape;
use crate::fs::{Content, FileChange};
use crate::text::paths::relative_bytes;
use crate::text::words::visible;

/// `exact` keeps every character, for `git apply`. Credentials are masked either way.
pub(crate) fn write(changes: &[FileChange], cwd: &Path, exact: bool, out: &mut dyn Write) -> io::Result<()> {
    // After one file with git's own header, git takes a plain header for more of that file.
    let needs_git_headers = changes.iter().any(|change| change.as_text_edit().is_none());
    for change in changes {
        let path = relative_bytes(&change.file, cwd);
        let patch = match (&change.old, &change.new) {
            (Content::File { .. }, Content::Link(_)) | (Content::Link(_), Content::File { .. }) => {
                patch(&path, &change.old, &Content::Absent, true) + &patch(&path, &Content::Absent, &change.new, true)
            }
            (old, new) => patch(&path, old, new, needs_git_headers),
        };
        out.write_all(if exact { patch } else { escape::block(&patch) }.as_bytes())?;
    }
    Ok(())
}

fn patch(path: &[u8], old: &Content, new: &Content, with_git_header: bool) -> String {
    let (a, b) = (label("a", path), label("b", path));
    let mut patch = String::new();
    if with_git_header {
        patch = format!("diff --git {} {}\n", a.trim_end_matches('\t'), b.trim_end_matches('\t'));
        patch += &match (mode(old), mode(new)) {
            (None, Some(mode)) => format!("new file mode {mode}\n"),
            (Some(mode), None) => format!("deleted file mode {mode}\n"),
            (Some(old), Some(new)) if old != new => format!("old mode {old}\nnew mode {new}\n"),
            _ => String::new(),
        };
    }
    let (a, b) =
        (if mode(old).is_some() { &a } else { "/dev/null" }, if mode(new).is_some() { &b } else { "/dev/null" });
    let (Some(old), Some(new)) = (text(old), text(new)) else {
        return format!("{patch}Binary files {a} and {b} differ\n");
    };
    let (old, new) = (escape::masked(&old), escape::masked(&new));
    // Git, unlike the library, does not end a line at a lone CR.
    let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
    patch + &diff.unified_diff().header(a, b).to_string()
}

fn mode(content: &Content) -> Option<&'static str> {
    match content {
        Content::File { is_executable, .. } => Some(if *is_executable { "100755" } else { "100644" }),
        Content::Link(_) => Some("120000"),
        Content::Absent => None,
    }
}

/// `None` for a binary file.
fn text(content: &Content) -> Option<Cow<'_, str>> {
    match content {
        Content::File { bytes, .. } => str::from_utf8(bytes).ok().map(Cow::from),
        Content::Link(target) => Some(target.to_str()?.replace(MAIN_SEPARATOR, "/").into()),
        Content::Absent => Some("".into()),
    }
}

/// A file's name as git writes it in a patch: quoted as in C if need be, and ended by a tab if it has a space.
fn label(side: &str, path: &[u8]) -> String {
    let label = match str::from_utf8(path) {
        Ok(path) if visible(path) == path && !path.contains(['"', '\\']) && !path.contains("##") => {
            format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" })
        }
        _ => {
            let spell = |&byte: &u8| match byte {
                b' '..=b'~' if !b"\"\\#".contains(&byte) => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            format!("\"{side}/{}\"", path.iter().map(spell).collect::<String>())
        }
    };
    escape::masked(&label).into_owned()
}
