use crate::rules::model::*;
use crate::text::spelling::nearest_within;
use crate::text::words::code;

const BUILT_IN: [&str; 3] = ["general-purpose", "Explore", "Plan"];
/// Among more subagents than this, no near name is looked for.
const MAX_COMPARED: usize = 1000;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "unresolved-agent",
    level: DefaultLevel::Error,
    summary: "`agent` does not name the subagent that it means, so a general one runs.",
    explanation: "Claude Code says nothing, and the fork gets every tool and none of the subagent's prompt. A plugin's \
        subagent is called `PLUGIN:NAME`, with any subfolder between the two, and its name is the one in its frontmatter. A name \
        that resembles nothing here may be the user's own subagent, and passes.",
    basis: basis::INVOKED,
    example: Example::header("context: fork\nagent: explore", "context: fork\nagent: Explore"),
    check: Check::Document(&[FileKind::Skill, FileKind::Command], check),
}];

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(targets) = skill.claude_code() else { return };
    let Some((value, typed)) = skill.field("agent").zip(skill.field_text("agent")) else { return };
    if skill.field_text("context") != Some("fork") || BUILT_IN.contains(&typed) {
        return;
    }
    let prefix = skill.plugin().map_or(String::new(), |plugin| format!("{}:", plugin.name));
    let is_prefixed = !prefix.is_empty() && typed.starts_with(&prefix);
    let is_another_plugins = typed.contains(':') && !is_prefixed;
    if is_another_plugins || skill.subagents().is_some_and(|subagents| subagents.contains_key(typed)) {
        return;
    }

    let subagents = || skill.subagents().into_iter().flatten().take(MAX_COMPARED);
    let bare = typed.rsplit(':').next().unwrap_or(typed);
    let same = subagents().find(|&(id, stem)| stem == bare || id.rsplit(':').next() == Some(bare));
    let same = same.map(|(id, _)| &**id).or(BUILT_IN.into_iter().find(|id| id.eq_ignore_ascii_case(typed)));
    let near = || nearest_within(&format!("{prefix}{bare}"), 1 + bare.len() / 8, subagents().map(|(id, _)| &**id));
    let meant = same.or_else(near);
    if meant.is_none() && !is_prefixed {
        return;
    }
    context.report(value.span, || {
        let message = format!("Claude Code runs a general subagent with every tool: none is called {}.", code(typed));
        let help =
            meant.map_or("Add the subagent, or correct the name.".to_owned(), |id| format!("Write {}.", code(id)));
        let fix = meant.map(|id| Fix::unsafe_edits("Correct the name", [Edit::replace(value.span, id)]));
        // A near miss may still be a subagent of the user's.
        Diagnostic::new(message, help).on(targets).fix(fix).warning_if(same.is_none() && !is_prefixed).about(typed)
    });
}
