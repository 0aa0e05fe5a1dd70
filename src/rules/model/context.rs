//! What a rule reports to. It only collects: what is shown is decided in `finish`.

use super::{Diagnostic, Rule};
use crate::policy::Policy;
use crate::skill::{SourceFile, Subject};
use crate::text::Span;

/// Past this many of one rule in one file, only the span is kept, since a message can be costly to make.
pub(crate) const MAX_DESCRIBED: usize = 2000;

/// What some rules found in one file.
#[derive(Default)]
pub(crate) struct Collected {
    pub diagnostics: Vec<Diagnostic>,
    /// For each rule that went past the limit, where the rest are.
    pub undescribed: Vec<(&'static Rule, Vec<Span>)>,
}

/// One rule's view. It holds nothing that another rule found.
pub(crate) struct LintContext<'a> {
    pub policy: &'a Policy,
    file: Subject<'a>,
    rule: &'static Rule,
    diagnostics: Vec<Diagnostic>,
    undescribed: Vec<Span>,
}

impl Collected {
    /// Adds what `check`, which is `rule`'s, reports.
    pub(crate) fn run(
        &mut self,
        rule: &'static Rule,
        file: &SourceFile<'_>,
        policy: &Policy,
        check: impl FnOnce(&mut LintContext<'_>),
    ) {
        let mut context =
            LintContext { policy, file: file.subject(), rule, diagnostics: Vec::new(), undescribed: Vec::new() };
        check(&mut context);
        self.diagnostics.append(&mut context.diagnostics);
        if !context.undescribed.is_empty() {
            self.undescribed.push((rule, context.undescribed));
        }
    }
}

impl LintContext<'_> {
    pub(crate) fn report(&mut self, span: Span, describe: impl FnOnce() -> Diagnostic) {
        self.consider(span, || Some(describe()));
    }

    /// As `report`, for something that may turn out to be no problem.
    pub(crate) fn consider(&mut self, span: Span, describe: impl FnOnce() -> Option<Diagnostic>) {
        if self.diagnostics.len() >= MAX_DESCRIBED {
            self.undescribed.push(span);
        } else if let Some(mut diagnostic) = describe() {
            let file = self.file;
            diagnostic.downgraded |= !diagnostic.targets.is_empty() && (diagnostic.targets - file.borrowed).is_empty();
            diagnostic.message = file.kind.reword(diagnostic.message);
            diagnostic.help = file.kind.reword(diagnostic.help);
            self.diagnostics.push(diagnostic.at(self.file.path, span).of(self.rule));
        }
    }
}
