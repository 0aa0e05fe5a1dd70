//! The one reader of the `agents/openai.yaml` beside a SKILL.md, from which Codex takes the skill's policy and looks.

use std::sync::Arc;

use super::SourceFile;
use crate::fs::Kind;
use crate::parse::keys::before_comment;
use crate::parse::yaml::{self, Node, Schema, Type};
use crate::repository::Source;
use crate::text::{BOM, Span, floor_boundary};

pub(crate) const OPENAI_YAML: &str = "agents/openai.yaml";
const TEXTS: [&str; 6] =
    ["display_name", "short_description", "icon_small", "icon_large", "brand_color", "default_prompt"];

#[derive(Default)]
pub(crate) struct OpenAiYaml {
    /// Why Codex ignores the whole file: where, what is wrong, and what to do.
    pub fault: Option<(Span, String, &'static str)>,
    /// Whether the author meant the skill to run only when it is asked for.
    means_manual_only: bool,
    /// Whether the author meant the skill for other products alone.
    means_other_products: bool,
}

impl OpenAiYaml {
    fn parse(file: &str) -> Self {
        let text = file.trim_start_matches(BOM);
        let mut parsed = match yaml::parse(text) {
            Ok(document) => {
                let (root, is_codex) = (&document.root, |node: &Node| matches!(node.as_str(), Some("codex" | "CODEX")));
                let products = root.get("policy.products").map_or(&[][..], Node::items);
                let implicit =
                    root.get("policy.allow_implicit_invocation").filter(|node| node.kind(Schema::Core) != Type::Null);
                Self {
                    fault: mistyped(root),
                    means_manual_only: implicit
                        .is_some_and(|node| !node.as_str().is_some_and(|word| word.eq_ignore_ascii_case("true"))),
                    means_other_products: !products.is_empty() && !products.iter().any(is_codex),
                }
            }
            Err(yaml::Error::Syntax { kind, offset }) => {
                let (span, help) = (
                    Span::char_at(text, floor_boundary(text, offset)),
                    "Correct the syntax. Quote a value that has `: ` in it.",
                );
                let value_of = |key| {
                    text.lines()
                        .filter(|line| !line.trim_start().starts_with('#'))
                        .find_map(|line| Some(before_comment(line.split_once(key)?.1)))
                };
                Self {
                    fault: Some((span, format!("this is not valid YAML: {kind}"), help)),
                    means_manual_only: value_of("allow_implicit_invocation:")
                        .is_some_and(|value| !value.to_lowercase().contains("true")),
                    means_other_products: value_of("products:").is_some() && !text.to_lowercase().contains("codex"),
                }
            }
            Err(yaml::Error::OverLimit { .. }) => Self::default(),
        };
        if let Some((span, ..)) = &mut parsed.fault {
            *span = span.shifted(file.len() - text.len());
        }
        parsed
    }

    pub(crate) fn is_manual_only(&self) -> bool {
        self.means_manual_only && self.fault.is_none()
    }

    pub(crate) fn leaves_out_codex(&self) -> bool {
        self.means_other_products && self.fault.is_none()
    }

    pub(crate) fn loses_manual_only(&self) -> bool {
        self.means_manual_only && self.fault.is_some()
    }

    pub(crate) fn loses_policy(&self) -> bool {
        (self.means_manual_only || self.means_other_products) && self.fault.is_some()
    }
}

impl SourceFile<'_> {
    /// That of the skill which this file belongs to, if a clone has one.
    pub(crate) fn openai_yaml(&self) -> Option<Arc<OpenAiYaml>> {
        let read = || {
            let folder = self.location.folder();
            self.tree.listing(folder).kind_of("agents")?;
            let file =
                self.tree.cloned(&self.location.root, folder, OPENAI_YAML).filter(|found| found.kind == Kind::File)?;
            let source = Source::read(self.tree.files(), &file.path).ok().filter(|source| !source.is_too_large())?;
            Some(Arc::new(OpenAiYaml::parse(&source.text)))
        };
        match self.subject().bundle {
            Some(bundle) => bundle.openai_yaml.get_or_init(read).clone(),
            None => read(),
        }
    }
}

/// The first value that does not fit the record which Codex reads the file into.
fn mistyped(root: &Node) -> Option<(Span, String, &'static str)> {
    let demand = |path: &str, wanted: &str, fits: &dyn Fn(Type) -> bool| {
        let node = if path.is_empty() { root } else { root.get(path)? };
        let kind = node.kind(Schema::Core);
        let what = if path.is_empty() { "the file".to_owned() } else { format!("`{path}`") };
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
            .map(|node| (node.span, "a product must be `codex`, `chatgpt` or `atlas`".into(), "Correct the value.")),
    );
    faults.into_iter().flatten().next()
}
