//! What each agent's own clone lacks: submodules, and files in Git LFS.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::fault::{Fault, FaultId, Problem, Scope};
use super::resolver::Resolver;
use super::route::RouteKind;
use crate::repository::Submodule;
use crate::targets::{Target, Targets};

/// Those of `targets` whose install does not have the submodule. Claude Code fetches those that `.gitmodules` lists.
pub(crate) fn lacking_submodule(targets: Targets, submodule: &Submodule) -> Targets {
    let fetching = Targets::untested() | Target::ClaudeCode.into();
    if submodule.declaration.is_some() { targets - fetching } else { targets }
}

/// Those of `targets` that may install a pointer. Claude Code and `npx skills` always do, and the others do for a user
/// who has no git-lfs.
pub(crate) fn lacking_lfs(targets: Targets) -> Targets {
    targets - Targets::untested()
}

/// The fault for which the route's clone lacks a skill, given the skill's `submodule` and whether it `is_in_lfs`.
pub(super) fn blocker(resolver: &mut Resolver<'_>, submodule: Option<&Submodule>, is_in_lfs: bool) -> Option<FaultId> {
    let route = &mut resolver.route;
    let fault = match submodule {
        _ if route.kind == RouteKind::Project => return None,
        Some(submodule) if !lacking_submodule(route.target.into(), submodule).is_empty() => submodule_fault(submodule),
        _ if is_in_lfs && !lacking_lfs(route.target.into()).is_empty() => {
            Problem::InLfs.of_skills_in(&route.root.folder)
        }
        _ => return None,
    };
    Some(route.add_blocker(fault))
}

fn submodule_fault(submodule: &Submodule) -> Fault {
    let problem =
        Problem::InSubmodule { folder: submodule.folder.clone(), is_declared: submodule.declaration.is_some() };
    match &submodule.declaration {
        Some((file, span)) => problem.at(file, *span),
        None => problem.of_skills_in(&submodule.folder),
    }
}

/// Adds the submodules that stand for a plugin or a skill. They count even if they are not checked out, as in most CI runs.
pub(super) fn add_submodules(resolver: &mut Resolver<'_>) {
    let (tree, route) = (resolver.tree, &mut resolver.route);
    let boundary = route.root.boundary.clone();
    let declared = tree.declared_submodules(&boundary);
    if declared.is_empty() {
        return;
    }
    let is_skill = |folder: &Path| {
        let is_empty = tree.listing(folder).iter().next().is_none();
        is_empty && folder.ancestors().take(2).any(|above| route.skill_folders.contains_key(above.as_os_str()))
    };
    let skills: BTreeSet<_> = declared.keys().filter(|folder| is_skill(folder)).cloned().collect();
    let plugins: Vec<_> = route.listed.iter().map(PathBuf::from).collect();
    let places = skills.iter().map(|it| (it, Scope::Part)).chain(plugins.iter().map(|it| (it, Scope::Plugin)));
    for (folder, scope) in places {
        let Some(submodule) = tree.submodule_at(&boundary, folder) else { continue };
        if !lacking_submodule(route.target.into(), &submodule).is_empty() {
            let fault = route.add_fault(submodule_fault(&submodule), scope);
            for plugin in route.plugins.iter_mut().filter(|plugin| *plugin.root == **folder) {
                plugin.blocked_by.push(fault);
            }
        }
    }
}
