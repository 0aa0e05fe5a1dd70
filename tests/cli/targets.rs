//! Which targets a skill is checked for, and `show`.

use serde_json::json;

use crate::support::*;

/// A blank first line hurts every reader, so the finding names all that were chosen.
fn chosen(repo: &Repo, folder: &str, args: &str) -> Vec<String> {
    repo.write(format!("{folder}/demo/SKILL.md"), format!("\n{}", registry(""))).finding(args).targets
}

fn place(folder: &str, targets: &[&str]) {
    assert_eq!(chosen(&Repo::new(), folder, ""), targets);
}

cases! { place:
    a_plain_folder_is_for_strict("skills", &["strict"]);
    claude_has_its_folder(".claude/skills", &["claude-code"]);
    codex_has_its_folder(".codex/skills", &["codex"]);
    gemini_has_its_folder(".gemini/skills", &["gemini"]);
    copilot_and_vscode_share_a_folder(".github/skills", &["copilot", "vscode"]);
    opencode_has_its_folder(".opencode/skills", &["opencode"]);
    opencode_has_a_singular_folder(".opencode/skill", &["opencode"]);
    a_package_may_have_an_agent_folder("packages/web/.claude/skills", &["claude-code"]);
    four_agents_share_a_folder(".agents/skills", &["codex", "gemini", "copilot", "opencode"]);
    cursor_has_its_folder(".cursor/skills", &["cursor"]);
    another_dot_folder_is_for_the_spec(".windsurf/skills", &["spec"]);
    a_dot_folder_without_skills_names_no_reader(".claude/drafts", &["strict"]);
}

#[test]
fn a_plugin_is_for_the_agents_that_read_its_manifest() {
    for (manifest, agent) in [
        (".claude-plugin/plugin.json", "claude-code"),
        (".codex-plugin/plugin.json", "codex"),
        ("gemini-extension.json", "gemini"),
    ] {
        let repo = Repo::new();
        repo.write(format!("kit/{manifest}"), r#"{"name": "kit", "version": "1.0.0"}"#);
        for args in ["", "kit/skills/demo/SKILL.md"] {
            let chosen = chosen(&repo, "kit/skills", args);
            assert!(
                chosen.contains(&agent.to_owned()) && !chosen.contains(&"opencode".to_owned()),
                "{manifest} {args}: {chosen:?}"
            );
        }
    }
}

#[test]
fn places_above_a_repository_do_not_count() {
    let outer = Repo::without_git();
    outer.write(".claude-plugin/a.json", "{}").git(&["init", "--quiet", ".claude/skills/clone"]);
    assert_eq!(chosen(&outer, ".claude/skills/clone", ".claude/skills/clone"), ["strict"]);
}

#[test]
fn the_flag_beats_the_config_which_beats_the_place() {
    let repo = Repo::new();
    repo.config("targets = ['codex']");
    assert_eq!(chosen(&repo, ".claude/skills", ""), ["codex"]);
    assert_eq!(chosen(&repo, ".claude/skills", "--target gemini,copilot"), ["gemini", "copilot"]);
}

#[cfg(unix)]
#[test]
fn a_link_from_an_agent_folder_chooses_the_target() {
    let repo = Repo::new();
    repo.link(".claude/skills/demo", "../../skills/demo");
    for args in ["", "skills", ".claude/skills/demo"] {
        assert_eq!(chosen(&repo, "skills", args), ["claude-code"], "{args}");
    }
}

#[test]
fn an_unknown_target_gets_a_suggestion() {
    Repo::demo(skill("demo")).run("--target copilott").refuses(&["`copilot`"]);
}

#[test]
fn the_summary_names_the_targets() {
    let stdout = Repo::demo(registry("")).skill(".codex/skills/other").run("").exits(0).stdout;
    assert_has(&stdout, &["2 skills", "strict", "Codex"]);
}

#[test]
fn one_hint_is_given_when_only_the_fallback_fails() {
    let stdout = Repo::new().skill("one").skill("two").run("").exits(1).stdout;
    assert_eq!(stdout.matches("--target agents").count(), 1);
    assert_has(stdout.lines().next().unwrap(), &["--target agents", "init"]);
}

#[test]
fn no_hint_is_given_if_strict_was_chosen_or_agents_fail_too() {
    assert_lacks(&Repo::new().skill("one").run("--target strict").exits(1).stdout, &["--target agents"]);
    assert_lacks(&Repo::new().broken("one").run("").exits(1).stdout, &["--target agents"]);
}

#[test]
fn show_gives_each_reading_as_json() {
    let shown = Repo::demo(described("Plans: trips")).check("show skills --target gemini,copilot").exits(0).json();
    let reason = shown[0]["readings"]["copilot"]["reason"].as_str().unwrap();
    let readings = json!({
        "gemini": {"loaded": true, "name": "demo", "description": "Plans: trips", "body_empty": false},
        "copilot": {"loaded": false, "reason": reason},
    });
    assert_eq!(shown, json!([{"path": DEMO, "readings": readings}]));
    assert!(!reason.is_empty());
}

#[test]
fn show_gives_a_row_to_each_target() {
    let stdout = Repo::demo(described("Plans --- trips")).run("show skills").exits(0).stdout;
    let row = |target| stdout.lines().find(|line| line.trim_start().starts_with(target)).expect(target);
    assert_has(row("codex"), &["loads"]);
    assert_has(row("strict"), &["version"]);
    assert!(row("claude-code").ends_with("misreads  demo: Plans"), "{stdout}");
}

#[test]
fn show_needs_a_skill() {
    Repo::new().run("show .").refuses(&["no SKILL.md"]);
    Repo::new().run("show absent").refuses(&["absent"]);
}
