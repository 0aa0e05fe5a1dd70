//! The route of a user who installs the repository as one extension.

use super::delivery::{Delivery, Request};
use super::{Extent, Standing};
use crate::targets::model::plugins::Extension;
use crate::text::words::code;

impl Delivery<'_, '_> {
    pub(super) fn install_extension(&mut self, extension: &Extension) {
        let root = &self.site.folder;
        let Some(manifest) = self.snapshot.manifest(root, extension.manifest) else {
            self.route.out_of_reach = format!("there is no {}", code(extension.manifest));
            return;
        };
        self.route.standing = Standing::Offered;
        self.route.out_of_reach = "it is not in `skills/`".into();
        let anchor = manifest.anchor("name", false);
        let mut request = Request { anchor: Some(&anchor), ..Request::new(extension.search) };
        request.obstacles = self.check_syntax(&manifest, false, Extent::Extension);
        if let Some(json) = manifest.object() {
            request.obstacles.extend(self.check_keys(&manifest, json, extension.keys, Extent::Extension));
        }
        let folder = self.snapshot.files.folder(root, "skills");
        if let Some(folder) = &folder {
            self.search(folder, &request);
            self.note_strays(&folder.path);
        }
        self.note_held_skills(
            root,
            folder.is_some_and(|folder| !self.route.arrivals.is_empty() || folder.link.is_some()),
            &request,
        );
        self.compare_versions(root, None);
        self.route.list = Some(anchor);
    }
}
