use super::support::violations;
use crate::rules::model::*;
use crate::targets::model::ViolationKind;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "markup-in-description",
    level: DefaultLevel::Error,
    summary: "The description contains something shaped like an XML tag.",
    explanation: "Upload to claude.ai and the API refuses it. VS Code deletes everything from a `<` to the next `>`, so \
        `p < 0.05 and n > 30` becomes `p  30`. Only `claude-upload` and `vscode` report this.",
    basis: "The recorded answers of VS Code, and the upload documentation. The upload service itself was not run.",
    example: Example::header(
        "description: Styles the <note-card> element.",
        "description: Styles the note-card element.",
    )
    .target("claude-upload"),
    check: Check::Text(|skill, context| {
        let advise =
            |_: &_, diagnostic| Diagnostic { help: "Write it without the angle brackets.".into(), ..diagnostic };
        violations::report(skill, context, |_, violation| matches!(violation.kind, ViolationKind::Markup(_)), advise);
    }),
}];
