//! `--changed-since` and the hook compare two snapshots, so a change is caught however it reaches a skill.

use crate::support::*;

fn for_agents() -> Repo {
    let repo = Repo::new();
    repo.config("targets = ['agents']\nfail-on = 'warning'");
    repo
}

/// The base passes. After `change`, the narrowed run must find what the full run finds.
#[track_caller]
fn assert_caught(repo: &Repo, path: &str, change: impl FnOnce(&Repo)) {
    repo.commit().run(path).exits(0);
    repo.git(&["tag", "base"]);
    change(repo);
    let full = repo.check(path).exits(1).findings();
    let narrowed = repo.check(&format!("{path} --changed-since base")).exits(1).findings();
    assert_eq!(format!("{narrowed:?}"), format!("{full:?}"));
}

fn remove(path: &str) -> impl FnOnce(&Repo) {
    move |repo| repo.git(&["rm", "--quiet", path])
}

#[cfg(unix)]
#[test]
fn deleting_what_a_link_leads_to_or_through() {
    let repo = for_agents();
    repo.config("targets = ['spec']").skill("b").write("docs/a.md", skill("a")).link("a/SKILL.md", "../docs/a.md");
    assert_caught(&repo, "", remove("docs/a.md"));

    let repo = for_agents();
    repo.write("demo/SKILL.md", body("[x](../shared/x.md)")).write("docs/x.md", "").link("shared", "docs");
    assert_caught(&repo, "", remove("shared"));
}

#[test]
fn a_manifest_that_changes_the_targets() {
    let repo = Repo::demo(registry("description: Plans: trips and more"));
    assert_caught(&repo, "", |repo| _ = repo.write("plugin.json", r#"{"name": "kit"}"#));
}

#[test]
fn deleting_a_config_below_the_root() {
    let repo = Repo::new();
    repo.write("p/demo/SKILL.md", skill("demo")).write("p/skillcomb.toml", "targets = ['agents']");
    assert_caught(&repo, "p", remove("p/skillcomb.toml"));
}

#[cfg(unix)]
#[test]
fn editing_the_file_behind_a_linked_config() {
    let repo = Repo::demo(skill("demo"));
    repo.write("conf/c.toml", "targets = ['agents']").link("skillcomb.toml", "conf/c.toml");
    assert_caught(&repo, "", |repo| _ = repo.write("conf/c.toml", "targets = ['strict']"));
}

#[test]
fn no_longer_ignoring_a_skill() {
    let repo = for_agents();
    repo.skill("a").broken("draft").write(".gitignore", "draft\n");
    assert_caught(&repo, "", |repo| _ = repo.write(".gitignore", ""));
}

#[test]
fn editing_a_file_that_git_was_told_not_to_watch() {
    let repo = for_agents();
    assert_caught(repo.skill("a"), "", |repo| {
        repo.broken("a").git(&["update-index", "--assume-unchanged", "a/SKILL.md"])
    });
}

#[test]
fn a_submodule_that_is_edited_or_bumped() {
    for commit in [false, true] {
        let repo = Repo::new();
        repo.config("targets = ['spec']").skill("lib/a").git(&["-C", "lib", "init", "--quiet"]);
        repo.git(&["-C", "lib", "add", "--all"]);
        repo.git(&["-C", "lib", "commit", "--quiet", "--message=One"]);
        repo.git(&["add", "lib"]);
        repo.write(".gitmodules", "[submodule \"lib\"]\npath = lib\nurl = ./lib\nignore = all\n");
        assert_caught(&repo, "", |repo| {
            repo.broken("lib/a");
            if commit {
                repo.git(&["-C", "lib", "commit", "--quiet", "--all", "--message=Two"]);
                repo.git(&["update-index", "lib"]);
            }
        });
    }
}

/// Seeded edits of a small repository, several at once.
#[test]
fn if_the_base_passes_and_a_full_run_fails_so_does_the_narrowed_one() {
    let edits: [fn(&Repo); 10] = [
        |repo| _ = repo.broken("skills/b"),
        |repo| _ = repo.skill("skills/b"),
        |repo| _ = repo.skill("skills/more/b"),
        |repo| _ = std::fs::remove_file(repo.path("notes.md")),
        |repo| _ = repo.write("notes.md", "Notes."),
        |repo| _ = std::fs::rename(repo.path("notes.md"), repo.path("moved.md")),
        |repo| _ = repo.write("skills/SKILL.md", skill("skills")),
        |repo| _ = repo.write(".claude-plugin/plugin.json", "{"),
        |repo| _ = repo.write("README.md", "Hello."),
        |repo| _ = repo.commit(),
    ];
    let (mut state, mut failing) = (7_usize, 0);
    for round in 0..12 {
        let repo = for_agents();
        repo.write(DEMO, body("[n](../../notes.md)")).write("notes.md", "Notes.").skill("skills/b").commit();
        repo.git(&["tag", "base"]);
        for _ in 0..=round % 3 {
            state = (state * 75 + 74) % 65_537;
            edits[state % edits.len()](&repo);
        }
        let full = repo.run("").code;
        failing += usize::from(full == Some(1));
        assert_eq!(repo.run("--changed-since base").code, full, "round {round}");
    }
    assert!((3..12).contains(&failing), "{failing}");
}

#[test]
fn a_changed_skill_outside_a_sparse_checkout_is_checked() {
    let repo = for_agents();
    repo.skill("s/a").skill("t/b").commit().broken("t/b").commit().git(&["sparse-checkout", "set", "s"]);
    repo.expect_in("--changed-since HEAD~1", &["t/b"]);
    repo.run("s --changed-since HEAD~1").exits(0);
}

#[test]
fn a_shallow_clone_without_the_merge_base_says_so() {
    let repo = for_agents();
    repo.skill("a").commit().git(&["branch", "topic"]);
    repo.commit().git(&["switch", "--quiet", "topic"]);
    repo.write("README.md", "Hello.").commit();
    repo.git(&["clone", "--quiet", "--no-local", "--no-single-branch", "--depth=1", ".", "../clone"]);
    assert_has(&repo.run_in("../clone", "--changed-since origin/main").exits(0).stderr, &["shallow clone"]);
}

#[test]
fn a_base_that_cannot_be_had_says_what_to_do() {
    let repo = for_agents();
    repo.skill("a").run("--changed-since HEAD").refuses(&["no commit yet"]);
    repo.commit().run("--changed-since mian").refuses(&["mian", "spelling"]);
    repo.git(&["switch", "--quiet", "--orphan", "other"]);
    repo.skill("b").commit().run("--changed-since main").refuses(&["share no history"]);
}

#[cfg(unix)]
#[test]
fn no_filter_of_the_repository_runs() {
    let repo = for_agents();
    repo.skill("a").commit().write(".gitattributes", "* filter=x=y\n").broken("a");
    let mark = repo.path("../mark");
    repo.git(&["config", "filter.x=y.clean", &format!("touch {}; cat", mark.display())]);
    repo.git(&["config", "filter.x=y.required", "true"]);
    for args in ["--changed-since HEAD", "--prefer-changed HEAD", "--pre-commit a/SKILL.md"] {
        repo.run(args).exits(1);
        assert!(!mark.exists(), "{args}");
    }
    repo.git(&["diff"]);
    assert!(mark.exists());
}

#[test]
fn to_the_hook_an_untracked_file_is_absent() {
    let repo = for_agents();
    repo.write(DEMO, body("[r](ref.md)")).git(&["add", "--all"]);
    repo.write("skills/demo/ref.md", "Text.").skill("skills/old/demo");
    repo.expect(&format!("--pre-commit {DEMO}"), &["skills/demo/SKILL.md:5 warning broken-link"]);
    repo.git(&["add", "skills/demo"]);
    repo.expect(&format!("--pre-commit {DEMO}"), &[]);
}

#[test]
fn the_fixing_hook_writes_only_what_it_was_given() {
    let (repo, text) = (for_agents(), described("Plans: trips"));
    repo.write("theirs/demo/SKILL.md", &text).write(DEMO, &text).commit().write("draft/demo/SKILL.md", &text);
    repo.run(&format!("--pre-commit --fix skillcomb.toml {DEMO}")).exits(0);
    repo.config("targets = ['agents', 'skills-ref']").expect_in("--pre-commit --fix skillcomb.toml", &["theirs/demo"]);
    let untouched = ["theirs/demo/SKILL.md", "draft/demo/SKILL.md", DEMO].map(|file| repo.read(file) == text);
    assert_eq!(untouched, [true, true, false]);
}

#[test]
fn a_skill_at_the_root_answers_only_for_what_a_commit_brings() {
    let repo = for_agents();
    repo.write("SKILL.md", body("[old](gone.md) [kept](kept.md)")).write("kept.md", "").commit();
    repo.write("README.md", "Hello.").run("--pre-commit README.md").exits(0);
    repo.git(&["rm", "--quiet", "kept.md"]);
    assert_has(&repo.finding("--pre-commit").message, &["kept.md"]);
}
