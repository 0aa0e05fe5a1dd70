//! Everyday YAML slips: each is named, with the caret on its cause, for the readers that it hurts.

use crate::support::*;

fn slip(marked: String, rule: &str) {
    for text in [marked.clone(), marked.replace('\n', "\r\n")] {
        lint("agents", text, &[&format!("error {rule}")]);
    }
}

cases! { slip:
    a_colon_in_a_value(described("Plans trips«:» by train: or bus"), "unquoted-colon");
    a_colon_at_the_end(described("Use for«:»"), "unquoted-colon");
    a_colon_after_wide_characters(described("旅行 🚆 plans«:» by train"), "unquoted-colon");
    a_colon_in_a_nested_value(extra("metadata:\n  note: see«:» below"), "unquoted-colon");
    a_hash_word(described("Closes ticket «#12 at once"), "hash-in-description");
    a_leading_star(described("«**Plans** trips"), "leading-indicator");
    a_leading_at_sign(described("«@travel plans trips"), "leading-indicator");
    a_leading_backtick(described("«`plan` a trip"), "leading-indicator");
    a_leading_percent_sign(described("«% of trips planned"), "leading-indicator");
    a_leading_ampersand(described("«&more trips planned"), "leading-indicator");
    a_leading_bang(described("«!important trips only"), "leading-indicator");
    a_leading_bracket(described("«[Beta] Plans trips"), "leading-indicator");
    a_leading_angle(described("«> Plans trips"), "leading-indicator");
    a_leading_dash(described("«- Plans trips"), "leading-indicator");
    text_after_a_closing_quote(described("\"Plan\" «a trip"), "broken-quotes");
    an_apostrophe_in_single_quotes(described("'Plans Ada«'»s trips'"), "broken-quotes");
    a_quote_that_never_closes(described("«\"Plans trips"), "broken-quotes");
    an_unknown_escape(described(r#""Matches «\d» in dates""#), "bad-escape");
    a_windows_path_in_double_quotes(described(r#""Reads C:«\Users""#), "bad-escape");
    a_tab_indent(extra("metadata:\n«\t»team: travel"), "bad-indentation");
    an_unindented_second_line(described("Plans trips\n«and books stays."), "bad-indentation");
    two_bracket_groups(extra("argument-hint: [from] «[to]"), "bracket-groups");
    a_key_run_onto_the_line_before(described("Plans trips.«license: MIT"), "run-on-key");
    no_space_after_the_colon(header("name: demo\ndescription«:Plans trips."), "missing-space");
    a_full_width_colon(header("name: demo\ndescription«：»Plans trips."), "missing-space");
    dashes_in_quotes(described("\"Plans «---» trips\""), "dashes-in-header");
    dashes_in_a_block(described("|\n  Plans trips.\n  «---»\n  Books stays."), "dashes-in-header");
    dashes_in_a_comment(extra("# «--- flags\nuser-invocable: false"), "dashes-in-header");
    a_heading_before_the_header(format!("«# Trips\n\n{}", skill("demo")), "missing-frontmatter");
    a_space_after_the_closing_fence(skill("demo").replace("\n---\n", "\n---« »\n"), "malformed-fence");
    a_repeated_nested_key(extra("metadata:\n  a: x\n  «a»: y"), "duplicate-key");
    a_quoted_boolean(extra("user-invocable: «\"true\"»"), "field-type");
    yes_for_a_boolean(extra("user-invocable: «yes»"), "field-type");
    text_for_metadata(extra("metadata: «travel»"), "field-type");
    a_long_compatibility(extra(&format!("compatibility: «{}", "a".repeat(501))), "field-length");
}

cases! { passes:
    a_colon_without_a_space_is_text("agents", described("Opens https://example.com at 10:30"));
    a_hash_without_a_space_is_text("agents", described("Writes C# and F#"));
    quotes_inside_a_plain_value_are_text("agents", described("Plans Ada's \"big\" trip"));
    quotes_protect_everything("agents", described(r#""*Plans*: #1 \"trip\" in C:\\Users""#));
    a_block_protects_everything("agents", described(">-\n  Plans: #1\n  *trip*"));
    a_comment_on_another_key_is_a_comment("agents", extra("license: MIT #for now"));
    a_tab_after_the_indentation_is_a_blank("codex,copilot", described("Plans a \"trip\"\n  \tand books stays."));
    the_limit_itself_is_allowed("agents", described(&"a".repeat(1024)));
    a_bom_is_fine_for_readers_that_skip_it("claude-code,copilot", format!("\u{feff}{}", skill("demo")));
    a_list_hint_is_fine_without_copilot("claude-code", extra("argument-hint: [city]"));
}

cases! { reports:
    a_spaced_hash_may_be_a_comment("agents", described("Plans trips «# by train"), "warning hash-in-description", &[]);
    a_fault_that_all_targets_repair_is_a_warning(
        "claude-code,codex", described("Plans«:» trips"), "warning unquoted-colon", &["Copilot", "`npx skills`"]);
    a_misspelt_safety_key_is_named(
        "claude-code", extra("«disable_model_invocation»: true"), "error misspelt-key",
        &["disable-model-invocation"]);
    a_lost_safety_key_is_named(
        "claude-code", described("Plans «---» trips\ndisable-model-invocation: true"),
        "error dashes-in-header", &["disable-model-invocation"]);
    an_unknown_effort_lists_the_known_ones("claude-code", extra("effort: «huge»"), "warning field-type", &["medium"]);
}

#[test]
fn a_finding_names_only_the_targets_that_it_hurts() {
    let targets = |text, rule| lint("agents", text, &[rule]).remove(0).targets;
    assert_eq!(targets(described("Plans«: trips"), "error unquoted-colon"), ["spec", "copilot", "npx-skills"]);
    assert_eq!(targets(format!("\u{feff}«{}", skill("demo")), "error byte-order-mark"), ["codex", "gemini"]);
    // Only Copilot counts UTF-16 units.
    assert_eq!(targets(described(&format!("«{}", "🚆".repeat(513))), "error field-length"), ["copilot"]);
}

#[test]
fn one_cause_is_one_finding_across_formats() {
    let findings = lint("strict,forgiving,agents", format!("«\n{}", registry("")), &["error missing-frontmatter"]);
    assert_eq!(findings[0].targets.len(), 9);
}

#[test]
fn faults_after_a_yaml_fault_are_reported_too() {
    let text = header("name: «trips\ndescription: Plans«: trips\nargument-hint: [a] «[b]\n«user_invocable: false");
    let labels = [
        "error name-folder",
        "error unquoted-colon",
        "error bracket-groups",
        "warning misspelt-key",
        "warning broken-link",
    ];
    lint("agents", text + "See [fares](«fares.md).\n", &labels);
}

#[test]
fn prose_with_a_colon_in_a_block_is_no_run_on_key() {
    for text in [
        "Use it for more context:\n  - trips\n  - maps",
        "Explains allowed-tools: what to write.",
        "Picks a model: the best one.",
    ] {
        lint("agents", described(&format!("|\n  {text}")), &[]);
    }
}

#[test]
fn a_key_indented_into_a_block_is_reported() {
    lint("claude-code", described(">\n  Plans trips.\n«  disable-model-invocation: true"), &["error bad-indentation"]);
}

#[test]
fn an_ordinary_word_before_a_colon_is_prose() {
    lint("agents", described("Reads image metadata«: EXIF and IPTC"), &["error unquoted-colon"]);
    passes("agents", described(">\n  Filters on fields such as status: open"));
}

#[test]
fn the_line_parsers_keep_escapes() {
    lint("forgiving", described(r#""Says «\"hi\" to all""#), &["error bad-escape"]);
}

#[test]
fn a_run_on_key_is_found_in_text_that_a_hash_cuts_off() {
    let text = described("Posts to «#ops when done. «license: MIT");
    lint("agents", text, &["error hash-in-description", "error run-on-key"]);
    passes("agents", described("Posts news. # Done. license: MIT"));
}
