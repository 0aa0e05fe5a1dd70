//! What all agents' hooks have in common: events, which hold matcher groups, which hold handlers.
//!
//! ```json
//! {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}}
//! ```

use regex_syntax::ast::ErrorKind;
use regex_syntax::ast::parse::Parser;

use super::verdict::Verdict;
use crate::installers::fault::{ConfigProblem, Problem, Scope};
use crate::installers::keys::opening;
use crate::installers::schema::{Key, Shape};
use crate::parse::json::{Json, Member};
use crate::targets::hook_events::is_any_agents_event;
use crate::text::spelling::nearest_within;

/// Event names are alike, so a wider search would take a new event for a typo.
const TYPO_EDITS: usize = 2;

/// An object where a list belongs most likely lacks its brackets.
const LIST: Shape = Shape::LIST.fixed_by(|old| old.starts_with('{').then(|| format!("[{old}]")));
/// A lone handler lacks its group too. One with a matcher is left to its author.
const GROUPS: Shape = Shape::LIST.fixed_by(|old| match (old.contains("\"hooks\""), old.contains("\"matcher\"")) {
    _ if !old.starts_with('{') => None,
    (true, _) => Some(format!("[{old}]")),
    (false, false) => Some(format!("[{{\"hooks\": [{old}]}}]")),
    (false, true) => None,
});
pub(in crate::installers) const HANDLERS: Key = Key::new("hooks", LIST);

impl Verdict<'_> {
    /// Refuses a file that has no `hooks`, and says what its author most likely wrote instead.
    pub(in crate::installers) fn refuse_unwrapped(&mut self, root: &Json, scope: Scope) {
        let holds_events = |object: &Json| object.members().iter().any(|member| is_any_agents_event(&member.key));
        if holds_events(root) {
            self.refuse(ConfigProblem::NoWrapper { object: root.span, key: "hooks" }, opening(root), scope);
        } else if let Some(wrapper) = root.members().iter().find(|member| holds_events(&member.value)) {
            self.refuse(ConfigProblem::WrongWrapper { meant: "hooks" }, wrapper.key_span, scope);
        } else {
            self.refuse(Problem::MissingKey(Key::new("hooks", Shape::OBJECT)), opening(root), scope);
        }
    }

    /// The agent's name for the event in `member`, one of those in `events`. An unknown one with hooks costs `scope`.
    pub(in crate::installers) fn known_event(
        &mut self,
        events: &Json,
        member: &Member,
        known: &[&'static str],
        scope: Scope,
    ) -> Option<&'static str> {
        if let Some(&event) = known.iter().find(|&&event| event == member.key) {
            return Some(event);
        }
        if member.key == "hooks" && member.value.is_object() {
            self.refuse(ConfigProblem::ExtraWrapper, member.key_span, scope.min(Scope::Part));
        } else if scope < Scope::Item || member.value.one_or_many().iter().any(Json::is_object) {
            let is_foreign = is_any_agents_event(&member.key);
            let edits = if is_foreign { 0 } else { TYPO_EDITS };
            let meant = nearest_within(&member.key, edits, known.iter().copied());
            let meant = meant.filter(|meant| events.member(meant).is_none());
            self.refuse(ConfigProblem::UnknownEvent { meant, is_foreign }, member.key_span, scope);
        }
        None
    }

    /// The items under an event, which must be a list.
    pub(in crate::installers) fn event_items<'e>(
        &mut self,
        event: &'static str,
        value: &'e Json,
        scope: Scope,
    ) -> &'e [Json] {
        if value.as_list().is_none() {
            self.refuse(Problem::RefusedValue(Key::new(event, GROUPS)), value.span, scope);
        }
        value.as_list().unwrap_or_default()
    }

    /// Refuses an object that should be a matcher group, and has no `hooks`.
    pub(in crate::installers) fn refuse_empty_group(&mut self, group: &Json, scope: Scope) {
        let is_handler = ["type", "command", "bash"].iter().any(|key| group.get(key).is_some());
        let problem = if is_handler {
            ConfigProblem::NoGroup { object: group.span, has_matcher: group.get("matcher").is_some() }
        } else {
            Problem::MissingKey(HANDLERS).into()
        };
        self.refuse(problem, opening(group), scope);
    }

    /// Requires a handler's `type` to meet `shape`, and returns it.
    pub(in crate::installers) fn handler_type<'h>(
        &mut self,
        handler: &'h Json,
        shape: Shape,
        scope: Scope,
    ) -> Option<&'h str> {
        let is_command = handler.get("type").is_none() && handler.get("command").is_some();
        let shape = if is_command { shape.fixed_by(|_| Some("\"command\"".into())) } else { shape };
        self.require(handler, &[&[Key::new("type", shape).required()]], scope).then(|| handler.text("type"))?
    }
}

/// Whether JavaScript's `RegExp` refuses a matcher. Its syntax is the wider one, so only errors that both share count.
pub(in crate::installers) fn is_bad_in_javascript(matcher: &str) -> bool {
    if matcher == "*" || matcher == "**" {
        return false;
    }
    let Err(error) = Parser::new().parse(matcher) else {
        return ["(?i)", "(?P<", "**"].iter().any(|only_in_rust| matcher.contains(only_in_rust))
            && !matcher.contains('\\');
    };
    match error.kind() {
        ErrorKind::ClassUnclosed => !matcher.contains("[]") && !matcher.contains("[^]"),
        ErrorKind::GroupUnclosed
        | ErrorKind::GroupUnopened
        | ErrorKind::ClassRangeInvalid
        | ErrorKind::RepetitionCountInvalid
        | ErrorKind::EscapeUnexpectedEof => true,
        ErrorKind::RepetitionMissing => !matcher.contains('{'),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matchers_that_javascript_refuses() {
        for matcher in ["Edit(", "*.py", "a{2,1}", "[a", "a|*", "a)", "[z-a]", "\\", "(?i)a"] {
            assert!(is_bad_in_javascript(matcher), "{matcher}");
        }
        for matcher in ["*", "", "Edit|Write", "Bash(git *)", "(?!a)b", "(a)\\1", "a{", "[^]", "\\q", "mcp__.*"] {
            assert!(!is_bad_in_javascript(matcher), "{matcher}");
        }
    }
}
