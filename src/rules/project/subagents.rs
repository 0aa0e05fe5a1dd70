use super::causes::report;
use crate::installers::FaultKind;
use crate::rules::model::*;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "undelivered-subagent",
    level: DefaultLevel::Error,
    summary: "A sound subagent does not load, because of its place or because another has its name.",
    explanation: "Claude Code, Gemini CLI and OpenCode keep one of two subagents with the same `name`; Copilot goes by the file, and keeps \
        both. Gemini CLI reads no symlink and no subfolder. A copy, with the same text, is a warning.",
    basis: "Which subagents each real agent was seen to list, and the source of Gemini CLI.",
    example: Example::tree(
        ".claude/agents/review.md (name: review)\n.claude/agents/team/audit.md (name: review)",
        ".claude/agents/review.md (name: review)\n.claude/agents/team/audit.md (name: audit)",
    ),
    check: Check::Project(|project| report(project, FaultKind::Subagent)),
}];
