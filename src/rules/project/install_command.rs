//! Install commands in the README that fail when a user types them.

use foldhash::{HashMap, HashSet};

use crate::installers::{EntryPoint, Problem, RouteKind};
use crate::parse::install_commands::{Action, Program, is_literal_name};
use crate::parse::json::Json;
use crate::repository::Manifest;
use crate::routes::{Instruction, Readme, Resolved, Subject};
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::spelling::nearest;
use crate::text::words::{code, list_first};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "install-command",
    level: DefaultLevel::Error,
    summary: "An install command in the README names something that the repository does not offer.",
    explanation: "After the `@` of `/plugin install` comes the marketplace's `name`, which need not be the repository's. \
        `marketplace add` needs a marketplace file, and `npx skills add --skill` goes by a skill's `name`, not its folder. \
        Commands about other repositories or branches, and placeholders, are left alone. Where the checkout does not \
        show that a command is about this repository, it is at most a warning.",
    basis: "Public reports of such commands, which were then put to the real installers.",
    example: Example::tree(
        ".claude-plugin/marketplace.json = {\"name\": \"shelf\", \"owner\": {\"name\": \"Docs\"}, \"plugins\": \
         [{\"name\": \"notes\", \"source\": \"./\"}]}\nskills/demo/SKILL.md\nREADME.md = `/plugin install note@shelf`",
        ".claude-plugin/marketplace.json = {\"name\": \"shelf\", \"owner\": {\"name\": \"Docs\"}, \"plugins\": \
         [{\"name\": \"notes\", \"source\": \"./\"}]}\nskills/demo/SKILL.md\nREADME.md = `/plugin install notes@shelf`",
    )
    .target("claude-code"),
    check: Check::Project(check),
}];

const NAMES_SHOWN: usize = 5;
/// Looking for a likely name takes as long as there are names, so it is done for this many findings of a route.
const MAX_SUGGESTIONS: usize = 50;

fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for readme in project.routes.installs.readmes.iter().filter(|readme| project.is_scanned(&readme.file)) {
        let is_selected = |target| project.named_targets.is_empty() || project.named_targets.contains(target);
        let routes = project.routes.all().filter(|it| it.kind == RouteKind::Install && it.root.folder == readme.root);
        let marketplaces: Vec<_> = routes.clone().filter_map(Marketplace::of).collect();
        for route in routes.filter(|route| route.root.is_main && is_selected(route.target)) {
            let mut review = Review { readme, route, diagnostics: Vec::new() };
            review.check_entry_point();
            review.check_plugins(&marketplaces);
            review.check_skills();
            diagnostics.append(&mut review.diagnostics);
        }
    }
    diagnostics
}

/// The names that one agent's marketplace offers.
struct Marketplace<'r> {
    target: Target,
    manifest: &'r Manifest,
    name: &'r str,
    plugins: Vec<&'r str>,
}

impl<'r> Marketplace<'r> {
    /// `None` too for a marketplace that is past reading, which has a finding of its own.
    fn of(route: Resolved<'r>) -> Option<Self> {
        let EntryPoint::Marketplace(manifest) = &route.route().entry_point else { return None };
        let entries = manifest.get("plugins").and_then(Json::as_list)?;
        let mut plugins: Vec<_> = entries.iter().filter_map(|entry| entry.text("name")).collect();
        plugins.sort_unstable();
        Some(Self { target: route.target, manifest, name: manifest.text("name")?, plugins })
    }

    fn lists(&self, plugin: &str) -> bool {
        self.plugins.binary_search(&plugin).is_ok()
    }
}

/// One `plugin install PLUGIN@MARKETPLACE`.
struct PluginInstall<'r> {
    plugin: &'r str,
    /// Empty if the command names none.
    marketplace: &'r str,
    is_slash: bool,
    /// The last `marketplace add` before it, unless that is about another repository.
    addition: Option<&'r Instruction>,
    /// Whether it is the first install after that addition.
    is_first: bool,
    /// Whether it names the same marketplace as that first one.
    follows_addition: bool,
}

impl PluginInstall<'_> {
    /// Whether it means `ours`, although it names another marketplace.
    fn is_meant_for(&self, ours: &Marketplace<'_>, adds_others: bool) -> bool {
        let Some(addition) = self.addition.filter(|_| !is_built_in(self.marketplace)) else { return false };
        let is_from_address = addition.address.as_deref().is_some_and(|it| is_made_from(self.marketplace, it));
        let installs_our_plugin = self.follows_addition && ours.lists(self.plugin);
        match (addition.subject, is_from_address) {
            (Subject::This, true) => self.follows_addition || !adds_others,
            (Subject::This, false) => installs_our_plugin && is_literal_name(self.marketplace),
            _ => installs_our_plugin && is_from_address,
        }
    }
}

/// Holds the commands for one agent to its route.
struct Review<'r> {
    readme: &'r Readme,
    route: Resolved<'r>,
    diagnostics: Vec<Diagnostic>,
}

impl<'r> Review<'r> {
    fn instructions(&self) -> impl Iterator<Item = &'r Instruction> + use<'r> {
        let target = self.route.target;
        self.readme.instructions.iter().filter(move |instruction| instruction.target == target)
    }

    fn text(&self, span: Span) -> &'r str {
        &self.readme.text.as_str()[span]
    }

    /// `instead` is what was most likely meant at `span`.
    fn report(&mut self, span: Span, problem: &str, help: String, instead: Option<&str>, is_certain: bool) {
        let message = format!("{} to run this command: {problem}.", Targets::from(self.route.target).doing("fail"));
        let is_one_word = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c));
        let replace = |name| Fix::unsafe_edits("Correct the name", [Edit::replace(span, name)]);
        let diagnostic = Diagnostic::new(message, help).on(self.route.target).warning_if(!is_certain);
        let diagnostic = diagnostic.fix(instead.filter(is_one_word).map(replace)).about(self.text(span));
        self.diagnostics.push(diagnostic.at(&self.readme.file, span));
    }

    /// Reports a `name` that is not among those `offered`.
    fn report_unknown(&mut self, name: Span, problem: &str, offered: &[&str], is_certain: bool) {
        let may_suggest = self.diagnostics.len() < MAX_SUGGESTIONS;
        let help = match may_suggest.then(|| nearest(self.text(name), offered.iter().copied())).flatten() {
            Some(near) => format!("Did you mean {}?", code(near)),
            None if offered.is_empty() => "Remove the command.".to_owned(),
            None => {
                let names = list_first(offered.iter().map(|name| code(name)), NAMES_SHOWN);
                format!("Correct or remove the command. The repository offers {names}.")
            }
        };
        self.report(name, problem, help, None, is_certain);
    }

    /// Reports the first command that needs a manifest which the repository lacks.
    fn check_entry_point(&mut self) {
        let route = self.route.route();
        // That fault is shown on the plugin's manifest.
        if route.faults.iter().any(|fault| matches!(fault.problem, Problem::NoMarketplace { .. })) {
            return;
        }
        let lacking = |instruction: &Instruction| match (instruction.command.action, &route.entry_point) {
            (_, EntryPoint::Marketplace(_)) | (Action::AddSkills, _) => None,
            (Action::AddMarketplace, _) if route.target == Target::Codex => Some(".agents/plugins/marketplace.json"),
            (Action::AddMarketplace, _) => Some(".claude-plugin/marketplace.json"),
            (Action::InstallPlugin, _) if route.target != Target::Copilot => None,
            (_, EntryPoint::Missing(path)) => Some(*path),
            _ => None,
        };
        let mut own = self.instructions().filter(|instruction| instruction.subject == Subject::This);
        let Some((command, path)) = own.find_map(|it| Some((&it.command, lacking(it)?))) else { return };
        let help = format!("Run `skillcomb enable {}` to add it, or remove the command.", route.target.id);
        // Gemini CLI prefers the archive of a GitHub release, into which a build may put the manifest.
        let is_certain = command.action != Action::InstallExtension;
        self.report(command.argument, &format!("the repository has no {}", code(path)), help, None, is_certain);
    }

    /// Each `plugin install`, with what comes before it.
    fn plugin_installs(&self) -> Vec<PluginInstall<'r>> {
        let (mut installs, mut addition, mut first_named) = (Vec::new(), None, None);
        for instruction in self.instructions() {
            if instruction.command.action == Action::AddMarketplace {
                (addition, first_named) = (Some(instruction).filter(|it| it.subject != Subject::Other), None);
                continue;
            }
            let typed = self.text(instruction.command.argument);
            let (plugin, marketplace) = typed.split_once('@').unwrap_or((typed, ""));
            installs.push(PluginInstall {
                plugin,
                marketplace,
                is_slash: instruction.command.program == Program::Slash,
                addition,
                is_first: first_named.is_none(),
                follows_addition: *first_named.get_or_insert(marketplace) == marketplace,
            });
        }
        installs
    }

    fn check_plugins(&mut self, marketplaces: &[Marketplace<'_>]) {
        let of = |target| marketplaces.iter().find(|marketplace| marketplace.target == target);
        let Some(ours) = of(self.route.target) else { return };
        let (text, file) = (&self.readme.text, code(&relative(&ours.manifest.file, &self.readme.root)));
        let adds = |subject| {
            self.instructions().any(|it| it.command.action == Action::AddMarketplace && it.subject == subject)
        };
        let (adds_this, adds_others) = (adds(Subject::This), adds(Subject::Other));
        let sample_names = names_in_sample_manifests(text);

        for install in self.plugin_installs() {
            let PluginInstall { plugin, marketplace: named, .. } = install;
            // `/plugin` may be meant for either of the agents that have it.
            let suits = |it: &Marketplace<'_>| (named.is_empty() || it.name == named) && it.lists(plugin);
            if install.is_slash && of(Target::Copilot).is_some_and(suits) {
                continue;
            }
            let is_certain = install.addition.is_some_and(|it| it.subject == Subject::This);
            let is_unlisted = is_literal_name(plugin) && !ours.lists(plugin) && !sample_names.contains(plugin);
            let unlisted = format!("{file} lists no plugin {}", code(plugin));
            if named == ours.name {
                if is_unlisted && (adds_this || !adds_others) {
                    self.report_unknown(Span::of(text, plugin), &unlisted, &ours.plugins, is_certain);
                }
            } else if named.is_empty() {
                // The agent then looks in every marketplace that the user has.
                if is_unlisted && install.is_first && is_certain {
                    self.report_unknown(Span::of(text, plugin), &unlisted, &ours.plugins, false);
                }
            } else if install.is_meant_for(ours, adds_others) {
                let problem = format!("the marketplace in {file} is called {}, not {}", code(ours.name), code(named));
                let help = format!("Write {}.", code(&format!("{plugin}@{}", ours.name)));
                self.report(Span::of(text, named), &problem, help, Some(ours.name), is_certain);
            }
        }
    }

    fn check_skills(&mut self) {
        let route = self.route;
        let is_checkable = |it: &&Instruction| it.subject != Subject::Other && !it.command.skills.is_empty();
        let reached = || route.deliveries.keys().map(|&id| &route.skills[id]);
        // The name of a skill that was not read is not known.
        if !self.instructions().any(|it| is_checkable(&it)) || reached().any(|skill| skill.digest.is_none()) {
            return;
        }
        // A skill that the installer meets and then loses has a finding of its own.
        let names = reached().flat_map(|skill| [skill.name_in(route.target), &skill.name]);
        let known: HashSet<_> = names.map(str::to_lowercase).collect();
        let by_folder: HashMap<_, _> = reached().map(|skill| (skill.location.folder_name(), &skill.name)).collect();
        let all = route.skills.iter().filter(|skill| skill.location.root == route.root.boundary);
        let anywhere: HashMap<_, _> = all.map(|skill| (skill.name.to_lowercase(), skill)).collect();
        let offered: Vec<_> = reached().map(|skill| skill.name.as_str()).collect();

        for instruction in self.instructions().filter(is_checkable) {
            let is_certain = instruction.subject == Subject::This;
            for &span in &instruction.command.skills {
                let (typed, lower) = (self.text(span), self.text(span).to_lowercase());
                if !is_literal_name(typed) || known.contains(&lower) {
                    continue;
                }
                if let Some(name) = by_folder.get(typed) {
                    let problem = format!("{} is a folder, and the skill in it is called {}", code(typed), code(name));
                    self.report(span, &problem, format!("Write {}.", code(name)), Some(name), is_certain);
                } else if !is_certain || instruction.command.has_full_depth {
                    continue;
                } else if let Some(skill) = anywhere.get(&lower) {
                    let folder = code(&relative(skill.location.folder(), &self.readme.root));
                    let problem = format!("the skill is in {folder}, which is not among the folders that are searched");
                    let help = "Move it into `skills/`, or add `--full-depth` to the command.";
                    self.report(span, &problem, help.to_owned(), None, true);
                } else {
                    self.report_unknown(span, &format!("no skill is called {}", code(typed)), &offered, true);
                }
            }
        }
    }
}

/// A README that shows how to add a plugin may go on to install the one that it made up.
fn names_in_sample_manifests(text: &str) -> HashSet<&str> {
    let values = text.split("\"name\":").skip(1).filter_map(|rest| rest.trim_start().strip_prefix('"'));
    values.filter_map(|value| value.split('"').next()).collect()
}

/// Whether `name` is the repository's name, its owner's, or the two joined.
fn is_made_from(name: &str, address: &str) -> bool {
    let mut parts = address.rsplit('/');
    let (repository, owner) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let forms = [repository, owner, &format!("{owner}-{repository}"), &format!("{owner}/{repository}")];
    forms.iter().any(|form| form.eq_ignore_ascii_case(name))
}

/// Whether it is one of the marketplaces that users have without adding them, or that the agents' makers run.
fn is_built_in(name: &str) -> bool {
    ["claude-plugins-", "claude-community", "anthropic-", "openai-", "awesome-copilot", "copilot-plugins"]
        .iter()
        .any(|start| name.starts_with(start))
}
