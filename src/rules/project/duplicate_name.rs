use std::collections::HashMap;
use std::path::Path;

use super::collection::collection;
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::{code, quoted};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "duplicate-name",
    level: DefaultLevel::Error,
    summary: "Two skills that one reader sees together have the same name.",
    explanation: "Gemini CLI, Copilot, OpenCode and `npx skills` keep only one of them. Where both stay listed, this is a \
        warning. Copies of a skill for several agents, translations, and skills of separate plugins are not reported.",
    basis: "What each real loader was seen to do with two skills of one name.",
    example: Example::tree(
        ".github/skills/demo/SKILL.md\n.github/skills/tidy/SKILL.md (name: demo)",
        ".github/skills/demo/SKILL.md\n.github/skills/tidy/SKILL.md",
    )
    .target("copilot"),
    check: Check::Project(check),
}];

fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let summaries = project.skills;
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::with_capacity(summaries.len());
    for (index, summary) in summaries.iter().enumerate() {
        by_name.entry(&summary.name).or_default().push(index);
    }
    let mut diagnostics = Vec::new();
    for namesakes in by_name.into_values().filter(|namesakes| namesakes.len() > 1) {
        let mut firsts = HashMap::new();
        for later in namesakes {
            let mut collision: Option<(usize, Targets)> = None;
            for (folder, reader, targets) in scopes(summaries[later]) {
                let first = *firsts.entry((folder.as_os_str(), reader)).or_insert(later);
                let is_mirror = reader.is_some()
                    && summaries[first].location.folder_name() == summaries[later].location.folder_name();
                let shared = targets & summaries[first].targets;
                if first != later
                    && !is_mirror
                    && !shared.is_empty()
                    && collision.is_none_or(|(other, _)| other == first)
                {
                    collision = Some((first, shared | collision.map_or(Targets::NONE, |(_, earlier)| earlier)));
                }
            }
            diagnostics.extend(collision.map(|(first, targets)| diagnostic(summaries, first, later, targets)));
        }
    }
    diagnostics
}

/// Where a skill meets others: in its collection, and in the project of each target that reads several folders.
fn scopes<'a>(summary: &'a SkillSummary) -> Vec<(&'a Path, Option<Target>, Targets)> {
    let mut scopes = Vec::new();
    for place in &summary.location.places {
        let readers = place.home.as_ref().map_or(Targets::NONE, |home| home.readers() & summary.targets);
        let folder = collection(&summary.location, place);
        scopes.push((folder, None, if readers.is_empty() { summary.targets } else { readers }));
        scopes.extend(
            readers.iter().filter_map(|reader| Some((folder.parent()?.parent()?, Some(reader), reader.into()))),
        );
    }
    scopes
}

fn diagnostic(summaries: &[&SkillSummary], first: usize, later: usize, targets: Targets) -> Diagnostic {
    let (shown, other) = if summaries[first].changed && !summaries[later].changed {
        (first, &summaries[later])
    } else {
        (later, &summaries[first])
    };
    let dropping = targets.filter(|target| !target.discovery.keeps_namesakes);
    let effect = match dropping.is_empty() {
        true => "Both load, and cannot be told apart".to_owned(),
        false => format!("{} only one of the two", dropping.doing("keep")),
    };
    let path = relative(&other.location.file, &other.location.root);
    let message = format!("The name {} is also that of {}. {effect}.", quoted(&other.name), code(&path));
    let diagnostic = Diagnostic::new(message, "Rename one of them, and its folder.").on(if dropping.is_empty() {
        targets
    } else {
        dropping
    });
    let related =
        Some(Related { label: "the other skill", file: other.location.file.clone(), region: other.name_region });
    Diagnostic {
        related,
        filed_under: Some(summaries[later].location.file.clone()),
        ..diagnostic.warning_if(dropping.is_empty()).about(&other.name)
    }
    .at(&summaries[shown].location.file, summaries[shown].name_span)
}
