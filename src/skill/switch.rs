//! A `disable-model-invocation: true` that is misspelt or misplaced, and so leaves the skill open to the model.

use super::Document;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, meant_boolean};
use crate::parse::yaml::Node;
use crate::targets::Target;
use crate::targets::model::Loaded;
use crate::text::spelling::nearest_within;

impl Document<'_> {
    /// The key, at the top level or under `metadata`, by which the author meant to keep the model from the skill.
    pub(crate) fn misplaced_switch(&self) -> Option<&Node> {
        let fields = &self.intended().fields;
        if fields.get(DISABLE_MODEL_INVOCATION).is_some() {
            return None;
        }
        let is_switch = |(key, value): &&(Node, Node)| {
            let is_near = |typed: &str| nearest_within(typed, typed.len() / 7, [DISABLE_MODEL_INVOCATION]).is_some();
            value.as_str().and_then(meant_boolean) == Some(true) && key.as_str().is_some_and(is_near)
        };
        let nested = fields.get("metadata").map_or(&[][..], Node::entries);
        fields.entries().iter().chain(nested).find(is_switch).map(|(key, _)| key)
    }

    /// Whether `target` would obey the switch, and does not as it is written.
    pub(super) fn ignores_misplaced_switch(&self, target: Target, loaded: &Loaded) -> bool {
        let has_switch = || self.format(target).is_some_and(|format| format.reads(DISABLE_MODEL_INVOCATION));
        self.misplaced_switch().is_some() && loaded.manual_only.map_or_else(has_switch, |is_manual| !is_manual)
    }
}
