use super::support::fields::is_in_setting;
use crate::rules::model::*;
use crate::skill::Effect;
use crate::targets::model::Closer;
use crate::text::{Line, line_at, lines_in};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "dashes-in-header",
    level: DefaultLevel::Error,
    summary: "Three dashes inside the frontmatter end it early for some agents.",
    explanation: "Claude Code and skills-ref end the frontmatter at the next `---`, even inside a quoted value or a comment. \
        Codex does so at an indented one. The value is cut and every later key is lost, `disable-model-invocation` \
        included. Quotes do not help.",
    basis: basis::LOADERS,
    example: Example::header("description: Tidies notes --- and lists.", "description: Tidies notes -- and lists."),
    check: Check::Document(FileKind::DEFINITIONS, check),
}];

const CAUSE: &str = "these three dashes end the frontmatter early";

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(header) = skill.frame.header else { return };
    let mut reported = Targets::NONE;
    for (at, _) in skill.text[header].match_indices("---").take(100) {
        let start = header.start + at;
        let span = Span::at(start, skill.text[start..header.end].bytes().take_while(|&byte| byte == b'-').count());
        let alone = line_at(skill.text, start).text.trim() == "---";
        let stops = |target: Target| match target.yaml().map(|format| format.fence.closer) {
            Some(Closer::Anywhere) => true,
            Some(Closer::AnySpace) => alone,
            _ => false,
        };
        let targets = skill.targets.filter(stops) - reported;
        if targets.is_empty() {
            continue;
        }
        reported |= targets;
        context.report(span, || {
            let outcome =
                skill.outcome_if_repaired().on(targets).filter(|_, effect| !matches!(effect, Effect::Field(_)));
            let message = match outcome.targets() {
                Targets::NONE => format!("{} the rest of the frontmatter as body: {CAUSE}.", targets.doing("read")),
                _ => outcome.because(CAUSE),
            };
            let edits: Vec<_> = lines_in(skill.text, header).filter_map(shorten_dashes).collect();
            let changes_setting = edits.iter().any(|edit| is_in_setting(skill, edit.span.start));
            let fix = (!changes_setting).then(|| Fix::unsafe_edits("Write two dashes", edits));
            let later = skill.intended().fields.entries().iter().filter(|(_, value)| value.span.end > start);
            let mut lost = later.filter_map(|(key, _)| key.as_str()).filter(|&key| key != "metadata");
            let is_used =
                |key| targets.iter().filter_map(|target| skill.format(target)).any(|format| format.reads(key));
            let harmless = outcome.targets().is_empty() && !lost.any(is_used);
            Diagnostic::new(message, "Write `--` or `—` instead.").on(targets).warning_if(harmless).fix(fix)
        });
    }
}

/// One edit for a line, however many runs it has, since each edit costs a count of its column.
fn shorten_dashes(line: Line<'_>) -> Option<Edit> {
    let (start, end) = (line.text.find("---")?, line.text.rfind("---")? + 3);
    let mut shortened = String::new();
    for c in line.text[start..end].chars() {
        if c != '-' || !shortened.ends_with("--") {
            shortened.push(c);
        }
    }
    Some(Edit::replace(Span::new(start, end).shifted(line.start), shortened))
}
