//! How each target's reading differs from what was written, and which defect is to blame.
//!
//! Take a header with a byte-order mark and an unquoted colon, which Codex and Copilot both skip. With every defect
//! repaired but the mark, only Codex skips it. With every one repaired but the colon, only Copilot does. So each finding
//! names one target.

use std::fmt;
use std::rc::Rc;

use super::{Document, FileKind};
use crate::parse::defect::Defect;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE, meant_boolean};
use crate::targets::model::{Loaded, Role, Skip};
use crate::targets::{Target, Targets};
use crate::text::words::{code, list, looks_same, one_line, quoted, same_words};
use crate::text::{Patched, floor_boundary};

/// With more defects or bytes than this, each is blamed for everything, since telling them apart costs a read per defect.
const MAX_DEFECTS_TOLD_APART: usize = 12;
const MAX_HEADER_TOLD_APART: usize = 16 << 10;
const MAX_SENTENCES: usize = 4;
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

    /// What `target` does, as verbs with their objects.
    fn phrases(&self, target: Target) -> Vec<(&'static str, String)> {
        let effects = || self.iter().filter(|(affected, _)| *affected == target).map(|(_, effect)| effect);
        let dropped = effects().any(|effect| *effect == Effect::DropsHeader);
        let phrase = |effect: &Effect| match effect {
            Effect::Skips(_) if target.role == Role::Loader => Some(("skip", "the skill".into())),
            Effect::Skips(_) => Some(("reject", "it".into())),
            Effect::DropsHeader => Some(("ignore", "the whole header".into())),
            Effect::OffersToModel => {
                Some(("let", format!("the model run the skill despite `{DISABLE_MODEL_INVOCATION}`")))
            }
            Effect::GetsEveryTool => Some(("give", "the subagent every tool".into())),
            Effect::LosesBody => Some(("load", "it without its body".into())),
            _ if dropped => None,
            Effect::Name(None) => Some(("use", "the folder's name instead".into())),
            Effect::Name(Some(name)) => Some(("read", format!("the name as {}", quoted(name)))),
            Effect::Description(Some(text)) if !text.trim().is_empty() => {
                Some(("read", format!("the description as {}", quoted(&one_line(text)))))
            }
            Effect::Description(_) => Some(("load", "it without a description".into())),
            Effect::Field(key) => Some(("misread", code(key))),
            Effect::Untested => Some(("risk", "a misreading, since such YAML is untested".into())),
        };
        effects().filter_map(phrase).collect()
    }
}

/// One sentence for each group of targets that do the same, with a space before each.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut groups: Vec<(Targets, Vec<_>)> = Vec::new();
        for target in self.targets().iter() {
            let phrases = self.phrases(target);
            match groups.iter_mut().find(|(_, same)| *same == phrases) {
                Some((targets, _)) => *targets |= target.into(),
                None => groups.push((target.into(), phrases)),
            }
        }
        groups.sort_by_key(|(targets, _)| (*targets & Targets::loaders()).is_empty());
        // One more group takes no more room than a count of it.
        let spelt_out = if groups.len() > MAX_SENTENCES + 1 { MAX_SENTENCES } else { groups.len() };
        for (targets, phrases) in &groups[..spelt_out] {
            let ending = if targets.iter().count() == 1 { "s" } else { "" };
            let actions = list(phrases.iter().map(|(verb, object)| format!("{verb}{ending} {object}")), "and");
            write!(f, " {} {actions}.", targets.subject())?;
        }
        match groups[spelt_out..].iter().map(|(targets, _)| targets.iter().count()).sum() {
            0 => Ok(()),
            others => write!(f, " {others} more get it wrong in other ways."),
        }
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
            None => self.needs_description(target),
        };
        if description_differs {
            found(Effect::Description(loaded.description));
        }
        if loaded.body_empty == Some(true) && !self.body().trim_start().is_empty() {
            found(Effect::LosesBody);
        }
        let flag = |key| self.field_text(key).and_then(meant_boolean);
        if loaded.manual_only == Some(false) && flag(DISABLE_MODEL_INVOCATION) == Some(true) {
            found(Effect::OffersToModel);
        }
        if loaded.in_menu.is_some_and(|shown| flag(USER_INVOCABLE) == Some(!shown)) {
            found(Effect::Field(USER_INVOCABLE));
        }
        let Some((header, format)) = loaded.header.zip(self.format(target)).filter(|_| !intended.defects.is_empty())
        else {
            return;
        };
        for key in format
            .fields
            .iter()
            .map(|field| field.key)
            .filter(|key| !["name", "description", DISABLE_MODEL_INVOCATION, USER_INVOCABLE].contains(key))
        {
            let read = header.root.get(key).and_then(|value| value.as_str());
            if self.field_text(key).zip(read).is_some_and(|(meant, read)| !same_words(meant, read)) {
                found(Effect::Field(key));
            }
        }
    }
}
