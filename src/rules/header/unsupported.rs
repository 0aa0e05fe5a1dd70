//! Valid YAML that a target refuses, or that its model is not tested on.

use super::support::fields::is_in_setting;
use crate::parse::yaml::{self, Feature};
use crate::rules::model::*;
use crate::skill::{Effect, Outcome};
use crate::targets::model::Support;

pub(super) const RULES: &[Rule] = &[UNSUPPORTED_YAML];

const UNSUPPORTED_YAML: Rule = Rule {
    id: "unsupported-yaml",
    level: DefaultLevel::Error,
    summary: "The frontmatter uses a part of YAML that a selected agent refuses, or is not tested on.",
    explanation: "skills-ref refuses inline lists and mappings, anchors and tags. Several agents refuse unknown tags. \
        Codex and Copilot refuse an emoji that is escaped as JSON does it, and invisible line separators. YAML libraries \
        disagree on rarer forms too, so one that our model of an agent is not tested on is never taken to load.",
    basis: basis::LOADERS,
    example: Example::header("metadata: {team: docs}", "metadata:\n  team: docs").target("skills-ref"),
    check: Check::Document(FileKind::DEFINITIONS, unsupported_yaml),
};

fn unsupported_yaml(skill: &Document<'_>, context: &mut LintContext<'_>) {
    if skill.targets.yaml().is_empty() || skill.intended().features.is_empty() {
        return;
    }
    let features = &skill.intended().features;
    let outcome = skill.outcome_if_repaired();
    let failing = outcome.targets().yaml();
    let with = |feature, support| {
        failing.filter(|target| target.yaml().is_some_and(|format| format.dialect.support(feature) == support))
    };
    // For a target that refuses the header anyway, a doubt is no news.
    let refusing: Targets = features.iter().map(|&(feature, _)| with(feature, Support::Fails)).collect();

    // One character can be several features, such as a tab that is both outside quotes and in the indentation.
    for at_one_place in features.chunk_by(|(_, a), (_, b)| a.start == b.start) {
        let (mut fails, mut untested, mut named) = (Targets::NONE, Targets::NONE, None);
        // A repeated key has a rule of its own.
        for &(feature, span) in at_one_place.iter().filter(|(feature, _)| *feature != Feature::DuplicateKey) {
            fails |= with(feature, Support::Fails);
            untested |= with(feature, Support::Untested) - refusing;
            if named.is_none() && !(fails | untested).is_empty() {
                named = Some((feature, span));
            }
        }
        let Some((feature, span)) = named else { continue };
        context.report(span, || {
            let mut effects = outcome.on(fails);
            for target in untested.iter() {
                effects.extend(Some(Outcome::of(target, Effect::Untested)));
            }
            let (noun, help) = feature.words();
            Diagnostic::new(effects.because(format!("the frontmatter has {noun}")), help)
                .on(fails | untested)
                .fix(without(feature, span, skill))
        });
    }
}

fn without(feature: Feature, span: Span, skill: &Document<'_>) -> Option<Fix> {
    let text = skill.text;
    let (title, new) = match feature {
        Feature::UnicodeBreak | Feature::InnerBom if is_in_setting(skill, span.start) => return None,
        Feature::SurrogatePair => {
            ("Write the character itself", yaml::quote(yaml::parse(&text[span]).ok()?.root.as_str()?))
        }
        Feature::HugeInteger | Feature::ReservedValue => ("Quote the value", yaml::quote(&text[span])),
        Feature::UnicodeBreak | Feature::LeadingTab | Feature::TabOnBlankLine => ("Write a space", " ".to_owned()),
        Feature::InnerBom | Feature::BomAtMargin => ("Remove the byte-order mark", String::new()),
        _ => return None,
    };
    Some(Fix::safe_edits(title, [Edit::replace(span, new)]))
}
