//! Which missing files are no mistake, which are certain failures, and how a near miss is fixed.

use crate::support::*;

const ARGS: &str = "--target claude-code";
const SKILL: &str = "plugins/kit/skills/demo/SKILL.md";

fn plugin() -> Repo {
    let repo = Repo::new();
    repo.write("plugins/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let own =
        ["references/fares.md", "references/step1.md", "scripts/plan.py", "keys.example.json", "a/x.md", "b/x.md"];
    for name in own {
        repo.write(format!("plugins/kit/skills/demo/{name}"), "# Rail passes\n## Bus lines (city)\n## Bus stops\n");
    }
    repo.skill("plugins/kit/skills/booking").write("plugins/kit/skills/booking/references/seats.md", "");
    repo.write("plugins/maps/skills/city-maps/references/zones.md", "").write("plugins/kit/scripts/shared.py", "");
    repo
}

fn quiet(text: &str) {
    lint_in(&plugin(), SKILL, ARGS, body(text), &[]);
}

cases! { quiet:
    a_file_of_a_skill_named_on_the_line("Use `booking`, and read its `references/seats.md`.");
    a_file_of_a_skill_named_above("Ask **booking** for help.\n\nIt has more.\n\nRead `references/seats.md`.");
    a_file_of_a_skill_in_another_plugin("Read city-maps'\n`references/zones.md`.");
    a_file_of_a_skill_named_with_its_plugin("Use `maps:city-maps` here.\n\nRead `references/zones.md`.");
    a_placeholder("Read `references/xxx.md`, and run `python scripts/script_name.py --all`.");
    talk_of_relative_paths("What is `../index.md` here is `../../index.md` there.");
    a_file_that_is_saved_first("Save the plan to `${CLAUDE_PLUGIN_ROOT}/a.json`.\n\nRead `${CLAUDE_PLUGIN_ROOT}/a.json`.");
    a_file_that_a_command_writes("Read `references/trip.md`.\n\n```sh\nplan > references/trip.md\n```");
    a_file_with_a_fallback("```sh\ncat \"${CLAUDE_PLUGIN_ROOT}/a.json\" 2>/dev/null || echo '[]'\n```");
    a_file_that_is_tested_for("```sh\nif [ -f ${CLAUDE_SKILL_DIR}/a.sh ]; then\n  bash ${CLAUDE_SKILL_DIR}/a.sh\nfi\n```");
    a_file_that_may_not_exist("If `references/team.md` exists, go on.\n\nRead `references/team.md`.");
    a_file_that_the_user_copies_from_a_model("Read `${CLAUDE_SKILL_DIR}/keys.json`.");
    a_file_of_the_users_project("Read the project's `references/style.md`.");
    a_script_after_quoted_input("```sh\necho '{\n  \"a\": 1\n}' | python scripts/plan.py\n```");
    a_script_that_is_only_quoted("Pass `\"${CLAUDE_SKILL_DIR}/scripts/plan.py\"` as the path.");
    a_home_path_in_sample_output("It prints:\n\n```\nError: no plan in /Users/marisol/trips\n```");
    a_script_above_for_a_clone("Clone the repository, then:\n\n```sh\npython scripts/shared.py\n```");
}

fn finds(marked: &str, label: &str, words: &str) {
    assert_has(&lint_in(&plugin(), SKILL, ARGS, body(marked), &[label])[0].advice(), &[words]);
}

const MISSING: &str = "warning missing-bundled-file";

cases! { finds:
    a_file_of_a_skill_that_is_not_named("Read `«references/seats.md»`.", MISSING, "cannot open");
    a_guide_to_writing("To write a plan, refer to it.\n\nRead `«references/style.md»` as you save.", MISSING, "cannot open");
    a_script_above_the_skill("```sh\npython «scripts/shared.py»\n```", MISSING, "`../../scripts/shared.py`");
    a_missing_script_that_is_run(
        "```sh\nbash «${CLAUDE_SKILL_DIR}/gone.sh» || exit 1\n```", "error missing-bundled-file", "cannot run");
    a_missing_file_that_is_printed_at_load_time(
        "!`cat «${CLAUDE_SKILL_DIR}/gone.md»`", "error missing-bundled-file", "will not load");
    a_home_path_in_a_command("```\ncd «/Users/marisol»/trips\n```", "warning home-path", "Other users");
    a_command_that_needs_approval("!`«python3 -c 'print(1)'»`", "error load-time-command", "approval");
    a_command_that_always_fails("!`«echo a && exit 1»`", "error load-time-command", "always fails");
    a_command_that_may_fail("!`«which plan»`", "warning load-time-command", "`which`");
    git_in_a_plugin("!`«git branch 2>/dev/null»`", "warning load-time-command", "`git`");
    a_definition_in_a_numbered_list("See [x].\n\n1. [x]: «gone.md»", "warning broken-link", "gone.md");
    a_definition_on_two_lines_of_a_quote("See [x].\n\n> [x]:\n> «gone.md»", "warning broken-link", "gone.md");
    an_anchor_to_a_comment_in_an_inner_block(
        "[a](«#setup»)\n\n````md\n```sh\n# setup\n```\n````", "warning broken-anchor", "#setup");
}

#[test]
fn git_does_not_fail_in_a_projects_own_command() {
    let (repo, command) = (Repo::new(), ".claude/commands/go.md");
    repo.write(command, "!`git rev-parse --abbrev-ref HEAD 2>/dev/null`").expect(ARGS, &[]);
    repo.write(command, "!`git log origin/main.. 2>/dev/null`");
    assert_eq!(repo.finding(ARGS).rule, "load-time-command");
}

#[test]
fn only_a_skill_that_is_installed_leaves_a_file_behind() {
    for (folder, findings) in [("skills/demo", 1), (".agents/skills/demo", 0)] {
        let repo = Repo::new();
        repo.write("scripts/a.mjs", "").write(format!("{folder}/SKILL.md"), body("Run `node scripts/a.mjs`."));
        assert_eq!(repo.findings("--target npx-skills").len(), findings);
    }
}

#[cfg(unix)]
#[test]
fn the_links_of_a_symlinked_skill_file_start_from_the_real_file_too() {
    let repo = Repo::new();
    repo.write("pages/demo.md", body("[a](other.md)")).write("pages/other.md", "");
    repo.link(".claude/skills/demo/SKILL.md", "../../../pages/demo.md").expect(ARGS, &[]);
}

fn fixes(before: &str, after: &str) {
    let repo = plugin();
    repo.write(SKILL, body(before)).run("--target claude-code --fix");
    assert_eq!(repo.read(SKILL), body(before), "a guess is unsafe");
    repo.run("--target claude-code --fix --unsafe-fixes");
    assert_eq!(repo.read(SKILL), body(after));
    repo.expect(ARGS, &[]);
}

cases! { fixes:
    a_typo_is_fixed("[a](references/fare.md#bus-stops)", "[a](references/fares.md#bus-stops)");
    a_label_that_repeats_the_path_is_fixed("[`fares.md`](fares.md)", "[`references/fares.md`](references/fares.md)");
    the_steps_up_are_fixed("[a](../../booking/SKILL.md)", "[a](../booking/SKILL.md)");
    a_folder_that_is_gone_is_fixed(
        "[a](../../../kit/booking/references/seats.md)", "[a](../booking/references/seats.md)");
    every_mention_is_fixed("See `reference/fares.md`, `reference/fares.md`.", "See `references/fares.md`, `references/fares.md`.");
    a_plugins_path_is_fixed(
        "`python ${CLAUDE_PLUGIN_ROOT}/scripts/plan.py`", "`python ${CLAUDE_PLUGIN_ROOT}/skills/demo/scripts/plan.py`");
    the_letter_case_of_every_mention_is_fixed(
        "`references/Fares.md`, `references/Fares.md`", "`references/fares.md`, `references/fares.md`");
    a_short_anchor_is_fixed("[a](a/x.md#bus-lines)", "[a](a/x.md#bus-lines-city)");
    a_mistyped_anchor_is_fixed("[a](a/x.md#rail-pases)", "[a](a/x.md#rail-passes)");
    a_link_without_a_scheme_is_fixed(
        "[a](docs.example.com/page) [b](www.example.org)", "[a](https://docs.example.com/page) [b](https://www.example.org)");
    an_install_path_is_fixed(
        "`python ~/.claude/skills/demo/scripts/plan.py`, `ls ~/.claude/skills/demo/scripts/`",
        "`python ${CLAUDE_SKILL_DIR}/scripts/plan.py`, `ls ${CLAUDE_SKILL_DIR}/scripts/`");
    a_made_up_variable_is_fixed("`python \"$SKILL_DIR\"/scripts/plan.py`", "`python \"${CLAUDE_SKILL_DIR}\"/scripts/plan.py`");
}

#[test]
fn nothing_is_fixed_where_another_file_or_heading_could_be_meant() {
    for text in [
        "[a](x.md)",
        "[a](references/step2.md)",
        "[a](../gone/fares.md)",
        "[a](../gone/references/fares.md)",
        "[a](../maps/skills/city-maps/)",
        "[a](a/x.md#bus)",
    ] {
        assert!(plugin().write(SKILL, body(text)).finding(ARGS).fix.is_null(), "{text}");
    }
}

#[test]
fn an_install_path_becomes_relative_for_agents_without_the_variable() {
    let repo = Repo::demo(body("Run `bash ~/.claude/skills/demo/a.sh`."));
    repo.write("skills/demo/a.sh", "").run("--target claude-code,codex --fix --unsafe-fixes");
    assert_eq!(repo.read(DEMO), body("Run `bash ./a.sh`."));
}

#[test]
fn missing_braces_are_a_safe_fix() {
    let repo = plugin();
    repo.write(SKILL, body("`python $CLAUDE_SKILL_DIR/scripts/plan.py`")).run("--target claude-code --fix").exits(0);
    assert_eq!(repo.read(SKILL), body("`python ${CLAUDE_SKILL_DIR}/scripts/plan.py`"));
}
