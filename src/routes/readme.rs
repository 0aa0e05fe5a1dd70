//! The install commands in a repository's README, and the routes that they offer.

use std::path::Path;
use std::sync::Arc;

use crate::fs::Kind;
use crate::installers::{EntryPoint, InstallRoot, Route, RouteKind, Support};
use crate::parse::install_commands::{self, Action, InstallCommand, Program};
use crate::repository::{Repository, Source, plain_address};
use crate::targets::{Target, Targets};
use crate::text::Span;

pub(crate) struct Readme {
    /// The folder that users install.
    pub root: Arc<Path>,
    pub file: Arc<Path>,
    pub text: String,
    /// In file order.
    pub instructions: Vec<Instruction>,
}

pub(crate) struct Instruction {
    pub command: InstallCommand,
    pub target: Target,
    /// The `host/owner/name` of the repository that the command names.
    pub address: Option<String>,
    pub subject: Subject,
}

/// Which repository a command names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    This,
    /// The checkout does not tell where it is published, so it may be this one.
    Unknown,
    /// Another repository, another branch, a local folder, or none.
    Other,
}

pub(crate) fn is_readme(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("README.md"))
}

/// A README, before it is known whom its commands are for.
pub(super) struct ReadmeText {
    file: Arc<Path>,
    text: String,
    commands: Vec<InstallCommand>,
}

impl ReadmeText {
    /// `None` if there is no README, or it has no install command.
    pub(super) fn read(repository: &Repository, root: &InstallRoot) -> Option<Self> {
        let (tree, folder) = (&repository.tree, &root.folder);
        let listing = tree.listing(folder);
        let (name, _) = listing.iter().find(|(name, _)| is_readme(name.as_ref()))?;
        let found = tree.cloned(&root.boundary, folder, name.to_str()?).filter(|found| found.kind == Kind::File)?;
        let source = Source::read(tree.files(), &found.path).ok().filter(|source| !source.is_too_large())?;
        let commands = install_commands::parse(&source.text);
        (!commands.is_empty()).then(|| Self { file: found.path.into(), text: source.text, commands })
    }
}

impl Readme {
    /// `routes` all lead into `root`.
    pub(super) fn new(read: ReadmeText, repository: &Repository, root: &InstallRoot, routes: &[Route]) -> Self {
        let (ReadmeText { file, text, commands }, tree, folder) = (read, &repository.tree, &root.folder);
        // A folder outside git may be one plugin of a larger repository, which is the one that its manifest names.
        let is_whole_repository = tree.listing(folder).kind_of(".git").is_some();
        let own = if is_whole_repository { tree.published_addresses(folder) } else { Vec::new() };
        let instruction = |mut command: InstallCommand| {
            split_off_skill(&text, &mut command);
            let typed = &text.as_str()[command.argument];
            let address = plain_address(typed).filter(|_| !command.is_pinned && !typed.contains('#'));
            let subject = match &address {
                Some(address) if own.contains(address) => Subject::This,
                Some(_) if own.is_empty() => Subject::Unknown,
                _ => Subject::Other,
            };
            Instruction { target: target_of(command.program, routes), command, address, subject }
        };
        let instructions = commands.into_iter().map(instruction).collect();
        Self { root: folder.clone(), file, text, instructions }
    }

    /// The agents and installers whose users are told to install this repository.
    pub(super) fn targets(&self) -> Targets {
        self.instructions.iter().filter(|it| it.subject == Subject::This).map(|it| it.target).collect()
    }

    /// A route that the repository has nothing for stays absent: the README's command is what is wrong.
    pub(super) fn offer(&self, routes: &mut [Route]) {
        let targets = self.targets();
        for route in routes.iter_mut().filter(|it| it.kind == RouteKind::Install && targets.contains(it.target)) {
            if route.exists() {
                route.support = Support::Offered;
            }
        }
    }
}

/// `npx skills add OWNER/NAME@SKILL` asks for one skill.
fn split_off_skill(text: &str, command: &mut InstallCommand) {
    let typed = &text[command.argument];
    if let Some((address, skill)) = typed.split_once('@').filter(|_| !typed.contains(':'))
        && command.action == Action::AddSkills
    {
        command.argument = Span::of(text, address);
        command.skills.push(Span::of(text, skill));
    }
}

/// `/plugin` is taken for Claude Code's, unless only Copilot finds a marketplace.
fn target_of(program: Program, routes: &[Route]) -> Target {
    let has_marketplace = |target| {
        routes.iter().any(|route| route.target == target && matches!(route.entry_point, EntryPoint::Marketplace(_)))
    };
    match program {
        Program::Slash if has_marketplace(Target::Copilot) && !has_marketplace(Target::ClaudeCode) => Target::Copilot,
        Program::Slash | Program::Claude => Target::ClaudeCode,
        Program::Codex => Target::Codex,
        Program::Copilot => Target::Copilot,
        Program::Gemini => Target::Gemini,
        Program::NpxSkills => Target::NpxSkills,
    }
}
