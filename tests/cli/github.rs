//! Annotations, the step's summary and outputs, and GitHub's size limits.

use crate::support::*;

/// Runs as a step, whose summary and outputs are `../summary` and `../outputs`.
fn step(repo: &Repo, args: &str) -> Run {
    let mut command = repo.command(&format!("--format github {args}"));
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", repo.path("../summary"));
    Run::of(command.env("GITHUB_OUTPUT", repo.path("../outputs")))
}

/// Each annotation as `LEVEL file=PATH,line=N`.
fn annotations(run: &Run) -> Vec<&str> {
    run.stdout.lines().filter_map(|line| Some(line.strip_prefix("::")?.split_once(",endLine")?.0)).collect()
}

#[test]
fn an_annotation_has_its_range_and_repeats_it_for_the_log() {
    let stdout = step(&Repo::demo(registry("status: 100%")), "").exits(1).stdout;
    let (properties, message) = stdout.lines().next().unwrap()[2..].split_once("::").unwrap();
    assert_eq!(properties, "error file=skills/demo/SKILL.md,line=8,endLine=8,col=9,endColumn=13,title=status-value");
    assert_has(message, &["skills/demo/SKILL.md:8", "100%25", "%0A", "status-value"]);
}

#[test]
fn errors_are_annotated_first() {
    let run = step(Repo::demo(registry("featured: true")).broken("z"), "");
    assert_eq!(annotations(&run), ["error file=z/SKILL.md,line=1", "warning file=skills/demo/SKILL.md,line=9"]);
}

#[test]
fn changed_lines_are_annotated_before_changed_skills_and_the_rest() {
    let repo = Repo::demo(registry("version: old"));
    repo.broken("a").commit().write(DEMO, registry("version: old").replace("beta", "new"));
    let expected = [
        "error file=skills/demo/SKILL.md,line=8",
        "error file=skills/demo/SKILL.md,line=4",
        "error file=a/SKILL.md,line=1",
    ];
    assert_eq!(annotations(&step(&repo, "--prefer-changed HEAD")), expected);
    assert_eq!(annotations(&step(&repo, "--changed-since HEAD")), expected[..2]);
}

#[test]
fn the_summary_has_every_finding_and_keeps_what_was_there() {
    let repo = Repo::demo(registry("featured: true"));
    (0..12).for_each(|index| _ = repo.broken(&format!("s{index}")));
    step(repo.write("../summary", "Earlier.\n").write("../outputs", "earlier=1\n"), "").exits(1);
    let summary = repo.read("../summary");
    assert!(summary.starts_with("Earlier.\n"));
    assert_has(&summary, &["**missing-frontmatter** (12)", "<details><summary>12 places</summary>"]);
    assert_eq!(summary.matches("/SKILL.md:1`").count(), 12);
    assert_eq!(repo.read("../outputs"), "earlier=1\nskills=13\nerrors=12\nwarnings=1\n");
}

#[test]
fn the_summary_has_the_verdict_and_then_the_routes() {
    let repo = Repo::new();
    repo.skill(".github/skills/one").write(".github/skills/demo/SKILL.md", described("Plans: trips"));
    step(&repo, "--target copilot").exits(1);
    let summary = repo.read("../summary");
    let parts = ["## skillcomb: check failed\n", "| `copilot/project` | 1 of 2 | **1 skipped** |\n", "### Errors"];
    assert_has(&summary, &parts);
    assert!(parts.map(|part| summary.find(part)).is_sorted(), "{summary}");
    step(repo.write("../summary", ""), "--target copilot --fail-on never").exits(0);
    assert!(repo.read("../summary").starts_with("## skillcomb: check passed\n"));
}

#[test]
fn a_summary_folds_a_long_list_of_changes() {
    let repo = Repo::new();
    repo.commit();
    (0..30).for_each(|index| _ = repo.skill(&format!(".github/skills/s{index}")));
    step(&repo, "--target copilot --prefer-changed HEAD").exits(0);
    let summary = repo.read("../summary");
    let (open, folded) = summary.split_once("\n\n<details><summary>More changes</summary>\n\n- ").unwrap();
    assert_eq!([open, folded].map(|part| part.matches("**Added**").count()), [20, 10]);
}

#[test]
fn a_summary_with_little_room_names_every_cause_before_listing_places() {
    let repo = Repo::demo(registry("featured: true"));
    (0..200).for_each(|index| _ = repo.broken(&format!("s{index}")));
    step(repo.write("../summary", " ".repeat((1 << 20) - 3000)), "").exits(1);
    let summary = repo.read("../summary");
    assert!(summary.len() <= 1 << 20, "{}", summary.len());
    assert_has(summary.trim_start(), &["s0/SKILL.md", "more do not fit", "</details>", "featured-ignored"]);
}

#[test]
fn the_command_in_the_summary_fixes_what_the_step_found() {
    let repo = Repo::demo(described("Plans: trips"));
    step(&repo, "skills --target agents").exits(1);
    let summary = repo.read("../summary");
    repo.run(summary.lines().find_map(|line| line.strip_prefix("    skillcomb ")).unwrap()).exits(0);
    step(&repo, "skills --target agents").exits(0);
}

#[test]
fn an_incomplete_run_is_annotated() {
    assert_has(&step(&Repo::demo(registry("")), ". absent").exits(2).stdout, &["::error title=skillcomb::absent"]);
}

#[test]
fn a_huge_report_is_cut_to_githubs_limits_with_errors_kept() {
    let repo = Repo::new();
    let keys: String = (0..100).map(|index| format!("k{index}: v\n")).collect();
    (0..251).for_each(|index| {
        _ = repo.write(format!("a-long-way-down-{index}/demo/SKILL.md"), registry(&keys) + &index.to_string())
    });
    assert_has(&step(repo.broken("z"), "--sarif ../out.sarif").exits(1).stderr, &["25000 of the 25101"]);

    let sarif = repo.read("../out.sarif");
    assert_eq!(sarif.matches("\"ruleId\"").count(), 25_000);
    assert_has(&sarif, &["z/SKILL.md", "25000 of the 25101"]);
    let summary = repo.read("../summary");
    assert!((1 << 19..=1 << 20).contains(&summary.len()), "{}", summary.len());
    assert_has(&summary, &["z/SKILL.md", "more do not fit"]);
}
