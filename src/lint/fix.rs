//! Chooses the fixes that hold up.
//!
//! A fix is first judged alone, by its text (`textual`). The rest are applied in memory, and the result is read and
//! linted again (`regression`). Sets are tried before single fixes, since one can need another: with both
//! `name:demo` and `description: a: b`, to mend either alone may only move a target from one misreading to the next.

use foldhash::{HashMap, HashSet};

use super::{Linter, regression, textual};
use crate::parse::defect::Applicability;
use crate::rules::{Diagnostic, Fix, Rule};
use crate::skill::{Document, Source};
use crate::text::{Edit, Patched, Span};

/// Each trial or round lints the file again, so a costly file gets fewer.
const TRIAL_BYTES: usize = 4 << 20;
const MAX_TRIALS: usize = 64;
const ROUND_BYTES: usize = 16 << 20;
const MAX_ROUNDS: usize = 100;

pub(crate) struct Fixed {
    pub source: Source,
    pub findings: usize,
}

impl Linter<'_> {
    /// Applies fixes until none is left. Guesses come only once the safe ones are done. `None` if there was none.
    pub(crate) fn fix(&self, source: &Source, guess: bool) -> Option<Fixed> {
        self.fix_with(source, guess, |_, _| true)
    }

    /// As `fix`, without the guesses that would give the skill another name.
    pub(crate) fn fix_keeping_name(&self, source: &Source) -> Option<Fixed> {
        self.fix_with(source, true, |skill, fix| !may_rename(skill, fix))
    }

    fn fix_with(&self, source: &Source, guess: bool, is_allowed: fn(&Document<'_>, &Fix) -> bool) -> Option<Fixed> {
        let mut fixed: Option<Fixed> = None;
        for _ in 0..(ROUND_BYTES / cost(&self.skill(source))).clamp(2, MAX_ROUNDS) {
            let skill = self.skill(fixed.as_ref().map_or(source, |fixed| &fixed.source));
            let mut diagnostics = self.lint(&skill);
            judge_by_text(&skill, &mut diagnostics);
            diagnostics.iter_mut().for_each(|diagnostic| _ = diagnostic.fix.take_if(|fix| !is_allowed(&skill, fix)));
            let mut trials = Trials::new(self, &skill, &diagnostics);
            let mut chosen = trials.choose(true);
            if chosen.is_empty() && guess {
                chosen = trials.choose(false);
            }
            if chosen.is_empty() {
                break;
            }
            let findings = fixed.as_ref().map_or(0, |fixed| fixed.findings) + chosen.len();
            fixed = Some(Fixed { source: trials.apply(&chosen).text.into(), findings });
        }
        fixed
    }

    /// Takes away each fix that does not hold up, and marks as unsafe each that turns out to be a guess.
    pub(crate) fn prove(&self, skill: &Document<'_>, diagnostics: &mut [Diagnostic]) {
        if diagnostics.iter().all(|diagnostic| diagnostic.fix.is_none()) {
            return;
        }
        judge_by_text(skill, diagnostics);
        let mut trials = Trials::new(self, skill, diagnostics);
        let mut proven = trials.choose(true);
        proven.extend(trials.choose(false).into_iter().filter(|&index| !trials.fix(index).safe));
        // One that cannot go with the others has its turn in a later round.
        for index in trials.candidates(false) {
            if !proven.contains(&index) && trials.holds(&[index]) {
                proven.push(index);
            }
        }
        for (index, diagnostic) in diagnostics.iter_mut().enumerate() {
            // A fix that changes other files is proven on the whole repository.
            diagnostic.fix.take_if(|fix| fix.files.is_empty() && !proven.contains(&index));
        }
    }
}

/// Whether `fix` is a guess that touches the skill's name, which other skills of a route may have too.
pub(crate) fn may_rename(skill: &Document<'_>, fix: &Fix) -> bool {
    !fix.safe && skill.kind.has_header() && fix.edits.iter().any(|edit| edit.span.overlaps(skill.name_span()))
}

fn judge_by_text(skill: &Document<'_>, diagnostics: &mut [Diagnostic]) {
    for diagnostic in diagnostics {
        let Some(fix) = &mut diagnostic.fix else { continue };
        match textual::applicability(skill.text, &skill.frame, &fix.edits) {
            Applicability::Safe => {}
            Applicability::Unsafe => fix.safe = false,
            Applicability::RecoveryOnly => diagnostic.fix = None,
        }
    }
}

/// What linting it costs, counted in bytes of body. A byte of header costs more, since each target parses and repairs it.
fn cost(skill: &Document<'_>) -> usize {
    1 + skill.text.len() + 16 * skill.frame.body_start
}

/// Tries sets of fixes, which are indexes into `diagnostics`, on one text.
struct Trials<'a, 's> {
    linter: &'a Linter<'a>,
    skill: &'a Document<'s>,
    diagnostics: &'a [Diagnostic],
    verdicts: HashMap<Vec<usize>, bool>,
    max_trials: usize,
    /// The fixes in the body that were applied, and left their finding in place. No other fix can help those.
    futile: HashSet<usize>,
}

impl<'a, 's> Trials<'a, 's> {
    fn new(linter: &'a Linter<'a>, skill: &'a Document<'s>, diagnostics: &'a [Diagnostic]) -> Self {
        let max_trials = (TRIAL_BYTES / cost(skill)).clamp(2, MAX_TRIALS);
        Self { linter, skill, diagnostics, verdicts: HashMap::default(), max_trials, futile: HashSet::default() }
    }

    fn fix(&self, index: usize) -> &'a Fix {
        self.diagnostics[index].fix.as_ref().expect("a candidate has a fix")
    }

    fn candidates(&self, only_safe: bool) -> Vec<usize> {
        let is_wanted = |&index: &usize| {
            self.diagnostics[index].fix.as_ref().is_some_and(|fix| fix.files.is_empty() && (fix.safe || !only_safe))
        };
        (0..self.diagnostics.len()).filter(is_wanted).filter(|index| !self.futile.contains(index)).collect()
    }

    /// Two findings may share one fix.
    fn clashes(&self, index: usize, chosen: &[usize]) -> bool {
        let extent = |edits: &[Edit]| edits.iter().map(|edit| edit.span).reduce(Span::union).unwrap_or_default();
        let ours = &self.fix(index).edits;
        let our_extent = extent(ours);
        let mut others = chosen.iter().map(|&other| &self.fix(other).edits);
        // In the frontmatter, a fix's edits belong together, as two quotes do. In the body, each stands alone.
        let is_in_body = our_extent.start > self.skill.frame.body_start;
        let meets =
            |theirs: &[Edit]| !is_in_body || ours.iter().any(|a| theirs.iter().any(|b| a.span.overlaps(b.span)));
        others.any(|theirs| our_extent.overlaps(extent(theirs)) && theirs != ours && meets(theirs))
    }

    /// All that fit together; else all but one; else as many as hold up when added one by one.
    fn choose(&mut self, only_safe: bool) -> Vec<usize> {
        let candidates = self.candidates(only_safe);
        let mut all = Vec::new();
        for &index in &candidates {
            if !self.clashes(index, &all) {
                all.push(index);
            }
        }
        if all.is_empty() || self.holds(&all) {
            return all;
        } else if all.iter().any(|index| self.futile.contains(index)) {
            return self.choose(only_safe);
        }
        if (3..=8).contains(&all.len()) {
            for left_out in 0..all.len() {
                let most = [&all[..left_out], &all[left_out + 1..]].concat();
                if self.holds(&most) {
                    return most;
                }
            }
        }
        let mut chosen = Vec::new();
        for index in candidates {
            if !self.clashes(index, &chosen) && self.holds(&[&chosen[..], &[index]].concat()) {
                chosen.push(index);
            }
        }
        chosen
    }

    fn apply(&self, chosen: &[usize]) -> Patched {
        let mut fixes: Vec<&[Edit]> = Vec::new();
        for &index in chosen {
            let edits = &self.fix(index).edits[..];
            if !fixes.contains(&edits) {
                fixes.push(edits);
            }
        }
        Patched::new(self.skill.text, fixes.into_iter().flatten())
    }

    fn holds(&mut self, chosen: &[usize]) -> bool {
        if let Some(&verdict) = self.verdicts.get(chosen) {
            return verdict;
        } else if self.verdicts.len() >= self.max_trials {
            return false;
        }
        let mut patched = self.apply(chosen);
        let source = Source::from(std::mem::take(&mut patched.text));
        let after = self.linter.skill(&source);
        let may_guess = chosen.iter().any(|&index| !self.fix(index).safe);
        let verdict = !regression::is_worse(self.skill, &after, may_guess) && self.are_gone(chosen, &after, &patched);
        self.verdicts.insert(chosen.to_vec(), verdict);
        verdict
    }

    /// Whether each rule has as many findings fewer as it had fixes applied.
    fn are_gone(&mut self, chosen: &[usize], after: &Document<'_>, patched: &Patched) -> bool {
        let mut fixes_by_rule: HashMap<&str, (&Rule, usize)> = HashMap::default();
        for rule in chosen.iter().map(|&index| self.diagnostics[index].rule) {
            fixes_by_rule.entry(rule.id).or_insert((rule, 0)).1 += 1;
        }
        let remaining =
            self.linter.lint_with(after, &fixes_by_rule.values().map(|&(rule, _)| rule).collect::<Vec<_>>());
        let are_gone = fixes_by_rule.iter().all(|(&id, &(_, fixes))| {
            let count = |all: &[Diagnostic]| -> usize {
                all.iter().filter(|found| found.rule.id == id).map(|found| 1 + found.omitted).sum()
            };
            count(&remaining) + fixes <= count(self.diagnostics)
        });
        if !are_gone {
            let places: HashSet<_> =
                remaining.iter().map(|found| (found.rule.id, patched.original(found.span).start)).collect();
            let stays = |diagnostic: &Diagnostic| {
                diagnostic.span.start > self.skill.frame.body_start
                    && places.contains(&(diagnostic.rule.id, diagnostic.span.start))
            };
            self.futile.extend(chosen.iter().filter(|&&index| stays(&self.diagnostics[index])));
        }
        are_gone
    }
}
