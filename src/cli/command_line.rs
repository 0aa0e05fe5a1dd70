//! Tells a command from a PATH, since `skillcomb PATH` is short for `skillcomb check PATH`.

use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, Parser};

use super::args::{Cli, Command};
use crate::text::spelling::nearest_within;

/// What other tools call a command, and what to type here.
const SYNONYMS: [(&str, &str); 12] = [
    ("lint", "check"),
    ("validate", "check"),
    ("run", "check"),
    ("fix", "--fix"),
    ("format", "--fix"),
    ("diff", "--diff"),
    ("baseline", "--write-baseline"),
    ("version", "--version"),
    ("explain", "rule"),
    ("ls", "list"),
    ("lsp", "server"),
    ("create", "new"),
];

pub(super) enum Refusal {
    /// Help and the version too.
    Usage(clap::Error),
    Mistyped(String),
}

pub(super) fn parse(arguments: &[OsString]) -> Result<Command, Refusal> {
    // Clap's own `help` command would pass a run on a folder of that name without checking it.
    if let [program, first, topic @ ..] = arguments
        && first == "help"
        && !exists(Path::new(first))
    {
        return parse(&[std::slice::from_ref(program), topic, &["--help".into()]].concat());
    }
    match Cli::try_parse_from(arguments) {
        Ok(Cli { command: Some(command), .. }) => Ok(command),
        Ok(Cli { command: None, check }) => {
            // A command after an option arrives as a PATH too.
            let first = check.paths.first().filter(|_| !check.pre_commit && !arguments.contains(&"--".into()));
            match first.and_then(|path| mistyped_command(path)) {
                Some(message) => Err(Refusal::Mistyped(message)),
                None => Ok(Command::Check(Box::new(check))),
            }
        }
        // The options of a mistyped command are unknown to `check`, which is beside the point.
        Err(error) => {
            let first = arguments.get(1).map(Path::new).filter(|word| error.use_stderr() && !is_command(word));
            Err(first.and_then(mistyped_command).map_or(Refusal::Usage(error), Refusal::Mistyped))
        }
    }
}

fn mistyped_command(path: &Path) -> Option<String> {
    let word = path.to_str().filter(|word| !word.starts_with(['-', '.']) && !word.contains('/') && !exists(path))?;
    let cli = Cli::command();
    let commands = cli.get_subcommands().map(clap::Command::get_name);
    let meant = match SYNONYMS.iter().find(|(synonym, _)| *synonym == word) {
        Some((_, meant)) => meant,
        None => nearest_within(word, if word.len() > 5 { 2 } else { 1 }, commands)?,
    };
    Some(format!(
        "{word}: no such command, file or folder; did you mean `skillcomb {meant}`, with any options after it?"
    ))
}

fn is_command(word: &Path) -> bool {
    Cli::command().find_subcommand(word).is_some()
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
