//! Where a skill lies, and how it relates to the others.

use crate::support::*;

fn folder(path: &str, labels: &[&str]) {
    let findings = Repo::new().skill(path).findings("");
    assert_eq!(findings.iter().map(Finding::label).collect::<Vec<_>>(), labels, "{findings:#?}");
}

cases! { folder:
    gemini_looks_one_folder_deep(".gemini/skills/a/demo", &["error skill-too-deep"]);
    codex_looks_six_deep(".codex/skills/a/b/c/d/e/demo", &[]);
    codex_does_not_look_seven_deep(".codex/skills/a/b/c/d/e/f/demo", &["error skill-too-deep"]);
    codex_passes_over_dot_folders(".codex/skills/.drafts/demo", &["error dot-folder"]);
}

#[test]
fn copilot_looks_at_any_depth_and_vscode_does_not() {
    assert_eq!(Repo::new().skill(".github/skills/a/b/c/d/e/f/demo").finding("").targets, ["vscode"]);
}

#[test]
fn depth_counts_only_in_the_readers_own_folder() {
    Repo::new().skill("skills/a/b/demo").expect("--target agents", &[]);
    assert_eq!(Repo::new().skill(".agents/skills/a/demo").finding("").targets, ["gemini"]);
}

#[test]
fn a_readme_in_a_skills_folder_is_no_skill() {
    let repo = Repo::new();
    repo.skill(".claude/skills/demo").write(".claude/skills/README.md", "# Skills\n").write("docs/a.md", skill("a"));
    let run = repo.check("--fail-on warning").exits(0);
    assert_eq!(run.skills(), 1);
}

#[test]
fn an_inner_skill_is_one_error_where_its_reader_misses_it() {
    let repo = Repo::new();
    repo.skill(".github/skills/demo").skill(".github/skills/demo/inner");
    for args in ["", ".github/skills/demo/inner"] {
        repo.expect(args, &[".github/skills/demo/inner/SKILL.md:1 error nested-skill"]);
    }
}

#[test]
fn claude_code_has_a_size_limit_of_its_own() {
    let of_size = |bytes: usize| Repo::demo(body(&"a".repeat(bytes - body("").len())));
    of_size(1_000_000).expect("--target claude-code,copilot", &[]);
    let finding = of_size(1_000_001).finding("--target claude-code,copilot");
    assert_eq!((finding.label(), finding.targets), ("error too-large".into(), vec!["claude-code".into()]));
}

#[cfg(unix)]
#[test]
fn a_linked_folder_suits_codex_and_a_linked_file_suits_claude_code() {
    let repo = Repo::new();
    repo.skill("skills/demo").link(".codex/skills/demo", "../../skills/demo");
    repo.link(".claude/skills/demo/SKILL.md", "../../../skills/demo/SKILL.md").expect("", &[]);
}

fn namesakes(folders: [&str; 2]) -> Repo {
    let repo = Repo::new();
    folders.iter().for_each(|folder| _ = repo.write(format!("{folder}/SKILL.md"), skill("demo") + folder));
    repo
}

#[test]
fn a_collision_points_to_the_other_skill() {
    let repo = namesakes([".github/skills/demo", ".github/skills/trip"]);
    repo.config("targets = ['copilot']").expect("", &[".github/skills/trip/SKILL.md:2 error duplicate-name"]);
    let other = ".github/skills/demo/SKILL.md";
    let related = &repo.check("").json()["findings"][0]["related"];
    assert_eq!((related["path"].as_str(), related["line"].as_u64()), (Some(other), Some(2)));
    let result = &repo.run("--format sarif").json()["runs"][0]["results"][0];
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"], other);
    assert_has(&repo.run("").stdout, &[&format!("{other}:2:7")]);
}

fn pair(folders: [&str; 2], args: &str, labels: &[&str]) {
    let findings = namesakes(folders).findings(args);
    assert_eq!(findings.iter().map(Finding::label).collect::<Vec<_>>(), labels, "{findings:#?}");
}

cases! { pair:
    namesakes_that_both_load_are_a_warning([".claude/skills/a", ".claude/skills/b"], "", &["warning duplicate-name"]);
    namesakes_in_two_folders_of_one_reader_collide(
        [".agents/skills/a", ".github/skills/b"], "--target copilot", &["error duplicate-name"]);
    namesakes_in_two_categories_collide(
        ["skills/a/demo", "skills/b/demo"], "--target agents", &["error duplicate-name"]);
    a_mirror_that_has_drifted_collides([".claude/skills/demo", ".agents/skills/demo"], "--target agents", &["error duplicate-name"]);
    translations_beside_the_skills_do_not_collide(["skills/demo", "docs/zh-CN/skills/demo"], "--target agents", &[]);
    a_folder_named_like_a_language_is_a_category(
        ["skills/it-ops/a", "skills/it-ops/b"], "--target npx-skills", &["error duplicate-name"]);
    separate_packages_do_not_collide(["a/.claude/skills/demo", "b/.claude/skills/demo"], "", &[]);
}

#[test]
fn mirrors_do_not_collide() {
    Repo::new().skill(".claude/skills/demo").skill(".agents/skills/demo").expect("--target agents", &[]);
}

#[test]
fn separate_plugins_do_not_collide() {
    let repo = namesakes(["plugins/a/skills/demo", "plugins/b/skills/demo"]);
    for name in ["a", "b"] {
        repo.write(format!("plugins/{name}/.claude-plugin/plugin.json"), format!(r#"{{"name": "{name}"}}"#));
    }
    repo.expect("--target claude-code,codex,copilot", &[]);
    // `npx skills` knows no plugins, and puts every skill into one folder.
    repo.expect("", &["plugins/b/skills/demo/SKILL.md:2 error duplicate-name"]);
}

#[test]
fn each_project_has_its_own_listing_budget() {
    let repo = Repo::new();
    repo.config("budgets.listing = 60").skill("a/.claude/skills/one").skill("b/.claude/skills/two").expect("", &[]);
    assert_eq!(repo.skill("a/.claude/skills/six").finding("").label(), "warning listing-budget");
}

#[test]
fn a_sample_inside_a_projects_skill_is_no_loss() {
    let repo = Repo::new();
    repo.skill(".claude/skills/maker").skill(".claude/skills/maker/assets/sample");
    repo.run("--target claude-code").exits(0);
    repo.skill(".claude/skills/maker/inner");
    assert_has(&repo.run("--target claude-code --format concise").exits(1).stdout, &["error[nested-skill]"]);
}
