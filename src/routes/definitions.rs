//! What the text of subagents and commands does to a route: clashes of names, and a configuration that is rejected.

use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::installers::{Fault, Part, PartKind, Problem, Route, Scope};
use crate::skill::Document;
use crate::targets::{Target, Targets};
use crate::text::{Span, digest};

/// The agents that know a subagent by its `name`. Copilot goes by the file.
const KEYED_BY_NAME: Targets = Targets::of(&[Target::ClaudeCode, Target::Gemini, Target::OpenCode]);

/// The little that is kept of a subagent or a command once its text is dropped.
pub(crate) struct DefinitionSummary {
    name: Option<String>,
    name_span: Span,
    /// Equal for two files with the same text.
    digest: u64,
    /// Those of its targets that refuse it.
    refusing: Targets,
}

impl DefinitionSummary {
    pub(crate) fn new(file: &Document<'_>) -> Self {
        Self {
            name: file.field_text("name").map(str::to_owned),
            name_span: file.name_span(),
            digest: digest((), file.text.strip_suffix('\n').unwrap_or(file.text)),
            refusing: (file.targets & KEYED_BY_NAME).filter(|target| file.reading(target).is_err()),
        }
    }
}

pub(crate) type Summaries<'s> = HashMap<&'s Path, &'s DefinitionSummary>;

/// A route that another analysis has lent has these faults already.
pub(crate) fn add_definition_faults(routes: &mut [Arc<Route>], summaries: &Summaries<'_>) {
    for route in routes.iter_mut().filter_map(Arc::get_mut).filter(|route| KEYED_BY_NAME.contains(route.target)) {
        for fault in name_clashes(route, summaries) {
            route.add_fault(fault, Scope::Part);
        }
        if route.target == Target::OpenCode {
            reject_configuration(route, summaries);
        }
    }
}

/// The subagents that share a name with another one. The agent keeps one of them, so neither is sure to arrive.
pub(crate) fn clashing_subagents(route: &Route, summaries: &Summaries<'_>) -> HashSet<Arc<Path>> {
    let both_files = |fault: Fault| match fault.problem {
        Problem::SameSubagentName { other, is_copy: false, .. } => Some([fault.file, other]),
        _ => None,
    };
    match KEYED_BY_NAME.contains(route.target) {
        true => name_clashes(route, summaries).into_iter().filter_map(both_files).flatten().collect(),
        false => HashSet::default(),
    }
}

fn name_clashes(route: &Route, summaries: &Summaries<'_>) -> Vec<Fault> {
    let (mut firsts, mut faults) = (HashMap::default(), Vec::new());
    let mut parts = route.all_parts();
    parts.retain(|(_, part)| part.kind == PartKind::Subagent && part.blocked_by.is_empty());
    parts.sort_by_key(|&(_, part)| &part.file);
    for (plugin, part) in parts {
        let Some(summary) = summaries.get(&*part.file).filter(|it| !it.refusing.contains(route.target)) else {
            continue;
        };
        let name = loaded_name(part, summary, plugin.is_some());
        match firsts.entry((plugin, name.clone())) {
            Entry::Vacant(free) => _ = free.insert((part, summary)),
            Entry::Occupied(taken) if taken.get().0.file != part.file => {
                let (other, is_copy) = (taken.get().0.file.clone(), taken.get().1.digest == summary.digest);
                let problem = Problem::SameSubagentName { name, other, is_copy };
                faults.push(problem.at(&part.file, summary.name_span));
            }
            Entry::Occupied(_) => {}
        }
    }
    faults
}

/// Without a `name`, a subagent has its file's. In a plugin, its subfolder comes before that.
fn loaded_name(part: &Part, summary: &DefinitionSummary, is_in_plugin: bool) -> String {
    match (&summary.name, part.name.rsplit_once('/')) {
        (Some(name), Some((subfolder, _))) if is_in_plugin => format!("{subfolder}/{name}"),
        (Some(name), _) => name.clone(),
        (None, _) => part.name.clone(),
    }
}

/// OpenCode reads subagents and commands into its configuration. If it refuses one, it does not start, and lists no skill.
fn reject_configuration(route: &mut Route, summaries: &Summaries<'_>) {
    let is_refused = |part: &&Part| summaries.get(&*part.file).is_some_and(|it| it.refusing.contains(route.target));
    let Some(file) = route.parts.iter().find(is_refused).map(|part| part.file.clone()) else { return };
    let fault = route.add_blocker(Problem::RejectsConfiguration.at(&file, Span::default()));
    route.found.iter_mut().for_each(|skill| skill.blocked_by.push(fault));
    route.parts.iter_mut().for_each(|part| part.blocked_by.push(fault));
}
