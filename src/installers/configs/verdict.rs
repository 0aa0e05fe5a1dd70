//! What one agent makes of some hooks or servers.

use crate::installers::fault::{ConfigProblem, Problem, Scope};
use crate::installers::keys::{key_problems, opening, repeated_keys, unknown_keys};
use crate::installers::schema::Key;
use crate::parse::json::Json;
use crate::text::Span;

#[derive(Default)]
pub(in crate::installers) struct Verdict<'j> {
    pub refusals: Vec<Refusal>,
    /// Those of the handlers and servers in which the agent finds no fault.
    pub commands: Vec<Command<'j>>,
}

pub(in crate::installers) struct Refusal {
    pub problem: ConfigProblem,
    pub span: Span,
    /// `Item` for a handler or a server, `Part` for all of them, or `Plugin`.
    pub scope: Scope,
}

pub(in crate::installers) struct Command<'j> {
    pub command: &'j Json,
    /// `None` if `command` is a line for a shell.
    pub args: Option<&'j [Json]>,
    /// Whether the author chose the folder that it starts in.
    pub has_cwd: bool,
}

impl<'j> Verdict<'j> {
    pub(in crate::installers) fn refuse(&mut self, problem: impl Into<ConfigProblem>, span: Span, scope: Scope) {
        self.refusals.push(Refusal { problem: problem.into(), span, scope });
    }

    /// Returns whether there were no problems.
    fn refuse_each(&mut self, problems: Vec<(Problem, Span)>, scope: Scope) -> bool {
        let is_accepted = problems.is_empty();
        problems.into_iter().for_each(|(problem, span)| self.refuse(problem, span, scope));
        is_accepted
    }

    /// Returns whether `value` is an object. `what` names it in a message, such as "a handler".
    pub(in crate::installers) fn require_object(&mut self, value: &Json, what: &'static str, scope: Scope) -> bool {
        if !value.is_object() {
            self.refuse(Problem::NotObject(what), opening(value), scope);
        }
        value.is_object()
    }

    /// Returns whether `object` meets every demand of these tables.
    pub(in crate::installers) fn require(&mut self, object: &Json, tables: &[&[Key]], scope: Scope) -> bool {
        let problems = tables.iter().copied().flatten().flat_map(|key| key_problems(object, *key));
        self.refuse_each(problems.collect(), scope)
    }

    pub(in crate::installers) fn forbid_other_keys(&mut self, object: &Json, keys: &[Key], scope: Scope) -> bool {
        self.refuse_each(unknown_keys(object, keys), scope)
    }

    pub(in crate::installers) fn forbid_repeats(&mut self, object: &Json, keys: &[Key], scope: Scope) -> bool {
        self.refuse_each(repeated_keys(object, keys), scope)
    }

    /// Notes the shell line under `key` in a handler.
    pub(in crate::installers) fn accept_line(&mut self, handler: &'j Json, key: &str) {
        let has_cwd = handler.get("cwd").is_some();
        self.commands.extend(handler.get(key).map(|command| Command { command, args: None, has_cwd }));
    }

    /// Notes the `command` and `args` of a server or a handler, which no shell reads.
    pub(in crate::installers) fn accept_program(&mut self, holder: &'j Json) {
        let args = Some(holder.get("args").and_then(Json::as_list).unwrap_or_default());
        let has_cwd = holder.get("cwd").is_some();
        self.commands.extend(holder.get("command").map(|command| Command { command, args, has_cwd }));
    }

    /// Makes each refusal cost at least `scope`.
    pub(in crate::installers) fn widened(mut self, scope: Scope) -> Self {
        for refusal in self.refusals.iter_mut().filter(|refusal| refusal.scope != Scope::Nothing) {
            refusal.scope = refusal.scope.min(scope);
        }
        self
    }
}
