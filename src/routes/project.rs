//! The route of a user who opens the repository.

use std::sync::Arc;

use super::Standing;
use super::delivery::{Delivery, Request};
use super::files::Found;
use super::obstacles::link_as_text;
use crate::fs::Kind;
use crate::targets::model::plugins::{Prefix, Use};
use crate::text::words::{code, list};

impl Delivery<'_, '_> {
    pub(super) fn open_project(&mut self) {
        let discovery = &self.route.target.model().discovery;
        let folders = list(discovery.project.iter().map(|root| code(root.folder)), "or");
        self.route.out_of_reach = format!("it is not in {folders}");
        let files = self.snapshot.files.clone();
        for root in discovery.project {
            let Some(mut found) = files.follow(&self.site.folder, root.folder) else { continue };
            let mut request = Request { prefix: self.project_prefix(), ..Request::new(root.search) };
            if found.kind == Kind::File {
                let Some(real) = crate::discover::link_as_text(files.tree, &found.path, &files.boundary) else {
                    continue;
                };
                request.obstacles.push(self.cause(link_as_text(&found.path)));
                found = Found::folder(&real);
            }
            if found.kind != Kind::Folder {
                continue;
            }
            let is_own = discovery.owns(root);
            self.raise_standing(if is_own { Standing::Offered } else { Standing::Borrowed });
            self.search(&found, &request);
            if is_own {
                self.note_strays(&found.path);
            }
        }
    }

    fn project_prefix(&mut self) -> Option<Arc<str>> {
        let system = self.route.target.discovery.plugins().filter(|system| system.prefix == Prefix::Both)?;
        let manifest = system.manifests.iter().find_map(|file| {
            let manifest = self.snapshot.manifest(&self.site.folder, file.path)?;
            (file.use_ != Use::IfStandard || manifest.is_standard()).then_some(manifest)
        })?;
        manifest.get("name")?.as_str().filter(|_| manifest.is_plain_json()).map(Arc::from)
    }
}
