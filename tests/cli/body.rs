//! Rules for the body: references, structure and budgets.

use crate::support::*;

fn bundle() -> Repo {
    let repo = Repo::new();
    for file in ["fares.md", "docs/rail pass.md", "docs/été.md", "../other/notes.md"] {
        repo.write(format!("skills/demo/{file}"), "# Rail");
    }
    repo
}

fn finds(marked: &str, rule: &str, words: &[&str]) {
    let findings = lint_in(&bundle(), DEMO, "--target agents", body(marked), &[&format!("warning {rule}")]);
    assert_has(&findings[0].advice(), words);
}

cases! { finds:
    a_missing_file_with_the_nearest_name("See [it](«fare.md»).", "broken-link", &["`fares.md`"]);
    a_missing_folder_with_the_nearest_name("See [it](«doc/été.md»).", "broken-link", &["`docs/été.md`"]);
    a_missing_image("旅 ![map](«map.png» \"Map\")", "broken-link", &["map.png"]);
    a_missing_file_in_a_definition("See [it][1].\n\n[1]: «gone.md»", "broken-link", &["gone.md"]);
    a_missing_file_behind_a_prefix("[it](«${CLAUDE_SKILL_DIR}/gone.md»)", "broken-link", &["gone.md"]);
    a_missing_file_with_an_anchor("[it](«gone.md#top)", "broken-link", &["gone.md"]);
    a_missing_file_in_a_table("| a |\n|---|\n| [it](«gone.md») |", "broken-link", &["gone.md"]);
    a_folder_in_the_wrong_case("[it](«Docs/été.md»)", "link-case", &["docs/été.md"]);
    a_code_block_that_is_never_closed("Run:\n\n«```sh\nplan", "unclosed-code-fence", &[]);
    a_code_block_closed_by_a_shorter_fence("«````\nplan\n```", "unclosed-code-fence", &[]);
    a_linux_home_folder_once("Run «/home/mkowalski»/a and /home/mkowalski/b", "home-path", &[]);
    a_windows_home_folder(r"Open «C:\Users\mkowalski»\plan.txt", "home-path", &[]);
}

fn quiet(text: &str) {
    lint_in(&bundle(), DEMO, "--target agents", body(text), &[]);
}

cases! { quiet:
    links_that_resolve_pass("[a](fares.md) [b](./docs/) [c](docs/../fares.md) [d](../other/notes.md)");
    anchors_and_queries_are_understood("[a](#top) [b](fares.md#rail) [c](fares.md?plain=1)");
    encodings_are_understood("[a](docs/rail%20pass.md) [b](<docs/rail pass.md>) [c](docs/%C3%A9t%C3%A9.md)");
    prefixes_are_understood("[a](${CLAUDE_SKILL_DIR}/fares.md) [b]({baseDir}/fares.md)");
    urls_are_not_files("[a](https://example.com/a.md) [b](mailto:a@example.com) [c](//example.com/a.md)");
    links_in_code_are_left_alone("`[a](a.md)`\n\n```\n[b](b.md)\n```\n\n    [c](c.md)\n\n<!-- [d](d.md) -->");
    placeholders_are_left_alone("[a](url) [b](path/to/file.md) [c]({{page}}.md) [d]($OUT/a.md) [e](...)");
    project_paths_in_backticks_are_left_alone("Edit `src/main.rs` and `package.json`.");
    a_file_to_be_created_is_not_missing("Create `references/log.md` as you go.");
    closed_and_nested_code_blocks_pass("````md\n```sh\nplan\n```\n````\n\n- item\n  ~~~\n  plan\n  ~~~");
    shared_home_folders_pass("/Users/you/a /home/runner/b /home/$USER/c ~/d https://example.com/home/mkowalski/e");
    taste_is_not_checked(&"TODO: maybe do stuff, I think\n".repeat(900));
}

#[test]
fn body_rules_run_for_strict_too() {
    lint("strict", registry("") + "[a](«gone.md»)\n", &["warning broken-link"]);
}

#[test]
fn an_empty_body_is_a_warning() {
    for text in [body(" \n"), body("").trim_end().to_owned()] {
        assert_eq!(Repo::demo(text).finding("--target agents").label(), "warning empty-body");
    }
}

#[test]
fn a_link_to_an_excluded_file_resolves_and_one_to_an_ignored_file_does_if_git_tracks_it() {
    let repo = Repo::demo(body("[a](out/a.md) [b](vendor/b.md)"));
    repo.write(".gitignore", "out\n").write("skills/demo/out/a.md", "").write("skills/demo/vendor/b.md", "");
    repo.expect("--target agents --exclude vendor", &["skills/demo/SKILL.md:5 error undelivered-file"]);
    repo.git(&["add", "--force", "skills/demo/out/a.md"]);
    repo.expect("--target agents --exclude vendor", &[]);
}

#[test]
fn budgets_are_inclusive_and_come_from_the_config() {
    let repo = Repo::demo(body("one\ntwo\nsix"));
    repo.config(
        "targets = ['agents']\nrules = { too-many-lines = 'error', too-many-tokens = 'error' }\n\
         budgets = { lines = 3, tokens = 3 }",
    );
    repo.expect("", &[]);
    let findings = repo.write(DEMO, body("one\ntwo\nsix\nten")).findings("");
    let mut labels: Vec<_> = findings.iter().map(Finding::label).collect();
    labels.sort();
    assert_eq!(labels, ["error too-many-lines", "error too-many-tokens"]);
}

#[test]
fn a_file_that_nothing_mentions_can_be_reported() {
    let repo = Repo::demo(body("Read [this](first.md)."));
    repo.write("skills/demo/first.md", "Then second.md.").write("skills/demo/second.md", "");
    repo.write("skills/demo/LICENSE", "").write("skills/demo/orphan.md", "").expect("--target agents", &[]);
    let finding = repo.config("rules.unmentioned-file = 'warning'").finding("--target agents");
    assert_has(&finding.message, &["orphan.md"]);
}

#[test]
fn substitutions_that_are_meant_pass() {
    let repo = Repo::demo(extra("argument-hint: city") + "Go to $1 for \\$2.80 after !`date`.\n");
    repo.config("rules = { dollar-digit = 'error', bang-backtick = 'error' }").expect("--target claude-code", &[]);
}

#[test]
fn markdown_past_a_limit_gets_one_finding_and_hides_no_credential() {
    let table = format!("{}\n{}\n{}\n", "|a".repeat(500), "|-".repeat(500), "x\n".repeat(500));
    let quote = format!("{}x\n{}", ">".repeat(50_000), "y\n".repeat(50_000));
    let list = "- ".repeat(300) + &"x\n".repeat(200);
    for text in [table.repeat(200), table.replace('\n', "\r"), quote, ">".repeat(50_001), list] {
        let findings =
            Repo::demo(body(&format!("ghp_{} [a](gone.md)\n\n{text}", noise(36)))).findings("--target agents");
        let labels: Vec<_> = findings.iter().map(Finding::label).collect();
        assert_eq!(labels, ["error credential", "warning markdown-too-complex"]);
    }
}

#[test]
fn a_long_full_table_is_within_the_limits() {
    let table = format!("|a|b|c|\n|-|-|-|\n{}|[a](«gone.md»)|", "|1|2|3|\n".repeat(20_000));
    lint("agents", body(&table), &["warning broken-link"]);
}

#[test]
fn a_doubled_backslash_does_not_escape_a_dollar() {
    let repo = Repo::demo(body(r"Costs \$1.50 or \\$1.50."));
    assert_eq!(repo.config("rules.dollar-digit = 'error'").finding("--target claude-code").column, 19);
}

#[test]
fn a_required_heading_may_be_a_pattern() {
    let repo = Repo::demo(body("## When to Use This Skill\nNow."));
    repo.config("house.required-headings = [{ pattern = '^when to Use' }]").expect("--target agents", &[]);
    for wanted in ["'When to Use'", "'When.*'", "{ pattern = '^Use' }"] {
        let finding = repo.config(&format!("house.required-headings = [{wanted}]")).finding("--target agents");
        assert_eq!(finding.label(), "error required-heading");
    }
    repo.config("house.required-headings = [{ pattern = '(' }]").run("").refuses(&["invalid pattern"]);
    repo.config("house.required-headings = [{ regex = 'a' }]").run("").refuses(&["pattern = "]);
}

#[test]
fn too_many_patterns_are_refused() {
    let patterns: String = (0..4097).map(|n| format!("k{n} = 'a'\n")).collect();
    Repo::demo(skill("demo")).config(&format!("[house.patterns]\n{patterns}")).run("").refuses(&["over 4096 patterns"]);
}
