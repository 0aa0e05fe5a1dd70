//! A rule's documentation, for `skillcomb rule`, SARIF and the manual alike.

use crate::rules::{self, DefaultLevel, Fragment, Rule};

pub(crate) fn level(rule: &Rule) -> &'static str {
    if rule.level == DefaultLevel::OptIn { "opt-in" } else { rule.default_severity().word() }
}

/// The rules by what goes wrong, each group under its title. Those of the two line-based formats come last, apart.
pub(crate) fn groups() -> Vec<(&'static str, Vec<&'static Rule>)> {
    const FORMATS: [(&str, &str); 2] = [("Only for `strict`", "strict"), ("Only for `forgiving`", "forgiving")];
    let is_for_agents = |rule: &&Rule| FORMATS.iter().all(|&(_, target)| rule.example.target != target);
    let for_agents = rules::FAMILIES
        .iter()
        .map(|&(title, family)| (title, family.iter().copied().flatten().filter(is_for_agents).collect()));
    let for_formats =
        FORMATS.map(|(title, target)| (title, rules::all().filter(|rule| rule.example.target == target).collect()));
    for_agents.chain(for_formats).collect()
}

/// One line for each rule.
pub(crate) fn index() -> String {
    let width = rules::all().map(|rule| rule.id.len()).max().unwrap_or(0);
    let rules = groups().into_iter().flat_map(|(_, rules)| rules);
    rules.map(|rule| format!("{:width$}  {:7}  {}\n", rule.id, level(rule), rule.summary)).collect()
}

/// Markdown, without a title.
pub(crate) fn explain(rule: &Rule) -> String {
    let example = &rule.example;
    let (language, part) = match example.fragment {
        Fragment::Header => ("yaml", "in the frontmatter"),
        Fragment::Body => ("markdown", "in the body"),
        Fragment::File => ("markdown", "as the whole file"),
        Fragment::Tree => ("text", "as a layout"),
    };
    let fenced = |language, text: &str| {
        let fence = if text.contains("```") { "````" } else { "```" };
        format!("{fence}{language}\n{text}\n{fence}\n")
    };
    let mut setting = format!("for `{}`, {part}", example.target);
    if example.fragment != Fragment::Tree {
        setting += &format!(" of `{}/SKILL.md`", example.folder);
    }
    if !example.files.is_empty() {
        setting += &format!(", beside `{}`", example.files.join("`, `"));
    }
    let mut config = if example.config.is_empty() {
        String::new()
    } else {
        format!("With this config:\n\n{}\n", fenced("toml", example.config))
    };
    if !example.base.is_empty() {
        config += &format!("With this at the base:\n\n{}\n", fenced(language, example.base));
    }
    format!(
        "{}\n\n{}\n\n{config}Reported {setting}:\n\n{}\nInstead:\n\n{}\nLevel: {}. Basis: {}\n",
        rule.summary,
        rule.explanation,
        fenced(language, example.bad),
        fenced(language, example.good),
        level(rule),
        rule.basis,
    )
}
