//! `skillcomb enable`: skills that lie in no plugin, and entries that fail to lead to one.

use serde_json::json;

use crate::enable::{MARKETPLACE, THREE, all_three_get, enable, marketplace, names, parsed};
use crate::support::*;

/// A marketplace with the plugin `kit`, beside three skills in a top-level `skills/`.
fn beside_marketplace() -> Repo {
    let repo = Repo::new();
    repo.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": "./plugins/kit"}])));
    repo.write("plugins/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#).skill("plugins/kit/skills/find");
    repo.skill("skills/plot").skill("skills/rank").skill("skills/tidy");
    repo
}

#[test]
fn a_top_level_folder_beside_a_marketplace_gets_an_entry_of_its_own() {
    let repo = beside_marketplace();
    let report = enable(&repo, THREE, 0, &["edit .claude-plugin/marketplace.json"]);
    assert_eq!(parsed(&repo, MARKETPLACE)["plugins"][1]["source"], "./");
    all_three_get(&repo, &["kit:find", "repo:plot", "repo:rank", "repo:tidy"]);
    assert_eq!(report["notes"], json!(["The skills that were in no plugin are now the plugin `repo`."]));
}

#[test]
fn the_new_plugin_does_not_take_the_name_of_a_remote_one() {
    let repo = Repo::new();
    let remote = json!({"name": "repo", "source": {"source": "github", "repo": "docs/other"}});
    repo.write(MARKETPLACE, marketplace(&json!([remote]))).skill("skills/plot");
    enable(&repo, THREE, 0, &["edit .claude-plugin/marketplace.json"]);
    all_three_get(&repo, &["skills:plot"]);
}

#[test]
fn a_choice_among_the_top_level_skills_is_not_overruled() {
    let by_list = beside_marketplace();
    let entry = json!({"name": "one", "source": "./skills/plot", "description": "Plots."});
    by_list.write(MARKETPLACE, marketplace(&json!([entry])));
    enable(&by_list, "enable claude-code", 1, &[]);

    let by_copies = beside_marketplace();
    by_copies.skill("plugins/kit/skills/plot").skill("plugins/kit/skills/rank");
    let report = enable(&by_copies, THREE, 1, &[]);
    assert_eq!(report["left"][0]["skills"], json!(["skills/tidy/SKILL.md"]));
}

#[test]
fn a_projects_servers_are_not_published_with_its_skills() {
    let repo = Repo::new();
    repo.skill("skills/plot").write(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json", "add skills/.claude-plugin/plugin.json"]);
    assert_eq!(parsed(&repo, MARKETPLACE)["plugins"][0]["source"], "./skills");
    repo.skill("skills/tidy");
    all_three_get(&repo, &["repo:plot", "repo:tidy"]);
}

#[test]
fn the_root_stays_the_plugin_if_a_skill_needs_a_file_there_and_nothing_would_run() {
    for (part, text, source) in [
        ("commands/ship.md", "---\ndescription: Ships.\n---\nShip.\n", "./"),
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#, "./skills"),
    ] {
        let repo = beside_marketplace();
        repo.write("skills/demo/SKILL.md", body("Read [this](../../guide.md)."))
            .write("guide.md", "Plot.")
            .write(part, text);
        let notes = repo.run(&format!("{THREE} --format json")).exits(0).json()["notes"].to_string();
        assert_eq!(parsed(&repo, MARKETPLACE)["plugins"][1]["source"], source);
        assert_eq!(notes.contains(&format!("also brings its users `{part}`")), source == "./");
    }
}

#[test]
fn a_draft_that_arrives_with_the_folder_is_named() {
    let repo = Repo::new();
    repo.skill("skills/plot").skill("skills/drafts/tidy");
    let report = enable(&repo, "enable codex", 0, &["add .agents/plugins/marketplace.json"]);
    assert_eq!(report["notes"], json!(["The plugin `repo` also brings its users `skills/drafts/tidy/SKILL.md`."]));
}

#[test]
fn a_skill_that_a_list_leaves_out_stays_out() {
    let root = |skills| json!({"name": "kit", "source": "./", "description": "Plots.", "skills": skills});
    let remote =
        json!({"name": "kit", "source": {"source": "github", "repo": "docs/kit"}, "skills": ["./skills/plot"]});
    for (entry, private) in [
        (root(json!(["./skills/plot"])), "skills/own/preview"),
        (root(json!(["./skills/plot", "./skills/review"])), "skills/preview"),
        (root(json!([{"path": "./skills/plot"}, {"path": "./skills/preview", "enabled": false}])), "skills/preview"),
        (remote, "skills/preview"),
    ] {
        let repo = Repo::new();
        repo.write(MARKETPLACE, marketplace(&json!([entry]))).skill("skills/plot").skill(private);
        for _ in 0..2 {
            repo.run("enable agents").exits(1);
            assert!(!names(&repo, "claude-code/install").concat().contains("preview"), "{entry}");
        }
    }
}

#[test]
fn a_manifest_for_cursor_does_not_rename_the_project_skills_of_codex() {
    let repo = Repo::new();
    repo.skill("skills/plot").skill(".agents/skills/release");
    enable(
        &repo,
        "enable cursor",
        0,
        &["add .cursor-plugin/marketplace.json", "add skills/.cursor-plugin/plugin.json"],
    );
    assert_eq!(names(&repo, "cursor/install").len(), 1);
    assert_eq!(names(&repo, "codex/project"), ["release"]);
}

#[test]
fn a_skill_inside_another_reaches_all_three() {
    let repo = Repo::new();
    repo.skill("skills/plot").skill("skills/plot/maps");
    repo.run(THREE).exits(0);
    all_three_get(&repo, &["repo:maps", "repo:plot"]);
}

#[test]
fn a_dead_source_is_corrected_only_to_a_plugin_of_the_entrys_name() {
    for (name, code, changes) in [("kit", 0, &["edit .claude-plugin/marketplace.json"][..]), ("other", 1, &[])] {
        let repo = Repo::new();
        repo.write(MARKETPLACE, marketplace(&json!([{"name": name, "source": "./plugins/kits"}])));
        repo.write("plugins/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#).skill("plugins/kit/skills/find");
        enable(&repo, THREE, code, changes);
    }
}

#[test]
fn a_repeated_entry_takes_the_name_of_its_plugin() {
    let repo = Repo::new();
    let entries = ["data", "text"].map(|name| {
        repo.write(format!("{name}/.claude-plugin/plugin.json"), json!({"name": name}).to_string());
        json!({"name": "data", "source": format!("./{name}")})
    });
    repo.write(MARKETPLACE, marketplace(&json!(entries))).skill("data/skills/plot").skill("text/skills/draft");
    enable(&repo, THREE, 0, &["edit .claude-plugin/marketplace.json"]);
    all_three_get(&repo, &["data:plot", "text:draft"]);
}

#[test]
fn a_list_that_was_meant_for_the_skills_folder_is_corrected() {
    for (written, meant) in
        [(json!("./skill"), json!("./skills")), (json!([{"path": "./skills/plot"}]), json!(["./skills/plot"]))]
    {
        let repo = Repo::new();
        repo.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": "./"}]))).skill("skills/plot");
        repo.write(".claude-plugin/plugin.json", json!({"name": "kit", "skills": written}).to_string());
        enable(&repo, THREE, 0, &["edit .claude-plugin/plugin.json"]);
        assert_eq!(parsed(&repo, ".claude-plugin/plugin.json")["skills"], meant);
    }
}

#[test]
fn a_new_marketplace_lists_the_other_plugins_only_as_far_as_they_install() {
    let repo = Repo::new();
    let local = ["data", "empty", "faulty", "review"].map(|name| {
        repo.write(format!("plugins/{name}/.github/plugin/plugin.json"), json!({"name": name}).to_string());
        json!({"name": name, "source": format!("./plugins/{name}")})
    });
    let remote = json!({"name": "far", "source": {"source": "github", "repo": "docs/far", "path": "kit", "ref": "v1"}});
    repo.write(".github/plugin/marketplace.json", marketplace(&json!([&local[..], &[remote]].concat())));
    repo.skill("plugins/data/skills/plot")
        .write("plugins/faulty/.mcp.json", r#"{"mcpServers": {"db": {"url": "https://example.com"}}}"#);
    repo.write("plugins/review/agents/critic.md", "---\nname: critic\ndescription: Reviews code.\n---\nReview.\n");
    enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json"]);
    let listed = parsed(&repo, MARKETPLACE);
    assert_eq!(
        items(&listed["plugins"]).iter().map(|entry| &entry["name"]).collect::<Vec<_>>(),
        ["data", "review", "far"]
    );
    let source = json!({"source": "git-subdir", "url": "https://github.com/docs/far.git", "path": "kit", "ref": "v1"});
    assert_eq!(listed["plugins"][2]["source"], source);
    repo.run("--target claude-code,codex,copilot").exits(0);
}

#[test]
fn a_marketplace_for_claude_code_keeps_deep_skills_within_reach_of_npx_skills() {
    let repo = Repo::new();
    let entry = |name: &str| json!({"name": name, "source": {"source": "local", "path": format!("./plugins/{name}")}});
    repo.write(".agents/plugins/marketplace.json", marketplace(&json!([entry("data"), entry("text")])));
    for name in ["data", "text"] {
        repo.write(format!("plugins/{name}/.codex-plugin/plugin.json"), json!({"name": name}).to_string());
    }
    repo.skill("plugins/data/skills/charts/plot").skill("plugins/text/skills/tidy");
    enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json"]);
    all_three_get(&repo, &["data:plot", "text:tidy"]);
    assert_eq!(names(&repo, "npx-skills/install"), ["plot", "tidy"]);
}

#[test]
fn a_root_skill_that_cannot_be_listed_does_not_hold_back_the_others() {
    let repo = Repo::new();
    repo.write("SKILL.md", skill("repo")).skill("skills/data/plot").skill("docs/examples/sample");
    repo.run(THREE).exits(1);
    for route in ["claude-code/install", "codex/install", "copilot/install"] {
        let names = names(&repo, route).concat();
        assert!(names.contains("repo:plot") && !names.contains("sample"), "{route}: {names}");
    }
}

#[cfg(unix)]
#[test]
fn a_skill_that_is_linked_into_the_top_level_folder_is_published_with_it() {
    for (link, target) in [("skills/sort", "../lib/sort"), ("skills/sort/SKILL.md", "../../lib/sort/SKILL.md")] {
        let repo = beside_marketplace();
        repo.skill("lib/sort").link(link, target).run(THREE).exits(0);
        all_three_get(&repo, &["kit:find", "repo:plot", "repo:rank", "repo:sort", "repo:tidy"]);
    }
}

#[test]
fn each_folder_in_plugins_stays_a_plugin_of_its_own() {
    let repo = Repo::new();
    repo.skill("plugins/data/skills/plot").skill("plugins/text/skills/tidy").write("plugins/theme/main.js", "");
    repo.write("plugins/text/.mcp.json", r#"{"mcpServers": {"a": {"command": "true"}}}"#);
    let report = enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json"]);
    all_three_get(&repo, &["data:plot", "text:tidy"]);
    assert_eq!(report["notes"], json!(["The new plugins also bring their users `plugins/text/.mcp.json`."]));
}

#[test]
fn folders_in_plugins_are_kept_apart_only_if_that_costs_no_skill() {
    for other in ["other/rank", "plugins/text/rank", "plugins/_old/skills/rank"] {
        let repo = Repo::new();
        repo.skill("plugins/data/skills/plot").skill(other).run(THREE).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_project_does_not_come_to_publish_its_plugins_folder() {
    let repo = Repo::new();
    repo.skill(".claude/skills/rank").skill("plugins/data/skills/plot");
    enable(&repo, THREE, 0, &["link .agents/skills"]);
}

#[cfg(unix)]
#[test]
fn a_linked_project_skill_is_not_said_to_be_left_off_a_list() {
    let repo = Repo::new();
    repo.write("SKILL.md", skill("repo"))
        .skill("lib/release/ship")
        .link(".claude/skills/ship", "../../lib/release/ship");
    repo.run(THREE);
    assert_lacks(&repo.run(THREE).both_streams(), &["leave them out"]);
}

#[test]
fn a_skill_file_under_another_name_is_noted() {
    let repo = Repo::new();
    repo.skill("skills/plot").write("skills/rank/SKILLS.md", skill("rank"));
    let report = enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json"]);
    assert_eq!(report["notes"], json!(["No agent gets a skill from `skills/rank/SKILLS.md`, for lack of a SKILL.md."]));
}

#[test]
fn the_hidden_collections_that_npx_skills_offers_are_published() {
    let repo = Repo::new();
    repo.skill("skills/.curated/plot").skill("skills/.experimental/rank").skill("skills/.drafts/tidy");
    repo.run(THREE).exits(0);
    all_three_get(&repo, &["repo:plot", "repo:rank"]);
}

#[test]
fn a_root_skill_that_codex_cannot_take_alone_does_not_hold_back_the_others() {
    let repo = Repo::new();
    repo.write("SKILL.md", skill("repo")).skill("plot").skill("rank").skill("docs/examples/tidy");
    repo.run(THREE).exits(1);
    assert_eq!(names(&repo, "claude-code/install"), ["repo:plot", "repo:rank", "repo:repo"]);
    assert_eq!(names(&repo, "codex/install"), ["repo:plot", "repo:rank"]);
}

#[test]
fn what_a_marketplace_in_a_subfolder_leaves_out_is_not_published() {
    let repo = Repo::new();
    let entries = json!([{"name": "rank", "source": "./rank", "description": "Ranks."}]);
    repo.write(format!("more/{MARKETPLACE}"), marketplace(&entries)).skill("more/rank").skill("more/tidy");
    let report = repo.skill("plot").run(&format!("{THREE} --format json")).exits(1).json();
    assert_has(&report["left"][0]["reason"].to_string(), &["more/.claude-plugin/marketplace.json"]);
    assert_eq!(names(&repo, "claude-code/install"), ["rank:rank", "repo:plot"]);
}

#[test]
fn the_skills_of_an_inner_project_are_not_published() {
    let repo = Repo::new();
    repo.skill("skills/plot").skill("tool/lint/.agents/skills/tidy").skill("tool/lint/skills/rank");
    enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json"]);
    all_three_get(&repo, &["repo:plot"]);
}

#[test]
fn a_plugin_that_a_marketplace_in_a_subfolder_leaves_out_is_not_published() {
    for (folder, source) in [("sub/plugins", "./plugins/data"), ("plugins", "./data")] {
        let (repo, top) = (Repo::new(), folder.split('/').next().unwrap());
        let entries = json!([{"name": "data", "source": source, "description": "Plots."}]);
        repo.write(format!("{top}/{MARKETPLACE}"), marketplace(&entries));
        repo.skill(&format!("{folder}/data/skills/plot")).skill(&format!("{folder}/text/skills/tidy"));
        repo.run("enable codex");
        assert_eq!(repo.read(".agents/plugins/marketplace.json").matches("\"path\"").count(), 1);
        assert_has(&repo.read(".agents/plugins/marketplace.json"), &[&format!("./{folder}/data")]);
    }
}

#[test]
fn hidden_collections_are_not_added_to_a_plugin_that_exists() {
    let repo = Repo::new();
    repo.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": "./"}]))).skill("skills/plot");
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#).skill("skills/.experimental/rank");
    enable(&repo, THREE, 0, &[]);
}
