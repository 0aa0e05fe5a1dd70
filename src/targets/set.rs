//! One target, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Deref, Sub};
use std::str::FromStr;
use std::sync::LazyLock;

use super::model::{Format, Role, TargetModel};
use super::{AGENTS, BEYOND_AGENTS, COUNT, MODELS};
use crate::text::spelling::nearest;
use crate::text::words::{list, quoted};

/// One target, by its place in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Target(u16);

impl Target {
    pub(crate) const STRICT: Self = Self(0);
    pub(crate) const FORGIVING: Self = Self(1);
    pub(crate) const SPEC: Self = Self(2);

    /// For an id that the source spells out.
    pub(crate) fn named(id: &str) -> Self {
        Targets::all().iter().find(|target| target.id == id).expect("a target's id")
    }

    pub(crate) fn model(self) -> &'static TargetModel {
        MODELS[usize::from(self.0)]
    }
}

impl Deref for Target {
    type Target = TargetModel;

    fn deref(&self) -> &TargetModel {
        self.model()
    }
}

/// The most targets that a message names in full, which is all of `agents`, and how many it names of a longer list.
const LISTED_WHOLE: usize = 7;
const LISTED_OF_MANY: usize = 4;

const WORDS: usize = COUNT.div_ceil(64);

/// A set of targets, with one bit for each place in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Targets([u64; WORDS]);

impl Targets {
    pub(crate) const NONE: Self = Self([0; WORDS]);

    pub(crate) fn all() -> Self {
        static ALL: LazyLock<Targets> = LazyLock::new(|| (0..COUNT).map(|index| Target(index as u16)).collect());
        *ALL
    }

    /// The programs that hand skills to a model or install them.
    pub(crate) fn loaders() -> Self {
        Self::all().filter(|target| target.role == Role::Loader)
    }

    pub(crate) fn agents() -> Self {
        static MEMBERS: LazyLock<Targets> = LazyLock::new(|| Targets::with_ids(AGENTS));
        *MEMBERS
    }

    pub(crate) fn everywhere() -> Self {
        static MEMBERS: LazyLock<Targets> = LazyLock::new(|| Targets::agents() | Targets::with_ids(BEYOND_AGENTS));
        *MEMBERS
    }

    /// Each group with its members. A group comes after those that it contains.
    pub(crate) fn groups() -> [(&'static str, Self); 2] {
        [("agents", Self::agents()), ("everywhere", Self::everywhere())]
    }

    fn with_ids(ids: &[&str]) -> Self {
        Self::all().filter(|target| ids.contains(&target.id))
    }

    pub(crate) fn yaml(self) -> Self {
        self.filter(|target| matches!(target.format, Format::Yaml(_)))
    }

    /// In the registry's order.
    pub(crate) fn iter(self) -> impl Iterator<Item = Target> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let word = left.iter().position(|&bits| bits != 0)?;
            let bit = left[word].trailing_zeros() as usize;
            left[word] &= left[word] - 1;
            Some(Target((word * 64 + bit) as u16))
        })
    }

    pub(crate) fn filter(self, mut keep: impl FnMut(Target) -> bool) -> Self {
        self.iter().filter(|&target| keep(target)).collect()
    }

    pub(crate) fn contains(self, target: Target) -> bool {
        !(self & target.into()).is_empty()
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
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

    /// For a message: "codex and gemini", or "spec, codex, gemini, copilot and 9 others".
    pub(crate) fn names(self) -> String {
        let ids = self.ids();
        if ids.len() <= LISTED_WHOLE {
            return list(ids, "and");
        }
        format!("{} and {} others", ids[..LISTED_OF_MANY].join(", "), ids.len() - LISTED_OF_MANY)
    }

    /// "codex skips" or "codex and gemini skip", for a `verb` that takes a plain "s".
    pub(crate) fn doing(self, verb: &str) -> String {
        format!("{} {verb}{}", self.names(), if self.len() == 1 { "s" } else { "" })
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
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
        let found = group.map_or_else(|| Self::with_ids(&[word]), |(_, members)| members);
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
        let mut set = Self::NONE;
        set.0[usize::from(target.0) / 64] = 1 << (target.0 % 64);
        set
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
        self.combine(other, |ours, theirs| ours | theirs)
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
        self.combine(other, |ours, theirs| ours & theirs)
    }
}

impl Sub for Targets {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |ours, theirs| ours & !theirs)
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
    fn everywhere_has_each_listed_id_and_every_loader() {
        assert_eq!(Targets::everywhere().len(), AGENTS.len() + BEYOND_AGENTS.len());
        assert_eq!(Targets::loaders() - Targets::everywhere(), Targets::NONE);
    }

    #[test]
    fn the_set_holds_the_whole_registry() {
        assert_eq!(Targets::all().ids(), MODELS.iter().map(|model| model.id).collect::<Vec<_>>());
    }

    #[test]
    fn a_long_list_is_counted() {
        assert!(Targets::agents().names().ends_with("opencode and npx-skills"));
        let expected = format!("strict, forgiving, spec, claude-code and {} others skip", COUNT - 4);
        assert_eq!(Targets::all().doing("skip"), expected);
    }
}
