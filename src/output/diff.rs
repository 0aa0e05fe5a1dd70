//! The fixes as a patch.

use std::io::{self, Write};

use similar::TextDiff;

use super::escape;
use crate::report::Report;
use crate::text::paths::relative_bytes;
use crate::text::words::visible;

/// `exact` keeps every character, for `git apply`. Credentials are masked either way.
pub(crate) fn write(report: &Report, exact: bool, out: &mut dyn Write) -> io::Result<()> {
    for (file, (old, new)) in
        report.rewrites.iter().filter_map(|rewrite| Some((&rewrite.file, rewrite.preview.as_ref()?)))
    {
        let (path, old, new) = (relative_bytes(file, &report.cwd), escape::masked(old), escape::masked(new));
        // Git, unlike the library, does not end a line at a lone CR.
        let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff = TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
        let patch = diff.unified_diff().header(&label("a", &path), &label("b", &path)).to_string();
        out.write_all(if exact { patch } else { escape::block(&patch) }.as_bytes())?;
    }
    Ok(())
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
