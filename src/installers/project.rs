//! The route of a user who opens the repository.

use std::sync::Arc;

use super::fault::Problem;
use super::parts::{self, Depth};
use super::resolver::Resolver;
use super::route::{PartKind, Support};
use super::search::{Request, search};
use crate::fs::Kind;
use crate::repository::{Found, link_as_text};
use crate::targets::Target;
use crate::targets::definitions::{Definition, PROJECT_FOLDERS};
use crate::text::Span;

/// Searches the agent's project folders. `prefix` goes before the name of each skill.
pub(super) fn open(resolver: &mut Resolver<'_>, prefix: Option<Arc<str>>) {
    let (project, target) = (resolver.root(), resolver.route.target);
    for place in target.model().discovery.project {
        let Some(mut found) = resolver.follow(&project, place.folder) else { continue };
        let is_own = target.discovery.owns(place);
        let mut request = Request { prefix: prefix.clone(), is_offered: is_own, ..Request::new(place.search) };
        if found.kind == Kind::File {
            let Some(real) = link_as_text(resolver.tree, &found.path, &resolver.route.root.boundary) else { continue };
            request.blocked_by.push(resolver.route.add_blocker(Problem::LinkAsText.at(&found.path, Span::default())));
            found = Found::folder(&real);
        }
        if found.kind != Kind::Folder {
            continue;
        }
        resolver.route.support = resolver.route.support.max(if is_own { Support::Offered } else { Support::Borrowed });
        search(resolver, &found, &request);
        if is_own {
            resolver.route.skill_folders.insert(found.path.into(), false);
        }
    }

    for &(folder, definition, _) in PROJECT_FOLDERS.iter().filter(|(_, _, readers)| readers.contains(&target)) {
        let kind = if definition == Definition::Subagent { PartKind::Subagent } else { PartKind::Command };
        let depth = match (target, kind) {
            (Target::Gemini, _) | (Target::Copilot, PartKind::Command) => Depth::Flat,
            _ => Depth::Any,
        };
        let found = parts::at(resolver, &project, folder, kind, depth);
        resolver.route.parts.extend(found);
    }
}
