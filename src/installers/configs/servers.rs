//! What all agents' lists of servers have in common: a name for each server, with or without a wrapper around them.

use super::verdict::Verdict;
use crate::installers::fault::{ConfigProblem, Scope};
use crate::parse::json::{Json, Member};

pub(in crate::installers) const MCP_WRAPPER: &str = "mcpServers";

/// Whether `value` is no server, but holds some.
fn holds_servers(value: &Json) -> bool {
    let is_server =
        |value: &Json| ["command", "url"].iter().any(|key| value.get(key).is_some_and(|it| !it.is_object()));
    !is_server(value) && value.members().iter().any(|member| is_server(&member.value))
}

/// Whether a member is a remark such as `$schema` or `_comment`, whose loss costs nothing.
pub(in crate::installers) fn is_remark(member: &Member) -> bool {
    member.key.starts_with(['$', '_', '/']) && !member.value.is_object()
}

impl Verdict<'_> {
    /// Returns whether `member` has the form of a server. A wrapper that stands in a server's place costs all in it.
    pub(in crate::installers) fn require_server(
        &mut self,
        member: &Member,
        wrapper: &'static str,
        scope: Scope,
    ) -> bool {
        if holds_servers(&member.value) {
            let is_repeat = member.key == wrapper;
            let problem =
                if is_repeat { ConfigProblem::ExtraWrapper } else { ConfigProblem::WrongWrapper { meant: wrapper } };
            self.refuse(problem, member.key_span, scope.min(Scope::Part));
            return false;
        }
        self.require_object(&member.value, "a server", scope)
    }
}
