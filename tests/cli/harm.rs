//! Headers that a fixer could damage, and valid ones that a linter could misjudge.

use crate::support::*;

fn after(args: &str, text: &str) -> String {
    let repo = Repo::demo(text);
    repo.run(args);
    repo.read(DEMO)
}

fn becomes(args: &str, before: String, expected: String) {
    for ending in ["\n", "\r\n"] {
        assert_eq!(after(args, &before.replace('\n', ending)), expected.replace('\n', ending));
    }
}

const SAFE: &str = "--target agents --fix";
const UNSAFE: &str = "--target agents --fix --unsafe-fixes";

cases! { becomes:
    a_missing_colon_is_added(SAFE, extra("disable-model-invocation true"), extra("disable-model-invocation: true"));
    a_description_gets_its_colon(SAFE, header("name: demo\ndescription Plans trips."), described("Plans trips."));
    a_doubtful_colon_is_added_on_request(UNSAFE, extra("license MIT"), extra("license: MIT"));
    a_comment_gets_its_space(SAFE, described("\"Plans trips.\"# short"), described("\"Plans trips.\" # short"));
    a_blank_after_a_quote_is_removed(SAFE, described("\"Plans trips.\"\u{a0}"), described("\"Plans trips.\""));
    a_quote_that_closes_later_holds_its_lines(
        UNSAFE, described("\"Plans trips.\nUsage: old ones.\""), described("\"Plans trips. Usage: old ones.\""));
    a_line_that_could_be_either_is_indented_on_request(
        UNSAFE, described("|\n  Plans trips.\nTriggers: \"a\", \"b\"."),
        described("|\n  Plans trips.\n  Triggers: \"a\", \"b\"."));
    a_wrapped_sentence_is_joined(SAFE, described("Plans trips\nand books stays."), described("Plans trips and books stays."));
    an_odd_key_stays_a_key_for_strict(
        "--target agents,strict --fix", described(">-\n  Plans trips.\nLast updated: 2025-01-01"),
        described("Plans trips.\nLast updated: 2025-01-01"));
}

fn fails_unchanged(args: &str, text: String) {
    let repo = Repo::demo(&text);
    repo.run(args).exits(1);
    assert_eq!(repo.read(DEMO), text);
}

cases! { fails_unchanged:
    a_common_key_without_its_colon_is_not_joined(SAFE, extra("license MIT"));
    another_key_without_its_colon_is_not_joined(SAFE, extra("origin docs-team"));
    a_key_after_a_stray_character_is_not_joined(SAFE, extra(",disable-model-invocation: true"));
    an_indented_key_is_not_joined(SAFE, extra("  origin: docs-team"));
    a_list_item_is_not_joined(UNSAFE, extra("allowed-tools: [Read, Grep]\n  - Bash"));
    a_line_that_could_be_either_is_not_quoted(SAFE, described("|\n  Plans trips.\nTriggers: \"a\", \"b\"."));
    an_odd_key_is_not_joined_to_a_quote(
        "--target strict --fix", header("name: \"demo\"\nLast updated: \"2025-01-01\"\ndescription: Plans trips."));
    a_stray_comma_is_not_made_text(SAFE, described("\"Plans trips.\","));
    a_list_with_a_stray_character_is_not_made_text(SAFE, extra("allowed-tools: [Read, Grep]x"));
    a_damaged_key_is_not_indented_into_a_block(SAFE, described(">\n  Plans trips\nby train, or\nmetadata>\n  team: a"));
    a_key_that_has_joined_a_value_is_not_put_on_its_line(
        "--target strict --fix", registry("description: Plans a trip.\n origin docs"));
    a_description_is_not_put_on_the_line_of_the_name(
        "--target strict --fix", header("name: demo\n description Plans a long trip by train."));
    two_items_on_a_line_are_not_made_one(SAFE, extra("tags:\n  - \"rail\"  - \"bus\""));
    two_nested_keys_on_a_line_are_not_made_one(SAFE, extra("metadata:\n  team: rail  owner: ada"));
    a_nested_key_is_not_hoisted(SAFE, extra("metadata:\nauthor: ada\n  version: \"1\""));
    a_name_that_holds_a_sentence_is_not_replaced(UNSAFE, header("name: demo Plans a trip.\ndescription: Plans."));
    a_garbled_name_is_not_made_valid(SAFE, header("name::demo\ndescription: Plans trips."));
    a_name_with_a_stray_character_is_not_quoted(SAFE, header("name: @ demo\ndescription: Plans trips."));
    a_name_over_two_lines_is_not_replaced(UNSAFE, header("name: demo\n  plans trips\ndescription: Plans."));
}

cases! { passes:
    a_key_with_a_space_is_a_key("agents", header("name: demo\nshort description: Plans.\ndescription: Plans trips."));
    an_odd_key_between_blank_lines_does_not_end_the_header(
        "agents", header("name: demo\n\nключ: значение\n\ndescription: Plans trips."));
    a_list_with_blank_lines_is_a_list("copilot", extra("allowed-tools:\n\n- Read\n\n- Grep\n"));
    a_letter_in_another_script_ends_no_sentence("agents", described(">\n  Фильтрует по полю status: open или closed"));
    an_anchor_on_the_name_is_an_anchor("agents", header("name: &n demo\ndescription: Plans trips."));
    a_lone_cr_between_keys_is_a_line_break("codex", header("name: demo\rdescription: Plans trips."));
}

cases! { reports:
    a_safety_key_below_an_odd_key_is_seen(
        "claude-code", extra("\nlast updated: 2026-01-04\n\n# «--- safety ---\ndisable-model-invocation: true"),
        "error dashes-in-header", &["disable-model-invocation"]);
    a_sentence_that_is_a_valid_key_is_a_warning(
        "agents", described("Plans trips.\n«Use when: asked.»"), "warning bad-indentation", &["`Use when`"]);
    forgiving_loses_an_unindented_line(
        "forgiving", described("Plans trips\n«and books stays."), "error bad-indentation", &["\"Plans trips\""]);
}

#[test]
fn a_line_of_many_dashes_gets_one_edit() {
    let finding = Repo::demo(described(&"a --- ".repeat(100))).finding("--target claude-code");
    assert_eq!((finding.rule.as_str(), items(&finding.fix["edits"]).len()), ("dashes-in-header", 1));
}

#[test]
fn show_and_check_agree_for_strict() {
    for (value, verb, code) in [("Posts plans to #ops", "misreads", 1), ("Plans a trip: by train", "loads", 0)] {
        let repo = Repo::demo(registry(&format!("description: {value}")));
        assert_has(&repo.run("show skills/demo --target strict").stdout, &[verb]);
        repo.run("--target strict").exits(code);
    }
}
