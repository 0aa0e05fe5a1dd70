//! New exceptions to the safety rules: a comment, a level in the config, or an entry in the baseline.

use std::collections::BTreeSet;
use std::path::Path;

use crate::config::{self, File};
use crate::finish::Baseline;
use crate::fs::Kind;
use crate::policy::Level;
use crate::report::{Change, ChangeKind};
use crate::repository::{Entry, Source, Tree};
use crate::rules;
use crate::skill::{Document, FileKind, Subject, is_markdown_name};
use crate::targets::Targets;
use crate::text::line_at;
use crate::text::words::code;
use crate::workspace::settings::Workspace;

/// What an exception does, in words, and what tells it from another that does the same.
type Exceptions = BTreeSet<(String, String)>;

pub(super) fn added<'p>(
    workspace: &Workspace,
    base: &Tree,
    head: &Tree,
    changed: impl Iterator<Item = &'p Path>,
) -> Vec<Change> {
    let mut changes = Vec::new();
    for file in changed {
        let after = exceptions(workspace, head, file);
        let before = if after.is_empty() { continue } else { exceptions(workspace, base, file) };
        let details: BTreeSet<_> = after.difference(&before).map(|(detail, _)| detail.clone()).collect();
        changes.extend(details.into_iter().map(|detail| Change {
            file: file.into(),
            kind: ChangeKind::Powers,
            routes: Vec::new(),
            detail,
        }));
    }
    changes
}

fn safety_rules() -> impl Iterator<Item = &'static str> {
    rules::all().filter(|rule| rule.is_about_safety() || rule.id == "merge-conflict").map(|rule| rule.id)
}

fn exceptions(workspace: &Workspace, tree: &Tree, file: &Path) -> Exceptions {
    if !tree.files().kind(file).is_ok_and(|kind| kind == Kind::File) {
        return Exceptions::new();
    }
    if file == workspace.baseline_file {
        let baseline = Baseline::read(tree.files(), file, &workspace.root).unwrap_or_default();
        let of_rule = |rule| {
            baseline.paths_of(rule).map(move |(path, key)| {
                (format!("the baseline now accepts `{rule}` in {}", code(path)), key.to_owned())
            })
        };
        return safety_rules().flat_map(of_rule).collect();
    }
    let source = Source::read_bundled(tree.files(), file).ok().flatten().unwrap_or_default();
    if file.ends_with(config::FILE_NAME) { in_config(&source.text) } else { in_comments(tree, file, &source) }
}

fn in_config(text: &str) -> Exceptions {
    let config = File::parse(text).unwrap_or_default();
    let overrides = config
        .overrides
        .iter()
        .flat_map(|it| it.paths.iter().map(move |path| (format!(" for {}", code(path.0.glob())), &it.rules)));
    let mut exceptions = Exceptions::new();
    for (place, levels) in overrides.chain([(String::new(), &config.rules)]) {
        for (rule, level) in
            levels.iter().filter(|&(rule, &level)| level != Level::Error && safety_rules().any(|id| id == rule.0))
        {
            let what = if *level == Level::Off { "off" } else { "only a warning" };
            exceptions.insert((format!("`{}` is now {what}{place}", rule.0), String::new()));
        }
    }
    exceptions
}

fn in_comments(tree: &Tree, file: &Path, source: &Source) -> Exceptions {
    if !source.text.contains("skillcomb:") {
        return Exceptions::new();
    }
    let location = tree.locate(file, Entry::Other);
    let kind = if file.to_str().is_some_and(is_markdown_name) { FileKind::Reference } else { FileKind::Bundled };
    let document = Document::new(source, Subject { kind, ..Subject::skill(&location, tree, Targets::NONE) });
    let comments = document
        .suppressions(|id| rules::find(id).is_ok())
        .into_iter()
        .filter(|it| safety_rules().any(|id| id == it.rule));
    comments
        .map(|it| {
            (
                format!("a comment now suppresses `{}`", it.rule),
                line_at(&source.text, it.span.start).text.trim().to_owned(),
            )
        })
        .collect()
}
