use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use rayon::prelude::*;

use super::unrouted::{skills_folder, unrouted_targets};
use crate::fs::FileSystem;
use crate::parse::MAX_FILE_BYTES;
use crate::routes::{SkillId, Standing, Way};
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::{code, quoted};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "duplicate-name",
    level: DefaultLevel::Error,
    summary: "Two skills that one reader sees together have the same name.",
    explanation: "Gemini CLI, Copilot, OpenCode and `npx skills` keep only one of them. Where both stay listed, or the route \
        is only borrowed, this is a warning. Exact copies of a skill in several agents' folders are not reported.",
    basis: "What each real loader was seen to do with two skills of one name.",
    example: Example::tree(
        ".github/skills/demo/SKILL.md\n.github/skills/tidy/SKILL.md (name: demo)",
        ".github/skills/demo/SKILL.md\n.github/skills/tidy/SKILL.md",
    )
    .target("copilot"),
    check: Check::Project(check),
}];

#[derive(Default)]
struct Clash {
    keeping_one: Targets,
    keeping_both: Targets,
    is_error: bool,
}

/// By the two skills, in the order of their paths.
type Clashes = BTreeMap<(SkillId, SkillId), Clash>;

fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let mut clashes = Clashes::new();
    add_on_routes(project, &mut clashes);
    add_in_folders(project, &mut clashes);
    // Renaming a skill ends all its clashes, so only its worst is reported.
    let mut worst: Vec<_> = clashes.iter().collect();
    worst.sort_by_key(|&(&(_, later), clash)| (later, !clash.is_error, clash.keeping_one.is_empty()));
    worst.dedup_by_key(|&mut (&(_, later), _)| later);
    worst
        .iter()
        .map(|&(&(first, later), clash)| diagnostic(project.skills[first], project.skills[later], clash))
        .collect()
}

fn add_on_routes(project: &Project<'_>, clashes: &mut Clashes) {
    let (skills, files) = (project.skills, project.tree.files());
    for route in project.routes.open() {
        let is_meant = |id| project.routes.is_meant_for(route, skills, id);
        let mut pairs = Vec::new();
        for (&id, arrival) in &route.arrivals {
            let may_lose = |&other: &SkillId| is_meant(id) || route.target.discovery.namesakes_race && is_meant(other);
            let Some(other) = arrival.namesake.filter(may_lose) else { continue };
            let is_elsewhere = route.arrivals.get(&other).is_some_and(|winner| winner.folder != arrival.folder)
                || own_folder(skills[id]) != own_folder(skills[other]);
            let is_mirror = is_elsewhere && skills[id].location.folder_name() == skills[other].location.folder_name();
            if !is_mirror || arrival.is_shadowed {
                pairs.push((id, other, arrival, is_mirror));
            }
        }
        // A repository may mirror every skill, and each pair must be read again.
        let is_copy: Vec<bool> = pairs
            .par_iter()
            .map(|&(id, other, _, is_mirror)| is_mirror && have_same_text(files, skills[id], skills[other]))
            .collect();
        for ((id, other, arrival, is_mirror), is_copy) in pairs.into_iter().zip(is_copy) {
            if is_copy {
                continue;
            }
            let clash = clashes.entry((id.min(other), id.max(other))).or_default();
            if arrival.is_shadowed {
                clash.keeping_one |= route.target.into();
                // A project may hold a variant for one agent on purpose.
                let is_variant = is_mirror && route.way == Way::Project;
                clash.is_error |= skills[id].targets_are_named || (route.standing == Standing::Offered && !is_variant);
            } else {
                clash.keeping_both |= route.target.into();
            }
        }
    }
}

fn own_folder(skill: &SkillSummary) -> &Path {
    skills_folder(&skill.location, &skill.location.places[0])
}

fn have_same_text(files: &dyn FileSystem, a: &SkillSummary, b: &SkillSummary) -> bool {
    let text = |skill: &SkillSummary| files.read_real_text(&skill.location.file, MAX_FILE_BYTES >> 20).ok();
    text(a).zip(text(b)).is_some_and(|(a, b)| a == b || a.trim_end().lines().eq(b.trim_end().lines()))
}

fn add_in_folders(project: &Project<'_>, clashes: &mut Clashes) {
    let unrouted = unrouted_targets(project);
    let mut firsts = HashMap::with_capacity(project.skills.len());
    for (id, skill) in
        project.skills.iter().enumerate().filter(|&(id, skill)| skill.is_readable && !unrouted[id].is_empty())
    {
        for place in &skill.location.places {
            let first = *firsts.entry((skills_folder(&skill.location, place).as_os_str(), &skill.name)).or_insert(id);
            let targets = unrouted[id] & unrouted[first];
            if first != id && !targets.is_empty() {
                let clash = clashes.entry((first, id)).or_default();
                let keeping_one = targets.filter(|target| !target.discovery.keeps_namesakes);
                clash.keeping_one |= keeping_one;
                clash.keeping_both |= targets - keeping_one;
                clash.is_error |= !keeping_one.is_empty();
            }
        }
    }
}

fn diagnostic(first: &SkillSummary, later: &SkillSummary, clash: &Clash) -> Diagnostic {
    let (shown, other) = if first.changed && !later.changed { (first, later) } else { (later, first) };
    let (targets, effect) = match clash.keeping_one {
        Targets::NONE => (clash.keeping_both, "Both load, and cannot be told apart".to_owned()),
        targets => (targets, format!("{} only one of the two", targets.doing("keep"))),
    };
    let path = code(&relative(&other.location.file, &other.location.root));
    let message = match shown.name == other.name {
        true => format!("The name {} is also that of {path}. {effect}.", quoted(&other.name)),
        false => format!("This skill is loaded under the same name, or folder name, as {path}. {effect}."),
    };
    let diagnostic =
        Diagnostic::new(message, "Rename one of them, and its folder.").on(targets).warning_if(!clash.is_error);
    let diagnostic = if clash.is_error || clash.keeping_one.is_empty() { diagnostic } else { diagnostic.regraded() };
    Diagnostic {
        related: Some(Related {
            label: "the other skill",
            file: other.location.file.clone(),
            region: other.name_region,
        }),
        filed_under: Some(later.location.file.clone()),
        ..diagnostic.about(&later.name).at(&shown.location.file, shown.name_span)
    }
}
