//! The commands.

mod args;
mod catalogue;
mod changes;
mod check;
mod command_line;
mod deliver;
mod destinations;
mod enable;
mod init;
mod matrix;
mod new;
mod progress;
mod show;
mod stdin;
mod streams;

use std::path::Path;
use std::process::ExitCode;

use clap::CommandFactory;

use crate::output::{escape, rule_docs};
use crate::{rules, server, workspace};
use args::{Cli, Command};
use command_line::Refusal;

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
    workspace::silence_panics();
    let done = workspace::guarded(|| Ok(parse_and_run(&dunce::canonicalize(".")?))).and_then(|done| done);
    ExitCode::from(done.inspect_err(|why| streams::note(why)).unwrap_or(Verdict::Incomplete) as u8)
}

fn parse_and_run(cwd: &Path) -> Done {
    match command_line::parse(&std::env::args_os().collect::<Vec<_>>()) {
        Ok(command) => dispatch(command, cwd),
        Err(Refusal::Mistyped(message)) => Err(message),
        Err(Refusal::Usage(error)) if error.use_stderr() => {
            // The message may quote an argument, which may be a file's name.
            streams::say(escape::block(&error.to_string()).trim_end());
            Ok(Verdict::Incomplete)
        }
        Err(Refusal::Usage(help)) => help.exit(),
    }
}

fn dispatch(command: Command, cwd: &Path) -> Done {
    match command {
        Command::Check(args) => check::run(&args, cwd),
        Command::Show { paths, targets, format } => show::run(&paths, targets.chosen(), format, cwd),
        Command::Matrix { path, targets, format } => matrix::run(&path, targets.chosen(), format, cwd),
        Command::Enable(args) => enable::run(&args, cwd),
        Command::Changes { reference, path, targets, format } => {
            changes::run(&reference, &path, targets.options(), format, cwd)
        }
        Command::List { root, format } => catalogue::list(&root.folder, None, format, cwd),
        Command::Match { files, root, format } => catalogue::list(&root.folder, Some(&files), format, cwd),
        Command::Read { name, root } => catalogue::read(&root.folder, &name, cwd),
        Command::Init { targets } => init::run(targets.options(), cwd),
        Command::New { name, root, targets } => new::run(&name, root.as_deref(), targets.options(), cwd),
        Command::Server { targets, client_process_id, .. } => {
            let options = targets.options();
            let was_shut_down = server::run(options, client_process_id);
            // The protocol asks for status 1 if the client leaves without a `shutdown`.
            Ok(if was_shut_down { Verdict::Pass } else { Verdict::Findings })
        }
        Command::Rule { id: None } => print(&rule_docs::index()),
        Command::Rule { id: Some(id) } => print(&format!("# {id}\n\n{}", rule_docs::explain(rules::find(&id)?))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "skillcomb", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

fn print(text: &str) -> Done {
    streams::to_stdout(false, |out| out.write_all(text.as_bytes())).map(|()| Verdict::Pass)
}
