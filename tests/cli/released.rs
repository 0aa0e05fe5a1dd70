//! `tests/released` holds a config, and baselines that commits cc43c79 and 313ac6d wrote for some files. Never rewrite them.

use std::collections::{BTreeMap, BTreeSet};

use regex::{Captures, Regex};
use serde_json::Value;

use crate::support::*;

const BASELINE: &str = include_str!("../released/baseline.json");

fn expand(text: &str) -> Vec<u8> {
    let letters = Regex::new(r"\{(\d+) letters\}").unwrap();
    let links: String = (0..150).map(|number| format!("[a](f{number}.md)\n")).collect();
    let text = letters.replace_all(text, |found: &Captures<'_>| "a".repeat(found[1].parse().unwrap()));
    let text = text.replace("{150 links}", &links);
    text.split("{byte E9}").map(str::as_bytes).collect::<Vec<_>>().join(&0xE9)
}

#[test]
fn a_baseline_of_commit_313ac6d_still_hides_what_manifests_cost() {
    let repo = Repo::new();
    let files: BTreeMap<String, String> = serde_json::from_str(include_str!("../released/marketplace.json")).unwrap();
    files.iter().for_each(|(path, text)| _ = repo.write(path, text));
    let stored: Value = serde_json::from_str(&repo.read(".skillcomb-baseline.json")).unwrap();
    let rules: BTreeSet<_> = items(&stored["findings"]).iter().map(|entry| entry["rule"].as_str().unwrap()).collect();
    let old = |args| -> BTreeSet<_> {
        repo.findings(args)
            .into_iter()
            .map(|finding| finding.rule)
            .filter(|rule| rules.contains(rule.as_str()))
            .collect()
    };
    assert_eq!(old("--target agents --no-baseline").len(), rules.len());
    assert_eq!(old("--target agents"), BTreeSet::new());
    repo.run("--target agents --write-baseline").exits(0);
    assert_has(&repo.read(".skillcomb-baseline.json"), &["\"version\": 2"]);
    repo.expect("--target agents", &[]);
}

#[test]
fn a_released_config_and_baseline_still_hide_what_they_hid() {
    let repo = Repo::new();
    let files: BTreeMap<String, String> = serde_json::from_str(include_str!("../released/files.json")).unwrap();
    for (path, text) in &files {
        repo.write(path, expand(text));
    }
    repo.config(include_str!("../released/config.toml")).write(".skillcomb-baseline.json", BASELINE);
    let stored: Value = serde_json::from_str(BASELINE).unwrap();
    let rules: BTreeSet<_> = items(&stored["findings"]).iter().map(|entry| entry["rule"].as_str().unwrap()).collect();

    let found = repo.findings("--no-baseline");
    // The namesakes among these files are copies, which lose nothing, and `spec-type` is off for a group of targets.
    let gone: Vec<_> = rules.iter().filter(|&&rule| found.iter().all(|finding| finding.rule != rule)).collect();
    assert_eq!(gone, [&"duplicate-name", &"spec-type"]);
    let mut new = repo.findings("");
    // `.github/skills` has a second reader now, whose own findings are new.
    new.retain(|finding| rules.contains(finding.rule.as_str()) && finding.targets != ["vscode"]);
    assert!(new.is_empty(), "{new:#?}");
}
