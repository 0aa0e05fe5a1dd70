//! Manifests, and the skills that each route loses.

use crate::support::*;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const ONE: &str = "plugins/one/.claude-plugin/plugin.json";

/// Each entry is on a line of its own, from line 2.
pub(crate) fn marketplace(entries: &[&str]) -> String {
    format!("{{\"name\": \"shelf\", \"owner\": {{\"name\": \"Docs\"}}, \"plugins\": [\n{}\n]}}\n", entries.join(",\n"))
}

fn entry(name: &str, source: &str) -> String {
    format!(r#"{{"name": "{name}", "source": "{source}"}}"#)
}

/// The plugins `one`, with the skill `alpha`, and `two`, with `beta`.
pub(crate) fn shelf() -> Repo {
    let repo = Repo::new();
    repo.write(MARKETPLACE, marketplace(&[&entry("one", "./plugins/one"), &entry("two", "./plugins/two")]));
    repo.write(ONE, r#"{"name": "one"}"#).write("plugins/two/.claude-plugin/plugin.json", r#"{"name": "two"}"#);
    repo.skill("plugins/one/skills/alpha").skill("plugins/two/skills/beta");
    repo
}

pub(crate) fn edit(repo: &Repo, path: &str, old: &str, new: &str) {
    let text = repo.read(path);
    assert!(text.contains(old), "{text}");
    repo.write(path, text.replacen(old, new, 1));
}

fn labels(repo: &Repo, args: &str) -> Vec<String> {
    repo.findings(args).iter().map(Finding::label).collect()
}

#[test]
fn a_borrowed_route_gives_a_warning_unless_its_target_is_named() {
    let repo = shelf();
    repo.expect("", &[]);
    edit(&repo, MARKETPLACE, "\"shelf\"", "\"my_shelf\"");
    let finding = repo.finding("");
    assert_eq!((finding.label(), &finding.targets), ("warning manifest-field".into(), &vec!["copilot".to_owned()]));
    assert_has(&finding.advice(), &["Copilot refuses the whole marketplace (2 skills)", "\"my-shelf\""]);
    assert_has(&repo.run("").stdout, &["Copilot gets 0 of 2 published skills."]);
    repo.expect("--target copilot", &[".claude-plugin/marketplace.json:1 error manifest-field"]);
    repo.expect("--target claude-code,codex", &[]);
}

#[test]
fn one_run_finds_every_cause_once() {
    let repo = shelf();
    edit(&repo, MARKETPLACE, "\n]}", ",\n]}");
    edit(&repo, MARKETPLACE, "./plugins/two", "./plugin/two");
    repo.write(ONE, r#"{"name": "one", "version": 1}"#);
    assert_eq!(labels(&repo, ""), ["error manifest-path", "error invalid-manifest", "error manifest-field"]);
    assert_has(&repo.findings("")[0].advice(), &["Did you mean `./plugins/two`?"]);
}

#[test]
fn fixes_keep_the_format() {
    let repo = shelf();
    let sound = repo.read(MARKETPLACE).replace('\n', "\r\n");
    repo.write(
        MARKETPLACE,
        format!("\u{feff}{}", sound.replace("./plugins/one", "plugins/one").replace("}\r\n]", "},\r\n]")),
    );
    repo.write(ONE, "{\n\t\"name\": \"one\",\n\t\"skills\": [\"skills/alpha/SKILL.md\"]\n}");
    repo.run("--fix").exits(0);
    assert_eq!(repo.read(MARKETPLACE), sound);
    assert_eq!(repo.read(ONE), "{\n\t\"name\": \"one\",\n\t\"skills\": [\"./skills/alpha\"]\n}");
    repo.expect("", &[]);
}

#[test]
fn a_fix_that_would_cost_another_route_a_skill_is_not_made() {
    let repo = shelf();
    let manifest = r#"{"name": "one", "skills": "extra"}"#;
    repo.write(ONE, manifest).skill("plugins/one/extra/gamma").run("--fix").exits(1);
    assert_eq!(repo.read(ONE), manifest);
}

#[test]
fn a_run_on_one_skill_blames_nothing_that_it_did_not_see() {
    let repo = shelf();
    for path in ["plugins/one", "plugins/one/skills/alpha", "plugins/two/skills/beta/SKILL.md"] {
        repo.expect(path, &[]);
    }
    repo.expect("--exclude plugins/two/skills", &[]);
}

#[test]
fn a_change_that_loses_an_unchanged_skill_fails() {
    let repo = shelf();
    repo.commit();
    edit(&repo, MARKETPLACE, "./plugins/two", "./two");
    repo.git(&["add", "-A"]);
    for args in ["--changed-since HEAD", "--pre-commit .claude-plugin/marketplace.json"] {
        assert_eq!(labels(&repo, args), ["error manifest-path"]);
    }
    edit(&repo, MARKETPLACE, "./two", "./plugins/two");
    repo.commit().git(&["mv", "plugins/one", "plugins/uno"]);
    assert_eq!(labels(&repo, "--changed-since HEAD"), ["error manifest-path"]);
}

#[test]
fn a_baseline_hides_no_skill_that_is_lost_later() {
    let repo = shelf();
    repo.skill("plugins/one/skills/office/gamma").run("--write-baseline").exits(0);
    repo.expect("", &[]);
    assert_eq!(labels(repo.skill("plugins/one/skills/office/zeta"), ""), ["error skill-too-deep"]);
}

#[test]
fn a_plugins_skill_may_have_a_name_that_a_projects_may_not() {
    shelf().skill("plugins/one/skills/claude-api").expect("--target claude-code", &[]);
    assert_eq!(labels(Repo::new().skill(".claude/skills/claude-api"), ""), ["error reserved-name"]);
}

#[test]
fn any_agents_manifest_implies_agents() {
    for path in [".github/plugin/marketplace.json", ".plugin/marketplace.json", "marketplace.json"] {
        let repo = Repo::new();
        repo.write(path, marketplace(&[&entry("one", "one")])).skill("one/skills/alpha").expect("", &[]);
    }
    let repo = Repo::new();
    repo.write("plugin.json", r#"{"id": "panel", "type": "panel"}"#).skill("docs/demo");
    assert_eq!(repo.finding("").targets, ["strict"]);
}

#[test]
fn a_project_skill_that_a_manifest_ships_is_for_all_agents() {
    let repo = Repo::new();
    repo.write(".claude/skills/demo/SKILL.md", extra("argument-hint: [file]"));
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    assert!(!labels(&repo, "").iter().any(|label| label.starts_with("error")));
    repo.write(".claude-plugin/plugin.json", r#"{"name": "kit", "skills": "./.claude/skills"}"#);
    assert!(repo.findings("").iter().any(|finding| finding.targets.contains(&"copilot".into())));
}

#[test]
fn fixtures_templates_and_contributors_skills_are_left_alone() {
    let repo = shelf();
    repo.skill("tests/fixtures/broken/skills/demo").write("tests/fixtures/broken/.claude-plugin/plugin.json", "{");
    repo.skill("templates/starter").skill(".claude/skills/release").skill("plugins/one/tests/sample");
    repo.write("plugins/example-plugin/.claude-plugin/plugin.json", r#"{"name": "example"}"#).expect("", &[]);
}

#[test]
fn a_remote_plugin_is_not_judged() {
    let repo = Repo::new();
    let remote = r#"{"name": "kit", "source": {"source": "github", "repo": "docs/kit"}}"#;
    repo.write(MARKETPLACE, marketplace(&[remote])).write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    repo.skill("skills/demo").expect("", &[]);
}

#[test]
fn a_tracked_skill_arrives_though_a_pattern_ignores_it() {
    let repo = shelf();
    repo.write(".gitignore", "build/\n").skill("plugins/one/skills/build").commit();
    assert_eq!(labels(&repo, ""), ["error ignored-skill"]);
    repo.git(&["add", "--force", "plugins/one/skills/build"]);
    repo.expect("", &[]);
}

#[test]
fn a_link_checked_out_as_text_keeps_the_target() {
    for (link, target) in [(".claude/skills", "../skills"), (".claude/skills/demo", "../../skills/demo")] {
        let repo = Repo::new();
        repo.skill("skills/demo").write(link, target).expect("", &[&format!("{link}:1 error folder-link-as-text")]);
    }
}

#[test]
fn variants_in_two_folders_of_one_reader_are_not_mirrors() {
    let repo = Repo::new();
    repo.skill(".github/skills/demo").skill(".claude/skills/demo").expect("--target copilot", &[]);
    repo.write(".claude/skills/demo/SKILL.md", body("Something else."));
    assert_eq!(labels(&repo, "--target copilot"), ["error duplicate-name"]);
}

#[test]
fn a_nested_skill_is_an_error_for_a_named_target_that_misses_it() {
    let repo = Repo::new();
    repo.skill("skills/demo").skill("skills/demo/inner");
    for target in ["npx-skills", "claude-upload"] {
        assert_eq!(labels(&repo, &format!("--target {target}")), ["error nested-skill"]);
    }
    assert_eq!(labels(&repo, "--target codex"), ["warning nested-skill"]);
}

#[test]
fn a_manifest_past_reading_is_one_finding_and_skills_are_still_checked() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let huge = format!("{{\"name\": \"{}\"}}", "a ".repeat(5 << 20));
    for text in [b"[".repeat(100_000), utf16, b"{\"name\": \"caf\xe9\"}".to_vec(), Vec::new(), huge.into_bytes()] {
        let repo = shelf();
        repo.write(MARKETPLACE, text).broken("plugins/two/skills/beta");
        let findings = repo.findings("");
        assert_eq!((findings.len(), findings[0].label()), (2, "error invalid-manifest".into()), "{findings:#?}");
    }
}

#[cfg(unix)]
#[test]
fn no_path_in_a_manifest_is_followed_out_of_the_repository() {
    let (repo, outside) = (shelf(), shelf());
    outside.write(ONE, "not for you");
    let far = outside.path("plugins/one");
    repo.link("far", &far).link("loop", "loop");
    let sources =
        [far.to_str().unwrap(), &format!("./../../../../../..{}", far.display()), "./far", "./loop", "./.git"];
    for source in sources {
        let entries = [entry("one", "./plugins/one"), entry("two", "./plugins/two"), entry("three", source)];
        repo.write(MARKETPLACE, marketplace(&entries.each_ref().map(String::as_str)));
        repo.expect("", &[".claude-plugin/marketplace.json:4 error manifest-path"]);
    }
}

#[test]
fn entries_that_share_a_source_do_not_multiply_the_findings() {
    let repo = Repo::new();
    let names: Vec<_> = (0..300).map(|number| format!("s{number}")).collect();
    let listing = |name| format!(r#"{{"name": "{name}", "source": "./", "skills": ["./skills/{name}"]}}"#);
    let entries: Vec<_> = names.iter().map(listing).collect();
    names.iter().for_each(|name| _ = repo.skill(&format!("skills/{name}")));
    repo.write(MARKETPLACE, marketplace(&entries.iter().map(String::as_str).collect::<Vec<_>>()));
    repo.expect("--target claude-code,codex,copilot", &[]);
}

#[test]
fn show_says_when_the_place_is_what_is_wrong() {
    let repo = Repo::new();
    repo.skill(".claude/skills/office/demo").skill(".claude/skills/tidy");
    assert_has(
        &repo.run("show .claude/skills/office").stdout,
        &["not on claude-code/project, ", "/project: this skill is too deep"],
    );
    assert_lacks(&repo.run("show .claude/skills/tidy").stdout, &["not on"]);
    let shown = repo.run("show .claude/skills/tidy --target codex --format json").json();
    assert_eq!(shown[0]["unreached"]["codex/project"], "it is not in `.codex/skills` or `.agents/skills`");
}

#[test]
fn a_codex_plugin_needs_a_marketplace() {
    let repo = Repo::new();
    repo.write(".codex-plugin/plugin.json", r#"{"name": "kit"}"#).skill("skills/demo");
    repo.expect("", &[".codex-plugin/plugin.json:1 warning unlisted-plugin"]);
}

#[test]
fn a_manifest_may_name_a_skills_folder_that_its_plugin_does_without() {
    let repo = shelf();
    edit(&repo, MARKETPLACE, "\n]}", &format!(",\n{}\n]}}", entry("three", "./plugins/three")));
    repo.write("plugins/three/.codex-plugin/plugin.json", r#"{"name": "three", "skills": "./skills/"}"#)
        .expect("", &[]);
    repo.skill("plugins/three/skill/gamma");
    assert!(labels(&repo, "").contains(&"error manifest-path".into()));
}

#[cfg(unix)]
#[test]
fn a_link_that_works_only_on_this_machine_delivers_nothing() {
    let repo = shelf();
    repo.skill("shared/gamma").link("plugins/one/skills/gamma", repo.path("shared/gamma"));
    repo.expect("", &["plugins/one/skills/gamma:1 error undelivered-skill"]);
    assert_has(&repo.finding("").advice(), &["Copilot loses the plugin (1 skill)"]);
}

#[test]
fn a_misnamed_skill_is_an_error_and_a_folder_without_one_a_warning() {
    let repo = shelf();
    repo.write("plugins/one/skills/office/gamma/SKILLS.md", skill("gamma"));
    repo.write("plugins/one/skills/zeta/scripts/run.py", "").write("plugins/one/skills/shared/scripts/run.py", "");
    assert_eq!(labels(&repo, ""), ["error missing-skill-file", "warning missing-skill-file"]);
}

#[test]
fn a_misnamed_skill_is_found_wherever_a_manifest_leads() {
    for (list, file) in [
        ("", "plugins/three/SKILLS.md"),
        (r#", "skills": ["./extra/gamma"]"#, "plugins/three/extra/gamma/SKILLS.md"),
        (r#", "skills": "./extra""#, "plugins/three/extra/gamma/SKILLS.md"),
    ] {
        let repo = Repo::new();
        repo.write(MARKETPLACE, marketplace(&[&entry("three", "./plugins/three")])).write(file, skill("gamma"));
        repo.write("plugins/three/.claude-plugin/plugin.json", format!(r#"{{"name": "three"{list}}}"#));
        repo.expect("", &[&format!("{file}:1 error missing-skill-file")]);
    }
}

#[test]
fn another_agents_namesake_can_win_the_race_in_opencode() {
    let repo = Repo::new();
    repo.skill(".agents/skills/demo").skill(".claude/skills/demo").expect("", &[]);
    repo.write(".claude/skills/demo/SKILL.md", skill("demo") + "More.\n");
    let finding = repo.finding("");
    assert_eq!((finding.label(), &finding.targets), ("warning duplicate-name".into(), &vec!["opencode".to_owned()]));
}

#[test]
fn the_hook_reports_what_a_new_skill_brings_about_and_no_old_loss() {
    let repo = shelf();
    repo.write("plugins/two/.claude-plugin/plugin.json", "{")
        .write(ONE, r#"{"name": "one", "skills": ["./skills/alpha"]}"#);
    edit(&repo, MARKETPLACE, "\"shelf\"", "\"shelf.v2\"");
    repo.commit().write("plugins/one/skills/alpha/SKILL.md", skill("alpha") + "More.\n").git(&["add", "-A"]);
    repo.expect("--pre-commit plugins/one/skills/alpha/SKILL.md", &[]);
    repo.commit().skill("plugins/one/skills/gamma").git(&["add", "-A"]);
    // The refused marketplace now costs one more skill.
    assert_eq!(
        labels(&repo, "--pre-commit plugins/one/skills/gamma/SKILL.md"),
        ["warning manifest-field", "warning unlisted-skill"]
    );
}

#[test]
fn a_broken_openai_yaml_is_an_error_if_a_policy_is_lost_with_it() {
    const FILE: &str = ".agents/skills/demo/agents/openai.yaml";
    let repo = Repo::new();
    repo.skill(".agents/skills/demo").write(FILE, "interface:\n  display_name: Demo: notes\n");
    repo.expect("", &[&format!("{FILE}:2 warning invalid-openai-yaml")]);
    repo.write(FILE, "policy:\n  allow_implicit_invocation: \"false\"\n");
    repo.expect("", &[&format!("{FILE}:2 error invalid-openai-yaml")]);
    repo.expect("--target gemini", &[]);
}

#[test]
fn skills_beside_the_manifest_are_not_delivered() {
    let repo = shelf();
    repo.skill("plugins/one/.claude-plugin/skills/gamma").expect("", &[&format!("{ONE}:1 error undelivered-skill")]);
}

#[test]
fn a_source_with_a_slash_or_a_dot_too_many_is_lost_to_the_agents_that_mind() {
    for (source, losers) in [
        (".//a/kit", &["codex", "copilot"][..]),
        ("././a/kit", &["claude-code", "codex"]),
        ("./a/./kit", &["claude-code"]),
        ("./a//kit//", &[]),
    ] {
        let repo = Repo::new();
        let entry = serde_json::json!([{"name": "kit", "source": source}]);
        repo.write(crate::enable::MARKETPLACE, crate::enable::marketplace(&entry)).skill("a/kit/skills/plot");
        repo.write("a/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
        for target in ["claude-code", "codex", "copilot"] {
            let arrives = !crate::enable::names(&repo, &format!("{target}/install")).is_empty();
            assert_eq!(arrives, !losers.contains(&target), "{source} in {target}");
        }
        repo.run("--fix --target claude-code,codex,copilot").exits(0);
    }
}
