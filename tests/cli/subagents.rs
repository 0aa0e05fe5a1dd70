//! What the recordings of subagents do not show: messages and fixes.

use crate::support::*;

const CLAUDE: &str = ".claude/agents/demo.md";

fn fixed(path: &str, before: String, after: String) {
    let repo = Repo::new();
    repo.write(path, before).run("--fix --unsafe-fixes --fail-on warning").exits(0);
    assert_eq!(repo.read(path), after);
}

cases! { fixed:
    allowed_tools_become_tools(CLAUDE, extra("allowed-tools: Read, Grep"), extra("tools: Read, Grep"));
    a_missing_name_is_the_files(CLAUDE, header("description: Plans trips."), described("Plans trips."));
    a_key_gets_claude_codes_spelling(CLAUDE, extra("max_turns: 5"), extra("maxTurns: 5"));
    a_number_loses_its_quotes(".gemini/agents/demo.md", extra("max_turns: \"5\""), extra("max_turns: 5"));
}

#[test]
fn a_blank_description_that_loads_is_a_warning() {
    let repo = Repo::new();
    let finding = repo.write(CLAUDE, described("\" \"")).finding("--target claude-code");
    assert_eq!(finding.label(), "warning missing-field");
    assert_has(&finding.message, &["cannot tell when to use this subagent"]);
}

#[test]
fn opencode_loses_more_than_the_subagent() {
    for line in ["color: blue", "temperature: hot"] {
        let repo = Repo::new();
        let finding = repo.write(".opencode/agents/demo.md", extra(line)).finding("");
        assert_has(&finding.message, &["OpenCode will not load this subagent: ", "its whole configuration"]);
    }
}

fn same_name(folder: &str, other: &str, is_lost: bool) {
    let repo = crate::routes::shelf();
    repo.write(format!("{folder}/a.md"), skill("demo")).write(format!("{folder}/{other}.md"), skill("demo"));
    let warning = format!("{folder}/{other}.md:2 warning undelivered-subagent");
    repo.expect("", &Vec::from_iter(is_lost.then_some(&*warning)));
    repo.write(format!("{folder}/{other}.md"), described("Books a trip."));
    let error = format!("{folder}/{other}.md:2 error undelivered-subagent");
    repo.expect("", &Vec::from_iter(is_lost.then_some(&*error)));
}

cases! { same_name:
    claude_code_keeps_one_of_a_name(".claude/agents", "team/b", true);
    so_it_does_in_a_plugin("plugins/one/agents", "b", true);
    where_a_subfolder_is_part_of_the_name("plugins/one/agents", "team/b", false);
    opencode_keeps_one_of_a_name(".opencode/agents", "b", true);
    gemini_keeps_one_of_a_name(".gemini/agents", "b", true);
    copilot_goes_by_the_file(".github/agents", "b", false);
}

#[test]
fn gemini_reads_no_subfolder() {
    let repo = Repo::new();
    repo.write(".gemini/agents/demo.md", skill("demo")).write(".gemini/agents/team/notes.md", "Shared notes.\n");
    repo.write(".gemini/agents/_old/old.md", skill("old")).expect("", &[]);
    repo.write(".gemini/agents/team/a.md", skill("a")).write(".gemini/agents/team/b.md", skill("b"));
    repo.expect("", &[".gemini/agents/team/a.md:1 error undelivered-subagent"]);
}

#[test]
#[cfg(unix)]
fn gemini_reads_no_symlink() {
    let repo = Repo::new();
    repo.write("shared/demo.md", skill("demo")).link(CLAUDE, "../../shared/demo.md").expect("", &[]);
    repo.link(".gemini/agents/demo.md", "../../shared/demo.md");
    repo.expect("", &[".gemini/agents/demo.md:1 error undelivered-subagent"]);
}

#[test]
fn a_rejected_configuration_costs_opencode_every_skill() {
    let repo = Repo::new();
    repo.skill(".opencode/skills/tidy").write(".opencode/agents/demo.md", extra("color: blue"));
    assert_eq!(repo.finding("").path, ".opencode/agents/demo.md");
    assert_has(&repo.run("").stdout, &["OpenCode gets 0 of 1"]);
    assert_has(&repo.run("matrix").stdout, &["1 skill unreached on opencode/project", ".opencode/agents/demo.md: "]);
    repo.write(".opencode/agents/demo.md", extra("color: accent"));
    assert_lacks(&repo.run("matrix").stdout, &["skill unreached"]);
}
