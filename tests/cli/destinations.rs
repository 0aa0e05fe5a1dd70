//! An output never replaces an input.

use crate::support::*;

fn fixable() -> Repo {
    Repo::demo(described("Plans: trips"))
}

#[test]
fn no_file_that_is_read_is_replaced_and_nothing_is_fixed() {
    let files = [
        ("skills/demo/references/a.md", "## skillcomb\n\nHow we lint.\n"),
        ("skills/demo/scripts/__init__.py", ""),
        ("skills/demo/assets/list.json", "[]\n"),
        ("skills/demo/assets/a.patch", "--- a/x\n"),
        (".claude/agents/scout.md", "Scout."),
        ("commands/go.md", ""),
        ("docs/page.md", "A page."),
        ("README.md", ""),
        (".claude-plugin/plugin.json", r#"{"name": "kit", "hooks": "./cfg/h.json"}"#),
        ("cfg/h.json", r#"{"hooks": {}}"#),
        (".mcp.json", "{}"),
        ("skillcomb.toml", ""),
        (".gitignore", ""),
        ("../elsewhere/SKILL.md", "Another skill."),
        ("../elsewhere/data.csv", "a,b"),
    ];
    let repo = fixable();
    for (path, text) in files {
        repo.write(path, text);
    }
    for path in files.map(|(path, _)| path).into_iter().chain([DEMO, ".git/HEAD", ".git/config"]) {
        let before = repo.read(path);
        for flag in ["--output", "--sarif"] {
            repo.run(&format!("--target agents --fix {flag} {path}")).refuses(&[path, flag]);
        }
        assert_eq!(repo.read(path), before);
    }
    assert_eq!(repo.read(DEMO), described("Plans: trips"));
}

#[test]
fn no_output_becomes_an_input() {
    let repo = fixable();
    for path in ["skills/new/SKILL.md", "skillcomb.toml", ".gitignore", ".git/shallow", "hooks/hooks.json"] {
        for flag in ["--output", "--sarif", "--write-baseline --baseline"] {
            repo.run(&format!("{flag} {path}")).refuses(&[path]);
        }
        assert!(!repo.path(path).exists());
    }
    repo.run("--output .skillcomb-baseline.json").refuses(&["will not replace"]);
    repo.write("../own.toml", "").run("--config ../own.toml --output ../own.toml").refuses(&["will not replace"]);
}

#[cfg(unix)]
#[test]
fn no_spelling_gets_past() {
    let (repo, page) = (fixable(), "skills/demo/a.txt");
    repo.write(page, "Kept.").link("../door", "repo/skills").link("alias", "skills/demo");
    std::fs::hard_link(repo.path(page), repo.path("../hard")).unwrap();
    for path in ["absent/../skills/demo/a.txt", "../door/demo/a.txt", "alias/a.txt", "alias/../demo/a.txt", "../hard"] {
        repo.run(&format!("--output {path}")).refuses(&["not a report"]);
    }
    assert_eq!(repo.read(page), "Kept.");
}

#[test]
fn two_outputs_may_not_share_a_file() {
    let repo = fixable();
    repo.run("--output out --sarif ./absent/../out").refuses(&["same file"]);
    repo.run("--write-baseline --baseline out --output out").refuses(&["will not replace"]);
    assert!(!repo.path("out").exists());
}

#[test]
fn every_report_can_be_written_over() {
    let formats = FORMATS.iter().map(|format| format!("--format {format}"));
    let statistics = ["text", "concise", "json", "markdown"].map(|format| format!("--statistics --format {format}"));
    let reports: Vec<_> = formats.chain(statistics).chain(["--diff".to_owned()]).collect();
    let (clean, warned) = (Repo::demo(skill("demo")), Repo::demo(body("[a](#gone)")));
    let runs =
        [(&clean, "--target agents"), (&clean, ""), (&warned, "--target agents"), (&fixable(), "--target agents")];
    for (repo, targets) in runs.into_iter().chain([(&Repo::new(), "")]) {
        for args in reports.iter().chain(&reports[..1]) {
            let run = repo.run(&format!("{targets} {args} --output report"));
            assert!(!run.stderr.contains("cannot write"), "before {args}: {}", repo.read("report"));
        }
    }
    clean.write("../notes.txt", "Nothing reads this.").run("--target agents --output ../notes.txt").exits(0);
}

#[cfg(unix)]
#[test]
fn a_log_behind_standard_output_keeps_its_lines() {
    let repo = fixable();
    let log = std::fs::File::options().append(true).open(repo.write("log", "Earlier.\n").path("log")).unwrap();
    Run::of(repo.command("--target agents --output /dev/stdout").stdout(log)).exits(1);
    assert_has(&repo.read("log"), &["Earlier.\n", "unquoted-colon"]);
}
