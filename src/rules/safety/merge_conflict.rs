use crate::parse::frame::CONFLICT_START;
use crate::rules::model::*;
use crate::text::line_at;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "merge-conflict",
    level: DefaultLevel::Error,
    summary: "The file has an unresolved merge conflict.",
    explanation: "In the frontmatter it breaks the YAML, and in the body the model gets both versions. In Markdown, markers \
        inside a code block are taken for an example.",
    basis: "Git's conflict markers, and public reports of skills that were shipped with them.",
    example: Example::body("<<<<<<< ours\nSort.\n=======\nGroup.\n>>>>>>> theirs", "Sort, then group."),
    check: Check::File(FileKind::ALL, check),
}];

fn check(file: &SourceFile<'_>, context: &mut LintContext<'_>) {
    let text = file.text;
    let mut last_end = None;
    for at in memchr::memmem::find_iter(text.as_bytes(), CONFLICT_START)
        .filter(|&at| at == 0 || text.as_bytes()[at - 1] == b'\n')
    {
        let in_header = at < file.body_start;
        let is_closed = *last_end.get_or_insert_with(|| text.rfind("\n>>>>>>>")) > Some(at);
        if in_header || is_closed && !(file.is_markdown() && file.markdown().in_fenced_block(at)) {
            let diagnostic = || {
                Diagnostic::new(
                    "Users get both versions and the markers: this merge conflict is not resolved.",
                    "Keep one side, and remove the marker lines.",
                )
            };
            context.report(line_at(text, at).span(), || {
                diagnostic().on(if in_header && file.kind.has_header() { file.targets } else { Targets::NONE })
            });
        }
    }
}
