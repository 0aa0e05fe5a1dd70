//! A workspace that stays open, and checks again only what an edit touches.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::unit::Unit;
use super::{Analysis, Fixing, Scope, Workspace};
use crate::discover::{Entry, Tree};
use crate::report::Finding;
use crate::rules::Check;
use crate::skill::{Document, Source, Subject};

pub(crate) struct Session {
    workspace: Workspace,
    analysis: Analysis,
    /// Whether an edit may have changed what the project rules find, in a way that can wait for a pause.
    is_project_stale: bool,
}

static UNWATCHED: AtomicUsize = AtomicUsize::new(0);

/// Fixes are proven only when they are asked for.
fn unproven() -> Scope<'static> {
    Scope { is_reported: false, ..Scope::everything(&UNWATCHED) }
}

impl Session {
    pub(crate) fn new(workspace: Workspace) -> Self {
        let analysis = workspace.analyse(workspace.files.clone(), &unproven());
        Self { workspace, analysis, is_project_stale: false }
    }

    /// Takes a new snapshot, with the settings that it has.
    pub(crate) fn renew(&mut self) {
        self.analysis = self.workspace.analyse(self.workspace.files.clone(), &unproven());
        self.is_project_stale = false;
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.analysis.tree
    }

    pub(crate) fn is_setting(&self, file: &Path) -> bool {
        self.workspace.config.path.as_deref() == Some(file) || self.workspace.baseline_file == file
    }

    /// The unit of `file` itself, or else of the innermost skill that holds it.
    fn owner(&self, file: &Path) -> Option<usize> {
        let units = &self.analysis.units;
        let at = |path: &Path| units.binary_search_by(|unit| unit.location.file.as_os_str().cmp(path.as_os_str())).ok();
        at(file).or_else(|| file.ancestors().skip(1).find_map(|folder| at(&folder.join(crate::discover::SKILL_FILE))))
    }

    fn is_in_project(&self, file: &Path) -> bool {
        self.analysis.project.iter().any(|unit| unit.location.file.as_os_str() == file)
    }

    fn document(&self, file: &Path) -> Option<&Unit> {
        self.analysis.documents.iter().find(|unit| unit.location.file.as_os_str() == file)
    }

    fn check_document(&self, file: &Path, scope: &Scope<'_>) -> Option<Unit> {
        self.document(file)?;
        let scope = Scope { is_linted: &|location| *location.file == *file, is_reported: true, ..*scope };
        let documents = self.workspace.check_documents(self.tree(), &self.analysis.units, &scope);
        documents.into_iter().find(|unit| *unit.location.file == *file)
    }

    /// Whether it is a skill's file, or another that a target reads.
    pub(crate) fn checks(&self, file: &Path) -> bool {
        self.owner(file).is_some() || self.is_in_project(file) || self.document(file).is_some()
    }

    /// Takes in the new text of a file that was there already. Returns whether other files may have other findings now.
    pub(crate) fn edited(&mut self, file: &Path) -> bool {
        let mut has_other_files = false;
        let mut affects_others = self.is_in_project(file);
        if let Some(new) = self.check_document(file, &unproven()) {
            self.analysis.documents.retain(|unit| *unit.location.file != *file);
            self.analysis.documents.push(new);
        }
        if let Some(index) = self.owner(file) {
            let old = &self.analysis.units[index];
            let new = self.workspace.check_skill(old.location.clone(), self.tree(), &unproven());
            let has_new_header = old.head.text != new.head.text;
            if *old.location.file == *file {
                // A clash of names shows at once. What else a header does to the routes can wait for a pause.
                affects_others = has_new_header
                    && (affects_others || self.has_namesake(index, old) || self.has_namesake(index, &new));
            }
            self.is_project_stale |= has_new_header || file.ends_with("openai.yaml");
            has_other_files = old.findings.iter().chain(&new.findings).any(|finding| *finding.file != *file);
            self.analysis.units[index] = new;
        }
        if affects_others {
            self.is_project_stale = true;
            self.catch_up();
        }
        affects_others || has_other_files
    }

    /// Whether some skill but the one at `index` has the name of `unit`.
    fn has_namesake(&self, index: usize, unit: &Unit) -> bool {
        let Some(summary) = &unit.summary else { return false };
        let others = self.analysis.units.iter().enumerate().filter(|&(other, _)| other != index);
        others.filter_map(|(_, other)| other.summary.as_ref()).any(|other| other.name == summary.name)
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.is_project_stale
    }

    pub(crate) fn catch_up(&mut self) {
        if std::mem::take(&mut self.is_project_stale) {
            self.workspace.check_project_again(&mut self.analysis, &unproven());
        }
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

    /// Checks `file` afresh, and leaves the session as it was.
    fn check_again(&mut self, file: &Path, scope: &Scope<'_>) -> Vec<Unit> {
        let is_project_rule = |finding: &&Finding| matches!(finding.rule.check, Check::Project(_));
        let needs_project = self.findings_in(file).iter().any(is_project_rule);
        let owner = self.owner(file).map(|index| self.analysis.units[index].location.clone());
        let mut units: Vec<_> =
            owner.map(|owner| self.workspace.check_skill(owner, self.tree(), scope)).into_iter().collect();
        units.extend(self.check_document(file, scope));
        if needs_project {
            let kept = std::mem::take(&mut self.analysis.project);
            self.workspace.check_project_again(&mut self.analysis, scope);
            units.extend(std::mem::replace(&mut self.analysis.project, kept));
        }
        units
    }

    /// The findings in `file`, of which only those with a proven fix have one.
    pub(crate) fn proven(&mut self, file: &Path) -> Vec<Finding> {
        let units = self.check_again(file, &Scope::everything(&UNWATCHED));
        units.into_iter().flat_map(|unit| unit.findings).filter(|finding| *finding.file == *file).collect()
    }

    /// The text of `file` with every safe fix, if there is one.
    pub(crate) fn fixed(&mut self, file: &Path) -> Option<String> {
        self.workspace.options.fixing = Some(Fixing { unsafe_fixes: false, write: false });
        let units =
            self.check_again(file, &Scope { may_fix: &|_, path| path == file, ..Scope::everything(&UNWATCHED) });
        self.workspace.options.fixing = None;
        units.into_iter().flat_map(|unit| unit.rewrites).find_map(|rewrite| Some(rewrite.preview?.1))
    }

    /// Lends a Markdown file's parses. A reference gets those of its own text, and its skill's targets.
    pub(crate) fn with_document<T>(&self, file: &Path, work: impl FnOnce(&Document<'_>) -> T) -> Option<T> {
        let unit = self.document(file).or_else(|| Some(&self.analysis.units[self.owner(file)?]))?;
        let mut subject = Subject { kind: unit.kind, ..Subject::skill(&unit.location, self.tree(), unit.targets) };
        let path = file.into();
        if *unit.location.file != *file {
            file.extension().filter(|extension| extension.eq_ignore_ascii_case("md"))?;
            subject = Subject { path: &path, kind: crate::skill::FileKind::Reference, ..subject };
        } else if unit.location.entry == Entry::Flat {
            return None;
        }
        let source = Source::read(self.tree(), file).ok()?;
        Some(work(&Document::new(&source, subject)))
    }
}
