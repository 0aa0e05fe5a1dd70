//! How fixes are written, previewed and handed to other tools.

use serde_json::Value;

use crate::support::*;

fn fixable() -> Repo {
    let repo = Repo::demo(described("Plans: trips"));
    repo.config("targets = ['agents']");
    repo
}

#[test]
fn text_shows_the_edit_and_counts_what_is_fixable() {
    let repo = fixable();
    repo.write("other/SKILL.md", skill("trips"));
    let parts =
        ["- description: Plans: trips", "+ description: \"Plans: trips\"", "1 fixable with `--fix`, and 1 more"];
    assert_has(&repo.run("").exits(1).stdout, &parts);
    assert_has(&repo.run("--fix").exits(1).stdout, &["Fixed 1 finding in 1 file"]);
    assert_lacks(&repo.run("--fix").exits(1).stdout, &["Fixed"]);
}

#[test]
fn what_is_left_after_a_fix_has_its_new_line() {
    let repo = Repo::demo(format!("\n\n{}", body("[a](a.md)")));
    repo.expect("--target agents --fix", &["skills/demo/SKILL.md:5 warning broken-link"]);
}

#[test]
fn the_diff_writes_nothing_and_applies_with_git() {
    let colon = described("Plans: trips");
    let texts = [colon.clone(), colon.replace('\n', "\r\n"), colon.trim_end().to_owned(), format!("\u{feff}{colon}")];
    let (patched, fixed) = (fixable(), fixable());
    let path = |index| format!("set é {index}/demo/SKILL.md");
    for (index, text) in texts.iter().enumerate() {
        [&patched, &fixed].iter().for_each(|repo| _ = repo.write(path(index), text));
    }
    let patch = patched.run("--diff").exits(1).stdout;
    assert_eq!(patched.read(DEMO), colon);
    patched.write("../patch", patch).git(&["apply", "../patch"]);
    fixed.run("--fix").exits(0);
    (0..texts.len()).for_each(|index| assert_eq!(patched.read(&path(index)), fixed.read(&path(index))));
    assert_eq!(patched.run("--diff").exits(0).stdout, "");
}

#[test]
fn a_diff_from_a_subfolder_applies_there() {
    let repo = fixable();
    repo.write("../patch", repo.run_in("skills", "--diff").stdout).git(&["-C", "skills", "apply", "../../patch"]);
    repo.expect("", &[]);
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap().try_into().unwrap()
}

/// The byte offset of a line and a column in bytes.
fn by_bytes(text: &str, line: &Value, column: &Value) -> usize {
    text.split_inclusive('\n').take(number(line) - 1).map(str::len).sum::<usize>() + number(column) - 1
}

/// The byte offset of a line and a column in code points.
fn by_chars(text: &str, line: &Value, column: &Value) -> usize {
    let start = by_bytes(text, line, &1.into());
    start + text[start..].chars().take(number(column) - 1).map(char::len_utf8).sum::<usize>()
}

fn apply(text: &str, edits: &Value, read: impl Fn(&Value) -> (usize, usize, &Value)) -> String {
    let mut edits: Vec<_> = items(edits).iter().map(read).collect();
    edits.sort_by_key(|&(start, ..)| start);
    let mut text = text.to_owned();
    for (start, end, new) in edits.into_iter().rev() {
        text.replace_range(start..end, new.as_str().unwrap_or_default());
    }
    text
}

fn edits_reproduce(text: &str) {
    let repo = fixable();
    repo.write(DEMO, text);
    let [json, sarif, rdjson] =
        ["json", "sarif", "rdjson"].map(|format| repo.run(&format!("--format {format}")).json());
    repo.run("--fix").exits(0);
    let fixed = repo.read(DEMO);

    let from_json = apply(text, &json["findings"][0]["fix"]["edits"], |edit| {
        (number(&edit["offset"]), number(&edit["offset"]) + number(&edit["length"]), &edit["text"])
    });
    assert_eq!(from_json, fixed, "json");
    let replacements = &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"];
    let from_sarif = apply(text, replacements, |edit| {
        let (at, new) = (&edit["deletedRegion"], &edit["insertedContent"]["text"]);
        match at.get("byteOffset").map(number) {
            Some(start) => (start, start + number(&at["byteLength"]), new),
            None => (
                by_chars(text, &at["startLine"], &at["startColumn"]),
                by_chars(text, &at["endLine"], &at["endColumn"]),
                new,
            ),
        }
    });
    assert_eq!(from_sarif, fixed, "sarif");
    let from_rdjson = apply(text, &rdjson["diagnostics"][0]["suggestions"], |edit| {
        let [start, end] =
            ["start", "end"].map(|key| by_bytes(text, &edit["range"][key]["line"], &edit["range"][key]["column"]));
        (start, end, &edit["text"])
    });
    assert_eq!(from_rdjson, fixed, "rdjson");
}

cases! { edits_reproduce:
    edits_reproduce_quoting_around_wide_characters(&described("旅行 🚆: plans é"));
    edits_reproduce_quoting_over_crlf_lines(&described("Plans 🚆.\n  Use: now.").replace('\n', "\r\n"));
    edits_reproduce_a_removed_line(&extra("license: MIT\nlicense: MIT"));
    edits_reproduce_a_removed_bom(&format!("\u{feff}{}", skill("demo")));
}

#[test]
fn a_credential_is_masked_in_output_but_not_in_the_fixed_file() {
    let token = format!("ghp_{}", noise(36));
    let repo = fixable();
    repo.write(DEMO, described(&format!("Uses: {token}"))).run("--fix").exits(1);
    assert_eq!(repo.read(DEMO), described(&format!("\"Uses: {token}\"")));
}

#[cfg(unix)]
mod files {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_fix_keeps_the_mode_and_leaves_no_other_file() {
        let repo = fixable();
        repo.chmod(DEMO, 0o750).run("--fix").exits(0);
        assert_eq!(fs::metadata(repo.path(DEMO)).unwrap().permissions().mode() & 0o777, 0o750);
        assert_eq!(fs::read_dir(repo.path("skills/demo")).unwrap().count(), 1);
    }

    #[test]
    fn a_read_only_file_is_left_whole_and_the_others_are_fixed() {
        let (repo, text) = (fixable(), described("Plans: trips"));
        repo.write("z/demo/SKILL.md", &text).chmod(DEMO, 0o444).run("--fix").refuses(&[DEMO, "read-only"]);
        assert_eq!(repo.read(DEMO), text);
        repo.expect_in("", &["skills/demo"]);
    }

    #[test]
    fn a_linked_file_is_fixed_in_place_and_stays_a_link() {
        let repo = fixable();
        repo.link("alias/demo/SKILL.md", "../../skills/demo/SKILL.md").run("alias --fix --target copilot").exits(0);
        assert!(repo.path("alias/demo/SKILL.md").is_symlink());
        assert_eq!(repo.read(DEMO), described("\"Plans: trips\""));
    }

    #[test]
    fn nothing_outside_the_repository_is_fixed() {
        let (repo, text) = (fixable(), described("Plans: trips"));
        repo.write("../demo/SKILL.md", &text).link("a/demo", "../../demo").link("b/SKILL.md", "../../demo/SKILL.md");
        repo.run("--fix --unsafe-fixes").exits(0);
        assert_eq!(repo.read("../demo/SKILL.md"), text);
    }
}
