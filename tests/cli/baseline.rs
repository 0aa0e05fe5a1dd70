//! The baseline, with which only new findings fail.

use crate::support::*;

const FILE: &str = ".skillcomb-baseline.json";

/// Users keep such files for years. If this has to change, the format needs a new version.
const VERSION_1: &str = r#"{
  "version": 1,
  "findings": [
    {"path":"skills/demo/SKILL.md","rule":"broken-link","fingerprint":"9a831be5377ddc6f"},
    {"path":"skills/demo/SKILL.md","rule":"malformed-list","fingerprint":"79e223f43e1dfdd5"}
  ]
}
"#;
const VERSION_2: &str = r#"{
  "version": 2,
  "findings": [
    {"path":"skills/demo/SKILL.md","rule":"broken-link","fingerprint":"9a831be5377ddc6f","targets":[]},
    {"path":"skills/demo/SKILL.md","rule":"malformed-list","fingerprint":"79e223f43e1dfdd5","targets":["strict"]}
  ]
}
"#;

fn old_faults() -> String {
    registry("tags: [a,]") + "[a](gone.md)\n"
}

fn recorded() -> Repo {
    let repo = Repo::demo(old_faults());
    repo.run("--write-baseline").exits(0);
    repo
}

#[test]
fn the_stored_format_does_not_change() {
    Repo::demo(old_faults()).write(FILE, VERSION_1).expect("", &[]);
    assert_eq!(recorded().read(FILE), VERSION_2);
}

#[test]
fn only_new_findings_are_reported() {
    let repo = recorded();
    assert_has(&repo.run("--fail-on warning").exits(0).stdout, &["2 in the baseline"]);
    repo.write(DEMO, old_faults() + "[b](new.md)\n").expect("", &["skills/demo/SKILL.md:12 warning broken-link"]);
}

#[test]
fn entries_survive_moved_lines_and_line_endings() {
    let moved = old_faults().replace("name:", "# A note.\nname:").replace('\n', "\r\n");
    recorded().write(DEMO, moved).write(FILE, VERSION_1.replace('\n', "\r\n")).expect("", &[]);
}

#[test]
fn a_second_copy_of_an_old_finding_is_new() {
    assert_eq!(recorded().write(DEMO, old_faults() + "[a](gone.md)\n").finding("").rule, "broken-link");
    recorded().write("copy/skills/demo/SKILL.md", old_faults()).expect_in("", &["copy/skills/demo"]);
}

#[test]
fn another_missing_field_is_new() {
    let repo = Repo::demo(registry("").replace("author: ada\n", ""));
    repo.run("--write-baseline").exits(0);
    repo.write(DEMO, skill("demo")).expect("", &["skills/demo/SKILL.md:1 error missing-field"]);
}

#[test]
fn the_baseline_applies_from_a_subfolder_and_to_sarif() {
    let sarif = recorded().run_in("skills/demo", "--format sarif").exits(0).json();
    assert_eq!(sarif["runs"][0]["results"], serde_json::json!([]));
}

#[test]
fn writing_again_drops_what_was_mended_but_only_where_it_looked() {
    let repo = recorded();
    repo.broken("other").run("other --write-baseline").exits(0);
    repo.expect("", &[]);
    repo.write(DEMO, registry("")).run("--write-baseline").exits(0);
    assert_lacks(&repo.read(FILE), &[DEMO]);
    repo.expect("", &[]);
}

#[test]
fn writing_from_a_partial_run_loses_no_entry() {
    let repo = recorded();
    repo.commit().broken("other").run("--write-baseline --changed-since HEAD");
    assert_has(&repo.read(FILE), &[DEMO]);
}

#[test]
fn an_incomplete_run_writes_no_baseline() {
    let repo = Repo::demo(old_faults());
    repo.run(". absent --write-baseline").exits(2);
    assert!(!repo.path(FILE).exists());
}

#[test]
fn the_flag_or_the_config_may_name_another_file() {
    let repo = Repo::demo(old_faults());
    repo.run("--baseline ci/known.json --write-baseline").exits(0);
    repo.run("").exits(1);
    repo.expect("--baseline ci/known.json", &[]);
    repo.config("baseline = 'ci/known.json'").expect("", &[]);
}

#[test]
fn an_unusable_baseline_is_incomplete() {
    let repo = Repo::demo(registry(""));
    repo.run("--baseline absent.json").refuses(&["absent.json"]);
    repo.write(FILE, "<<<<<<< HEAD").run("").refuses(&[FILE]);
    repo.write(FILE, r#"{"version": 3, "entries": {}}"#).run("").refuses(&[FILE, "version 3"]);
}

#[test]
fn fixes_leave_baselined_findings_alone_unless_asked() {
    let text = described("Plans: trips");
    let repo = Repo::demo(&text);
    repo.run("--target agents --write-baseline").exits(0);
    repo.write("new/demo/SKILL.md", &text).run("--target agents --fix").exits(0);
    assert_eq!([repo.read(DEMO) == text, repo.read("new/demo/SKILL.md") == text], [true, false]);
    repo.expect("--target agents --no-baseline", &["skills/demo/SKILL.md:3 error unquoted-colon"]);
    repo.run("--target agents --no-baseline --fix").exits(0);
    assert_ne!(repo.read(DEMO), text);
}

#[test]
fn adding_one_of_the_missing_fields_is_not_new() {
    let repo = Repo::demo(skill("demo"));
    repo.run("--write-baseline").exits(0);
    repo.write(DEMO, extra("license: MIT")).expect("", &[]);
}

#[test]
fn an_accepted_warning_does_not_hide_the_error_for_another_target() {
    let repo = Repo::demo(described("Plans: trips"));
    repo.run("--target claude-code --write-baseline").exits(0);
    repo.expect("--target copilot", &["skills/demo/SKILL.md:3 error unquoted-colon"]);
}
