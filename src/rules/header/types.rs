//! Values that are read as something other than what their key takes.

use super::presence::is_blank;
use super::slips::{self, advise_quotes, words};
use super::{faults, objections};
use crate::parse::keys::meant_boolean;
use crate::parse::slip::Cause;
use crate::parse::strict::FaultKind;
use crate::parse::yaml::{self, Node, Type};
use crate::rules::model::*;
use crate::targets::model::{Complaint, Objection, Wanted};
use crate::text::spelling::nearest;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "field-type",
        tier: Tier::Error,
        summary: "A value has a type, or a spelling, that its key does not take.",
        explanation: "YAML reads `2048` as a number, `[file]` as a list and `\"true\"` as text. One such value makes \
            Copilot skip the whole skill. Where the skill loads and only the key may be lost, this is a warning.",
        basis: basis::SPEC,
        example: Example::header("argument-hint: [file]", "argument-hint: \"[file]\""),
        check: Check::Text(field_type),
    },
    Rule {
        id: "spec-type",
        tier: Tier::Warning,
        summary: "`metadata` or `allowed-tools` has a type that the specification does not give it.",
        explanation: "The specification makes `metadata` a mapping of text to text, and `allowed-tools` one string. The \
            six agents load other shapes, but stricter tools refuse the skill. Only `spec` reports this.",
        basis: "The Agent Skills specification, and public reports against Crush, Rovo CLI and Claude Desktop's import.",
        example: Example::header("metadata:\n  version: 1.0", "metadata:\n  version: \"1.0\""),
        check: Check::Text(spec_type),
    },
];

const QUOTE: &str = "Quote the value";

fn field_type(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    faults::report_with(skill, sink, &[FaultKind::WrongType], |fault| {
        let quotable = matches!(&*fault.key, "name" | "description" | "author");
        quotable.then(|| Fix::safe(QUOTE, [Edit::replace(fault.span, yaml::quote(&skill.text[fault.span]))]))
    });
    slips::report(skill, sink, |slip| match slip.cause {
        Cause::NotText(noun) => {
            words(format!("{} must be text, but is read as {noun}", code(&slip.key)), advise_quotes(slip), QUOTE)
        }
        _ => None,
    });
    let wanted = |target, objection: &Objection| {
        is_type(objection) && !is_blank(skill, &objection.key) && (target != Target::SPEC || objection.fatal)
    };
    objections::report(skill, sink, wanted, |objection, problem| advise(skill, objection, problem));
}

fn spec_type(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let others: Vec<_> =
        skill.objections().iter().filter(|(target, objection)| *target != Target::SPEC && is_type(objection)).collect();
    let wanted = |target, objection: &Objection| {
        // In quotes, such a key would stop working, and publish the skill.
        let is_switch = Targets::all().iter().any(|reader| reader.discovery.hidden_by == Some(&objection.key));
        target == Target::SPEC
            && !is_switch
            && !objection.fatal
            && is_type(objection)
            && others.iter().all(|(_, other)| other.key != objection.key)
    };
    objections::report(skill, sink, wanted, |objection, problem| advise(skill, objection, problem));
}

fn is_type(objection: &Objection) -> bool {
    matches!(objection.complaint, Complaint::Type { .. })
}

fn advise(skill: &Skill<'_>, objection: &Objection, problem: Problem) -> Problem {
    let Complaint::Type { found, wanted } = objection.complaint else { return problem };
    let value = skill.field(&objection.key);
    let text = value.and_then(Node::as_str).unwrap_or_default();
    let replace = |title, new: &str| value.map(|value| Fix::safe(title, [Edit::replace(value.span, new)]));
    let (help, fix) = match (wanted, found) {
        (_, Type::Null) if text.is_empty() => ("Give it a value, or remove the key.".to_owned(), None),
        (Wanted::Boolean | Wanted::BooleanWord, _) => match meant_boolean(text) {
            Some(meant) => {
                (format!("Write `{meant}`, without quotes."), replace("Write a plain boolean", &meant.to_string()))
            }
            None => ("Write `true` or `false`.".to_owned(), None),
        },
        (Wanted::OneOf(allowed), _) => match nearest(text, allowed.iter().copied()) {
            Some(near) => (format!("Did you mean `{near}`?"), None),
            None => ("Write one of those, or remove the key.".to_owned(), None),
        },
        (Wanted::Text | Wanted::TextOrList, Type::Number | Type::Boolean | Type::Date) => {
            let quoted = yaml::quote(text);
            (format!("Quote the value: {}.", code(&quoted)), replace(QUOTE, &quoted))
        }
        (Wanted::Map | Wanted::MapOfText, _) => ("Write indented `key: value` lines below it.".to_owned(), None),
        (Wanted::Text, Type::List) if objection.key == "allowed-tools" => {
            ("Write the tools on one line, with spaces between them.".to_owned(), None)
        }
        (Wanted::TextOrList, _) => ("Quote each entry that is not plain text.".to_owned(), None),
        _ => ("Write it as one piece of text, in quotes.".to_owned(), None),
    };
    Problem { help, fix, ..problem }
}
