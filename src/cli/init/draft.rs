//! The text of a new config.

use std::fmt::Write;

use super::copies::Proposal;

/// Some folders, and the targets of their skills.
pub(super) struct Group {
    /// Anchored globs. Empty for the whole repository.
    pub paths: Vec<String>,
    pub targets: Vec<&'static str>,
    /// Whether the targets are the agents that the manifests offer the skills to, which a run would imply anyway.
    pub is_offer: bool,
}

#[derive(Default)]
pub(super) struct Draft {
    pub groups: Vec<Group>,
    /// The targets that only borrow a route, and the specification.
    pub borrowers: Vec<&'static str>,
    /// Anchored globs.
    pub fixtures: Vec<String>,
    /// The rules of the specification that no skill breaks.
    pub kept_rules: Vec<&'static str>,
    pub copies: Vec<Proposal>,
}

impl Draft {
    pub(super) fn records_offers(&self) -> bool {
        self.groups.iter().any(|group| group.is_offer)
    }

    pub(super) fn leave_offers_implied(&mut self) {
        self.groups.retain(|group| !group.is_offer);
    }

    pub(super) fn text(&self) -> String {
        let array = |items: &[&str]| toml::Value::from(items.to_vec()).to_string();
        let globs = |paths: &[String]| toml::Value::from(paths.to_vec()).to_string();
        let mut text = match self.groups.iter().find(|group| group.paths.is_empty()) {
            Some(group) if group.is_offer => format!(
                "# The agents that this repository offers its skills to.\ntargets = {}\n",
                array(&group.targets)
            ),
            Some(group) => format!(
                "# The targets that every skill must suit. `skillcomb --help` lists the others.\ntargets = {}\n",
                array(&group.targets)
            ),
            None => "# A skill in an agent's folder or in a plugin is checked for the agents that it is offered to.\n\
                     # To check every skill for every agent:\n# targets = [\"agents\"]\n"
                .to_owned(),
        };
        if self.records_offers() {
            text += "# What only these object to is a warning, unless `[rules]` makes it an error.\n";
            _ = writeln!(text, "warning-targets = {}", array(&self.borrowers));
        }
        text += &match self.fixtures[..] {
            [] => "\n# exclude = [\"/templates\"]\n".to_owned(),
            _ => format!("\n# No agent gets the skills in these folders.\nexclude = {}\n", globs(&self.fixtures)),
        };
        text += "\n[rules]\n# `skillcomb rule` lists them. A level is \"off\", \"warning\" or \"error\".\n# too-many-lines = \"warning\"\n";
        if !self.kept_rules.is_empty() {
            text += "\n# Every skill keeps these rules of the specification today.\n";
            self.kept_rules.iter().for_each(|id| _ = writeln!(text, "{id} = \"error\""));
        }
        for group in self.groups.iter().filter(|group| !group.paths.is_empty()) {
            _ = write!(text, "\n[[overrides]]\npaths = {}\ntargets = {}\n", globs(&group.paths), array(&group.targets));
        }
        for Proposal { from, to, is_in_step } in &self.copies {
            let [from, to] = [from, to].map(|path| serde_json::Value::from(path.as_str()));
            _ = match is_in_step {
                true => write!(
                    text,
                    "\n# `skillcomb --fix` refreshes these copies. Check that `from` is what you edit.\n\
                     [[copies]]\nfrom = {from}\nto = {to}\n"
                ),
                false => write!(
                    text,
                    "\n# These look like copies, but some files differ. To have `skillcomb --fix` make them identical:\n\
                     # [[copies]]\n# from = {from}\n# to = {to}\n"
                ),
            };
        }
        text
    }
}
