use crate::parse::suppression::Suppression;
use crate::rules;
use crate::skill::Document;

/// A file's `skillcomb: ignore` comments, each with whether it has hidden something.
pub(super) struct Suppressions(Vec<(Suppression, bool)>);

impl Suppressions {
    pub(super) fn of(file: &Document<'_>) -> Self {
        let mut found = file.suppressions(|id| rules::all().any(|rule| rule.id == id));
        // Scopes of one rule nest or lie apart, so a few steps back from an offset find the one that holds it.
        found.sort_by(|a, b| (&a.rule, a.scope.start, b.span).cmp(&(&b.rule, b.scope.start, a.span)));
        Self(found.into_iter().map(|suppression| (suppression, false)).collect())
    }

    pub(super) fn hide(&mut self, rule: &str, offset: usize) -> bool {
        const MAX_NESTED: usize = 16;
        let first = self.0.partition_point(|(suppression, _)| suppression.rule.as_str() < rule);
        let end = self
            .0
            .partition_point(|(suppression, _)| (suppression.rule.as_str(), suppression.scope.start) <= (rule, offset));
        let whole_file = (first..end).take_while(|&index| self.0[index].0.scope.start == 0).last();
        let mut candidates = whole_file.into_iter().chain((first..end).rev().take(MAX_NESTED));
        let found = candidates.find(|&index| self.0[index].0.scope.contains(offset));
        found.inspect(|&index| self.0[index].1 = true).is_some()
    }

    pub(super) fn unused(&self) -> Vec<Suppression> {
        self.0.iter().filter(|(_, used)| !used).map(|(suppression, _)| suppression.clone()).collect()
    }
}
