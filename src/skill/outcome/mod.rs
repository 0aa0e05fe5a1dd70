//! How each target's reading differs from what was written, and which defect is to blame.
//!
//! Take a header with a byte-order mark and an unquoted colon, which Codex and Copilot both skip. With every defect
//! repaired but the mark, only Codex skips it. With every one repaired but the colon, only Copilot does. So each finding
//! names one target.

mod wording;

use std::rc::Rc;

use foldhash::HashMap;

use super::{Document, FileKind};
use crate::parse::defect::Defect;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE, meant_boolean};
use crate::parse::yaml::{Node, Value};
use crate::targets::model::{Loaded, Skip};
use crate::targets::{Target, Targets};
use crate::text::words::{looks_same, same_words};
use crate::text::{Patched, floor_boundary};

/// With more defects or bytes than this, each is blamed for everything, since telling them apart costs a read per defect.
const MAX_DEFECTS_TOLD_APART: usize = 12;
const MAX_HEADER_TOLD_APART: usize = 16 << 10;
/// Targets take at most a description from the body.
const BODY_SAMPLE: usize = 8192;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Skips(Skip),
    DropsHeader,
    /// `None` if it uses the folder's name.
    Name(Option<Rc<str>>),
    Description(Option<Rc<str>>),
    LosesBody,
    OffersToModel,
    /// A subagent's `tools` is lost.
    GetsEveryTool,
    /// Another key that the target acts on is lost or changed.
    Field(&'static str),
    /// It seems to load as written, but its model is not tested on such YAML.
    Untested,
}

/// The effects on some targets. A target that loads the skill as written is left out.
#[derive(Clone, Default)]
pub(crate) struct Outcome(Vec<(Target, Effect)>);

impl Outcome {
    pub(crate) fn targets(&self) -> Targets {
        self.0.iter().map(|&(target, _)| target).collect()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &(Target, Effect)> {
        self.0.iter()
    }

    pub(crate) fn filter(&self, keep: impl Fn(Target, &Effect) -> bool) -> Self {
        Self(self.iter().filter(|(target, effect)| keep(*target, effect)).cloned().collect())
    }

    pub(crate) fn on(&self, targets: Targets) -> Self {
        self.filter(|target, _| targets.contains(target))
    }

    pub(crate) fn of(target: Target, effect: Effect) -> Self {
        Self(vec![(target, effect)])
    }

    pub(crate) fn extend(&mut self, other: Option<Self>) {
        self.0.extend(other.into_iter().flat_map(|other| other.0));
    }

    pub(crate) fn renames(&self, target: Target) -> bool {
        self.iter().any(|(affected, effect)| *affected == target && matches!(effect, Effect::Name(_)))
    }
}

impl Document<'_> {
    /// What the selected targets make of the file as it is.
    pub(crate) fn outcome(&self) -> &Outcome {
        self.outcome.get_or_init(|| self.outcome_on(self.text, self.targets))
    }

    /// What `targets` make of the file as it is, whether or not they are selected.
    pub(crate) fn outcome_for(&self, targets: Targets) -> Outcome {
        self.outcome_on(self.text, targets)
    }

    /// What would still be wrong with every defect repaired.
    pub(crate) fn outcome_if_repaired(&self) -> &Outcome {
        if self.intended().defects.is_empty() {
            return self.outcome();
        }
        self.outcome_if_repaired.get_or_init(|| self.outcome_on(&self.repaired(None), self.targets))
    }

    /// What `defect` does to those of `targets` that are selected.
    pub(crate) fn outcome_of(&self, defect: &Defect, targets: Targets) -> Outcome {
        self.blame(defect, self.outcome().on(targets), || self.outcome_if_repaired().clone())
    }

    /// What `defect` does to the members of `agents` that are not selected.
    pub(crate) fn outcome_for_others(&self, defect: &Defect) -> Outcome {
        let others = Targets::agents() - self.targets;
        let actual = self.outcome_for_other_agents.get_or_init(|| self.outcome_on(self.text, others));
        self.blame(defect, actual.clone(), || self.outcome_on(&self.repaired(None), actual.targets()))
    }

    /// How the targets that fail on the `actual` file fare worse with `defect` alone than with none.
    fn blame(&self, defect: &Defect, actual: Outcome, without_defects: impl FnOnce() -> Outcome) -> Outcome {
        let too_much =
            self.intended().defects.len() > MAX_DEFECTS_TOLD_APART || self.frame.body_start > MAX_HEADER_TOLD_APART;
        if actual.0.is_empty() || defect.repair.is_empty() || too_much {
            return actual;
        }
        let without_defects = without_defects();
        self.outcome_on(&self.repaired(Some(defect)), actual.targets())
            .filter(|target, effect| !without_defects.0.contains(&(target, effect.clone())))
    }

    fn repaired(&self, except: Option<&Defect>) -> String {
        let defects =
            self.intended().defects.iter().filter(|&defect| except.is_none_or(|except| !std::ptr::eq(defect, except)));
        let edits: Vec<_> = defects.flat_map(|defect| &defect.repair).collect();
        let end = edits.iter().map(|edit| edit.span.end).fold(self.frame.body_start + BODY_SAMPLE, usize::max);
        Patched::new(&self.text[..floor_boundary(self.text, end)], edits).text
    }

    fn outcome_on(&self, text: &str, targets: Targets) -> Outcome {
        let mut outcome = Outcome::default();
        for target in targets.iter().filter(|&target| self.is_read_by(target)) {
            match self.reading_of(text, target) {
                Ok(loaded) => {
                    let (in_doubt, earlier) = (loaded.doubt.is_some(), outcome.0.len());
                    self.compare(target, loaded, &mut |effect| outcome.0.push((target, effect)));
                    if in_doubt && outcome.0.len() == earlier {
                        outcome.0.push((target, Effect::Untested));
                    }
                }
                Err(why) => outcome.0.push((target, Effect::Skips(why))),
            }
        }
        outcome
    }

    fn compare(&self, target: Target, loaded: Loaded, found: &mut impl FnMut(Effect)) {
        if target == Target::Strict {
            if self.strict_misreads() {
                found(Effect::Description(loaded.description));
            }
            return;
        }
        let intended = self.intended();
        let ignores_switch = self.ignores_misplaced_switch(target, &loaded);
        if loaded.header_dropped && self.frame.header.is_some() {
            found(Effect::DropsHeader);
        }
        if self.loses_tools(&loaded) {
            found(Effect::GetsEveryTool);
        }
        let name = self.field_text("name").unwrap_or(self.folder_name());
        if self.kind == FileKind::Skill && !looks_same(name, &loaded.name) {
            found(Effect::Name((*loaded.name != *self.folder_name()).then_some(loaded.name)));
        }
        let description_differs = match self.field_text("description") {
            Some(meant) => !loaded.description.as_ref().is_some_and(|read| looks_same(meant, read)),
            // An agent without a description makes one up, or never offers the skill.
            // A subagent whose blank description is kept can still be called by name.
            None => self.needs_description(target) && (self.kind == FileKind::Skill || loaded.description.is_none()),
        };
        if description_differs {
            found(Effect::Description(loaded.description));
        }
        if loaded.body_empty == Some(true) && !self.body().trim_start().is_empty() {
            found(Effect::LosesBody);
        }
        let flag = |key| self.field_text(key).and_then(meant_boolean);
        let is_open = loaded.manual_only == Some(false) && flag(DISABLE_MODEL_INVOCATION) == Some(true);
        if is_open || ignores_switch {
            found(Effect::OffersToModel);
        }
        if loaded.in_menu.is_some_and(|shown| flag(USER_INVOCABLE) == Some(!shown)) {
            found(Effect::Field(USER_INVOCABLE));
        }
        let Some((header, format)) = loaded.header.zip(self.format(target)).filter(|_| !intended.defects.is_empty())
        else {
            return;
        };
        for key in
            format.fields.iter().map(|field| field.key).filter(|key| {
                !["name", "description", "metadata", DISABLE_MODEL_INVOCATION, USER_INVOCABLE].contains(key)
            })
        {
            if self.field(key).zip(header.root.get(key)).is_some_and(|(meant, read)| differs(meant, read)) {
                found(Effect::Field(key));
            }
        }
    }
}

/// Whether an agent holds other words than were meant. A value of another type is for the table of fields to judge.
fn differs(meant: &Node, read: &Node) -> bool {
    match (&meant.value, &read.value) {
        (Value::Scalar(meant, _), Value::Scalar(read, _)) => !meant.trim().is_empty() && !same_words(meant, read),
        (Value::List(meant), Value::List(read)) => {
            meant.len() != read.len() || meant.iter().zip(read).any(|(meant, read)| differs(meant, read))
        }
        (Value::Map(meant), Value::Map(read)) => {
            let read: HashMap<_, _> = read.iter().map(|(key, value)| (key.as_str(), value)).collect();
            meant.iter().any(|(key, meant)| read.get(&key.as_str()).is_none_or(|read| differs(meant, read)))
        }
        _ => false,
    }
}
