//! A table of the published skills, between two markers in a Markdown file.

use crate::support::*;

const OPENING: &str = "<!-- skillcomb: catalogue -->\n";
const CLOSING: &str = "<!-- skillcomb: end -->\n";
const HEAD: &str = "| Skill | Description |\n| --- | --- |\n";

fn page(inside: &str) -> String {
    format!("# Kit\n\n{OPENING}{inside}{CLOSING}\nMore.\n")
}

fn row(name: &str, folder: &str) -> String {
    format!("| [{name}]({folder}/{name}/SKILL.md) | Plans a trip. Use before booking. |\n")
}

/// One skill, and a committed README that lists it.
fn repo() -> Repo {
    let repo = Repo::new();
    repo.config("targets = [\"agents\"]").skill("skills/demo").write("README.md", page("")).expect("--fix", &[]);
    repo.commit();
    repo
}

#[test]
fn only_what_lies_between_the_markers_is_rewritten_in_the_files_own_form() {
    let forms: [fn(String) -> String; 2] = [|text| text, |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))];
    for saved in forms {
        let repo = repo();
        repo.skill(".claude/skills/ours").skill("tests/fixtures/sample").write("docs/all.md", saved(page("Old.\n")));
        repo.expect("", &["docs/all.md:3 error stale-catalogue"]);
        repo.expect("--fix", &[]);
        assert_eq!(repo.read("docs/all.md"), saved(page(&format!("\n{HEAD}{}\n", row("demo", "../skills")))));
        repo.write("docs/all.md", saved(format!("{OPENING}{CLOSING}")))
            .expect("", &["docs/all.md:1 error stale-catalogue"]);
    }
}

#[test]
fn the_message_names_what_has_changed() {
    let repo = repo();
    repo.skill("skills/old").expect("--fix", &[]);
    std::fs::remove_dir_all(repo.path("skills/old")).unwrap();
    repo.skill("skills/new").write(DEMO, described("Sorts notes."));
    assert_has(&repo.finding("").message, &["lacks `new`", "still lists `old`", "an old row for `demo`"]);
}

#[test]
fn skills_are_grouped_by_plugin_and_a_plugins_own_page_lists_only_its_own() {
    let repo = repo();
    let entries = r#"[{"name": "b", "source": "./plugins/b"}, {"name": "a", "source": "./plugins/a"}]"#;
    repo.write(
        ".claude-plugin/marketplace.json",
        format!(r#"{{"name": "m", "owner": {{"name": "o"}}, "plugins": {entries}}}"#),
    );
    repo.skill("plugins/a/skills/two").skill("plugins/a/skills/one").skill("plugins/b/skills/three");
    repo.write("plugins/b/README.md", page("")).expect("--select stale-catalogue --fix", &[]);
    let a = row("one", "plugins/a/skills") + &row("two", "plugins/a/skills");
    let (b, other) = (row("three", "plugins/b/skills"), row("demo", "skills"));
    let all = format!("\n### a\n\n{HEAD}{a}\n### b\n\n{HEAD}{b}\n### Other skills\n\n{HEAD}{other}\n");
    assert_eq!(repo.read("README.md"), page(&all));
    assert_eq!(repo.read("plugins/b/README.md"), page(&format!("\n{HEAD}{}\n", row("three", "skills"))));
}

#[test]
fn a_declared_copy_is_listed_as_its_source() {
    let repo = repo();
    repo.config("targets = [\"agents\"]\n[[copies]]\nfrom = \"skills\"\nto = \"kit/skills\"");
    repo.write("kit/.codex-plugin/plugin.json", r#"{"name": "kit"}"#).expect("--fix", &[]);
    assert_eq!(repo.read("README.md"), page(&format!("\n{HEAD}{}\n", row("demo", "skills"))));
}

#[test]
fn skills_that_only_an_installers_search_finds_are_listed() {
    let repo = Repo::new();
    repo.skill("demo").write("README.md", page("")).expect("--target agents --fix", &[]);
    assert_has(&repo.read("README.md"), &["[demo](demo/SKILL.md)"]);
}

#[test]
fn a_description_stays_text() {
    let (repo, token) = (repo(), format!("ghp_{}", noise(36)));
    repo.write(DEMO, described(&format!("|\n  a | <b> [c](https://example.com) me@example.com {token}\n  {CLOSING}")));
    repo.expect("--select stale-catalogue,catalogue-marker --fix", &[]);
    let written = repo.read("README.md");
    assert_has(
        &written,
        &[r"| a \| &lt;b&gt; \[c\](https\://example.com) me@<!-- -->example.com ", "&lt;!-- skillcomb"],
    );
    assert_lacks(&written, &[&token]);
}

#[test]
fn a_formatters_padding_is_no_difference() {
    let table = "| Skill   | Description |\n| ------- | :---- |\n| [demo](skills/demo/SKILL.md)  | Plans a trip. Use before booking.  |\n";
    repo().write("README.md", page(table)).expect("", &[]);
}

#[test]
fn markers_in_code_or_in_an_ignored_or_excluded_file_are_none() {
    let repo = repo();
    repo.write("a.md", format!("```\n{OPENING}{CLOSING}```\n\n`{}`\n\n    {OPENING}", CLOSING.trim()));
    repo.write(".gitignore", "b.md").write("b.md", OPENING).write("c.md", OPENING);
    repo.config("targets = [\"agents\"]\nexclude = [\"c.md\"]").expect("", &[]);
}

#[test]
fn a_skills_own_files_can_hold_one() {
    let repo = repo();
    repo.write(DEMO, body(&page(""))).write("skills/demo/all.md", page(""));
    repo.expect("--select stale-catalogue --fix", &[]);
    assert_has(&(repo.read(DEMO) + &repo.read("skills/demo/all.md")), &["[demo](SKILL.md)"]);
    repo.commit().skill("skills/tidy").git(&["add", "--all"]);
    assert_eq!(repo.findings("--select stale-catalogue --pre-commit skills/tidy/SKILL.md").len(), 3);
}

fn is_refused(text: &str, line: usize, words: &str) {
    let (repo, text) = (repo(), format!("{}{text}", page("Old.\n")));
    let finding = repo.write("README.md", &text).finding("--fix --unsafe-fixes");
    assert_eq!((finding.label().as_str(), finding.line), ("error catalogue-marker", 7 + line));
    assert_has(&finding.message, &[words]);
    assert_eq!(repo.read("README.md"), text);
}

cases! { is_refused:
    an_opening_alone(OPENING, 1, "never closed");
    a_closing_alone(CLOSING, 1, "closes none");
    nested_markers(&[OPENING, OPENING, CLOSING, CLOSING].concat(), 2, "inside another");
    a_marker_after_text(&format!("See {OPENING}{CLOSING}"), 1, "shares its line");
    too_many_pairs(&[OPENING, CLOSING].concat().repeat(16), 31, "more than 16");
}

#[test]
fn a_narrowed_run_rewrites_the_catalogue_for_a_changed_skill() {
    for args in ["--changed-since HEAD", "--pre-commit skills/demo/SKILL.md"] {
        let repo = repo();
        repo.write(DEMO, described("Sorts notes.")).git(&["add", "--all"]);
        repo.expect(args, &["README.md:3 error stale-catalogue"]);
        repo.expect(&format!("--fix {args}"), &[]);
        assert_has(&repo.read("README.md"), &["| Sorts notes. |"]);
    }
}

#[test]
fn a_run_on_some_skills_does_not_shorten_the_catalogue() {
    let repo = repo();
    repo.skill("skills/tidy").expect("--fix", &[]);
    assert_has(&repo.run("--fix --exclude tidy").exits(0).both_streams(), &["whole repository"]);
    repo.expect("--fix skills/demo README.md", &[]);
    assert_has(&repo.read("README.md"), &["[tidy]"]);
}

#[test]
fn a_baseline_accepts_one_difference_and_no_later_one() {
    let repo = repo();
    repo.skill("skills/tidy").run("--write-baseline").exits(0);
    repo.expect("", &[]);
    repo.skill("skills/sort").expect("", &["README.md:3 error stale-catalogue"]);
}
