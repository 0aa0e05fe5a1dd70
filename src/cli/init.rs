//! `skillcomb init`.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Done, print};
use crate::config::FILE_NAME;
use crate::discover::{self, Entry, Location, Options, Tree};
use crate::disk;
use crate::fs::{Disk, FileSystem, working_tree};
use crate::parse::{forgiving, strict};
use crate::skill::Source;
use crate::targets::Targets;
use crate::text::paths::relative;
use crate::text::words::count;

/// Folders whose skills are broken on purpose, or somebody else's.
const NOT_OURS: [&str; 6] = ["fixtures", "__fixtures__", "test-fixtures", "testdata", "node_modules", "vendor"];
const MAX_LISTED_FOLDERS: usize = 8;

const BY_PLACE: &str = r#"# A skill in an agent's folder or in a plugin is checked for the readers of that place.
# To check all for every agent:
# targets = ["agents"]
"#;
const FOR_ALL: &str = "# The readers that every skill must suit. `skillcomb --help` lists the others.\n";
const RULES: &str = r#"
[rules]
# `skillcomb rule` lists them. A level is "off", "warning" or "error".
# too-many-lines = "warning"
"#;

/// `targets` is empty if the user leaves the choice to us.
pub(super) fn run(targets: Targets, cwd: &Path) -> Done {
    let root = Disk.repository_root(cwd).unwrap_or(cwd);
    let path = root.join(FILE_NAME);
    let shown = relative(&path, cwd);
    if Disk.kind(&path).is_ok() {
        return Err(format!("{shown} is there already; edit it, or delete it first"));
    }
    let found = discover::discover(working_tree(), &[root.to_owned()], cwd, &Options::default());
    let mut skills = found.locations;
    skills.retain(|skill| skill.entry == Entry::Skill);
    let excluded: BTreeSet<_> =
        skills.iter().filter_map(|skill| foreign_folder(skill, root)).map(str::to_owned).collect();
    skills.retain(|skill| foreign_folder(skill, root).is_none());
    let text = compose(&found.tree, &skills, targets, &excluded, root);
    disk::write_new(&path, &text).map_err(|error| format!("cannot write {shown}: {error}"))?;
    print(&format!("Wrote {shown} for {}:\n\n{}", count(skills.len(), "skill"), crate::output::escape::block(&text)))
}

/// The name of the folder below `root` that makes a skill somebody else's, if any does.
pub(super) fn foreign_folder(skill: &Location, root: &Path) -> Option<&'static str> {
    let above = skill.folder().parent()?.strip_prefix(root).ok()?;
    NOT_OURS.into_iter().find(|name| above.iter().any(|folder| folder == *name))
}

fn compose(tree: &Tree, skills: &[Location], chosen: Targets, excluded: &BTreeSet<String>, root: &Path) -> String {
    let (loose, placed): (Vec<_>, Vec<_>) = skills.iter().partition(|skill| skill.implied_targets().is_empty());
    let top_folder =
        |skill: &&Location| relative(&skill.places[0].path, root).split('/').next().unwrap_or_default().to_owned();
    let [loose_folders, placed_folders] =
        [&loose, &placed].map(|skills| skills.iter().map(top_folder).collect::<BTreeSet<_>>());
    let ids = if chosen.is_empty() { vec![likely_target(tree, &loose)] } else { chosen.short_ids() };
    let targets = format!("targets = {}\n", toml::Value::from(ids));
    let apart = chosen.is_empty()
        && !placed.is_empty()
        && loose_folders.is_disjoint(&placed_folders)
        && loose_folders.len() <= MAX_LISTED_FOLDERS;
    let array = |items: Vec<String>| toml::Value::from(items).to_string();
    let mut text = if apart { BY_PLACE.to_owned() } else { format!("{FOR_ALL}{targets}") };
    if excluded.is_empty() {
        text += "\n# exclude = [\"templates\"]\n";
    } else {
        text += &format!("\nexclude = {}\n", array(excluded.iter().cloned().collect()));
    }
    text += RULES;
    if apart && !loose.is_empty() {
        let globs = loose_folders.iter().map(|folder| format!("/{}", globset::escape(&folder.replace('\\', "\\\\"))));
        text += &format!("\n[[overrides]]\npaths = {}\n{targets}", array(globs.collect()));
    }
    text
}

/// The format that most of these skills were written for.
fn likely_target(tree: &Tree, skills: &[&Location]) -> &'static str {
    let (mut for_registry, mut for_runtime) = (0, 0);
    for source in skills.iter().filter_map(|skill| Source::of_skill(tree, skill).ok()) {
        let (document, fields) = (strict::parse(&source.text), forgiving::Parsed::new(&source.text).fields);
        let has = |key: &&str| document.entry(key).is_some();
        for_registry += usize::from(
            has(&"status") && ["version", "author", "license", "tags"].into_iter().filter(has).count() >= 3,
        );
        for_runtime += usize::from(fields.globs.is_some() || fields.always_apply.is_some());
    }
    let most = |count: usize| count * 2 > skills.len();
    if most(for_registry) {
        "strict"
    } else if most(for_runtime) {
        "forgiving"
    } else {
        "agents"
    }
}
