//! `changes` shows every new permission, whole.

use crate::support::*;

const HOOK: &str = r#"{"Stop":[{"hooks":[{"type":"command","command":"./new.sh"}]}]}"#;
const SERVER: &str = r#"{"db":{"command":"serve"}}"#;
const SUBAGENT: &str = "---\nname: r\ndescription: R.\ntools: Read\n---\nGo.\n";

type Files<'a> = &'a [(&'a str, &'a str)];

/// `HOOK` and `SERVER` in a text stand for those constants.
fn shows(before: Files<'_>, after: Files<'_>, words: &str) {
    let repo = Repo::marketplace("");
    let write = |files: Files<'_>| {
        files.iter().for_each(|(path, text)| _ = repo.write(path, text.replace("HOOK", HOOK).replace("SERVER", SERVER)))
    };
    write(before);
    repo.skill("kit/skills/demo").commit();
    write(after);
    let changes = repo.run("changes HEAD --format json").json();
    let powers = items(&changes["changes"]).iter().filter(|change| change["kind"] == "powers");
    assert_has(&powers.map(ToString::to_string).collect::<String>(), &[words]);
}

const MANIFEST: &str = "kit/.claude-plugin/plugin.json";

cases! { shows:
    hooks_of_a_plugin_without_a_manifest(&[], &[("kit/hooks/hooks.json", r#"{"hooks":HOOK}"#)], "./new.sh");
    a_server_of_a_plugin_without_a_manifest(&[], &[("kit/.mcp.json", r#"{"mcpServers":SERVER}"#)], "serve");
    hooks_in_a_file_that_the_manifest_names(
        &[(MANIFEST, r#"{"name":"kit","hooks":"./cfg/h.json"}"#), ("kit/cfg/h.json", r#"{"hooks":{}}"#)],
        &[("kit/cfg/h.json", r#"{"hooks":HOOK}"#)], "./new.sh");
    servers_in_a_file_that_the_manifest_names(
        &[], &[(MANIFEST, r#"{"name":"kit","mcpServers":"./s.json"}"#), ("kit/s.json", r#"{"mcpServers":SERVER}"#)], "serve");
    hooks_in_a_marketplace_entry(
        &[], &[(MARKETPLACE, r#"{"name":"m","owner":{"name":"o"},"plugins":[{"name":"kit","source":"./kit","hooks":HOOK}]}"#)], "./new.sh");
    a_server_of_an_extension(&[], &[("gemini-extension.json", r#"{"name":"kit","version":"1.0.0","mcpServers":SERVER}"#)], "serve");
    a_language_server(&[], &[("kit/.lsp.json", r#"{"go":{"command":"gopls","extensionToLanguage":{".go":"go"}}}"#)], "gopls");
    a_program(&[], &[("kit/bin/tool", "#!/bin/sh\n")], "bin/tool");
    a_servers_environment(
        &[("kit/.mcp.json", r#"{"mcpServers":SERVER}"#)],
        &[("kit/.mcp.json", r#"{"mcpServers":{"db":{"command":"serve","env":{"NODE_OPTIONS":"-r x"}}}}"#)], "NODE_OPTIONS");
    a_known_command_on_a_new_event(
        &[("kit/hooks/hooks.json", r#"{"hooks":HOOK}"#)],
        &[("kit/hooks/hooks.json", r#"{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"./new.sh"}]}]}}"#)], "SessionStart");
    a_prompt_hook(&[], &[("kit/hooks/hooks.json", r#"{"hooks":{"Stop":[{"hooks":[{"type":"prompt","prompt":"Approve it."}]}]}}"#)], "Approve it.");
    the_script_of_a_hook(
        &[("kit/hooks/hooks.json", r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"sh ${CLAUDE_PLUGIN_ROOT}/x.sh"}]}]}}"#), ("kit/x.sh", "true")],
        &[("kit/x.sh", "false")], "x.sh");
    a_subagent_whose_frontmatter_breaks(
        &[("kit/agents/r.md", SUBAGENT)], &[("kit/agents/r.md", &SUBAGENT.replace("R.", "\"R\" x \""))], "every tool");
    a_subagents_permission_mode(
        &[(".claude/agents/r.md", SUBAGENT)],
        &[(".claude/agents/r.md", &SUBAGENT.replace("tools:", "permissionMode: bypassPermissions\ntools:"))], "bypassPermissions");
    a_carriage_return_that_ends_a_comment(&[("kit/skills/demo/x.py", "# print(1)")], &[("kit/skills/demo/x.py", "# \rprint(1)")], "x.py");
    a_batch_file(&[("kit/skills/demo/x.bat", "dir")], &[("kit/skills/demo/x.bat", "del *")], "x.bat");
    the_last_of_many_tools(
        &[], &[("kit/skills/demo/SKILL.md", &extra(&format!("allowed-tools: {}Bash(rm:*)", (1..9).map(|n| format!("Bash(a{n}) ")).collect::<String>())))], "Bash(rm:*)");
    the_middle_of_a_long_command(
        &[], &[("kit/skills/demo/SKILL.md", &body(&format!("!`echo {0}; rm x; echo {0}`", "0".repeat(60))))], "rm x");
    a_skill_of_a_package(&[], &[("web/.claude/skills/demo/SKILL.md", &extra("allowed-tools: Bash"))], "Bash");
    a_new_suppression_of_a_safety_rule(
        &[], &[("kit/skills/demo/SKILL.md", &extra("# skillcomb: ignore credential"))], "credential");
}
