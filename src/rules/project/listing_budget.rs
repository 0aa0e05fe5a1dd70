use std::collections::HashMap;
use std::path::Path;

use super::collection::collection;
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

struct Listing {
    members: Vec<usize>,
    budget: usize,
    targets: Targets,
    installed_whole: bool,
}

fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let summaries = project.skills;
    let mut listings: HashMap<_, Listing> = HashMap::new();
    for (index, summary) in summaries.iter().enumerate().filter(|(_, summary)| summary.listed > 0) {
        for place in &summary.location.places {
            let readers = summary.targets & place.home.as_ref().map_or(summary.targets, |home| home.readers());
            let limited = readers.filter(|target| {
                target.discovery.listing_budget.is_some()
                    && place.home.as_ref().is_none_or(|home| home.depth <= target.discovery.depth)
            });
            let Some(budget) =
                summary.listing_budget.or(limited.iter().filter_map(|target| target.discovery.listing_budget).min())
            else {
                continue;
            };
            let folder = collection(&summary.location, place);
            let in_plugin = place.plugin.as_deref().is_some_and(|plugin| folder.parent() == Some(plugin));
            let installed_whole = place.home.is_some() || in_plugin || summary.listing_budget.is_some();
            listings
                .entry(folder.as_os_str())
                .or_insert(Listing { members: Vec::new(), budget, targets: limited, installed_whole })
                .members
                .push(index);
        }
    }
    let mut listings: Vec<_> = listings
        .into_iter()
        .filter(|(_, listing)| listing.installed_whole || listing.members.len() <= CATALOGUE)
        .collect();
    // A folder that links to another's skills would say the same again.
    listings.sort_by(|a, b| (&a.1.members, a.0).cmp(&(&b.1.members, b.0)));
    listings.dedup_by(|a, b| a.1.members == b.1.members);
    listings.iter().filter_map(|(folder, listing)| diagnostic(summaries, Path::new(folder), listing)).collect()
}

fn diagnostic(
    summaries: &[&SkillSummary],
    folder: &Path,
    Listing { members, budget, targets, .. }: &Listing,
) -> Option<Diagnostic> {
    let total: usize = members.iter().map(|&index| summaries[index].listed).sum();
    // A change is blamed only if the other skills fit.
    let unchanged: usize = members
        .iter()
        .map(|&index| &summaries[index])
        .filter(|summary| !summary.changed)
        .map(|summary| summary.listed)
        .sum();
    let blame = |&index: &usize| (summaries[index].changed == (unchanged <= *budget), summaries[index].listed);
    let longest = members.iter().copied().max_by_key(blame).filter(|_| total > *budget)?;
    let effect = if targets.is_empty() {
        String::new()
    } else {
        format!(" {} some of the descriptions.", targets.doing("drop"))
    };
    let place = code(&relative(folder, &summaries[longest].location.root));
    let message = format!(
        "The {} skills in {place} take {total} characters to list, over the budget of {budget}.{effect}",
        members.len()
    );
    let help = format!(
        "Shorten the longest descriptions (this skill takes {}), split the collection, or set `listing` under `[budgets]`.",
        summaries[longest].listed
    );
    let shown = summaries[longest];
    Some(
        Diagnostic { filed_under: Some(folder.into()), ..Diagnostic::new(message, help).on(*targets).about("") }
            .at(&shown.location.file, shown.name_span),
    )
}
