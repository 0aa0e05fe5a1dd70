//! Runs the commands and samples of the manual.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::*;

const DEPLOY: &str =
    "---\nname: deploy\ndescription: Ships a release. Use when: the tests pass.\n---\nTag it, then push.\n";

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(page(name)).unwrap().replace("\r\n", "\n")
}

fn pages() -> Vec<String> {
    let names =
        fs::read_dir(page("docs")).unwrap().map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    names.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]).collect()
}

fn blocks(name: &str, language: &str) -> Vec<String> {
    read(name)
        .split(&format!("\n```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect()
}

fn sample() -> Repo {
    let repo = Repo::new();
    repo.write("skills/deploy/SKILL.md", DEPLOY);
    repo
}

fn commands(name: &str) -> Vec<String> {
    let text = blocks(name, "sh").concat();
    let lines = text.lines().filter_map(|line| line.strip_prefix("skillcomb "));
    lines.map(|line| line.split(['#', '|']).next().unwrap().trim().to_owned()).collect()
}

#[test]
fn every_command_runs_to_its_end() {
    let mut count = 0;
    for name in pages() {
        let repo = sample();
        for command in commands(&name) {
            let status = repo.command(&command).output().unwrap().status.code();
            assert!(matches!(status, Some(0 | 1)), "{name}: skillcomb {command}");
            count += 1;
        }
    }
    assert!(count >= 15, "only {count} commands were found");
}

#[test]
fn the_sample_config_is_accepted_and_applied() {
    let [config] = &blocks("docs/configuration.md", "toml")[..] else { panic!("expected one sample") };
    assert_has(
        &sample().config(config).run("--format concise").exits(1).both_streams(),
        &["metadata.owner", "Usage", "for agents"],
    );
}

#[test]
fn the_sample_suppressions_are_used() {
    Repo::demo(&blocks("docs/configuration.md", "markdown")[0]).expect("--target agents", &[]);
}

#[test]
fn the_sample_strict_header_passes() {
    Repo::new()
        .write("tidy-notes/SKILL.md", blocks("docs/targets.md", "yaml").concat() + "Sort them.\n")
        .expect("", &[]);
}

#[test]
fn the_outputs_shown_are_the_real_ones() {
    let json: Value = serde_json::from_str(&blocks("docs/outputs.md", "json")[0]).unwrap();
    assert_eq!(sample().run(&commands("docs/outputs.md")[0]).json(), json);
    assert_eq!(
        sample().run(&commands("docs/targets.md")[0]).both_streams().trim(),
        blocks("docs/targets.md", "text")[0].trim()
    );
}

#[test]
fn the_picture_is_of_the_real_output() {
    let output =
        sample().command("--target agents").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    let picture = anstyle_svg::Term::new()
        .palette(anstyle_svg::WIN10_CONSOLE)
        .render_svg(&format!("$ skillcomb --target agents\n{}", String::from_utf8(output.stdout).unwrap()));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(page("docs/example.svg"), &picture).unwrap();
    }
    assert!(
        cfg!(windows) || read("docs/example.svg") == picture,
        "docs/example.svg is stale; run UPDATE_DOCS=1 cargo test"
    );
}

#[test]
fn links_between_pages_lead_somewhere() {
    for name in pages().into_iter().filter(|name| !["docs/rules.md", "docs/quirks.md"].contains(&&**name)) {
        let prose = read(&name).split("```").step_by(2).collect::<String>();
        for link in prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page(&name) } else { page(&name).with_file_name(file) };
            let bytes = fs::read(target).unwrap_or_else(|_| panic!("{name}: {link}"));
            let text = String::from_utf8_lossy(&bytes);
            let has_heading = text.to_lowercase().replace(' ', "-").contains(&format!("#-{anchor}"));
            assert!(anchor.is_empty() || has_heading, "{name}: {link}");
        }
    }
}
