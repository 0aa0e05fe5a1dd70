//! The limits of an upload to claude.ai.

use crate::support::*;

const REFUSED: &[&str] = &["skills/demo/SKILL.md:1 error upload-limit"];

#[test]
fn two_hundred_files_are_the_most() {
    let repo = Repo::demo(skill("demo"));
    for number in 1..200 {
        repo.write(format!("skills/demo/assets/{number}.txt"), "");
    }
    repo.expect("--target claude-upload", &[]);
    repo.write("skills/demo/assets/200.txt", "").expect("--target claude-upload", REFUSED);
    repo.expect("--target agents", &[]);
}

#[test]
fn the_size_is_that_of_all_files_together() {
    let repo = Repo::demo(skill("demo"));
    let image = vec![0; 7 << 20];
    for number in 0..4 {
        repo.write(format!("skills/demo/assets/{number}.png"), &image);
    }
    repo.expect("--target claude-upload", &[]);
    repo.write("skills/demo/assets/4.png", &image).expect("--target claude-upload", REFUSED);
}

#[test]
fn a_skill_cannot_contain_a_plugin_manifest() {
    let repo = Repo::demo(skill("demo"));
    repo.write("skills/demo/.claude-plugin/plugin.json", r#"{"name": "demo"}"#);
    repo.expect("--target claude-upload", REFUSED);
}
