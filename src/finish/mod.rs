//! The one pass that decides what is reported. Rules only describe; nothing before this hides a finding.
//!
//! Take 150 broken links in one file, of which a comment suppresses the first and the baseline holds the next 120.
//! One is suppressed, 149 get a fingerprint, 120 of those are accepted, and 29 are shown. The cap of 100 comes
//! last, so an old finding never takes the place of a new one.

mod baseline;
mod merge;
mod migration;
mod suppress;

use foldhash::HashMap;

pub(crate) use baseline::{BASELINE_FILE, Baseline, BaselineError};

use crate::policy::{Level, Policy};
use crate::rules::{self, Check, Collected, Diagnostic, Fingerprint, Ledger, Rule, Severity, Visibility};
use crate::skill::Document;
use crate::targets::Targets;
use crate::text::{Line, Span, line_at, secrets};
use suppress::Suppressions;

/// Of one rule in one file. The rest are counted.
const MAX_SHOWN: usize = 100;

#[derive(Clone, Copy)]
pub(crate) struct Finish<'a> {
    pub policy: &'a Policy,
    pub baseline: &'a Baseline,
    /// False for a run that writes the baseline, which needs every finding.
    pub capped: bool,
}

#[derive(Default)]
pub(crate) struct Finished {
    /// In file order.
    pub shown: Vec<Diagnostic>,
    pub baselined: usize,
    pub suppressed: usize,
    /// Those past the cap that have a fix, which `--fix` applies all the same.
    pub unlisted_fixes: Vec<Diagnostic>,
}

impl Finish<'_> {
    /// For all that the file's own rules found. The rules about other findings run here.
    pub(crate) fn file(&self, file: &Document<'_>, collected: Collected) -> Finished {
        let mut suppressions = Suppressions::of(file);
        let mut diagnostics = self.finalise(file, collected, &mut suppressions);
        let mut about_others = Collected::default();
        let ledger = Ledger { diagnostics: &diagnostics, unused_suppressions: &suppressions.unused() };
        for rule in rules::meta().filter(|rule| rule.is_on(self.policy)) {
            if let Check::Meta(check) = rule.check {
                about_others.run(rule, file, self.policy, |context| check(file, &ledger, context));
            }
        }
        diagnostics.extend(self.finalise(file, about_others, &mut suppressions));
        self.shown(diagnostics, file.targets)
    }

    /// For what the project rules found in the file, whose text need reach no further than those findings.
    pub(crate) fn project(&self, file: &Document<'_>, diagnostics: Vec<Diagnostic>) -> Finished {
        let collected = Collected { diagnostics, undescribed: Vec::new() };
        self.shown(self.finalise(file, collected, &mut Suppressions::of(file)), file.targets)
    }

    /// The level that the file's comments and the config give `rule` at `offset`.
    pub(crate) fn level(&self, file: &Document<'_>, rule: &Rule, offset: usize) -> Option<Level> {
        let is_suppressed = file.text.contains("skillcomb:") && Suppressions::of(file).hide(rule.id, offset);
        if is_suppressed { Some(Level::Off) } else { self.policy.levels.get(rule.id).copied() }
    }

    /// Gives each diagnostic its severity, its fingerprint and its visibility.
    fn finalise(&self, file: &Document<'_>, collected: Collected, suppressions: &mut Suppressions) -> Vec<Diagnostic> {
        let Collected { mut diagnostics, undescribed } = collected;
        if diagnostics.is_empty() {
            return diagnostics;
        }
        for diagnostic in &mut diagnostics {
            diagnostic.span = diagnostic.span.first_line(file.text);
            diagnostic.visibility = self.visibility(diagnostic.rule, diagnostic.span, suppressions);
        }
        for (rule, mut spans) in undescribed {
            spans.retain(|&span| self.visibility(rule, span, suppressions) == Visibility::Shown);
            diagnostics.extend(overflow(file, rule, &spans));
        }
        for diagnostic in &mut diagnostics {
            diagnostic.severity =
                diagnostic.rule.configured_severity(self.policy).unwrap_or(diagnostic.default_severity());
        }
        merge::by_cause(file.text, &mut diagnostics);
        let masked = secrets::mask(file.text, file.secrets());
        let old_entries = self.baseline.version_1();
        if let Some(has) = &old_entries {
            migration::accept_capped(has, &mut diagnostics, &masked);
        }
        diagnostics.sort_by_key(order);
        let (mut occurrences, mut last_line) = (HashMap::default(), None::<Line<'_>>);
        for diagnostic in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_reportable()) {
            // A minified manifest has all its findings on one line, which is searched for once.
            let start = diagnostic.span.start;
            last_line = last_line.filter(|line| (line.start..line.next).contains(&start));
            let line = || last_line.get_or_insert_with(|| line_at(&masked, start)).text;
            let identity = Fingerprint::of_cause_on_line(diagnostic, &masked, line).at_severity(diagnostic.downgraded);
            let occurrence = *occurrences.entry(identity).and_modify(|count| *count += 1).or_insert(0);
            diagnostic.fingerprint = identity.with(occurrence.to_string());
            diagnostic.baseline_keys = diagnostic.keys_for(identity, occurrence, &masked);
            let has_old_entry =
                || old_entries.as_ref().is_some_and(|has| migration::accepts(has, diagnostic, occurrence, &masked));
            if self.baseline.accepts(diagnostic, occurrence, &masked) || has_old_entry() {
                diagnostic.visibility = Visibility::Baselined;
            }
        }
        diagnostics
    }

    fn visibility(&self, rule: &Rule, span: Span, suppressions: &mut Suppressions) -> Visibility {
        if rule.takes_comments() && suppressions.hide(rule.id, span.start) {
            Visibility::Suppressed
        } else if rule.is_on(self.policy) {
            Visibility::Shown
        } else {
            Visibility::Off
        }
    }

    fn shown(&self, mut diagnostics: Vec<Diagnostic>, selected: Targets) -> Finished {
        let count = |wanted| diagnostics.iter().filter(|diagnostic| diagnostic.visibility == wanted).count();
        let (baselined, suppressed) = (count(Visibility::Baselined), count(Visibility::Suppressed));
        diagnostics.retain(Diagnostic::is_shown);
        let mut unlisted_fixes = Vec::new();
        if self.capped && diagnostics.len() > MAX_SHOWN {
            diagnostics = cap(diagnostics, selected, &mut unlisted_fixes);
        }
        diagnostics.sort_by_key(order);
        Finished { shown: diagnostics, baselined, suppressed, unlisted_fixes }
    }
}

fn order(diagnostic: &Diagnostic) -> (usize, Severity) {
    (diagnostic.span.start, diagnostic.severity)
}

/// One diagnostic for all that a rule found past its limit. It is new to a baseline whenever any of them is.
fn overflow(file: &Document<'_>, rule: &'static Rule, spans: &[Span]) -> Option<Diagnostic> {
    let (first, rest) = spans.split_first()?;
    let texts =
        spans.iter().fold(Fingerprint::default(), |all, &span| all.with(&file.text[span.first_line(file.text)]));
    let diagnostic = Diagnostic::new(rule.summary, "Fix the earlier findings of this rule to see the others.");
    let diagnostic = diagnostic.about(texts.to_string()).at(file.path, first.first_line(file.text)).of(rule);
    Some(Diagnostic { omitted: rest.len(), ..diagnostic })
}

/// What is listed of one rule.
#[derive(Default)]
struct Listed {
    count: usize,
    last: usize,
    targets: Targets,
}

/// Keeps the first of each rule, errors before warnings. The last that is kept counts the others.
///
/// A target's first error is kept even past the cap, since no error for a target means that all is well with it.
fn cap(mut diagnostics: Vec<Diagnostic>, selected: Targets, unlisted_fixes: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span.start));
    let mut kept: Vec<Diagnostic> = Vec::new();
    let mut by_rule: HashMap<&str, Listed> = HashMap::default();
    for diagnostic in diagnostics {
        let listed = by_rule.entry(diagnostic.rule.id).or_default();
        let targets = if diagnostic.targets.is_empty() { selected } else { diagnostic.targets };
        let is_news = diagnostic.severity == Severity::Error && !(targets - listed.targets).is_empty();
        if listed.count < MAX_SHOWN || is_news {
            *listed = Listed { count: listed.count + 1, last: kept.len(), targets: listed.targets | targets };
            kept.push(diagnostic);
        } else {
            kept[listed.last].omitted += 1 + diagnostic.omitted;
            unlisted_fixes.extend(diagnostic.fix.is_some().then_some(diagnostic));
        }
    }
    kept
}
