//! `skillcomb enable`: what it will not do, and bad input.

#[cfg(unix)]
use std::collections::BTreeSet;

#[cfg(unix)]
use serde_json::Value;
use serde_json::json;

use crate::enable::{MARKETPLACE, THREE, enable, marketplace, names, parsed};
use crate::support::*;

#[test]
fn what_the_author_left_off_the_list_is_not_published() {
    let repo = Repo::new();
    repo.skill("skills/plot").skill("skills/secret");
    repo.write(".codex-plugin/plugin.json", r#"{"name": "kit", "skills": ["./skills/plot"]}"#);
    let report = enable(&repo, THREE, 1, &["add .claude-plugin/marketplace.json", "add .claude-plugin/plugin.json"]);
    for route in ["claude-code/install", "codex/install", "copilot/install"] {
        assert_eq!(names(&repo, route), ["kit:plot"], "{route}");
    }
    assert_eq!(report["left"][0]["skills"], json!(["skills/secret/SKILL.md"]));
}

#[test]
fn a_plugin_that_no_marketplace_lists_stays_unlisted() {
    let repo = Repo::new();
    repo.skill("plugins/kit/skills/plot").skill("plugins/next/skills/tidy");
    repo.write("plugins/next/.claude-plugin/plugin.json", r#"{"name": "next"}"#);
    repo.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": "./plugins/kit", "description": "Tools"}])));
    repo.run(THREE);
    assert_eq!(items(&parsed(&repo, MARKETPLACE)["plugins"]).len(), 1);
}

/// A manifest at the root would give Codex's project skills a prefix.
#[test]
fn no_skill_is_renamed_for_an_agent_that_was_not_asked_for() {
    let repo = Repo::new();
    repo.skill("skills/plot").skill(".agents/skills/review");
    repo.run("enable cursor");
    assert_eq!(names(&repo, "codex/project"), ["review"]);
}

#[test]
fn frontmatter_that_an_agent_rejects_is_left_to_fix() {
    let repo = Repo::new();
    let text = "---\nname: plot\ndescription: Plots. Use when: asked.\n---\nGo.\n";
    repo.write("skills/plot/SKILL.md", text);
    let report = enable(&repo, "enable copilot", 1, &["add .github/plugin/marketplace.json"]);
    assert_has(&report["left"][0]["help"].to_string(), &["skillcomb check --target copilot --fix"]);
    assert_eq!(repo.read("skills/plot/SKILL.md"), text);
    repo.run("check --target copilot --fix");
    enable(&repo, "enable copilot", 0, &[]);
}

#[test]
fn a_manifest_that_is_not_json_stops_the_run() {
    let repo = Repo::new();
    repo.skill("skills/plot").write(".claude-plugin/plugin.json", "{\n  \"name\": \"kit\",\n}\n");
    repo.run(THREE).refuses(&[".claude-plugin/plugin.json: line 2", "not valid JSON", "--fix", "no file was changed"]);
    assert!(!repo.path(MARKETPLACE).exists());
}

#[test]
fn a_path_that_leads_nowhere_is_not_worked_around() {
    let repo = Repo::new();
    repo.skill("skills/plot").write(".claude-plugin/plugin.json", r#"{"name": "kit", "skills": "./gone"}"#);
    let report = enable(&repo, "enable copilot", 1, &[]);
    assert_has(&report["left"][0]["reason"].to_string(), &["`./gone` does not exist"]);
}

#[test]
fn a_file_that_git_would_ignore_is_not_written() {
    let repo = Repo::new();
    repo.skill(".agents/skills/plot").write(".gitignore", ".claude/\n");
    let report = enable(&repo, "enable claude-code", 1, &[]);
    assert_has(&report["left"][0]["reason"].to_string(), &["git ignores `.claude`"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_symlink() {
    let repo = Repo::new();
    repo.skill("skills/plot").write("../outside/keep", "").link(".claude-plugin", "../outside");
    let report = enable(&repo, "enable claude-code", 1, &[]);
    assert_has(&report["left"][0]["reason"].to_string(), &["a symlink or a file is in the place of its folder"]);
    assert!(!repo.path("../outside/marketplace.json").exists());
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_every_file_as_it_was() {
    let repo = Repo::new();
    let text = marketplace(&json!([{"name": "kit", "source": "kit"}]));
    repo.skill(".claude/skills/review").skill("kit/skills/data/plot").write(MARKETPLACE, &text);
    repo.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#).chmod("kit/.claude-plugin/plugin.json", 0o444);
    assert_has(
        &repo.run(&format!("{THREE} --diff")).stdout,
        &["b/.agents/skills", "b/.claude-plugin/marketplace.json"],
    );
    repo.run(THREE).refuses(&["kit/.claude-plugin/plugin.json", "read-only", "no file was changed"]);
    assert_eq!(repo.read(MARKETPLACE), text);
    assert!(!repo.path(".agents").exists());
}

#[cfg(unix)]
#[test]
fn git_applies_the_diff_from_any_folder() {
    let repo = Repo::new();
    repo.skill(".claude/skills/review")
        .skill("skills/data/plot")
        .write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let preview = repo.run_in("skills", &format!("{THREE} --diff")).exits(0);
    assert_has(&preview.stderr, &["Would change 3 files"]);
    assert!(!repo.path(MARKETPLACE).exists());
    repo.write("../enable.patch", preview.stdout).git(&["apply", "../enable.patch"]);
    assert!(repo.path(".agents/skills").is_symlink());
    enable(&repo, THREE, 0, &[]);
}

#[test]
fn a_name_from_a_manifest_stays_one_word_in_a_command() {
    let repo = Repo::new();
    repo.skill("skills/plot").git(&["remote", "add", "origin", "https://me:hunter2@example.com/a;b/kit.git"]);
    let run = repo.run("enable codex").exits(0);
    assert_has(&run.stdout, &["codex plugin marketplace add 'https://example.com/a;b/kit'"]);
    assert_lacks(&run.both_streams(), &["hunter2"]);
}

#[test]
fn bad_arguments_are_refused() {
    let repo = Repo::new();
    repo.run("enable codex").refuses(&["found no skill"]);
    repo.skill("skills/plot");
    repo.run("enable strict").refuses(&["nothing to enable for strict", "codex"]);
    repo.run("enable codx").refuses(&["codex"]);
    repo.run("enable codex gone").refuses(&["gone"]);
}

/// The seeded repositories that the real agents' answers were recorded for.
#[cfg(unix)]
#[test]
fn no_generated_repository_loses_a_skill_or_changes_twice() {
    let arriving = |repo: &Repo| {
        let run = repo.run("matrix --target everywhere --format json");
        let matrix = if run.stdout.is_empty() { json!({"skills": [], "offered": []}) } else { run.json() };
        // Without a manifest, `claude --plugin-dir` names the skills after whatever folder the user cloned into.
        let has_names =
            |route: &str| route != "claude-code/install" || items(&matrix["offered"]).contains(&route.into());
        let mut names = BTreeSet::new();
        for skill in items(&matrix["skills"]) {
            let cells = skill["routes"].as_object().unwrap().iter().filter(|(route, _)| has_names(route));
            names.extend(
                cells.filter_map(|(route, cell)| Some(format!("{route} {} {}", skill["path"], cell.get("name")?))),
            );
        }
        names
    };
    let mut changed = 0;
    for line in include_str!("../recordings/trees/generated.jsonl").lines() {
        let (case, repo) = (serde_json::from_str::<Value>(line).unwrap(), Repo::new());
        for (path, text) in case["files"].as_object().unwrap() {
            repo.write(path, text.as_str().unwrap());
        }
        for (path, target) in case["links"].as_object().unwrap() {
            repo.link(path, target.as_str().unwrap());
        }
        let before = arriving(&repo);
        if repo.run("enable everywhere").stdout.starts_with("Changed") {
            changed += 1;
            assert_eq!(Vec::from_iter(before.difference(&arriving(&repo))), [""; 0], "{}", case["id"]);
            assert!(repo.run("enable everywhere").stdout.starts_with("Nothing to change"), "{}", case["id"]);
        }
    }
    assert!(changed >= 20, "only {changed} repositories were changed");
}

#[test]
fn each_plugin_brings_its_own_skills_though_a_bundle_has_them_too() {
    let repo = Repo::new();
    let single =
        |name| json!({"name": name, "description": "One.", "source": format!("./skills/{name}"), "skills": "./"});
    repo.write(MARKETPLACE, marketplace(&json!([single("plot"), single("rank"), {"name": "all", "source": "./"}])));
    repo.write(".claude-plugin/plugin.json", r#"{"name": "all"}"#).skill("skills/plot").skill("skills/rank");
    assert_has(
        &repo.finding("--target codex").advice(),
        &["Codex gets nothing from some plugins", "skillcomb enable codex"],
    );
    let report = enable(&repo, "enable codex", 0, &["edit .claude-plugin/marketplace.json"]);
    assert_eq!(parsed(&repo, MARKETPLACE)["plugins"][1]["skills"], "./.");
    assert_eq!(report["notes"], json!([]));
    repo.expect("--target codex", &[]);
}

#[test]
fn a_plugin_whose_commands_would_be_renamed_keeps_its_name() {
    let (repo, manifest) = (Repo::new(), ".claude-plugin/plugin.json");
    let single = json!({"name": "plot", "description": "One.", "source": "./skills/plot", "skills": "./"});
    repo.write(MARKETPLACE, marketplace(&json!([single, {"name": "all", "source": "./"}])));
    repo.write(manifest, r#"{"name": "kit"}"#)
        .skill("skills/plot")
        .write("commands/ship.md", "---\ndescription: Ships.\n---\nGo.\n");
    enable(&repo, "enable codex", 0, &["edit .claude-plugin/marketplace.json", "add .codex-plugin/plugin.json"]);
    assert_eq!(parsed(&repo, manifest)["name"], "kit");
    assert_eq!(parsed(&repo, ".codex-plugin/plugin.json")["name"], "all");
}

#[test]
fn a_marketplace_is_corrected_without_giving_copilot_an_unlisted_skill() {
    let repo = Repo::new();
    let entry =
        |name| json!({"name": name, "description": "One.", "source": "./", "skills": [format!("./skills/{name}")]});
    repo.write(MARKETPLACE, json!({"name": "shelf", "plugins": [entry("plot"), entry("rank")]}).to_string());
    repo.skill("skills/plot").skill("skills/rank").skill("skills/tidy");
    enable(&repo, THREE, 1, &["edit .claude-plugin/marketplace.json", "add .github/plugin/marketplace.json"]);
    assert_eq!(names(&repo, "claude-code/install"), ["plot:plot", "rank:rank"]);
    assert_eq!(names(&repo, "copilot/install"), ["plot", "rank"]);
}

#[test]
fn a_new_plugin_does_not_ship_a_file_that_would_be_an_error() {
    let repo = Repo::new();
    repo.skill("skills/plot").write("data/notes.txt", "Plain \u{202e}text\n").run(THREE).exits(0);
    assert_eq!(parsed(&repo, MARKETPLACE)["plugins"][0]["source"], "./skills");
    repo.expect("--target claude-code,codex,copilot", &[]);
}

#[test]
fn a_bundle_that_cannot_be_served_does_not_hold_back_the_other_plugins() {
    let repo = Repo::new();
    let single = json!({"name": "plot", "description": "One.", "source": "./skills/plot", "skills": "./"});
    repo.write(MARKETPLACE, marketplace(&json!([single, {"name": "all", "source": "./"}]))).skill("skills/plot");
    repo.write(".claude-plugin/plugin.json", r#"{"name": "all"}"#);
    repo.write(".codex-plugin/plugin.json", r#"{"name": "all", "description": false}"#);
    let report = enable(&repo, "enable codex", 0, &["edit .claude-plugin/marketplace.json"]);
    assert_eq!(report["notes"], json!(["Codex gets the skills of `all` only with another plugin."]));
}

#[test]
fn the_step_for_a_manifest_that_git_would_ignore_is_to_change_that() {
    let repo = Repo::new();
    let report = enable(repo.skill("skills/plot").write(".gitignore", ".*\n"), "enable claude-code", 1, &[]);
    assert_has(&report["left"][0]["help"].to_string(), &["`.gitignore`"]);
}
