//! The commands.

mod args;
mod catalogue;
mod check;
mod deliver;
mod init;
mod progress;
mod project;
mod show;
mod streams;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::output::{escape, rule_docs};
use crate::text::spelling::nearest_within;
use crate::{rules, run};
use args::{Cli, Command};

#[derive(Clone, Copy)]
enum Verdict {
    Pass = 0,
    Findings = 1,
    Incomplete = 2,
}

/// A command's verdict, or why it could not go on.
type Done = Result<Verdict, String>;

/// Runs the command line of this process. It is not part of the library's API.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            // The message may quote an argument, which may be a file's name.
            streams::say(escape::block(&error.to_string()).trim_end());
            return ExitCode::from(Verdict::Incomplete as u8);
        }
        Err(help) => help.exit(),
    };
    run::silence_panics();
    let done = run::guarded(|| Ok(dispatch(cli, &dunce::canonicalize(".")?))).and_then(|done| done);
    ExitCode::from(done.inspect_err(|why| streams::note(why)).unwrap_or(Verdict::Incomplete) as u8)
}

fn dispatch(cli: Cli, cwd: &Path) -> Done {
    match cli.command.unwrap_or(Command::Check(Box::new(cli.check))) {
        Command::Check(args) => refuse_stray_command(&args.paths).and_then(|()| check::run(&args, cwd)),
        Command::Show { paths, targets, format } => show::run(&paths, targets.chosen(), format, cwd),
        Command::List { root, format } => catalogue::list(&root.folder, None, format, cwd),
        Command::Match { files, root, format } => catalogue::list(&root.folder, Some(&files), format, cwd),
        Command::Read { name, root } => catalogue::read(&root.folder, &name, cwd),
        Command::Init { targets } => init::run(targets.chosen(), cwd),
        Command::Rule { id: None } => print(&rule_docs::index()),
        Command::Rule { id: Some(id) } => print(&format!("# {id}\n\n{}", rule_docs::explain(rules::find(&id)?))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "skillcomb", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

/// A mistyped command, or one after an option, arrives as a PATH.
fn refuse_stray_command(paths: &[PathBuf]) -> Result<(), String> {
    let Some(word) = paths.first().filter(|path| path.symlink_metadata().is_err()).and_then(|path| path.to_str())
    else {
        return Ok(());
    };
    match nearest_within(word, 1, Cli::command().get_subcommands().map(clap::Command::get_name)) {
        Some(command) => Err(format!(
            "{word}: no such file or folder; did you mean `skillcomb {command}`, with any options after it?"
        )),
        None => Ok(()),
    }
}

fn print(text: &str) -> Done {
    streams::to_stdout(false, |out| out.write_all(text.as_bytes())).map(|()| Verdict::Pass)
}
