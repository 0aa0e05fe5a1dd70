//! Counts what each route gets, and says why each of the other skills is left.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::goal::{Goal, opts_out};
use super::proof::GIT_IGNORES;
use super::search::HeldBack;
use super::state::{SkillFile, State, marketplace_of};
use crate::explain::describe;
use crate::installers::RouteKind;
use crate::routes::{Resolved, Status};
use crate::targets::Target;
use crate::text::paths::relative;
use crate::text::words::code;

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

pub(super) struct Summary<'a> {
    pub goal: &'a Goal,
    pub unlisted: &'a [SkillFile],
    pub held_back: &'a HeldBack,
}

impl Summary<'_> {
    fn unlisted_for(&self, route: Resolved<'_>) -> &[SkillFile] {
        if route.kind == RouteKind::Install { self.unlisted } else { &[] }
    }

    fn missing(&self, state: &State, route: Resolved<'_>) -> Vec<SkillFile> {
        let is_missing = |file: &&SkillFile| !opts_out(route, state, file) && !state.is_delivered(route, file);
        let mut missing = self.goal.missing(route, state);
        missing.extend(self.unlisted_for(route).iter().filter(is_missing).cloned());
        missing
    }

    pub(super) fn count(
        &self,
        (before, old): (&State, Resolved<'_>),
        (after, new): (&State, Resolved<'_>),
    ) -> RouteCount {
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

    pub(super) fn left<'r>(&self, state: &State, routes: impl Iterator<Item = Resolved<'r>>) -> Vec<Left> {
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
        let is_withheld = route.kind == RouteKind::Install && self.goal.withheld.contains(file);
        let has_no_path =
            route.kind == RouteKind::Install && state.id(file).is_none_or(|id| !route.deliveries.contains_key(&id));
        if let Some(inner) = (is_withheld || has_no_path).then(|| inner_marketplace(state, file)).flatten() {
            let help = "List each that is meant to be installed there, by a path that leads to it, and run this again.";
            return (format!("they lie under {}, which does not deliver them", code(&inner)), help.into());
        }
        if is_withheld {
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
            if harm.starts_with(GIT_IGNORES) {
                help = "Make an exception for it in `.gitignore`, and run this again.".into();
            }
        }
        (reason, help)
    }
}

/// The marketplace in a subfolder that the skill lies under, as a path from the root, unless that delivers the skill.
fn inner_marketplace(state: &State, file: &Path) -> Option<String> {
    let is_above = |route: &Resolved<'_>| route.root.folder != state.root && file.starts_with(&route.root.folder);
    let mut routes = state.analysis.routes.all().filter(is_above);
    let marketplace = routes.clone().find_map(marketplace_of)?;
    (!routes.any(|route| state.is_delivered(route, file))).then(|| relative(&marketplace.file, &state.root))
}
