//! What an agent's own clone lacks: submodules, and files in Git LFS.

use std::fs;

use crate::routes::shelf;
use crate::support::*;

const ALPHA: &str = "plugins/one/skills/alpha";

/// Makes a repository of `folder`, and records it as a submodule.
fn add_submodule(repo: &Repo, folder: &str) {
    for step in ["init --quiet --template=", "add --all", "commit --quiet --message=Add"] {
        repo.git(&["-C", folder].into_iter().chain(step.split(' ')).collect::<Vec<_>>());
    }
    let declaration = format!("[submodule \"a\"]\r\n\tpath = {folder}\r\n\turl = https://example.com/a.git\r\n");
    repo.write(".gitmodules", declaration).commit();
}

/// Leaves the submodule as a checkout without submodules has it.
fn empty(repo: &Repo, folder: &str) {
    fs::remove_dir_all(repo.path(folder)).unwrap();
    fs::create_dir(repo.path(folder)).unwrap();
}

fn submodule(folder: &str, loss: &str) {
    let repo = shelf();
    add_submodule(&repo, folder);
    let finding = repo.finding("--target agents");
    assert_eq!((&*finding.path, finding.line, &*finding.label()), (".gitmodules", 2, "error uncloned-skill"));
    assert_eq!(finding.targets, ["codex", "copilot", "npx-skills"]);
    assert_has(&finding.message, &[loss]);
    assert_has(&repo.run("--target agents").stdout, &["`npx skills` gets 1 of 2"]);
    repo.expect("--target claude-code", &[]);
    empty(&repo, folder);
    repo.expect("--target agents", &[".gitmodules:2 error uncloned-skill"]);
    repo.expect("--target claude-code", &[]);
}

cases! { submodule:
    only_claude_code_gets_a_skill_in_a_submodule(ALPHA, "lose 1 skill (`alpha`)");
    or_a_skills_folder("plugins/one/skills", "lose 1 skill (`alpha`)");
    or_a_plugin("plugins/one", "Codex and Copilot lose the plugin (1 skill)");
}

#[test]
fn a_source_inside_a_submodule_that_is_not_checked_out_is_not_missing() {
    let repo = shelf();
    add_submodule(repo.skill(".claude/skills/own"), "plugins");
    empty(&repo, "plugins");
    repo.expect("--target claude-code", &[]);
}

#[test]
fn nobody_gets_a_repository_that_is_not_declared() {
    let repo = shelf();
    add_submodule(&repo, ALPHA);
    fs::remove_file(repo.path(".gitmodules")).unwrap();
    assert_has(&repo.finding("--target claude-code").message, &["a git repository of its own"]);
}

#[test]
fn a_submodule_that_no_install_needs_is_not_reported() {
    let repo = shelf();
    add_submodule(repo.write("vendor/library/a.txt", "a"), "vendor/library");
    repo.expect("--target agents", &[]);
    add_submodule(repo.skill(".claude/skills/own"), ".claude/skills/own");
    repo.expect("--target agents", &[]);
}

#[test]
fn a_dependencys_skill_is_not_published() {
    let repo = Repo::new();
    add_submodule(repo.skill("library/skills/demo"), "library");
    repo.expect("--target agents", &[]);
}

#[test]
fn skills_in_lfs_are_one_finding() {
    let repo = shelf();
    repo.write(".gitattributes", "*.mp4 filter=lfs\n").expect("--target agents", &[]);
    let finding = repo.write(".gitattributes", "*.md filter=lfs\n").finding("");
    assert_eq!(finding.label(), "error uncloned-skill");
    assert_has(&finding.message, &["lose 2 skills", "Git LFS"]);
}

#[test]
fn a_pointer_is_named_as_the_cause() {
    let repo = shelf();
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12\n", "a".repeat(64));
    repo.write(".gitattributes", "alpha.md filter=lfs\n").write(format!("{ALPHA}/SKILL.md"), pointer);
    assert_has(&repo.finding("").message, &["Git LFS pointer"]);
}

fn bundled(text: &str, expected: &[&str]) {
    let repo = shelf();
    repo.write(format!("{ALPHA}/SKILL.md"), skill("alpha") + text);
    repo.write(format!("{ALPHA}/data/a.csv"), "a").write(format!("{ALPHA}/data/b.png"), "b");
    repo.write(".gitattributes", "**/data/* filter=lfs\n");
    let labels = |args| repo.findings(args).iter().map(Finding::label).collect::<Vec<_>>();
    assert_eq!(labels("--target claude-code"), expected);
    fs::remove_file(repo.path(".gitattributes")).unwrap();
    add_submodule(&repo, &format!("{ALPHA}/data"));
    assert_eq!(labels("--target codex"), expected);
    repo.expect("--target claude-code", &[]);
}

cases! { bundled:
    a_linked_file_is_an_error("Read [the table](data/a.csv) and ![this](data/b.png).", &["error undelivered-file"]);
    a_picture_is_a_warning("![A chart](data/b.png)", &["warning undelivered-file"]);
    a_file_that_is_not_named_is_not_reported("", &[]);
}
