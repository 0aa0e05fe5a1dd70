//! A workspace that stays open, and checks again only what an edit touches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::analysis::{Analysis, Scope};
use super::checker::Checker;
use super::fix::{drop_unproven_fixes, fix_until_done};
use super::options::Fixing;
use super::settings::Workspace;
use super::shared_pages::check_page;
use super::skills::check_skill;
use super::unit::Unit;
use crate::fs::FileSystem;
use crate::parse::markers::{is_markdown, may_have_markers};
use crate::report::Finding;
use crate::repository::{Entry, Location, SKILL_FILE, Source, Tree};
use crate::routes::is_readme;
use crate::skill::{Document, FileKind, Subject};

pub(crate) struct Session {
    workspace: Workspace,
    analysis: Analysis,
    /// The files whose edits may have changed what is found in others, in a way that can wait for a pause.
    pending: HashSet<PathBuf>,
}

impl Session {
    /// Fixes are proven only when they are asked for.
    pub(crate) fn new(workspace: Workspace) -> Self {
        let analysis = workspace.analyse(workspace.walk(workspace.files.clone()), &Scope::unreported());
        Self { workspace, analysis, pending: HashSet::default() }
    }

    /// Walks the files again, with the settings that it has.
    pub(crate) fn renew(&mut self) {
        self.analysis = self.workspace.analyse(self.workspace.walk(self.workspace.files.clone()), &Scope::unreported());
        self.pending.clear();
    }

    pub(crate) fn tree(&self) -> &Tree {
        self.analysis.tree()
    }

    pub(crate) fn is_setting(&self, file: &Path) -> bool {
        self.workspace.config.path.as_deref() == Some(file) || self.workspace.baseline_file == file
    }

    /// The unit of `file` itself, or else of the innermost skill that holds it.
    fn owner(&self, file: &Path) -> Option<usize> {
        let units = &self.analysis.units;
        let at = |path: &Path| units.binary_search_by(|unit| unit.location.file.as_os_str().cmp(path.as_os_str())).ok();
        at(file).or_else(|| file.ancestors().skip(1).find_map(|folder| at(&folder.join(SKILL_FILE))))
    }

    fn is_in_project(&self, file: &Path) -> bool {
        self.analysis.project.iter().any(|unit| unit.location.file.as_os_str() == file)
    }

    fn document(&self, file: &Path) -> Option<&Unit> {
        self.analysis.documents.iter().find(|unit| unit.location.file.as_os_str() == file)
    }

    /// Whether it is a skill's file, or another that a target reads.
    pub(crate) fn checks(&self, file: &Path) -> bool {
        self.owner(file).is_some() || self.is_in_project(file) || self.document(file).is_some()
    }

    /// Takes in the new text of a file that was there already. Returns whether other files may have other findings now.
    pub(crate) fn edited(&mut self, file: &Path) -> bool {
        if self.may_drift(file) {
            self.pending.insert(file.to_owned());
        }
        let Some(index) = self.owner(file).filter(|_| self.document(file).is_none()) else {
            let is_checked = self.checks(file);
            if is_checked {
                self.refresh(file);
            }
            // A manifest says whom every skill is for, and a subagent's name is used by skills.
            let shapes_routes = is_readme(file) || file.extension().is_some_and(|it| it == "json");
            self.pending.extend((is_checked || shapes_routes).then(|| file.to_owned()));
            return is_checked;
        };
        let (old, scope) = (&self.analysis.units[index], Scope::unreported());
        let Analysis { repository, plugins, .. } = &self.analysis;
        let new = check_skill(
            &Checker { workspace: &self.workspace, repository, plugins, scope: &scope },
            &old.location,
            old.audience,
        );
        let has_new_frontmatter = old.head.text != new.head.text;
        // A clash of names shows at once. What else frontmatter does to the routes can wait for a pause.
        let shows_at_once = self.is_in_project(file)
            || has_new_frontmatter && (self.has_same_name(index, old) || self.has_same_name(index, &new));
        let shows_at_once = shows_at_once && (has_new_frontmatter || *old.location.file != *file);
        let has_other_files = old.findings.iter().chain(&new.findings).any(|finding| *finding.file != *file);
        self.analysis.units[index] = new;
        if shows_at_once {
            self.refresh(file);
        } else if has_new_frontmatter
            || file.ends_with("openai.yaml")
            || is_readme(file)
            || file.extension().is_some_and(|it| it == "json")
        {
            self.pending.insert(file.to_owned());
        }
        shows_at_once || has_other_files
    }

    /// Whether it is a declared copy or the source of one, or may have a catalogue now.
    fn may_drift(&self, file: &Path) -> bool {
        let has_markers = || Source::read(self.tree().files(), file).is_ok_and(|source| may_have_markers(&source.text));
        self.workspace.config.copies.iter().any(|copies| file.starts_with(&copies.from) || file.starts_with(&copies.to))
            || is_markdown(file) && (self.is_in_project(file) || has_markers())
    }

    /// Analyses `files` with only `file` and its skill linted. The other skills lend their summaries.
    fn analyse_around(&self, file: &Path, files: &Arc<dyn FileSystem>, scope: &Scope<'_>) -> Analysis {
        let holds = |location: &Location| {
            *location.file == *file || location.entry == Entry::Skill && file.starts_with(location.folder())
        };
        let repository = self
            .analysis
            .repository
            .with_edited_text(files.clone(), |edited| edited == file || self.pending.contains(edited));
        let mut analysis = self
            .workspace
            .analyse(repository, &Scope { is_linted: &holds, earlier: Some((&self.analysis, &holds)), ..*scope });
        // A shared page is found through the skills that lead to it, and those were not read again.
        if let Some(page) = self.document(file).filter(|unit| unit.kind == FileKind::Reference) {
            let Analysis { repository, plugins, .. } = &analysis;
            let page =
                check_page(&Checker { workspace: &self.workspace, repository, plugins, scope }, file, page.audience);
            analysis.documents.retain(|unit| *unit.location.file != *file);
            analysis.documents.push(page);
        }
        analysis
    }

    /// Runs the project rules again, and lints `file` if it is no skill's.
    fn refresh(&mut self, file: &Path) {
        let Analysis { repository, plugins, documents, project, routes, marked, .. } =
            self.analyse_around(file, &self.workspace.files, &Scope::unreported());
        self.analysis.documents.retain(|unit| *unit.location.file != *file);
        self.analysis.documents.extend(documents.into_iter().filter(|unit| *unit.location.file == *file));
        let analysis = &mut self.analysis;
        analysis.marked = marked;
        (analysis.repository, analysis.plugins, analysis.project, analysis.routes) =
            (repository, plugins, project, routes);
    }

    /// Whether some skill but the one at `index` has the name of `unit`.
    fn has_same_name(&self, index: usize, unit: &Unit) -> bool {
        let Some(summary) = &unit.summary else { return false };
        let others = self.analysis.units.iter().enumerate().filter(|&(other, _)| other != index);
        others.filter_map(|(_, other)| other.summary.as_ref()).any(|other| other.name == summary.name)
    }

    pub(crate) fn is_behind(&self) -> bool {
        !self.pending.is_empty()
    }

    pub(crate) fn catch_up(&mut self) {
        let Some(file) = self.pending.iter().next().cloned() else { return };
        if self.pending.iter().all(|file| self.owner(file).is_some() && file.extension().is_none_or(|it| it != "json"))
        {
            self.refresh(&file);
        } else {
            let repository = self
                .analysis
                .repository
                .with_edited_text(self.workspace.files.clone(), |file| self.pending.contains(file));
            self.analysis = self.workspace.analyse(repository, &Scope::unreported());
        }
        self.pending.clear();
    }

    fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.analysis.all_units().flat_map(|unit| &unit.findings)
    }

    pub(crate) fn findings_by_file(&self) -> BTreeMap<Arc<Path>, Vec<&Finding>> {
        let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for finding in self.all_findings() {
            by_file.entry(finding.file.clone()).or_default().push(finding);
        }
        by_file
    }

    /// In file order.
    pub(crate) fn findings_in(&self, file: &Path) -> Vec<&Finding> {
        let units = self
            .owner(file)
            .map(|index| &self.analysis.units[index])
            .into_iter()
            .chain(&self.analysis.project)
            .chain(self.document(file));
        let mut findings: Vec<_> = units.flat_map(|unit| &unit.findings).collect();
        findings.retain(|finding| finding.file.as_os_str() == file.as_os_str());
        findings.sort_by_key(|finding| (finding.region.start, finding.severity));
        findings
    }

    /// What went wrong in reading `file`, if anything.
    pub(crate) fn failure_in(&self, file: &Path) -> Option<&str> {
        let unit = &self.analysis.units[self.owner(file)?];
        unit.failures.iter().find(|failure| failure.path == file).map(|failure| failure.why.as_str())
    }

    /// The findings in `file`, of which only those with a proven fix have one.
    pub(crate) fn proven(&mut self, file: &Path) -> Vec<Finding> {
        let mut analysis =
            self.analyse_around(file, &self.workspace.files, &Scope { is_reported: true, ..Scope::unreported() });
        analysis.all_units_mut().for_each(|unit| unit.findings.retain(|finding| *finding.file == *file));
        drop_unproven_fixes(&self.workspace, &mut analysis, &self.workspace.files);
        analysis.all_units_mut().flat_map(|unit| std::mem::take(&mut unit.findings)).collect()
    }

    /// The text of `file` with every safe fix, if there is one.
    pub(crate) fn fixed(&mut self, file: &Path) -> Option<String> {
        self.workspace.options.fixing = Some(Fixing { unsafe_fixes: false, write: false });
        let scope = Scope { is_reported: true, may_fix: Some(&|_, path| path == file), ..Scope::unreported() };
        let analyse = |files: &Arc<dyn FileSystem>| self.analyse_around(file, files, &scope);
        let changes =
            fix_until_done(&self.workspace, &self.workspace.files, &analyse(&self.workspace.files), &analyse).changes;
        self.workspace.options.fixing = None;
        Some(changes.first()?.0.as_text_edit()?.1.to_owned())
    }

    /// Lends a Markdown file's parses. A reference gets those of its own text, and its skill's targets.
    pub(crate) fn with_document<T>(&self, file: &Path, work: impl FnOnce(&Document<'_>) -> T) -> Option<T> {
        let unit = self.document(file).or_else(|| Some(&self.analysis.units[self.owner(file)?]))?;
        let mut subject =
            Subject { kind: unit.kind, ..Subject::skill(&unit.location, self.tree(), unit.audience.targets) };
        let path = file.into();
        if *unit.location.file != *file {
            file.extension().filter(|extension| extension.eq_ignore_ascii_case("md"))?;
            subject = Subject { path: &path, kind: FileKind::Reference, ..subject };
        } else if unit.location.entry == Entry::Flat {
            return None;
        }
        let source = Source::read(self.tree().files(), file).ok()?;
        Some(work(&Document::new(&source, subject)))
    }
}
