//! Valid frontmatter that an agent reads otherwise than it was meant.

use crate::support::*;

fn cut(marked: &str) {
    reports("agents", described(marked), "error hash-in-description", &["read the description as"]);
    reports("strict", registry(&format!("description: {marked}")), "error hash-in-description", &[]);
}

cases! { cut:
    a_hash_after_an_article("Counts all the «# of open tickets»");
    a_hash_before_of("Reports total «# of lines: added and removed»");
    a_hash_in_brackets("Writes headings (ATX «# style) for notes»");
    a_hash_before_the_end_of_the_sentence("Looks up an order «# in the shop. Use when asked.»");
    a_hash_before_a_number("Explains issue «# 12»");
    a_hash_before_a_hash_word("Counts all the «# of posts in #ops»");
}

fn comment(value: &str) {
    passes("agents", described(value));
    passes("strict", registry(&format!("description: {value}")));
}

cases! { comment:
    a_comment_after_a_full_stop("Counts tickets. # keep this short");
    a_comment_after_two_spaces("Counts tickets  # of course");
    a_comment_that_is_marked_as_one("Counts tickets # TODO say which");
}

#[test]
fn what_could_be_a_comment_or_text_is_a_warning() {
    reports("agents", described("Counts tickets «# keep this short.»"), "warning hash-in-description", &[]);
}

#[test]
fn a_cut_sentence_is_a_misreading_until_it_is_quoted() {
    let repo = Repo::new();
    let path = ".claude/skills/demo/SKILL.md";
    repo.write(path, described("Counts the # of open tickets. # short"));
    assert_has(&repo.run("show .claude/skills/demo --target claude-code").stdout, &["misreads"]);
    assert_has(&repo.run("matrix --format json").stdout, &["misread"]);
    repo.run("--fix --unsafe-fixes").exits(0);
    assert_eq!(repo.read(path), described("\"Counts the # of open tickets.\" # short"));
    repo.write(path, described("Counts the # of open tickets")).run("--fix").exits(0);
    assert_eq!(repo.read(path), described("\"Counts the # of open tickets\""));
}

cases! { reports:
    a_switch_with_underscores(
        "claude-code", extra("«disable_model_invocation»: true"), "error misspelt-key", &["Claude Code lets the model"]);
    a_switch_with_a_typo("copilot", extra("«disable-model-invokation»: yes"), "error misspelt-key", &["Copilot"]);
    a_switch_under_metadata(
        "claude-code", extra("metadata:\n  «disable-model-invocation»: true"), "error misspelt-key", &["top level"]);
    a_misspelt_switch_that_is_off("claude-code", extra("«disableModelInvocation»: false"), "warning misspelt-key", &[]);
    a_misspelt_switch_that_no_agent_has("gemini", extra("«disableModelInvocation»: true"), "warning misspelt-key", &[]);
    a_hash_in_when_to_use(
        "claude-code", extra("when_to_use: Asked to post in «#ops»"), "error hash-in-description", &["`when_to_use`"]);
    a_repeated_list_of_tools(
        "claude-code", extra("allowed-tools: [Read]\n«allowed-tools»: [Bash]"), "error duplicate-key", &["misreads"]);
}

#[test]
fn an_agent_that_takes_the_other_spelling_has_no_error() {
    let repo = Repo::demo(extra("disable_model_invocation: true"));
    assert_eq!(repo.finding("--target claude-code,kimi").targets, ["claude-code"]);
    assert_has(&repo.run("show skills/demo --target claude-code").stdout, &["misreads"]);
}

#[test]
fn a_missing_name_is_the_folders_on_request() {
    for lines in
        ["description: Plans trips.", "name:\ndescription: Plans trips.", "name: ''\ndescription: Plans trips."]
    {
        for ending in ["\n", "\r\n"] {
            let repo = Repo::demo(header(lines).replace('\n', ending));
            repo.run("--target agents --fix").exits(1);
            repo.run("--target agents --fix --unsafe-fixes").exits(0);
            assert_eq!(repo.read(DEMO), described("Plans trips.").replace('\n', ending));
        }
    }
}

#[test]
fn no_name_is_guessed_at_the_root_of_a_repository() {
    let repo = Repo::new();
    assert!(repo.write("SKILL.md", header("description: Plans trips.")).finding("--target spec").fix.is_null());
}

#[test]
fn a_warning_that_was_accepted_stays_accepted_as_an_error() {
    let repo = Repo::demo(described("Counts the # of open tickets\ndisable_model_invocation: true"));
    repo.write(".skillcomb-baseline.json", include_str!("../released/warnings.json"));
    repo.expect("--target claude-code", &[]);
    assert_eq!(repo.findings("--target claude-code --no-baseline").len(), 2);
}
