//! The files that ship with a skill.

use crate::support::*;

const ARGS: &str = "--target agents";

fn with_files(text: &str, files: &[(&str, &str)]) -> Repo {
    let repo = Repo::demo(body(text));
    for (name, text) in files {
        repo.write(format!("skills/demo/{name}"), text);
    }
    repo
}

fn token() -> String {
    format!("ghp_{}", noise(36))
}

#[test]
fn every_text_file_is_searched() {
    let conflict = "```\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n```\n";
    let repo =
        with_files("Go.", &[(".env", &token()), ("a.md", conflict), ("a.py", conflict), ("b/c.txt", &in_tags("go"))]);
    let wide: Vec<_> = format!("\u{feff}{}", token()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    repo.write("skills/demo/d.ps1", wide).write("skills/demo/e.txt", [b"caf\xe9\n", token().as_bytes()].concat());
    repo.expect(
        ARGS,
        &[
            "skills/demo/.env:1 error credential",
            "skills/demo/a.py:2 error merge-conflict",
            "skills/demo/b/c.txt:1 error hidden-text",
            "skills/demo/d.ps1:1 error credential",
            "skills/demo/e.txt:2 error credential",
        ],
    );
    assert_lacks(&repo.run(ARGS).both_streams(), &[&noise(36)]);
}

#[test]
fn what_does_not_ship_or_is_not_text_is_not_searched() {
    let token = token();
    let files = [
        ("a.bin", &*format!("\0\x01\0\x02{token}")),
        (".env", &token),
        ("vendor/b", &token),
        ("node_modules/c", &token),
    ];
    let repo = with_files("Go.", &files);
    repo.write(".gitignore", ".env\nnode_modules\n")
        .write("notes.txt", &token)
        .expect("--target agents --exclude vendor", &[]);
}

#[test]
fn a_file_over_the_limit_gets_a_notice_unless_it_is_binary() {
    let repo =
        with_files("Go.", &[("big.txt", &("a\n".repeat(9 << 19) + &token())), ("big.bin", &"\0".repeat(9 << 20))]);
    let run = repo.check(ARGS).exits(1);
    assert_eq!(run.findings()[0].rule, "credential");
    assert_has(&run.stderr, &["big.txt is over 8 MiB"]);
    assert_lacks(&run.stderr, &["big.bin"]);
}

#[test]
fn a_large_bundle_is_searched_whole_and_an_inner_skill_once() {
    let repo = with_files("Go.", &[]);
    for index in 0..100 {
        repo.write(format!("skills/demo/data/{index}.txt"), token());
    }
    repo.skill("skills/demo/inner").write("skills/demo/inner/a.txt", token());
    assert_eq!(repo.findings(ARGS).iter().filter(|finding| finding.rule == "credential").count(), 101);
}

#[test]
#[cfg(unix)]
fn a_file_that_two_skills_link_to_is_reported_once() {
    let repo = with_files("Go.", &[]);
    repo.skill("skills/other").write("shared/a.txt", token()).link("shared/again", ".");
    repo.link("skills/demo/shared", "../../shared").link("skills/other/a.txt", "../../shared/a.txt");
    repo.expect("--target claude-code", &["shared/a.txt:1 error credential"]);
}

#[test]
fn links_are_checked_in_the_markdown_that_is_reached() {
    let files = [
        ("docs/a.md", "[own](b.md) [root](docs/b.md) [back](../SKILL.md)\n[gone](gone.md)"),
        ("docs/b.md", "[cycle](a.md), then `docs/my notes.md`.\n\n[case](A.md)"),
        ("docs/my notes.md", "[gone](c.md)"),
        ("docs/orphan.md", "[gone](gone.md)"),
        ("templates/page.md", "[gone](gone.md)"),
        ("CHANGELOG.md", "[gone](gone.md)"),
    ];
    with_files("Read [a](docs/a.md), `templates/page.md` and CHANGELOG.md.", &files).expect(
        ARGS,
        &[
            "skills/demo/docs/a.md:2 warning broken-link",
            "skills/demo/docs/b.md:3 warning link-case",
            "skills/demo/docs/my notes.md:1 warning broken-link",
        ],
    );
}

#[test]
fn a_suggestion_in_a_reference_starts_from_that_file() {
    let repo = with_files("[a](docs/a.md)", &[("docs/a.md", "[b](b.md)"), ("more/b.md", "")]);
    assert_has(&repo.finding(ARGS).help, &["`../more/b.md`"]);
}

#[test]
fn a_reference_is_fixed_in_place() {
    let repo = with_files("[a](a.md)", &[("a.md", "[b](B.md)\r\n"), ("b.md", "")]);
    repo.run("--target agents --fix").exits(0);
    assert_eq!(repo.read("skills/demo/a.md"), "[b](b.md)\r\n");
}

#[test]
fn anchors_are_checked_within_the_skill() {
    let headings =
        "# Setup & `use`\n## Fares\n## Fares\nRail\n---\n<a id=\"bus\"></a>\n\n## 旅程\n```sh\n# install\n```\n";
    let good =
        "[a](a.md#setup--use) [b](a.md#fares-1) [c](a.md#rail) [d](a.md#bus) [e](a.md#%E6%97%85%E7%A8%8B) [f](a.md#L3)";
    with_files(good, &[("a.md", headings)]).expect(ARGS, &[]);
    for (link, help) in [("a.md#fare", "`#fares`"), ("a.md#install", "remove"), ("a.md#fares-22", ""), ("#fares", "")] {
        let finding = with_files(&format!("[a]({link})"), &[("a.md", headings)]).finding(ARGS);
        assert_eq!(finding.label(), "warning broken-anchor");
        assert_has(&finding.help, &[help]);
    }
    let repo = with_files("# Plan\n[a](b/a.md)", &[("b/a.md", "[a](../SKILL.md#plan)\n[b](../SKILL.md#book)")]);
    repo.expect(ARGS, &["skills/demo/b/a.md:2 warning broken-anchor"]);
}

#[test]
fn suppressions_and_overrides_reach_bundled_files() {
    let script =
        format!("# skillcomb: ignore credential -- a test's\n{0}\n{0} // skillcomb: ignore credential\n{0}\n", token());
    let page = "<!-- skillcomb: ignore broken-link -->\n[a](gone.md)\n";
    let repo = with_files("[a](a.md)", &[("a.md", page), ("b.js", &script), ("fixtures/c.txt", &token())]);
    repo.config("[[overrides]]\npaths = ['fixtures']\nrules.credential = 'off'");
    repo.expect(ARGS, &["skills/demo/b.js:4 error credential"]);
    repo.run("--target agents --write-baseline").exits(0);
    repo.expect(ARGS, &[]);
}

#[test]
fn a_change_to_a_bundled_file_is_checked() {
    let repo = with_files("Go.", &[("a.sh", "")]);
    repo.commit().write("skills/demo/a.sh", token());
    repo.expect("--target agents --changed-since HEAD", &["skills/demo/a.sh:1 error credential"]);
}

fn missing(marked: &str) {
    let repo = with_files("", &[("scripts/plan.py", ""), ("assets/map.svg", "")]);
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#).write("tools/shared.sh", "");
    let labels = vec!["warning missing-bundled-file"; marked.matches('«').count()];
    lint_in(&repo, DEMO, "--target claude-code", body(marked), &labels);
}

cases! { missing:
    a_missing_resource("If detailed examples are required, open `«resources/playbook.md»`.");
    a_missing_asset("See `«assets/plan.json»`.");
    a_missing_example("See `«examples/trip.md»` for a whole trip.");
    a_missing_script_in_a_list("- `«scripts/book.py»`: books the trip");
    a_missing_script_in_a_command("```sh\npython3 «scripts/book.py» --now\n```");
    a_missing_file_behind_the_skills_variable("```sh\ncat «${CLAUDE_SKILL_DIR}/data/fares.csv»\n```");
    a_missing_file_behind_base_dir("Read `«{baseDir}/fares.md»`.");
    a_missing_file_of_the_plugin("Read `«${CLAUDE_PLUGIN_ROOT}/scripts/plan.py»`.");
    a_missing_neighbour("Then follow `«../booking/SKILL.md»`.");
    a_missing_file_in_another_script("Read `«references/旅程.md»`.");
    files_that_exist_pass("`scripts/plan.py`, `bash ${CLAUDE_PLUGIN_ROOT}/tools/shared.sh`, `{baseDir}/assets/map.svg`");
    another_skills_file_passes("It is in the booking skill's\n`references/fares.md`.");
    the_users_project_passes("The build is in `scripts/ci/build.sh`.\n\n```sh\npython examples/train.py\n```");
    placeholders_and_outputs_pass("See `assets/<name>.png`.\n\nSave it as `assets/out.png`.\n\n```json\n\"{baseDir}/a.sh\"\n```");
}

#[test]
fn a_long_chain_of_mentions_is_followed() {
    let repo = with_files("f0.md and my notes.txt", &[("my notes.txt", ""), ("orphan.md", "")]);
    for index in 0..300 {
        repo.write(format!("skills/demo/f{index}.md"), format!("f{}.md", index + 1));
    }
    assert_has(&repo.config("rules.unmentioned-file = 'warning'").finding(ARGS).message, &["orphan.md"]);
}

#[test]
fn a_page_outside_the_skills_is_checked_once_if_one_leads_to_it() {
    let repo = with_files("[a](../../shared/a.md)", &[]);
    repo.write("skills/other/SKILL.md", skill("other") + "[a](../../shared/a.md)\n").write("README.md", "[a](gone.md)");
    repo.write("shared/a.md", "[b](b.md) [c](../README.md)")
        .write("shared/b.md", format!("[a](a.md) [gone](gone.md)\n{}", token()));
    repo.expect(ARGS, &["shared/b.md:1 warning broken-link", "shared/b.md:2 error credential"]);
    repo.commit().write("notes.txt", "").expect("--target agents --changed-since HEAD", &[]);
}

#[test]
fn a_name_in_the_wrong_case_is_reported_without_a_link() {
    let files = [("forms.md", ""), ("readme.md", ""), ("references/fares.md", "")];
    let found = ["skills/demo/SKILL.md:5 warning link-case"];
    with_files("Read FORMS.md.", &files).expect(ARGS, &found);
    with_files("Read `references/Fares.md`.", &files).expect(ARGS, &found);
    with_files("Read [FORMS.md](FORMS.md).", &files).expect(ARGS, &found);
    with_files("Read [FORMS.md](forms.md), and update README.md.", &files).expect(ARGS, &[]);
}
