//! `skillcomb new`.

use crate::support::*;

/// Asserts that the new skill is at `folder`, and has no finding. Returns its text.
#[track_caller]
fn creates(repo: &Repo, args: &str, folder: &str) -> String {
    assert_has(&repo.run(&format!("new {args}")).exits(0).stdout, &[&format!("Wrote {folder}/SKILL.md")]);
    repo.expect(folder, &[]);
    repo.read(&format!("{folder}/SKILL.md"))
}

#[test]
fn a_first_skill_passes_the_fallback_and_the_agents() {
    for repo in [Repo::new(), Repo::without_git()] {
        assert_has(&creates(&repo, "tidy", "skills/tidy"), &["name: tidy\n", "status: beta\n"]);
        repo.expect("--target agents,forgiving", &[]);
    }
}

#[test]
fn it_goes_where_most_skills_are_with_only_what_their_targets_need() {
    let repo = Repo::new();
    repo.skill(".claude/skills/one").skill(".claude/skills/two").skill("docs/three");
    ["a", "b", "c"].iter().for_each(|name| _ = repo.skill(&format!("fixtures/{name}")));
    assert_lacks(&creates(&repo, "tidy", ".claude/skills/tidy"), &["version"]);
    creates(&repo, "sort --root docs", "docs/sort");
    creates(&repo, "plan --root other/place", "other/place/plan");
    repo.run_in("docs", "new book").exits(0);
    assert!(repo.path("docs/book/SKILL.md").exists());
}

#[test]
fn it_takes_the_licence_and_the_author_of_its_neighbours() {
    let repo = Repo::demo(registry("license: Apache-2.0"));
    assert_has(&creates(&repo, "tidy", "skills/tidy"), &["license: Apache-2.0\n", "author: ada\n"]);
}

fn meets(config: &str, name: &str, parts: &[&str]) {
    assert_has(&creates(Repo::new().config(config), name, &format!("skills/{name}")), parts);
}

cases! { meets:
    house_rules_are_met(
        r#"targets = ["agents"]
        [house]
        required-keys = ["metadata.owner", "license", "metadata.team", "user-invocable"]
        required-headings = ["Usage", "When not to", { pattern = "^Examples?$" }]
        patterns = { "metadata.owner" = "^@[a-z-]+$", description = "^Use when " }
        allowed-values = { license = ["BSD-3-Clause"] }"#,
        "tidy", &["metadata:\n  owner: \"@x\"\n  team:", "description: Use when ", "BSD-3-Clause", "## When not to\n"]);
    house_rules_are_met_for_strict(
        "house = { required-keys = ['created'], allowed-values = { status = ['stable'], tags = ['notes'] } }",
        "tidy", &["created: ", "status: stable", "tags: [notes]"]);
    an_override_is_met(
        "targets = ['agents']\n[[overrides]]\npaths = ['skills']\ntargets = ['strict']", "tidy", &["version: 0.1.0"]);
    a_name_that_yaml_would_take_for_a_number_is_quoted("targets = ['agents']", "2048", &["name: \"2048\""]);
}

#[test]
fn a_bad_or_taken_name_writes_nothing() {
    let repo = Repo::demo(registry("name: trips"));
    repo.write("skills/notes", "A file.").skill("docs/elsewhere").commit();
    for (name, why) in [
        ("Tidy_Notes", "`tidy-notes`"),
        ("../up", "no name for a skill"),
        (&"a".repeat(65), "up to 64"),
        ("demo --root skills", "there already"),
        ("notes --root skills", "there already"),
        ("trips", "taken by skills/demo/SKILL.md"),
        ("elsewhere --root skills", "taken by docs/elsewhere/SKILL.md"),
        ("cli", "reserved-name"),
    ] {
        repo.run(&format!("new {name}")).refuses(&[why]);
    }
    repo.config("house.patterns.name = '^team-'").run("new tidy").refuses(&["^team-", "not written"]);
    repo.git(&["add", "skills", "docs"]);
    repo.git(&["diff", "--cached", "--exit-code"]);
}

#[test]
fn it_says_that_a_manifest_must_list_the_skill() {
    let plugin = |manifest| {
        let repo = Repo::new();
        repo.skill("skills/one").write(".claude-plugin/plugin.json", manifest);
        let market = r#"{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./"}]}"#;
        repo.write(".claude-plugin/marketplace.json", market).run("new tidy").exits(0).stdout
    };
    assert_has(&plugin(r#"{"name": "p", "skills": ["./skills/one"]}"#), &["codex/install", "manifest"]);
    assert_lacks(&plugin(r#"{"name": "p"}"#), &["manifest", "plugin.json"]);
}

#[test]
fn a_folder_called_new_does_not_hide_the_command() {
    let repo = Repo::new();
    creates(repo.skill("new/demo"), "tidy", "new/tidy");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_that_leaves_the_repository() {
    let repo = Repo::new();
    repo.write("../outside/kept", "").link("skills", "../outside").run("new tidy").refuses(&["link"]);
    assert!(!repo.path("../outside/tidy").exists());
}
