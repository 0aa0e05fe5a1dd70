//! The exact result of each fix, and what is never fixed.

use crate::support::*;

/// Asserts the bytes for both line endings, that nothing is left to report, and that a second run changes nothing.
fn assert_fixed(args: &str, before: &str, after: &str) {
    for ending in ["\n", "\r\n"] {
        let repo = Repo::demo(before.replace('\n', ending));
        repo.write("skills/demo/docs/fares.md", "# Rail");
        for _ in 0..2 {
            let findings = repo.findings(args);
            assert_eq!(repo.read(DEMO), after.replace('\n', ending));
            assert!(findings.is_empty(), "{findings:#?}");
        }
    }
}

fn safe(targets: &str, before: String, after: String) {
    assert_fixed(&format!("--target {targets} --fix"), &before, &after);
}

fn quoted(before: &str, after: &str) {
    safe("agents", described(before), described(after));
}

cases! { quoted:
    quotes_a_colon("Plans: trips", "\"Plans: trips\"");
    quotes_a_hash_word("Posts to #travel daily", "\"Posts to #travel daily\"");
    quotes_a_leading_indicator("**Plans** trips", "\"**Plans** trips\"");
    quotes_inner_quotes("\"Plan\" a trip", "'\"Plan\" a trip'");
    quotes_both_kinds_of_quote("Says: \"Ada's\"", r#""Says: \"Ada's\"""#);
    quotes_a_backslash(r"Reads: C:\notes", r"'Reads: C:\notes'");
    requotes_a_bad_escape(r#""Matches \d+ dates""#, r"'Matches \d+ dates'");
    quotes_wrapped_lines("Plans trips.\n  Use when: booking.", "\"Plans trips. Use when: booking.\"");
}

cases! { safe:
    quotes_a_hint("agents", extra("argument-hint: [city]  # where"), extra("argument-hint: \"[city]\"  # where"));
    quotes_two_bracket_groups("agents", extra("argument-hint: [from] [to]"), extra("argument-hint: \"[from] [to]\""));
    quotes_a_number("agents", described("1.10"), described("\"1.10\""));
    unquotes_a_boolean("agents", extra("user-invocable: \"false\""), extra("user-invocable: false"));
    respells_a_boolean("agents", extra("user-invocable: yes"), extra("user-invocable: true"));
    removes_a_bom("agents", format!("\u{feff}{}", skill("demo")), skill("demo"));
    removes_blank_first_lines("agents", format!("\n \n{}", skill("demo")), skill("demo"));
    trims_both_fences("agents", skill("demo").replace("---\n", "--- \t\n"), skill("demo"));
    replaces_tab_indents("agents", extra("metadata:\n\ta: x\n\tb: y"), extra("metadata:\n  a: x\n  b: y"));
    removes_an_exact_repeat("agents", extra("license: MIT\nlicense: MIT"), extra("license: MIT"));
    corrects_the_case_of_a_link("agents", body("[Fares](Docs/FARES.md#Rail)"), body("[Fares](docs/fares.md#Rail)"));
    corrects_the_case_of_a_licence(
        "strict", registry("license: apache-2.0 # ok"), registry("license: Apache-2.0 # ok"));
    inlines_a_block_list("strict", registry("tags:\n  - a\n  - b"), registry("tags: [a, b]"));
    joins_a_folded_value(
        "strict", registry("description: >-\n  Plans a trip\n  by train."),
        registry("description: Plans a trip by train."));
    joins_a_wrapped_value(
        "strict", registry("description: Plans a trip\n  by train."), registry("description: Plans a trip by train."));
    removes_stray_commas("strict", registry("tags: [a,, b,]"), registry("tags: [a, b]"));
    removes_needless_quotes("strict", registry("tags: [\"a\", 'b']"), registry("tags: [a, b]"));
    picks_a_form_that_strict_and_yaml_read_alike(
        "strict,agents", registry("description: >-\n  Says: \"plan it\"\n  twice."),
        registry("description: 'Says: \"plan it\" twice.'"));
    repeats_until_all_is_fixed(
        "agents", format!("\u{feff}\n{}", described("Plans: trips\n# Kept.  \nargument-hint: [a] [b]").trim_end()),
        described("\"Plans: trips\"\n# Kept.  \nargument-hint: \"[a] [b]\"").trim_end().to_owned());
}

fn guess(targets: &str, before: String, after: String) {
    let repo = Repo::demo(&before);
    assert_eq!(repo.finding(&format!("--target {targets} --fix")).fix["safe"], false);
    assert_eq!(repo.read(DEMO), before);
    assert_fixed(&format!("--target {targets} --fix --unsafe-fixes"), &before, &after);
}

cases! { guess:
    renames_to_the_folder_on_request("agents", skill("trips"), skill("demo"));
    respells_a_key_on_request("agents", extra("user_invocable: false"), extra("user-invocable: false"));
    closes_the_header_on_request("agents", body("\n# Trips").replace("\n---\n", "\n"), body("\n# Trips"));
    moves_a_leading_comment_on_request(
        "agents", format!("<!-- made -->\n{}", body("Plan.")), body("<!-- made -->\nPlan."));
    moves_a_key_under_metadata_on_request(
        "claude-upload", extra("version: 1.0.0"), extra("metadata:\n  version: 1.0.0"));
    moves_a_key_into_metadata_on_request(
        "claude-upload", extra("owner: ada\nmetadata:\n    team: a"), extra("metadata:\n    owner: ada\n    team: a"));
    removes_hidden_text_on_request("agents", body(&format!("Plan.{}", in_tags("note"))), body("Plan."));
}

fn left_alone(targets: &str, text: String) {
    let repo = Repo::demo(&text);
    repo.run(&format!("--target {targets} --fix --fail-on warning")).exits(1);
    assert_eq!(repo.read(DEMO), text);
}

cases! { left_alone:
    no_header_is_invented("agents", "# Trips\n\nPlan.\n".into());
    no_description_is_invented("agents", header("name: demo"));
    no_description_is_shortened("agents", described(&"a".repeat(1025)));
    neither_of_two_values_is_chosen("agents", extra("license: MIT\nlicense: ISC"));
    an_assignment_is_not_joined_to_the_description("agents", described("Plans trips.\nlicense = MIT"));
    what_may_be_a_comment_is_not_quoted("agents", described("Plans trips # by train"));
    an_entry_with_a_comma_is_not_torn("strict", registry("tags: [a, \"b, c\"]"));
    a_comment_in_a_block_list_is_not_dropped("strict", registry("tags:\n  - a # first\n  - b"));
    a_value_is_not_quoted_in_a_way_that_strict_misreads("strict,agents", registry("description: Says: \"Ada's trip\""));
}

#[test]
fn several_keys_move_under_one_metadata() {
    let repo = Repo::demo(extra("version: 1.0.0\nowner: ada"));
    repo.run("--target claude-upload --fix --unsafe-fixes");
    assert_eq!(repo.read(DEMO).matches("metadata:").count(), 1);
    assert_has(&repo.read(DEMO), &["\n  version: 1.0.0\n", "\n  owner: ada\n"]);
    repo.expect("--target claude-upload,agents", &[]);
}

cases! { safe:
    keeps_a_hash_in_a_hint("agents", extra("argument-hint: [PR #123]"), extra("argument-hint: \"[PR #123]\""));
    keeps_a_hash_in_prose("agents", extra("compatibility: Needs: issue #12"), extra("compatibility: \"Needs: issue #12\""));
    quotes_the_entries_of_a_list("agents", extra("paths: [**/*.ts, src,, *.js]"), extra("paths: [\"**/*.ts\", src, \"*.js\"]"));
    removes_a_repeat_with_its_comment("agents", extra("license: MIT # a\nlicense: MIT # a"), extra("license: MIT # a"));
    writes_an_escaped_emoji_as_itself("agents", described(r#""Ships \ud83d\ude80""#), described("\"Ships 🚀\""));
}

fn stays_reported(args: &str, text: String) {
    let repo = Repo::demo(&text);
    repo.run(args).exits(1);
    assert_eq!(repo.read(DEMO), text);
}

cases! { stays_reported:
    an_internal_skill_stays_internal("--target agents --fix", extra("metadata:\n  internal: true"));
    a_meant_escape_is_not_made_literal("--target agents --fix", described(r#""Finds \d+ \u2014 fast""#));
    a_list_is_not_made_text("--target agents --fix", extra("allowed-tools: [Read, Grep], Bash"));
    strict_is_not_given_escapes("--target strict --fix", registry("description: Posts to #ops \"now\", it's fine"));
    a_private_key_is_not_disguised(
        "--target agents --fix --unsafe-fixes",
        extra(&format!("key: |\n  -----BEGIN PRIVATE {}-----\n  {}", "KEY", noise(64)))
    );
}
