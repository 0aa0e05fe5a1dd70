//! The words for each fault, and its fix.

use std::path::Path;

use super::configs;
use super::keys::{describe_command, missing_key, refused_value};
use super::sentence::{Wording, say};
use super::{gone, versions};
use crate::installers::{EntryPoint, Fault, PathFault, Problem, Route};
use crate::parse::json::Json;
use crate::repository::{LOCK_FILE, MAX_MANIFEST_MEBIBYTES, Manifest, SKILL_FILE, SourceError, Tree};
use crate::text::paths::relative;
use crate::text::words::{code, list, list_first, quoted};
use crate::text::{Edit, Span};

/// Why a route does not reach a skill at all.
pub(crate) fn why_out_of_reach(route: &Route) -> String {
    match &route.entry_point {
        EntryPoint::Missing(path) => format!("there is no {}", code(path)),
        EntryPoint::ProjectFolders => {
            format!("it is not in {}", list(route.target.discovery.project.iter().map(|root| code(root.folder)), "or"))
        }
        EntryPoint::Marketplace(manifest) => {
            format!("no plugin in {} delivers it", code(&relative(&manifest.file, &route.root.folder)))
        }
        EntryPoint::Plugin | EntryPoint::Clone => "it is not among the skills of the plugin at the root".into(),
        EntryPoint::Extension(_) => "it is not in `skills/`".into(),
        EntryPoint::Scan => "it is in none of the folders that are searched".into(),
    }
}

/// Paths are shown from `root`.
pub(crate) fn describe(tree: &Tree, root: &Path, fault: &Fault) -> Wording {
    use Problem::*;
    let (file, span) = (&*fault.file, fault.span.unwrap_or_default());
    let show = |path: &Path| code(&relative(path, root));
    let manifest = || tree.read_manifest(file);
    let value = || manifest().value_at(span).and_then(Json::as_str).unwrap_or_default().to_owned();
    let key = || code(manifest().source.text.as_str()[span].trim_matches('"'));
    let skill = |seen_as: &Path| {
        if file.parent() == Some(seen_as) { "this skill".to_owned() } else { show(&seen_as.join(SKILL_FILE)) }
    };
    const COPY_THERE: &str = "Move or copy the skills there.";
    const ADD_TO_SKILLS: &str = "Move each that is meant to be installed into `skills/`.";
    match &fault.problem {
        ByteOrderMark => say("the file starts with a byte order mark", "Save it as UTF-8 without one.").fix(
            "Remove the byte order mark",
            true,
            [Edit::delete(span)],
        ),
        NotJson => not_json(&manifest()),
        MissingKey(key) => missing_key(&manifest(), span, key),
        RefusedValue(key) => refused_value(&manifest(), span, key),
        UnknownKey { meant: Some(meant) } => say(
            format!("the key {} is not allowed here", key()),
            format!("Did you mean `{meant}`?"),
        )
        .fix("Correct the key", false, [Edit::replace(span, format!("\"{meant}\""))]),
        UnknownKey { meant: None } => say(format!("the key {} is not allowed here", key()), "Remove it."),
        RefusedName(demand) => say(format!("the name {} {demand}", key()), "Rename it."),
        NotObject(what) => say(format!("{what} must be an object"), "Put its keys between `{` and `}`."),
        ForeignSource => say(
            "it does not install from this kind of `source`",
            "Claude Code, Codex and Copilot all take a `url` or a `git-subdir` source.",
        ),
        ForeignDependency(name) => say(
            format!("it depends on a plugin of another marketplace, {}", quoted(name)),
            "List that marketplace under `allowCrossMarketplaceDependenciesOn` in this one, or remove the dependency.",
        ),
        Config(_, problem) => {
            configs::describe(&manifest(), span, problem, |inner| describe(tree, root, &inner.clone().at(file, span)))
        }
        TomlCommand(fault) => describe_command(fault, span),
        RepeatedKey(key) => say(format!("`{key}` is there twice"), "Remove one of them."),
        ReservedName => say(
            format!("the name {} is reserved", quoted(&value())),
            "Choose one that starts with your own or your team's name.",
        ),
        EntryNotObject => say("an entry must be an object", "Give it a `name` and a `source`."),
        RepeatedEntry => {
            say(format!("an earlier entry is called {} too", quoted(&value())), "Rename or remove one of them.")
        }
        UnknownSource => say(
            "this form of `source` is not understood",
            "Write a path such as `\"./plugins/NAME\"`, or a `github`, `url` or `git-subdir` source.",
        ),
        BareEntry => say(
            "the plugin has no `plugin.json`, and its entry has nothing to stand in for one",
            "Add a `description` to the entry, or a manifest to the plugin.",
        ),
        NameDiffers { manifest, name } => say(
            format!("the entry's name differs from {}, the one in {}", quoted(name), show(manifest)),
            "Use one name in both files.",
        ),
        NameImplied { implied, wanted } => say(
            format!("with no `name`, the plugin is called {}, and its entry is not", quoted(implied)),
            format!("Add {}.", code(&format!("\"name\": \"{wanted}\""))),
        ),
        StrictConflict { key, manifest } => say(
            format!("with `\"strict\": false`, the entry's `{key}` conflicts with {}", show(manifest)),
            format!("Remove `strict`, or the entry's `{key}`."),
        ),
        MissingDependency(name) => say(
            format!("it depends on {}, which the marketplace does not list", quoted(name)),
            "Add an entry for it, or remove the dependency.",
        ),
        SkillsNotPaths => say("`skills` must be a path or a list of paths", "Correct the value, or remove the key."),
        VersionDiffers { manifest, version, .. } => {
            let problem = format!(
                "users are shown one version and get another: it is {} here, and {} in {}",
                quoted(&value()),
                quoted(version),
                show(manifest)
            );
            let (help, fix) = versions::remedy(tree, fault);
            Wording { fix, ..say(problem, help) }
        }
        BadPath { fault, meant, is_source, .. } => {
            let is_missing = *fault == PathFault::Missing && !value().contains('$');
            match is_missing.then(|| gone::removal(&manifest(), span, meant.as_deref(), *is_source)).flatten() {
                Some(fix) => {
                    let what = if *is_source { "the entry" } else { "this item" };
                    let help = format!("If it has moved, write its new path. If it is gone, remove {what}.");
                    Wording { fix: Some(fix), ..say(format!("{} does not exist", code(&value())), help) }
                }
                None => bad_path(*fault, &value(), span, meant.as_deref(), *is_source),
            }
        }
        PluginRoot { is_joined, meant } => say(
            match is_joined {
                true => {
                    format!("`pluginRoot` is put before each `source`, so the plugin in {} is not found", code(meant))
                }
                false => format!(
                    "`pluginRoot` is ignored for such a `source`, so the plugin in {} is not found",
                    code(meant)
                ),
            },
            format!("Remove `pluginRoot`, and write each `source` in full, such as {}.", code(meant)),
        ),

        ListsRoot => say("a plugin's root is not searched for skills", "Move the skills into `skills/`."),
        ListReplacesFolder { is_deliberate } => {
            say("`skills` takes the place of the `skills/` folder, and does not add to it", "Add `\"./skills\"` to it.")
                .deliberate_if(*is_deliberate)
        }
        ListUnderStandard => {
            say("under the Agent Plugins schema, `skills` is not read", "Keep every skill directly in `skills/`.")
        }
        ListReplacedByEntry => {
            say("the entry's `skills` takes the place of this one", "List the skills in one of the two.")
        }
        EntryListIgnored => say(
            "`skills` in a marketplace entry is ignored",
            "List the skills in the plugin's `plugin.json`, or keep them in its `skills/`.",
        ),
        LeftOffList => say("`skills` does not list them", "Add each skill that is meant to be installed."),

        GitIgnored { seen_as } => say(
            format!("git ignores {}, so a clone does not have it", show(&seen_as.join(SKILL_FILE))),
            "Change `.gitignore`, or add the file with `git add --force`.",
        ),
        LinkAsText => say(
            "this symlink to a folder was checked out, or committed, as a text file",
            "Check out with `git config core.symlinks true`, which on Windows needs Developer Mode, or copy the folder here.",
        ),
        LinkToNowhere { is_deliberate } => say(
            "in a clone, this symlink leads nowhere",
            "Remove it, or give it a relative path to something in the repository.",
        )
        .deliberate_if(*is_deliberate),
        LinkToAncestor => {
            say("this symlink leads to a folder above itself, so copying the plugin has no end", "Remove the symlink.")
        }
        LinkedFolders => say(
            format!("the skills in {} are reached through symlinks, which are not followed", show(file)),
            COPY_THERE,
        ),
        LinksLeaveFolder => say(format!("the skills in {} are symlinks to folders outside it", show(file)), COPY_THERE),
        LinkedFile { seen_as } => say(
            format!("{} is a symlink to this file", show(&seen_as.join(SKILL_FILE))),
            "Copy the file there or, in a project, make the skill's whole folder the symlink.",
        ),
        DirectlyInFolder { seen_as } => {
            say(format!("{} is directly in the skills folder", skill(seen_as)), "Move it into a folder of its own.")
        }
        HidesSkills => say(
            "this SKILL.md makes its whole folder one skill, and hides the skills below it",
            "Move it into a folder of its own beside them, or give the file another name.",
        ),
        Nested { seen_as, outer } => say(
            format!(
                "{} is inside the skill {}",
                skill(seen_as),
                code(&outer.file_name().unwrap_or_default().to_string_lossy())
            ),
            "Move it beside the outer skill. If it is only reference material, give the file another name.",
        ),
        TooDeep { seen_as: Some(seen_as), .. } => say(
            format!("{} is too deep, in a category folder", skill(seen_as)),
            "Move its folder directly into the skills folder, or add a symlink there.",
        ),
        TooDeep { seen_as: None, depth, is_draft, takes_list } => {
            let levels = if *depth == 1 { "one folder".to_owned() } else { format!("{depth} folders") };
            let or_list =
                if *takes_list { ", or list the category folders under `skills` in `plugin.json`" } else { "" };
            say(
                format!("skills are looked for only {levels} below {}", show(file)),
                format!("Move each directly into that folder{or_list}."),
            )
            .deliberate_if(*is_draft)
        }
        DotFolder { seen_as, is_draft } => {
            let problem =
                seen_as.as_ref().map_or(format!("hidden folders in {} are not searched", show(file)), |path| {
                    format!("{} is in a hidden folder", skill(path))
                });
            say(problem, "Rename the folder without the dot.").deliberate_if(*is_draft)
        }
        Pruned { name, is_draft } => {
            say(format!("no skill is looked for below a folder called {}", code(name)), "Rename that folder.")
                .deliberate_if(*is_draft)
        }
        TooMany { limit } => say(
            format!("by default, only the first {limit} skills in {} are read", show(file)),
            "Split the collection, or tell its users to raise the agent's limit.",
        ),
        CommandHides { skill } => say(
            format!("this command takes the place of the skill {}", show(skill)),
            "Delete the command, since a skill is a slash command already, or rename one of them.",
        ),
        InSubmodule { folder, is_declared: true } => say(
            format!("{} is a submodule, which the install does not fetch", show(folder)),
            "Commit its files instead, for example with `git subtree`, or give a plugin's entry a remote `source`.",
        ),
        InSubmodule { folder, is_declared: false } => say(
            format!("{} is a git repository of its own, so a clone has it empty", show(folder)),
            "Move its `.git` away, run `git rm --cached` on the folder, and add its files.",
        ),
        InLfs => say(
            "`.gitattributes` puts SKILL.md in Git LFS, so an install can get a pointer in place of its text",
            "Change the pattern, and run `git add --renormalize .`.",
        ),
        SubagentPassedOver { is_link: true } => say("a subagent that is a symlink is not read", "Copy the file here."),
        SubagentPassedOver { is_link: false } => {
            say("subagents in a subfolder are not read", "Move each directly into the `agents` folder.")
        }
        SameSubagentName { name, other, is_copy } => {
            say(format!("the name {} is also that of {}", quoted(name), show(other)), "Rename or remove one of them.")
                .deliberate_if(*is_copy)
        }
        RejectsConfiguration => say("the whole configuration is rejected for a value in this file", ""),
        InLockFile => say(format!("`{LOCK_FILE}` lists it as installed from elsewhere"), ""),
        NoMarketplace { path } => say(
            "no marketplace lists this plugin, and it cannot be installed without one",
            format!("Add `{path}`, unless another repository's lists it."),
        ),

        Misnamed { is_draft } => {
            let name = code(&file.file_name().unwrap_or_default().to_string_lossy());
            say(format!("this file is called {name}, and only `SKILL.md` is looked for"), "Rename it to `SKILL.md`.")
                .deliberate_if(*is_draft)
        }
        NoSkillFile { folder } => say(
            format!("{} has the files of a skill, but no `SKILL.md`", show(folder)),
            "Add its `SKILL.md`, or remove the folder.",
        )
        .deliberate_if(true),
        PluginIsSkill => {
            say("a SKILL.md at a plugin's root is not read", "Keep each skill in `skills/NAME/` inside its plugin.")
        }
        EmptyPlugin { root } => say(
            format!("the skills of the plugin in {} are not in its `skills/` folder", show(root)),
            "Move each to `skills/NAME/SKILL.md` in the plugin.",
        ),
        MisplacedSkills { folder } => say(
            format!("{} is not searched for skills", show(folder)),
            "Move them into the `skills/` at the plugin's root.",
        ),
        SkillsOutside { root } => {
            say(format!("the plugin in {} has skills outside the folders that are searched", show(root)), ADD_TO_SKILLS)
        }
        UnlistedPlugins(folders) => say(
            format!(
                "no entry lists the plugin{} in {}",
                if folders.len() == 1 { "" } else { "s" },
                list_first(folders.iter().map(|it| code(it)), 100)
            ),
            "Add an entry for each plugin that is meant to be installed.",
        ),
        NotInMarketplace => {
            say("no plugin in this marketplace lists them", "Add each that is meant to be installed to a plugin.")
        }
        NotInExtension => {
            say("an extension has only the skills in the `skills/` beside this file", "Move or copy them there.")
        }
        NotSearched => say(
            "their folder is not among the usual ones, and a plugin's own `plugin.json` is not read",
            "Keep them directly in a top-level `skills/`, or in the `skills/` of a plugin that `.claude-plugin/marketplace.json` lists.",
        ),
        MostUnreached => say(
            "most of the repository's skills are where no agent or installer looks",
            "Move them below a top-level `skills/`, or list them in a `.claude-plugin/marketplace.json`.",
        ),
        MisplacedManifest { meant } => {
            say(format!("it reads `{meant}`, and no other file in its place"), format!("Move this file to `{meant}`."))
        }
    }
}

fn not_json(manifest: &Manifest) -> Wording {
    let Some(document) = &manifest.document else {
        return match manifest.source.source_error {
            Some(SourceError::NotUtf8 { .. }) => say("the file is not UTF-8", "Save it as UTF-8."),
            _ => say(
                format!(
                    "the file cannot be read, or is over {MAX_MANIFEST_MEBIBYTES} MiB, so what it ships is not known"
                ),
                "Make it a readable file below that size.",
            ),
        };
    };
    let Some(error) = &document.error else {
        return say("the file is not a JSON object", "Put its keys between `{` and `}`.");
    };
    let problem = format!("this is not valid JSON, since {}", error.what);
    match error.trailing_commas.as_slice() {
        [] => say(problem, "Correct the syntax."),
        commas => say(problem, "Remove the comma.").fix(
            "Remove the trailing comma",
            true,
            commas.iter().copied().map(Edit::delete),
        ),
    }
}

/// `meant` is the path that `text` most likely stands for.
fn bad_path(fault: PathFault, text: &str, span: Span, meant: Option<&str>, is_source: bool) -> Wording {
    let owner = if is_source { "marketplace" } else { "plugin" };
    let problem = |what: &str| format!("{} {what}", code(text));
    let write = |path: &str| format!("Write {}.", code(path));
    let replace = |path: &str| [Edit::replace(span, serde_json::Value::from(path).to_string())];
    let from_variable = text.split_once("PLUGIN_ROOT}/").map(|(_, rest)| format!("./{}", rest.trim_end_matches('/')));
    match (fault, meant) {
        (PathFault::NoDot, _) => say(problem("does not start with `./`"), write(&format!("./{text}"))).fix(
            "Add `./`",
            true,
            [Edit::insert(span.start + 1, "./")],
        ),
        (PathFault::Untidy, meant) => {
            let meant = meant.unwrap_or("./");
            say(problem("has a `/` or a `.` too many"), write(meant)).fix("Tidy the path", true, replace(meant))
        }
        (PathFault::ParentStep, meant) => {
            say(problem("may not have a `..` in it"), meant.map_or("Remove it.".into(), write))
        }
        (PathFault::IsFile, Some(folder)) => {
            let folder = if is_source {
                folder
            } else {
                &format!("./{}", text.trim_end_matches(SKILL_FILE).trim_start_matches("./").trim_end_matches('/'))
            };
            say(problem("is a file, where a folder is wanted"), write(folder)).fix(
                "Name the folder",
                true,
                replace(folder),
            )
        }
        (PathFault::IsFile, None) => say(problem("is a file, where a folder is wanted"), "Name a folder."),
        (PathFault::IsFolder, _) => say(problem("is a folder, where a file is wanted"), "Name the `.json` file in it."),
        (PathFault::GitIgnored, _) => say(
            problem("is ignored by git, so a clone does not have it"),
            "Change `.gitignore`, or add it with `git add --force`.",
        ),
        (PathFault::Leaves, None) => say(
            problem(&format!("leads out of the {owner}")),
            format!("Move or copy it into the {owner}, which is all that an install takes."),
        ),
        (_, Some(meant)) if from_variable.as_deref() == Some(meant) => say(
            problem("has a variable in it, and none is expanded here"),
            write(meant),
        )
        .fix("Start the path with `./`", true, replace(meant)),
        (PathFault::Leaves | PathFault::Pattern | PathFault::Missing, meant) => {
            let what = match fault {
                PathFault::Leaves => format!("leads out of the {owner}"),
                PathFault::Pattern => "is a pattern, and none is expanded".into(),
                _ => "does not exist".into(),
            };
            match meant {
                Some(meant) => say(problem(&what), format!("Did you mean {}?", code(meant))).fix(
                    "Correct the path",
                    false,
                    replace(meant),
                ),
                None => say(problem(&what), format!("Write a path from the {owner}'s root, or remove it.")),
            }
        }
    }
}
