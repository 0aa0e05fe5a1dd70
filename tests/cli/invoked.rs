//! Replays what the real agents did with a skill, a subagent or a command.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::*;

#[cfg(unix)]
#[derive(Deserialize)]
struct Use {
    id: String,
    agent: String,
    /// The rule that reports it if it fails, or `*` for any.
    rule: String,
    files: BTreeMap<String, String>,
    #[serde(default)]
    executable: Vec<String>,
    works: bool,
}

/// Each fails without a finding, or has one although it worked, for the reason given.
#[cfg(unix)]
const EXCEPTIONS: [(&str, &str); 4] = [
    ("variable-base-dir", "the model is told the base directory, and `{baseDir}` reads as a placeholder for it"),
    ("dollar-large", "it is replaced too, given 150 arguments"),
    ("load-in-code-span", "nothing shows that the program is not installed"),
    ("manual-stale-policy", "with Codex alone, its own switch is the right one"),
];

#[test]
#[cfg(unix)]
fn a_rule_reports_exactly_the_uses_that_failed() {
    let mut wrong = Vec::new();
    for line in include_str!("../recordings/invoked/cases.jsonl").lines() {
        let case: Use = serde_json::from_str(line).unwrap();
        if EXCEPTIONS.iter().any(|(id, _)| *id == case.id) {
            continue;
        }
        let repo = Repo::without_git();
        for (path, text) in &case.files {
            repo.write(path, text).chmod(path, if case.executable.contains(path) { 0o755 } else { 0o644 });
        }
        let findings = repo.config("rules.dollar-digit = 'warning'").findings(&format!("--target {}", case.agent));
        let is_right = if case.works {
            findings.is_empty()
        } else {
            findings.iter().any(|it| it.rule == case.rule || case.rule == "*")
        };
        if !is_right {
            wrong.push(format!("{}: {findings:?}", case.id));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[derive(Deserialize)]
struct Definition {
    id: String,
    kind: String,
    text: String,
    /// The description, where it is blank.
    meant: Option<String>,
    /// The description that each reader listed.
    readings: BTreeMap<String, Option<String>>,
}

impl Definition {
    /// `None` if the file has no description that could be read as it is written.
    fn meant(&self) -> Option<String> {
        let header = self.text.split("\nOnly read").next()?;
        let value = header.split_once("description:")?.1.trim_start_matches([' ', '|']);
        let lines = value.lines().enumerate().take_while(|(index, line)| *index == 0 || line.starts_with(' '));
        let words: Vec<_> = lines.flat_map(|(_, line)| line.split_whitespace()).collect();
        Some(words.join(" ")).filter(|words| !words.is_empty())
    }

    fn is_lost(&self, reader: &str) -> bool {
        let Some(read) = &self.readings[reader] else { return true };
        if let Some(meant) = &self.meant {
            return meant != read;
        }
        let read = read.replace("\\n", "\n");
        match self.meant() {
            Some(meant) => !meant.replace("\\n", "\n").split_whitespace().eq(read.split_whitespace()),
            None => self.kind == "subagent" && !reader.starts_with("opencode"),
        }
    }
}

#[test]
fn a_subagent_or_command_has_an_error_exactly_if_its_reader_loses_it() {
    let lines = include_str!("../recordings/invoked/definitions.jsonl").lines();
    let cases: Vec<Definition> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut wrong = Vec::new();
    for (reader, subagents, commands) in [
        ("claude-code/project", ".claude/agents", ".claude/commands"),
        ("claude-code/install", "agents", "commands"),
        ("copilot/project", ".github/agents", ".claude/commands"),
        ("gemini/project", ".gemini/agents", ""),
        ("opencode/project", ".opencode/agents", ".opencode/commands"),
    ] {
        let repo = Repo::new();
        if reader.ends_with("install") {
            repo.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
        }
        let path = |case: &Definition| {
            format!("{}/{}.md", if case.kind == "subagent" { subagents } else { commands }, case.id)
        };
        let read: Vec<_> = cases.iter().filter(|case| case.readings.contains_key(reader)).collect();
        for case in &read {
            repo.write(path(case), &case.text);
        }
        let findings = repo.findings(&format!("--target {}", reader.split('/').next().unwrap()));
        for case in read {
            let errors: Vec<_> = findings.iter().filter(|it| it.path == path(case) && it.severity == "error").collect();
            if errors.is_empty() == case.is_lost(reader) {
                wrong.push(format!("{reader} {}: {errors:?}", case.id));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
