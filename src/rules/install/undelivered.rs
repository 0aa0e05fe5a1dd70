use foldhash::HashSet;

use crate::parse::shell;
use crate::repository::Lookup;
use crate::rules::model::*;
use crate::rules::references::speaks_of_another_file;
use crate::skill::{Reference, is_anchored, possible_destinations};
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "undelivered-file",
    level: DefaultLevel::Error,
    summary: "The skill needs a file that is here, and that a clone or an install will lack.",
    explanation: "Git leaves out a file that it ignores, and a symlink to an absolute path or out of the repository \
        leads nowhere on another machine. An install may lack submodules and files in Git LFS. \
        A plugin is installed without what is outside its folder. Codex installs a \
        plugin without its symlinks, and `npx skills` copies no file called `metadata.json`. It is an error \
        where the skill links to the file or runs it, and otherwise a warning.",
    basis: "What the real installers were seen to copy, and public reports of skills that worked for their author alone.",
    example: Example::tree("skills/demo/SKILL.md\nskills/demo/forms -> /srv/checkout/forms", "skills/demo/SKILL.md"),
    check: Check::Document(FileKind::PAGES, |file, context| {
        if file.is_shared_page() {
            return;
        }
        symlinks(file, context);
        ignored(file, context);
        super::uncloned::check(file, context);
        outside_plugin(file, context);
        dropped_by_name(file, context);
    }),
}];

fn symlinks(file: &Document<'_>, context: &mut LintContext<'_>) {
    const MAX_LOOKED_FOR: usize = 100;
    if file.kind != FileKind::Skill {
        return;
    }
    for (index, link) in file.bundle().symlinks.iter().enumerate() {
        let found = if index < MAX_LOOKED_FOR { file.body().find(&link.name) } else { None };
        let named = found.map(|at| Span::at(file.body_start + at, link.name.len()));
        let codex = file.plugin().and_then(|plugin| (plugin.installers & file.targets).only(Target::Codex));
        let (message, targets) = match codex {
            _ if !link.resolves => (
                format!("A clone will not have {}: it is a symlink to something outside the clone.", code(&link.name)),
                Targets::NONE,
            ),
            Some(codex) if named.is_some() => {
                (format!("Codex installs the skill without {}: it copies no symlink.", code(&link.name)), codex)
            }
            _ => continue,
        };
        context.report(named.unwrap_or(file.frame.opener), || {
            Diagnostic::new(message, "Put a copy in its place, or remove it.")
                .on(targets)
                .warning_if(named.is_none())
                .about(&link.name)
        });
    }
}

fn ignored(file: &Document<'_>, context: &mut LintContext<'_>) {
    if file.bundle().ignored.is_empty() {
        return;
    }
    let ignored: HashSet<_> = file.bundle().ignored.iter().map(String::as_str).collect();
    let is_ignored = |reference: &Reference| {
        let is_below = |name: &str| name.match_indices('/').any(|(at, _)| ignored.contains(&name[..at]));
        file.bundled_at(&reference.path, reference.anchored).is_none()
            && file
                .names_for(&reference.path, reference.anchored)
                .any(|name| ignored.contains(&*name) || is_below(&name))
            && file.lookup(reference) == Lookup::Found
    };
    let mut needed: Vec<_> = links(file, &is_ignored).into_iter().map(|(span, link)| (span, link, true)).collect();
    // Other paths in the text are as often a run's output, or settings that each user writes.
    for mention in file.mentions() {
        let is_source = mention.path.ends_with(".md") || shell::interpreter_for(mention.path).is_some();
        let is_content =
            ["references/", "resources/", "assets/", "templates/"].iter().any(|it| mention.path.starts_with(it));
        let Some(anchored) = is_anchored(mention).filter(|_| is_source || is_content) else { continue };
        let reference = Reference { path: mention.path.to_owned(), anchored };
        if !mention.path.starts_with('.') && is_ignored(&reference) && !speaks_of_another_file(file, mention.span) {
            needed.push((mention.span, reference, file.call(mention).is_some_and(|call| call.interpreter.is_some())));
        }
    }
    let mut reported = HashSet::default();
    for (span, reference, is_certain) in needed {
        if reported.insert(reference.path.trim_start_matches("./").to_owned()) {
            context.report(span, || {
                let message = format!("A clone will not have {}: git ignores it.", code(&reference.path));
                Diagnostic::new(message, "Change the .gitignore, or add the file with `git add --force`.")
                    .warning_if(!is_certain)
                    .about(&reference.path)
            });
        }
    }
}

fn outside_plugin(file: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(targets) = file.plugin().map(|plugin| plugin.installers & file.targets).filter(|it| !it.is_empty()) else {
        return;
    };
    let leaves = |reference: &Reference| {
        // A link to another skill names it, and an agent that has both finds it by that name.
        reference.path.contains("../")
            && !reference.path.ends_with("/SKILL.md")
            && file.lookup(reference) == Lookup::Found
            && file.plugin().is_some_and(|plugin| !file.target(reference).starts_with(&plugin.root))
    };
    if memchr::memmem::find(file.body().as_bytes(), b"../").is_none() {
        return;
    }
    let mut outside = links(file, &leaves);
    for mention in file.mentions().iter().filter(|mention| mention.path.starts_with("../")) {
        let is_missing = match mention.variable() {
            Some(crate::parse::mentions::PLUGIN_ROOT) => file.plugin().is_some(),
            _ => {
                is_anchored(mention).is_some_and(|anchored| leaves(&Reference { path: mention.path.into(), anchored }))
            }
        };
        if is_missing && mention.is_file() {
            outside.push((mention.span, Reference { path: mention.path.into(), anchored: false }));
        }
    }
    let mut reported = HashSet::default();
    for (span, Reference { path, .. }) in outside {
        if reported.insert(path.clone()) {
            context.report(span, || {
                let message = format!("An installed copy will not have {}: it is outside the plugin.", code(&path));
                Diagnostic::new(message, "Copy the file into the plugin, or link to it by its URL.")
                    .on(targets)
                    .warning_if(true)
                    .about(&path)
            });
        }
    }
}

fn dropped_by_name(file: &Document<'_>, context: &mut LintContext<'_>) {
    const NAME: &str = "metadata.json";
    let targets = file.targets & Target::NpxSkills.into();
    if targets.is_empty() || file.kind != FileKind::Skill {
        return;
    }
    for dropped in
        file.bundle().files.iter().filter(|other| other.name.ends_with(NAME) && other.file_name() == NAME).take(100)
    {
        let is_whole = |&(at, _): &(usize, &str)| file.body()[..at].ends_with(['`', '(', ' ']) || dropped.name != NAME;
        let Some((_, typed)) = file.body().match_indices(&dropped.name).find(is_whole) else { continue };
        if !speaks_of_another_file(file, file.span(typed)) {
            context.report(file.span(typed), || {
                let message = format!("`npx skills` installs a skill without {}.", code(&dropped.name));
                Diagnostic::new(message, "Give the file another name.")
                    .on(targets)
                    .warning_if(true)
                    .about(&dropped.name)
            });
        }
    }
}

/// The links that `is_wanted` picks. The Markdown is parsed only if there may be one.
pub(super) fn links(file: &Document<'_>, is_wanted: &dyn Fn(&Reference) -> bool) -> Vec<(Span, Reference)> {
    let wanted = |destination: &str| Reference::parse(destination).filter(is_wanted);
    if possible_destinations(file.body()).all(|typed| typed.is_some_and(|typed| wanted(typed).is_none())) {
        return Vec::new();
    }
    file.markdown().links.iter().filter_map(|link| Some((link.span, wanted(&link.destination)?))).collect()
}
