//! Whom each skill is checked for, and whose problems are only warnings.

use std::ffi::OsStr;
use std::path::Path;

use foldhash::HashMap;

use super::installs::Installs;
use crate::installers::{FaultKind, FoundSkill, Route, RouteKind, installer_of};
use crate::repository::{Location, Repository, is_fixture};
use crate::targets::{Target, Targets};
use crate::text::paths::is_within;

#[derive(Clone, Copy)]
pub(crate) struct Audience {
    pub targets: Targets,
    /// Those of them to which the repository offers nothing: they borrow another agent's files, or are only the specification.
    pub borrowed: Targets,
    pub choice: Choice,
    /// Whether no route reaches the skill, and it lies among tests or examples. It is then not checked.
    pub is_fixture: bool,
}

/// Where a skill's targets come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choice {
    Named,
    Implied,
    Fallback,
}

impl Audience {
    /// For a file other than a skill. `named` is empty if the routes that read the file are to choose its targets.
    pub(crate) fn of_file(named: Targets, offered: Targets, borrowed: Targets) -> Self {
        match named {
            Targets::NONE => Self {
                targets: offered | borrowed,
                borrowed: borrowed - offered,
                choice: Choice::Implied,
                is_fixture: false,
            },
            named => Self { targets: named, borrowed: Targets::NONE, choice: Choice::Named, is_fixture: false },
        }
    }

    /// For a file that two skills share.
    pub(crate) fn union(self, other: Self) -> Self {
        let (targets, promised) = (self.targets | other.targets, self.promised() | other.promised());
        Self { targets, borrowed: targets - promised, ..self }
    }

    /// The targets whose problems are errors.
    pub(crate) fn promised(self) -> Targets {
        self.targets - self.borrowed
    }
}

/// The routes that reach one skill.
#[derive(Clone, Copy, Default)]
struct Reached {
    offered: Targets,
    borrowed: Targets,
    /// Whether one of them is an install that the repository has a manifest or instructions for.
    is_shipped: bool,
}

pub(crate) struct Audiences<'a> {
    repository: &'a Repository,
    reached: HashMap<&'a OsStr, Reached>,
}

impl<'a> Audiences<'a> {
    /// The routes of the `consulted` targets are resolved only to answer a question, and bring no skill into the run.
    pub(crate) fn new(repository: &'a Repository, installs: &'a Installs, consulted: Targets) -> Self {
        let mut reached: HashMap<&OsStr, Reached> = HashMap::default();
        for route in installs.routes.iter().filter(|route| route.exists() && !consulted.contains(route.target)) {
            for skill in &route.found {
                let known = reached.entry(skill.file.as_os_str()).or_default();
                // An agent's project folder implies the agent by its name. An unlisted installer does not imply itself.
                let is_implied = route.offers(skill) || Targets::agents().contains(route.target);
                if route.kind == RouteKind::Project || !is_implied || !is_meant(installs, route, skill) {
                    continue;
                }
                known.is_shipped |= !route.is_scan();
                *if route.offers(skill) { &mut known.offered } else { &mut known.borrowed } |= route.target.into();
            }
        }
        for readme in &installs.readmes {
            let targets = readme.targets();
            let routes = installs.routes.iter().filter(|route| {
                route.kind == RouteKind::Install && route.root.folder == readme.root && targets.contains(route.target)
            });
            for route in routes {
                for skill in route.found.iter().filter(|skill| is_meant(installs, route, skill)) {
                    let known = reached.entry(skill.file.as_os_str()).or_default();
                    known.is_shipped = true;
                    known.offered |= route.target.into();
                }
            }
        }
        Self { repository, reached }
    }

    /// `named` is empty if the skill's place is to choose its targets. If it is not, `lesser` are added as borrowers.
    pub(crate) fn of(&self, location: &Location, named: Targets, lesser: Targets) -> Audience {
        let reached = self.reached.get(location.file.as_os_str()).copied();
        let below_given =
            || location.folder().parent()?.strip_prefix(self.repository.scanned.above(&location.file)?).ok();
        let is_fixture = reached.is_none() && below_given().is_some_and(is_fixture);
        let audience = |targets, borrowed, choice| Audience { targets, borrowed, choice, is_fixture };
        if !named.is_empty() {
            return audience(named | lesser, lesser - named, Choice::Named);
        }

        let (owners, reached) = (location.folder_owners(), reached.unwrap_or_default());
        let plugin = location.places.iter().find_map(|place| place.plugin.as_deref().filter(|_| place.home.is_none()));
        if plugin.is_none() && !reached.is_shipped {
            return match owners {
                Targets::NONE => audience(Target::Strict.into(), Targets::NONE, Choice::Fallback),
                owners => audience(owners, Targets::NONE, Choice::Implied),
            };
        }
        // A plugin that no route installs may still be listed in another repository's marketplace.
        let elsewhere = plugin
            .filter(|_| !reached.is_shipped)
            .map_or(Targets::NONE, |plugin| self.agents_with_manifest(plugin, location));
        // Where this repository has a manifest of its own that leaves the plugin out, the plugin may be a draft.
        let is_draft = self.repository.tree.has_manifest(&location.root);
        let offered = (owners | reached.offered | elsewhere.filter(|_| !is_draft)) - Target::Spec.into();
        let borrowed = (reached.borrowed | elsewhere | Target::Spec.into()) - offered;
        audience(offered | borrowed, borrowed, Choice::Implied)
    }

    /// The agents that have their own manifest in `plugin`, if the skill lies in that plugin's `skills/`.
    fn agents_with_manifest(&self, plugin: &Path, skill: &Location) -> Targets {
        let has_manifest = |target| {
            let manifests = installer_of(target).map_or(&[][..], |installer| installer.manifests());
            manifests.iter().any(|place| place.is_own && self.repository.tree.is_agent_manifest(plugin, place.path))
        };
        if is_within(&skill.file, &plugin.join("skills")) { Targets::all().filter(has_manifest) } else { Targets::NONE }
    }
}

/// Whether a user of the route should get the skill, going by where it lies.
pub(super) fn is_meant(installs: &Installs, route: &Route, skill: &FoundSkill) -> bool {
    // An installer that searches everywhere also meets project skills and fixtures, which nobody published.
    let is_unpublished = || {
        let below = || skill.seen_as.parent().and_then(|parent| parent.strip_prefix(&route.root.folder).ok());
        let is_project_skill = |below: &Path| {
            below.iter().zip(below.iter().skip(1)).any(|(a, b)| a.as_encoded_bytes().starts_with(b".") && b == "skills")
        };
        !installs.published.contains(skill.file.as_os_str())
            && below()
                .is_some_and(|below| !below.starts_with("skills") && (is_project_skill(below) || is_fixture(below)))
    };
    let has_opted_out = route.blockers(skill).any(|fault| route.faults[fault].problem.kind() == FaultKind::Intended);
    !(has_opted_out || route.is_scan() && is_unpublished())
}
