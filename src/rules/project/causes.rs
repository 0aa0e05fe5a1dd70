//! Turns each cause that the routes met into one finding, which says who loses what.

use std::collections::BTreeSet;

use crate::routes::{Cause, CauseKind, Extent, Loss, SkillId, Standing};
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::{code, count, list};

/// What a cause costs the user of one selected target.
struct Cost {
    target: Target,
    extent: Option<Extent>,
    /// With those that the run was not given.
    count: usize,
    known: Vec<SkillId>,
    /// Whether the repository offers the route, or its user named the target.
    is_promised: bool,
}

pub(in crate::rules) fn report(project: &Project<'_>, kind: CauseKind) -> Vec<Diagnostic> {
    let causes = project.routes.causes.iter().zip(&project.routes.losses).filter(|(cause, _)| cause.kind == kind);
    causes.filter_map(|(cause, losses)| diagnostic(project, cause, losses)).collect()
}

fn cost(project: &Project<'_>, cause: &Cause, loss: &Loss) -> Option<Cost> {
    let route = &project.routes.routes[loss.route];
    let target = route.target;
    let is_named = project.named_targets.contains(target);
    let is_implied =
        project.named_targets.is_empty() && (route.standing == Standing::Offered || Targets::agents().contains(target));
    let is_offered = route.standing == Standing::Offered;
    let given = loss.skills.partition_point(|&id| id < project.skills.len());
    // Each of a marketplace's faults costs all its skills, so those are counted and not gone through.
    let is_whole = loss.extent == Some(Extent::Marketplace) && (is_named || is_implied);
    if is_whole {
        return Some(Cost {
            target,
            extent: loss.extent,
            count: loss.skills.len(),
            known: Vec::new(),
            is_promised: is_offered || is_named,
        });
    }
    let is_meant = |&id: &SkillId| project.routes.is_meant_for(route, project.skills, id);
    let known: Vec<_> = loss.skills[..given].iter().copied().filter(is_meant).collect();
    let counts_alone = loss.extent.is_some() || cause.kind == CauseKind::Ignored;
    if known.is_empty() && !(counts_alone && (is_named || is_implied)) {
        return None;
    }
    let is_named =
        if known.is_empty() { is_named } else { known.iter().any(|&id| project.skills[id].targets_are_named) };
    Some(Cost {
        target,
        extent: loss.extent,
        count: known.len() + loss.skills.len() - given,
        known,
        is_promised: is_offered || is_named,
    })
}

fn diagnostic(project: &Project<'_>, cause: &Cause, losses: &[Loss]) -> Option<Diagnostic> {
    let costs: Vec<_> = losses.iter().filter_map(|loss| cost(project, cause, loss)).collect();
    costs.first()?;
    let lost: BTreeSet<_> = costs.iter().flat_map(|cost| &cost.known).copied().collect();
    let lost: Vec<_> = lost.into_iter().map(|id| project.skills[id]).collect();
    let is_about_one = cause.span.is_none() && cause.subject.is_empty();
    let is_refusal = costs.iter().any(|cost| cost.extent.is_some_and(|extent| extent <= Extent::Extension));
    let mut message = format!("{}.{}", cause.problem, consequences(&costs, cause, is_about_one));
    if !is_about_one
        && !is_refusal
        && !lost.is_empty()
        && !matches!(cause.kind, CauseKind::Command | CauseKind::UnlistedPlugin)
    {
        message = format!("{}: {}.", message.trim_end_matches('.'), names(&lost));
    }
    let is_loss = |cost: &Cost| cost.count > 0 || cost.extent.is_some_and(|extent| extent <= Extent::Skill);
    let is_error = !cause.may_be_deliberate && costs.iter().any(|cost| cost.is_promised && is_loss(cost));
    let fix = cause.fix.as_ref().map(|(title, edits)| Fix::safe_edits(title, edits.iter().cloned()));
    let targets: Targets = costs.iter().map(|cost| cost.target).collect();
    let mut diagnostic = Diagnostic::new(message, &cause.help).on(targets).warning_if(!is_error).fix(fix);
    if !is_about_one && !is_refusal {
        // A baseline accepts each loss apart, so that it hides no skill that is lost later.
        let paths = lost.iter().map(|skill| relative(&skill.location.file, &skill.location.root));
        diagnostic.facets = cause.items.iter().cloned().chain(paths).collect();
    }
    if is_refusal {
        diagnostic = diagnostic.detail(format!("{} {}", cause.subject, targets.ids().join(" ")));
    }
    if let Some(span) = cause.span {
        return Some(diagnostic.at(&cause.file, span));
    }
    let shown = lost.iter().find(|skill| skill.changed).or(lost.first())?;
    if !is_about_one {
        diagnostic = Diagnostic { filed_under: Some(cause.file.clone()), ..diagnostic.about(&cause.subject) };
    }
    Some(diagnostic.at(&shown.location.file, shown.opener))
}

/// One sentence for each group of targets that do the same, with a space before each.
fn consequences(costs: &[Cost], cause: &Cause, is_about_one: bool) -> String {
    let mut groups: Vec<((&str, String), Targets)> = Vec::new();
    for cost in costs {
        let skills = count(cost.count, "skill");
        let with_skills = |what: &str| if cost.count == 0 { what.to_owned() } else { format!("{what}: {skills}") };
        let phrase = match cost.extent {
            Some(Extent::Marketplace) => ("refuse", with_skills("the whole marketplace")),
            Some(Extent::Plugin) => ("lose", with_skills("the plugin")),
            Some(Extent::Extension) => ("refuse", with_skills("the extension")),
            Some(Extent::Manifest) => ("ignore", with_skills("the file")),
            _ if is_about_one || (cause.kind == CauseKind::NoSkillFile && cost.extent == Some(Extent::Skill)) => {
                ("skip", "it".into())
            }
            _ if cost.count > 0 => ("lose", skills),
            Some(Extent::Skill | Extent::Path) => ("get", "nothing from it".into()),
            Some(Extent::Nothing) | None => continue,
        };
        match groups.iter_mut().find(|(same, _)| *same == phrase) {
            Some((_, targets)) => *targets |= cost.target.into(),
            None => groups.push((phrase, cost.target.into())),
        }
    }
    // The skills' names may follow the last sentence.
    groups.sort_by_key(|((verb, _), _)| *verb == "lose");
    groups.iter().map(|((verb, object), targets)| format!(" {} {object}.", targets.doing(verb))).collect()
}

fn names(skills: &[&SkillSummary]) -> String {
    const SHOWN: usize = 3;
    let mut names: Vec<_> = skills.iter().take(SHOWN).map(|skill| code(&skill.name)).collect();
    names.extend((skills.len() > SHOWN).then(|| "others".to_owned()));
    list(names, "and")
}
