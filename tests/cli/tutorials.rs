//! Follows the manual's step-by-step pages as a reader would, and checks that they show the real output.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::docs::{assert_current, read};
use crate::support::*;

/// A fenced block, and the file that the sentence before it ends with, as in "Write `a/SKILL.md`:".
static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)(?<opening>(?:`(?<file>[^`\s]+/[^`\s]+)`:\n\n)?```(?<language>\w+)\n)(?<text>.*?)```").unwrap()
});

/// Writes the page's files and runs its `console` blocks, in order. Returns the page with today's output.
fn follow(name: &str, repo: &Repo) -> String {
    let step = |block: &Captures<'_>| {
        if let Some(file) = block.name("file") {
            repo.write(file.as_str(), &block["text"]);
        }
        if &block["language"] != "console" {
            return block[0].to_owned();
        }
        let commands = block["text"].lines().filter_map(|line| line.strip_prefix("$ "));
        let transcript: String = commands.map(|command| format!("$ {command}\n{}", output(repo, command))).collect();
        format!("{}{transcript}```", &block["opening"])
    };
    let page = BLOCK.replace_all(&read(name), step).into_owned();
    assert_current(name, &page);
    page
}

fn output(repo: &Repo, command: &str) -> String {
    let run = repo.shell(command);
    let has_findings = run.code == Some(1) && run.stdout.contains("error[");
    assert!(run.code == Some(0) || has_findings, "{command}: {run}");
    run.stdout
}

#[track_caller]
fn assert_installs(repo: &Repo) {
    let matrix = repo.run("matrix --format json").exits(0).json();
    for route in ["claude-code/install", "codex/install", "copilot/install"] {
        assert_eq!(matrix["skills"][0]["routes"][route]["status"], "loads", "{route}");
    }
    repo.expect("--target claude-code,codex,copilot --select no-route", &[]);
    repo.expect("--target claude-code,codex,copilot", &[]);
}

#[test]
fn getting_started_leads_from_an_empty_folder_to_an_installable_skill() {
    let repo = Repo::without_git();
    assert_has(
        &follow("docs/getting-started.md", &repo),
        &["run `skillcomb enable claude-code,codex,copilot`", "error[unquoted-colon]", "Fixed 1 finding"],
    );
    assert_installs(&repo);
}

#[test]
fn the_readme_does_so_too() {
    let readme = read("README.md");
    let (_, section) = readme.split_once("## Start from an empty folder").unwrap();
    let repo = Repo::without_git();
    for command in BLOCK.captures(section).unwrap()["text"].lines() {
        repo.shell(command).exits(0);
    }
    assert_installs(&repo);
}

#[test]
fn the_published_layout_serves_three_agents() {
    let repo = Repo::new();
    assert_has(&follow("docs/publishing.md", &repo), &["no findings", "warning[version-not-bumped]"]);
    assert_installs(&repo);
}

#[test]
fn the_sample_matrix_is_a_real_one() {
    let repo = Repo::new();
    let marketplace =
        r#"{"name": "my_shelf", "owner": {"name": "Docs"}, "plugins": [{"name": "kit", "source": "./"}]}"#;
    repo.write(".claude-plugin/marketplace.json", marketplace)
        .write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    repo.skill("skills/deploy").skill("skills/notes/tidy");
    assert_has(&follow("docs/routes.md", &repo), &["unreached on copilot/install", "unreached on claude-code/install"]);
}

#[test]
fn troubleshooting_finds_the_cause() {
    let repo = Repo::new();
    repo.write(".github/skills/deploy/SKILL.md", header("name: deploy\ndescription: Ships it. Use when: asked."));
    assert_has(&follow("docs/troubleshooting.md", &repo), &["error[unquoted-colon]"]);
}
