use std::fmt;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Asserts an incomplete run, whose complaint has each of `parts`.
    #[track_caller]
    pub(crate) fn refuses(self, parts: &[&str]) -> Self {
        let run = self.exits(2);
        assert_has(&run.stderr, parts);
        run
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self}"))
    }

    #[track_caller]
    pub(crate) fn findings(&self) -> Vec<Finding> {
        serde_json::from_value(self.json()["findings"].take()).unwrap()
    }

    #[track_caller]
    pub(crate) fn skills(&self) -> u64 {
        self.json()["skills"].as_u64().unwrap()
    }

    pub(crate) fn both_streams(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit {:?}\nstdout: {:.3000}\nstderr: {:.3000}", self.code, self.stdout, self.stderr)
    }
}

#[derive(Deserialize)]
pub(crate) struct Finding {
    pub(crate) path: String,
    pub(crate) rule: String,
    pub(crate) severity: String,
    pub(crate) message: String,
    pub(crate) help: String,
    pub(crate) targets: Vec<String>,
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) end_line: usize,
    pub(crate) end_column: usize,
    pub(crate) fix: Value,
}

impl Finding {
    /// `SEVERITY RULE`.
    pub(crate) fn label(&self) -> String {
        format!("{} {}", self.severity, self.rule)
    }

    pub(crate) fn advice(&self) -> String {
        format!("{} {}", self.message, self.help)
    }
}

impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, line, column, end_line, end_column, targets, .. } = self;
        let targets = targets.join(",");
        write!(f, "{path}:{line}:{column}-{end_line}:{end_column} {} ({targets}) {:.400}", self.label(), self.advice())
    }
}

#[track_caller]
pub(crate) fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap_or_else(|| panic!("not an array: {array}"))
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text:.3000}");
    }
}

#[track_caller]
pub(crate) fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text:.3000}");
    }
}
