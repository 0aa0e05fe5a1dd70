use super::objections;
use crate::rules::model::*;
use crate::targets::model::Complaint;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "markup-in-description",
    tier: Tier::Error,
    summary: "The description holds something shaped like an XML tag.",
    explanation: "Upload to claude.ai and the API refuses it. Only `claude-upload` reports this.",
    basis: "The upload documentation. The service itself was not run.",
    example: Example::header(
        "description: Styles the <note-card> element.",
        "description: Styles the note-card element.",
    )
    .target("claude-upload"),
    check: Check::Text(|skill, sink| {
        let advise = |_: &_, problem| Problem { help: "Write it without the angle brackets.".into(), ..problem };
        objections::report(skill, sink, |_, objection| matches!(objection.complaint, Complaint::Markup(_)), advise);
    }),
}];
