//! The fixes as a patch.

use std::io::{self, Write};

use similar::TextDiff;

use super::escape;
use crate::report::Report;
use crate::text::secrets::redact;

/// `exact` keeps every character, for `git apply`. Credentials are masked either way.
pub(crate) fn write(report: &Report, exact: bool, out: &mut dyn Write) -> io::Result<()> {
    for (file, (old, new)) in
        report.rewrites.iter().filter_map(|rewrite| Some((&rewrite.file, rewrite.preview.as_ref()?)))
    {
        let (path, old, new) = (escape::path(file, &report.cwd), redact(old), redact(new));
        // Git, unlike the library, does not end a line at a lone CR.
        let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff = TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
        let patch = diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();
        out.write_all(if exact { patch } else { escape::block(&patch) }.as_bytes())?;
    }
    Ok(())
}
