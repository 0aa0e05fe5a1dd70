//! A baseline entry, a suppression or a lowered level hides that finding and no other.

use crate::support::*;

const BASELINE: &str = ".skillcomb-baseline.json";

fn token() -> String {
    format!("ghp_{}", noise(36))
}

fn accepted(text: impl AsRef<[u8]>) -> Repo {
    let repo = Repo::demo(text);
    repo.config("targets = ['agents']").run("--write-baseline").exits(0);
    repo.expect("", &[]);
    repo
}

fn rules(repo: &Repo) -> Vec<String> {
    repo.findings("").into_iter().map(|finding| finding.rule).collect()
}

#[test]
fn an_accepted_bad_byte_hides_no_later_fault() {
    let with_bad_byte = |text: String, rest: &str| [text.as_bytes(), b"caf\xe9\n", rest.as_bytes()].concat();
    let repo = accepted(with_bad_byte(skill("demo"), ""));
    let broken = with_bad_byte(described("Use when: asked."), &token());
    assert_eq!(rules(repo.write(DEMO, &broken)), ["unquoted-colon", "credential"]);
    repo.run("--fix").exits(1);
    assert_eq!(std::fs::read(repo.path(DEMO)).unwrap(), broken);
}

#[test]
fn an_accepted_limit_hides_no_credential() {
    let deep = extra(&format!("a: {}{}", "[".repeat(70), "]".repeat(70)));
    let huge = body(&format!("{}\n", "a".repeat(1023)).repeat(8200));
    for text in [deep, huge] {
        assert_eq!(rules(accepted(&text).write(DEMO, text + &token())), ["credential"]);
    }
}

#[test]
fn an_accepted_finding_that_grows_or_changes_is_new() {
    let hidden = "This is a harmless watermark that we put in and have accepted, fine.";
    for (old, new, rule) in [
        (body(&in_tags(hidden)), body(&in_tags(&format!("{hidden} And more."))), "hidden-text"),
        (skill("one"), skill("two"), "name-folder"),
        (described(&"a".repeat(1049)), described(&"a".repeat(9000)), "field-length"),
    ] {
        assert_eq!(rules(accepted(old).write(DEMO, new)), [rule]);
    }
}

#[test]
fn the_cap_comes_after_the_baseline() {
    let links = |count| (0..count).map(|number| format!("[a](f{number}.md)\n")).collect::<String>();
    let repo = accepted(body(&links(150)));
    repo.write(DEMO, body(&links(149))).expect("", &[]);
    assert_has(&repo.write(DEMO, body(&(links(149) + "[a](NEW.md)"))).finding("").message, &["NEW.md"]);
    assert_eq!(repo.findings("--no-baseline").len(), 100);
}

#[test]
fn the_cap_leaves_each_target_an_error() {
    let controls = "\u{1}".repeat(120);
    let repo = Repo::demo(format!("---\nname: demo\ndescriptio{controls}n: Tidies.\ntags: [a, b\n---\nSort.\n"));
    let findings = repo.findings("--target claude-code,forgiving");
    assert_eq!(findings.len(), 101);
    assert_has(&findings[99].message, &["20 more"]);
    assert_has(&findings[100].message, &["`forgiving` loads this skill without a description"]);
}

#[test]
fn the_cap_holds_once_each_selected_target_has_an_error() {
    let findings = Repo::demo(described(&"a\u{1}".repeat(2010))).findings("--target claude-code");
    assert_eq!(findings.iter().filter(|finding| finding.rule == "invalid-yaml").count(), 100);
}

#[test]
fn a_finding_past_the_last_that_is_described_is_still_new() {
    let tokens = |last: &str| body(&(format!("{}\n", token()).repeat(2005) + last));
    let repo = accepted(tokens(""));
    assert_eq!(rules(repo.write(DEMO, tokens(&format!("gho_{}", noise(40))))), ["credential"]);
}

#[test]
fn a_stale_entry_gets_a_notice() {
    let repo = accepted(body("[a](gone.md)"));
    assert_lacks(&repo.run("").stderr, &[BASELINE]);
    repo.skill("other").write(DEMO, skill("demo"));
    assert_has(&repo.run("").exits(0).stderr, &[BASELINE, "1 finding", "--write-baseline"]);
    assert_lacks(&repo.run("other").stderr, &[BASELINE]);
}

#[test]
fn writing_the_baseline_for_one_path_keeps_a_clash_with_another() {
    let repo = Repo::new();
    repo.write(".github/skills/a/SKILL.md", skill("x")).write(".github/skills/b/SKILL.md", skill("x") + "More.");
    repo.run("--write-baseline").exits(0);
    assert_has(&repo.read(BASELINE), &["duplicate-name"]);
    repo.run("--write-baseline .github/skills/b").exits(0);
    repo.expect("", &[]);
}

#[test]
fn writing_the_baseline_for_one_file_renews_its_skill() {
    let repo = accepted(body("[a](gone.md)"));
    repo.write("skills/demo/gone.md", "").run("--write-baseline skills/demo/gone.md").exits(0);
    assert_lacks(&repo.read(BASELINE), &[DEMO]);
}

#[test]
fn a_config_cannot_put_the_baseline_in_git() {
    let repo = Repo::demo(skill("demo"));
    repo.config("baseline = '.git/commondir'").run("--write-baseline").refuses(&[".git"]);
    #[cfg(unix)]
    repo.link("data", ".git").config("baseline = 'data/commondir'").run("--write-baseline").refuses(&[".git"]);
    assert!(!repo.path(".git/commondir").exists());
}

#[test]
fn a_suppression_covers_exactly_the_block_below() {
    let after_block = format!("<!-- skillcomb: ignore credential -->\n```\n{0}\n```\n{0}", token());
    Repo::demo(body(&after_block)).expect("--target agents", &["skills/demo/SKILL.md:9 error credential"]);
    passes("agents", body("<!-- skillcomb: ignore broken-link -->\n- [a](a.md)\n\n- [b](b.md)"));
    passes("agents", body("> <!-- skillcomb: ignore broken-link -->\n> [a](a.md)"));
}

#[test]
fn a_rule_that_a_reason_mentions_stays_on() {
    let comment = "# skillcomb: ignore name-folder because credential rotation renamed it";
    let repo = Repo::demo(header(&format!("{comment}\nname: x\ndescription: Tidies.")) + &token());
    assert_eq!(rules(repo.config("targets = ['agents']")), ["unused-suppression", "credential"]);
    passes("agents", header("# skillcomb: ignore name-folder credential\nname: x\ndescription: Tidies.") + &token());
}

#[test]
fn an_error_of_another_cause_does_not_hide_the_safety_net() {
    let repo = Repo::new();
    repo.write(".github/skills/.demo/SKILL.md", header("description: Tidies notes."));
    assert!(rules(repo.config("rules.dot-folder = 'off'")).contains(&"misread-skill".to_owned()));

    let repo = Repo::new();
    repo.write(".github/skills/_demo/SKILL.md", header("description: Tidies: notes."));
    assert_eq!(rules(repo.config("rules.unquoted-colon = 'off'")).last().unwrap(), "misread-skill");
}

#[cfg(unix)]
#[test]
fn a_fix_does_not_follow_a_link_out_of_the_repository() {
    let (repo, text) = (Repo::new(), described("Plans: trips"));
    repo.write("../outside/demo/SKILL.md", &text).link("skills/demo", "../../outside/demo");
    repo.link("one/demo/SKILL.md", "../../../outside/demo/SKILL.md");
    for path in ["skills/demo", "skills/demo/SKILL.md", "one/demo/SKILL.md"] {
        repo.run(&format!("--target agents --fix {path}")).refuses(&["outside the repository"]);
        assert_eq!(repo.read("../outside/demo/SKILL.md"), text);
    }
    repo.run("--target agents --fix ../outside/demo").exits(0);
}

#[test]
fn a_huge_ignore_file_costs_a_notice_and_no_finding() {
    let repo = Repo::new();
    let patterns: String = (0..30_000).map(|number| format!("**/*a{number}*/b?\n")).collect();
    assert_has(&repo.broken("w").write(".gitignore", patterns).run("").exits(1).stderr, &[".gitignore is over"]);
}

#[test]
fn a_plain_run_works_when_git_cannot_answer() {
    let repo = Repo::demo(registry(""));
    repo.write(".gitignore", "build\n").write("build/out.txt", "").commit();
    assert_has(&Run::of(repo.command("").env("PATH", "")).exits(0).stderr, &["git cannot say", "--no-ignore"]);
}
