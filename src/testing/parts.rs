//! Replays what the real agents lost to one changed value in a manifest, a hooks file or a file of servers.
//!
//! `tools/loaders/trees/record` asks them again, and `losses.py` there defines each loss.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;
use serde::Deserialize;

use crate::fs::Memory;
use crate::rules::Severity;
use crate::targets::Targets;
use crate::workspace::{Options, Workspace};

const ROOT: &str = if cfg!(windows) { r"\tree" } else { "/tree" };
/// The first rests on no answer, and the others would speak for any loss without naming its cause.
const LEFT_OUT: [&str; 4] = ["broken-plugin-command", "no-route", "unlisted-plugin", "unlisted-skill"];

#[derive(Deserialize)]
struct Healthy {
    subject: String,
    files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Case {
    id: String,
    healthy: String,
    /// These bytes of the healthy repository's subject are replaced with `put`.
    at: (usize, usize),
    put: String,
    loses: BTreeMap<String, Loss>,
    /// The agents for which the model is known to differ. `docs/plugin-parts.md` says in what.
    #[serde(default)]
    unmodelled: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Loss {
    Marketplace,
    Plugin,
    File,
    Item,
    Nothing,
    Removed,
}

fn files(case: &Case, healthy: &Healthy) -> Arc<Memory> {
    let mut files = Memory::empty();
    files.add_file(Path::new(ROOT).join(".git/HEAD"), "");
    for (path, text) in &healthy.files {
        let mut text = text.clone();
        if *path == healthy.subject {
            text.replace_range(case.at.0..case.at.1, &case.put);
        }
        files.add_file(Path::new(ROOT).join(path), text);
    }
    Arc::new(files)
}

fn disagreement(case: &Case, healthy: &Healthy, agent: &str, loss: Loss) -> Option<String> {
    let (root, files) = (Path::new(ROOT), files(case, healthy));
    let targets: Targets = Targets::agents().iter().filter(|target| target.id == agent).collect();
    let workspace = Workspace::open(files.clone(), root, Options { targets, ..Options::default() }).unwrap();
    let report = workspace.check(&AtomicUsize::new(0)).unwrap();
    let findings = report.findings.iter().filter(|finding| !LEFT_OUT.contains(&finding.rule.id));
    let worst = findings.map(|finding| finding.severity).min();
    let is_told = match loss {
        Loss::Marketplace | Loss::Plugin | Loss::File => worst == Some(Severity::Error),
        Loss::Item => worst.is_some(),
        Loss::Nothing => worst != Some(Severity::Error),
        Loss::Removed => return None,
    };

    let matrix = workspace.resolve_routes(files).matrix(root, root, targets);
    let column = matrix.columns.iter().position(|it| it.tally.route == format!("{agent}/install")).unwrap();
    let arrives =
        matrix.rows.iter().any(|row| row.file.starts_with(root.join("kit")) && row.cells[column].name.is_some());
    let is_remote = case.healthy.starts_with("source-");
    let is_exact = arrives != (is_remote || matches!(loss, Loss::Marketplace | Loss::Plugin));
    (!is_told || !is_exact)
        .then(|| format!("{}: {agent} loses {loss:?}; reported {worst:?}; arrives: {arrives}", case.id))
}

#[test]
fn each_loss_to_a_changed_value_is_reported_and_no_other() {
    let read = |name| {
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings/parts").join(name))
            .unwrap()
    };
    let healthy: BTreeMap<String, Healthy> = serde_json::from_str(&read("healthy.json")).unwrap();
    let cases: Vec<Case> = read("changes.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(cases.len() > 1000);
    let check = |case: &Case| {
        let healthy = &healthy[&case.healthy];
        case.loses
            .iter()
            .filter(|(agent, _)| !case.unmodelled.contains(agent))
            .filter_map(|(agent, &loss)| disagreement(case, healthy, agent, loss))
            .collect::<Vec<_>>()
    };
    assert_eq!(cases.par_iter().flat_map(check).collect::<Vec<_>>(), [""; 0]);
}
