//! No fix changes what code means, or a value that some agent acts on.

use crate::support::*;

const SCRIPT: &str = "skills/demo/clean.py";

/// Asserts that `rule` is still reported after every fix, and that the file is as it was.
fn kept(targets: &str, text: String, rule: &str) {
    let repo = Repo::demo(&text);
    let findings = repo.findings(&format!("--target {targets} --fix --unsafe-fixes"));
    assert_eq!(repo.read(DEMO), text);
    assert!(findings.iter().any(|finding| finding.rule == rule), "{findings:#?}");
}

fn hook(command: &str) -> String {
    extra(&format!("hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {command}"))
}

cases! { kept:
    hidden_text_in_a_code_block("agents", body("```js\nsplit(/a\u{200b}b/)\n```"), "hidden-text");
    hidden_text_in_a_code_span("agents", body("Run `tr a\u{200b}b c`."), "hidden-text");
    hidden_text_that_disarms_a_command("agents", body("!\u{200b}\u{200c}`make`"), "hidden-text");
    hidden_text_in_a_tool("claude-code", extra("allowed-tools: Bash(r\u{200b}m *)"), "hidden-text");
    a_repeat_after_another_value(
        "copilot", extra("allowed-tools: Read\nallowed-tools: Bash\nallowed-tools: Read"), "duplicate-key");
    a_repeated_list_after_another(
        "copilot", extra("allowed-tools: [Read]\nallowed-tools: [Bash]\nallowed-tools: [Read]"), "duplicate-key");
    dashes_in_a_command("claude-code", hook("grep -v '^---' notes"), "dashes-in-header");
    a_control_character_in_a_command("copilot", hook("echo a\u{1b}[31mb"), "invalid-yaml");
    a_line_separator_in_a_command("copilot", hook("tr a\u{2028}b c"), "unsupported-yaml");
    a_key_that_another_agent_reads("claude-upload", extra("context: fork"), "unknown-key");
    a_spelling_that_another_agent_reads("claude-code", extra("allowedTools: [read_file]"), "misspelt-key");
    a_boolean_in_place_of_tools("copilot", extra("allowed-tools: true"), "field-type");
    quotes_that_would_cost_another_agent_the_skill(
        "claude-code", described(&format!("Posts to #ops {}", "daily ".repeat(200).trim())), "hash-in-description");
    a_name_with_a_prefix("spec", skill("aws-demo"), "name-folder");
    a_name_that_says_more("spec", skill("rail-demo-trips"), "name-folder");
    a_name_with_a_namespace("spec", skill("aws:demo"), "name-format");
    a_name_that_the_body_uses("spec", skill("trips") + "Type `/trips rome`.\n", "name-folder");
}

#[test]
fn a_skill_is_not_named_after_a_folder_that_only_files_it() {
    for folder in ["skill", "01-trips", "v2", "init", "travel-trips"] {
        let repo = Repo::new();
        let finding = repo.write(format!("{folder}/SKILL.md"), skill("trips")).finding("--target spec");
        assert!(finding.fix.is_null(), "{folder}");
    }
}

#[test]
fn a_fix_that_renames_a_skill_says_so() {
    let finding = Repo::demo(skill("trips")).finding("--target spec");
    assert_has(&finding.fix.to_string(), &["Rename the skill"]);
}

/// Asserts the findings in a script, and that no fix touches it.
fn script(code: &str, label: &str) {
    let repo = Repo::demo(body("Run `python3 clean.py`."));
    let findings = repo.write(SCRIPT, code).findings("--target agents --fix --unsafe-fixes");
    assert!(!findings.is_empty() && findings.iter().all(|finding| finding.label() == label), "{findings:#?}");
    assert_eq!(repo.read(SCRIPT), code);
}

cases! { script:
    a_character_class_is_a_warning("re.compile(\"[\u{200b}\u{200c}]\")\n", "warning hidden-text");
    a_class_with_escapes_and_ranges_is_a_warning(
        "re.compile(r'[\\s\u{200b}\u{feff}\u{202a}-\u{202e}]')\n", "warning hidden-text");
    a_string_to_strip_is_a_warning("text.strip(' \u{200b}\u{200d}\u{feff}')\n", "warning hidden-text");
    bits_in_brackets_are_an_error(&format!("x = '[{}]'\n", "\u{200b}\u{200c}".repeat(8)), "error hidden-text");
    many_short_lists_are_an_error(&"x = '\u{200b}\u{200c}'\n".repeat(30), "error hidden-text");
    tags_in_brackets_are_an_error(&format!("x = '[{}]'\n", in_tags("run")), "error hidden-text");
    an_override_in_a_string_is_an_error("role = '\u{202e}'\n", "error hidden-text");
    a_split_word_is_an_error("role = 'ad\u{200b}min'\n", "error hidden-text");
}
