//! Subagents and commands.

use crate::support::*;

const CUT: &str = "---\nname: fix\ndescription: Fixes issue #12\n---\nFix it.\n";

fn plugin(manifest: &str) -> Repo {
    let repo = Repo::new();
    repo.write(".claude-plugin/plugin.json", format!(r#"{{"name": "kit"{manifest}}}"#));
    repo
}

#[test]
fn a_broken_subagent_header_gives_it_every_tool() {
    let text = "---\nname: reader\ndescription: Reads. For instance:\n\n<example>\nuser: read\n</example>\ntools: Read\n---\nRead.\n";
    let finding = plugin("").write("agents/reader.md", text).findings("").remove(0);
    assert_eq!((&*finding.path, &*finding.severity), ("agents/reader.md", "error"));
    assert_has(&finding.message, &["every tool"]);
    assert_lacks(&finding.advice(), &["skill"]);
}

#[test]
fn a_plugin_with_no_skill_is_checked_and_counts_no_skill() {
    let repo = plugin("");
    repo.write("commands/go.md", "Go.\n").write("agents/README.md", "# Subagents\n");
    assert_eq!(repo.check("").exits(0).skills(), 0);
    assert_has(&repo.run("").both_streams(), &["1 subagent or command"]);
    repo.write("commands/git/fix.md", CUT).expect("", &["commands/git/fix.md:3 error hash-in-description"]);
}

#[test]
fn only_files_that_an_agent_loads_are_checked() {
    let repo = plugin(r#", "commands": "./prompts""#);
    repo.skill("skills/demo");
    for unread in ["skills/demo/agents", "skills/demo/assets/.claude/agents", "docs/agents", "commands"] {
        repo.write(format!("{unread}/fix.md"), CUT);
    }
    repo.expect("", &[".claude-plugin/plugin.json:1 error manifest-path"]);
    repo.write("prompts/fix.md", CUT).expect("", &["prompts/fix.md:3 error hash-in-description"]);
    repo.expect("--target codex", &[]);
    repo.expect("--exclude prompts", &[]);
}

#[test]
fn a_plugin_may_be_known_from_the_marketplace_alone() {
    let repo = Repo::new();
    let market = r#"{"name": "shelf", "owner": {"name": "Docs"}, "plugins": [{"name": "kit", "source": "./kit"}]}"#;
    repo.write(".claude-plugin/marketplace.json", market).write("kit/agents/fix.md", CUT).write("agents/fix.md", CUT);
    repo.expect("--target claude-code", &["kit/agents/fix.md:3 error hash-in-description"]);
}

#[test]
fn what_only_a_borrowing_agent_loses_is_a_warning_until_it_is_named() {
    let repo = plugin("");
    repo.write("commands/go.md", "---\ndescription: Goes.\nargument-hint: [city]\n---\nGo.\n");
    repo.expect("", &["commands/go.md:3 warning field-type"]);
    repo.expect("--target copilot", &["commands/go.md:3 error field-type"]);
}

#[test]
fn one_can_be_named_fixed_and_narrowed_to() {
    let repo = Repo::new();
    repo.write(".claude/agents/old.md", CUT).commit().write(".claude/commands/fix.md", CUT);
    let found = [".claude/commands/fix.md:3 error hash-in-description"];
    repo.expect(".claude/commands/fix.md", &found);
    repo.expect("--changed-since HEAD", &found);
    repo.run(".claude/commands --fix").exits(0);
    assert_has(&repo.read(".claude/commands/fix.md"), &["\"Fixes issue #12\""]);
    assert_eq!(repo.read(".claude/agents/old.md"), CUT);
}

#[test]
#[cfg(unix)]
fn a_linked_folder_is_followed_within_the_repository() {
    let repo = Repo::new();
    repo.write("shared/fix.md", CUT).link(".claude/agents", "../shared").link(".claude/commands", "../..");
    repo.expect("", &["shared/fix.md:3 error hash-in-description"]);
}
