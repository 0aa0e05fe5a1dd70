//! Turns each fault that the installers found into one finding, which says who loses what.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::explain::{enable_command, is_cured_by_enable, part_loss};
use crate::installers::{FaultKind, Problem, Scope};
use crate::routes::{Cause, Choice, Loss, Resolved};
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::{capitalised, code, count, list_first};

/// What a fault costs the user of one selected target.
struct Cost {
    target: Target,
    scope: Option<Scope>,
    skills: Vec<SkillId>,
    /// How many plugins those skills are in.
    plugins: usize,
    /// Whether the repository offers the route, or its user named the target.
    is_promised: bool,
}

impl Cost {
    fn is_loss(&self) -> bool {
        let loses_part = self.scope.is_some_and(|scope| scope <= Scope::Item);
        loses_part || !self.skills.is_empty() && self.scope != Some(Scope::Disputed)
    }

    fn is_refusal(&self) -> bool {
        self.scope.is_some_and(|scope| scope <= Scope::Extension)
    }
}

pub(in crate::rules) fn report(project: &Project<'_>, kind: FaultKind) -> Vec<Diagnostic> {
    let (mut diagnostics, mut warned) = (Vec::new(), HashSet::default());
    for cause in project.causes.iter().filter(|cause| cause.fault.problem.kind() == kind) {
        if cause.fault.span.is_some() {
            // An agent that only borrows some hooks or servers loses them once, however often a fault is repeated.
            let loses_all = matches!(cause.fault.problem, Problem::Config(..))
                && cause.losses.iter().all(|loss| loss.scope == Some(Scope::Part));
            let is_new =
                |it: &Diagnostic| !(loses_all && it.downgraded) || warned.insert((it.file.clone(), it.message.clone()));
            diagnostics.extend(diagnostic(project, cause, &|_| true).filter(is_new));
            continue;
        }
        // The finding stands on one of the lost skills, whose exceptions must not cover the others.
        let mut by_level: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for &id in cause.losses.iter().flat_map(|loss| &loss.skills).collect::<BTreeSet<_>>() {
            by_level.entry((project.level_for)(id)).or_default().insert(id);
        }
        diagnostics.extend(by_level.values().filter_map(|group| diagnostic(project, cause, &|id| group.contains(&id))));
    }
    diagnostics
}

/// `None` if the route's agent is not selected.
fn cost(project: &Project<'_>, loss: &Loss<'_>, is_included: &dyn Fn(SkillId) -> bool) -> Option<Cost> {
    let (route, target) = (loss.route, loss.route.target);
    let skills: Vec<_> = loss.skills.iter().copied().filter(|&id| is_included(id) && route.is_meant_for(id)).collect();
    let is_named = project.named_targets.contains(target);
    let is_implied = project.named_targets.is_empty() && (Targets::agents().contains(target) || route.is_offered());
    if skills.is_empty() && !(loss.scope.is_some() && (is_named || is_implied)) {
        return None;
    }
    let is_promised = |&id: &SkillId| {
        let audience = project.skills[id].audience;
        match audience.choice {
            Choice::Named => audience.promised().contains(target),
            _ => route.offers(route.found(&route.deliveries[&id])),
        }
    };
    let is_promised = if skills.is_empty() { is_named || loss.is_offered } else { skills.iter().any(is_promised) };
    let plugins: BTreeSet<_> = skills.iter().map(|id| route.found(&route.deliveries[id]).plugin).collect();
    Some(Cost { target, scope: loss.scope, skills, plugins: plugins.len(), is_promised })
}

fn diagnostic(project: &Project<'_>, cause: &Cause<'_>, is_included: &dyn Fn(SkillId) -> bool) -> Option<Diagnostic> {
    let (fault, wording) = (cause.fault, &cause.wording);
    let mut costs: Vec<_> = cause.losses.iter().filter_map(|loss| cost(project, loss, is_included)).collect();
    if fault.problem.is_missing_feature() {
        costs.retain(|cost| !cost.skills.is_empty() || expects_feature(project, cause, cost));
    }
    let lost: BTreeSet<_> = costs.iter().flat_map(|cost| &cost.skills).copied().collect();
    let lost: Vec<_> = lost.into_iter().map(|id| &project.skills[id]).collect();
    let checked: Vec<_> = lost.iter().copied().filter(|skill| skill.is_checked).collect();
    // A run on part of a repository reports a fault elsewhere only if it costs a skill in that part.
    let holds_scanned_plugin = |loss: &Loss<'_>| {
        loss.scope == Some(Scope::Marketplace)
            && project.repository.scanned.iter().any(|path| loss.route.listed.contains(path.as_os_str()))
    };
    if costs.is_empty()
        || checked.is_empty() && !project.is_scanned(&fault.file) && !cause.losses.iter().any(holds_scanned_plugin)
    {
        return None;
    }

    let subject = fault.problem.subject();
    let is_about_one = fault.span.is_none() && subject.is_empty();
    let message = match who_loses_what(project, &costs, &fault.problem, is_about_one) {
        Some(lead) => format!("{lead}: {}.", wording.problem),
        None => format!("{}.", capitalised(&wording.problem)),
    };
    let is_error = !wording.may_be_deliberate && costs.iter().any(|cost| cost.is_promised && cost.is_loss());
    let fix = wording.fix.as_ref().map(|fix| Fix {
        safe: fix.is_safe,
        files: fix.files.clone(),
        ..Fix::safe_edits(fix.title, fix.edits.iter().cloned())
    });
    let targets: Targets = costs.iter().map(|cost| cost.target).collect();
    let is_about_plugins = matches!(fault.problem, Problem::PluginIsSkill);
    let losing = costs.iter().filter(|cost| is_about_plugins || !cost.skills.is_empty()).map(|cost| cost.target);
    let help = match losing.filter(|&target| is_cured_by_enable(&fault.problem, target)).collect() {
        Targets::NONE => wording.help.clone(),
        curable => format!("{} Or run {}, which moves no skill.", wording.help, enable_command(curable)),
    };
    let mut diagnostic = Diagnostic::new(message, help).on(targets).warning_if(!is_error).fix(fix);

    // A baseline accepts each loss apart, so that it hides no skill that is lost later.
    let is_refusal = costs.iter().any(Cost::is_refusal);
    if let Problem::UnlistedPlugins(folders) = &fault.problem {
        diagnostic.facets.clone_from(folders);
    } else if is_refusal {
        diagnostic.facets.push(format!("refuses {subject}"));
    }
    if !is_about_one {
        diagnostic.facets.extend(checked.iter().map(|skill| relative(&skill.location.file, &skill.location.root)));
    }
    if let Some(span) = fault.span {
        let hiding_skill = matches!(fault.problem, Problem::HidesSkills)
            .then(|| project.skills.iter().find(|it| it.location.file == fault.file));
        return Some(diagnostic.at(&fault.file, hiding_skill.flatten().map_or(span, |skill| skill.opener)));
    }
    let shown = checked.iter().find(|skill| skill.is_changed).or(checked.first())?;
    if !is_about_one {
        diagnostic = Diagnostic { filed_under: Some(fault.file.clone()), ..diagnostic.about(subject) };
    }
    Some(diagnostic.at(&shown.location.file, shown.opener))
}

/// It is no mistake to use a feature of one agent that another lacks, unless the author counts on that other agent.
fn expects_feature(project: &Project<'_>, cause: &Cause<'_>, cost: &Cost) -> bool {
    let is_served = |route: Resolved<'_>| {
        let reads_file = route.is_offered() && route.manifests.contains(cause.fault.file.as_os_str());
        reads_file && cause.losses.iter().all(|loss| loss.route.target != route.target)
    };
    let is_for_another = || cause.wording.may_be_deliberate && project.routes.all().any(is_served);
    project.named_targets.contains(cost.target) || cost.is_promised && !is_for_another()
}

/// A clause for each group of targets that do the same. `None` if the fault costs nothing.
fn who_loses_what(project: &Project<'_>, costs: &[Cost], problem: &Problem, is_about_one: bool) -> Option<String> {
    const NAMES_SHOWN: usize = 3;
    let mut groups: Vec<((&str, String), Targets)> = Vec::new();
    for cost in costs {
        let skills = count(cost.skills.len(), "skill");
        let with_count =
            |what: &str| if cost.skills.is_empty() { what.to_owned() } else { format!("{what} ({skills})") };
        let phrase = match cost.scope {
            Some(Scope::Marketplace) => ("refuse", with_count("the whole marketplace")),
            Some(Scope::Plugin) if cost.plugins > 1 => ("lose", with_count(&count(cost.plugins, "plugin"))),
            Some(Scope::Plugin) => ("lose", with_count("the plugin")),
            Some(Scope::Extension) => ("refuse", with_count("the extension")),
            Some(Scope::Manifest) => ("ignore", with_count("this file")),
            Some(Scope::Disputed) if cost.skills.is_empty() => ("risk", "refusing this file".into()),
            Some(Scope::Disputed) => ("risk", format!("losing {skills}")),
            _ if matches!(problem, Problem::SameSubagentName { .. }) => ("keep", "only one of two subagents".into()),
            _ if is_about_one || matches!(problem, Problem::Misnamed { .. }) => ("skip", "the skill".into()),
            _ if !cost.skills.is_empty() => {
                let names = list_first(cost.skills.iter().map(|&id| code(&project.skills[id].name)), NAMES_SHOWN);
                ("lose", format!("{skills} ({names})"))
            }
            Some(scope @ (Scope::Part | Scope::Item | Scope::Path)) => {
                part_loss(problem, scope).unwrap_or_else(|| ("get", "nothing from this path".into()))
            }
            Some(Scope::Nothing) | None => continue,
        };
        match groups.iter_mut().find(|(same, _)| *same == phrase) {
            Some((_, targets)) => *targets |= cost.target.into(),
            None => groups.push((phrase, cost.target.into())),
        }
    }
    let clauses: Vec<_> =
        groups.iter().map(|((verb, object), targets)| format!("{} {object}", targets.doing(verb))).collect();
    (!clauses.is_empty()).then(|| clauses.join("; "))
}
