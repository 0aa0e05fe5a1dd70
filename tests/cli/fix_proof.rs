//! A fix is proven on the whole repository, and writes only what is the author's.

use crate::support::*;

const MANIFEST: &str = ".claude-plugin/plugin.json";

fn fixed_commands(keys: &str) -> String {
    let repo = Repo::demo(skill("demo"));
    repo.write(MANIFEST, format!(r#"{{"name":"kit",{keys}}}"#)).write("cmds/go.md", "Go.").run("--fix");
    let manifest: serde_json::Value = serde_json::from_str(&repo.read(MANIFEST)).unwrap();
    manifest["commands"].as_str().unwrap().to_owned()
}

#[test]
fn a_path_is_fixed_only_to_one_that_exists() {
    assert_eq!(fixed_commands(r#""commands":"${CLAUDE_PLUGIN_ROOT}/cmds""#), "./cmds");
    for path in ["~/cmds", "https://example.com/cmds", "gone"] {
        assert_eq!(fixed_commands(&format!(r#""commands":"{path}""#)), path);
    }
}

#[test]
fn a_fault_without_a_fix_does_not_block_the_others_of_its_manifest() {
    assert_eq!(fixed_commands(r#""agents":"agents/","commands":"cmds""#), "./cmds");
}

#[test]
fn more_entries_than_are_shown_are_all_fixed() {
    let repo = Repo::new();
    let entry = |n| format!(r#"{{"name":"s{n}","description":"d","source":"p/s{n}"}}"#);
    let entries: Vec<_> = (0..101).inspect(|n| _ = repo.skill(&format!("p/s{n}/skills/s{n}"))).map(entry).collect();
    repo.write(MARKETPLACE, format!(r#"{{"name":"m","owner":{{"name":"o"}},"plugins":[{}]}}"#, entries.join(",")));
    repo.run("--fix").exits(0);
    assert_lacks(&repo.read(MARKETPLACE), &["\"p/"]);
}

#[test]
fn a_rename_that_would_make_namesakes_is_not_applied_to_both() {
    let repo = Repo::new();
    let files = ["aws", "gcp"]
        .map(|cloud| (format!(".agents/skills/{cloud}/deploy/SKILL.md"), skill(&format!("ship-{cloud}")) + cloud));
    files.iter().for_each(|(file, text)| _ = repo.write(file, text));
    repo.run("--target spec --fix --unsafe-fixes");
    assert!(files.iter().any(|(file, text)| repo.read(file) == *text));
}

#[test]
fn a_skill_that_is_installed_from_elsewhere_is_fixed_only_if_it_is_named() {
    let (repo, file, text) = (Repo::new(), ".agents/skills/demo/SKILL.md", described("Use when: asked"));
    let lock = r#"{"version":1,"skills":{"demo":{"source":"o/r","sourceType":"github","computedHash":"00"}}}"#;
    repo.write(file, &text).write("skills-lock.json", lock).run("--fix").exits(1);
    assert_eq!(repo.read(file), text);
    repo.run(&format!("--fix {file}")).exits(0);
}

#[test]
fn another_worktree_and_a_nested_repository_are_not_written() {
    let (repo, file, text) = (Repo::new(), ".github/skills/demo/SKILL.md", described("Use when: asked"));
    repo.write(file, &text).commit().git(&["worktree", "add", "--quiet", ".claude/worktrees/w"]);
    repo.git(&["clone", "--quiet", ".", "theirs"]);
    repo.run("--fix");
    assert_eq!(
        [".", ".claude/worktrees/w", "theirs"].map(|top| repo.read(&format!("{top}/{file}")) == text),
        [false, true, true]
    );
}

#[cfg(unix)]
#[test]
fn a_rename_never_gives_a_subagent_the_name_of_another() {
    for target in ["claude-code,spec", "spec"] {
        let (repo, file, other) = (Repo::new(), "skills/review/SKILL.md", ".claude/agents/other.md");
        let fix = format!("--target {target} --fix --unsafe-fixes");
        repo.write(file, skill("audit")).link(".claude/agents/audit.md", format!("../../{file}"));
        assert_has(&repo.write(other, skill("review") + "More.\n").run(&fix).both_streams(), &["held back"]);
        assert_eq!(repo.read(file), skill("audit"));

        repo.write(other, skill("other")).run(&fix);
        assert_eq!(repo.read(file), skill("review"));
    }
}
