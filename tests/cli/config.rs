//! `skillcomb.toml`, house rules, `init` and inline suppression.

use crate::support::*;

#[test]
fn a_rule_can_be_raised_lowered_or_switched_off() {
    let repo = Repo::demo(described("Plans: trips") + "[a](a.md) in /Users/mkowalski/a\n");
    repo.config("targets = ['agents']\n[rules]\nunquoted-colon = 'warning'\nbroken-link = 'error'\nhome-path = 'off'");
    repo.expect("", &["skills/demo/SKILL.md:3 warning unquoted-colon", "skills/demo/SKILL.md:6 error broken-link"]);
}

#[test]
fn a_rule_that_is_off_does_not_come_back_as_a_misreading() {
    Repo::demo(described("Plans: trips")).config("rules.unquoted-colon = 'off'").expect("--target agents", &[]);
}

#[test]
fn the_flag_beats_fail_on_in_the_config() {
    let repo = Repo::demo(registry("featured: true"));
    repo.config("fail-on = 'warning'").run("").exits(1);
    repo.run("--fail-on error").exits(0);
}

#[test]
fn excludes_are_relative_to_the_config() {
    let repo = Repo::new();
    repo.config("exclude = ['src/old']").broken("src/old").broken("src/new");
    repo.expect_in("", &["src/new"]);
    let findings = repo.run_in("src", "--format json").findings();
    assert_eq!(findings.iter().map(|finding| &finding.path).collect::<Vec<_>>(), ["new/SKILL.md"]);
}

#[test]
fn the_last_matching_override_wins() {
    let repo = Repo::new();
    repo.config(
        "[[overrides]]\npaths = ['agents/**']\ntargets = ['agents']\nrules.broken-link = 'error'\n\
         [[overrides]]\npaths = ['agents/old']\nrules.broken-link = 'off'",
    );
    for folder in ["agents/new", "agents/old", "other"] {
        repo.write(format!("{folder}/skills/demo/SKILL.md"), body("[a](a.md)"));
    }
    let expected = [
        "agents/new/skills/demo/SKILL.md:5 error broken-link",
        "other/skills/demo/SKILL.md:1 error missing-field",
        "other/skills/demo/SKILL.md:5 warning broken-link",
    ];
    repo.expect("", &expected);
}

#[test]
fn a_config_above_the_repository_counts_only_when_named() {
    let repo = Repo::demo(skill("demo"));
    repo.write("../skillcomb.toml", "targets = ['agents']").run("").exits(1);
    repo.config("not toml").run("--config ../skillcomb.toml").exits(0);
    repo.run("--config absent.toml").refuses(&["absent.toml"]);
}

fn mistake(toml: &str, words: &[&str]) {
    let run = Repo::demo(registry("")).config(&format!("# Settings\n{toml}\n")).run("").refuses(words);
    assert_eq!(run.stdout, "");
}

cases! { mistake:
    a_misspelt_setting_is_refused("target = ['agents']", &["skillcomb.toml:2:1", "`targets`"]);
    a_misspelt_target_is_refused("targets = ['codx']", &["skillcomb.toml:2:", "`codex`"]);
    a_misspelt_rule_is_refused("[rules]\nbroken-links = 'off'", &["skillcomb.toml:3:1", "`broken-link`"]);
    a_misspelt_level_is_refused("[rules]\nbroken-link = 'eror'", &["skillcomb.toml:3:15", "`error`"]);
    a_misspelt_house_rule_is_refused("[house]\nrequired_keys = []", &["skillcomb.toml:3:1", "`required-keys`"]);
    a_wrong_type_is_refused("exclude = 'vendor'", &["skillcomb.toml:2:11"]);
    a_bad_glob_is_refused("exclude = ['a[']", &["skillcomb.toml:2:", "glob"]);
    a_bad_pattern_is_refused("[house.patterns]\nname = '(a'", &["skillcomb.toml:3:8", "pattern"]);
    an_override_without_paths_is_refused("[[overrides]]\ntargets = ['spec']", &["skillcomb.toml:2:", "paths"]);
    bad_toml_is_refused("targets = [agents]", &["skillcomb.toml:2:12"]);
}

fn house(toml: &str, marked: String, labels: &[&str]) {
    lint_in(Repo::new().config(&format!("[house]\n{toml}")), DEMO, "--target claude-code", marked, labels);
}

cases! { house:
    a_required_key_may_be_nested(
        "required-keys = ['license', 'metadata.owner']", extra("license: MIT\nmetadata:\n  owner: a"), &[]);
    a_required_key_is_missed(
        "required-keys = ['metadata.owner']", format!("«{}", extra("owner: a")), &["error required-key"]);
    an_empty_required_key_is_missed("required-keys = ['license']", extra("«license»: ''"), &["error required-key"]);
    a_pattern_is_tried_on_the_decoded_value(
        "patterns.description = '^Use when .*\\.$'", described(">\n  Use when\n  booking."), &[]);
    a_pattern_is_missed(
        "patterns.'metadata.owner' = '^team-'", extra("metadata:\n  owner: «ada»"), &["error value-pattern"]);
    each_item_must_be_allowed(
        "allowed-values.tags = ['a', 'b']", extra("tags: [a, «c», b]"), &["error value-not-allowed"]);
    a_number_or_boolean_can_be_allowed(
        "allowed-values = { tier = ['1'], beta = ['true'] }", extra("tier: 1\nbeta: true"), &[]);
    an_absent_key_breaks_no_value_rule("allowed-values.risk = ['low']\npatterns.owner = 'a'", skill("demo"), &[]);
    a_heading_counts_at_any_level_and_case("required-headings = ['When to use']", body("### When To Use\nNow."), &[]);
}

#[test]
fn a_heading_in_a_code_block_is_not_the_required_one() {
    let repo = Repo::demo(body("```\n# Usage\n```"));
    let finding = repo.config("house.required-headings = ['Usage']").finding("--target agents");
    assert_eq!(finding.label(), "error required-heading");
}

fn init_picks(text: String, target: &str) {
    let repo = Repo::demo(text);
    repo.run_in("skills", "init").exits(0);
    assert_has(&repo.read("skillcomb.toml"), &[&format!("\ntargets = [\"{target}\"]")]);
    repo.expect("", &[]);
}

cases! { init_picks:
    init_picks_agents(skill("demo"), "agents");
    init_picks_strict(registry(""), "strict");
    init_picks_forgiving(header("description: Plans trips.\nalwaysApply: true"), "forgiving");
}

#[test]
fn init_keeps_each_agent_folder_to_its_reader_and_excludes_fixtures() {
    let repo = Repo::demo(skill("demo"));
    repo.write(".claude/skills/demo/SKILL.md", extra("argument-hint: [city]")).broken("tests/fixtures/bad");
    repo.run("init").exits(0);
    assert_eq!(repo.check("--fail-on warning").exits(0).skills(), 2);
}

#[test]
fn init_does_not_overwrite_a_config() {
    let repo = Repo::demo(skill("demo"));
    repo.config("# Mine.").run("init").refuses(&["skillcomb.toml"]);
    assert_eq!(repo.read("skillcomb.toml"), "# Mine.");
}

cases! { lint:
    a_header_comment_suppresses_its_rule_only(
        "agents", header("# skillcomb: ignore unquoted-colon\nname: «trips\ndescription: Plans: trips"),
        &["error name-folder"]);
    a_header_comment_works_for_strict("strict", registry("featured: true # skillcomb: ignore featured-ignored"), &[]);
    a_comment_may_have_several_rules_and_a_reason(
        "agents",
        body("<!-- skillcomb: ignore broken-link, home-path -- made later -->\n[a](a.md) /Users/mkowalski/a"), &[]);
    a_body_comment_covers_the_next_block_only(
        "agents", body("<!-- skillcomb: ignore broken-link -->\n\n[a](a.md)\n\n[b](«b.md)"), &["warning broken-link"]);
    a_trailing_comment_covers_its_line_only(
        "agents", body("[a](a.md) <!-- skillcomb: ignore broken-link -->\n[b](«b.md)"), &["warning broken-link"]);
    a_comment_in_code_suppresses_nothing(
        "agents", body("`<!-- skillcomb: ignore broken-link -->` [a](«a.md)"), &["warning broken-link"]);
    an_unused_suppression_is_reported(
        "agents", extra("# skillcomb: ignore «broken-link»"), &["warning unused-suppression"]);
}

#[test]
fn a_misspelt_suppression_gets_a_suggestion() {
    reports("agents", extra("# skillcomb: ignore «broken-links»"), "warning unused-suppression", &["`broken-link`"]);
}

#[test]
fn a_suppressed_finding_stays_out_of_sarif_and_is_not_fixed() {
    let text = described("Plans: trips\n# skillcomb: ignore unquoted-colon");
    let repo = Repo::demo(&text);
    let sarif = repo.run("--target agents --fix --format sarif").exits(0).json();
    assert_eq!((items(&sarif["runs"][0]["results"]).len(), repo.read(DEMO)), (0, text));
}

#[test]
fn a_comment_in_a_value_suppresses_nothing() {
    lint("agents", header("name: «trips\ndescription: |\n  # skillcomb: ignore name-folder"), &["error name-folder"]);
}

#[test]
fn a_bad_item_is_refused_on_its_own_line() {
    Repo::demo(registry("")).config("targets = [\n  'spec',\n  'codx',\n]").run("").refuses(&["skillcomb.toml:3:3"]);
    Repo::demo(registry("")).config("exclude = [\n  'a',\n  'b[',\n]").run("").refuses(&["skillcomb.toml:3:3"]);
}
