use crate::rules::model::*;
use crate::skill::{Effect, Outcome};
use crate::targets::model::ViolationKind;
use crate::targets::subagents::gemini;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "subagent-schema",
    level: DefaultLevel::Error,
    summary: "A subagent has a key or a value that a selected agent refuses.",
    explanation: "Agents do not share one format for subagents. Gemini CLI refuses any key but its own, a name that is \
        not a slug, and `tools` unless it is a list of Gemini's tools. Claude Code drops a project's subagent whose name \
        has a colon, or whose `PreToolUse` hook is malformed. Copilot drops one for an incomplete MCP server or hook. \
        OpenCode refuses a `color` such as `blue`, and then rejects its whole configuration.",
    basis: basis::LOADERS,
    example: Example::tree(".gemini/agents/reader.md (name: Reader)", ".gemini/agents/reader.md (name: reader)")
        .target("gemini"),
    check: Check::Document(&[FileKind::Subagent], check),
}];

fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    for (target, violation) in file.violations() {
        let help = match violation.kind {
            ViolationKind::Spelling(..) => "Change the value.",
            ViolationKind::Refused { help, .. } => help,
            _ => continue,
        };
        context.report(violation.shown(file.text), || {
            Diagnostic::new(skipped(file, *target, &violation.to_string()), help).on(*target).about(&violation.key)
        });
    }
    if !file.targets.contains(Target::Gemini) {
        return;
    }
    // A subagent that was written for another agent has several, and they have one cause.
    let objections = gemini::objections(&file.intended().fields);
    if let Some((span, why)) = objections.first() {
        context.report(*span, || {
            let help = "Gemini's keys are `name`, `description`, `display_name`, `kind`, `tools` (a list such as \
                `[read_file]`), `model`, `mcp_servers`, `temperature`, `max_turns` and `timeout_mins`.";
            let facets = objections.iter().map(|(_, why)| why.clone()).collect();
            let diagnostic = Diagnostic::new(skipped(file, Target::Gemini, why), help);
            Diagnostic { facets, ..diagnostic.on(Target::Gemini).about("") }
        });
    }
}

fn skipped(file: &Document<'_>, target: Target, cause: &str) -> String {
    Outcome::of(target, Effect::Skips(cause.to_owned().into())).because(cause) + file.collateral(target.into())
}
