//! What must hold between the commands, on seeded repositories. `SEEDS=2000 cargo test --test cli invariants` tries more.

use std::collections::BTreeSet;

use crate::support::generated::{Dice, damage, damaged, healthy, planted_secret};
use crate::support::*;

const AGENTS: &str = "--target claude-code,codex,copilot,gemini";

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(40, |count| count.parse().unwrap())
}

/// Each route and skill of `matrix`, with its status.
fn statuses(repo: &Repo, targets: &str) -> BTreeSet<(String, String, String)> {
    let matrix = repo.run(&format!("matrix --format json {targets}")).json();
    let mut all = BTreeSet::new();
    for skill in items(&matrix["skills"]) {
        for (route, cell) in skill["routes"].as_object().unwrap() {
            let [path, status] = [&skill["path"], &cell["status"]].map(|text| text.as_str().unwrap().to_owned());
            all.insert((route.clone(), path, status));
        }
    }
    all
}

#[test]
fn check_agrees_with_matrix() {
    let (mut losses, mut claims) = (0, 0);
    for seed in seeds() {
        let repo = damaged(seed);
        let (findings, statuses) = (repo.findings(AGENTS), statuses(&repo, AGENTS));
        let agent_of = |route: &str| route.split('/').next().unwrap().to_owned();
        let is_published = |path: &str| ["one/skills/", "two/skills/"].iter().any(|home| path.starts_with(home));
        // Gemini CLI's extension has only the root's `skills/`, and a policy for another product is deliberate.
        let is_wanted = |route: &str, path: &str| {
            route.ends_with("/install")
                && route != "gemini/install"
                && is_published(path)
                && !path.ends_with("inner/SKILL.md")
        };
        let policy = std::fs::read_to_string(repo.path("one/skills/a/agents/openai.yaml")).unwrap_or_default();
        for (route, path, status) in
            statuses.iter().filter(|(route, path, status)| is_wanted(route, path) && status != "loads")
        {
            let is_deliberate =
                policy.contains("chatgpt") && route == "codex/install" && path == "one/skills/a/SKILL.md";
            let is_told = findings.iter().any(|finding| finding.targets.contains(&agent_of(route)));
            assert!(is_told || is_deliberate, "seed {seed}: {path} is {status} on {route}: {findings:#?}");
            losses += 1;
        }
        let is_claim = |finding: &&Finding| {
            finding.severity == "error"
                && [" skill (", " skills (", "skill)", "skills)", "not load this skill"]
                    .iter()
                    .any(|words| finding.message.contains(words))
        };
        for finding in findings.iter().filter(is_claim) {
            let is_shown = statuses
                .iter()
                .any(|(route, _, status)| finding.targets.contains(&agent_of(route)) && status != "loads");
            assert!(is_shown, "seed {seed}: {finding:?}");
            claims += 1;
        }
    }
    assert!(losses > 20 && claims > 10, "{losses} losses and {claims} claims");
}

#[test]
fn a_fix_reports_what_a_fresh_run_does_settles_and_loses_nothing() {
    let mut fixed = 0;
    for seed in seeds() {
        let repo = damaged(seed);
        let args = ["--fix", "--fix --unsafe-fixes", "--fix --unsafe-fixes --target codex"][seed as usize % 3];
        let before = statuses(&repo, "--target everywhere");
        repo.commit();
        let run = repo.check(args);
        let fresh = repo.check(&args.replace("--fix", "").replace("--unsafe-fixes", ""));
        assert_eq!((run.code, &run.json()["findings"]), (fresh.code, &fresh.json()["findings"]), "seed {seed}");

        let after = statuses(&repo, "--target everywhere");
        for (route, path, _) in before.difference(&after).filter(|(.., status)| status == "loads") {
            // An installer that searches everywhere may stop doing so, and then meets no project skill.
            assert!(path.starts_with('.') && route.starts_with("npx"), "seed {seed}: {route} loses {path}");
        }
        fixed += usize::from(!repo.is_clean());
        repo.commit().check(args);
        assert!(repo.is_clean(), "seed {seed}: a second run changes more");
    }
    assert!(fixed > 5, "{fixed}");
}

#[test]
fn enable_loses_nothing_and_settles() {
    let mut gains = 0;
    for seed in seeds() {
        let repo = damaged(seed);
        let arriving = |repo: &Repo| -> BTreeSet<_> {
            let statuses = statuses(repo, "--target everywhere").into_iter();
            statuses
                .filter(|(route, path, status)| {
                    status == "loads" && !(path.starts_with('.') && route.starts_with("npx"))
                })
                .collect()
        };
        let before = arriving(repo.commit());
        repo.run("enable claude-code,codex,copilot");
        let after = arriving(&repo);
        assert!(before.is_subset(&after), "seed {seed}: {:?}", before.difference(&after));
        gains += after.len() - before.len();
        repo.commit().run("enable claude-code,codex,copilot");
        assert!(repo.is_clean(), "seed {seed}: a second run changes more");
    }
    assert!(gains > 20, "{gains}");
}

#[test]
fn a_partial_run_fails_where_a_full_one_does() {
    let mut failures = 0;
    for seed in seeds() {
        let mut dice = Dice::new(seed);
        let repo = healthy(&mut dice);
        let targets = dice.pick(&["", AGENTS]);
        let check = |args: &str| repo.check(&format!("{targets} --fail-on error {args}"));
        damage(&repo, &mut dice);
        repo.commit().git(&["clean", "--quiet", "-fdx"]);
        if check("").code != Some(0) {
            continue;
        }
        let file = damage(&repo, &mut dice);
        repo.git(&["add", "--all"]);
        let full = check("");
        if full.code != Some(1) {
            continue;
        }
        failures += 1;
        let errors: Vec<_> = full.findings().into_iter().filter(|finding| finding.severity == "error").collect();
        let is_ignored = errors.iter().any(|finding| finding.rule == "ignored-skill");
        let mut partial = vec!["--changed-since HEAD".to_owned(), format!("--pre-commit {file}")];
        partial.extend(
            errors
                .iter()
                .filter(|_| !is_ignored)
                .filter_map(|finding| Some(finding.path.split_once('/')?.0.to_owned()))
                .filter(|top| !top.starts_with('.')),
        );
        for args in partial {
            assert_eq!(check(&args).code, Some(1), "seed {seed}: {args} passes {errors:#?}");
        }
    }
    assert!(failures > 3, "{failures}");
}

#[test]
fn output_is_the_same_on_any_number_of_threads_and_holds_no_credential() {
    let mut planted = 0;
    for seed in seeds() {
        let repo = damaged(seed);
        planted += usize::from(repo.path("one/.mcp.json").exists());
        let format = FORMATS[seed as usize % FORMATS.len()];
        let [one, many] =
            [1, 8].map(|threads| repo.run(&format!("--format {format} --threads {threads}")).both_streams());
        assert_eq!(one, many, "seed {seed}");
        let others = ["changes HEAD", "matrix", "--diff --unsafe-fixes"].map(|args| repo.run(args).both_streams());
        assert_lacks(&(one + &others.concat()), &[&planted_secret()]);
    }
    assert!(planted > 2, "{planted}");
}
