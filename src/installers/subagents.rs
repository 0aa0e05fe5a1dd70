//! The subagents that lie in an agent's folder of them, and that the agent passes over.

use std::path::Path;

use super::fault::{Problem, Scope};
use super::parts::{self, Depth};
use super::resolver::Resolver;
use super::route::{Part, PartKind, RouteKind};
use crate::fs::Kind;
use crate::repository::Tree;
use crate::targets::Target;
use crate::text::Span;

/// Gemini CLI reads only the regular files directly in its folder. The other agents follow symlinks.
pub(super) fn add_passed_over(resolver: &mut Resolver<'_>) {
    let (root, tree) = (resolver.root(), resolver.tree);
    // An extension often shares its `agents/` with another agent's plugin, so not all of it need be meant for Gemini CLI.
    let (folder, scope) = match resolver.route.kind {
        _ if resolver.route.target != Target::Gemini => return,
        RouteKind::Project => (".gemini/agents", Scope::Part),
        RouteKind::Install if resolver.route.exists() => ("agents", Scope::Path),
        RouteKind::Install => return,
    };
    let Some(real_folder) = resolver.folder(&root, folder) else { return };
    let mut has_subfolder_fault = false;
    for part in parts::at(resolver, &root, folder, PartKind::Subagent, Depth::Any) {
        let (path, is_nested) = (real_folder.path.join(format!("{}.md", part.name)), part.name.contains('/'));
        let is_link = !is_nested && tree.kind(&path) == Some(Kind::Link);
        if !(is_link || is_nested && !has_subfolder_fault) || !is_meant_as_subagent(tree, &part) {
            continue;
        }
        has_subfolder_fault |= is_nested;
        let route = &mut resolver.route;
        let fault = route.add_fault(Problem::SubagentPassedOver { is_link }.at(&path, Span::default()), scope);
        if let Some(known) = route.parts.iter_mut().find(|known| known.seen_as == part.seen_as) {
            known.blocked_by.push(fault);
        }
    }
}

/// Notes that subagents share have no description, and a leading `_` or `.` switches a file off.
fn is_meant_as_subagent(tree: &Tree, part: &Part) -> bool {
    !Path::new(&part.name).iter().any(super::search::is_draft) && tree.has_description(&part.file)
}
