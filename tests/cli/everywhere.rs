//! The readers that `everywhere` adds to `agents`.

use crate::support::*;

fn place(folder: &str, targets: &[&str]) {
    let repo = Repo::new();
    repo.write(format!("{folder}/demo/SKILL.md"), header("name: demo"));
    assert_eq!(repo.finding("").targets, targets);
}

cases! { place:
    qwen_has_its_folder(".qwen/skills", &["qwen"]);
    pi_has_its_folder(".pi/skills", &["pi"]);
    kimi_has_its_folder(".kimi-code/skills", &["kimi"]);
    cline_has_two_folders(".clinerules/skills", &["cline"]);
    reading_the_folder_of_claude_code_implies_nobody_else(".claude/skills", &["claude-code"]);
}

#[test]
fn a_plain_skill_loads_everywhere() {
    let stdout = Repo::demo(skill("demo")).run("--target everywhere").exits(0).stdout;
    assert_has(&stdout, &["everywhere"]);
}

#[test]
fn a_message_counts_a_long_list_and_json_keeps_it() {
    let finding = Repo::demo(extra("argument-hint: [a] [b]")).finding("--target everywhere");
    assert_has(&finding.message, &[" others will not load this skill"]);
    assert_lacks(&finding.message, &["deepagents"]);
    assert!(finding.targets.iter().any(|id| id == "deepagents"), "{finding:?}");
}

cases! { reports:
    qwen_drops_the_rest_of_a_broken_name(
        "qwen", header("name: de\n«mo\ndescription: Plans a trip."), "error invalid-yaml", &["Qwen Code drops the line"]);
    vscode_drops_a_block_after_a_comment(
        "vscode", described(">-\n  Plans a trip.\n# note\n  «Use before booking."), "error invalid-yaml",
        &["VS Code drops the line"]);
    vscode_stops_at_a_quote("vscode", described("Use when asked to\n  «\"»plan\" a trip."), "error wrapped-value",
        &["VS Code reads the description as \"Use when asked to plan\""]);
    vscode_loses_a_later_switch(
        "vscode", extra("metadata:\n  note: Said to be\n    «[»beta] so far.\ndisable-model-invocation: true"),
        "error wrapped-value", &["lets the model run the skill"]);
    vscode_deletes_between_angle_brackets(
        "vscode", described("Tests p «< 0.05 and n >» 30."), "error markup-in-description", &["Tests p 30."]);
    vscode_wants_lowercase(
        "vscode", extra("disable-model-invocation: «True»"), "error field-type", &["lowercase", "lets the model run"]);
    vscode_takes_the_name_from_the_folder(
        "vscode", skill("«other»"), "error name-folder", &["VS Code uses the folder's name"]);
    a_list_of_tools_is_an_error_for_those_who_refuse_it(
        "everywhere", extra("«allowed-tools»: [Read]"), "error field-type", &["`gh skill`", "ADK and Agent Framework"]);
    a_list_of_tools_is_a_warning_that_names_them(
        "agents,spec", extra("«allowed-tools»: [Read]"), "warning spec-type", &["`gh skill`, ADK and Agent Framework reject"]);
    nobody_is_said_to_refuse_a_number_in_metadata(
        "everywhere,spec", extra("metadata:\n  version: «2»"), "warning spec-type", &["The skill loads"]);
    gh_keeps_its_own_metadata("gh-skill", extra("metadata:\n  «github-url»: x"), "error refused-field", &["`github-`"]);
    hermes_wants_a_system("hermes", extra("platforms: «[codex]»"), "error refused-field", &["Hermes will not load"]);
    qwen_wants_a_list_of_paths("qwen", extra("paths: «src/**»"), "error field-type", &["must be a list"]);
    qwen_keeps_paths_in_the_project("qwen", extra("paths: [a, «../b»]"), "error refused-field", &["Qwen Code will not load"]);
    kimi_knows_four_types("kimi", extra("type: «workflow»"), "error field-type", &["`reference`"]);
}

cases! { passes:
    a_wrapped_quote_is_fine_for_the_agents("agents", described("Use when asked to\n  \"plan\" a trip."));
    vscode_may_stop_where_nothing_is_lost("vscode", extra("metadata:\n  note: Said to be\n    \"fast\" so far."));
    an_unread_switch_may_mean_the_default("everywhere", extra("disable-model-invocation: False\nuser-invocable: TRUE"));
    a_skill_may_be_for_one_system("hermes", extra("platforms: [macos]"));
    one_readers_key_is_no_spelling_of_a_users("everywhere", extra("platform: web"));
    other_readers_keys_mean_nothing_to_the_agents("agents", extra("type: workflow\nplatforms: [codex]\ndisabled: no"));
}

/// For both line endings, nothing is left to report.
fn fixed(before: String, after: String) {
    for ending in ["\n", "\r\n"] {
        let repo = Repo::demo(before.replace('\n', ending));
        let findings = repo.findings("--target everywhere --fix");
        assert_eq!(repo.read(DEMO), after.replace('\n', ending));
        assert!(findings.is_empty(), "{findings:#?}");
    }
}

cases! { fixed:
    a_wrapped_value_becomes_a_block(
        described("Use when asked to\n  \"plan\" a trip.\n\n  [beta] so far."),
        described(">-\n  Use when asked to\n  \"plan\" a trip.\n\n  [beta] so far."));
    a_value_below_its_key_becomes_a_block(
        described("\n    Covers the\n    '90s."), described(">-\n    Covers the\n    '90s."));
    a_wrapped_item_is_quoted(
        extra("tags:\n  - said to be\n    \"fast\" now\nuser-invocable: false"),
        extra("tags:\n  - 'said to be \"fast\" now'\nuser-invocable: false"));
    a_switch_is_put_in_lowercase(extra("user-invocable: False"), extra("user-invocable: false"));
    a_block_list_of_tools_is_joined(
        extra("allowed-tools:\n  - Read\n  - Bash(git add *)\nlicense: MIT"),
        extra("allowed-tools: Read Bash(git add *)\nlicense: MIT"));
    an_inline_list_of_tools_is_joined(
        extra("allowed-tools: [\"Bash(echo a: b)\", Read] # few"), extra("allowed-tools: \"Bash(echo a: b) Read\" # few"));
}

#[test]
fn tools_are_not_joined_above_a_stray_line() {
    let text = extra("allowed-tools: [Read, Grep]\n  - Bash");
    let repo = Repo::demo(&text);
    repo.run("--target everywhere --fix").exits(1);
    assert_eq!(repo.read(DEMO), text);
}

fn left_alone(lines: &str) {
    let repo = Repo::demo(extra(lines));
    assert_eq!(repo.finding("--target everywhere --fix").rule, "field-type");
    assert_eq!(repo.read(DEMO), extra(lines));
}

cases! { left_alone:
    a_tool_with_a_space_would_become_two("allowed-tools: [Web Search, Read]");
    an_open_parenthesis_would_swallow_the_next_tool("allowed-tools:\n  - Bash(git\n  - Read");
    a_comment_between_tools_would_be_lost("allowed-tools:\n  - Read # only this\n  - Grep");
}

/// The status of the one skill at `folder`, on `route`.
fn reached(route: &str, folder: &str, status: &str) {
    let repo = Repo::new();
    repo.write(format!("{folder}/demo/SKILL.md"), skill("demo"));
    let matrix = repo.run("matrix --target everywhere --format json").exits(0).json();
    assert_eq!(matrix["skills"][0]["routes"][route]["status"], status, "{matrix}");
}

cases! { reached:
    vscode_reads_the_folder_of_claude_code("vscode/project", ".claude/skills", "loads");
    vscode_reads_one_level("vscode/project", ".github/skills/tools", "unreached");
    cline_reads_the_folder_of_claude_code("cline/project", ".claude/skills", "loads");
    qwen_reads_one_level("qwen/project", ".qwen/skills/tools", "unreached");
    pi_reads_any_depth("pi/project", ".pi/skills/a/b/c/d/e/f/g/h/i/j", "loads");
    kimi_passes_over_a_hidden_group("kimi/project", ".agents/skills/.draft", "unreached");
    openclaw_reads_a_plain_skills_folder("openclaw/project", "skills/tools", "loads");
    gh_finds_a_scoped_skill_in_a_package("gh-skill/install", "packages/web/skills/tools", "loads");
    gh_knows_no_scope_in_a_plugin("gh-skill/install", "plugins/kit/skills/tools", "unreached");
    gh_passes_over_an_agents_folder("gh-skill/install", ".claude/skills", "unreached");
}

#[cfg(unix)]
#[test]
fn openclaw_follows_no_link_out_of_its_folder() {
    let repo = Repo::new();
    repo.skill("store/demo").link(".agents/skills/demo", "../../store/demo");
    assert_has(&repo.finding("--target openclaw").message, &["links to folders outside it"]);
    repo.run("--target pi").exits(0);
}

#[test]
fn openclaw_reads_two_hundred_skills_of_a_folder() {
    let repo = Repo::new();
    for number in 0..201 {
        repo.skill(&format!("skills/trip-{number}"));
    }
    assert_has(&repo.finding("--target openclaw").message, &["first 200 skills"]);
}

#[test]
fn a_cut_description_is_in_the_matrix_and_is_no_finding() {
    let repo = Repo::demo(described(&"Plans a trip. ".repeat(5)));
    let stdout = repo.run("matrix --target everywhere").exits(0).stdout;
    assert_has(&stdout, &["hermes shows the model 60 characters of a description, which cuts 1 skill."]);
    assert_lacks(&stdout, &["kimi shows"]);
    assert!(repo.findings("--target everywhere").is_empty());
}
