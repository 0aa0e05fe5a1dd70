//! What keeps a target's search of a folder from a SKILL.md below it.

use std::path::Path;

use super::candidates::Candidate;
use super::delivery::{Delivery, Request};
use super::files::Found;
use super::published::is_draft;
use super::{Cause, CauseId, CauseKind, SkillId, Way};
use crate::discover::SKILL_FILE;
use crate::targets::model::discovery::Top;
use crate::text::Span;
use crate::text::words::code;

impl Delivery<'_, '_> {
    /// What keeps the search from `candidate`. `top` is the skill in the searched folder itself.
    pub(super) fn obstacle(
        &self,
        folder: &Found,
        candidate: &Candidate,
        top: Option<&Candidate>,
        request: &Request<'_>,
    ) -> Option<Cause> {
        let (search, way, snapshot) = (&request.search, &candidate.way, &*self.snapshot);
        let file = &snapshot.skill_files[candidate.skill];
        let path = || snapshot.show(&candidate.folder.join(SKILL_FILE));
        let subject = || if file.parent() == Some(&candidate.folder) { "This skill".to_owned() } else { path() };
        // Whoever installs has one thing to change for all the skills of a folder.
        let is_install = self.route.way == Way::Install;
        let grouped = |kind, problem: String, help: &str| {
            let is_draft = candidate.folder.iter().rev().take(way.depth).any(is_draft);
            Cause::new(kind, &folder.path, problem, help)
                .about(if is_draft { "drafts" } else { "skills" })
                .deliberate_if(is_draft)
        };
        if let Some(link) = &way.text_link {
            return Some(link_as_text(link));
        }
        if way.is_ignored {
            let problem = format!("Git ignores {}, so a clone does not have it", path());
            let help = "Change `.gitignore`, or add the file with `git add --force`.";
            let cause = Cause::new(CauseKind::Ignored, file, problem, help).about(path());
            return Some(
                request
                    .anchor
                    .map_or_else(|| Cause::new(CauseKind::Ignored, file, "", ""), |anchor| anchor.place(cause)),
            );
        }
        if way.depth == 0 && search.top == Top::Ignored {
            let problem = format!("{} lies directly in the skills folder", subject());
            return Some(Cause::new(CauseKind::Undelivered, file, problem, "Move it into a folder of its own."));
        }
        let hider = top.filter(|top| search.top == Top::HidesOthers && way.depth > 0 && top.folder.ends_with("skills"));
        if let Some(top) = hider {
            return Some(self.hidden_by(top.skill));
        }
        let outer = way
            .outer
            .as_deref()
            .or(top.filter(|_| way.depth > 0 && search.top == Top::HidesOthers).map(|top| &*top.folder));
        if let Some(outer) = outer.filter(|_| !search.nested) {
            let problem = format!(
                "{} lies inside the skill {}",
                subject(),
                code(&outer.file_name().unwrap_or_default().to_string_lossy())
            );
            let help = "Move it beside the outer skill. If it is only reference material, give the file another name.";
            return Some(Cause::new(CauseKind::Nested, file, problem, help));
        }
        if way.depth > search.depth && is_install {
            let problem = format!("Skills in {} lie too deep, in category folders", snapshot.show(&folder.path));
            let help = match request.anchor.is_some_and(|anchor| anchor.takes_list) {
                true => {
                    "Move each directly into that folder, or list the category folders under `skills` in `plugin.json`."
                }
                false => "Move each directly into that folder.",
            };
            return Some(grouped(CauseKind::TooDeep, problem, help));
        }
        if way.depth > search.depth {
            let help = "Move its folder directly into the skills folder, or link it there.";
            return Some(Cause::new(CauseKind::TooDeep, file, format!("{} lies too deep", subject()), help));
        }
        if way.is_hidden && !search.dot_folders {
            let help = "Rename the folder without the dot.";
            return Some(match is_install {
                true => grouped(
                    CauseKind::DotFolder,
                    format!("Skills in {} are in hidden folders", snapshot.show(&folder.path)),
                    help,
                ),
                false => Cause::new(CauseKind::DotFolder, file, format!("{} is in a hidden folder", subject()), help),
            });
        }
        if let Some(pruned) = candidate.categories().find(|name| search.prunes(name)) {
            let problem = format!("No skill is looked for below a folder called {}", code(&pruned.to_string_lossy()));
            return Some(grouped(CauseKind::Undelivered, problem, "Rename that folder."));
        }
        // An installer that passes over linked folders in a search still follows one that it is pointed at.
        let outer_link = folder.link.as_ref().filter(|_| request.anchor.is_some());
        if outer_link.or(way.link.as_ref()).is_some() && !search.linked_folders {
            let place = outer_link.map_or(&*folder.path, |link| link);
            let problem = format!("Skills in {} are reached through links to folders", snapshot.show(place));
            return Some(
                Cause::new(CauseKind::Undelivered, place, problem, "Move or copy the skills there.").about("links"),
            );
        }
        let leaves = way.link.is_some() && !candidate.is_linked_file && !file.starts_with(&folder.path);
        if leaves && !search.links_may_leave {
            let problem = format!("Skills in {} are links to folders outside it", snapshot.show(&folder.path));
            let help = "Move or copy the skills there.";
            return Some(Cause::new(CauseKind::Undelivered, &folder.path, problem, help).about("outward links"));
        }
        if candidate.is_linked_file && !search.linked_files {
            let help = if search.linked_folders {
                "Link the skill's folder instead, or copy the file."
            } else {
                "Copy the file there."
            };
            return Some(Cause::new(CauseKind::LinkedFile, file, format!("{} is a link to this file", path()), help));
        }
        None
    }

    pub(super) fn too_many(&self, folder: &Found, limit: usize) -> Cause {
        let problem =
            format!("By default, only the first {limit} skills in {} are read", self.snapshot.show(&folder.path));
        let help = "Split the collection, or tell its users to raise the agent's limit.";
        Cause::new(CauseKind::Undelivered, &folder.path, problem, help).about("too many")
    }

    /// For a SKILL.md that ends the search.
    pub(super) fn hidden_by(&self, skill: SkillId) -> Cause {
        let span = self.snapshot.summary(skill).map_or(Span::default(), |summary| summary.opener);
        let problem = "This SKILL.md makes its whole folder one skill, and hides the skills below it";
        let help = "Move it into a folder of its own beside them, or give the file another name.";
        Cause::new(CauseKind::Undelivered, &self.snapshot.skill_files[skill], problem, help).at(span).about("hides")
    }

    pub(super) fn command_in_the_way(&mut self, candidate: &Candidate, request: &Request<'_>) -> Option<CauseId> {
        let command = request.commands?.get(candidate.name())?;
        if self
            .snapshot
            .summary(candidate.skill)
            .is_some_and(|skill| candidate.name() != skill.name_in(self.route.target))
        {
            return None;
        }
        let problem = format!("This command takes the place of the skill {}", self.snapshot.show(&candidate.folder));
        let help = "Delete the command, since a skill is a slash command already, or rename one of them.";
        Some(self.cause(Cause::new(CauseKind::Command, command, problem, help).at(Span::default())))
    }
}

pub(super) fn link_as_text(link: &Path) -> Cause {
    let problem = "This is a link to a folder that was checked out, or committed, as a text file";
    let help = "Check out with `git config core.symlinks true`, which on Windows needs Developer Mode, or copy the folder here.";
    Cause::new(CauseKind::LinkAsText, link, problem, help).at(Span::default())
}

pub(super) fn link_to_nowhere(link: &Path) -> Cause {
    let help = "Remove the link, or give it a relative path to something in the repository.";
    Cause::new(CauseKind::Undelivered, link, "In a clone, this link leads nowhere", help).at(Span::default())
}
