use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashMapExt};

use super::unrouted::{skills_folder, unrouted_targets};
use crate::installers::RouteKind;
use crate::routes::{Choice, Status};
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::{code, quoted};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "duplicate-name",
    level: DefaultLevel::Error,
    summary: "Two skills that one agent sees together have the same name.",
    explanation: "Gemini CLI, Copilot, OpenCode and `npx skills` keep only one of them. Where both stay listed, or the agent \
        only uses another agent's folder or manifest, this is a warning. A copy, with the same name, description and body, is not reported.",
    basis: "What each real agent was seen to do with two skills of one name.",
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
    worst.iter().filter_map(|&(&pair, clash)| diagnostic(project, pair, clash)).collect()
}

fn add_on_routes(project: &Project<'_>, clashes: &mut Clashes) {
    let skills = project.skills;
    for route in project.routes.existing() {
        for (&id, delivery) in route.deliveries {
            let may_lose = |&other: &SkillId| {
                route.is_meant_for(id) || route.target.discovery.namesakes_race && route.is_meant_for(other)
            };
            let Some(other) =
                delivery.same_name.filter(may_lose).filter(|&other| skills[other].digest != skills[id].digest)
            else {
                continue;
            };
            let is_elsewhere = route
                .deliveries
                .get(&other)
                .is_some_and(|winner| route.found(winner).searched != route.found(delivery).searched)
                || own_folder(&skills[id]) != own_folder(&skills[other]);
            let is_variant = is_elsewhere && skills[id].location.folder_name() == skills[other].location.folder_name();
            if delivery.status == Status::Shadowed {
                let clash = clashes.entry((id.min(other), id.max(other))).or_default();
                clash.keeping_one |= route.target.into();
                // A project may hold a variant for one agent on purpose.
                let is_promised =
                    route.offers(route.found(delivery)) && !(is_variant && route.kind == RouteKind::Project);
                clash.is_error |= skills[id].audience.choice == Choice::Named || is_promised;
            } else if !is_variant {
                clashes.entry((id.min(other), id.max(other))).or_default().keeping_both |= route.target.into();
            }
        }
    }
}

fn own_folder(skill: &Skill) -> &Path {
    skills_folder(&skill.location, &skill.location.places[0])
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
            if project.skills[first].digest != skill.digest && !targets.is_empty() {
                let clash = clashes.entry((first, id)).or_default();
                let keeping_one = targets.filter(|target| !target.discovery.keeps_namesakes);
                clash.keeping_one |= keeping_one;
                clash.keeping_both |= targets - keeping_one;
                clash.is_error |= !keeping_one.is_empty();
            }
        }
    }
}

/// The finding stands on the later skill by path. It moves to the other only where the same exceptions apply.
fn diagnostic(project: &Project<'_>, pair: (SkillId, SkillId), clash: &Clash) -> Option<Diagnostic> {
    let mut pair = [pair.0, pair.1];
    pair.sort_by_key(|&id| project.skills[id].location.file.as_os_str());
    let [first, later] = pair.map(|id| &project.skills[id]);
    let may_move = first.is_checked && (project.level_for)(pair[0]) == (project.level_for)(pair[1]);
    let (shown, other) = match may_move && (!later.is_checked || first.is_changed && !later.is_changed) {
        true => (first, later),
        false => (later.is_checked.then_some(later)?, first),
    };
    let (targets, effect) = match clash.keeping_one {
        Targets::NONE => (clash.keeping_both, "Two skills cannot be told apart".to_owned()),
        targets => (targets, format!("{} only one of two skills", targets.doing("keep"))),
    };
    let path = code(&relative(&other.location.file, &other.location.root));
    let message = match shown.name == other.name {
        true => format!("{effect}: the name {} is also that of {path}.", quoted(&other.name)),
        false => format!("{effect}: this one is loaded under the same name, or folder name, as {path}."),
    };
    let diagnostic =
        Diagnostic::new(message, "Rename one of them, and its folder.").on(targets).warning_if(!clash.is_error);
    Some(Diagnostic {
        related: Some(Related {
            label: "the other skill",
            file: other.location.file.clone(),
            region: other.name_region,
        }),
        filed_under: Some(later.location.file.clone()),
        ..diagnostic.about(&later.name).at(&shown.location.file, shown.name_span)
    })
}
