//! Replays what the real agents got from whole repositories. `tools/loaders/trees/record` asks them again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::fs::Memory;
use crate::routes::Matrix;
use crate::targets::Targets;
use crate::text::paths::relative;
use crate::workspace::{Options, Workspace};

const ROOT: &str = if cfg!(windows) { r"\tree" } else { "/tree" };

#[derive(Deserialize)]
struct Case {
    id: String,
    files: BTreeMap<String, String>,
    links: BTreeMap<String, String>,
    answers: BTreeMap<String, Answer>,
    /// The paths in which the model is known to be wrong. `docs/routes.md` names each.
    #[serde(default)]
    unmodelled: Vec<String>,
    /// Whether an agent makes a plugin's name up, from its URL or the like.
    #[serde(default)]
    other_names: bool,
}

#[derive(Deserialize)]
struct Answer {
    skills: Vec<Skill>,
}

#[derive(Deserialize)]
struct Skill {
    name: String,
    path: String,
}

fn matrix(case: &Case) -> Matrix {
    let root = Path::new(ROOT);
    let mut files = Memory::empty();
    files.add_file(root.join(".git/HEAD"), "");
    case.files.iter().for_each(|(path, text)| files.add_file(root.join(path), text.as_str()));
    case.links.iter().for_each(|(path, target)| files.add_link(root.join(path), target));
    let files = Arc::new(files);
    let options = Options { targets: Targets::agents(), ..Options::default() };
    Workspace::open(files.clone(), root, options).unwrap().resolve_routes(files).matrix(root, root, Targets::agents())
}

fn disagreements(case: &Case) -> Vec<String> {
    let (matrix, mut found) = (matrix(case), Vec::new());
    let is_modelled = |path: &String| !case.unmodelled.iter().any(|start| path.starts_with(start));
    for (route, answer) in &case.answers {
        let column = matrix.columns.iter().position(|column| column.tally.route == *route).unwrap();
        let mut ours = BTreeSet::new();
        for row in &matrix.rows {
            let Some(name) = row.cells[column].name.as_deref() else { continue };
            let path = relative(&row.file, Path::new(ROOT));
            let real: Vec<_> =
                answer.skills.iter().filter(|skill| skill.path == path).map(|skill| &*skill.name).collect();
            if !real.is_empty() && !real.contains(&name) && !case.other_names {
                found.push(format!("{} {route}: {path} is {real:?}, not {name}", case.id));
            }
            ours.insert(path);
        }
        let real: BTreeSet<_> = answer.skills.iter().map(|skill| skill.path.clone()).collect();
        let differing = ours.symmetric_difference(&real).filter(|path| is_modelled(path));
        found.extend(
            differing.map(|path| format!("{} {route}: {path} really arrives: {}", case.id, real.contains(path))),
        );
    }
    found
}

#[test]
fn each_route_delivers_what_the_real_agent_did() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings/trees");
    let mut cases: Vec<Case> = Vec::new();
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        cases.extend(text.lines().map(|line| serde_json::from_str::<Case>(line).unwrap()));
    }
    assert!(cases.len() > 80);
    assert_eq!(cases.iter().flat_map(disagreements).collect::<Vec<_>>(), [""; 0]);
}
