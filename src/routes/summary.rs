//! The little that is kept of a skill once its text is dropped.

use std::path::{Path, PathBuf};

use crate::discover::{Location, Tree};
use crate::fs::Kind;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, meant_boolean};
use crate::parse::yaml;
use crate::skill::{Document, Effect};
use crate::targets::Target;
use crate::targets::Targets;
use crate::text::{Region, Span};

/// Claude Code cuts an entry's text here.
const MAX_LISTED: usize = 1536;
const MAX_NAME: usize = 256;
const CHARACTERS_PER_TOKEN: usize = 4;

pub(crate) struct SkillSummary {
    pub location: Location,
    pub targets: Targets,
    /// False if its place chose them.
    pub targets_are_named: bool,
    pub is_readable: bool,
    /// As it was meant.
    pub name: String,
    pub name_span: Span,
    pub name_region: Region,
    /// The line that opens the header, on which a finding about the skill's place is shown.
    pub opener: Span,
    /// The characters that it adds to the list of skills that a model is shown.
    pub listed: usize,
    /// In characters.
    pub description_length: usize,
    pub body_bytes: usize,
    pub listing_budget: Option<usize>,
    /// A finding that several skills share is best shown on one that has changed.
    pub changed: bool,
    /// A target that is not here loads the skill as written.
    deviations: Vec<(Target, Deviation)>,
}

/// What the run knows of a skill, beyond its text.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub listing_budget: Option<usize>,
    pub changed: bool,
    pub targets_are_named: bool,
    /// If false, every target is taken to load it as written, which saves reading it as each does.
    pub needs_readings: bool,
}

pub(super) enum Deviation {
    Skipped(String),
    /// The skill asks this target to leave it out.
    OptedOut(String),
    Misread {
        how: String,
        name: Option<String>,
    },
}

impl SkillSummary {
    pub(crate) fn new(skill: &Document<'_>, context: Context) -> Self {
        let Context { listing_budget, changed, targets_are_named, needs_readings } = context;
        let mut summary = Self {
            location: skill.location.clone(),
            targets: skill.targets,
            targets_are_named,
            is_readable: skill.is_readable(),
            name: skill.folder_name().to_owned(),
            name_span: Span::default(),
            name_region: skill.region(Span::default()),
            opener: Span::default(),
            listed: 0,
            description_length: 0,
            body_bytes: skill.body().len(),
            listing_budget,
            changed,
            deviations: Vec::new(),
        };
        let routed = skill.targets.filter(|target| target.discovery.has_routes());
        if !summary.is_readable {
            let skipped = |target| (target, Deviation::Skipped("it cannot be read as a skill".into()));
            summary.deviations = routed.iter().map(skipped).collect();
            return summary;
        }
        summary.name = skill.name().chars().take(MAX_NAME).collect();
        summary.name_span = skill.name_span();
        summary.name_region = skill.region(summary.name_span);
        summary.opener = skill.frame.opener;
        let is_manual = skill.field_text(DISABLE_MODEL_INVOCATION).and_then(meant_boolean) == Some(true);
        let length = |key| skill.field_text(key).map_or(0, |text| text.trim().chars().count());
        summary.description_length = length("description");
        if !is_manual && skill.field("paths").is_none() {
            summary.listed =
                summary.name.chars().count() + (summary.description_length + length("when_to_use")).min(MAX_LISTED);
        }
        summary.deviations =
            routed.iter().filter_map(|target| Some((target, deviation(skill, target, needs_readings)?))).collect();
        summary
    }

    pub(super) fn deviation(&self, target: Target) -> Option<&Deviation> {
        self.deviations.iter().find(|(affected, _)| *affected == target).map(|(_, deviation)| deviation)
    }

    pub(super) fn loads_in(&self, target: Target) -> bool {
        !matches!(self.deviation(target), Some(Deviation::Skipped(_) | Deviation::OptedOut(_)))
    }

    pub(crate) fn opts_out_of(&self, target: Target) -> bool {
        matches!(self.deviation(target), Some(Deviation::OptedOut(_)))
    }

    pub(crate) fn name_in(&self, target: Target) -> &str {
        match self.deviation(target) {
            Some(Deviation::Misread { name: Some(name), .. }) => name,
            _ => &self.name,
        }
    }

    /// The characters that it adds to the list that `target` shows the model.
    pub(crate) fn listed_in(&self, target: Target) -> usize {
        let name = self.name.chars().count();
        match target.discovery.shown_description {
            _ if !target.discovery.lists_descriptions => name,
            Some(shown) => self.listed.min(name + shown),
            None => self.listed,
        }
    }

    pub(crate) fn listing_tokens(&self) -> usize {
        Self::tokens(self.listed)
    }

    pub(crate) fn body_tokens(&self) -> usize {
        Self::tokens(self.body_bytes)
    }

    /// An estimate.
    pub(crate) fn tokens(characters: usize) -> usize {
        characters.div_ceil(CHARACTERS_PER_TOKEN)
    }
}

fn deviation(skill: &Document<'_>, target: Target, needs_readings: bool) -> Option<Deviation> {
    if let Some(key) = target.discovery.hidden_by
        && skill.field(key).is_some_and(yaml::Node::is_true)
    {
        return Some(Deviation::OptedOut(format!("`{key}` is true")));
    }
    if !needs_readings {
        return None;
    }
    if skill.source_error.is_some()
        && let Err(why) = skill.reading(target)
    {
        return Some(Deviation::Skipped(skill.masked(why.to_string())));
    }
    if target.discovery.reads_openai_yaml && is_for_other_products(skill) {
        return Some(Deviation::OptedOut("`policy.products` in `agents/openai.yaml` leaves Codex out".into()));
    }
    let outcome = skill.outcome().on(target.into());
    let mut name = None;
    for (_, effect) in outcome.iter() {
        match effect {
            Effect::Skips(why) => return Some(Deviation::Skipped(skill.masked(why.to_string()))),
            Effect::Name(read) => name = read.as_ref().map(|read| read.chars().take(MAX_NAME).collect()),
            _ => {}
        }
    }
    outcome.iter().next()?;
    Some(Deviation::Misread { how: skill.masked(outcome.to_string()).trim().trim_end_matches('.').to_owned(), name })
}

/// The file beside a SKILL.md from which Codex takes the skill's policy and looks.
fn openai_yaml(tree: &Tree, skill_folder: &Path) -> Option<PathBuf> {
    if tree.listing(skill_folder).kind_of("agents") != Some(Kind::Folder) {
        return None;
    }
    let file = skill_folder.join("agents").join("openai.yaml");
    (tree.kind(&file) == Some(Kind::File)).then_some(file)
}

fn is_for_other_products(skill: &Document<'_>) -> bool {
    let text =
        openai_yaml(skill.tree, skill.location.folder()).and_then(|file| skill.tree.files().read_text(&file, 1).ok());
    let Some(Ok(document)) = text.filter(|text| text.contains("products")).map(|text| yaml::parse(&text)) else {
        return false;
    };
    let products = document.root.get("policy.products").map_or(&[][..], yaml::Node::items);
    // An unknown product makes Codex ignore the file.
    let is_other = |product: &yaml::Node| matches!(product.as_str(), Some("chatgpt" | "CHATGPT" | "atlas" | "ATLAS"));
    !products.is_empty() && products.iter().all(is_other)
}
