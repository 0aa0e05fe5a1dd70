//! Changes in what an agent is told about a skill: its description, and who may invoke it.

use super::pairs::Item;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE, meant_boolean};
use crate::parse::yaml::Node;
use crate::report::{Change, ChangeKind};
use crate::skill::Document;
use crate::targets::{Target, Targets};
use crate::text::secrets::redact;
use crate::text::words::{code, list, one_line, shorten_to};

/// Words kept on each side of the part of a description that changed.
const CONTEXT_WORDS: usize = 3;
const MAX_QUOTED_CHARACTERS: usize = 160;

/// What one target holds after loading a skill.
#[derive(PartialEq)]
struct Facts {
    description: String,
    when_to_use: String,
    model_may_invoke: bool,
    in_menu: bool,
    paths: Vec<String>,
}

impl Facts {
    fn of(document: &Document<'_>, target: Target) -> Option<Self> {
        let loaded = document.reading(target).ok()?;
        let reads = |key: &str| {
            !loaded.header_dropped
                && document.format(target).is_some_and(|format| format.fields.iter().any(|field| field.key == key))
        };
        let field = |key| document.field(key).filter(|_| reads(key));
        let flag = |key| field(key).and_then(Node::as_str).and_then(meant_boolean);
        let text = |text: Option<&str>| document.masked(redact(&one_line(text.unwrap_or(""))).into_owned());
        let is_manual = loaded.manual_only.or(flag(DISABLE_MODEL_INVOCATION)) == Some(true);
        let paths = field("paths").into_iter().flat_map(|paths| paths.items().iter().chain([paths]));
        Some(Self {
            description: text(loaded.description.as_deref()),
            when_to_use: text(field("when_to_use").and_then(Node::as_str)),
            model_may_invoke: !(is_manual
                || target.discovery.reads_openai_yaml
                    && document.openai_yaml().is_some_and(|yaml| yaml.is_manual_only())),
            in_menu: loaded.in_menu.or(flag(USER_INVOCABLE)).unwrap_or(true),
            paths: paths.filter_map(Node::as_str).map(code).collect(),
        })
    }

    fn differences(&self, new: &Self) -> Vec<(ChangeKind, String)> {
        let mut found = Vec::new();
        for (what, old, new) in [
            ("the description", &self.description, &new.description),
            ("`when_to_use`", &self.when_to_use, &new.when_to_use),
        ] {
            if old != new {
                let (old, new) = changed_parts(old, new);
                found.push((ChangeKind::Description, format!("{what} now reads \"{new}\", and was \"{old}\"")));
            }
        }
        let mut invocation = |detail: &str| found.push((ChangeKind::Invocation, detail.to_owned()));
        if self.model_may_invoke != new.model_may_invoke {
            invocation(if new.model_may_invoke {
                "the model may now invoke it"
            } else {
                "the model may no longer invoke it"
            });
        }
        if self.in_menu != new.in_menu {
            invocation(if new.in_menu { "the user may now invoke it" } else { "the user may no longer invoke it" });
        }
        if self.paths != new.paths && new.paths.is_empty() {
            invocation("it is now offered whatever files are worked on");
        } else if self.paths != new.paths {
            invocation(&format!("it is now offered only for {}", list(new.paths.iter().take(10), "and")));
        }
        found
    }
}

pub(super) fn differences(old: &Item<'_>, new: &Item<'_>) -> Vec<Change> {
    let delivers = |item: &Item<'_>, target| {
        item.delivering_routes().is_empty() || !item.routes_of(|one| one == target).is_empty()
    };
    let targets = new.targets.filter(|target| delivers(old, target) && delivers(new, target));
    let facts = |document: &Document<'_>| targets.iter().map(|target| Facts::of(document, target)).collect::<Vec<_>>();
    let Some((before, after)) = old.with_document(facts).zip(new.with_document(facts)) else { return Vec::new() };
    let mut groups: Vec<((ChangeKind, String), Targets)> = Vec::new();
    for (target, pair) in targets.iter().zip(before.iter().zip(&after)) {
        let (Some(before), Some(after)) = pair else { continue };
        for difference in before.differences(after) {
            match groups.iter_mut().find(|(known, _)| *known == difference) {
                Some((_, targets)) => *targets |= target.into(),
                None => groups.push((difference, target.into())),
            }
        }
    }
    let change =
        |((kind, detail), targets): (_, Targets)| new.change(kind, new.routes_of(|one| targets.contains(one)), detail);
    groups.into_iter().map(change).collect()
}

/// Each text without the start and the end that both share, unless both are short.
fn changed_parts(old: &str, new: &str) -> (String, String) {
    if old.len().max(new.len()) <= MAX_QUOTED_CHARACTERS / 2 {
        return (old.to_owned(), new.to_owned());
    }
    let [old, new] = [old, new].map(|text| text.split(' ').collect::<Vec<_>>());
    let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let same_end =
        old[same_start..].iter().rev().zip(new[same_start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (start, end) = (same_start.saturating_sub(CONTEXT_WORDS), same_end.saturating_sub(CONTEXT_WORDS));
    let part = |words: &[&str]| {
        let cut = |words: usize| if words > 0 { "…" } else { "" };
        let middle = shorten_to(&words[start..words.len() - end].join(" "), MAX_QUOTED_CHARACTERS);
        format!("{}{middle}{}", cut(start), cut(end))
    };
    (part(&old), part(&new))
}
