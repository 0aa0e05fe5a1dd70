//! `skillcomb enable`: what it writes for each layout.

use serde_json::{Value, json};

use crate::support::*;

pub(crate) const THREE: &str = "enable claude-code,codex,copilot";
pub(crate) const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

pub(crate) fn marketplace(plugins: &Value) -> String {
    format!("{:#}\n", json!({"name": "shelf", "owner": {"name": "Team"}, "plugins": plugins}))
}

pub(crate) fn parsed(repo: &Repo, path: &str) -> Value {
    serde_json::from_str(&repo.read(path)).unwrap()
}

/// Runs the command, and asserts its exit status, its changes as `ACTION PATH`, and that a second run changes nothing.
#[track_caller]
pub(crate) fn enable(repo: &Repo, args: &str, code: i32, expected: &[&str]) -> Value {
    let run = || repo.run(&format!("{args} --format json")).exits(code).json();
    let report = run();
    let change = |it: &Value| format!("{} {}", it["action"].as_str().unwrap(), it["path"].as_str().unwrap());
    assert_eq!(items(&report["changes"]).iter().map(change).collect::<Vec<_>>(), expected, "{report:#}");
    assert_eq!(run()["changes"], json!([]));
    report
}

/// What users type for the skills that a route delivers, by `matrix`.
pub(crate) fn names(repo: &Repo, route: &str) -> Vec<String> {
    let matrix = repo.check(&format!("matrix --target {}", route.split('/').next().unwrap())).json();
    let names = items(&matrix["skills"]).iter().filter_map(|skill| skill["routes"][route]["name"].as_str());
    let mut names: Vec<_> = names.map(str::to_owned).collect();
    names.sort();
    names
}

#[track_caller]
pub(crate) fn all_three_get(repo: &Repo, expected: &[&str]) {
    for route in ["claude-code/install", "codex/install", "copilot/install"] {
        assert_eq!(names(repo, route), expected, "{route}");
    }
}

#[test]
fn bare_skills_need_one_file_which_is_named_after_the_remote() {
    let repo = Repo::new();
    repo.skill("skills/plot").skill("skills/tidy").git(&["remote", "add", "origin", "git@github.com:docs/skills.git"]);
    let report = enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json"]);
    let entry = json!({"name": "docs-skills", "source": "./", "description": "Skills from docs/skills"});
    assert_eq!(
        parsed(&repo, MARKETPLACE),
        json!({"name": "docs-skills", "owner": {"name": "docs"}, "plugins": [entry]})
    );
    all_three_get(&repo, &["docs-skills:plot", "docs-skills:tidy"]);
    assert_eq!([&report["routes"][1]["before"], &report["routes"][1]["after"]], [0, 2]);
    let commands = ["codex plugin marketplace add docs/skills", "codex plugin add docs-skills@docs-skills"];
    assert_eq!(report["commands"]["codex"], json!(commands));
    repo.expect("--target claude-code,codex,copilot --select no-route,undelivered-skill", &[]);
}

#[test]
fn a_reserved_name_is_not_taken() {
    let repo = Repo::new();
    repo.skill("skills/plot").write(".claude-plugin/plugin.json", r#"{"name": "healthcare"}"#);
    enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json"]);
    assert_eq!(parsed(&repo, MARKETPLACE)["name"], "local-healthcare");
}

#[test]
fn categories_are_listed_as_folders_and_a_later_one_is_added_alone() {
    let repo = Repo::new();
    repo.skill("skills/data/plot").skill("skills/data/tidy");
    enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json"]);
    assert_eq!(parsed(&repo, MARKETPLACE)["plugins"][0]["skills"], json!(["./skills", "./skills/data"]));
    repo.skill("skills/data/rank");
    enable(&repo, THREE, 0, &[]);
    repo.skill("skills/text/draft");
    enable(&repo, THREE, 0, &["edit .claude-plugin/marketplace.json"]);
    all_three_get(&repo, &["repo:draft", "repo:plot", "repo:rank", "repo:tidy"]);
}

#[test]
fn an_edit_keeps_the_formatting_and_the_order_of_keys() {
    let repo = Repo::new();
    let manifest = |skills: &str| format!("{{\r\n\t\"skills\": {skills},\r\n\t\"name\":   \"kit\"\r\n}}");
    repo.skill("skills/plot").skill("extra/tidy").write(".claude-plugin/plugin.json", manifest("\"./extra\""));
    enable(&repo, "enable copilot", 0, &["edit .claude-plugin/plugin.json"]);
    assert_eq!(repo.read(".claude-plugin/plugin.json"), manifest(r#"["./extra", "./skills"]"#));
}

#[test]
fn a_repository_for_codex_keeps_its_plugins_and_their_servers() {
    let repo = Repo::new();
    let entry = |name: &str| json!({"name": name, "source": {"source": "local", "path": format!("./plugins/{name}")}});
    repo.write(".agents/plugins/marketplace.json", marketplace(&json!([entry("data"), entry("db"), entry("text")])));
    repo.skill("plugins/data/skills/plot").skill("plugins/text/skills/draft");
    repo.write("plugins/data/.codex-plugin/plugin.json", r#"{"name": "data", "mcpServers": "./servers.json"}"#);
    repo.write("plugins/data/servers.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    repo.write("plugins/db/.codex-plugin/plugin.json", r#"{"name": "db"}"#);
    repo.write("plugins/db/.mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    repo.write("plugins/text/.codex-plugin/plugin.json", r#"{"name": "text", "version": "2.0.0"}"#);
    enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json", "add plugins/data/.claude-plugin/plugin.json"]);
    all_three_get(&repo, &["data:plot", "text:draft"]);
    assert_eq!(parsed(&repo, "plugins/data/.claude-plugin/plugin.json")["mcpServers"], "./servers.json");
    let listed = parsed(&repo, MARKETPLACE);
    assert_eq!(
        [&listed["name"], &listed["plugins"][1]["name"], &listed["plugins"][2]["version"]],
        ["shelf", "db", "2.0.0"]
    );
}

#[test]
fn plugins_without_a_marketplace_stay_apart() {
    let repo = Repo::new();
    for (plugin, skill) in [("data", "plot"), ("text", "draft")] {
        repo.skill(&format!("plugins/{plugin}/skills/{skill}"));
        repo.write(format!("plugins/{plugin}/.claude-plugin/plugin.json"), json!({"name": plugin}).to_string());
    }
    enable(&repo, THREE, 0, &["add .claude-plugin/marketplace.json"]);
    all_three_get(&repo, &["data:plot", "text:draft"]);
}

#[test]
fn plugins_that_are_each_one_skill_reach_codex() {
    let repo = Repo::new();
    let entry = |name: &str| json!({"name": name, "source": format!("./skills/{name}"), "description": "Tools"});
    repo.skill("skills/plot")
        .skill("skills/tidy")
        .write(MARKETPLACE, marketplace(&json!([entry("plot"), entry("tidy")])));
    assert_has(&repo.findings("--target codex")[0].help, &["`skillcomb enable codex`"]);
    enable(&repo, THREE, 0, &["edit .claude-plugin/marketplace.json"]);
    assert_eq!(names(&repo, "codex/install"), ["plot:plot", "tidy:tidy"]);
}

#[test]
fn a_list_in_an_entry_becomes_a_manifest_for_copilot_with_the_entrys_parts() {
    let repo = Repo::new();
    let entry = json!({"name": "lab", "source": "./", "strict": false, "skills": ["./lab/plot", "./lab/tidy"], "commands": "./prompts"});
    repo.skill("lab/plot").skill("lab/tidy").write(MARKETPLACE, marketplace(&json!([entry])));
    repo.write("prompts/ship.md", "Ship it.\n");
    enable(&repo, THREE, 0, &["add .github/plugin/plugin.json"]);
    let manifest = parsed(&repo, ".github/plugin/plugin.json");
    assert_eq!([&manifest["skills"], &manifest["commands"]], [&json!(["./lab"]), &json!("./prompts")]);
    all_three_get(&repo, &["lab:plot", "lab:tidy"]);
}

#[cfg(unix)]
#[test]
fn entries_that_share_a_folder_keep_their_grouping_in_copilot() {
    let repo = Repo::new();
    let entry = |name: &str, skills: &[&str]| json!({"name": name, "source": "./", "strict": false, "skills": skills});
    let entries = [entry("data", &["./data/plot", "./data/tidy"]), entry("mix", &["./a/draft", "./b/rank"])];
    repo.skill("data/plot")
        .skill("data/tidy")
        .skill("a/draft")
        .skill("b/rank")
        .write(MARKETPLACE, marketplace(&json!(entries)));
    let changes = [
        "add .github/plugin/marketplace.json",
        "link .github/plugins/mix/skills/draft",
        "link .github/plugins/mix/skills/rank",
        "add data/.github/plugin/plugin.json",
    ];
    enable(&repo, THREE, 0, &changes);
    all_three_get(&repo, &["data:plot", "data:tidy", "mix:draft", "mix:rank"]);
}

#[cfg(unix)]
#[test]
fn codex_is_pointed_past_the_symlinks_in_a_plugin() {
    let repo = Repo::new();
    repo.skill("skills/plot").link("plugins/data/skills/plot", "../../../skills/plot");
    repo.write(
        MARKETPLACE,
        marketplace(&json!([{"name": "data", "source": "./plugins/data", "description": "Tools"}])),
    );
    enable(&repo, THREE, 0, &["add .agents/plugins/marketplace.json"]);
    all_three_get(&repo, &["data:plot"]);
}

#[test]
fn a_name_that_only_copilot_refuses_is_respelt_for_copilot_alone() {
    let repo = Repo::new();
    let text = marketplace(&json!([{"name": "my_kit", "source": "./kit", "description": "Tools"}]));
    repo.skill("kit/skills/plot").write(MARKETPLACE, &text);
    let report = enable(&repo, THREE, 0, &["add .github/plugin/marketplace.json"]);
    assert_eq!(repo.read(MARKETPLACE), text);
    assert_eq!(
        [names(&repo, "claude-code/install"), names(&repo, "copilot/install")],
        [["my_kit:plot"], ["my-kit:plot"]]
    );
    assert_has(&report["notes"].to_string(), &["Copilot installs the plugin `my_kit` as `my-kit`"]);
}

#[test]
fn a_manifest_that_hides_a_borrowed_one_carries_its_parts() {
    let repo = Repo::new();
    let servers = json!({"db": {"command": "db"}});
    repo.skill("kit/skills/plot").write("kit/agents/critic.md", "---\nname: critic\ndescription: Reviews.\n---\nGo.\n");
    repo.write("kit/.claude-plugin/plugin.json", json!({"name": "tools", "mcpServers": servers}).to_string());
    repo.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": "./kit"}])));
    let report = enable(&repo, THREE, 0, &["add kit/.codex-plugin/plugin.json"]);
    assert_eq!(parsed(&repo, "kit/.codex-plugin/plugin.json"), json!({"name": "kit", "mcpServers": servers}));
    assert_eq!(names(&repo, "claude-code/install"), ["tools:plot"]);
    assert_has(&report["notes"].to_string(), &["Codex does not get the subagents of `kit`."]);
}

#[test]
fn gemini_gets_a_top_level_folder_and_is_told_of_any_other() {
    let repo = Repo::new();
    repo.skill("skills/plot").skill("skills/text/draft");
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit", "version": "2.0.0"}"#);
    let report = enable(&repo, "enable gemini", 1, &["add gemini-extension.json"]);
    assert_eq!(parsed(&repo, "gemini-extension.json"), json!({"name": "kit", "version": "2.0.0"}));
    assert_eq!(report["left"][0]["skills"], json!(["skills/text/draft/SKILL.md"]));
    assert_has(&report["left"][0]["reason"].to_string(), &["top-level `skills/`"]);
}

#[test]
fn cursor_gets_its_own_manifests_by_its_documentation() {
    let repo = Repo::new();
    repo.skill("skills/plot").write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    repo.write(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    let report = enable(&repo, "enable cursor", 0, &["add .cursor-plugin/plugin.json"]);
    assert_eq!(parsed(&repo, ".cursor-plugin/plugin.json")["mcpServers"], "./.mcp.json");
    assert_has(&report["notes"].to_string(), &["documentation"]);

    let repo = Repo::new();
    repo.skill("kit/skills/plot").write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": "./kit"}])));
    enable(&repo, "enable cursor", 0, &["add .cursor-plugin/marketplace.json", "add kit/.cursor-plugin/plugin.json"]);
    repo.expect("--target cursor", &[]);
}

#[cfg(unix)]
#[test]
fn project_folders_are_linked_whole_where_they_can_be() {
    let repo = Repo::new();
    repo.skill(".claude/skills/plot");
    let report = enable(&repo, "enable agents", 0, &["link .agents/skills"]);
    assert_eq!(report["changes"][0]["target"], "../.claude/skills");
    assert_has(&report["notes"].to_string(), &["Windows"]);

    let repo = Repo::new();
    repo.skill(".claude/skills/plot")
        .skill(".agents/skills/tidy")
        .skill(".claude/skills/both")
        .skill(".agents/skills/both");
    enable(&repo, THREE, 0, &["link .agents/skills/plot", "link .claude/skills/tidy"]);
    assert_eq!(names(&repo, "codex/project"), ["both", "plot", "tidy"]);
}

#[test]
fn the_summary_and_the_matrix_name_the_command_until_it_has_run() {
    let repo = Repo::new();
    repo.skill("skills/plot").write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let commands =
        ["--target claude-code,codex,copilot --ignore no-route", "matrix --target codex", "--format markdown"];
    for command in commands {
        assert_has(&repo.run(command).both_streams(), &["`skillcomb enable codex"]);
    }
    repo.run("enable agents").exits(0);
    for command in commands {
        assert_lacks(&repo.run(command).both_streams(), &["skillcomb enable"]);
    }
}

#[test]
fn the_manual_shows_the_real_output() {
    let repo = Repo::new();
    let entry = json!({"name": "data", "source": {"source": "local", "path": "./"}});
    repo.write(".agents/plugins/marketplace.json", marketplace(&json!([entry])));
    repo.write(".codex-plugin/plugin.json", r#"{"name": "data"}"#);
    repo.skill("skills/plot").skill("skills/rank").skill("skills/tidy");
    assert_has(&include_str!("../../docs/enable.md").replace("\r\n", "\n"), &[&repo.run(THREE).exits(0).stdout]);
}
