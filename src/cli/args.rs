//! The command line. The doc comments here are its help.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};
use globset::Glob;

use crate::config::FailOn;
use crate::output::Format;
use crate::rules;
use crate::targets::Targets;
use crate::text::glob::PathFilter;
use crate::workspace::Options;

/// Tells you which skills each agent gets from your repository, and what to fix where one gets less.
#[derive(Parser)]
#[command(name = "skillcomb", version, args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
#[command(after_help = describe_targets())]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: Check,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Lint skills (the default)
    Check(Box<Check>),
    /// Show how each agent reads a SKILL.md
    Show {
        /// Skills, or folders to search
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        targets: TargetList,
        #[arg(long, value_enum, default_value = "text")]
        format: Listing,
    },
    /// Show which skills each agent gets from the repository, and how many tokens they take
    Matrix {
        /// The repository, or a part of it
        #[arg(value_name = "PATH", default_value = ".")]
        path: PathBuf,
        #[command(flatten)]
        targets: TargetList,
        #[arg(long, value_enum, default_value = "text")]
        format: super::matrix::Format,
    },
    /// Add or correct the manifests and symlinks by which agents get the skills
    #[command(after_help = "Exit status: 0 if every skill arrives, 1 if some are left, 2 if nothing could be written.")]
    Enable(Enable),
    /// List what users will notice since a commit
    Changes {
        /// A branch or commit. The working tree is compared with its merge base with HEAD
        #[arg(value_name = "REF", value_parser = git_reference)]
        reference: String,
        /// The repository, or a part of it
        #[arg(value_name = "PATH", default_value = ".")]
        path: PathBuf,
        #[command(flatten)]
        targets: TargetList,
        #[arg(long, value_enum, default_value = "text")]
        format: super::matrix::Format,
    },
    /// List skills, as the `forgiving` parser reads them
    List {
        #[command(flatten)]
        root: Root,
        #[arg(long, value_enum, default_value = "text")]
        format: Listing,
    },
    /// Print a skill's body, as the `forgiving` parser reads it
    Read {
        /// The name, as `list` prints it
        name: String,
        #[command(flatten)]
        root: Root,
    },
    /// List the skills whose `globs` match a file, and those that always apply
    Match {
        /// Paths to match, which need not exist
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        root: Root,
        #[arg(long, value_enum, default_value = "text")]
        format: Listing,
    },
    /// List the rules, or explain one
    Rule {
        /// The rule to explain
        id: Option<String>,
    },
    /// Write a skillcomb.toml that fits this repository
    Init {
        #[command(flatten)]
        targets: TargetList,
    },
    /// Start a skill that passes this repository's checks
    New {
        /// Lowercase letters, digits and hyphens
        name: String,
        /// The folder to put it in [default: where most skills are]
        #[arg(long, value_name = "DIR")]
        root: Option<PathBuf>,
        #[command(flatten)]
        targets: TargetList,
    },
    /// Run the language server, on standard input and output
    Server {
        #[command(flatten)]
        targets: TargetList,
        /// Changes nothing. Editors pass it, so that a folder called `server` is never checked instead
        #[arg(long)]
        stdio: bool,
        /// Exit when this process, the editor, has ended
        #[arg(long = "clientProcessId", value_name = "PID")]
        client_process_id: Option<u32>,
    },
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Listing {
    Text,
    Json,
}

#[derive(Args)]
pub(super) struct Enable {
    /// The agents, such as claude-code,codex,copilot, or a group of them
    #[arg(value_name = "TARGET[,TARGET...]", value_parser = target_words)]
    pub targets: TargetWords,
    /// The repository
    #[arg(value_name = "PATH", default_value = ".")]
    pub path: PathBuf,
    /// Print the changes as a patch, and write nothing
    #[arg(long)]
    pub diff: bool,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Listing,
}

/// One argument, in which each word is a target or a group.
#[derive(Clone)]
pub(super) struct TargetWords(pub Vec<Targets>);

fn target_words(text: &str) -> Result<TargetWords, String> {
    let words = text.split(',').map(|word| word.trim().parse::<Targets>().map_err(|error| error.to_string()));
    words.collect::<Result<_, _>>().map(TargetWords)
}

#[derive(Args)]
pub(super) struct Root {
    /// The folder to search for skills
    #[arg(long = "root", value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
}

#[derive(Args)]
pub(super) struct TargetList {
    /// The agents to check for, such as `claude-code,codex` or the group `agents`. `skillcomb --help` lists them
    #[arg(long, value_name = "T[,T...]", value_delimiter = ',', value_parser = |word: &str| word.trim().parse::<Targets>())]
    target: Vec<Targets>,
}

/// Git would take one that starts with a dash for an option.
fn git_reference(text: &str) -> Result<String, &'static str> {
    if text.starts_with('-') { Err("a git reference cannot start with a dash") } else { Ok(text.to_owned()) }
}

fn rule_id(word: &str) -> Result<&'static str, String> {
    rules::find(word.trim()).map(|rule| rule.id)
}

fn describe_targets() -> String {
    let rows: String = Targets::all().iter().map(|target| format!("\n  {:17}{}", target.id, target.title)).collect();
    let groups = Targets::groups().map(|(group, members)| format!("\n  {group:17}{}", members.ids().join(", ")));
    format!(
        "Targets:{rows}{}\n\n\
         With no --target and no `targets` in skillcomb.toml, a skill is checked for the agents whose folder or plugin it is in.\n\
         Any other skill is checked for `strict`, a registry's narrow format: pass `--target agents`, or run `skillcomb init`.\n\n\
         Exit status: 0 for a pass, 1 for findings, 2 for an incomplete run.",
        groups.concat()
    )
}

impl TargetList {
    /// The options that name these targets.
    pub(super) fn options(&self) -> Options {
        Options {
            targets: self.chosen(),
            named_alone: Targets::named_alone(self.target.iter().copied()),
            ..Options::default()
        }
    }

    pub(super) fn chosen(&self) -> Targets {
        self.target.iter().copied().collect()
    }
}

#[derive(Args)]
#[command(group(ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true)), args_override_self = true)]
pub(super) struct Check {
    /// Folders to search, or files of skills [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub targets: TargetList,
    /// Use this config, and not the nearest skillcomb.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The lowest severity that makes the run fail [default: error]
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub fail_on: Option<FailOn>,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// The form of the report
    #[arg(long, value_enum, default_value = "text", help_heading = "Output")]
    pub format: Format,
    /// Write the report to this file
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Write SARIF as well, from the same run
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub sarif: Option<PathBuf>,
    /// Print the number of findings of each rule instead of the findings
    #[arg(long, conflicts_with = "diff", help_heading = "Output")]
    pub statistics: bool,
    /// Report errors only. The exit status does not change
    #[arg(long, short, help_heading = "Output")]
    pub quiet: bool,
    /// With --format github, annotate the lines that changed since REF first
    #[arg(long, value_name = "REF", value_parser = git_reference, conflicts_with_all = ["changed_since", "pre_commit"], help_heading = "Output")]
    pub prefer_changed: Option<String>,

    /// Report and fix only these rules, even those that are off
    #[arg(long, value_name = "RULE[,RULE...]", value_delimiter = ',', value_parser = rule_id, help_heading = "Selection")]
    pub select: Vec<&'static str>,
    /// Turn these rules off
    #[arg(long, value_name = "RULE[,RULE...]", value_delimiter = ',', value_parser = rule_id, help_heading = "Selection")]
    pub ignore: Vec<&'static str>,
    /// Check standard input as the text of this file; with --fix, print the fixed text
    #[arg(long, value_name = "PATH", conflicts_with_all = ["changed_since", "prefer_changed", "pre_commit", "write_baseline"], help_heading = "Selection")]
    pub stdin_filename: Option<PathBuf>,
    /// Leave out matching files and folders
    #[arg(long, value_name = "GLOB", value_parser = PathFilter::glob, help_heading = "Selection")]
    pub exclude: Vec<Glob>,
    /// Apply excludes to each PATH too
    #[arg(long, help_heading = "Selection")]
    pub force_exclude: bool,
    /// Check what .gitignore files ignore
    #[arg(long, help_heading = "Selection")]
    pub no_ignore: bool,
    /// Pass if no skill is found
    #[arg(long, help_heading = "Selection")]
    pub allow_empty: bool,
    /// Report only on skills that changed since REF
    #[arg(long, value_name = "REF", value_parser = git_reference, help_heading = "Selection")]
    pub changed_since: Option<String>,
    /// Take each PATH as a changed file, add the staged deletions, and fail on warnings by default
    #[arg(long, conflicts_with = "changed_since", help_heading = "Selection")]
    pub pre_commit: bool,
    /// Leave out the findings in this file [default: .skillcomb-baseline.json, if it exists]
    #[arg(long, value_name = "FILE", help_heading = "Selection")]
    pub baseline: Option<PathBuf>,
    /// Report, and fix, the findings in the baseline too
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline"], help_heading = "Selection")]
    pub no_baseline: bool,
    /// Record today's findings as the baseline
    #[arg(long, conflicts_with_all = ["changed_since", "pre_commit", "diff"], help_heading = "Selection")]
    pub write_baseline: bool,

    /// Apply the safe fixes
    #[arg(long, help_heading = "Fixes")]
    pub fix: bool,
    /// With --fix or --diff, add the fixes that guess at intent
    #[arg(long, requires = "fixing", help_heading = "Fixes")]
    pub unsafe_fixes: bool,
    /// Print the fixes as a patch, and write nothing
    #[arg(long, conflicts_with = "format", help_heading = "Fixes")]
    pub diff: bool,
}
