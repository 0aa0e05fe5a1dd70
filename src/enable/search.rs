//! Tries each step's proposals in memory, and keeps those that help and do no harm.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::distances::{Distances, Missing, distances};
use super::edits::{self, Edit};
use super::goal::Goal;
use super::hollow::hollow_plugins;
use super::names::Names;
use super::proof::{Harm, harms, ignored_files};
use super::state::{RouteId, SkillFile, State};
use super::steps::{Context, Proposal, STEPS};
use crate::fs::{FileChange, FileSystem, Overlay};
use crate::text::paths::relative;
use crate::text::words::code;
use crate::workspace::Workspace;

/// Each split of a harmful batch resolves the routes twice. Past this many, a harmful group is turned down as a whole.
const MAX_SPLITS: usize = 12;

/// Why the edits that would have brought a skill to a route were not kept.
pub(super) type HeldBack = HashMap<(RouteId, SkillFile), String>;

pub(super) struct Search<'a> {
    pub workspace: &'a Workspace,
    pub files: &'a Arc<dyn FileSystem>,
    pub goal: &'a Goal,
    pub names: &'a Names,
    pub routes: &'a [RouteId],
}

/// The repository with some proposals.
#[derive(Clone)]
pub(super) struct Trial {
    pub state: Arc<State>,
    pub changes: Vec<FileChange>,
    distances: Distances,
    pub missing: Missing,
    /// In order. Each batch is what one step proposed for one route.
    batches: Vec<Vec<Proposal>>,
}

/// Why some proposals are not kept.
struct Rejection {
    harms: Vec<Harm>,
    /// What they would have achieved. `None` if their files cannot be added to the repository.
    distances: Option<Distances>,
}

impl Trial {
    fn distance(&self, proposal: &Proposal) -> usize {
        let distances = self.distances.get(&proposal.route);
        proposal.skills.iter().filter_map(|file| distances?.get(file)).sum()
    }

    fn total_distance(&self) -> usize {
        self.distances.values().flat_map(|distances| distances.values()).sum()
    }
}

impl Search<'_> {
    /// Ends, since each batch that is kept shortens the total distance.
    pub(super) fn run(&self, start: &Arc<State>) -> (Trial, HeldBack) {
        let (distances, missing) = distances(self.goal, start, self.routes);
        let first = Trial { state: start.clone(), changes: Vec::new(), distances, missing, batches: Vec::new() };
        let (mut current, mut held_back) = (first.clone(), HeldBack::default());
        // What was turned down may hold after a later change, so it is tried again once nothing else is left.
        loop {
            let (mut turned_down, batches) = (HashSet::default(), current.batches.len());
            while let Some(next) = self.improve(&current, &mut turned_down, &mut held_back) {
                current = next;
            }
            if current.batches.len() == batches {
                return (self.trim(&first, current), held_back);
            }
        }
    }

    /// Takes the first step that helps.
    fn improve(&self, current: &Trial, turned_down: &mut HashSet<u64>, held_back: &mut HeldBack) -> Option<Trial> {
        for step in STEPS {
            for (&id, missing) in
                current.distances.iter().filter(|(id, missing)| id.1 == step.kind && !missing.is_empty())
            {
                let Some(route) = current.state.route(id) else { continue };
                let Self { goal, names, routes, .. } = *self;
                let context = Context {
                    state: &current.state,
                    goal,
                    names,
                    route,
                    missing,
                    hollow: hollow_plugins(goal, &current.state, route),
                    distances: &current.distances,
                    routes,
                };
                let proposals = (step.propose)(&context);
                // A proposal that was turned down may hold beside one that is new.
                if proposals.iter().all(|it| it.is_companion() || turned_down.contains(&fingerprint(it))) {
                    continue;
                }
                let tried: Vec<_> = proposals.iter().map(fingerprint).collect();
                let next = self.keep_helpful(current, proposals, held_back);
                turned_down.extend(tried);
                if next.is_some() {
                    return next;
                }
            }
        }
        None
    }

    fn keep_helpful(&self, current: &Trial, mut batch: Vec<Proposal>, held_back: &mut HeldBack) -> Option<Trial> {
        while !batch.iter().all(Proposal::is_companion) {
            let size = batch.len();
            match self.try_batch(current, &batch) {
                Ok(trial) => {
                    batch.retain(|it| it.is_companion() || trial.distance(it) < current.distance(it));
                    if batch.len() == size {
                        return (trial.total_distance() < current.total_distance()).then_some(trial);
                    }
                }
                Err(rejection) => {
                    batch = self.without_harmful(current, batch, &rejection, held_back, &mut { MAX_SPLITS });
                    if batch.len() == size {
                        return None;
                    }
                }
            }
        }
        None
    }

    /// Blames each harm on the proposals for the plugin in which it lies or, failing that, tries each half alone.
    fn without_harmful(
        &self,
        current: &Trial,
        mut batch: Vec<Proposal>,
        rejection: &Rejection,
        held_back: &mut HeldBack,
        splits_left: &mut usize,
    ) -> Vec<Proposal> {
        let (size, blames_all) = (batch.len(), batch.len() == 1 || *splits_left == 0);
        batch.retain(|proposal| {
            let is_its_doing = |harm: &&Harm| blames_all || proposal.touches(&harm.path, &current.state.root);
            let harm = rejection.harms.iter().find(is_its_doing);
            if let Some(harm) = harm {
                let distance =
                    |all: &Distances, file: &SkillFile| all.get(&proposal.route).and_then(|it| it.get(file)).copied();
                let would_have_helped = |&file: &&SkillFile| {
                    let after = rejection.distances.as_ref();
                    after.is_none_or(|after| distance(after, file) < distance(&current.distances, file))
                };
                for file in proposal.skills.iter().filter(would_have_helped) {
                    held_back.insert((proposal.route, file.clone()), harm.what.clone());
                }
            }
            harm.is_none()
        });
        if batch.len() < size {
            return batch;
        }
        *splits_left -= 1;
        let second = batch.split_off(size / 2);
        let harmless = |half: Vec<Proposal>| match self.try_batch(current, &half) {
            Ok(_) => half,
            Err(rejection) => self.without_harmful(current, half, &rejection, held_back, splits_left),
        };
        [batch, second].into_iter().flat_map(harmless).collect()
    }

    fn try_batch(&self, current: &Trial, batch: &[Proposal]) -> Result<Trial, Rejection> {
        self.prove(current, current.batches.iter().cloned().chain([batch.to_vec()]).collect())
    }

    /// Lays the batches over the files, and compares the result with `base`.
    fn prove(&self, base: &Trial, batches: Vec<Vec<Proposal>>) -> Result<Trial, Rejection> {
        let root = &base.state.root;
        let unwritable = |harms| Rejection { harms, distances: None };
        let edits = batches.iter().flatten().flat_map(|proposal| &proposal.edits);
        let changes = edits::apply(&**self.files, root, edits).map_err(|obstacle| {
            let what = format!("{} cannot be written: {}", code(&relative(&obstacle.file, root)), obstacle.why);
            unwritable(vec![Harm { path: obstacle.file, what }])
        })?;
        let files = Arc::new(Overlay::with_changes(self.files.clone(), &changes));
        let changed: Vec<_> = changes.iter().chain(&base.changes).map(|change| &*change.file).collect();
        let state = State::new(self.workspace.resolve_again(&base.state.analysis, files, &changed), root);

        let ignored = ignored_files(&state, &changes);
        if !ignored.is_empty() {
            return Err(unwritable(ignored));
        }
        let (harms, (distances, missing)) =
            (harms(self.goal, &base.state, &state), distances(self.goal, &state, self.routes));
        if !harms.is_empty() {
            return Err(Rejection { harms, distances: Some(distances) });
        }
        Ok(Trial { state: Arc::new(state), changes, distances, missing, batches })
    }

    /// Drops the proposals whose skills never came to arrive, and the batches that later ones made needless.
    fn trim(&self, first: &Trial, mut best: Trial) -> Trial {
        let take_if_as_good = |best: &mut Trial, mut batches: Vec<Vec<Proposal>>| {
            batches.retain(|batch| !batch.iter().all(Proposal::is_companion));
            if let Some(trial) = self.prove(first, batches).ok().filter(|trial| trial.missing <= best.missing) {
                *best = trial;
            }
        };
        if best.missing >= first.missing {
            return first.clone();
        }
        let is_useful = |proposal: &&Proposal| {
            let missing = &best.distances[&proposal.route];
            proposal.is_companion() || proposal.skills.iter().any(|file| !missing.contains_key(file))
        };
        let useful: Vec<Vec<_>> =
            best.batches.iter().map(|batch| batch.iter().filter(is_useful).cloned().collect()).collect();
        if useful.iter().flatten().count() < best.batches.iter().flatten().count() {
            take_if_as_good(&mut best, useful);
        }
        for index in (0..best.batches.len().saturating_sub(1)).rev() {
            let mut batches = best.batches.clone();
            batches.remove(index);
            take_if_as_good(&mut best, batches);
        }
        best
    }
}

fn fingerprint(proposal: &Proposal) -> u64 {
    let mut hasher = DefaultHasher::new();
    proposal.route.hash(&mut hasher);
    for edit in &proposal.edits {
        match edit {
            Edit::Create(file, text) => (file, text).hash(&mut hasher),
            other => format!("{other:?}").hash(&mut hasher),
        }
    }
    hasher.finish()
}
