use std::ops::{BitAnd, BitOr, BitOrAssign, Deref, Sub};
use std::str::FromStr;

use super::MODELS;
use super::model::{Format, Role, TargetModel};
use crate::text::spelling::nearest;
use crate::text::words::{list, quoted};

/// One target, by its place in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Target(u8);

impl Target {
    pub(crate) const STRICT: Self = Self(0);
    pub(crate) const FORGIVING: Self = Self(1);
    pub(crate) const SPEC: Self = Self(2);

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Targets(u32);

impl Targets {
    pub(crate) const NONE: Self = Self(0);
    const GROUP: &str = "agents";

    pub(crate) fn all() -> Self {
        Self((1 << MODELS.len()) - 1)
    }

    /// The agents whose model is tested against the real loader.
    pub(crate) fn loaders() -> Self {
        Self::all().filter(|target| target.role == Role::Loader)
    }

    pub(crate) fn agents() -> Self {
        Self::loaders() | Target::SPEC.into()
    }

    pub(crate) fn yaml(self) -> Self {
        self.filter(|target| matches!(target.format, Format::Yaml(_)))
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Target> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let lowest = (left != 0).then(|| Target(left.trailing_zeros() as u8))?;
            left &= left - 1;
            Some(lowest)
        })
    }

    pub(crate) fn filter(self, mut keep: impl FnMut(Target) -> bool) -> Self {
        self.iter().filter(|&target| keep(target)).collect()
    }

    pub(crate) fn contains(self, target: Target) -> bool {
        self.0 >> target.0 & 1 == 1
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn ids(self) -> Vec<&'static str> {
        self.iter().map(|target| target.id).collect()
    }

    /// The ids, with the group's name in place of its members.
    pub(crate) fn short_ids(self) -> Vec<&'static str> {
        match (Self::agents() - self).is_empty() {
            true => [Self::GROUP].into_iter().chain((self - Self::agents()).ids()).collect(),
            false => self.ids(),
        }
    }

    /// Every word that `from_str` accepts.
    pub(crate) fn vocabulary() -> Vec<&'static str> {
        Self::all().ids().into_iter().chain([Self::GROUP]).collect()
    }

    /// "codex skips" or "codex and gemini skip", for a `verb` that takes a plain "s".
    pub(crate) fn doing(self, verb: &str) -> String {
        format!("{} {verb}{}", list(self.ids(), "and"), if self.0.count_ones() == 1 { "s" } else { "" })
    }
}

impl FromStr for Targets {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let found = if word == Self::GROUP { Self::agents() } else { Self::all().filter(|target| target.id == word) };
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
        Self(1 << target.0)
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
        self.0 |= other.0;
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
