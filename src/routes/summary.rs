//! The little that is kept of a skill once its text is dropped.

use std::path::PathBuf;

use crate::installers::with_routes;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, meant_boolean};
use crate::parse::yaml;
use crate::repository::{Location, SKILL_FILE};
use crate::skill::{Document, Effect};
use crate::targets::{Target, Targets};
use crate::text::paths::normalize;
use crate::text::{LineIndex, Region, Span, digest};

/// Claude Code cuts an entry's text here.
const MAX_LISTED: usize = 1536;
const MAX_NAME: usize = 256;
const CHARACTERS_PER_TOKEN: usize = 4;

pub(crate) struct SkillSummary {
    pub location: Location,
    pub is_readable: bool,
    /// As it was meant.
    pub name: String,
    pub name_span: Span,
    pub name_region: Region,
    /// The line that opens the frontmatter, on which a finding about the skill's place is shown.
    pub opener: Span,
    /// The characters that it adds to the list of skills that a model is shown.
    pub listed: usize,
    /// In characters.
    pub description_length: usize,
    pub body_bytes: usize,
    /// Of the whole file, without the blanks at its end.
    pub bytes: usize,
    /// Equal for two skills with the same name, description and body. `None` if the skill was not read.
    pub digest: Option<u64>,
    /// The SKILL.md files that its body links to or names.
    pub linked_skills: Vec<PathBuf>,
    /// A target that is not here loads the skill as written.
    deviations: Vec<(Target, Deviation)>,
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
    /// For a skill that is not read, and is taken to load under its folder's name.
    pub(crate) fn unread(location: &Location) -> Self {
        Self {
            location: location.clone(),
            is_readable: false,
            name: location.folder_name().into_owned(),
            name_span: Span::default(),
            name_region: LineIndex::new("", 0).region(Span::default()),
            opener: Span::default(),
            listed: 0,
            description_length: 0,
            body_bytes: 0,
            bytes: 0,
            digest: None,
            linked_skills: Vec::new(),
            deviations: Vec::new(),
        }
    }

    /// Reads the skill as each of `readers` does. Any other target is taken to load it as written.
    pub(crate) fn new(skill: &Document<'_>, readers: Targets) -> Self {
        let mut summary = Self { body_bytes: skill.body().len(), ..Self::unread(skill.location) };
        if !skill.is_readable() {
            let skipped = |target| (target, Deviation::Skipped("it cannot be read as a skill".into()));
            return Self { deviations: with_routes(Targets::all()).iter().map(skipped).collect(), ..summary };
        }
        summary.is_readable = true;
        summary.name = skill.name().chars().take(MAX_NAME).collect();
        summary.name_span = skill.name_span();
        summary.name_region = skill.region(summary.name_span);
        summary.opener = skill.frame.opener;
        summary.bytes = skill.text.trim_end().len();
        summary.digest =
            Some(digest((skill.name(), skill.field_text("description").map(str::trim)), skill.body().trim()));
        if memchr::memmem::find(skill.body().as_bytes(), b"/SKILL.md").is_some() {
            let linked = skill.markdown_names().filter(|path| path.ends_with(SKILL_FILE));
            summary.linked_skills =
                linked.map(|path| normalize(&skill.folder().join(path.rsplit("}/").next().unwrap_or(path)))).collect();
        }

        let is_manual = skill.field_text(DISABLE_MODEL_INVOCATION).and_then(meant_boolean) == Some(true);
        let length = |key| skill.field_text(key).map_or(0, |text| text.trim().chars().count());
        summary.description_length = length("description");
        if !is_manual && skill.field("paths").is_none() {
            summary.listed =
                summary.name.chars().count() + (summary.description_length + length("when_to_use")).min(MAX_LISTED);
        }
        let hiding = Targets::all().filter(|target| target.discovery.hidden_by.is_some());
        let deviation = |target| {
            Some((
                target,
                opt_out(skill, target).or_else(|| readers.contains(target).then(|| deviation(skill, target))?)?,
            ))
        };
        summary.deviations = with_routes(readers | hiding).iter().filter_map(deviation).collect();
        summary
    }

    pub(super) fn deviation(&self, target: Target) -> Option<&Deviation> {
        self.deviations.iter().find(|(affected, _)| *affected == target).map(|(_, deviation)| deviation)
    }

    /// The name under which `target` loads the skill, or `None` if it skips the skill.
    pub(crate) fn loaded_name(&self, target: Target) -> Option<String> {
        self.loads_in(target).then(|| self.name_in(target).to_owned())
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

fn opt_out(skill: &Document<'_>, target: Target) -> Option<Deviation> {
    let key = target.discovery.hidden_by.filter(|key| skill.field(key).is_some_and(yaml::Node::is_true))?;
    Some(Deviation::OptedOut(format!("`{key}` is true")))
}

fn deviation(skill: &Document<'_>, target: Target) -> Option<Deviation> {
    // The outcome covers only the skill's own targets, and takes its encoding to be valid.
    if (skill.source_error.is_some() || !skill.targets.contains(target))
        && let Err(why) = skill.reading(target)
    {
        return Some(Deviation::Skipped(skill.masked(why.to_string())));
    }
    let policy = target.discovery.reads_openai_yaml.then(|| skill.openai_yaml()).flatten();
    if policy.as_ref().is_some_and(|policy| policy.leaves_out_codex()) {
        return Some(Deviation::OptedOut("`policy.products` in `agents/openai.yaml` leaves Codex out".into()));
    }
    let outcome = skill.outcome().on(target.into());
    let mut name = None;
    for (_, effect) in outcome.iter() {
        match effect {
            Effect::Skips(why) => return Some(Deviation::Skipped(skill.masked(why.to_string()))),
            Effect::Name(read) => {
                name = Some(read.as_deref().unwrap_or(skill.folder_name()).chars().take(MAX_NAME).collect())
            }
            _ => {}
        }
    }
    let how = match policy {
        _ if outcome.iter().next().is_some() => {
            skill.masked(outcome.to_string()).trim().trim_end_matches('.').to_owned()
        }
        Some(policy) if policy.loses_manual_only() => {
            "`agents/openai.yaml` is ignored, so the model may run the skill".into()
        }
        _ => return None,
    };
    Some(Deviation::Misread { how, name })
}
