//! Takes in one file's problems, and applies levels, suppressions and the cap.

use super::{Diagnostic, Rule, Severity};
use crate::parse::suppression::Suppression;
use crate::policy::{Level, Policy};
use crate::skill::Skill;
use crate::targets::{Target, Targets};
use crate::text::Span;

const MAX_PER_RULE: usize = 100;

/// A problem that will be shown.
#[derive(Clone)]
pub(crate) struct Raised {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub diagnostic: Diagnostic,
    /// How many more of this rule were past the cap.
    pub omitted: usize,
}

pub(crate) struct LintContext<'a> {
    pub policy: &'a Policy,
    /// The targets that have an error, even one that is suppressed or switched off.
    pub explained: Targets,
    /// Each with whether it has hidden something.
    pub suppressions: Vec<(Suppression, bool)>,
    text: &'a str,
    raised: Vec<Raised>,
    rule: Option<&'static Rule>,
    /// Where the current rule's findings start in `raised`.
    first: usize,
    /// The current rule's suppressions, by index.
    applicable: Vec<usize>,
}

impl<'a> LintContext<'a> {
    pub(crate) fn new(skill: &'a Skill<'_>, policy: &'a Policy) -> Self {
        let suppressions = skill.suppressions().into_iter().map(|found| (found, false)).collect();
        Self {
            policy,
            explained: Targets::NONE,
            suppressions,
            text: skill.text,
            raised: Vec::new(),
            rule: None,
            first: 0,
            applicable: Vec::new(),
        }
    }

    pub(crate) fn begin(&mut self, rule: &'static Rule) {
        (self.rule, self.first) = (Some(rule), self.raised.len());
        self.applicable =
            (0..self.suppressions.len()).filter(|&index| self.suppressions[index].0.rule == rule.id).collect();
    }

    pub(crate) fn finish(self) -> Vec<Raised> {
        self.raised
    }

    /// `describe` is not called once the rule is at its cap.
    pub(crate) fn report(&mut self, span: Span, describe: impl FnOnce() -> Diagnostic) {
        self.consider(span, || Some(describe()));
    }

    /// As `report`, for something that may turn out to be no problem.
    pub(crate) fn consider(&mut self, span: Span, describe: impl FnOnce() -> Option<Diagnostic>) {
        let Some(rule) = self.rule else { return };
        let hidden_by =
            self.applicable.iter().copied().find(|&index| self.suppressions[index].0.scope.contains(span.start));
        if let Some(last) = self.raised[self.first..].get_mut(MAX_PER_RULE - 1)
            && hidden_by.is_none()
        {
            last.omitted += 1;
            return;
        }
        let already_used = hidden_by.is_some_and(|index| self.suppressions[index].1);
        if already_used && rule.level != super::DefaultLevel::Error {
            return;
        }
        let Some(diagnostic) = describe() else { return };
        let natural = if diagnostic.harmless { Severity::Warning } else { rule.default_severity() };
        if natural == Severity::Error {
            self.explained |= diagnostic.targets;
        }
        let severity = match (hidden_by, self.policy.levels.get(rule.id)) {
            (Some(index), _) => return self.suppressions[index].1 = true,
            (_, Some(Level::Off)) => return,
            (_, Some(Level::Warning)) => Severity::Warning,
            (_, Some(Level::Error)) => Severity::Error,
            (_, None) => natural,
        };

        self.add(Raised { rule, severity, span: span.first_line(self.text), diagnostic, omitted: 0 });
    }

    /// One cause that both `strict` and other targets mind is one finding. It keeps the registry's own message.
    fn add(&mut self, new: Raised) {
        let only_strict = |raised: &Raised| raised.diagnostic.targets == Target::STRICT.into();
        let same_line = |a: Span, b: Span| !self.text[a.start.min(b.start)..a.start.max(b.start)].contains('\n');
        let for_others = !new.diagnostic.targets.is_empty() && !new.diagnostic.targets.contains(Target::STRICT);
        let mut earlier = self.raised[self.first..].iter_mut().filter(|_| for_others);
        let Some(old) = earlier.find(|old| only_strict(old) && same_line(old.span, new.span)) else {
            return self.raised.push(new);
        };
        // The registry's warning must not turn into its error, nor the other way round.
        if old.severity == new.severity {
            old.diagnostic.targets |= new.diagnostic.targets;
            old.diagnostic.help = format!("{} {}", new.diagnostic.message, old.diagnostic.help);
            old.diagnostic.fix = old.diagnostic.fix.take().or(new.diagnostic.fix);
        } else if old.severity == Severity::Warning {
            *old = new;
        }
    }
}
