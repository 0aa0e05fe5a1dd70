use crate::rules::model::*;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "upload-limit",
    level: DefaultLevel::Error,
    summary: "The skill's folder has more in it than an upload to claude.ai accepts.",
    explanation: "An upload is refused if it has over 200 files, is over 30 MB unpacked, or contains \
        `.claude-plugin/plugin.json`. Files that git ignores, and `node_modules`, are not counted. Only `claude-upload` \
        reports this.",
    basis: "The upload documentation for the size, and error messages that users of claude.ai have reported for the \
        rest. The upload service itself was not run, and the API may differ.",
    example: Example::tree(
        "skills/demo/SKILL.md\nskills/demo/.claude-plugin/plugin.json = {\"name\": \"demo\"}",
        "skills/demo/SKILL.md",
    )
    .target("claude-upload"),
    check: Check::Text(check),
}];

const MAX_FILES: usize = 200;
const MAX_MEGABYTES: u64 = 30;
const PLUGIN_MANIFEST: &str = ".claude-plugin/plugin.json";

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(targets) = skill.targets.only(Target::ClaudeUpload) else { return };
    let mut report = |subject: &str, cause: String, help: &str| {
        let message = format!("claude.ai will refuse to upload this skill: {cause}.");
        context.report(skill.frame.opener, || Diagnostic::new(message, help).on(targets).about(subject));
    };
    let files = 1 + skill.bundle().files.len();
    if files > MAX_FILES {
        let cause = format!("its folder has {files} files, and the limit is {MAX_FILES}");
        report("files", cause, "Remove or merge files, or split the skill.");
    }
    let bytes = skill.bundle_bytes();
    if bytes > MAX_MEGABYTES << 20 {
        let cause = format!("its files come to {} MB, and the limit is {MAX_MEGABYTES}", bytes.div_ceil(1 << 20));
        report("size", cause, "Remove or shrink the largest files.");
    }
    if skill.bundle().file(PLUGIN_MANIFEST).is_some() {
        let help = "Keep the manifest above the skill's folder, or leave it out of the archive that you upload.";
        report("manifest", format!("its folder contains `{PLUGIN_MANIFEST}`"), help);
    }
}
