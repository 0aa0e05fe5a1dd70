//! `skillcomb enable`: the values that it corrects, and those that it leaves.

use serde_json::{Value, json};

use crate::enable::{MARKETPLACE, THREE, all_three_get, enable, marketplace, names, parsed};
use crate::support::*;

#[test]
fn a_source_that_starts_from_the_folder_of_the_marketplace_is_corrected() {
    let repo = Repo::new();
    let entry = json!({"name": "charts", "description": "Charts.", "source": "../", "skills": ["./skills/plot"]});
    repo.write(MARKETPLACE, marketplace(&json!([entry]))).skill("skills/plot");
    assert_has(&repo.finding("").advice(), &["lose the plugin (1 skill)", "Did you mean `./`?"]);
    enable(&repo, THREE, 0, &["edit .claude-plugin/marketplace.json"]);
    all_three_get(&repo, &["charts:plot"]);
}

#[test]
fn a_github_source_for_this_repository_becomes_one_that_codex_takes() {
    let pinned = json!({"source": "url", "url": "https://github.com/docs/kit.git", "ref": "main"});
    for (source, meant) in [
        (json!({"source": "github", "repo": "docs/kit"}), json!("./")),
        (json!({"source": "github", "repo": "docs/kit", "ref": "main"}), pinned),
    ] {
        let repo = Repo::new();
        repo.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": source}]))).skill("skills/plot");
        repo.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
        repo.git(&["remote", "add", "origin", "https://github.com/docs/kit.git"]);
        enable(&repo, THREE, 0, &["edit .claude-plugin/marketplace.json"]);
        assert_eq!(parsed(&repo, MARKETPLACE)["plugins"][0]["source"], meant);
        all_three_get(&repo, &["kit:plot"]);
    }
}

#[test]
fn paths_that_are_written_like_the_source_of_an_entry_are_unwrapped() {
    let (repo, manifest) = (Repo::new(), ".codex-plugin/plugin.json");
    repo.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": "./"}]))).skill("charts/plot");
    repo.write(manifest, json!({"name": "kit", "skills": [{"source": {"path": "./charts/plot"}}]}).to_string());
    assert_has(&repo.finding("--target codex").advice(), &["`skills` must be a path or a list of paths"]);
    enable(&repo, "enable codex", 0, &[&format!("edit {manifest}")]);
    assert_eq!(parsed(&repo, manifest)["skills"], json!(["./charts/plot"]));
}

#[test]
fn an_agents_own_folder_is_not_taken_for_the_plugin_that_was_meant() {
    let (repo, file) = (Repo::new(), ".agents/plugins/marketplace.json");
    let entry = json!({"name": "kit", "description": "Plots.", "source": {"source": "local", "path": "../"}});
    repo.write(file, marketplace(&json!([entry]))).skill("skills/plot").skill(".agents/skills/rank");
    repo.run("--fix --unsafe-fixes");
    repo.run("enable codex");
    assert_lacks(&repo.read(file), &["./.agents"]);
}

#[test]
fn a_forks_entry_for_the_original_keeps_its_address() {
    let repo = Repo::new();
    let entry = json!({"name": "kit", "description": "Plots.", "source": {"source": "github", "repo": "docs/kit"}});
    repo.write(MARKETPLACE, marketplace(&json!([entry]))).skill("skills/plot");
    repo.git(&["remote", "add", "origin", "https://github.com/fork/kit.git"]);
    repo.git(&["remote", "add", "upstream", "https://github.com/docs/kit.git"]);
    repo.run(THREE);
    let source = json!({"source": "url", "url": "https://github.com/docs/kit.git"});
    assert_eq!(parsed(&repo, MARKETPLACE)["plugins"][0]["source"], source);
}

#[test]
fn a_wrapped_path_is_unwrapped_only_if_it_says_no_more() {
    let with = |second: Value| {
        let (repo, skills) = (Repo::new(), json!([{"source": "./skills/plot"}, second]));
        let entry = json!({"name": "kit", "description": "Plots.", "source": "./", "skills": skills});
        repo.write(MARKETPLACE, marketplace(&json!([entry]))).skill("skills/plot").skill("skills/rank");
        repo
    };
    enable(&with(json!({"source": {"path": "./skills/rank", "enabled": false}})), "enable claude-code", 1, &[]);
    let repo = with(json!({"path": "skills/rank"}));
    enable(&repo, "enable claude-code", 0, &["edit .claude-plugin/marketplace.json"]);
    assert_eq!(parsed(&repo, MARKETPLACE)["plugins"][0]["skills"], json!(["./skills/plot", "./skills/rank"]));
}

#[test]
fn an_address_whose_meaning_is_plain_is_corrected() {
    let with = |homepage: &str, repository: Value| {
        marketplace(&json!([{"name": "kit", "source": "./", "homepage": homepage, "repository": repository}]))
    };
    let repo = Repo::new();
    repo.write(MARKETPLACE, with("example.com/kit", json!({"url": "git+https://example.com/kit.git"})));
    enable(repo.skill("skills/plot"), THREE, 0, &["edit .claude-plugin/marketplace.json"]);
    assert_eq!(repo.read(MARKETPLACE), with("https://example.com/kit", json!("https://example.com/kit.git")));

    repo.write(MARKETPLACE, with("README.md", json!("https://example.com/kit.git")));
    enable(&repo, "enable claude-code", 1, &[]);
}

#[test]
fn a_refused_name_becomes_that_of_the_entry() {
    let (repo, manifest) = (Repo::new(), "plugins/kit/.codex-plugin/plugin.json");
    repo.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "description": "Plots.", "source": "./plugins/kit"}])));
    repo.write(manifest, r#"{"name": "My Tools"}"#).skill("plugins/kit/skills/plot");
    enable(&repo, THREE, 0, &[&format!("edit {manifest}")]);
    all_three_get(&repo, &["kit:plot"]);
}

#[test]
fn an_agent_gets_its_own_marketplace_if_correcting_the_shared_one_would_cost_another_a_skill() {
    let repo = Repo::new();
    let entries = json!([{"name": "kit", "source": "kit"}]);
    let shared = json!({"name": "shelf", "owner": {"name": "Team"}, "metadata": {"pluginRoot": "./plugins"}, "plugins": entries});
    repo.write(MARKETPLACE, shared.to_string()).skill("plugins/kit/skills/plot").skill("plugins/kit/extra/rank");
    repo.write("plugins/kit/.claude-plugin/plugin.json", r#"{"name": "kit", "skills": ["./skills", "./extra"]}"#);
    enable(&repo, THREE, 0, &["add .agents/plugins/marketplace.json"]);
    all_three_get(&repo, &["kit:plot", "kit:rank"]);
    assert_eq!(names(&repo, "npx-skills/install"), ["plot", "rank"]);
}
