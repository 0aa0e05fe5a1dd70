use super::{Finding, Repo};

pub(crate) const DEMO: &str = "skills/demo/SKILL.md";
pub(crate) const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
pub(crate) const FORMATS: [&str; 8] = ["text", "concise", "json", "sarif", "github", "gitlab", "rdjson", "markdown"];
const DESCRIPTION: &str = "description: Plans a trip. Use before booking.";

/// A skill that every agent loads.
pub(crate) fn skill(name: &str) -> String {
    header(&format!("name: {name}\n{DESCRIPTION}"))
}

/// A skill whose header is `lines`, from line 2.
pub(crate) fn header(lines: &str) -> String {
    format!("---\n{lines}\n---\nPlan the trip.\n")
}

/// `demo` with this description, at line 3, column 14.
pub(crate) fn described(value: &str) -> String {
    header(&format!("name: demo\ndescription: {value}"))
}

/// `demo` with more header lines, from line 4.
pub(crate) fn extra(lines: &str) -> String {
    header(&format!("name: demo\n{DESCRIPTION}\n{lines}"))
}

/// `demo` with this body, from line 5.
pub(crate) fn body(text: &str) -> String {
    format!("---\nname: demo\n{DESCRIPTION}\n---\n{text}\n")
}

/// `demo` as `strict` wants it. `lines` replace the field that they start with, or else come last, at line 9.
pub(crate) fn registry(lines: &str) -> String {
    let mut fields = vec![
        "name: demo",
        DESCRIPTION,
        "version: 1.0.0",
        "author: ada",
        "license: MIT",
        "tags: [trip]",
        "status: beta",
    ];
    let key = |line: &str| line.trim_start_matches('«').split([':', '»']).next().map(str::to_owned);
    match fields.iter().position(|field| key(field) == key(lines)) {
        Some(index) => fields[index] = lines,
        None => fields.extend(Some(lines).filter(|lines| !lines.is_empty())),
    }
    header(&fields.join("\n"))
}

/// Random-looking letters and digits, so that no credential has to be in the source.
pub(crate) fn noise(length: usize) -> String {
    const ALPHABET: &[u8] = b"ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz23456789";
    (0..length).map(|index| char::from(ALPHABET[(index * 23 + 5) % ALPHABET.len()])).collect()
}

/// The text in Unicode tag characters, which are invisible.
pub(crate) fn in_tags(text: &str) -> String {
    text.chars().map(|c| char::from_u32(0xE0000 + u32::from(c)).unwrap()).collect()
}

/// Lints `marked` as [`DEMO`], and asserts the findings' labels and places.
///
/// Each finding starts at a `«`, and ends at the `»` if one follows. The marks are not written to the file.
#[track_caller]
pub(crate) fn lint(targets: &str, marked: impl AsRef<str>, labels: &[&str]) -> Vec<Finding> {
    lint_in(&Repo::new(), DEMO, &format!("--target {targets}"), marked, labels)
}

/// As [`lint`], at any path and with any arguments.
#[track_caller]
pub(crate) fn lint_in(repo: &Repo, path: &str, args: &str, marked: impl AsRef<str>, labels: &[&str]) -> Vec<Finding> {
    let (mut places, mut line, mut column) = (Vec::new(), 1, 1);
    for c in marked.as_ref().trim_start_matches('\u{feff}').chars() {
        match c {
            '«' => places.push(((line, column), None)),
            '»' => places.last_mut().unwrap().1 = Some((line, column)),
            '\n' => (line, column) = (line + 1, 1),
            _ => column += 1,
        }
    }
    let run = repo.write(path, marked.as_ref().replace(['«', '»'], "")).check(args);
    let findings = run.findings();
    assert_eq!(findings.iter().map(Finding::label).collect::<Vec<_>>(), labels, "{findings:#?}");
    assert_eq!(places.len(), labels.len(), "each finding needs a mark");
    for (finding, (start, end)) in findings.iter().zip(places) {
        let found = ((finding.line, finding.column), end.and(Some((finding.end_line, finding.end_column))));
        assert_eq!(found, (start, end), "{finding:?}");
        assert!(!finding.help.is_empty(), "{finding:?}");
    }
    run.exits(i32::from(labels.iter().any(|label| label.starts_with("error"))));
    findings
}

/// Asserts one finding, whose message and help have each of `words`.
#[track_caller]
pub(crate) fn reports(targets: &str, marked: impl AsRef<str>, label: &str, words: &[&str]) {
    super::assert_has(&lint(targets, marked, &[label])[0].advice(), words);
}

#[track_caller]
pub(crate) fn passes(targets: &str, text: impl AsRef<str>) {
    lint(targets, text, &[]);
}
