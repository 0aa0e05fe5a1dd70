//! Says in words who loses what.

use std::fmt;

use super::{Effect, Outcome};
use crate::parse::keys::DISABLE_MODEL_INVOCATION;
use crate::targets::model::Role;
use crate::targets::{Target, Targets};
use crate::text::words::{code, list, one_line, quoted};

const MAX_SENTENCES: usize = 4;

/// A verb in the plural, and its object.
type Phrase = (&'static str, String);

const WILL_NOT: &str = "will not";

impl Outcome {
    /// A whole message: the worst loss, then its `cause`, which is a clause, and then the other losses.
    pub(crate) fn because(&self, cause: impl fmt::Display) -> String {
        let mut sentences = self.sentences().into_iter();
        let worst = sentences.next().unwrap_or_else(|| "The skill is not read as it is written".to_owned());
        sentences.fold(format!("{worst}: {cause}."), |message, sentence| format!("{message} {sentence}."))
    }

    /// One for each group of targets that do the same, without its full stop. The agents that skip the skill are first.
    fn sentences(&self) -> Vec<String> {
        let mut groups: Vec<(Targets, Vec<Phrase>)> = Vec::new();
        for target in self.targets().iter() {
            let phrases = self.phrases(target);
            match groups.iter_mut().find(|(_, same)| *same == phrases) {
                Some((targets, _)) => *targets |= target.into(),
                None => groups.push((target.into(), phrases)),
            }
        }
        let has_agent = |targets: Targets| !(targets & Targets::loaders()).is_empty();
        groups.sort_by_key(|(targets, phrases)| (!has_agent(*targets), phrases.iter().all(|it| it.0 != WILL_NOT)));
        // One more group takes no more room than a count of it.
        let spelt_out = if groups.len() > MAX_SENTENCES + 1 { MAX_SENTENCES } else { groups.len() };
        let mut sentences = Vec::new();
        for &(targets, ref phrases) in &groups[..spelt_out] {
            // Beside a real agent, it is no news that the specification reads YAML alike.
            let targets = if has_agent(targets) { targets - Target::Spec.into() } else { targets };
            let inflect = |(verb, object): &Phrase| {
                format!("{verb}{} {object}", if targets.len() == 1 && *verb != WILL_NOT { "s" } else { "" })
            };
            sentences.push(format!("{} {}", targets.subject(), list(phrases.iter().map(inflect), "and")));
        }
        let others: usize = groups[spelt_out..].iter().map(|(targets, _)| targets.len()).sum();
        sentences.extend((others > 0).then(|| format!("{others} more get it wrong in other ways")));
        sentences
    }

    fn phrases(&self, target: Target) -> Vec<Phrase> {
        let effects = || self.iter().filter(|(affected, _)| *affected == target).map(|(_, effect)| effect);
        let dropped = effects().any(|effect| *effect == Effect::DropsHeader);
        let phrase = |effect: &Effect| match effect {
            Effect::Skips(_) if target.role == Role::Loader => Some((WILL_NOT, "load this skill".into())),
            Effect::Skips(_) => Some(("reject", "this skill".into())),
            Effect::DropsHeader => Some(("ignore", "the whole frontmatter".into())),
            Effect::OffersToModel => {
                Some(("let", format!("the model run the skill, which `{DISABLE_MODEL_INVOCATION}` should prevent")))
            }
            Effect::GetsEveryTool => Some(("give", "the subagent every tool".into())),
            Effect::LosesBody => Some(("load", "this skill without its body".into())),
            _ if dropped => None,
            Effect::Name(None) => Some(("use", "the folder's name instead".into())),
            Effect::Name(Some(name)) => Some(("read", format!("the name as {}", quoted(name)))),
            Effect::Description(Some(text)) if !text.trim().is_empty() => {
                Some(("read", format!("the description as {}", quoted(&one_line(text)))))
            }
            Effect::Description(_) => Some(("load", "this skill without a description".into())),
            Effect::Field(key) => Some(("misread", code(key))),
            Effect::Untested => Some(("risk", "misreading this untested YAML".into())),
        };
        effects().filter_map(phrase).collect()
    }
}

/// The sentences, with a space before each.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sentences().iter().try_for_each(|sentence| write!(f, " {sentence}."))
    }
}
