//! Values that are read as something other than what their key takes.

use super::support::defects::{self, advise_quotes, words};
use super::support::fields::is_blank;
use super::support::{faults, violations};
use crate::parse::defect::Cause;
use crate::parse::keys::{self, meant_boolean};
use crate::parse::strict::FaultKind;
use crate::parse::yaml::{self, Node, Type};
use crate::rules::model::*;
use crate::targets::model::{FieldViolation, ViolationKind, Wanted};
use crate::text::spelling::nearest;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[FIELD_TYPE, SPEC_TYPE];

const ALLOWED_TOOLS: &str = "allowed-tools";
const QUOTE: &str = "Quote the value";

const FIELD_TYPE: Rule = Rule {
    id: "field-type",
    level: DefaultLevel::Error,
    summary: "A value has a type, or a spelling, that its key does not take.",
    explanation: "YAML reads `2048` as a number, `[file]` as a list and `\"true\"` as text. One such value makes \
        Copilot skip the whole skill, and VS Code does not take `True` as true. Where the skill loads and only the key may \
        be lost, this is a warning.",
    basis: basis::SPEC,
    example: Example::header("argument-hint: [file]", "argument-hint: \"[file]\""),
    check: Check::Document(FileKind::DEFINITIONS, field_type),
};

fn field_type(skill: &Document<'_>, context: &mut LintContext<'_>) {
    faults::report_with(skill, context, &[FaultKind::WrongType], |fault| {
        let quotable = matches!(&*fault.key, "name" | "description" | "author");
        quotable.then(|| Fix::safe_edits(QUOTE, [Edit::replace(fault.span, yaml::quote(&skill.text[fault.span]))]))
    });
    defects::report(skill, context, |defect| match defect.cause {
        Cause::NotText(noun) => words(
            format!("{} must be text, but YAML reads it as {noun}", code(&defect.key)),
            advise_quotes(defect),
            QUOTE,
        ),
        _ => None,
    });
    let wanted = |target, violation: &FieldViolation| {
        is_type(violation) && !is_blank(skill, &violation.key) && (target != Target::Spec || violation.fatal)
    };
    violations::report(skill, context, wanted, |violation, diagnostic| advise(skill, violation, diagnostic));
}

const SPEC_TYPE: Rule = Rule {
    id: "spec-type",
    level: DefaultLevel::OptIn,
    summary: "`metadata` or `allowed-tools` has a type that the specification does not give it.",
    explanation: "The specification makes `metadata` a mapping of text to text, and `allowed-tools` one string. The six \
        programs in `agents` take a list of tools, but `gh-skill`, `adk` and `agent-framework` refuse the skill: with one of \
        them selected, it is a `field-type` error. No agent refuses a number or a list inside `metadata`. The rule is on \
        only where `spec` is named by itself, or the config gives it a level.",
    basis: "The Agent Skills specification, the recorded answers of the real agents, and public reports against Crush, \
        Rovo CLI and Claude Desktop's import.",
    example: Example::header("metadata:\n  version: 1.0", "metadata:\n  version: \"1.0\""),
    check: Check::Text(spec_type),
};

fn spec_type(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let others: Vec<_> =
        skill.violations().iter().filter(|(target, violation)| *target != Target::Spec && is_type(violation)).collect();
    let wanted = |target, violation: &FieldViolation| {
        // In quotes, such a key would stop working, and publish the skill.
        let is_switch = Targets::all().iter().any(|reader| reader.discovery.hidden_by == Some(&violation.key));
        target == Target::Spec
            && !is_switch
            && !violation.fatal
            && is_type(violation)
            && others.iter().all(|(_, other)| other.key != violation.key)
    };
    violations::report(skill, context, wanted, |violation, diagnostic| advise(skill, violation, diagnostic));
}

fn is_type(violation: &FieldViolation) -> bool {
    matches!(violation.kind, ViolationKind::Type { .. })
}

fn advise(skill: &Document<'_>, violation: &FieldViolation, diagnostic: Diagnostic) -> Diagnostic {
    let ViolationKind::Type { found, wanted } = violation.kind else { return diagnostic };
    let value = skill.field(&violation.key);
    let text = value.and_then(Node::as_str).unwrap_or_default();
    let replace = |title, new: &str| value.map(|value| Fix::safe_edits(title, [Edit::replace(value.span, new)]));
    let (help, fix) = match (wanted, found) {
        (_, Type::Null) if text.is_empty() => ("Give it a value, or remove the key.".to_owned(), None),
        (Wanted::Boolean | Wanted::BooleanWord | Wanted::Lowercase | Wanted::BooleanOrLowercase, _) => {
            match meant_boolean(text) {
                Some(meant) => {
                    (format!("Write `{meant}`, without quotes."), replace("Write a plain boolean", &meant.to_string()))
                }
                None => ("Write `true` or `false`.".to_owned(), None),
            }
        }
        (Wanted::OneOf(allowed), _) => match nearest(text, allowed.iter().copied()) {
            Some(near) => (format!("Did you mean `{near}`?"), None),
            None => ("Write one of those, or remove the key.".to_owned(), None),
        },
        // In quotes, `tools: true` or `model: 4` would pass, and name no tool or model.
        (Wanted::Text | Wanted::TextOrList, Type::Number | Type::Boolean | Type::Date)
            if !takes_any_text(skill, &violation.key) =>
        {
            ("Write the name that you mean, or remove the key.".to_owned(), None)
        }
        (Wanted::Text | Wanted::TextOrList, Type::Number | Type::Boolean | Type::Date) => {
            let quoted = yaml::quote(text);
            (format!("Quote the value: {}.", code(&quoted)), replace(QUOTE, &quoted))
        }
        (Wanted::Map | Wanted::MapOfText, _) => ("Write indented `key: value` lines below it.".to_owned(), None),
        (Wanted::Text | Wanted::Scalar | Wanted::NotList, Type::List) if violation.key == ALLOWED_TOOLS => {
            ("Write the tools on one line, with spaces between them.".to_owned(), join_tools(skill))
        }
        (Wanted::Number | Wanted::Count, Type::Text) if text.parse::<u32>().is_ok() => {
            (format!("Write {}, without quotes.", code(text)), replace("Remove the quotes", text))
        }
        (Wanted::Number | Wanted::Count, _) => (format!("Write {}, or remove the key.", wanted.noun()), None),
        (Wanted::List | Wanted::ListOfText, _) => ("Write a list, with one `- ` line for each entry.".to_owned(), None),
        (Wanted::TextOrList, _) => ("Quote each entry that is not plain text.".to_owned(), None),
        _ => ("Write it as one piece of text, in quotes.".to_owned(), None),
    };
    Diagnostic { help, fix, ..diagnostic }
}

/// Whether the value of `key` is only shown, and is not the name of something that an agent looks up.
fn takes_any_text(skill: &Document<'_>, key: &str) -> bool {
    let keys = skill.frame.keys;
    keys.is_text(key) || keys.is_prose(key) || matches!(key, "license" | "display_name") || key.starts_with("metadata.")
}

/// Writes the list as the one string of the specification, unless a comment or the bounds of an entry would be lost.
fn join_tools(skill: &Document<'_>) -> Option<Fix> {
    // Below a string, a stray line that breaks the header would pass for more of it.
    skill.intended().valid.as_ref()?;
    let (key, list) = skill.intended().fields.entry(ALLOWED_TOOLS)?;
    let tools: Vec<&str> = list.items().iter().map(Node::as_str).collect::<Option<_>>()?;
    let typed = skill.text.get(key.span.end..list.span.end)?;
    let is_plain_list = typed.trim_start().strip_prefix(':')?.trim_start().starts_with(['[', '-']);
    let has_comment = typed.matches('#').count() > tools.concat().matches('#').count();
    if !is_plain_list || has_comment {
        return None;
    }
    let joined = tools.join(" ");
    let edit = Edit::replace(skill.span(typed), format!(": {}", yaml::write_scalar(&joined)));
    (keys::split_tools(&joined) == tools).then(|| Fix::safe_edits("Write the tools on one line", [edit]))
}
