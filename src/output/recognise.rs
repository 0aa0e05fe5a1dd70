//! Tells one of skillcomb's own reports from any other file, by how it starts.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// How much of a file [`likeness`] needs.
pub(crate) const HEAD_BYTES: u64 = 8 << 10;

const VERDICT: &str = r"(Checked \d+ skill|No skill was checked)";
const SEVERITY: &str = "(error|warning)";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Likeness {
    Report,
    /// A patch or an empty list, which skillcomb writes, and other programs write too.
    MaybeReport,
    Other,
}

static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    let starts = [
        // Text, which starts with a finding, a hint or the verdict.
        format!(r"{SEVERITY}\[[a-z0-9-]+\]|hint: .*(`strict`|skillcomb)|{VERDICT}"),
        // Concise.
        format!(r".+:\d+:\d+: {SEVERITY}\b"),
        // GitHub's workflow commands.
        format!("::{SEVERITY} (file|title)="),
        // Markdown.
        format!(r"## skillcomb(: .*)?\s+{VERDICT}"),
        // Statistics, as text and as Markdown.
        format!(r" *\d+  {SEVERITY} +[a-z0-9-]+  |\| Findings \| Severity \| Rule \|"),
        // JSON.
        r#"\{"version":\d+,"skills":\d"#.to_owned(),
        // GitLab.
        r#"\[\{"(check_name|description)":.*"fingerprint":"#.to_owned(),
        // SARIF and reviewdog, which name the tool after their findings.
        r#"\{"\$schema":"[^"]*sarif|\{"diagnostics":\[|\{"source":\{"name":"skillcomb""#.to_owned(),
    ];
    Regex::new(&format!(r"\A({})", starts.join("|"))).expect("a fixed pattern")
});

pub(crate) fn likeness(head: &[u8]) -> Likeness {
    if REPORT.is_match(head) {
        Likeness::Report
    } else if head.trim_ascii() == b"[]" || head.starts_with(b"--- a/") || head.starts_with(b"--- \"a/") {
        Likeness::MaybeReport
    } else {
        Likeness::Other
    }
}
