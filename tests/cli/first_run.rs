//! With no flags, severity follows harm, and silence is never mistaken for success. `init` records what that run implies.

use crate::support::*;

const SKILL: &str = "kit/skills/demo/SKILL.md";

#[test]
fn a_loss_is_an_error_on_an_offered_route_and_a_warning_on_a_borrowed_one() {
    let repo = Repo::marketplace("");
    assert_eq!(repo.write(SKILL, described("Use when: asked")).finding("").label(), "warning unquoted-colon");
    assert_eq!(repo.finding("--target agents").label(), "error unquoted-colon");
    assert_eq!(repo.write("kit/plugin.json", r#"{"name":"kit"}"#).finding("").label(), "error unquoted-colon");
}

#[test]
fn what_only_the_specification_minds_is_a_warning_or_off() {
    let repo = Repo::marketplace("");
    repo.write(SKILL, header("name: other\ndescription: Plans.\nmetadata:\n  version: 2"));
    assert_eq!(repo.finding("").label(), "warning name-folder");
    repo.expect("--target spec", &[&format!("{SKILL}:2 error name-folder"), &format!("{SKILL}:5 warning spec-type")]);
}

#[test]
fn a_fault_in_a_copy_is_one_finding_and_both_are_fixed() {
    let (repo, text) = (Repo::marketplace(""), described("Use when: asked"));
    let finding = repo.write(SKILL, &text).write(".github/skills/demo/SKILL.md", &text).finding("--target agents");
    assert_eq!(finding.path, SKILL);
    assert_has(&finding.help, &[".github/skills/demo/SKILL.md"]);
    repo.run("--target agents --fix").exits(0);
}

#[test]
fn an_agent_that_is_named_and_gets_nothing_is_told_how_to_enable_it() {
    let repo = Repo::demo(skill("demo"));
    let finding = repo.finding("--target codex --select no-route");
    assert_eq!(finding.label(), "warning no-route");
    assert_has(&finding.advice(), &["npx skills", "skillcomb enable codex"]);
    repo.expect("--target agents --select no-route", &[]);
    assert_has(&repo.run("--target agents").stdout, &["Codex gets 0 of 1"]);
}

#[test]
fn init_records_the_offered_agents_and_the_rules_that_are_kept() {
    let repo = Repo::marketplace("");
    repo.write(SKILL, skill("other")).run("init").exits(0);
    let config = repo.read("skillcomb.toml");
    assert_has(
        &config,
        &[
            "\ntargets = [\"claude-code\"]",
            "name-format = \"error\"",
            "warning-targets = [\"spec\", \"codex\", \"copilot\"",
        ],
    );
    assert_lacks(&config, &["name-folder"]);
    assert_eq!(repo.finding("").label(), "warning name-folder");
    assert_eq!(repo.write(SKILL, extra("metadata:\n  version: 2")).finding("").label(), "error spec-type");
}

#[test]
fn init_suggests_a_baseline_only_while_errors_remain() {
    assert_has(&Repo::marketplace("").broken("kit/skills/demo").run("init").stdout, &["--write-baseline"]);
    assert_lacks(&Repo::marketplace("").skill("kit/skills/demo").run("init").stdout, &["--write-baseline"]);
}

#[test]
fn init_excludes_no_published_skill() {
    let repo = Repo::new();
    repo.skill("skills/vendor")
        .skill("skills/demo")
        .skill("vendor/x")
        .skill("skills/demo/fixtures/y")
        .run("init")
        .exits(0);
    assert_has(&repo.read("skillcomb.toml"), &["exclude = [\"/vendor\"]"]);
    repo.broken("skills/vendor").run("").exits(1);
}

#[test]
fn new_and_then_init_does_not_choose_strict() {
    let repo = Repo::new();
    repo.run("new demo").exits(0);
    assert_has(&repo.run("init").exits(0).stdout, &["targets = [\"agents\"]"]);
}

#[test]
fn an_old_copy_of_a_plugin_is_checked_only_if_a_marketplace_lists_it() {
    let repo = Repo::marketplace("");
    repo.skill("kit/skills/demo")
        .broken("backups/kit/skills/old")
        .write("backups/kit/.claude-plugin/plugin.json", r#"{"name":"kit"}"#);
    repo.expect("", &[]);
    repo.write(MARKETPLACE, repo.read(MARKETPLACE).replace("./kit", "./backups/kit")).run("").exits(1);
}

#[test]
fn a_link_to_another_plugins_skill_is_a_cross_reference() {
    let repo = Repo::marketplace("");
    repo.skill("more/skills/next")
        .write("more/notes.md", "")
        .write(SKILL, body("See [next](../../../more/skills/next/SKILL.md)."));
    repo.expect("kit", &[]);
    assert_eq!(repo.write(SKILL, body("See [notes](../../../more/notes.md).")).finding("kit").rule, "undelivered-file");
}

#[test]
fn a_copy_in_another_plugin_makes_up_for_no_loss() {
    let repo = Repo::marketplace(r#"},{"name":"more","description":"d","source":"./more""#);
    repo.skill("kit/skills/demo")
        .skill("kit/skills/office/demo")
        .skill("more/skills/other")
        .expect("--target claude-code", &[]);
    repo.skill("more/skills/office/demo")
        .expect("--target claude-code", &["more/skills/office/demo/SKILL.md:1 error skill-too-deep"]);
}

#[test]
fn a_run_on_a_path_has_no_route_finding_that_a_full_run_lacks() {
    let repo = Repo::marketplace("");
    repo.skill("kit/skills/demo").skill(".agents/skills/z");
    for path in [".", ".agents/skills/z"] {
        repo.expect(&format!("--target claude-code --select no-route {path}"), &[]);
    }
}

#[test]
fn the_manifests_of_an_agent_that_is_not_modelled_are_left_alone() {
    let repo = Repo::new();
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#).skill("skills/plot").write(".mcp.json", "{}");
    repo.write(".kimi-plugin/plugin.json", r#"{"name": "kit", "skills": "./skills/", "mcpServers": "./.mcp.json"}"#);
    repo.write(".grok-plugin/marketplace.json", r#"{"plugins": [{"name": "kit", "source": "./providers/grok"}]}"#);
    repo.expect("", &[]);
}

#[test]
fn a_key_that_counts_through_letters_and_digits_is_a_placeholder() {
    let (repo, prefix) = (Repo::new(), "AIza");
    let with_key = |rest: &str| format!("{}Use {prefix}{rest} as the key.\n", skill("demo"));
    repo.write(".claude/skills/demo/SKILL.md", with_key("SyA1B2C3D4E5F6G7H8I9J0K1L2M3N4O5P6Q")).expect("", &[]);
    repo.write(".claude/skills/demo/SKILL.md", with_key("SyA1B2C3D9t5F6G7k8I9J0w1L2M3x4O5P6Q")).check("").exits(1);
}

#[test]
fn a_fixture_that_only_an_unselected_installer_finds_is_not_checked() {
    let repo = Repo::new();
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#).skill("skills/plot");
    repo.write("tests/fixtures/broken/skills/demo/SKILL.md", "---\nname: demo\n---\nGo.\n");
    repo.expect("--target claude-code,copilot", &[]);
    repo.check("--target claude-code,gh-skill").exits(1);
}
