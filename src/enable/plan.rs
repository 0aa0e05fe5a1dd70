//! The result of planning: the changes, what each route gets by them, and what is left.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::drafts::is_incidental;
use super::goal::{Goal, opts_out};
use super::names::Names;
use super::new_plugin::with_smaller_plugin;
use super::notes::notes;
use super::search::{HeldBack, Search};
use super::state::{RouteId, SkillFile, State};
use super::usage::{Usage, usage};
use crate::explain::describe;
use crate::fs::{FileChange, FileSystem};
use crate::installers::{Problem, RouteKind, installs_from_manifest, manifest_paths};
use crate::repository::Failure;
use crate::routes::{Resolved, Status};
use crate::targets::{Target, Targets};
use crate::text::LineIndex;
use crate::text::words::code;
use crate::workspace::Workspace;

pub(crate) struct Plan {
    /// By path.
    pub changes: Vec<FileChange>,
    pub routes: Vec<RouteCount>,
    pub usage: Vec<Usage>,
    pub left: Vec<Left>,
    /// What the author should know, though no skill is lost by it.
    pub notes: Vec<String>,
}

/// Copies of one skill count once.
pub(crate) struct RouteCount {
    /// Such as `codex/install`.
    pub route: String,
    pub before: usize,
    pub after: usize,
    pub of: usize,
    /// Every SKILL.md that the route delivers afterwards.
    pub delivers: Vec<Arc<Path>>,
}

/// Skills that do not arrive on some routes, for one reason.
pub(crate) struct Left {
    pub routes: Vec<String>,
    pub skills: Vec<Arc<Path>>,
    /// A clause, without a full stop.
    pub reason: String,
    /// The smallest step that the author can take.
    pub help: String,
}

pub(crate) enum Refusal {
    NoSkills,
    /// What could not be read, or a manifest that is not JSON.
    Incomplete(Vec<Failure>),
}

/// Writes nothing.
pub(crate) fn plan(workspace: &Workspace, files: &Arc<dyn FileSystem>, targets: Targets) -> Result<Plan, Refusal> {
    let before = Arc::new(State::new(workspace.resolve_every_route(files.clone()), &workspace.folder));
    let failures = [before.analysis.failures(), broken_manifests(&before)].concat();
    if !failures.is_empty() {
        return Err(Refusal::Incomplete(failures));
    }
    let names = Names::of(&before);
    let goal = Goal::of(&before, &names);
    let unlisted = unlisted_skills(&before, &goal);
    let is_wanted = |&(target, kind): &RouteId| match kind {
        RouteKind::Install => installs_from_manifest(target) && goal.published.len() + unlisted.len() > 0,
        RouteKind::Project => !goal.project.is_empty() && before.route((target, kind)).is_some(),
    };
    let of_kind = |kind| targets.iter().map(move |target| (target, kind));
    let routes: Vec<_> = of_kind(RouteKind::Install).chain(of_kind(RouteKind::Project)).filter(is_wanted).collect();
    if goal.published.is_empty() && goal.project.is_empty() && unlisted.is_empty() {
        return Err(Refusal::NoSkills);
    }

    let search = Search { workspace, files, goal: &goal, names: &names, routes: &routes };
    let (trial, held_back) = search.run(&before);
    let (goal, trial, held_back) = with_smaller_plugin(&search, &before, &trial).unwrap_or((goal, trial, held_back));
    let after = &*trial.state;
    let summary = Summary { goal: &goal, unlisted: &unlisted, held_back: &held_back };
    let resolved: Vec<_> = routes.iter().filter_map(|&id| before.route(id).zip(after.route(id))).collect();
    let mut left = summary.left(after, resolved.iter().map(|&(_, route)| route));
    left.extend(without_installer(&goal, after, targets));
    Ok(Plan {
        routes: resolved.iter().map(|&(old, new)| summary.count((&before, old), (after, new))).collect(),
        usage: resolved.iter().filter_map(|&(_, route)| usage(route, &names)).collect(),
        notes: notes(&goal, after, &routes, &trial.changes),
        left,
        changes: trial.changes,
    })
}

/// What a manifest with a syntax error was meant to say is a guess, and nothing is built on that.
fn broken_manifests(state: &State) -> Vec<Failure> {
    let mut failures = Vec::new();
    for fault in state.routes().flat_map(|route| &route.route().faults) {
        if matches!(fault.problem, Problem::NotJson) && manifest_paths().iter().any(|path| fault.file.ends_with(path)) {
            let (wording, span) = (describe(state.tree(), &state.root, fault), fault.span.unwrap_or_default());
            let manifest = state.tree().read_manifest(&fault.file);
            let line = LineIndex::new(&manifest.source.text, span.end).region(span).start.line;
            let help = if wording.fix.is_some() { "Run `skillcomb --fix` first." } else { &wording.help };
            failures.push(Failure::new(&fault.file, format!("line {line}: {}. {help}", wording.problem)));
        }
    }
    failures.sort();
    failures.dedup();
    failures
}

/// The skills that count as published by their place, and that the author left off every list.
fn unlisted_skills(state: &State, goal: &Goal) -> Vec<SkillFile> {
    let names: HashSet<_> = goal.published.iter().filter_map(|file| Some(&state.skill(file)?.name)).collect();
    let is_unlisted = |file: &&SkillFile| {
        let is_in_skills_folder = || goal.packages.iter().any(|package| file.starts_with(package.skills_folder(state)));
        // A project's skill may lie anywhere, behind a symlink.
        let is_for_project = goal.project.contains_key(*file) && !file.starts_with(state.root.join("skills"));
        state.is_published(file)
            && (!is_for_project || is_in_skills_folder())
            && !is_incidental(state, file)
            && state.skill(file).is_some_and(|skill| !names.contains(&skill.name))
    };
    goal.withheld.iter().filter(is_unlisted).cloned().collect()
}

/// Some agents only open projects.
fn without_installer(goal: &Goal, state: &State, targets: Targets) -> Option<Left> {
    let is_in_project = |file: &&SkillFile| goal.project.contains_key(*file);
    let skills: Vec<_> = goal.published.iter().filter(|file| !is_in_project(file)).cloned().collect();
    let has_scan = state.routes().any(|route| route.target == Target::NpxSkills && !route.found.is_empty());
    let targets = targets.filter(|target| !installs_from_manifest(target));
    (!skills.is_empty() && !targets.is_empty() && !has_scan).then(|| Left {
        routes: targets.iter().map(|target| format!("{}/install", target.id)).collect(),
        skills,
        reason: format!("{} no plugins", targets.doing("install")),
        help: "Keep the skills in a top-level `skills/`, from which `npx skills add` installs them.".into(),
    })
}

struct Summary<'a> {
    goal: &'a Goal,
    unlisted: &'a [SkillFile],
    held_back: &'a HeldBack,
}

impl Summary<'_> {
    fn unlisted_for(&self, route: Resolved<'_>) -> &[SkillFile] {
        if route.kind == RouteKind::Install { self.unlisted } else { &[] }
    }

    fn missing(&self, state: &State, route: Resolved<'_>) -> Vec<SkillFile> {
        let is_missing = |file: &&SkillFile| {
            !opts_out(route, state, file)
                && !state.id(file).is_some_and(|id| route.exists() && route.status(id).is_delivered())
        };
        let mut missing = self.goal.missing(route, state);
        missing.extend(self.unlisted_for(route).iter().filter(is_missing).cloned());
        missing
    }

    fn count(&self, (before, old): (&State, Resolved<'_>), (after, new): (&State, Resolved<'_>)) -> RouteCount {
        let mut digests = HashSet::default();
        let mut counted = self.goal.skills(new.kind);
        counted.extend(self.unlisted_for(new));
        counted.retain(|file| {
            !opts_out(new, after, file)
                && after.skill(file).and_then(|skill| skill.digest).is_none_or(|it| digests.insert(it))
        });
        let gets = |state, route| {
            let missing: HashSet<_> = self.missing(state, route).into_iter().collect();
            counted.iter().filter(|file| !missing.contains(**file)).count()
        };
        let delivered = new.deliveries.iter().filter(|(_, delivery)| delivery.status.is_delivered() && new.exists());
        RouteCount {
            route: new.id(),
            before: gets(before, old),
            after: gets(after, new),
            of: counted.len(),
            delivers: delivered.map(|(&id, _)| new.skills[id].location.file.clone()).collect(),
        }
    }

    fn left<'r>(&self, state: &State, routes: impl Iterator<Item = Resolved<'r>>) -> Vec<Left> {
        let mut routes_of: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for route in routes {
            let mut skills_of: BTreeMap<_, Vec<SkillFile>> = BTreeMap::new();
            let mut digests = HashSet::default();
            let is_no_copy =
                |file: &SkillFile| state.skill(file).and_then(|it| it.digest).is_none_or(|it| digests.insert(it));
            for file in self.missing(state, route).into_iter().filter(is_no_copy) {
                skills_of.entry(self.why(state, route, &file)).or_default().push(file);
            }
            skills_of.into_iter().for_each(|group| routes_of.entry(group).or_default().push(route.id()));
        }
        let left =
            routes_of.into_iter().map(|(((reason, help), skills), routes)| Left { routes, skills, reason, help });
        let mut left: Vec<_> = left.collect();
        left.sort_by_key(|left| std::cmp::Reverse(left.skills.len() * left.routes.len()));
        left
    }

    /// The reason and the help for one skill.
    fn why(&self, state: &State, route: Resolved<'_>, file: &SkillFile) -> (String, String) {
        if route.kind == RouteKind::Install && self.goal.withheld.contains(file) {
            let help = "List each that is meant to be installed, and run this again.";
            return ("the manifests leave them out, and `enable` does not overrule that".into(), help.into());
        }
        let (id, check) = (state.id(file), format!("skillcomb check --target {}", route.target.id));
        let delivery = id.and_then(|id| route.deliveries.get(&id)).filter(|_| route.exists());
        let fault = delivery.and_then(|delivery| route.route().blockers(route.found(delivery)).next());
        let wording = fault.map(|fault| describe(state.tree(), &state.root, &route.faults[fault]));
        let mut reason = id.and_then(|id| route.reason(state.tree(), id)).unwrap_or("it is not reached".into());
        let mut help = match (wording, delivery.map(|delivery| delivery.status)) {
            (_, Some(Status::Skipped)) => {
                format!("Run {}, which fixes the frontmatter or says how to.", code(&format!("{check} --fix")))
            }
            (Some(wording), _) if wording.fix.is_some() => {
                format!("{} `skillcomb --fix --unsafe-fixes` does that.", wording.help)
            }
            (Some(wording), _) => wording.help,
            (None, Some(Status::Shadowed)) => "Rename one of the two.".into(),
            (None, _) if route.kind == RouteKind::Project => {
                "Clear the way for a symlink there, or copy the skill's folder.".into()
            }
            (None, _) => format!("Run {} for the faults in the manifests.", code(&check)),
        };
        let is_in_skills = file.ancestors().nth(2) == Some(&state.root.join("skills"));
        if (route.target, route.kind) == (Target::Gemini, RouteKind::Install) && !is_in_skills {
            reason = "Gemini CLI installs only the skills that lie directly in a top-level `skills/`".into();
            help = "Move or copy them there, and run this again.".into();
        } else if let Some(harm) = self.held_back.get(&((route.target, route.kind), file.clone())) {
            reason = format!("{reason}. A change for that was held back, since {harm}");
        }
        (reason, help)
    }
}
