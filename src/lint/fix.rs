//! Chooses the fixes that hold up when the result is read again.

use super::{Linter, regression};
use crate::rules::{Diagnostic, Fix};
use crate::skill::{Skill, Source};
use crate::text::{Edit, Patched};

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
        let mut fixed: Option<Fixed> = None;
        for _ in 0..(ROUND_BYTES / cost(&self.skill(source))).clamp(2, MAX_ROUNDS) {
            let skill = self.skill(fixed.as_ref().map_or(source, |fixed| &fixed.source));
            let raised = self.lint(&skill);
            let mut trials = Trials::new(self, &skill, &raised);
            let mut chosen = trials.choose(true);
            if chosen.is_empty() && guess {
                chosen = trials.choose(false);
            }
            if chosen.is_empty() {
                break;
            }
            let findings = fixed.as_ref().map_or(0, |fixed| fixed.findings) + chosen.len();
            fixed = Some(Fixed { source: trials.apply(&chosen), findings });
        }
        fixed
    }

    /// Takes away each fix that does not hold up.
    pub(crate) fn prove(&self, skill: &Skill<'_>, raised: &mut [Diagnostic]) {
        if raised.iter().all(|raised| raised.fix.is_none()) {
            return;
        }
        let mut trials = Trials::new(self, skill, raised);
        let mut proven = trials.choose(true);
        if raised.iter().any(|raised| raised.fix.as_ref().is_some_and(|fix| !fix.safe)) {
            proven.extend(trials.choose(false).into_iter().filter(|&index| !trials.fix(index).safe));
        }
        // One that cannot go with the others has its turn in a later round.
        let waiting: Vec<_> = trials.candidates(false).filter(|index| !proven.contains(index)).collect();
        proven.extend(waiting.into_iter().filter(|&index| trials.holds(&[index])));
        for (_, raised) in raised.iter_mut().enumerate().filter(|(index, _)| !proven.contains(index)) {
            raised.fix = None;
        }
    }
}

/// In bytes of body. Many targets parse the header, and each may repair it.
fn cost(skill: &Skill<'_>) -> usize {
    1 + skill.text.len() + 16 * skill.frame.body_start
}

/// Tries sets of fixes, which are indexes into `raised`, on one text.
struct Trials<'a, 's> {
    linter: &'a Linter<'a>,
    skill: &'a Skill<'s>,
    raised: &'a [Diagnostic],
    left: usize,
}

impl<'a, 's> Trials<'a, 's> {
    fn new(linter: &'a Linter<'a>, skill: &'a Skill<'s>, raised: &'a [Diagnostic]) -> Self {
        Self { linter, skill, raised, left: (TRIAL_BYTES / cost(skill)).clamp(2, MAX_TRIALS) }
    }

    fn fix(&self, index: usize) -> &'a Fix {
        self.raised[index].fix.as_ref().expect("a candidate has a fix")
    }

    fn candidates(&self, only_safe: bool) -> impl Iterator<Item = usize> + use<'a> {
        let wanted = move |raised: &Diagnostic| raised.fix.as_ref().is_some_and(|fix| fix.safe || !only_safe);
        self.raised.iter().enumerate().filter(move |(_, raised)| wanted(raised)).map(|(index, _)| index)
    }

    /// Two findings may share one fix.
    fn clashes(&self, index: usize, chosen: &[usize]) -> bool {
        let ours = &self.fix(index).edits;
        let extent = |edits: &[Edit]| edits.iter().map(|edit| edit.span).reduce(|a, b| a.union(b)).unwrap_or_default();
        let mut others = chosen.iter().map(|&other| &self.fix(other).edits);
        others.any(|theirs| theirs != ours && extent(ours).overlaps(extent(theirs)))
    }

    /// All together if possible, since a target's repair can make one defect hide another.
    fn choose(&mut self, only_safe: bool) -> Vec<usize> {
        let mut all = Vec::new();
        for index in self.candidates(only_safe) {
            if !self.clashes(index, &all) {
                all.push(index);
            }
        }
        if all.is_empty() || self.holds(&all) {
            return all;
        }
        let without = |left_out| all.iter().copied().filter(|&index| index != left_out).collect::<Vec<_>>();
        let all_but_one = all.iter().filter(|_| (3..=8).contains(&all.len())).map(|&index| without(index));
        if let Some(most) = all_but_one.into_iter().find(|most| self.holds(most)) {
            return most;
        }
        let mut chosen = Vec::new();
        for index in self.candidates(only_safe).filter(|&index| all != [index]) {
            if !self.clashes(index, &chosen) && self.holds(&[&chosen[..], &[index]].concat()) {
                chosen.push(index);
            }
        }
        chosen
    }

    fn apply(&self, chosen: &[usize]) -> Source {
        let first = |&(at, &index): &(usize, &usize)| {
            chosen[..at].iter().all(|&earlier| self.fix(earlier).edits != self.fix(index).edits)
        };
        let edits = chosen.iter().enumerate().filter(first).flat_map(|(_, &index)| &self.fix(index).edits);
        Patched::new(self.skill.text, edits).text.into()
    }

    fn holds(&mut self, chosen: &[usize]) -> bool {
        let Some(left) = self.left.checked_sub(1) else { return false };
        self.left = left;
        let source = self.apply(chosen);
        let after = self.linter.skill(&source);
        let safe = chosen.iter().all(|&index| self.fix(index).safe);
        if !after.is_readable()
            || regression::hides_secret(self.skill, &after)
            || regression::adds_defect(self.skill, &after)
            || regression::reads_worse(self.skill, &after)
            || safe && regression::loses_text(self.skill, &after)
        {
            return false;
        }
        let remaining = self.linter.lint(&after);
        chosen.iter().all(|&index| {
            let of_rule = |raised: &&Diagnostic| raised.rule.id == self.raised[index].rule.id;
            let count = |all: &[Diagnostic]| all.iter().filter(of_rule).map(|raised| 1 + raised.omitted).sum::<usize>();
            let claimed = chosen.iter().map(|&index| &self.raised[index]).filter(of_rule).count();
            count(&remaining) + claimed <= count(self.raised)
        })
    }
}
