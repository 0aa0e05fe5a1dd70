//! The `agents/openai.yaml` beside a SKILL.md, which only Codex reads.

use crate::parse::yaml::{self, Node, Schema, Type};
use crate::rules::model::*;
use crate::text::{BOM, floor_boundary};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "invalid-openai-yaml",
    level: DefaultLevel::Error,
    summary: "Codex cannot read a skill's `agents/openai.yaml`, and ignores all of it.",
    explanation: "The skill still loads, without its policy: one that was to run only when asked for is offered to the \
        model. If the file has no `policy`, only the skill's looks and tools are lost, and this is a warning.",
    basis: "Codex's source, and what it was seen to list.",
    example: Example::tree(
        ".agents/skills/demo/SKILL.md\n.agents/skills/demo/agents/openai.yaml = policy: {allow_implicit_invocation: \"no\"}",
        ".agents/skills/demo/SKILL.md\n.agents/skills/demo/agents/openai.yaml = policy: {products: [codex]}",
    ),
    check: Check::File(&[FileKind::Bundled], check),
}];

const TEXTS: [&str; 6] =
    ["display_name", "short_description", "icon_small", "icon_large", "brand_color", "default_prompt"];

fn check(file: &SourceFile<'_>, context: &mut LintContext<'_>) {
    let targets = file.targets.filter(|target| target.discovery.reads_openai_yaml);
    let is_beside_skill =
        file.path.ends_with("agents/openai.yaml") && file.path.ancestors().nth(2) == Some(file.location.folder());
    if targets.is_empty() || !is_beside_skill || file.is_too_large() {
        return;
    }
    let text = file.text.trim_start_matches(BOM);
    let fault = match yaml::parse(text) {
        Ok(document) => mistyped(&document.root),
        Err(yaml::Error::Syntax { kind, offset }) => {
            let help = "Correct the syntax. Quote a value that has `: ` in it.";
            Some((Span::char_at(text, floor_boundary(text, offset)), format!("This is not valid YAML: {kind}"), help))
        }
        Err(yaml::Error::OverLimit { .. }) => None,
    };
    let Some((span, what, help)) = fault else { return };
    let has_policy = text.contains("allow_implicit_invocation: false")
        || text.contains("policy:") && !text.contains("allow_implicit_invocation: true");
    let message = format!(
        "{what}. {} the file{}.",
        targets.doing("ignore"),
        if has_policy { ", and with it the policy" } else { "" }
    );
    context.report(span.shifted(file.text.len() - text.len()), || {
        Diagnostic::new(message, help).on(targets).warning_if(!has_policy)
    });
}

/// The first value that does not fit the record which Codex reads the file into.
fn mistyped(root: &Node) -> Option<(Span, String, &'static str)> {
    let demand = |path: &str, wanted: &str, fits: &dyn Fn(Type) -> bool| {
        let node = if path.is_empty() { root } else { root.get(path)? };
        let kind = node.kind(Schema::Core);
        let what = if path.is_empty() { "The file".to_owned() } else { format!("`{path}`") };
        (kind != Type::Null && !fits(kind))
            .then(|| (node.span, format!("{what} must be {wanted}"), "Correct the value."))
    };
    let is_product = |node: &&Node| {
        node.as_str().is_some_and(|name| ["codex", "chatgpt", "atlas"].contains(&name.to_lowercase().as_str()))
    };
    let products = root.get("policy.products").map_or(&[][..], Node::items);
    let stranger = products.iter().find(|node| !is_product(node));
    let mut faults = Vec::new();
    faults.extend(
        ["", "interface", "policy", "dependencies"].map(|path| demand(path, "a mapping", &|kind| kind == Type::Map)),
    );
    faults.extend(
        ["policy.products", "dependencies.tools"].map(|path| demand(path, "a list", &|kind| kind == Type::List)),
    );
    faults.extend(
        TEXTS.map(|key| demand(&format!("interface.{key}"), "text", &|kind| !matches!(kind, Type::Map | Type::List))),
    );
    faults.push(demand("policy.allow_implicit_invocation", "`true` or `false`, without quotes", &|kind| {
        kind == Type::Boolean
    }));
    faults.push(
        stranger
            .map(|node| (node.span, "A product must be `codex`, `chatgpt` or `atlas`".into(), "Correct the value.")),
    );
    faults.into_iter().flatten().next()
}
