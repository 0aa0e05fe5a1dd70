//! Runs the rules on one skill's text, and proves and applies their fixes. Nothing here writes a file.

mod fix;
mod regression;

use crate::discover::{Location, Tree};
use crate::policy::Policy;
use crate::rules::{self, Check, DefaultLevel, Diagnostic, LintContext, Raised, Rule, Severity};
use crate::skill::{Skill, Source};
use crate::targets::Targets;

pub(crate) use fix::Fixed;

/// Everything about a skill but its text, which fixes change.
#[derive(Clone, Copy)]
pub(crate) struct Linter<'a> {
    pub location: &'a Location,
    pub tree: &'a Tree,
    pub targets: Targets,
    pub policy: &'a Policy,
    /// What the rules that compare skills found about this one.
    pub shared: &'a [(&'static Rule, Diagnostic)],
}

impl<'a> Linter<'a> {
    pub(crate) fn skill<'s>(&self, source: &'s Source) -> Skill<'s>
    where
        'a: 's,
    {
        Skill::new(source, self.location, self.tree, self.targets)
    }

    /// In file order. The fixes are not proven yet.
    pub(crate) fn lint(&self, skill: &Skill<'_>) -> Vec<Raised> {
        let mut context = LintContext::new(skill, self.policy);
        let readable = skill.is_readable();
        // An error rule runs even when it is off, so that `misread-skill` does not report its cause again.
        for rule in rules::all().filter(|rule| rule.level == DefaultLevel::Error || rule.is_on(self.policy)) {
            context.begin(rule);
            match rule.check {
                Check::Entry(check) => check(skill, &mut context),
                Check::Text(check) if readable => check(skill, &mut context),
                Check::Text(_) => {}
                Check::Project(_) => {
                    for (_, diagnostic) in self.shared.iter().filter(|(owner, _)| owner.id == rule.id) {
                        context.report(skill.name_span(), || diagnostic.clone());
                    }
                }
            }
        }
        let mut raised = context.finish();
        raised.sort_by_key(|raised| (raised.span.start, raised.severity));
        raised
    }

    pub(crate) fn passes(&self, source: &Source) -> bool {
        self.lint(&self.skill(source)).iter().all(|raised| raised.severity != Severity::Error)
    }
}
