use std::path::Path;

use crate::parse::mentions::{Base, Mention, PLUGIN_ROOT, SKILL_DIR};
use crate::parse::shell;
use crate::parse::yaml::Node;
use crate::repository::Lookup;
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "broken-hook",
    level: DefaultLevel::Error,
    summary: "A hook in the frontmatter cannot start its script.",
    explanation: "A hook that fails to start blocks nothing, so the call that it should guard goes through. In a hook, \
        `${CLAUDE_SKILL_DIR}` is empty and a relative path starts from the user's project. `${CLAUDE_PLUGIN_ROOT}` is the \
        plugin's folder or, outside a plugin, the skill's. A command with a fallback or a test in it is left alone.",
    basis: basis::INVOKED,
    example: Example::header(
        "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: bash ${CLAUDE_SKILL_DIR}/check.sh",
        "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: bash ${CLAUDE_PLUGIN_ROOT}/check.sh",
    )
    .files(&["check.sh"]),
    check: Check::Text(check),
}];

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(targets) = skill.claude_code() else { return };
    let Some(events) = skill.field("hooks") else { return };
    let matchers = events.entries().iter().flat_map(|(_, matchers)| matchers.items());
    let hooks = matchers.filter_map(|matcher| matcher.get("hooks")).flat_map(Node::items);
    for node in hooks.filter_map(|hook| hook.get("command")) {
        let commands = shell::unguarded(node.as_str().unwrap_or_default());
        for (script, interpreter) in commands.iter().filter_map(shell::Simple::script) {
            let Some((message, help)) = fault(skill, script, interpreter.is_none()) else { continue };
            let typed = skill.text[node.span].matches(script).next();
            context.report(typed.map_or(node.span, |typed| skill.span(typed)), || {
                Diagnostic::new(format!("{message}, so Claude Code goes on without this hook."), help)
                    .on(targets)
                    .about(script)
            });
        }
    }
}

/// Why `script` does not start, and what to do.
fn fault(skill: &Document<'_>, script: &str, is_direct: bool) -> Option<(String, String)> {
    let mention = Mention::of_argument(script)?;
    let (root, folder) = (&skill.location.root, skill.location.folder());
    let hook_root = skill.plugin().map_or(folder, |plugin| &plugin.root);
    let has = |folder: &Path| skill.tree.lookup(root, folder, mention.path) == Lookup::Found;
    let through_root = || {
        let path = relative(&crate::text::paths::normalize(&folder.join(mention.path)), hook_root);
        format!("Write {}.", code(&format!("${{{PLUGIN_ROOT}}}/{path}")))
    };
    let start = match mention.base {
        Base::Variable { name: SKILL_DIR, .. } => {
            return Some((format!("`${{{SKILL_DIR}}}` is empty in a hook"), through_root()));
        }
        Base::SkillFolder => return Some(("`{baseDir}` is not replaced in a hook".into(), through_root())),
        // Without a manifest here, another repository's marketplace may make a plugin of any folder above.
        Base::Variable { name: PLUGIN_ROOT, .. } if skill.plugin().is_some() || skill.claude_project().is_some() => {
            hook_root
        }
        Base::Variable { name: "CLAUDE_PROJECT_DIR", .. } => skill.claude_project()?,
        Base::Relative if has(folder) && !skill.claude_project().is_some_and(has) => {
            return Some(("A hook's relative path starts from the user's project".into(), through_root()));
        }
        Base::Relative if mention.path.starts_with(".claude/") => skill.claude_project()?,
        _ => return None,
    };
    match skill.tree.lookup(root, start, mention.path) {
        Lookup::Missing { .. } | Lookup::WrongCase(_) => {
            // A hook may run what the project builds or installs.
            let is_built = shell::is_built_path(mention.path) || shell::is_installed_path(mention.path);
            let help = if has(folder) { through_root() } else { "Add the script, or correct the path.".to_owned() };
            (!is_built).then(|| (format!("{} does not exist", code(mention.path)), help))
        }
        Lookup::Found if is_direct && skill.tree.is_executable(&start.join(mention.path)) == Some(false) => Some((
            format!("{} is not executable", code(mention.path)),
            "Set the bit with `chmod +x` or `git update-index --chmod=+x`, or name its interpreter.".to_owned(),
        )),
        _ => None,
    }
}
