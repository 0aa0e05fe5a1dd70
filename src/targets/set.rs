//! Sets of targets.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
use std::str::FromStr;

use super::model::{Format, Role};
use super::{AGENTS, FROM_DOCUMENTATION, Target};
use crate::text::spelling::nearest;
use crate::text::words::{capitalised, list, quoted};

/// The most targets that a message names in full, which is all of `agents`, and how many it names of a longer list.
const LISTED_WHOLE: usize = 7;
const LISTED_OF_MANY: usize = 4;

/// A set of targets, with one bit for each place in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Targets(u64);

impl Targets {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) const fn of(targets: &[Target]) -> Self {
        match targets {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u64 | Self::of(rest).0),
        }
    }

    pub(crate) fn all() -> Self {
        const { Self::of(Target::ALL) }
    }

    /// The programs that hand skills to a model or install them.
    pub(crate) fn loaders() -> Self {
        Self::all().filter(|target| target.role == Role::Loader)
    }

    pub(crate) fn agents() -> Self {
        AGENTS
    }

    /// The targets whose models were not tested against the real thing.
    pub(crate) fn untested() -> Self {
        FROM_DOCUMENTATION
    }

    /// This group grows: each new loader joins it.
    pub(crate) fn everywhere() -> Self {
        AGENTS | Self::loaders() | Target::GhSkill.into()
    }

    /// Each group with its members. A group comes after those that it contains.
    pub(crate) fn groups() -> [(&'static str, Self); 2] {
        [("agents", Self::agents()), ("everywhere", Self::everywhere())]
    }

    /// The targets that one of these words names by itself, and not as a member of a group.
    pub(crate) fn named_alone(words: impl IntoIterator<Item = Self>) -> Self {
        words.into_iter().filter(|targets| targets.len() == 1).collect()
    }

    pub(crate) fn yaml(self) -> Self {
        self.filter(|target| matches!(target.format, Format::Yaml(_)))
    }

    /// In the registry's order.
    pub(crate) fn iter(self) -> impl Iterator<Item = Target> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let target = Target::ALL.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(*target)
        })
    }

    pub(crate) fn filter(self, mut keep: impl FnMut(Target) -> bool) -> Self {
        self.iter().filter(|&target| keep(target)).collect()
    }

    pub(crate) fn contains(self, target: Target) -> bool {
        !(self & target.into()).is_empty()
    }

    /// `target` alone, if it is in this set.
    pub(crate) fn only(self, target: Target) -> Option<Self> {
        self.contains(target).then(|| target.into())
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) fn ids(self) -> Vec<&'static str> {
        self.iter().map(|target| target.id).collect()
    }

    /// The ids, with a group's name in place of its members.
    pub(crate) fn short_ids(self) -> Vec<&'static str> {
        let whole_groups = Self::groups().into_iter().filter(|&(_, members)| (members - self).is_empty());
        match whole_groups.min_by_key(|&(_, members)| (self - members).len()) {
            Some((group, members)) => [group].into_iter().chain((self - members).ids()).collect(),
            None => self.ids(),
        }
    }

    /// Every word that `from_str` accepts.
    pub(crate) fn vocabulary() -> Vec<&'static str> {
        Self::all().ids().into_iter().chain(Self::groups().map(|(group, _)| group)).collect()
    }

    /// For a message: "Codex and Copilot", or "Claude Code, Codex, Gemini CLI, Copilot and 9 others".
    pub(crate) fn names(self) -> String {
        let names: Vec<_> = self.iter().map(|target| target.name).collect();
        if names.len() <= LISTED_WHOLE {
            return list(names, "and");
        }
        format!("{} and {} others", names[..LISTED_OF_MANY].join(", "), names.len() - LISTED_OF_MANY)
    }

    /// As `names`, to start a sentence.
    pub(crate) fn subject(self) -> String {
        capitalised(&self.names())
    }

    /// "Codex skips" or "Codex and Copilot skip", for a `verb` that takes a plain "s".
    pub(crate) fn doing(self, verb: &str) -> String {
        format!("{} {verb}{}", self.subject(), if self.len() == 1 { "s" } else { "" })
    }
}

impl Default for Targets {
    fn default() -> Self {
        Self::NONE
    }
}

impl FromStr for Targets {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let group = Self::groups().into_iter().find(|&(group, _)| group == word);
        let found = group.map_or_else(|| Self::all().filter(|target| target.id == word), |(_, members)| members);
        if !found.is_empty() {
            return Ok(found);
        }
        let prefixed = || Self::vocabulary().into_iter().find(|id| !word.is_empty() && id.starts_with(word));
        Err(match nearest(word, Self::vocabulary()).or_else(prefixed) {
            Some(near) => format!("unknown target {}; did you mean `{near}`?", quoted(word)),
            None => format!("unknown target {}; choose from {}", quoted(word), list(Self::vocabulary(), "and")),
        })
    }
}

impl From<Target> for Targets {
    fn from(target: Target) -> Self {
        Self::of(&[target])
    }
}

impl<T: Into<Targets>> FromIterator<T> for Targets {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().fold(Self::NONE, |all, item| all | item.into())
    }
}

impl BitOr for Targets {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Targets {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Targets {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Targets {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_members_of_agents_never_change() {
        let released = ["spec", "claude-code", "codex", "gemini", "copilot", "opencode", "npx-skills"];
        assert_eq!(Targets::agents().ids(), released);
    }

    #[test]
    fn everywhere_has_agents_and_every_loader_but_no_other_format() {
        let left_out = Targets::all() - Targets::everywhere();
        assert_eq!(left_out.ids(), ["strict", "forgiving", "skills-ref", "claude-upload"]);
    }

    #[test]
    fn the_set_holds_the_whole_registry() {
        assert_eq!(Targets::all().ids(), Target::ALL.iter().map(|target| target.id).collect::<Vec<_>>());
    }

    #[test]
    fn a_long_list_is_counted() {
        assert!(Targets::agents().names().ends_with("OpenCode and `npx skills`"));
        let expected =
            format!("`strict`, `forgiving`, the specification, Claude Code and {} others skip", Target::ALL.len() - 4);
        assert_eq!(Targets::all().doing("skip"), expected);
    }
}
