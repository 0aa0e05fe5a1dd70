//! Every command and rule has the same idea of a plugin, its parts and what a clone holds.

use crate::support::*;

const HELPER: &str = "---\nname: helper\ndescription: Helps.\n---\nHelp.\n";
const STANDARD: &str = r#"{"$schema":"https://agent-plugins.org/schemas/1.0.0/plugin.schema.json","name":"kit"}"#;
const SKILL: &str = "kit/skills/demo/SKILL.md";
const POLICY: &str = ".agents/skills/demo/agents/openai.yaml";

fn forking(agent: &str) -> String {
    extra(&format!("context: fork\nagent: {agent}"))
}

fn long_skill() -> String {
    body(&"Do the next step.\n".repeat(500))
}

fn status(repo: &Repo, route: &str) -> String {
    repo.run("matrix --format json").json()["skills"][0]["routes"][route]["status"].as_str().unwrap().to_owned()
}

#[test]
fn a_fixed_manifest_counts_in_the_run_that_fixes_it() {
    for threads in [1, 2] {
        let repo = Repo::marketplace(",");
        repo.write("kit/agents/helper.md", HELPER).write(SKILL, forking("helper"));
        assert_eq!(repo.finding(&format!("--fix --threads {threads}")).label(), "error unresolved-agent");
    }
}

#[test]
fn a_manifest_can_publish_a_skill_from_an_agents_folder() {
    let repo = Repo::new();
    repo.write(".agents/plugins/marketplace.json", r#"{"name":"m","plugins":[{"name":"kit","source":"./"}]}"#)
        .write(".codex-plugin/plugin.json", r#"{"name":"kit","skills":"./pkg/.claude/skills"}"#)
        .write("pkg/.claude/skills/demo/SKILL.md", extra("metadata: x"));
    assert_eq!(repo.finding("").label(), "error field-type");
}

#[test]
fn a_subagent_is_checked_wherever_the_manifest_puts_it() {
    let repo = Repo::demo(skill("demo"));
    repo.write("plugin.json", r#"{"name":"kit","agents":"./bots"}"#).write("bots/b.md", "---\ndescription: [x\n---\n");
    assert_eq!(repo.finding("").path, "bots/b.md");
}

#[test]
fn a_path_that_steps_out_of_the_plugin_is_not_delivered() {
    let repo = Repo::marketplace("");
    repo.write("x.sh", ":").write(SKILL, body("Run `bash ${CLAUDE_PLUGIN_ROOT}/../x.sh`."));
    assert_eq!(repo.finding("").rule, "undelivered-file");
}

#[test]
fn a_cut_body_is_an_error_and_a_misreading() {
    let repo = Repo::marketplace("");
    repo.write("kit/plugin.json", STANDARD).write(SKILL, long_skill());
    assert_eq!(repo.finding("--target codex").label(), "error body-truncated");
    assert_eq!(status(&repo, "codex/install"), "misread");
}

#[test]
fn a_name_like_a_fixtures_excuses_nothing_in_a_plugin() {
    let repo = Repo::marketplace("");
    repo.skill("kit/skills/demo").write("kit/skills/email-templates/SKILLS.md", skill("email-templates"));
    assert_eq!(repo.finding("--target claude-code").label(), "error missing-skill-file");
    let repo = Repo::marketplace("");
    assert_eq!(repo.skill("kit/email-templates").finding("--target claude-code").label(), "error empty-plugin");
}

#[test]
fn a_policy_file_that_codex_ignores_is_ignored_by_every_command() {
    let repo = Repo::new();
    repo.skill(".agents/skills/demo").commit().write(POLICY, "interface: 3\npolicy: {products: [chatgpt]}");
    assert_eq!(status(&repo, "codex/project"), "loads");
    for (value, is_obeyed) in [("False", true), ("\"false\"", false)] {
        repo.write(POLICY, format!("policy: {{allow_implicit_invocation: {value}}}"));
        assert_eq!(repo.run("changes HEAD").stdout.contains("may no longer invoke"), is_obeyed);
    }
    repo.write(POLICY, "policy:\n  # allow_implicit_invocation: true\n  allow_implicit_invocation: \"no\"");
    assert_eq!(repo.finding("").label(), "error invalid-openai-yaml");
}

#[test]
fn a_subagent_resolves_by_the_name_that_the_agent_reads() {
    let repo = Repo::new();
    repo.write(".claude/skills/demo/SKILL.md", forking("helper"));
    repo.write(".claude/agents/helper.md", HELPER.replace("name: ", "name: >-\n  ")).expect("", &[]);
    let repo = Repo::marketplace(r#","agents":["./bots/helper.md"]"#);
    repo.write("kit/.claude-plugin/plugin.json", r#"{"name":"kit"}"#).write("kit/bots/helper.md", HELPER);
    repo.write(SKILL, forking("kit:helper")).expect("", &[]);
}

#[test]
fn an_ignored_file_is_not_delivered() {
    let repo = Repo::marketplace("");
    repo.write("kit/.codex-plugin/plugin.json", r#"{"name":"kit"}"#).write(SKILL, long_skill());
    repo.write("kit/plugin.json", STANDARD).write(".gitignore", "/kit/plugin.json").expect("--target codex", &[]);
    let repo = Repo::marketplace("");
    repo.write(SKILL, forking("kit:helper")).write("kit/agents/helper.md", HELPER).write(".gitignore", "agents/");
    assert_eq!(repo.finding("").label(), "error unresolved-agent");
}

#[cfg(unix)]
#[test]
fn a_plugin_for_codex_alone_is_a_plugin_to_the_rules() {
    let repo = Repo::new();
    repo.write(".agents/plugins/marketplace.json", r#"{"name":"m","plugins":[{"name":"kit","source":"./kit"}]}"#)
        .write("kit/.codex-plugin/plugin.json", r#"{"name":"kit"}"#)
        .write("kit/notes.md", "Hi")
        .write(SKILL, body("Read [it](notes.md)."))
        .link("kit/skills/demo/notes.md", "../../notes.md");
    assert_eq!(repo.finding("--target codex").label(), "error undelivered-file");
}

#[test]
fn a_version_must_rise_with_any_part_or_script_of_the_plugin() {
    for (file, old, new) in
        [("kit/h.json", r#"{"hooks":{}}"#, r#"{"hooks":{"Stop":[]}}"#), ("kit/scripts/x.sh", "true", "false")]
    {
        let repo = Repo::marketplace("");
        repo.write("kit/.claude-plugin/plugin.json", r#"{"name":"kit","version":"1.0.0","hooks":"./h.json"}"#);
        repo.write("kit/h.json", r#"{"hooks":{}}"#).write("kit/scripts/x.sh", "true");
        repo.write(SKILL, body("Run `bash ${CLAUDE_PLUGIN_ROOT}/scripts/x.sh`.")).write(file, old).commit();
        assert_eq!(repo.write(file, new).finding("--changed-since HEAD").label(), "warning version-not-bumped");
    }
}

#[test]
fn a_run_on_one_plugin_fails_below_a_refused_marketplace() {
    let repo = Repo::marketplace("");
    repo.skill("kit/skills/demo").write(MARKETPLACE, repo.read(MARKETPLACE).replace("owner", "by"));
    for path in ["kit", "kit/skills/demo"] {
        repo.expect(path, &[".claude-plugin/marketplace.json:1 error manifest-field"]);
    }
}

#[test]
fn a_credential_in_any_file_of_a_plugin_is_found() {
    for file in ["kit/.mcp.json", "kit/scripts/x.sh", "kit/README.md"] {
        let repo = Repo::marketplace("");
        let text = format!(r#"{{"mcpServers":{{"s":{{"command":"s","env":{{"T":"gh{}_{}"}}}}}}}}"#, "p", noise(36));
        repo.skill("kit/skills/demo").write(file, text).expect("", &[&format!("{file}:1 error credential")]);
    }
}
