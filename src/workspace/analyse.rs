//! The one path from files to findings. It writes nothing.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;
use rayon::prelude::*;

use super::analysis::{Analysis, Scope};
use super::checker::Checker;
use super::copies::audience_with_copies;
use super::documents::{check_definitions, check_shipped, definition_summaries};
use super::drift::marked_files;
use super::guard::guarded;
use super::project::check_project;
use super::settings::Workspace;
use super::shared_pages::check_shared_pages;
use super::skills::{check_skill, summarise_unwalked};
use super::unit::Unit;
use crate::fs::FileSystem;
use crate::installers::{assumed_name, installer_of, manifest_paths};
use crate::repository::{Entry, Failure, Location, Repository, Tree, WalkOptions};
use crate::routes::{Audience, Audiences, Installs, Routes, Skill, SkillSummary, add_definition_faults};
use crate::rules::Severity;
use crate::skill::{FileKind, Plugins};
use crate::targets::{Target, Targets};

impl Workspace {
    pub(crate) fn walk(&self, files: Arc<dyn FileSystem>) -> Repository {
        self.walk_tree(Tree::new(files, &self.cwd, self.options.no_ignore, manifest_paths()))
    }

    pub(super) fn walk_tree(&self, tree: Tree) -> Repository {
        let options =
            WalkOptions { excluded: &|path| self.is_excluded(path), force_exclude: self.options.force_exclude };
        Repository::walk(tree, &self.paths, &self.scanned, &options)
    }

    /// The status of each skill on each route, without the rules about single files.
    pub(crate) fn resolve_routes(&self, files: Arc<dyn FileSystem>) -> Analysis {
        self.analyse(self.walk(files), &Scope::statuses())
    }

    /// The same for every agent, selected or not.
    pub(crate) fn resolve_every_route(&self, files: Arc<dyn FileSystem>) -> Analysis {
        self.analyse(self.walk(files), &Scope { has_every_route: true, ..Scope::statuses() })
    }

    /// The same again, for `files` that differ from those of `earlier` only in the `changed` ones, and in no skill.
    pub(crate) fn resolve_again(&self, earlier: &Analysis, files: Arc<dyn FileSystem>, changed: &[&Path]) -> Analysis {
        let scope = Scope { has_every_route: true, earlier: Some((earlier, &|_| false)), ..Scope::statuses() };
        self.analyse(self.walk_tree(earlier.tree().with_changed_files(files, changed)), &scope)
    }

    /// How many findings a check of `files` has, or how many errors.
    pub(crate) fn count_findings(&self, files: Arc<dyn FileSystem>, only_errors: bool) -> usize {
        let analysis = self.analyse(self.walk(files), &Scope::unreported());
        let findings = analysis.all_units().flat_map(|unit| &unit.findings);
        findings.filter(|finding| !only_errors || finding.severity == Severity::Error).count()
    }

    /// How many errors there are in the files that plugins ship beside their skills, such as a credential.
    pub(crate) fn count_shipped_errors(&self, earlier: &Analysis) -> usize {
        let scope = Scope {
            is_linted: &|location| location.entry == Entry::Other,
            searches_shipped_files: true,
            ..Scope::statuses()
        };
        let checker =
            Checker { workspace: self, repository: &earlier.repository, plugins: &earlier.plugins, scope: &scope };
        let shipped = check_shipped(&checker, &earlier.routes.installs.routes, earlier.all_units());
        let in_other_files =
            shipped.iter().filter(|unit| unit.kind == FileKind::Bundled).flat_map(|unit| &unit.findings);
        in_other_files.filter(|finding| finding.severity == Severity::Error).count()
    }

    pub(super) fn analyse(&self, mut repository: Repository, scope: &Scope<'_>) -> Analysis {
        let targets = if scope.has_every_route { Targets::all() } else { self.route_targets(&repository) };
        let resolve = || Ok(scope.installs.cloned().unwrap_or_default().with(&repository, targets, &assumed_name));
        // A fault in skillcomb here must not cost the findings of every skill.
        let mut installs = guarded(resolve).unwrap_or_else(|why| {
            repository.failures.push(Failure::new(&self.root, why));
            Installs::default()
        });
        let plugins = Plugins::new(&installs.routes);
        let checker = Checker { workspace: self, repository: &repository, plugins: &plugins, scope };

        let audiences = Audiences::new(&repository, &installs, self.consulted_targets());
        let audience_by_place = |location: &Location| {
            audiences.of(location, self.config.for_skill(location).0, self.config.warning_targets)
        };
        let audience =
            |location: &Location| audience_with_copies(location, &repository, &self.config, &audience_by_place);
        let check = |location| {
            let unit = check_skill(&checker, location, audience(location));
            scope.progress.fetch_add(1, Relaxed);
            unit
        };
        // Skills differ a thousandfold in size, so a thread must not be left with a long run of large ones.
        let check_skills = || repository.locations.par_iter().with_max_len(4).map(check).collect::<Vec<_>>();
        let (units, mut documents) = rayon::join(check_skills, || check_definitions(&checker, &installs.routes));
        documents.extend(check_shared_pages(&checker, &units));
        let shipped = check_shipped(&checker, &installs.routes, units.iter().chain(&documents));
        documents.extend(shipped);

        let mut skills: Vec<_> = units.iter().filter_map(|unit| self.skill_of(unit)).collect();
        let walked = skills.len();
        let summarise = |location: &Location| {
            let audience = audience(location);
            unchecked(summarise_unwalked(&checker, location, audience), audience)
        };
        skills.par_extend(installs.unwalked_skills(&repository).par_iter().map(summarise));

        let summaries: HashMap<_, _> = skills.iter().map(|skill| (skill.location.file.as_os_str(), skill)).collect();
        let loaded_name = |file: &Path, target| {
            summaries
                .get(file.as_os_str())
                .map_or_else(|| assumed_name(file, target), |skill| skill.loaded_name(target))
        };
        if !installs.agrees_with(&loaded_name) {
            installs = Installs::default().with(&repository, targets, &loaded_name);
        }
        add_definition_faults(&mut installs.routes, &definition_summaries(&documents));
        let unwalked =
            skills[walked..].iter().map(|skill| (skill.location.file.clone(), skill.summary.clone())).collect();
        let (routes, marked) =
            rayon::join(|| Routes::new(installs, skills), || marked_files(&checker, &units, &documents));
        let (project, diagnosed) = check_project(&checker, &routes, &units, &marked);
        Analysis {
            repository,
            plugins,
            units,
            documents,
            project,
            routes,
            unwalked,
            marked,
            diagnosed,
            may_be_empty: false,
        }
    }

    /// The agents whose routes say what is published, and those that some skill may be checked for.
    fn route_targets(&self, repository: &Repository) -> Targets {
        let with_manifests =
            Targets::all().filter(|target| installer_of(target).is_some_and(|it| !it.manifests().is_empty()));
        let owners: Targets = repository.locations.iter().map(Location::folder_owners).collect();
        Targets::agents() | with_manifests | owners | self.consulted_targets() | self.config.all_targets()
    }

    /// `no-route` asks whether `gh skill` could bring the skills to a named agent, even if it is not selected.
    fn consulted_targets(&self) -> Targets {
        let asked = if self.config.named_alone.is_empty() { Targets::NONE } else { Target::GhSkill.into() };
        asked - self.config.all_targets()
    }

    fn skill_of(&self, unit: &Unit) -> Option<Skill> {
        Some(Skill {
            summary: unit.summary.clone()?,
            audience: unit.audience,
            is_checked: !unit.audience.is_fixture,
            is_changed: unit.changed,
            listing_budget: self.config.for_skill(&unit.location).1.budgets.listing,
        })
    }
}

fn unchecked(summary: Arc<SkillSummary>, audience: Audience) -> Skill {
    Skill { summary, audience, is_checked: false, is_changed: false, listing_budget: None }
}
