//! One test for each way in which a skill was publicly reported to fail.

use crate::support::*;

cases! { reports:
    a_bom_hides_the_header(
        "agents", format!("\u{feff}«{}", skill("demo")), "error byte-order-mark", &["Codex", "Gemini CLI"]);
    bold_text_is_no_header("agents", "«**name:** demo\n\nPlan.\n", "error missing-frontmatter", &["---"]);
    a_comment_comes_first(
        "agents", format!("«<!-- made by a script -->\n{}", skill("demo")), "error missing-frontmatter", &[]);
    a_blank_line_comes_first("agents", format!("«\n{}", skill("demo")), "error missing-frontmatter", &["blank"]);
    a_space_follows_the_opener(
        "agents", skill("demo").replacen("---", "---« »", 1), "error malformed-fence", &["`npx skills`"]);
    the_header_is_never_closed(
        "agents", format!("«{}", skill("demo").replace("\n---\n", "\n\n")), "error unterminated-frontmatter", &[]);
    dashes_end_the_header_early(
        "agents", described("Plans trips «---» and stays."), "error dashes-in-header", &["Claude Code"]);
    a_conflict_was_committed(
        "agents", body("«<<<<<<< HEAD\nFly.\n=======\nWalk.\n>>>>>>> topic"), "error merge-conflict", &[]);
    a_colon_starts_a_mapping(
        "agents", described("Plans trips«:» by train."), "error unquoted-colon", &["Copilot", "`npx skills`"]);
    a_colon_is_on_a_wrapped_line(
        "agents", described("Plans trips.\n  Use when«:» booking."), "error unquoted-colon", &[]);
    a_hash_cuts_the_description(
        "agents", described("Posts plans to «#travel daily."), "error hash-in-description", &["Posts plans to"]);
    text_follows_the_closing_quote("agents", described("\"Plans trips,\" «and stays."), "error broken-quotes", &[]);
    a_hint_has_two_bracket_groups(
        "agents", extra("argument-hint: [from] «[to]"), "error bracket-groups", &["\"[from] [to]\""]);
    a_hint_is_read_as_a_list(
        "agents", extra("argument-hint: «[city]»"), "error field-type", &["Copilot", "list", "[city]"]);
    a_key_is_repeated("agents", extra("license: MIT\n«license»: ISC"), "error duplicate-key", &["license"]);
    the_reference_validator_refuses_flow_style(
        "skills-ref", extra("metadata: «{team: travel}"), "error unsupported-yaml", &[]);
    the_description_is_missing("agents", format!("«{}", header("name: demo")), "error missing-field", &["description"]);
    the_description_is_too_long(
        "agents", described(&format!("«{}", "a".repeat(1025))), "error field-length", &["025", "024"]);
    upload_refuses_a_tag(
        "claude-upload", described("Fills the «<trip-card>» element."), "error markup-in-description", &[]);
    the_name_has_a_capital("agents", skill("«Demo"), "error name-format", &["demo"]);
    the_name_has_a_plugin_prefix("agents", skill("kit«:»demo"), "error name-format", &[]);
    the_name_is_not_the_folder("agents", skill("«trips»"), "error name-folder", &["trips", "demo"]);
    upload_refuses_an_unknown_key("claude-upload", extra("«version»: 1.0.0"), "error unknown-key", &["metadata"]);
    a_key_is_misspelt("agents", extra("«user_invocable»: false"), "warning misspelt-key", &["user-invocable"]);
    a_link_was_checked_out_as_text("agents", "«../../shared/demo/SKILL.md", "error link-as-text", &[]);
    a_path_is_the_authors_own("agents", body("Run «/Users/mkowalski»/plan.sh"), "warning home-path", &[]);
}

cases! { passes:
    crlf_is_fine("agents", skill("demo").replace('\n', "\r\n"));
    a_block_description_is_fine("agents", described("|\n  Plans trips.\n  Use before booking."));
    a_wrapped_description_is_fine("agents", described("Plans trips and\n  books stays."));
    flow_style_is_fine_for_agents("agents", extra("metadata: {team: travel}"));
    length_is_not_counted_in_bytes("agents", described(&"旅".repeat(400)));
    an_unknown_key_is_fine_for_agents("agents", extra("version: 1.0.0"));
    a_joiner_in_an_emoji_is_fine("agents", body("For 👩\u{200d}🚀 crews."));
}

fn on_line(text: String, finding: &str) {
    Repo::demo(text).expect("--target agents,spec", &[&format!("{DEMO}:{finding}")]);
}

cases! { on_line:
    metadata_is_nested(extra("metadata:\n  tags: [trips]"), "5 warning spec-type");
    allowed_tools_is_a_list(extra("allowed-tools: [Read, Grep]"), "4 warning spec-type");
}

fn name_is(name: &str, targets: &str, label: &str) {
    let path = format!(".claude/skills/{name}/SKILL.md");
    lint_in(&Repo::new(), &path, &format!("--target {targets}"), skill(&format!("«{name}")), &[label]);
}

cases! { name_is:
    the_name_is_a_number("1984", "agents", "error field-type");
    the_name_is_too_long(&"a".repeat(65), "agents", "error field-length");
    the_name_has_a_reserved_word("claude-trips", "claude-upload", "error reserved-name");
    the_name_shadows_a_command("status", "claude-code", "warning shadowed-command");
}

fn placed_at(path: &str, label: &str) {
    Repo::new().write(path, skill("demo")).expect("", &[&format!("{path}:1 {label}")]);
}

cases! { placed_at:
    the_file_name_is_in_lowercase(".claude/skills/demo/skill.md", "error file-name-case");
    the_skill_is_a_flat_file(".claude/skills/demo.md", "error flat-skill-file");
    a_category_folder_hides_the_skill(".claude/skills/travel/demo/SKILL.md", "error skill-too-deep");
}

/// Quiet until the config asks for `rule`.
fn opt_in(rule: &str, marked: &str) {
    let repo = Repo::demo(body(marked).replace('«', ""));
    repo.write("fares.md", "Fares.").expect("--target agents", &[]);
    repo.config(&format!("rules.{rule} = 'warning'"));
    lint_in(&repo, DEMO, "--target agents", body(marked), &[&format!("warning {rule}")]);
}

cases! { opt_in:
    a_link_leaves_the_installed_folder("link-leaves-skill", "See [fares](«../../fares.md).");
    a_bang_before_a_backtick_is_run("bang-backtick", "Prefer `stop«!` to `halt`.");
    a_price_is_taken_for_an_argument("dollar-digit", "A ticket is «$2.80.");
}

#[test]
fn one_file_is_not_utf8() {
    let repo = Repo::demo([skill("demo").as_bytes(), b"\xc3\xa9 \xb0\xa1 \xff\n"].concat());
    let expected = ["skills/demo/SKILL.md:6 error invalid-utf8", "skills/next/SKILL.md:1 error missing-frontmatter"];
    repo.broken("skills/next").expect("--target agents", &expected);
    assert_eq!(repo.findings("--target agents")[0].column, 3);
}

#[cfg(unix)]
#[test]
fn the_skill_file_is_a_link() {
    let repo = Repo::new();
    repo.write("real.md", skill("demo")).link(".codex/skills/demo/SKILL.md", "../../../real.md");
    let finding = repo.finding("");
    assert_eq!(finding.label(), "error linked-skill-file");
    assert_eq!(finding.targets, ["codex"]);
}

#[test]
fn a_skill_is_inside_a_skill() {
    let expected = "demo/more/inner/SKILL.md:1 warning nested-skill";
    Repo::new().skill("demo").skill("demo/more/inner").expect("--target agents", &[expected]);
}

#[test]
fn a_broken_fixture_is_checked_only_if_its_path_is_given() {
    let repo = Repo::new();
    repo.skill("skills/demo").broken("tests/fixtures/skills/demo");
    repo.expect("--target agents", &[]);
    repo.expect("--target agents tests/fixtures", &["tests/fixtures/skills/demo/SKILL.md:1 error missing-frontmatter"]);
}

#[test]
fn a_bundled_file_is_missing() {
    let repo = Repo::new();
    repo.write("skills/demo/docs/fares.md", "Fares.");
    let text = body("Read `«references/fares.md»` first.");
    let findings = lint_in(&repo, DEMO, "--target agents", text, &["warning missing-bundled-file"]);
    assert_has(&findings[0].help, &["docs/fares.md"]);
}

#[test]
fn a_link_differs_in_case() {
    let repo = Repo::new();
    repo.write("skills/demo/fares.md", "Fares.");
    let findings = lint_in(&repo, DEMO, "--target agents", body("See [fares](«FARES.md»)."), &["warning link-case"]);
    assert_has(&findings[0].help, &["fares.md"]);
}

#[test]
fn descriptions_exceed_the_listing_budget() {
    let repo = Repo::new();
    for index in 0..20 {
        let text = header(&format!("name: trip-{index}\ndescription: {}", "a".repeat(900)));
        repo.write(format!(".claude/skills/trip-{index}/SKILL.md"), text);
    }
    assert_eq!(repo.finding("").label(), "warning listing-budget");
    repo.config("budgets.listing = 20000").expect("", &[]);
}

#[test]
fn a_block_list_of_tools_is_reported_on_its_key() {
    lint("agents,spec", extra("«allowed-tools:\n  - Read\n  - Grep"), &["warning spec-type"]);
}

#[test]
fn bracket_groups_name_their_key() {
    reports("agents", extra("argument-hint: [from] «[to]"), "error bracket-groups", &["argument-hint"]);
}

#[test]
fn a_repeated_key_says_where_the_first_is() {
    reports("agents", extra("license: MIT\n«license»: ISC"), "error duplicate-key", &["line 4"]);
}
