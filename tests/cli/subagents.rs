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
