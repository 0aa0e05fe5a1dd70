//! Which files are checked, and the exit status.

use std::process::Stdio;

use crate::support::*;

#[test]
fn hidden_folders_are_searched_but_not_git_data() {
    Repo::new().broken(".hidden/a").broken(".git/b").broken("c/d/e").expect_in("", &[".hidden/a", "c/d/e"]);
}

#[test]
fn every_spelling_of_the_file_name_is_found() {
    let repo = Repo::new();
    repo.write("one/Skill.md", skill("one")).write("two/SKILL.MD", skill("two")).write("six/SKILL.md.bak", "");
    repo.expect("--target agents", &["one/Skill.md:1 error file-name-case", "two/SKILL.MD:1 error file-name-case"]);
}

#[test]
fn gitignore_files_count_with_or_without_git() {
    for repo in [Repo::new(), Repo::without_git()] {
        repo.write(".gitignore", "build/\n").write("src/.gitignore", "*\n!kept\n!kept/*\n");
        repo.broken("build/a").broken("src/build").broken("src/gone").broken("src/kept");
        repo.expect_in("", &["src/kept"]);
        repo.expect_in("--no-ignore", &["build/a", "src/build", "src/gone", "src/kept"]);
    }
}

#[test]
fn a_gitignore_above_the_path_counts_within_the_repository() {
    let repo = Repo::new();
    repo.write(".gitignore", "gone\n").write("../.gitignore", "*\n").broken("src/gone").broken("src/kept");
    repo.expect_in("src", &["src/kept"]);
}

#[test]
fn personal_ignore_files_do_not_count() {
    let repo = Repo::new();
    repo.write("../.config/git/ignore", "a\n").write(".git/info/exclude", "b\n").write(".ignore", "c\n");
    repo.broken("a").broken("b").broken("c").expect_in("", &["a", "b", "c"]);
}

#[test]
fn a_tracked_file_is_checked_though_ignored() {
    let repo = Repo::new();
    repo.broken("out/tracked").write("src/tracked/SKILL.md", "Another body.").commit();
    repo.write(".gitignore", "out/\nSKILL.md\n").broken("out/untracked");
    repo.expect_in("", &["out/tracked", "src/tracked"]);
    repo.expect_in("src", &["src/tracked"]);
    repo.expect_in("--exclude out", &["src/tracked"]);
}

#[test]
fn an_ignored_path_is_checked_when_it_is_named() {
    Repo::new().write(".gitignore", "out/\n").broken("out/a").expect_in("out/a/SKILL.md", &["out/a"]);
}

#[test]
fn overlapping_paths_list_nothing_twice() {
    let run = Repo::new().broken("s/a").broken("s/b").check(". s s/a s/a/SKILL.md ./s/b/../a");
    assert_eq!((run.skills(), run.findings().len()), (2, 2));
}

#[test]
fn another_file_of_a_skill_means_that_skill() {
    Repo::new().broken("a").broken("b").write("a/scripts/run.sh", "").expect_in("a/scripts/run.sh", &["a"]);
}

#[test]
fn excludes_spare_a_named_path_unless_forced() {
    let repo = Repo::new();
    repo.broken("vendor/x/a").broken("src/b");
    for glob in ["vendor", "vendor/", "vendor/**", "**/x/*/SKILL.md"] {
        repo.expect_in(&format!("--exclude {glob}"), &["src/b"]);
    }
    repo.expect_in("--exclude vendor vendor/x/a/SKILL.md", &["vendor/x/a"]);
    repo.expect_in("--exclude vendor --force-exclude vendor/x/a/SKILL.md vendor/x src", &["src/b"]);
}

#[test]
fn fail_on_sets_the_exit_status() {
    let (warned, failed) = (Repo::demo(registry("featured: true")), Repo::demo("Only a body."));
    for (args, codes) in [("", [0, 1]), ("--fail-on warning", [1, 1]), ("--fail-on never", [0, 0])] {
        warned.run(args).exits(codes[0]);
        failed.run(&format!("check {args}")).exits(codes[1]);
    }
}

#[test]
fn finding_no_skill_is_incomplete_unless_allowed() {
    Repo::new().run("").refuses(&["no SKILL.md", "--allow-empty"]);
    assert_eq!(Repo::new().check("--allow-empty").exits(0).skills(), 0);
}

#[test]
fn a_missing_path_is_incomplete_and_the_others_are_checked() {
    let run = Repo::new().broken("a").check("a absent --fail-on never --allow-empty").refuses(&["absent"]);
    assert_eq!(run.findings().len(), 1);
}

#[test]
fn bad_usage_is_incomplete() {
    let repo = Repo::demo(registry(""));
    for args in ["--nonsense", "--format xml", "--threads 0", "--fail-on note", "--exclude [", "--unsafe-fixes"] {
        repo.run(args).refuses(&[args.split(' ').next().unwrap()]);
    }
}

fn many() -> Repo {
    let repo = Repo::new();
    for index in 0..60 {
        let text = header(&format!("name: trip-{}\ndescription: Plans: trips", index % 7)) + "[a](a.md)\n";
        repo.write(format!("group-{}/skills/s{index}/SKILL.md", index % 3), text);
    }
    repo
}

#[test]
fn output_is_the_same_for_any_number_of_threads() {
    let repo = many();
    for format in ["text", "json", "sarif", "github"] {
        let [one, two, more] =
            [1, 2, 7].map(|n| repo.run(&format!("--target agents --format {format} --threads {n}")).exits(1).stdout);
        assert!(one == two && two == more, "{format}");
    }
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let repo = many();
    for (args, code) in [("", 1), ("--format json", 1), ("--fail-on never", 0), ("show .", 0), ("list", 0), ("rule", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(repo.command(args).stdout(Stdio::from(writer))).exits(code).stderr, "", "{args}");
    }
}

#[cfg(unix)]
mod links {
    use super::*;

    #[test]
    fn a_linked_skill_is_checked_once_at_its_real_path() {
        let repo = Repo::new();
        repo.broken("real/demo")
            .link("a/demo", "../real/demo")
            .link("b", "real")
            .link("c/SKILL.md", "../b/demo/SKILL.md");
        for args in ["", "a", "b", "c", "a b real"] {
            repo.expect(args, &["real/demo/SKILL.md:1 error missing-frontmatter"]);
        }
    }

    #[test]
    fn a_dangling_or_looping_skill_file_is_a_finding() {
        let repo = Repo::new();
        repo.link("a/SKILL.md", "absent.md").link("b/SKILL.md", "SKILL.md").link("c/other.md", "absent.md");
        repo.expect("", &["a/SKILL.md:1 error dangling-link", "b/SKILL.md:1 error dangling-link"]);
    }

    #[test]
    fn folder_loops_end() {
        let repo = Repo::new();
        repo.broken("a/demo").link("a/demo/up", "..").link("a/to-b", "../b").link("b/to-a", "../a").link("c", "c");
        repo.link("root", ".").expect("", &["a/demo/SKILL.md:1 error missing-frontmatter"]);
    }

    #[test]
    fn a_link_out_of_the_repository_is_a_warning_and_is_not_read() {
        for repo in [Repo::new(), Repo::without_git()] {
            repo.broken("../outside").link("a/SKILL.md", "../../outside/SKILL.md").link("b", "../outside");
            let labels: Vec<_> = repo.findings("").iter().map(Finding::label).collect();
            assert_eq!(labels, ["warning link-leaves-repository"; 2]);
            assert_lacks(&repo.run("read b").both_streams(), &["Only a body."]);
        }
    }

    #[test]
    fn a_project_or_published_skill_that_is_linked_out_is_an_error_unless_git_ignores_it() {
        for (link, target) in [(".claude/skills/b", "../../../b"), ("skills/b", "../../b")] {
            let repo = Repo::new();
            repo.skill(".claude/skills/a").skill("../b").link(link, target);
            assert_eq!(repo.finding("").label(), "error link-leaves-repository");
            repo.write(".gitignore", "b\n").expect("", &[]);
        }
    }

    #[test]
    fn a_link_out_is_followed_when_it_is_the_path() {
        let repo = Repo::new();
        repo.broken("../outside").link("a/SKILL.md", "../../outside/SKILL.md").link("b", "../outside");
        for path in ["a/SKILL.md", "b"] {
            assert_eq!(repo.finding(path).label(), "error missing-frontmatter");
        }
    }
}

#[test]
fn excludes_spare_a_named_folder() {
    Repo::new().broken("vendor/x/a").expect_in("--exclude vendor vendor/x/a", &["vendor/x/a"]);
}

#[test]
fn braces_in_an_ignore_pattern_are_literal() {
    Repo::new().write(".gitignore", "{a,b}\n").broken("a").broken("{a,b}/c").expect_in("", &["a"]);
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    Repo::new().run("int").refuses(&["skillcomb init"]);
}
