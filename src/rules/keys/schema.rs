use crate::rules::model::*;
use crate::targets::definitions::gemini_objections;
use crate::targets::model::ViolationKind;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "subagent-schema",
    level: DefaultLevel::Error,
    summary: "A subagent has a key or a value that a selected agent refuses.",
    explanation: "Agents do not share one format for subagents. Gemini refuses any key but its own, a name that is no slug, \
        and `tools` unless it is a list of Gemini's tools. OpenCode refuses a `color` such as `blue`, and then loads no \
        subagent at all, as it does for any value of the wrong type.",
    basis: basis::LOADERS,
    example: Example::tree(".gemini/agents/reader.md (name: Reader)", ".gemini/agents/reader.md (name: reader)")
        .target("gemini"),
    check: Check::Document(&[FileKind::Subagent], check),
}];

fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    for (target, violation) in file.violations() {
        if matches!(violation.kind, ViolationKind::Spelling(..)) {
            context.report(violation.shown(file.text), || {
                let message = format!("{violation}. {} skips the subagent.", target.name);
                Diagnostic::new(message, "Change the value.").on(*target).about(&violation.key)
            });
        }
    }
    let gemini = file.targets & Target::Gemini.into();
    if gemini.is_empty() {
        return;
    }
    // A subagent that was written for another agent has several, and they have one cause.
    let objections = gemini_objections(&file.intended().fields);
    if let Some((span, why)) = objections.first() {
        context.report(*span, || {
            let help = "Gemini's keys are `name`, `description`, `display_name`, `kind`, `tools` (a list such as \
                `[read_file]`), `model`, `mcp_servers`, `temperature`, `max_turns` and `timeout_mins`.";
            let facets = objections.iter().map(|(_, why)| why.clone()).collect();
            let diagnostic = Diagnostic::new(format!("{why}, so Gemini CLI skips the subagent."), help);
            Diagnostic { facets, ..diagnostic.on(gemini).about("") }
        });
    }
}
