//! What will not run or arrive after an install.
#![cfg(unix)]

use crate::support::*;

fn plugin() -> Repo {
    let repo = Repo::new();
    repo.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#).write("guide.md", "").write("kit/guide.md", "");
    for (name, text, mode) in [
        ("good.sh", "#!/bin/sh\n", 0o755),
        ("plain.sh", "#!/bin/sh\n", 0o644),
        ("windows.sh", "#!/bin/sh\r\n", 0o755),
        ("modern.sh", "#!/bin/bash\n[[ -f a ]]\n", 0o755),
        ("bare.py", "print()\n", 0o755),
        ("local.py", "print()\n", 0o644),
    ] {
        let path = format!("kit/skills/demo/scripts/{name}");
        repo.write(&path, text).chmod(&path, mode);
    }
    repo.write("kit/bin/shared.sh", "#!/bin/sh\n").write(".gitignore", "local.py\n");
    repo
}

const SKILL: &str = "kit/skills/demo/SKILL.md";

fn finds(marked: &str, rule: &str, words: &str) {
    let findings = lint_in(&plugin(), SKILL, "--target claude-code", body(marked), &[&format!("warning {rule}")]);
    assert_has(&findings[0].advice(), &[words]);
}

#[test]
fn an_ignored_script_is_not_delivered() {
    let text = body("Run `python «scripts/local.py»`.");
    let findings = lint_in(&plugin(), SKILL, "--target claude-code", text, &["error undelivered-file"]);
    assert_has(&findings[0].advice(), &["git ignores it"]);
}

fn cannot_run(marked: &str, words: &str) {
    let findings = lint_in(&plugin(), SKILL, "--target claude-code", body(marked), &["error unrunnable-script"]);
    assert_has(&findings[0].advice(), &[words]);
}

cases! { cannot_run:
    a_script_without_the_bit("```sh\n«scripts/plain.sh»\n```", "not executable");
    a_script_without_the_bit_in_a_sentence("Run `«scripts/plain.sh»`.", "not executable");
    a_plugins_script_without_the_bit("Run `«${CLAUDE_PLUGIN_ROOT}/bin/shared.sh»`.", "not executable");
    a_crlf_script_that_is_run_directly("```sh\n«scripts/windows.sh»\n```", "CRLF");
    a_command_after_its_shorthand("`./scripts/bare.py --all`\n\n```sh\n«./scripts/bare.py»\n```", "`#!`");
}

cases! { finds:
    a_script_without_the_bit_behind_a_variable(
        "`cd x && \"«${CLAUDE_PLUGIN_ROOT}/skills/demo/scripts/plain.sh»\" a`", "unrunnable-script", "not executable");
    a_script_with_crlf("`bash «scripts/windows.sh»`", "unrunnable-script", "CRLF");
    a_script_without_a_shebang("`«./scripts/bare.py» --all`", "unrunnable-script", "`#!`");
    a_script_for_another_interpreter("`bash «scripts/bare.py»`", "unrunnable-script", "`python`");
    a_bash_script_for_sh("`sh «scripts/modern.sh»`", "unrunnable-script", "Bash");
    a_link_out_of_the_plugin("[a](«../../../guide.md»)", "undelivered-file", "outside the plugin");
    a_personal_install_path("`bash «~/.claude/skills/demo/scripts/good.sh»`", "install-path", "`scripts/good.sh`");
    a_project_install_path("`bash «.agents/skills/demo/scripts/good.sh»`", "install-path", "`scripts/good.sh`");
    a_path_from_the_repositorys_root("`bash «kit/skills/demo/scripts/good.sh»`", "install-path", "`scripts/good.sh`");
    a_made_up_variable("`bash \"«$SKILL_DIR»/scripts/good.sh\"`", "unset-variable", "no agent");
}

fn quiet(text: &str) {
    lint_in(&plugin(), SKILL, "--target claude-code", body(text), &[]);
}

cases! { quiet:
    scripts_that_run_pass("```sh\nscripts/good.sh\nbash scripts/plain.sh\nuv run scripts/bare.py\n```");
    a_script_that_is_only_named_passes("`scripts/plain.sh` sorts.\n\n```\nscripts/plain.sh  # sorts\n```");
    shorthand_for_a_command_passes("`scripts/bare.py --all` sorts them all.");
    a_script_whose_bit_is_set_first_passes("```sh\nchmod +x scripts/*.sh\nscripts/plain.sh\n```");
    a_script_that_is_an_argument_passes("```sh\nshellcheck \\\n  scripts/plain.sh\n```");
    a_link_within_the_plugin_passes("[a](../../guide.md)");
    several_install_paths_pass("`~/.claude/skills/demo/scripts/good.sh` or `.agents/skills/demo/scripts/good.sh`");
    a_variable_that_is_set_passes("Set SKILL_DIR to this folder. Run `bash $SKILL_DIR/scripts/good.sh`.");
    output_in_a_fence_is_no_example("```\n!`git status`\n```");
}

#[test]
fn a_projects_skill_may_use_its_own_place() {
    let repo = Repo::new();
    repo.write(".claude/skills/demo/a.sh", "")
        .write(".claude/skills/demo/SKILL.md", body("`sh .claude/skills/demo/a.sh`"));
    repo.expect("", &[]);
    repo.write(".claude/skills/demo/SKILL.md", body("`sh .agents/skills/demo/a.sh`"));
    repo.expect("", &[".claude/skills/demo/SKILL.md:5 warning install-path"]);
}

#[test]
fn a_crlf_checkout_says_nothing_of_the_repository() {
    plugin().write(SKILL, body("`bash scripts/windows.sh`").replace('\n', "\r\n")).expect("--target claude-code", &[]);
}

#[test]
fn an_absolute_link_is_lost_even_if_it_resolves_here() {
    let repo = plugin();
    repo.write(SKILL, body("Use `forms`.")).link("kit/skills/demo/forms", repo.path("guide.md"));
    repo.expect("--target claude-code", &["kit/skills/demo/SKILL.md:5 error undelivered-file"]);
}

#[test]
fn a_file_that_an_installer_drops_is_reported_for_it_alone() {
    let repo = Repo::demo(body("Read `metadata.json`."));
    repo.write("skills/demo/metadata.json", "{}").expect("--target codex", &[]);
    assert_eq!(repo.finding("--target agents").targets, ["npx-skills"]);
}

#[test]
fn codexs_own_switch_is_reported_only_beside_an_agent_that_lacks_it() {
    let repo = Repo::demo(skill("demo"));
    repo.write("skills/demo/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n");
    repo.expect("--target codex", &[]);
    repo.expect("--target agents", &["skills/demo/SKILL.md:2 warning invocation-mismatch"]);
    repo.write(DEMO, extra("disable-model-invocation: true")).expect("--target agents", &[]);
    repo.expect("--target gemini", &["skills/demo/SKILL.md:4 warning invocation-mismatch"]);
}
