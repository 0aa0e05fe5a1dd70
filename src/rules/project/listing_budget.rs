use std::collections::BTreeMap;
use std::path::Path;

use super::unrouted::{skills_folder, unrouted_targets};
use crate::routes::{Route, SkillId, Way};
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "listing-budget",
    level: DefaultLevel::Warning,
    summary: "The descriptions of skills that are installed together exceed the reader's listing budget.",
    explanation: "Claude Code gives the list of skills 1% of the context window, about 8,000 characters at 200,000 tokens, and \
        drops the descriptions of the least used skills beyond that. Set `listing` under `[budgets]` for another size or \
        reader. A folder of over 40 skills that is no agent's or plugin's is taken for a catalogue to pick from.",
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
    let mut listings: Vec<_> = project.routes.open().flat_map(|route| on_route(project, route)).collect();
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
    listings.iter().filter_map(|listing| diagnostic(project.skills, listing)).collect()
}

fn own_budget(target: Target) -> Option<usize> {
    target.discovery.listing_budget.filter(|_| target.discovery.warns_of_budget)
}

fn on_route<'a>(project: &Project<'a>, route: &'a Route) -> Vec<Listing<'a>> {
    let targets = Targets::from(route.target).filter(|target| own_budget(target).is_some());
    let mut by_plugin = BTreeMap::new();
    for (&id, arrival) in route.arrivals.range(..project.skills.len()) {
        let skill = project.skills[id];
        let Some(budget) = skill.listing_budget.or(own_budget(route.target)) else { continue };
        if skill.listed == 0 || !arrival.is_found() || !project.routes.is_meant_for(route, project.skills, id) {
            continue;
        }
        let listing = by_plugin.entry(&arrival.prefix).or_insert_with(|| {
            let places = &skill.location.places;
            let is_read = |home: &crate::discover::SkillsFolder| home.readers().contains(route.target);
            let place = match route.way {
                Way::Project => places.iter().find(|place| place.home.as_ref().is_some_and(is_read)),
                Way::Install => None,
            };
            let folder = match place {
                None if arrival.folder.ends_with("skills") => &*arrival.folder,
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

fn diagnostic(skills: &[&SkillSummary], listing: &Listing<'_>) -> Option<Diagnostic> {
    let Listing { folder, budget, targets, .. } = *listing;
    let members = || listing.members.iter().map(|&id| skills[id]);
    let total: usize = members().map(|skill| skill.listed).sum();
    // A change is blamed only if the other skills fit.
    let unchanged: usize = members().filter(|skill| !skill.changed).map(|skill| skill.listed).sum();
    let longest = members().max_by_key(|skill| (skill.changed == (unchanged <= budget), skill.listed))?;
    let effect = match targets {
        Targets::NONE => String::new(),
        targets => format!(" {} some of the descriptions.", targets.doing("drop")),
    };
    let place = code(&relative(folder, &longest.location.root));
    let count = listing.members.len();
    let message =
        format!("The {count} skills in {place} take {total} characters to list, over the budget of {budget}.{effect}");
    let help = format!(
        "Shorten the longest descriptions (this skill takes {}), split the collection, or set `listing` under `[budgets]`.",
        longest.listed
    );
    let diagnostic = Diagnostic::new(message, help).on(targets).about("").at(&longest.location.file, longest.name_span);
    Some(Diagnostic { filed_under: Some(folder.into()), ..diagnostic })
}
