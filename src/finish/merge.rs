//! One cause that both `strict` and other targets mind is one finding. It keeps the registry's own message.

use foldhash::HashMap;

use crate::rules::{Diagnostic, Severity, Visibility};
use crate::targets::Target;
use crate::text::LineIndex;

/// A cause is a rule and a line.
pub(super) fn by_cause(text: &str, diagnostics: &mut [Diagnostic]) {
    let is_strict = |diagnostic: &Diagnostic| diagnostic.is_shown() && diagnostic.targets == Target::Strict.into();
    let is_for_others = |diagnostic: &Diagnostic| {
        diagnostic.is_shown() && !diagnostic.targets.is_empty() && !diagnostic.targets.contains(Target::Strict)
    };
    if !diagnostics.iter().any(is_strict) || !diagnostics.iter().any(is_for_others) {
        return;
    }
    let lines = LineIndex::new(text, text.len());
    let cause = |diagnostic: &Diagnostic| (diagnostic.rule.id, lines.line(diagnostic.span.start));
    let mut strict: HashMap<_, Vec<usize>> = HashMap::default();
    for (index, diagnostic) in diagnostics.iter().enumerate().rev().filter(|(_, diagnostic)| is_strict(diagnostic)) {
        strict.entry(cause(diagnostic)).or_default().push(index);
    }
    for index in 0..diagnostics.len() {
        if is_for_others(&diagnostics[index])
            && let Some(partners) = strict.get_mut(&cause(&diagnostics[index]))
            && let Some(&partner) = partners.last()
            && let Ok([ours, theirs]) = diagnostics.get_disjoint_mut([partner, index])
        {
            absorb(ours, theirs);
            if !is_strict(ours) {
                partners.pop();
            }
        }
    }
}

/// The registry's warning must not turn into its error, nor the other way round.
fn absorb(strict: &mut Diagnostic, other: &mut Diagnostic) {
    if strict.severity == other.severity {
        strict.targets |= other.targets;
        strict.help = format!("{} {}", other.message, strict.help);
        strict.fix = strict.fix.take().or(other.fix.take());
        other.visibility = Visibility::Merged;
    } else if strict.severity == Severity::Warning {
        strict.visibility = Visibility::Merged;
    } else {
        other.visibility = Visibility::Merged;
    }
}
