//! The shape of each output format.

use serde_json::{Value, json};

use crate::support::*;

/// One error at 3:18-19, after characters that are wide and of several bytes, and one warning on line 5.
fn sample() -> Repo {
    let repo = Repo::demo(described("旅行 🚆: plans").replace("Plan the trip.", "See [fares](fares.md)."));
    repo.config("targets = ['agents']");
    repo
}

fn output(repo: &Repo, format: &str) -> Run {
    repo.run(&format!("--format {format}")).exits(1)
}

fn results(sarif: &Value) -> &[Value] {
    items(&sarif["runs"][0]["results"])
}

#[test]
fn text_puts_the_caret_under_wide_characters() {
    let stdout = output(&sample(), "text").stdout;
    let indent = " ".repeat("description: ".len() + 7);
    let excerpt = format!("3 | description: 旅行 🚆: plans\n  | {indent}^\n");
    assert_has(
        &stdout,
        &["error[unquoted-colon]", "skills/demo/SKILL.md:3:18", &excerpt, "help:", "1 error, 1 warning"],
    );
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let repo = sample();
    assert_lacks(&repo.run("").stdout, &["\x1b"]);
    assert_has(&Run::of(repo.command("").env("CLICOLOR_FORCE", "1")).stdout, &["\x1b["]);
    assert_lacks(&Run::of(repo.command("--format json").env("CLICOLOR_FORCE", "1")).stdout, &["\x1b"]);
}

#[test]
fn concise_has_one_line_for_each_finding() {
    let stdout = output(&sample(), "concise").stdout;
    let starts: Vec<_> = stdout.lines().map(|line| line.split_once("]: ").unwrap().0).collect();
    assert_eq!(
        starts,
        ["skills/demo/SKILL.md:3:18: error[unquoted-colon", "skills/demo/SKILL.md:5:13: warning[broken-link"]
    );
}

#[test]
fn json_has_the_documented_shape() {
    let report = output(&Repo::demo(registry("status: beta\nname: trip")), "json").json();
    let finding = json!({
        "path": DEMO, "rule": "duplicate-key", "severity": "error", "message": "line 9: duplicate key \"name\"",
        "help": report["findings"][0]["help"].as_str().unwrap(), "targets": ["strict"],
        "line": 9, "column": 1, "end_line": 9, "end_column": 5, "fix": null,
    });
    assert_eq!(report, json!({"version": 1, "skills": 1, "findings": [finding]}));
}

#[test]
fn sarif_has_what_code_scanning_needs() {
    let sarif = output(&sample(), "sarif").json();
    let (run, result) = (&sarif["runs"][0], &results(&sarif)[0]);
    assert_eq!([&sarif["version"], &run["columnKind"]], ["2.1.0", "unicodeCodePoints"]);
    assert_has(sarif["$schema"].as_str().unwrap(), &["sarif-2.1.0"]);
    assert_eq!([&result["ruleId"], &result["level"]], ["unquoted-colon", "error"]);
    assert_eq!(run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], "unquoted-colon");
    let region = json!({"startLine": 3, "startColumn": 18, "endLine": 3, "endColumn": 19});
    assert_eq!(
        result["locations"],
        json!([{"physicalLocation": {"artifactLocation": {"uri": DEMO}, "region": region}}])
    );
    assert_eq!(
        result["partialFingerprints"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["primaryLocationLineHash", "skillcomb/v1"]
    );
    // It would override the category of the upload.
    assert_eq!(run.get("automationDetails"), None);
}

#[test]
fn sarif_has_the_line_hash_that_githubs_upload_would_add() {
    let sarif = output(&Repo::demo(" a\r\nb\r\n  \t\tc\r\n d"), "sarif").json();
    assert_eq!(results(&sarif)[0]["partialFingerprints"]["primaryLocationLineHash"], "271789c17abda88f:1");
}

#[test]
fn sarif_describes_every_rule_within_githubs_limits() {
    let repo = sample();
    let sarif = output(&repo, "sarif").json();
    let rules = items(&sarif["runs"][0]["tool"]["driver"]["rules"]);
    assert_eq!(rules.len(), repo.run("rule").exits(0).stdout.lines().count());
    for rule in rules {
        for text in [&rule["shortDescription"]["text"], &rule["fullDescription"]["text"]] {
            assert!((1..=1024).contains(&text.as_str().unwrap().chars().count()), "{rule}");
        }
        assert!(["text", "markdown"].iter().all(|key| !rule["help"][key].as_str().unwrap().is_empty()), "{rule}");
    }
    let security = rules.iter().filter(|rule| rule["properties"]["security-severity"].is_string());
    assert_eq!(security.map(|rule| &rule["id"]).collect::<Vec<_>>(), ["hidden-text", "credential"]);
}

#[test]
fn sarif_tells_a_clean_run_from_an_incomplete_one() {
    let repo = Repo::demo(registry(""));
    for (paths, code) in [(".", 0), (". absent", 2)] {
        let sarif = repo.run(&format!("{paths} --format sarif")).exits(code).json();
        assert_eq!(sarif["runs"][0]["results"], json!([]));
        assert_eq!(sarif["runs"][0]["invocations"][0]["executionSuccessful"], code == 0);
    }
}

#[test]
fn sarif_encodes_uris_and_doubles_braces() {
    let sarif = output(Repo::new().write("a b/50%#é[1]/SKILL.md", registry("{x}")), "sarif").json();
    let result = results(&sarif).last().unwrap();
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%20b/50%25%23%C3%A9%5B1%5D/SKILL.md"
    );
    assert_has(result["message"]["text"].as_str().unwrap(), &["{{x}}"]);
}

#[test]
fn gitlab_has_what_code_quality_needs() {
    let report = output(&sample(), "gitlab").json();
    let location = |line| json!({"path": DEMO, "lines": {"begin": line}});
    let found: Vec<_> = items(&report).iter().map(|i| json!([i["check_name"], i["severity"], i["location"]])).collect();
    assert_eq!(found, [json!(["unquoted-colon", "major", location(3)]), json!(["broken-link", "minor", location(5)])]);
    assert_has(report[1]["description"].as_str().unwrap(), &["fares.md"]);
}

#[test]
fn rdjson_counts_columns_in_bytes() {
    let report = output(&sample(), "rdjson").json();
    let first = &report["diagnostics"][0];
    assert_eq!(
        [&report["source"]["name"], &first["severity"], &first["code"]["value"]],
        ["skillcomb", "ERROR", "unquoted-colon"]
    );
    let range = json!({"start": {"line": 3, "column": 25}, "end": {"line": 3, "column": 26}});
    assert_eq!(first["location"], json!({"path": DEMO, "range": range}));
}

#[test]
fn markdown_lists_each_finding_and_the_command_to_fix() {
    let parts = ["1 error, 1 warning", "SKILL.md:3", "unquoted-colon", "SKILL.md:5", "broken-link", "skillcomb --fix"];
    assert_has(&output(&sample(), "markdown").stdout, &parts);
}

#[test]
fn a_file_gets_the_same_bytes_as_standard_output() {
    let repo = sample();
    for format in FORMATS {
        let run = repo.run(&format!("--format {format} --output ../out/report --sarif ../out/also.sarif")).exits(1);
        assert_eq!((run.stdout.as_str(), repo.read("../out/report")), ("", output(&repo, format).stdout), "{format}");
    }
    assert_eq!(repo.read("../out/also.sarif"), output(&repo, "sarif").stdout);
}

#[test]
fn a_report_that_cannot_be_written_is_incomplete() {
    sample().run("--output skills").refuses(&["cannot write skills"]);
    sample().run("--sarif skills").refuses(&["cannot write skills"]);
}

#[test]
fn code_hosts_get_paths_from_the_root_and_people_from_here() {
    let repo = sample();
    let from_subfolder = |format| repo.run_in("skills", &format!("--format {format}")).exits(1).stdout;
    for format in ["sarif", "gitlab", "github"] {
        assert_eq!(from_subfolder(format), output(&repo, format).stdout, "{format}");
    }
    for format in ["text", "concise", "json"] {
        assert_eq!(from_subfolder(format), output(&repo, format).stdout.replace(DEMO, "demo/SKILL.md"), "{format}");
    }
}

fn fingerprints(repo: &Repo) -> Vec<String> {
    let (sarif, gitlab) = (output(repo, "sarif").json(), output(repo, "gitlab").json());
    let from_sarif =
        results(&sarif).iter().map(|result| format!("sarif {}", result["partialFingerprints"]["skillcomb/v1"]));
    from_sarif.chain(items(&gitlab).iter().map(|issue| format!("gitlab {}", issue["fingerprint"]))).collect()
}

#[test]
fn fingerprints_survive_moved_lines_and_line_endings() {
    // The strict message has the line number in it.
    let text = registry("tags: [a,]") + "[a](a.md)\n";
    let moved =
        text.replace("name:", "# A note.\n\nname:").replace("Plan the", "More.\n\nPlan the").replace('\n', "\r\n");
    let before = fingerprints(&Repo::demo(text));
    assert_eq!((before.len(), fingerprints(&Repo::demo(moved))), (4, before));
}

#[test]
fn equal_findings_have_different_fingerprints() {
    let text = registry("stray\nstray");
    let all = fingerprints(Repo::demo(&text).write("other/skills/demo/SKILL.md", text.clone() + "More."));
    assert_eq!(all.iter().collect::<std::collections::BTreeSet<_>>().len(), 8, "{all:?}");
}

#[test]
fn a_rule_can_be_looked_up() {
    let repo = Repo::without_git();
    assert_has(&repo.run("rule unquoted-colon").exits(0).stdout, &["unquoted-colon", "mapping"]);
    repo.run("rule unquoted-colons").refuses(&["`unquoted-colon`"]);
}

#[test]
fn completions_know_the_options() {
    let repo = Repo::without_git();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&repo.run(&format!("completions {shell}")).exits(0).stdout, &["skillcomb", "changed-since"]);
    }
    repo.run("completions cmd").refuses(&["bash"]);
}
