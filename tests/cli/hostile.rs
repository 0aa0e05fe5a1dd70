//! Input from a stranger: each file gets its documented result, and the other skills are still checked.

use std::fs::File;

use crate::support::*;

const WITNESS: &str = "witness/SKILL.md";

/// The findings for `targets`, less that of a broken skill which proves that the run went on.
#[track_caller]
fn survived(repo: &Repo, targets: &str) -> Vec<Finding> {
    let mut findings = repo.broken("witness").check(&format!("--target {targets}")).exits(1).findings();
    assert_eq!(findings.pop().unwrap().path, WITNESS);
    findings
}

fn gives(content: impl AsRef<[u8]>, labels: &[&str]) {
    let findings = survived(&Repo::demo(content), "agents");
    assert_eq!(findings.iter().map(Finding::label).collect::<Vec<_>>(), labels, "{findings:#?}");
}

fn alias_bomb() -> String {
    let level = |n: usize| format!("k{n}: &k{n} [{}]\n", vec![format!("*k{}", n - 1); 9].join(", "));
    extra(&format!("k0: &k0 x\n{}", (1..12).map(level).collect::<String>()))
}

cases! { gives:
    an_alias_bomb_is_too_large(alias_bomb(), &["error too-large"]);
    deep_brackets_are_too_large(
        extra(&format!("k: {}{}", "[".repeat(20_000), "]".repeat(20_000))), &["error too-large"]);
    deep_indentation_is_too_large(
        extra(&(0..100).map(|n| " ".repeat(n) + "k:\n").collect::<String>()), &["error too-large"]);
    deep_block_lists_are_too_large(extra(&format!("k:\n  {}x", "- ".repeat(20_000))), &["error too-large"]);
    a_hundred_thousand_keys_are_too_large(
        extra(&(0..100_000).map(|n| format!("k{n}: v\n")).collect::<String>()), &["error too-large"]);
    many_keys_under_the_limit_pass(extra(&(0..3000).map(|n| format!("k{n}: v\n")).collect::<String>()), &[]);
    many_brackets_in_the_body_pass(body(&("[".repeat(50_000) + &"](".repeat(50_000))), &[]);
    deep_quotes_in_the_body_pass(body(&(">".repeat(20_000) + " [a](#a)\n\nA\n=")), &[]);
    utf16_is_one_error(
        format!("\u{feff}{}", skill("demo")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        &["error invalid-utf8"]);
    a_cut_character_at_the_end_is_one_error([skill("demo").as_bytes(), b"\xe6\x97"].concat(), &["error invalid-utf8"]);
    a_file_of_nuls_has_no_header([0; 4096], &["error missing-frontmatter"]);
    a_nul_in_the_header_is_one_error(described("Plans\0trips"), &["error invalid-yaml"]);
}

#[test]
fn a_file_over_the_limit_is_an_error_for_every_target() {
    for (bytes, targets) in [((8 << 20) + 1, "strict"), (1 << 30, "codex")] {
        let repo = Repo::demo(skill("demo"));
        File::options().write(true).open(repo.path(DEMO)).unwrap().set_len(bytes).unwrap();
        assert_eq!(survived(&repo, targets).iter().map(Finding::label).collect::<Vec<_>>(), ["error too-large"]);
    }
}

#[test]
fn a_long_line_is_located_exactly_and_shown_in_part() {
    let repo = Repo::demo(body(&format!("{} [a](a.md) {0}", "é".repeat(200_000))));
    assert_eq!(survived(&repo, "codex")[0].column, 200_006);
    let stdout = repo.run("--target codex").stdout;
    assert_has(&stdout, &["[a](a.md)"]);
    assert!(stdout.len() < 4000, "{}", stdout.len());
}

#[test]
fn findings_past_a_hundred_are_counted() {
    let links: String = (0..5000).map(|n| format!("[a](a{n}.md) ")).collect();
    let findings = survived(&Repo::demo(body(&links)), "agents");
    assert_eq!(findings.len(), 100);
    assert_has(&findings[99].message, &["4900 more"]);
}

#[test]
fn many_namesakes_make_one_finding_each() {
    let repo = Repo::new();
    (0..300).for_each(|n| _ = repo.write(format!("skills/s{n}/SKILL.md"), skill("demo") + &n.to_string()));
    assert_eq!(survived(&repo, "copilot").iter().filter(|finding| finding.rule == "duplicate-name").count(), 299);
}

#[test]
fn scraps_of_a_header_get_a_verdict_from_every_command() {
    let scraps =
        ["", "-", "---", "---\n", "---\n---", "\u{feff}", "---\n:\n---", "---\n- a\n---", "---\n\"", "---\n? [\n---"];
    let repo = Repo::new();
    scraps.iter().enumerate().for_each(|(n, scrap)| _ = repo.write(format!("s{n}/SKILL.md"), scrap));
    for targets in ["strict", "agents", "skills-ref", "claude-upload"] {
        let errors =
            repo.findings(&format!("--target {targets}")).into_iter().filter(|found| found.severity == "error");
        let paths: std::collections::BTreeSet<_> = errors.map(|finding| finding.path).collect();
        assert_eq!(paths.len(), scraps.len(), "{targets}: {paths:?}");
    }
    for (args, code) in [("", 1), ("--target agents --diff --unsafe-fixes", 1), ("show .", 0), ("list", 0)] {
        repo.run(args).exits(code);
    }
}

#[test]
fn pathological_globs_are_findings() {
    let globs = format!("globs:\n  - \"{}b\"\n  - \"{}a{}\"", "*a".repeat(200), "{".repeat(400), "}".repeat(400));
    let repo = Repo::demo(extra(&globs));
    repo.write("a".repeat(100), "").expect(
        "--target forgiving",
        &["skills/demo/SKILL.md:5 warning unmatched-glob", "skills/demo/SKILL.md:6 error invalid-glob"],
    );
    assert_eq!(repo.run("match aaaa").exits(0).stdout, "");
}

#[test]
fn pathological_patterns_are_matched_or_refused() {
    let repo = Repo::demo(described(&format!("{}!", "a".repeat(1000))));
    repo.config("house.patterns.description = '^(a+)+$'");
    assert_eq!(repo.finding("--target agents").label(), "error value-pattern");
    repo.config("house.patterns.name = '((a{999}){999}){999}'").run("").refuses(&["skillcomb.toml:1:", "too large"]);
}

#[test]
fn a_reference_is_never_an_option_of_git() {
    let repo = Repo::demo(registry(""));
    repo.commit();
    for flag in ["--changed-since", "--prefer-changed"] {
        repo.run(&format!("{flag}=--output=written")).refuses(&["dash"]);
    }
    assert!(!repo.path("written").exists());
}

#[test]
fn a_config_cannot_send_the_baseline_out_of_the_repository() {
    let repo = Repo::demo("Only a body.");
    repo.config("baseline = '../written'").run("--write-baseline").refuses(&["outside"]);
    assert!(!repo.path("../written").exists());
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_fifo_is_never_opened() {
        let repo = Repo::new();
        repo.write("a/README.md", "").link("b/SKILL.md", "../pipe");
        Run::of(Command::new("mkfifo").args(["a/SKILL.md", "pipe"].map(|path| repo.path(path)))).exits(0);
        assert_eq!(survived(&repo, "agents").iter().map(Finding::label).collect::<Vec<_>>(), ["error not-a-file"; 2]);
        for args in ["show .", "list"] {
            assert_has(&repo.run(args).stdout, &["witness"]);
        }
        repo.run("--config pipe").refuses(&["pipe"]);
        repo.run("--baseline pipe").refuses(&["pipe"]);
    }

    #[test]
    fn what_cannot_be_read_makes_the_run_incomplete() {
        let repo = Repo::demo(skill("demo"));
        repo.skill("locked/inner").broken("witness").chmod(DEMO, 0o000).chmod("locked", 0o000);
        let run = repo.run_unprivileged("--target agents --format json");
        repo.chmod("locked", 0o700);
        assert_eq!(run.refuses(&[DEMO, "locked"]).findings()[0].path, WITNESS);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_skill_a_thousand_folders_deep_is_checked() {
        let repo = Repo::new();
        let findings = survived(repo.broken(&"d/".repeat(1000)), "agents");
        assert_eq!(findings.iter().map(|finding| finding.path.matches('/').count()).collect::<Vec<_>>(), [1000]);
        // Removing the tree at once would take a file descriptor for each level.
        fs::remove_file(repo.path(&findings[0].path)).unwrap();
        (1..=1000).rev().for_each(|depth| fs::remove_dir(repo.path("d/".repeat(depth))).unwrap());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_name_need_not_be_utf8() {
        use std::os::unix::ffi::OsStrExt;
        let repo = Repo::new();
        repo.write(std::ffi::OsStr::from_bytes(b"a\xff/SKILL.md"), "Only a body.");
        for format in FORMATS {
            assert_has(&repo.run(&format!("--format {format}")).exits(1).stdout, &["/SKILL.md"]);
        }
        assert_has(&repo.run("--format sarif").stdout, &["a%FF/SKILL.md"]);
    }

    #[test]
    fn nothing_is_written_through_a_planted_link() {
        let repo = Repo::demo("Only a body.");
        repo.write("../outside/kept", "Kept.").link("report", "../outside/kept").link("out", "../outside");
        repo.link("fresh", "../outside/new");
        for path in ["report", "fresh", "out/kept", "out/new"] {
            for args in ["--output", "--sarif", "--write-baseline --baseline"] {
                repo.run(&format!("{args} {path}")).refuses(&[path, "link"]);
            }
        }
        repo.link(".skillcomb-baseline.json", "../outside/new").run("--write-baseline").refuses(&["link"]);
        repo.link("skillcomb.toml", "../outside/new").run("init").exits(2);
        assert_eq!((repo.read("../outside/kept"), repo.path("../outside/new").exists()), ("Kept.".into(), false));
    }

    #[test]
    fn a_planted_config_link_shows_nothing_of_its_file() {
        let repo = Repo::demo(registry(""));
        repo.write("../private", "personal = 1").link("skillcomb.toml", "../private");
        assert_lacks(&repo.run("").refuses(&["skillcomb.toml"]).stderr, &["personal"]);
    }

    #[test]
    fn a_link_in_the_body_shows_nothing_outside_the_repository() {
        let repo = Repo::demo(body("[a](../../../private/note.md) [b](out/note.md)"));
        repo.write("../private/notes.md", "").link("skills/demo/out", "../../../private");
        assert_lacks(&repo.run("--target agents").exits(1).stdout, &["notes.md"]);
    }

    #[test]
    fn no_program_that_the_repository_names_is_run() {
        let repo = Repo::demo(registry(""));
        repo.write(".gitattributes", "*.md diff=spy\n").broken("out/a").commit().write(".gitignore", "out\n");
        let spy = repo.write("spy", "#!/bin/sh\ntouch ../ran\n").chmod("spy", 0o755).path("spy");
        for key in ["core.fsmonitor", "diff.external", "diff.spy.textconv"] {
            repo.git(&["config", key, spy.to_str().unwrap()]);
        }
        repo.write(DEMO, registry("status: new")).expect_in("--changed-since HEAD", &["skills/demo"]);
        assert!(!repo.path("../ran").exists());
    }
}
