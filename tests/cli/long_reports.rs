//! The order and folding of the text report, and the flags that narrow a report.

use serde_json::json;

use crate::support::*;

/// 60 skills with the same warning, and between them one with an error.
fn noisy() -> Repo {
    let repo = Repo::new();
    for name in (10..70).map(|number| format!("s{number}")) {
        repo.write(format!("{name}/SKILL.md"), skill(&name) + "[a](a.md)\n");
    }
    repo.broken("s40x").config("targets = ['agents']");
    repo
}

fn titles(report: &str) -> Vec<&str> {
    report.lines().filter_map(|line| Some(line.split_once("]: ")?.0)).collect()
}

#[test]
fn repeats_are_folded_and_the_error_comes_last() {
    let stdout = noisy().run("").exits(1).stdout;
    assert_eq!(titles(&stdout), ["warning[broken-link", "error[missing-frontmatter"]);
    assert_has(&stdout, &["--> s10/SKILL.md:6:5", "59 more like it:\n    s11/SKILL.md:6:5\n", "and 9 others"]);
    assert_has(&stdout, &["1 error, 60 warnings"]);
}

#[test]
fn concise_keeps_every_finding_in_the_order_of_paths() {
    let stdout = noisy().run("--format concise").stdout;
    assert!(stdout.lines().is_sorted() && stdout.lines().count() == 61, "{stdout}");
}

#[test]
fn every_place_of_an_error_is_listed() {
    let repo = Repo::new();
    (0..70).for_each(|number| _ = repo.broken(&format!("s{number}")));
    let stdout = repo.run("--target agents").stdout;
    assert_eq!((titles(&stdout).len(), stdout.matches("/SKILL.md:1:1").count()), (1, 70));
}

#[test]
fn a_folded_finding_keeps_a_message_of_its_own() {
    let links: String = (0..6).map(|number| format!("[a](page{number}.md)\n")).collect();
    let stdout = Repo::demo(body(&links)).run("--target agents").stdout;
    assert_eq!(titles(&stdout).len(), 1);
    assert_has(stdout.lines().find(|line| line.contains("SKILL.md:10:")).unwrap(), &["page5.md"]);
}

#[test]
fn a_rule_with_many_repeated_warnings_takes_four_blocks() {
    let links: String = (0..9).map(|number| format!("[a](page{number}.md)\n").repeat(3 + number)).collect();
    let stdout = Repo::demo(body(&links)).run("--target agents").stdout;
    assert_eq!((titles(&stdout).len(), stdout.matches("demo/SKILL.md:").count()), (4, 63));
    let headlines: String = stdout.lines().filter(|line| line.starts_with("warning[broken-link]")).collect();
    assert_has(&headlines, &["`page8.md`", "`page6.md`"]);
}

#[test]
fn a_lost_skill_comes_after_a_broken_convention() {
    let repo = Repo::demo(skill("demo"));
    repo.write("a/SKILL.md", header("name: a\ndescription: Plans: trips\nlicense: MIT"));
    let stdout = repo.config("house.required-keys = ['license']").run("--target agents").stdout;
    assert_eq!(titles(&stdout), ["error[required-key", "error[unquoted-colon"]);
}

#[test]
fn statistics_count_by_rule_and_keep_the_status() {
    let repo = noisy();
    let stdout = repo.run("--statistics").exits(1).stdout;
    assert!(stdout.starts_with(" 1  error    missing-frontmatter  "), "{stdout}");
    assert_has(&stdout, &["\n60  warning  broken-link  ", "Checked 61 skills"]);
    let row = json!({"rule": "broken-link", "severity": "warning", "count": 60, "fixable": 0});
    assert_eq!(repo.check("--statistics").exits(1).json()["statistics"][1], row);
    assert_has(&repo.run("--statistics --format markdown").stdout, &["| 60 | warning | `broken-link` | 0 |"]);
    repo.run("--statistics --format sarif").refuses(&["--statistics"]);
}

#[test]
fn quiet_leaves_out_warnings_and_keeps_the_status() {
    let repo = noisy();
    repo.expect("--quiet", &["s40x/SKILL.md:1 error missing-frontmatter"]);
    assert_has(&repo.run("--quiet").exits(1).stdout, &["1 error (60 warnings not shown)"]);
    assert_has(&repo.run("--quiet s10").exits(0).stdout, &["no errors (1 warning not shown)"]);
    repo.run("--quiet s10 --fail-on warning").exits(1);
}

#[test]
fn select_and_ignore_choose_rules() {
    let repo = Repo::demo(described("Plans: trips") + "[a](a.md)\n");
    repo.config("targets = ['agents']\nbudgets.lines = 1");
    let rules = |args| repo.findings(args).into_iter().map(|finding| finding.rule).collect::<Vec<_>>();
    assert_eq!(rules("--select broken-link"), ["broken-link"]);
    assert_eq!(rules("--ignore unquoted-colon"), ["broken-link"]);
    assert_eq!(rules("--select too-many-lines,broken-link --select unquoted-colon --ignore broken-link").len(), 2);
    repo.run("--ignore unquoted-colon --fix").exits(0);
    assert_has(&repo.read(DEMO), &["description: Plans: trips"]);
    repo.run("--select broken-links").refuses(&["did you mean `broken-link`"]);
}

fn for_agents(skills: usize) -> Repo {
    let repo = Repo::new();
    (0..skills).for_each(|number| _ = repo.skill(&format!("skills/trip-{number}")));
    repo
}

#[test]
fn the_hint_on_the_fallback_comes_first() {
    let stdout = for_agents(3).run("").exits(1).stdout;
    assert_has(stdout.lines().next().unwrap(), &["hint: 3 skills fail only `strict`", "--target agents", "init"]);
    assert_has(&stdout, &["skills/trip-0/SKILL.md", "skills/trip-2/SKILL.md"]);
}

#[test]
fn past_three_skills_the_fallback_is_counted_and_real_errors_are_printed() {
    let repo = for_agents(4);
    let stdout = repo.broken("bad").run("").exits(1).stdout;
    assert!(stdout.starts_with("hint: 4 skills"), "{stdout}");
    assert_has(&stdout, &["\n4  error    missing-field  "]);
    assert_lacks(&stdout, &["trip-0", "--fix"]);
    assert_eq!(titles(&stdout), ["error[missing-frontmatter"]);
    for args in ["--target strict", "--format concise"] {
        assert_has(&repo.run(args).exits(1).stdout, &["trip-0", "trip-3"]);
    }
}
