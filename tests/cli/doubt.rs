//! YAML that a target's model is not tested on is never taken to load, and everyday YAML is never in doubt.

use crate::support::*;

fn in_doubt(targets: &str, marked: String, rule: &str) {
    let findings = lint(targets, marked, &[&format!("error {rule}")]);
    assert_eq!(findings[0].targets.join(","), targets);
    assert!(findings[0].message.contains("untested"), "{}", findings[0].message);
}

cases! { in_doubt:
    a_tag_without_a_name("claude-code,codex,gemini", extra("team: «! travel"), "unsupported-yaml");
    an_anchor_on_a_key("claude-code,copilot", extra("&a «team: travel"), "unsupported-yaml");
    a_key_over_two_lines("claude-code", extra("team: {«a\n  b: c}"), "unsupported-yaml");
    a_repair_after_a_rare_fault("claude-code", described("«? Use when: asked"), "leading-indicator");
}

fn loses(targets: &str, text: String) {
    let repo = Repo::demo(text);
    for target in targets.split(',') {
        repo.run(&format!("--target {target}")).exits(1);
    }
}

cases! { loses:
    a_line_that_starts_with_a_colon("claude-code,npx-skills", extra(": license: MIT"));
    a_quoted_value_that_goes_on_with_a_bracket_at_the_margin("claude-code,npx-skills", described("\"Plans [a\n] trips\""));
    a_no_break_space_after_a_quote("codex,copilot,npx-skills", described("\"Plans trips\"\u{a0}"));
    a_no_break_space_after_a_bracket("copilot,opencode,npx-skills", extra("tags: [a]\u{a0}"));
    a_list_as_a_key_of_metadata("codex", extra("metadata:\n  ? a: b"));
    angle_brackets_in_a_name("claude-code", header("name: demo<b>\ndescription: Plans trips."));
}

cases! { passes:
    json_as_metadata_is_tested("claude-code,codex,gemini,copilot,opencode,npx-skills",
        extra("metadata:\n  {\n    \"a\": {\"b\": [\"c\\/d\"]},\n  }"));
    a_closing_bracket_at_the_margin_is_tested("agents", extra("tags: [\n  a,\n]"));
    anchors_and_merges_are_tested("agents", extra("a: &base\n  b: c\nd:\n  <<: *base"));
    an_invisible_character_may_be_shown_as_a_space("agents", described("Plans long\u{ad}haul trips 👨\u{200d}💻"));
}

#[test]
fn each_use_of_a_feature_is_a_finding() {
    let text = extra("metadata:\n  a: «[b, [c]]\n  d: «{e: f}\nallowed-tools: «[Read]");
    lint("skills-ref", text, &["error unsupported-yaml"; 3]);
}

#[test]
fn a_baselined_use_of_a_feature_hides_no_later_one() {
    let repo = Repo::demo(extra("metadata: {a: b}"));
    repo.run("--target skills-ref --write-baseline").exits(0);
    repo.run("--target skills-ref").exits(0);
    repo.write(DEMO, extra("metadata: {a: b}\nallowed-tools: [Read]"));
    repo.run("--target skills-ref").exits(1);
}

#[test]
fn show_marks_a_guess() {
    let repo = Repo::demo(extra("team: ! travel"));
    let table = repo.run("show . --target codex").exits(0).stdout;
    assert_has(&table, &["may load", "untested on a rare form of YAML"]);
    let json = repo.run("show . --target codex --format json").json();
    assert_eq!(json[0]["readings"]["codex"]["untested"], "a rare form of YAML");
}

#[test]
fn a_subagent_is_in_doubt_too() {
    let repo = Repo::demo(skill("demo"));
    repo.write(
        ".claude/agents/planner.md",
        "---\nname: planner\ndescription: Plans trips.\nteam: ! travel\n---\nPlan.\n",
    );
    repo.expect("--target claude-code .claude", &[".claude/agents/planner.md:4 error unsupported-yaml"]);
}

cases! { loses:
    an_unknown_key_glued_to_a_full_stop("claude-code,codex", described("Plans trips.origin: the travel team of the head office"));
    an_unknown_key_glued_to_another_script("claude-code,codex", described("旅行を計画しますorigin: docs"));
    an_unknown_key_after_a_closing_quote("claude-code,gemini", described("\"Plans trips.\" origin: docs"));
    a_name_that_is_broken_over_two_lines("gemini", header("name: de\nmo\ndescription: Plans trips."));
    a_key_after_a_stray_mark("claude-code,codex", described("Plans trips.{license: MIT"));
    a_damaged_key_that_is_indented("gemini", described("Plans trips.\n @origin: docs"));
    a_list_below_a_quoted_description("gemini", described("\"Plans trips.\"\n  - Read"));
}
