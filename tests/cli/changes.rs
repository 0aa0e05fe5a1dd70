//! `--changed-since` and `--pre-commit`.

use crate::support::*;

/// `old` is broken, and must not be reported while it is untouched. `demo` is sound, and links to a file.
fn history() -> Repo {
    let repo = Repo::demo(body("See [fares](docs/fares.md) and [rules](../../rules.md)."));
    repo.config("targets = ['agents']").write("skills/demo/docs/fares.md", "Fares.").write("rules.md", "Rules.");
    repo.broken("skills/old").commit().git(&["switch", "--quiet", "--create", "topic"]);
    repo
}

#[test]
fn no_change_is_a_pass() {
    assert_has(&history().run("--changed-since main").exits(0).stdout, &["2 unchanged"]);
}

#[test]
fn committed_staged_and_untracked_skills_have_changed() {
    let repo = history();
    repo.broken("committed").commit().broken("staged é").git(&["add", "--all"]);
    repo.broken("untracked").expect_in("--changed-since main", &["committed", "staged é", "untracked"]);
}

#[test]
fn a_skill_has_changed_when_any_of_its_files_has() {
    let repo = history();
    repo.write("skills/old/scripts/run.sh", "true").commit().expect_in("--changed-since main", &["skills/old"]);
    assert_eq!(repo.run_in("skills", "--changed-since main --format json").findings()[0].path, "old/SKILL.md");
}

#[test]
fn deleting_a_linked_file_is_caught() {
    for file in ["skills/demo/docs/fares.md", "rules.md"] {
        let repo = history();
        repo.git(&["rm", "--quiet", file]);
        for args in ["--pre-commit", "--changed-since main"] {
            repo.expect(args, &["skills/demo/SKILL.md:5 warning broken-link"]);
        }
        // pre-commit hides the output of a hook that passes.
        repo.run("--pre-commit").exits(1);
    }
}

#[test]
fn deleting_a_whole_skill_is_a_pass() {
    let repo = history();
    repo.git(&["rm", "--quiet", "-r", "skills/demo"]);
    repo.expect("--changed-since main", &[]);
    repo.expect("--pre-commit", &[]);
}

#[test]
fn a_collision_is_reported_on_the_new_skill() {
    for folder in ["skills/a/demo", "skills/z/demo"] {
        let (repo, expected) = (history(), format!("{folder}/SKILL.md:2 error duplicate-name"));
        repo.skill(folder).expect("--changed-since main", &[&expected]);
        repo.expect(&format!("--pre-commit {folder}/SKILL.md"), &[&expected]);
    }
}

#[test]
fn a_changed_config_checks_everything() {
    let repo = history();
    repo.config("targets = ['codex']").expect_in("--changed-since main", &["skills/old"]);
    repo.expect_in("--pre-commit skillcomb.toml", &["skills/old"]);
}

#[test]
fn changes_on_the_base_branch_are_not_ours() {
    let repo = history();
    repo.git(&["switch", "--quiet", "main"]);
    repo.skill("skills/old").commit().git(&["switch", "--quiet", "topic"]);
    repo.broken("new").commit().expect_in("--changed-since main", &["new"]);
}

#[test]
fn a_shallow_clone_needs_only_the_base_commit() {
    let repo = history();
    repo.commit().broken("new").commit().git(&["clone", "--quiet", "--no-local", "--depth=1", ".", "../clone"]);
    repo.run_in("../clone", "--changed-since origin/main").refuses(&["origin/main", "fetch"]);
    repo.git(&["-C", "../clone", "fetch", "--quiet", "--depth=1", "origin", "main"]);
    let findings = repo.run_in("../clone", "--changed-since FETCH_HEAD --format json").exits(1).findings();
    assert_eq!(findings.iter().map(|finding| &finding.path).collect::<Vec<_>>(), ["new/SKILL.md"]);
}

#[test]
fn only_changed_skills_are_fixed() {
    let (repo, text) = (history(), described("Plans: trips"));
    repo.write(DEMO, &text).commit().write("new/demo/SKILL.md", &text).run("--changed-since HEAD --fix").exits(0);
    assert_eq!([repo.read(DEMO) == text, repo.read("new/demo/SKILL.md") == text], [true, false]);
}

#[test]
fn changes_need_a_repository() {
    Repo::without_git().skill("demo").run("--changed-since main").refuses(&["git repository"]);
}

#[test]
fn the_hook_passes_a_commit_that_touches_no_skill() {
    history().write("README.md", "Hello.").run("--pre-commit README.md").exits(0);
    Repo::new().write("README.md", "Hello.").run("--pre-commit README.md").exits(0);
}

#[test]
fn the_hook_works_before_the_first_commit_and_honours_excludes() {
    let repo = Repo::new();
    repo.broken("a").broken("vendor/b").git(&["add", "--all"]);
    repo.expect_in("--pre-commit --exclude vendor a/SKILL.md vendor/b/SKILL.md", &["a"]);
}

#[test]
fn a_new_skill_is_blamed_for_a_listing_that_it_takes_or_keeps_over_budget() {
    let blamed = &[".claude/skills/new/SKILL.md:2 warning listing-budget"][..];
    for (budget, expected) in [(10, blamed), (60, blamed), (100, &[])] {
        let repo = Repo::new();
        let skill = |name: &str| format!("---\nname: {name}\ndescription: {}\n---\nGo.\n", "a".repeat(40));
        repo.config(&format!("budgets.listing = {budget}")).write(".claude/skills/old/SKILL.md", skill("old")).commit();
        repo.write(".claude/skills/new/SKILL.md", skill("new")).expect("--changed-since HEAD", expected);
    }
}

#[test]
fn looking_for_changes_does_not_write_the_index() {
    let repo = history();
    repo.broken("touched").commit();
    let file = std::fs::File::options().write(true).open(repo.path("touched/SKILL.md")).unwrap();
    file.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    let index = || std::fs::read(repo.path(".git/index")).unwrap();
    let before = index();
    repo.expect_in("--changed-since HEAD", &[]);
    assert_eq!(index(), before);
}

#[test]
fn a_hooks_index_is_not_used_for_a_nested_worktree() {
    let repo = Repo::new();
    repo.write(".gitignore", "target\n")
        .write("README.md", "Hello.")
        .commit()
        .git(&["worktree", "add", "--quiet", "nested"]);
    repo.write("nested/target/built", "");
    Run::of(repo.command("--pre-commit README.md").env("GIT_INDEX_FILE", ".git/index")).exits(0);
}

#[test]
fn the_hook_sees_a_deletion_in_a_pushed_range() {
    let repo = Repo::demo(format!("{}[notes](notes.md)\n", described("Plans trips.")));
    let notes = DEMO.replace("SKILL", "notes");
    repo.write(&notes, "").commit().git(&["rm", "--quiet", &notes]);
    repo.commit().run("--pre-commit --target agents").exits(0);
    let range = [("PRE_COMMIT_FROM_REF", "HEAD~"), ("PRE_COMMIT_TO_REF", "HEAD")];
    Run::of(repo.command("--pre-commit --target agents").envs(range)).exits(1);
}

#[track_caller]
fn each_narrowed_run_finds(repo: &Repo, changed: &str, rule: &str) {
    repo.git(&["add", "--all"]);
    for args in ["--changed-since HEAD".to_owned(), format!("--pre-commit {changed}")] {
        assert_has(&repo.run(&format!("{args} --format concise")).exits(1).stdout, &[&format!("error[{rule}]")]);
    }
}

#[test]
fn an_edit_that_leads_to_an_old_page_outside_the_skill_has_that_page_checked() {
    let repo = Repo::demo(body("Go."));
    repo.config("targets = ['agents']").write("notes.md", format!("ghp_{}", noise(36))).commit().run("").exits(0);
    repo.write("skills/demo/SKILL.md", body("See [the notes](../../notes.md)."));
    each_narrowed_run_finds(&repo, "skills/demo/SKILL.md", "credential");
}

#[test]
fn an_edit_of_a_fixture_that_a_plugin_ships_is_searched() {
    let repo = Repo::new();
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#).skill("skills/demo").skill("tests/fixtures/sample");
    repo.commit().run("").exits(0);
    repo.write("tests/fixtures/sample/SKILL.md", format!("{}ghp_{}\n", skill("sample"), noise(36)));
    each_narrowed_run_finds(&repo, "tests/fixtures/sample/SKILL.md", "credential");
}

#[test]
fn the_hook_tells_a_new_clash_of_names_from_an_old_one() {
    let repo = Repo::new();
    let named = |folder: &str, name: &str| {
        let text = format!("---\nname: {name}\ndescription: Does {folder}.\n---\nGo.\n");
        repo.write(format!("skills/{folder}/SKILL.md"), text);
    };
    [("a", "a"), ("b", "a"), ("c", "c"), ("d", "d")].into_iter().for_each(|(folder, name)| named(folder, name));
    repo.config("targets = ['npx-skills']").commit().run("").exits(1);
    repo.run("--pre-commit skills/c/SKILL.md").exits(0);
    named("c", "e");
    repo.git(&["add", "--all"]);
    repo.run("--pre-commit skills/c/SKILL.md").exits(0);
    named("c", "d");
    each_narrowed_run_finds(&repo, "skills/c/SKILL.md", "duplicate-name");
}

#[test]
fn a_renamed_subagent_inside_a_skill_has_the_skills_that_name_it_checked() {
    let repo = Repo::demo(extra("context: fork\nagent: kit:critic"));
    let subagent = |name: &str| format!("---\nname: {name}\ndescription: Reviews code.\n---\nReview.\n");
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit", "agents": ["./skills/plot/agents/critic.md"]}"#);
    repo.skill("skills/plot").write("skills/plot/agents/critic.md", subagent("critic"));
    repo.config("targets = ['claude-code']").commit().run("").exits(0);
    repo.write("skills/plot/agents/critic.md", subagent("judge"));
    each_narrowed_run_finds(&repo, "skills/plot/agents/critic.md", "unresolved-agent");
}
