//! Telling a command from a PATH, and the wording of `show` and `list`.

use crate::support::*;

fn suggests(typed: &str, meant: &str) {
    let run = Repo::demo(skill("demo")).run(typed).refuses(&[&format!("did you mean `skillcomb {meant}`")]);
    assert_eq!(run.stdout, "");
}

cases! { suggests:
    a_slip_in_a_command_is_named("shwo skills", "show");
    a_slip_is_named_before_its_options("lsit --root skills", "list");
    a_longer_command_may_have_two_slips("completon bash", "completions");
    another_tools_word_is_translated("lint", "check");
    a_flag_typed_as_a_command_is_named("fix .", "--fix");
    a_command_after_an_option_is_named("--target agents show skills", "show");
}

#[test]
fn a_missing_path_is_never_reported_as_clean() {
    for args in ["frobnicate", "check read", "-- read"] {
        let run = Repo::demo(skill("demo")).run(args).exits(2);
        assert_has(&run.stdout, &["No skill was checked"]);
        assert_lacks(&run.both_streams(), &["no findings", "did you mean"]);
    }
}

#[test]
fn a_folder_named_as_a_command_is_checked_after_check() {
    for name in ["matrix", "changes", "server", "new"] {
        let repo = Repo::new();
        repo.broken(&format!("{name}/demo")).broken("z");
        repo.expect_in(&format!("check {name}"), &[&format!("{name}/demo")]);
        repo.expect_in(&format!("check {name} z --target agents"), &[&format!("{name}/demo"), "z"]);
    }
}

#[test]
fn show_on_many_skills_prints_each_reading_once() {
    let repo = Repo::demo(described("Plans --- trips"));
    let stdout = repo.skill("skills/other").run("show skills --target agents").exits(0).stdout;
    assert_eq!(stdout.matches("other: Plans a trip.").count(), 1, "{stdout}");
    assert_eq!(stdout.matches("demo: Plans --- trips").count(), 1, "{stdout}");
    assert_has(
        &stdout,
        &["skills/other/SKILL.md\n  loads     agents\n", "  misreads  claude-code\n            demo: Plans\n"],
    );
}

#[test]
fn list_says_why_a_description_is_blank() {
    let repo = Repo::demo(described(">-\n  Plans trips."));
    repo.write("bom/SKILL.md", format!("\u{feff}{}", skill("bom"))).write("none/SKILL.md", header("name: none"));
    let stdout = repo.run("list").exits(0).stdout;
    assert_has(&stdout, &["demo  (the forgiving parser cannot read the description, which is a `>-` block)", "a BOM"]);
    assert!(stdout.ends_with("\nnone\n"), "{stdout}");
    let rows = repo.check("list").json();
    assert_eq!((&rows[1]["description"], rows[1]["note"].is_string(), rows[2].get("note")), (&"".into(), true, None));
}

#[test]
fn show_leaves_out_what_the_config_excludes() {
    let repo = Repo::demo(skill("demo"));
    repo.skill("vendor/theirs").config("exclude = ['vendor']");
    assert_lacks(&repo.run("show .").exits(0).stdout, &["theirs"]);
    assert_has(&repo.run("show vendor/theirs").exits(0).stdout, &["theirs"]);
}

#[test]
fn help_is_a_command_unless_a_folder_has_that_name() {
    let repo = Repo::new();
    assert_has(&repo.run("help").exits(0).stdout, &["claude-code", "run `skillcomb init`", "Exit status"]);
    assert_has(&repo.run("help new").exits(0).stdout, &["skillcomb new [OPTIONS] <NAME>"]);
    assert_has(&repo.broken("help/demo").run("help").exits(1).stdout, &["missing-frontmatter"]);
}
