//! The install commands in a README.

use crate::routes::{edit, shelf};
use crate::support::*;

const ADD: &str = "/plugin marketplace add docs/notes";
const ERROR: &[&str] = &["error install-command"];
const WARNING: &[&str] = &["warning install-command"];

/// Gives the repository the address `docs/notes`, and a README with these commands from line 4.
fn with_readme(repo: Repo, commands: &[&str]) -> Repo {
    repo.git(&["remote", "add", "origin", "git@github.com:docs/notes.git"]);
    repo.write("README.md", format!("# Notes\n\n```\n{}\n```\n", commands.join("\n")));
    repo
}

fn labels(repo: &Repo) -> Vec<String> {
    repo.findings("").iter().map(Finding::label).collect()
}

fn plugins(commands: &[&str], expected: &[&str]) {
    let repo = with_readme(shelf(), commands);
    assert_eq!(labels(&repo), expected);
    repo.write("README.md", format!("\u{feff}{}", repo.read("README.md").replace('\n', "\r\n")));
    assert_eq!(labels(&repo), expected);
}

cases! { plugins:
    the_right_names_pass(&[ADD, "/plugin install one@shelf", "claude plugin install two"], &[]);
    the_repositorys_name_is_not_the_marketplaces(&[ADD, "/plugin install one@notes"], ERROR);
    an_old_name_of_the_marketplace(&[ADD, "/plugin install one@old-shelf"], ERROR);
    a_placeholder_does_not_excuse_the_marketplace(&[ADD, "/plugin install <plugin>@notes"], ERROR);
    a_plugin_that_is_not_listed(&[ADD, "/plugin install three@shelf"], ERROR);
    a_bare_name_may_be_in_another_marketplace(&[ADD, "/plugin install three"], WARNING);
    without_an_address_it_is_a_warning(&["/plugin install three@shelf"], WARNING);
    codex_has_its_own_words(&["codex plugin marketplace add docs/notes", "codex plugin add one@notes"], ERROR);
    copilot_takes_a_url(
        &["copilot plugin marketplace add https://github.com/Docs/Notes.git", "copilot plugin install six@shelf"], ERROR);
    a_placeholder_is_left_alone(&[ADD, "/plugin install plugin-name@shelf", "/plugin install one@<market>"], &[]);
    another_repository_is_left_alone(&["/plugin marketplace add docs/store", "/plugin install three@shelf"], &[]);
    another_branch_is_left_alone(&["/plugin marketplace add docs/notes#next", "/plugin install one@next"], &[]);
    the_official_marketplace_is_left_alone(&[ADD, "/plugin install one@claude-plugins-official"], &[]);
    a_plugin_from_elsewhere_is_left_alone(&[ADD, "/plugin install linter@tools"], &[]);
    a_second_marketplace_is_left_alone(&[ADD, "/plugin install one@shelf", "/plugin install one@mirror"], &[]);
    a_made_up_plugin_is_left_alone(&[ADD, r#"{"name": "three"}"#, "/plugin install three@shelf"], &[]);
    another_program_is_left_alone(&["droid plugin marketplace add docs/notes", "droid plugin install one@notes"], &[]);
    gemini_needs_its_manifest(&["gemini extensions install https://github.com/docs/notes"], WARNING);
}

fn skills(command: &str, expected: &[&str]) {
    let repo = with_readme(Repo::new(), &[command]);
    repo.write("skills/tidy-skill/SKILL.md", skill("tidy")).skill("skills/recap").skill("a/b/c/deep");
    repo.write("skills/inner/SKILL.md", header("name: inner\ndescription: Plans.\nmetadata:\n  internal: true"));
    let findings = repo.findings("");
    let in_readme = findings.iter().filter(|finding| finding.path == "README.md");
    assert_eq!(in_readme.map(Finding::label).collect::<Vec<_>>(), expected);
}

cases! { skills:
    a_skill_goes_by_its_name_in_any_case("npx skills add docs/notes --skill Tidy recap -a codex", &[]);
    an_internal_skill_can_be_asked_for("npx skills add docs/notes --skill inner", &[]);
    a_folder_is_not_a_name("npx skills add docs/notes --skill tidy-skill", ERROR);
    a_skill_that_is_gone("npx -y skills@latest add https://github.com/docs/notes -s gone", ERROR);
    a_skill_after_an_at_sign("npx skills add docs/notes@gone", ERROR);
    a_skill_that_is_not_searched_for("npx skills add docs/notes --skill deep", ERROR);
    full_depth_finds_it("npx skills add docs/notes --skill deep --full-depth", &[]);
    every_skill("npx skills add docs/notes --skill '*'", &[]);
    a_skill_of_another_repository("npx skills add docs/other --skill tidy-skill", &[]);
}

#[test]
fn the_finding_is_on_the_word_and_an_unsafe_fix_corrects_it() {
    let repo = with_readme(shelf(), &[ADD, "/plugin install one@notes"]);
    let finding = repo.finding("");
    assert_eq!((finding.line, finding.column), (5, 21));
    assert_has(&finding.advice(), &["Claude Code fails to run this command", "Write `one@shelf`."]);
    repo.expect("--target codex", &[]);
    repo.run("--fix").exits(1);
    repo.run("--fix --unsafe-fixes").exits(0);
    assert_has(&repo.read("README.md"), &["/plugin install one@shelf\n"]);
}

#[test]
fn a_fork_is_left_alone() {
    let repo = with_readme(shelf(), &[ADD, "/plugin install one@notes"]);
    repo.git(&["remote", "rename", "origin", "upstream"]);
    repo.git(&["remote", "add", "origin", "https://github.com/ada/notes"]);
    repo.expect("", &[]);
}

#[test]
fn without_a_remote_the_manifest_gives_the_address() {
    let repo = Repo::new();
    repo.skill("skills/demo").write("README.md", format!("`{ADD}`"));
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#).expect("", &[]);
    edit(&repo, ".claude-plugin/plugin.json", "}", r#", "repository": "https://github.com/docs/notes"}"#);
    assert_has(&repo.finding("").advice(), &["has no `.claude-plugin/marketplace.json`", "enable claude-code"]);
}

#[test]
fn without_any_address_only_a_folder_in_place_of_a_name_is_a_warning() {
    let repo = Repo::new();
    repo.write("skills/tidy-skill/SKILL.md", skill("tidy"));
    repo.write("README.md", "`npx skills add docs/notes --skill tidy-skill other-thing gone`");
    repo.expect("--target npx-skills", &["README.md:1 warning install-command"]);
}

#[test]
fn a_command_makes_its_route_offered() {
    let repo = with_readme(shelf(), &[ADD]);
    edit(&repo, ".claude-plugin/marketplace.json", "\"shelf\"", "\"my_shelf\"");
    assert_eq!(labels(&repo), ["warning manifest-field"]);
    edit(&repo, "README.md", "/plugin", "copilot plugin");
    assert_eq!(labels(&repo), ["error manifest-field"]);
}

#[test]
fn a_command_implies_its_agent_in_place_of_strict() {
    let repo = with_readme(Repo::demo(skill("demo")), &["npx skills add docs/other"]);
    assert_eq!(repo.finding("").targets, ["strict"]);
    edit(&repo, "README.md", "docs/other", "docs/notes");
    assert_lacks(&repo.run("").exits(0).stdout, &["gets 0"]);
    let finding = repo.write(DEMO, described("Use when: asked.")).finding("");
    assert!(finding.label().starts_with("error") && finding.targets.contains(&"npx-skills".into()), "{finding:?}");
}

#[test]
fn renaming_a_plugin_fails_a_run_on_the_change() {
    let repo = with_readme(shelf(), &[ADD, "/plugin install one@shelf"]);
    repo.commit();
    edit(&repo, ".claude-plugin/marketplace.json", "\"shelf\"", "\"rack\"");
    repo.expect("--changed-since HEAD", &["README.md:5 error install-command"]);
}
