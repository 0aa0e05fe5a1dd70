//! `[[copies]]`: each declared copy is identical to its source.

use crate::support::*;

const CONFIG: &str = "[[copies]]\nfrom = \"skills\"\nto = \"codex/skills\"\n";
const COPY: &str = "codex/skills/demo/SKILL.md";

/// A committed skill with a bundled file, and its copy in a plugin.
fn repo() -> Repo {
    let repo = Repo::new();
    repo.config(&format!("targets = [\"agents\"]\n{CONFIG}")).write(DEMO, body("One.\n\nTwo.\n"));
    repo.write("skills/demo/data/a.txt", "A\n").write("codex/.codex-plugin/plugin.json", r#"{"name": "kit"}"#);
    repo.expect("--fix", &[]);
    repo.commit();
    repo
}

#[test]
fn a_missing_copy_is_reported_on_its_source_and_made() {
    let repo = repo();
    repo.skill("skills/office/tidy").write("skills/README.md", "No skill's.").write(".gitignore", "*.pyc\n");
    repo.write("skills/office/tidy/a.pyc", "").write("skills/office/tidy/logo.png", b"\x89PNG\0\xff");
    repo.expect("--select stale-copy", &["skills/office/tidy/SKILL.md:1 error stale-copy"]);
    repo.expect("--select stale-copy --fix", &[]);
    assert_eq!(repo.read("codex/skills/office/tidy/SKILL.md"), skill("tidy"));
    assert_eq!(std::fs::read(repo.path("codex/skills/office/tidy/logo.png")).unwrap(), b"\x89PNG\0\xff");
    assert!(!repo.path("codex/skills/README.md").exists() && !repo.path("codex/skills/office/tidy/a.pyc").exists());
}

#[test]
fn one_stale_file_is_reported_on_its_line_with_a_fix_for_editors_and_sarif() {
    let repo = repo();
    repo.write(DEMO, body("One.\n\nThree.\n"));
    repo.expect("", &[&format!("{COPY}:7 error stale-copy")]);
    let sarif = repo.run("--format sarif").json();
    let replacement = &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert_eq!(replacement["insertedContent"]["text"], "Three.\n");
    assert_has(&repo.run("--diff").exits(1).both_streams(), &["-Two.\n+Three.\n"]);
    assert_eq!(repo.read(COPY), body("One.\n\nTwo.\n"));
    repo.expect("--fix", &[]);
    assert_eq!(repo.read(COPY), repo.read(DEMO));
}

#[test]
fn line_endings_and_a_byte_order_mark_are_copied_as_they_are() {
    let repo = repo();
    repo.write("skills/demo/data/a.txt", "A\r\n");
    assert_has(&repo.finding("").message, &["`data/a.txt` has other line endings"]);
    repo.write("skills/demo/data/a.txt", "\u{feff}A\r\nB").expect("--fix", &[]);
    assert_eq!(repo.read("codex/skills/demo/data/a.txt"), "\u{feff}A\r\nB");
}

#[cfg(unix)]
#[test]
fn modes_are_copied_and_symlinks_become_files() {
    use std::os::unix::fs::PermissionsExt;
    let repo = repo();
    repo.chmod("skills/demo/data/a.txt", 0o755);
    assert_has(&repo.finding("").message, &["`data/a.txt` is not executable"]);
    repo.write("shared/b.txt", "B").link("skills/demo/shared", "../../shared").link("shared/again", ".");
    repo.expect("--select stale-copy --fix", &[]);
    assert_ne!(repo.path("codex/skills/demo/data/a.txt").metadata().unwrap().permissions().mode() & 0o100, 0);
    assert!(
        repo.path("codex/skills/demo/shared/b.txt").is_file() && !repo.path("codex/skills/demo/shared").is_symlink()
    );
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_symlink() {
    let (repo, outside) = (repo(), Repo::without_git());
    repo.skill("skills/tidy").link("codex/skills/tidy", outside.path(""));
    assert_has(&repo.finding("--select stale-copy --fix --unsafe-fixes").help, &["`codex/skills/tidy`", "in the way"]);
    assert!(!outside.path("SKILL.md").exists());
}

#[test]
fn a_left_over_copy_is_deleted_and_other_files_stay() {
    let repo = repo();
    repo.skill("skills/tidy").write("codex/skills/README.md", "Generated.").expect("--fix", &[]);
    repo.commit().git(&["rm", "--quiet", "-r", "skills/tidy", "skills/demo/data"]);
    repo.expect("", &[&format!("{COPY}:1 error stale-copy"), "codex/skills/tidy/SKILL.md:1 error stale-copy"]);
    repo.expect("--fix", &[]);
    assert!(!repo.path("codex/skills/tidy").exists() && !repo.path("codex/skills/demo/data").exists());
    assert_eq!(repo.read("codex/skills/README.md"), "Generated.");
}

#[test]
fn text_that_git_does_not_hold_goes_only_by_an_unsafe_fix() {
    for (path, is_staged) in
        [(COPY, false), (COPY, true), ("codex/skills/demo/new.txt", false), ("codex/skills/own/SKILL.md", false)]
    {
        let (repo, text) = (repo(), body("Mine."));
        repo.write(path, &text);
        if is_staged {
            repo.git(&["add", path]);
        }
        assert_has(&repo.finding("--select stale-copy --fix").help, &[path, "not committed"]);
        assert_eq!(repo.read(path), text);
        repo.expect("--fix --unsafe-fixes", &[]);
        repo.git(&["diff", "--exit-code", "HEAD"]);
        assert_eq!(repo.path(path).exists(), path == COPY);
    }
}

#[test]
fn a_fault_is_reported_and_fixed_in_the_source_only() {
    let (repo, broken) = (repo(), described("Use when: asked."));
    repo.write(DEMO, &broken).write(COPY, &broken);
    assert_eq!(repo.finding("").path, DEMO);
    repo.expect("--fix", &[]);
    assert_ne!(repo.read(DEMO), broken);
    assert_eq!(repo.read(COPY), repo.read(DEMO));

    // Once the source is put right, only the staleness is left.
    repo.write(COPY, &broken).commit();
    assert_eq!(repo.finding("").rule, "stale-copy");
}

#[test]
fn a_fault_that_only_the_copy_shows_is_reported_in_the_source() {
    let repo = repo();
    repo.write("guide.md", "").write(DEMO, body("[Guide](../../guide.md)"));
    let finding = repo.finding("--select broken-link,stale-copy --fix");
    assert_eq!((finding.path.as_str(), finding.rule.as_str()), (DEMO, "broken-link"));
    assert_has(&finding.help, &[COPY]);
}

#[test]
fn a_source_is_checked_for_the_agents_of_its_copies_and_takes_new_skills() {
    let repo = Repo::new();
    repo.config("[[copies]]\nfrom = 'src'\nto = '.agents/skills'").skill("src/demo");
    repo.expect("", &["src/demo/SKILL.md:1 error stale-copy"]);
    repo.expect("--fix", &[]);
    repo.run("new tidy");
    assert!(repo.path("src/tidy/SKILL.md").exists() && !repo.path(".agents/skills/tidy").exists());
}

#[test]
fn a_stale_copy_is_no_clash_of_names() {
    let repo = Repo::new();
    repo.config("[[copies]]\nfrom = '.claude/skills'\nto = '.agents/skills'").skill(".claude/skills/demo");
    repo.write(".agents/skills/demo/SKILL.md", body("Old."));
    assert_eq!(repo.finding("--target agents").rule, "stale-copy");
}

#[test]
fn a_refresh_that_would_break_the_copy_is_held_back() {
    let repo = repo();
    repo.broken("skills/demo");
    assert_has(&repo.run("--select stale-copy --fix").exits(1).both_streams(), &["held back"]);
    assert_eq!(repo.read(COPY), body("One.\n\nTwo.\n"));
}

#[test]
fn a_narrowed_run_finds_and_refreshes_the_copy_of_a_changed_source() {
    for args in ["--changed-since HEAD", "--pre-commit skills/demo/SKILL.md", "skills/demo", "codex", "--exclude codex"]
    {
        let repo = repo();
        repo.write(DEMO, body("New.")).git(&["add", "--all"]);
        assert_eq!(repo.finding(args).rule, "stale-copy", "{args}");
        repo.expect(&format!("--fix {args}"), &[]);
        assert_eq!(repo.read(COPY), body("New."), "{args}");
    }
}

#[test]
fn a_narrowed_run_leaves_an_old_difference_alone() {
    let repo = repo();
    repo.write(DEMO, body("New.")).commit().write("notes.txt", "").git(&["add", "--all"]);
    repo.expect("--fix --changed-since HEAD", &[]);
    repo.expect("--fix --pre-commit notes.txt", &[]);
    assert_eq!(repo.read(COPY), body("One.\n\nTwo.\n"));
}

#[test]
fn the_hook_fails_until_a_new_copy_is_staged_and_spares_an_untracked_file() {
    let (repo, hook) = (repo(), "--fix --pre-commit skills/tidy/SKILL.md");
    repo.skill("skills/tidy").git(&["add", "--all"]);
    for _ in 0..2 {
        assert_has(&repo.finding(hook).help, &["git add"]);
        assert_eq!(repo.read("codex/skills/tidy/SKILL.md"), skill("tidy"));
    }
    repo.write("codex/skills/tidy/SKILL.md", "Mine.");
    assert_has(&repo.finding(hook).help, &["not committed"]);
    assert_eq!(repo.read("codex/skills/tidy/SKILL.md"), "Mine.");
    repo.skill("codex/skills/tidy").git(&["add", "--all"]);
    repo.expect(&format!("{hook} codex/skills/tidy/SKILL.md"), &[]);
}

#[test]
fn a_baseline_accepts_one_difference_and_no_later_one() {
    let repo = repo();
    repo.write(DEMO, body("New.")).run("--write-baseline").exits(0);
    repo.expect("--fix", &[]);
    assert_ne!(repo.read(COPY), repo.read(DEMO));
    assert_eq!(repo.write(DEMO, body("Newer.")).finding("").rule, "stale-copy");
}

fn is_refused(tables: &[(&str, &str)], words: &[&str]) {
    let repo = Repo::new();
    let config: String =
        tables.iter().map(|(from, to)| format!("[[copies]]\nfrom = '{from}'\nto = '{to}'\n")).collect();
    repo.skill("skills/demo").skill("more/tidy").write("file", "").config(&config);
    #[cfg(unix)]
    repo.link("out", "..").link("same", "skills");
    repo.commit().run("--fix --unsafe-fixes").refuses(&[&["skillcomb.toml:"], words].concat());
    repo.git(&["add", "--all"]);
    repo.git(&["diff", "--cached", "--exit-code"]);
}

cases! { is_refused:
    a_copy_onto_itself(&[("skills", "./skills/")], &[":3:", "overlap"]);
    a_copy_inside_its_source(&[("skills", "skills/copies")], &["overlap"]);
    a_copy_around_its_source(&[("skills", ".")], &["overlap"]);
    two_copies_in_one_place(&[("skills", "a"), ("more", "a/b")], &[":6:", "the `to` of another table"]);
    a_loop(&[("skills", "more"), ("more", "skills")], &["loop"]);
    a_copy_of_a_copy(&[("skills", "more"), ("more", "third")], &["from the original"]);
    a_copy_outside(&[("skills", "../elsewhere")], &["leaves the repository"]);
    a_source_outside(&[("/", "copies")], &[":2:", "leaves the repository"]);
    a_copy_in_git(&[("skills", ".git/hooks")], &["`.git`"]);
    a_misspelt_source(&[("skils", "more")], &["does not exist"]);
    a_copy_below_a_file(&[("skills", "file/skills")], &["not a folder"]);
}

#[cfg(unix)]
cases! { is_refused:
    a_symlink_that_leads_outside(&[("skills", "out/copies")], &["leaves the repository"]);
    a_symlink_to_the_source(&[("skills", "same")], &["overlap"]);
}

#[test]
fn init_declares_identical_copies_and_only_suggests_others() {
    let repo = Repo::new();
    for folder in ["skills", "providers/codex/skills", ".cursor/skills"] {
        repo.skill(&format!("{folder}/demo")).skill(&format!("{folder}/tidy"));
    }
    repo.skill("plugins/one/skills/tidy").write(".cursor/skills/demo/extra.txt", "").run("init").exits(0);
    let declared = [
        "\n[[copies]]\nfrom = \"skills\"\nto = \"providers/codex/skills\"\n",
        "\n[[copies]]\nfrom = \"skills/tidy\"\nto = \"plugins/one/skills/tidy\"\n",
        "\n# from = \"skills\"\n# to = \".cursor/skills\"\n",
    ];
    assert_has(&repo.read("skillcomb.toml"), &declared);
    repo.expect("--select stale-copy", &[]);
}
