use std::collections::BTreeMap;
use std::path::Path;

use super::unrouted::{skills_folder, unrouted_targets};
use crate::installers::RouteKind;
use crate::routes::Resolved;
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "listing-budget",
    level: DefaultLevel::Warning,
    summary: "The descriptions of skills that are installed together exceed the agent's listing budget.",
    explanation: "Claude Code gives the list of skills 1% of the context window, about 8,000 characters at 200,000 tokens, and \
        drops the descriptions of the least used skills beyond that. Set `listing` under `[budgets]` for another size or \
        agent. A folder of over 40 skills that is no agent's or plugin's is taken for a catalogue to pick from.",
    basis: "Claude Code's documentation.",
    example: Example::tree(
        ".claude/skills/demo/SKILL.md (description: <300 letters>)\n.claude/skills/tidy/SKILL.md (description: <300 letters>)",
        ".claude/skills/demo/SKILL.md (description: <300 letters>)\n.claude/skills/tidy/SKILL.md (description: <100 letters>)",
    )
    .config("[budgets]\nlisting = 500"),
    check: Check::Project(check),
}];

const CATALOGUE: usize = 40;

/// Skills that are listed together: a project's, a plugin's, or those of a folder that no route explains.
struct Listing<'a> {
    folder: &'a Path,
    members: Vec<SkillId>,
    budget: usize,
    /// Those with a budget of their own.
    targets: Targets,
}

fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let mut listings: Vec<_> = project.routes.existing().flat_map(|route| on_route(project, route)).collect();
    listings.extend(in_folders(project));
    listings
        .retain(|listing| listing.members.iter().map(|&id| project.skills[id].listed).sum::<usize>() > listing.budget);
    // Several routes to the same skills would say the same again.
    listings.sort_by(|a, b| (&a.members, a.budget, a.folder).cmp(&(&b.members, b.budget, b.folder)));
    listings.dedup_by(|later, kept| {
        let is_same = later.members == kept.members;
        if is_same {
            kept.targets |= later.targets;
        }
        is_same
    });
    listings.iter().filter_map(|listing| diagnostic(project, listing)).collect()
}

fn own_budget(target: Target) -> Option<usize> {
    target.discovery.listing_budget.filter(|_| target.discovery.warns_of_budget)
}

fn on_route<'a>(project: &Project<'a>, route: Resolved<'a>) -> Vec<Listing<'a>> {
    let targets = Targets::from(route.target).filter(|target| own_budget(target).is_some());
    let mut by_plugin = BTreeMap::new();
    for (&id, delivery) in route.deliveries {
        let (skill, found) = (&project.skills[id], route.found(delivery));
        let Some(budget) = skill.listing_budget.or(own_budget(route.target)) else { continue };
        if skill.listed == 0 || !delivery.status.is_delivered() || !route.is_meant_for(id) {
            continue;
        }
        let listing = by_plugin.entry(&found.prefix).or_insert_with(|| {
            let places = &skill.location.places;
            let is_read = |home: &crate::repository::SkillsFolder| home.readers().contains(route.target);
            let place = match route.kind {
                RouteKind::Project => places.iter().find(|place| place.home.as_ref().is_some_and(is_read)),
                RouteKind::Install => None,
            };
            let folder = match place {
                None if found.searched.ends_with("skills") => &*found.searched,
                _ => skills_folder(&skill.location, place.unwrap_or(&places[0])),
            };
            Listing { folder, members: Vec::new(), budget, targets }
        });
        listing.members.push(id);
    }
    by_plugin.into_values().collect()
}

fn in_folders<'a>(project: &Project<'a>) -> Vec<Listing<'a>> {
    let mut by_folder = BTreeMap::new();
    for (id, (skill, unrouted)) in project.skills.iter().zip(unrouted_targets(project)).enumerate() {
        let targets = unrouted.filter(|target| own_budget(target).is_some());
        let budget = skill.listing_budget.or(targets.iter().filter_map(own_budget).min());
        let Some(budget) = budget.filter(|_| skill.listed > 0 && !unrouted.is_empty()) else { continue };
        let folder = skills_folder(&skill.location, &skill.location.places[0]);
        by_folder.entry(folder).or_insert(Listing { folder, members: Vec::new(), budget, targets }).members.push(id);
    }
    let is_installed_whole = |listing: &Listing<'_>| {
        listing.members.len() <= CATALOGUE || project.skills[listing.members[0]].listing_budget.is_some()
    };
    by_folder.into_values().filter(is_installed_whole).collect()
}

fn diagnostic(project: &Project<'_>, listing: &Listing<'_>) -> Option<Diagnostic> {
    let Listing { folder, budget, targets, .. } = *listing;
    let members = || listing.members.iter().map(|&id| &project.skills[id]);
    let total: usize = members().map(|skill| skill.listed).sum();
    // The finding stands on the longest. It moves to a changed skill, if the same exceptions apply there.
    let level = (project.level_for)(*listing.members.iter().max_by_key(|&&id| project.skills[id].listed)?);
    let alike = listing.members.iter().filter(|&&id| project.skills[id].is_checked && (project.level_for)(id) == level);
    let longest = alike.map(|&id| &project.skills[id]).max_by_key(|skill| (skill.is_changed, skill.listed))?;
    let effect = match targets {
        Targets::NONE => "Some descriptions will be dropped".to_owned(),
        targets => format!("{} some descriptions", targets.doing("drop")),
    };
    let place = code(&relative(folder, &longest.location.root));
    let count = listing.members.len();
    let message = format!(
        "{effect}: the {count} skills in {place} take {total} characters to list, over the budget of {budget}."
    );
    let help = format!(
        "Shorten the longest descriptions (this skill takes {}), split the collection, or set `listing` under `[budgets]`.",
        longest.listed
    );
    let diagnostic = Diagnostic::new(message, help).on(targets).about("").at(&longest.location.file, longest.name_span);
    let facets = members().map(|skill| relative(&skill.location.file, &skill.location.root)).collect();
    Some(Diagnostic { filed_under: Some(folder.into()), facets, ..diagnostic })
}
