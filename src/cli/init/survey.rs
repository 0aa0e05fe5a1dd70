//! What `init` finds out about a repository.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashMap;

use super::draft::{Draft, Group};
use crate::parse::{forgiving, strict};
use crate::report::Report;
use crate::repository::{Source, is_fixture};
use crate::routes::{Choice, Skill};
use crate::scaffold::PLACEHOLDER_DESCRIPTION;
use crate::targets::{Target, Targets};
use crate::text::paths::relative;
use crate::workspace::Analysis;

pub(super) const SPEC_TYPE: &str = "spec-type";
/// The rules that can fail a skill for the specification while every agent loads it.
const SPEC_RULES: [&str; 5] = ["missing-field", "field-length", "name-format", "name-folder", SPEC_TYPE];
const MAX_LISTED_FOLDERS: usize = 8;

/// Why a skill has its targets.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    /// A manifest offers it to these agents.
    Offered(Vec<&'static str>),
    /// It lies in an agent's folder, or in a plugin that this repository does not publish.
    Placed,
    /// Nothing implies an agent.
    Loose,
}

/// `named` is empty if the user leaves the choice of targets to skillcomb.
pub(super) fn draft(analysis: &Analysis, report: &Report, named: Targets, root: &Path) -> Draft {
    let walked =
        analysis.routes.skills.iter().filter(|skill| analysis.repository.position(&skill.location.file).is_some());
    let (fixtures, skills): (Vec<_>, Vec<_>) = walked.partition(|skill| skill.audience.is_fixture);
    let groups = match named {
        Targets::NONE => groups(analysis, &skills, root),
        named => vec![Group { paths: Vec::new(), targets: named.short_ids(), is_offer: false }],
    };
    let is_kept = |id: &&str| report.findings.iter().all(|finding| finding.rule.id != *id);
    let has_spec_warnings = skills.iter().any(|skill| skill.audience.borrowed.contains(Target::Spec));
    let kept_rules = SPEC_RULES.into_iter().filter(|_| has_spec_warnings).filter(is_kept).collect();
    let offered = skills.iter().filter(|skill| matches!(kind_of(skill), Kind::Offered(_)));
    let borrowers = offered.map(|skill| skill.audience.borrowed).collect::<Targets>() | Target::Spec.into();
    Draft {
        groups,
        borrowers: borrowers.ids(),
        fixtures: fixture_folders(&fixtures, &skills, root),
        kept_rules,
        copies: Vec::new(),
    }
}

fn kind_of(skill: &Skill) -> Kind {
    let audience = skill.audience;
    match audience.choice {
        Choice::Fallback => Kind::Loose,
        _ if audience.promised().is_empty() || !skill.location.folder_owners().is_empty() => Kind::Placed,
        _ => Kind::Offered(audience.promised().ids()),
    }
}

fn groups(analysis: &Analysis, skills: &[&Skill], root: &Path) -> Vec<Group> {
    // For each folder, the kind of all the skills below it, or `None` if they differ.
    let mut below: HashMap<&Path, Option<Kind>> = HashMap::default();
    for skill in skills {
        let kind = Some(kind_of(skill));
        for folder in folders_above(skill, root) {
            below
                .entry(folder)
                .and_modify(|known| _ = known.take_if(|known| Some(&*known) != kind.as_ref()))
                .or_insert_with(|| kind.clone());
        }
    }
    let mut folders: BTreeMap<Kind, BTreeSet<&Path>> = BTreeMap::new();
    for skill in skills {
        let outermost = folders_above(skill, root).filter(|folder| below[folder].is_some()).last();
        folders.entry(kind_of(skill)).or_default().insert(outermost.unwrap_or(&skill.location.file));
    }
    if skills.is_empty() {
        folders.insert(Kind::Loose, BTreeSet::from([root]));
    }
    let group = |(kind, folders): (Kind, BTreeSet<&Path>)| {
        let paths = folders
            .into_iter()
            .filter(|&folder| folder != root)
            .map(|folder| anchored(folder, root))
            .collect::<Vec<_>>();
        match kind {
            Kind::Offered(targets) if paths.len() <= MAX_LISTED_FOLDERS => {
                Some(Group { paths, targets, is_offer: true })
            }
            Kind::Loose => Some(Group { paths, targets: vec![likely_target(analysis, skills)], is_offer: false }),
            _ => None,
        }
    };
    folders.into_iter().filter_map(group).collect()
}

/// The skill's folder and those above it, up to the root, by each of the skill's paths.
fn folders_above<'a>(skill: &'a Skill, root: &'a Path) -> impl Iterator<Item = &'a Path> {
    let places = skill.location.places.iter().rev();
    places.flat_map(move |place| place.path.ancestors().skip(1).take_while(move |folder| folder.starts_with(root)))
}

/// For each folder of tests or examples, the deepest folder that holds its skills. None holds, or lies in, a real skill.
fn fixture_folders(fixtures: &[&Skill], skills: &[&Skill], root: &Path) -> Vec<String> {
    let with_skills: BTreeSet<_> = skills.iter().flat_map(|skill| folders_above(skill, root)).collect();
    let of_skills: BTreeSet<_> = skills.iter().map(|skill| skill.location.folder()).collect();
    let mut deepest: BTreeMap<&Path, &Path> = BTreeMap::new();
    for home in fixtures.iter().filter_map(|skill| skill.location.folder().parent()) {
        let is_free = |folder: &&Path| !with_skills.contains(folder) && folder.strip_prefix(root).is_ok_and(is_fixture);
        if let Some(top) = home
            .ancestors()
            .take_while(is_free)
            .last()
            .filter(|_| !home.ancestors().any(|above| of_skills.contains(above)))
        {
            let known = deepest.entry(top).or_insert(home);
            *known = known.ancestors().find(|above| home.starts_with(above)).unwrap_or(top);
        }
    }
    deepest.into_values().map(|folder| anchored(folder, root)).collect()
}

fn anchored(path: &Path, root: &Path) -> String {
    format!("/{}", globset::escape(&relative(path, root).replace('\\', "\\\\")))
}

/// The format that most of the skills which imply no agent were written for. What `skillcomb new` wrote says nothing.
fn likely_target(analysis: &Analysis, skills: &[&Skill]) -> &'static str {
    let loose: Vec<_> = skills.iter().filter(|skill| kind_of(skill) == Kind::Loose).collect();
    let (mut for_registry, mut for_runtime) = (0, 0);
    for source in loose.iter().filter_map(|skill| Source::of_skill(analysis.tree().files(), &skill.location).ok()) {
        let (document, fields) = (strict::parse(&source.text), forgiving::Parsed::new(&source.text).fields);
        let has = |key: &&str| document.entry(key).is_some();
        let is_for_registry =
            has(&"status") && ["version", "author", "license", "tags"].into_iter().filter(has).count() >= 3;
        for_registry += usize::from(is_for_registry && !source.text.contains(PLACEHOLDER_DESCRIPTION));
        for_runtime += usize::from(fields.globs.is_some() || fields.always_apply.is_some());
    }
    match (for_registry * 2 > loose.len(), for_runtime * 2 > loose.len()) {
        (true, _) => "strict",
        (_, true) => "forgiving",
        _ => "agents",
    }
}
