//! Keys that a target does not know.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::support::fields::{agents_reading, is_known, missed_by};
use super::support::{faults, violations};
use crate::parse::keys::DISABLE_MODEL_INVOCATION;
use crate::parse::strict::{self, FaultKind};
use crate::rules::model::*;
use crate::skill::Effect;
use crate::targets::model::ViolationKind;
use crate::text::spelling::{nearest, nearest_within};
use crate::text::words::code;
use crate::text::{line_at, lines_in, newline};

pub(super) const RULES: &[Rule] = &[UNKNOWN_KEY, MISSPELT_KEY];

/// What a typo in a skill may mean. A key that only some other agent has, such as `platforms`, is not among them.
static SKILL_KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let fields = Targets::agents().iter().filter_map(|target| target.model().yaml()).flat_map(|format| format.fields);
    let mut seen = HashSet::default();
    fields.map(|field| field.key).filter(|&key| seen.insert(key)).collect()
});
const FORGIVING_KEYS: &[&str] = &["name", "description", "globs", "alwaysApply"];

/// The key of `readers` that `typed` nearly spells. The shorter it is, the likelier that it is a word of its own.
fn intended(skill: &Document<'_>, typed: &str, readers: Targets) -> Option<&'static str> {
    if is_known(skill, typed) || typed == "always_apply" {
        return None;
    }
    let is_skill = skill.kind == FileKind::Skill;
    let of_skills: &[&str] = if is_skill && !readers.yaml().is_empty() { &SKILL_KEYS } else { &[] };
    let of_forgiving = if readers.contains(Target::Forgiving) { FORGIVING_KEYS } else { &[] };
    // Agents spell a subagent's keys differently, so only the spellings of those that read this one count.
    let formats = readers.iter().filter(|_| !is_skill).filter_map(|target| skill.format(target));
    let of_definitions = formats.flat_map(|format| format.fields).map(|field| field.key);
    let candidates = of_skills.iter().chain(of_forgiving).copied().chain(of_definitions);
    let edits = if typed == "glob" { 1 } else { typed.len() / 7 };
    let known = nearest_within(typed, edits, candidates)?;
    (skill.field(known).is_none() && typed.strip_suffix('s') != Some(known)).then_some(known)
}

/// Not if some agent acts on the key as it is `typed`, and would not on the `known` one.
fn correct(skill: &Document<'_>, span: Span, typed: &str, known: &str) -> Option<Fix> {
    let takes_value =
        |target| skill.format(target).is_some_and(|format| !format.refuses_value(&skill.intended().fields, typed));
    let losing = (agents_reading(skill, typed) - agents_reading(skill, known)).filter(takes_value);
    losing.is_empty().then(|| Fix::unsafe_edits("Correct the key", [Edit::replace(span, known)]))
}

const UNKNOWN_KEY: Rule = Rule {
    id: "unknown-key",
    level: DefaultLevel::Error,
    summary: "A selected validator does not know this key.",
    explanation: "skills-ref and upload to claude.ai refuse any key but the specification's six, and `strict` warns of \
        any but its own. The agents ignore unknown keys, so nothing is reported for them.",
    basis: "The registry's strict frontmatter format, the upload documentation, and the recorded answers of skills-ref.",
    example: Example::header("version: 1.0.0", "metadata:\n  version: 1.0.0").target("skills-ref"),
    check: Check::Text(unknown),
};

fn unknown(skill: &Document<'_>, context: &mut LintContext<'_>) {
    faults::report_with(skill, context, &[FaultKind::UnknownKey], |fault| {
        let known = nearest(&fault.key, strict::KEYS).filter(|known| skill.field(known).is_none())?;
        correct(skill, fault.span, &fault.key, known)
    });
    violations::report(
        skill,
        context,
        |_, violation| violation.kind == ViolationKind::Unknown,
        |violation, diagnostic| match intended(skill, &violation.key, diagnostic.targets) {
            Some(known) => Diagnostic { help: format!("Did you mean `{known}`?"), ..diagnostic }.fix(correct(
                skill,
                violation.span,
                &violation.key,
                known,
            )),
            None => match agents_reading(skill, &violation.key) {
                Targets::NONE => Diagnostic { help: "Move it under `metadata`, or remove it.".into(), ..diagnostic }
                    .fix(move_to_metadata(skill, &violation.key)),
                agents => {
                    let help = format!("Remove it only if you can do without it: {} it.", agents.doing("read"));
                    Diagnostic { help, ..diagnostic }
                }
            },
        },
    );
}

/// Not for a key that a selected line parser may act on.
fn move_to_metadata(skill: &Document<'_>, name: &str) -> Option<Fix> {
    let text = skill.text;
    let is_read = skill.targets != skill.targets.yaml() && skill.frame.keys.is_known(name);
    if is_read || skill.field(&format!("metadata.{name}")).is_some() {
        return None;
    }
    let (key, value) = skill.intended().fields.entry(name)?;
    let end = key.span.start + text.get(key.span.start..value.span.end.max(key.span.end))?.trim_end().len();
    let lines = Span::new(line_at(text, key.span.start).start, line_at(text, end).next);
    let indented =
        |indent: &str| lines_in(text, lines).map(|line| format!("{indent}{}", &text[line.whole()])).collect::<String>();
    let edits = match skill.intended().fields.entry("metadata") {
        None => vec![Edit::replace(lines, format!("metadata:{}{}", newline(text), indented("  ")))],
        Some((_, metadata)) => {
            let first = line_at(text, metadata.entries().first()?.0.span.start);
            vec![
                Edit::delete(lines),
                Edit::insert(first.start, indented(Some(first.indent()).filter(|indent| !indent.is_empty())?)),
            ]
        }
    };
    Some(Fix::unsafe_edits("Move it under `metadata`", edits))
}

const MISSPELT_KEY: Rule = Rule {
    id: "misspelt-key",
    level: DefaultLevel::Error,
    summary: "An unknown key nearly spells a known one.",
    explanation: "Agents ignore it in silence, which is a warning. It is an error where a selected agent then lets the \
        model run a skill that was meant to be run by hand: `disable-model-invocation: true` is misspelt, or is under \
        `metadata`.",
    basis: basis::LOADERS,
    example: Example::header("disable_model_invocation: true", "disable-model-invocation: true").target("claude-code"),
    check: Check::Document(FileKind::DEFINITIONS, misspelt),
};

fn misspelt(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let refuses = |target: Target| target.yaml().is_some_and(|format| format.rejects_unknown_keys);
    let readers = skill.targets - Target::Strict.into();
    if readers.is_empty() {
        return;
    }
    let switch = open_to_model(skill, context);
    if readers.iter().any(refuses) {
        return;
    }
    for (key, _) in skill.intended().fields.entries().iter().filter(|(key, _)| Some(key.span) != switch) {
        let Some((typed, known)) = key.as_str().and_then(|typed| Some((typed, intended(skill, typed, readers)?)))
        else {
            continue;
        };
        // Then the skill does not load, which is more than a warning.
        if !missed_by(skill, known).is_empty() {
            continue;
        }
        context.report(key.span, || {
            let message = format!("Agents ignore this setting: {} is not a key that they know.", code(typed));
            let diagnostic = Diagnostic::new(message, format!("Did you mean `{known}`?"));
            diagnostic.fix(correct(skill, key.span, typed, known)).warning_if(true)
        });
    }
}

/// Reports a misplaced `disable-model-invocation: true` that a selected agent would obey, and returns its place.
fn open_to_model(skill: &Document<'_>, context: &mut LintContext<'_>) -> Option<Span> {
    let key = skill.misplaced_switch()?;
    let outcome = skill.outcome_if_repaired().filter(|_, effect| *effect == Effect::OffersToModel);
    if outcome.targets().is_empty() {
        return None;
    }
    context.report(key.span, || {
        let typed = key.as_str().unwrap_or_default();
        let diagnostic = if skill.field("metadata").is_some_and(|metadata| metadata.span.contains(key.span.start)) {
            let help = format!("Write `{DISABLE_MODEL_INVOCATION}: true` at the top level.");
            Diagnostic::new(outcome.because("the key has no effect under `metadata`"), help)
        } else {
            let help = format!("Write `{DISABLE_MODEL_INVOCATION}`.");
            Diagnostic::new(outcome.because(format!("the key is misspelt as {}", code(typed))), help).fix(correct(
                skill,
                key.span,
                typed,
                DISABLE_MODEL_INVOCATION,
            ))
        };
        diagnostic.on(outcome.targets())
    });
    Some(key.span)
}
