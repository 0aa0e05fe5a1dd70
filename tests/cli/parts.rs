//! A plugin's hooks, servers, options and dependencies. The recordings cover what each agent refuses.

use crate::routes::{edit, shelf};
use crate::support::*;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const MANIFEST: &str = "plugins/one/.claude-plugin/plugin.json";
const HOOKS: &str = "plugins/one/hooks/hooks.json";
const SERVERS: &str = "plugins/one/.mcp.json";

fn labels(repo: &Repo, args: &str) -> Vec<String> {
    repo.findings(args).iter().map(Finding::label).collect()
}

fn hooks(event: &str, handler: &str) -> String {
    format!(r#"{{"hooks": {{"{event}": [{{"hooks": [{handler}]}}]}}}}"#)
}

fn running(command: &str) -> String {
    hooks("Stop", &serde_json::json!({"type": "command", "command": command}).to_string())
}

#[test]
fn one_fault_is_one_finding_with_each_agents_loss() {
    let repo = shelf();
    repo.write(HOOKS, hooks("PreToolUse", r#"{"type": "command", "command": "true", "timeout": "30"}"#));
    let losses = ["Claude Code loses the plugin (1 skill)", "Codex and Copilot lose all these hooks", "`timeout`"];
    assert_has(&repo.finding("").advice(), &losses);
    repo.check("--fix").exits(0);
    assert_has(&repo.read(HOOKS), &[r#""timeout": 30}"#]);
}

#[test]
fn safe_fixes_keep_the_formatting() {
    let repo = shelf();
    let handler = "{\r\n  \"type\": \"command\",\r\n  \"command\": \"true\"\r\n}";
    let good = hooks("Stop", handler);
    let mistakes = [
        format!("\u{feff}{good}"),
        good.replace("\"true\"", "\"true\","),
        good.replace("\"type\": \"command\",\r\n  ", ""),
        format!(r#"{{"hooks": {{"Stop": [{handler}]}}}}"#),
        format!(r#"{{"hooks": {{"Stop": {handler}}}}}"#),
    ];
    for mistake in mistakes {
        repo.write(HOOKS, mistake);
        repo.check("--fix").exits(0);
        assert_eq!(repo.read(HOOKS), good);
    }
}

#[test]
fn a_guess_is_an_unsafe_fix() {
    let good_hooks = running("true");
    let good_servers = r#"{"mcpServers": {"db": {"type": "http", "url": "https://example.com"}}}"#;
    let cases = [
        (HOOKS, &*good_hooks, "Stop", "Stopp"),
        (HOOKS, &*good_hooks, "{\"hooks\": {", "{\"Hooks\": {"),
        (SERVERS, good_servers, "\"type\": \"http\", ", ""),
        (SERVERS, good_servers, "mcpServers", "servers"),
        (MANIFEST, r#"{"name": "one", "mcpServers": {"db": {"command": "true"}}}"#, "mcpServers", "mcp_servers"),
    ];
    for (file, good, old, new) in cases {
        let repo = shelf();
        repo.write(file, good.replace(old, new));
        repo.check("--fix").exits(1);
        repo.check("--fix --unsafe-fixes").exits(0);
        assert_eq!(repo.read(file), good);
    }
}

#[test]
fn another_agents_feature_is_reported_only_to_those_who_count_on_it() {
    let repo = shelf();
    repo.write(HOOKS, hooks("TeammateIdle", r#"{"type": "command", "command": "true"}"#));
    repo.write("plugins/one/.codex-plugin/plugin.json", r#"{"name": "one"}"#);
    assert_eq!(labels(&repo, ""), [""; 0]);
    assert_eq!(labels(&repo, "--target codex"), ["warning invalid-hook"]);
}

#[test]
fn a_script_must_be_in_the_installed_plugin() {
    let repo = shelf();
    repo.write("plugins/one/run.sh", "true\n").write("plugins/one/local.sh", "true\n").write("shared.sh", "true\n");
    repo.write(".gitignore", "local.sh\n");
    let broken = [
        ("bash \"${CLAUDE_PLUGIN_ROOT}/gone.sh\"", "has no `gone.sh`"),
        ("cat $CLAUDE_PLUGIN_ROOT/gone.txt", "has no `gone.txt`"),
        ("bash ${CLAUDE_PLUGIN_ROOT}/local.sh", "git ignores `local.sh`"),
        ("bash ${CLAUDE_PLUGIN_ROOT}/../../shared.sh", "leads out of the plugin"),
        ("bash ./run.sh", "Write `${CLAUDE_PLUGIN_ROOT}/run.sh`"),
        ("bash ${PLUGIN_ROOT}/run.sh", "does not expand `${PLUGIN_ROOT}`"),
        ("echo ${user_config.token}", "not expanded in a line for the shell"),
    ];
    for (command, words) in broken {
        repo.write(HOOKS, running(command));
        assert_eq!(labels(&repo, "--target claude-code"), ["error broken-plugin-command"], "{command}");
        assert_has(&repo.finding("--target claude-code").advice(), &[words]);
    }
    let sound = [
        "bash \"${CLAUDE_PLUGIN_ROOT}\"/run.sh > ${CLAUDE_PLUGIN_ROOT}/made.log",
        "cat > ${CLAUDE_PLUGIN_ROOT}/made.txt",
        "bash ${CLAUDE_PLUGIN_ROOT}/gone.sh || true",
        "${CLAUDE_PLUGIN_ROOT}/node_modules/.bin/tool",
        "bash ./scripts/the-projects-own.sh",
        "PLUGIN_DIR=/opt/kit; bash $PLUGIN_DIR/run.sh",
    ];
    for command in sound {
        repo.write(HOOKS, running(command));
        assert_eq!(labels(&repo, "--target claude-code"), [""; 0], "{command}");
    }
}

#[cfg(unix)]
#[test]
fn a_script_without_an_interpreter_must_be_executable() {
    let repo = shelf();
    repo.write("plugins/one/run.sh", "#!/bin/sh\n").write(HOOKS, running("${CLAUDE_PLUGIN_ROOT}/run.sh"));
    assert_has(&repo.finding("").advice(), &["`run.sh` is not executable"]);
    repo.chmod("plugins/one/run.sh", 0o755);
    assert_eq!(labels(&repo, ""), [""; 0]);
}

#[test]
fn deleting_a_script_is_a_change_to_its_hook() {
    let repo = shelf();
    repo.write("plugins/one/run.sh", "true\n").write(HOOKS, running("bash ${CLAUDE_PLUGIN_ROOT}/run.sh")).commit();
    repo.git(&["rm", "--quiet", "plugins/one/run.sh"]);
    assert_eq!(labels(&repo, "--changed-since HEAD"), ["error broken-plugin-command"]);
    repo.write(HOOKS, "{");
    assert_eq!(labels(&repo, HOOKS), ["error invalid-hook"]);
}

#[test]
fn a_refused_dependency_costs_the_plugin_that_needs_it() {
    let repo = shelf();
    repo.write(MANIFEST, r#"{"name": "one", "dependencies": ["two@shelf"]}"#);
    assert_eq!(labels(&repo, ""), [""; 0]);
    repo.write("plugins/two/hooks/hooks.json", hooks("PreToolUse", "7"));
    assert_has(&repo.finding("--target claude-code").advice(), &["loses 2 plugins (2 skills)"]);
}

#[test]
fn the_remote_tells_who_may_use_a_reserved_name() {
    let repo = shelf();
    edit(&repo, MARKETPLACE, "\"shelf\"", "\"agent-skills\"");
    repo.git(&["remote", "add", "origin", "https://github.com/anthropics/example.git"]);
    assert_eq!(labels(&repo, "--target claude-code"), [""; 0]);
    edit(&repo, MARKETPLACE, "Docs", "Anthropic");
    repo.git(&["remote", "set-url", "origin", "https://example.com/docs/anthropics.git"]);
    assert_eq!(labels(&repo, "--target claude-code"), ["error manifest-field"]);
}

#[test]
fn a_file_past_a_limit_gets_one_finding() {
    let deep = format!("{}{}", "{\"hooks\": [".repeat(50_000), "]}".repeat(50_000));
    let large = format!("{{\"description\": \"{}\", \"hooks\": {{}}}}", "a ".repeat(3 << 20));
    for (file, label) in [(HOOKS, "error invalid-hook"), (SERVERS, "error invalid-server")] {
        for (text, words) in [(&deep, "nested too deeply"), (&large, "over 4 MiB")] {
            let repo = shelf();
            repo.write(file, text);
            assert_eq!(labels(&repo, ""), [label]);
            assert_has(&repo.finding("").advice(), &[words]);
        }
    }
}

#[test]
fn each_broken_toml_command_is_lost_alone() {
    let repo = Repo::new();
    repo.write("gemini-extension.json", r#"{"name": "kit", "version": "1.0.0"}"#).skill("skills/alpha");
    repo.write("commands/good.toml", "prompt = 'Sort.'\r\n").write("commands/notes/bad.toml", "prompt = 7\n");
    assert_has(&repo.finding("").advice(), &["Gemini CLI skips this command: `prompt` must be a string"]);
}

#[test]
fn a_placeholder_for_hooks_or_servers_loses_nothing() {
    for (file, text) in [(HOOKS, ""), (HOOKS, "{}\n"), (HOOKS, "[]"), (SERVERS, " \r\n"), (SERVERS, "[]")] {
        let repo = shelf();
        repo.write(file, text).check("").exits(0);
        assert_has(&repo.finding("").advice(), &["is not in a form that agents read", "Delete it"]);
        repo.write(file, if file == HOOKS { r#"{"hooks": {}}"# } else { "{}" }).expect("", &[]);
    }
    let repo = shelf();
    repo.write(HOOKS, "[1]").check("").exits(1);
    repo.write(HOOKS, "{").check("").exits(1);
}

#[test]
fn an_empty_value_in_a_manifest_is_at_most_one_finding() {
    let repo = shelf();
    repo.write(SERVERS, r#"{"mcpServers": {"a": {"command": "true"}}}"#);
    repo.write(MANIFEST, r#"{"name": "one", "mcpServers": ""}"#);
    assert_has(&repo.finding("").advice(), &["Claude Code loses the plugin", "must be the path"]);
    repo.write(MANIFEST, r#"{"name": "one", "mcpServers": {}}"#);
    assert_eq!(labels(&repo, "--target claude-code,copilot"), [""; 0]);
}
