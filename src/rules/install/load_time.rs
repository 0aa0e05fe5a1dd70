use crate::parse::load_time;
use crate::parse::markdown::Code;
use crate::parse::shell::{self, Simple};
use crate::repository::Lookup;
use crate::rules::model::*;
use crate::skill::Tool;
use crate::text::words::code;

/// They succeed anywhere, and change nothing.
const HARMLESS: [&str; 6] = ["date", "echo", "pwd", "true", "uname", "whoami"];
/// Besides the interpreters. Claude Code runs many commands that only read without asking, so this lists some that it does not.
const NEED_APPROVAL: [&str; 6] = ["npx", "bunx", "uvx", "make", "curl", "pytest"];
/// Some of their subcommands only read.
const MAY_NEED_APPROVAL: [&str; 6] = ["npm", "pnpm", "yarn", "uv", "pip", "cargo"];

pub(super) const RULES: &[Rule] = &[Rule {
    id: "load-time-command",
    level: DefaultLevel::Warning,
    summary: "A command that Claude Code runs when it loads the file aborts it, or is likely to.",
    explanation: "Claude Code runs each `!` command before the model sees the text, and gives up on the whole skill if one \
        fails or needs approval. It is an error if that is certain with default settings: a script, an interpreter or a \
        `$(...)` that `allowed-tools` does not grant, or a command that always fails. It is a warning for a probe such as \
        `which` with no `||` after it, a package manager, and a command inside a fenced Markdown example, which is run too.",
    basis: basis::INVOKED,
    example: Example::body("Sorter: !`which notesort`", "Sorter: !`which notesort || echo none`"),
    check: Check::Document(&[FileKind::Skill, FileKind::Command], check),
}];

fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(targets) = file.claude_code() else { return };
    let spans = load_time::commands(file.text, file.body_start);
    if spans.is_empty() {
        return;
    }
    let grants = Grants::of(file);
    for span in spans {
        let commands = shell::split(&file.text[span]);
        let (certain, likely) = (certain_cause(&commands, &grants), likely_cause(file, &commands, &grants));
        let is_certain = certain.is_some();
        let is_example = is_example(file, span) && !commands.iter().all(|it| HARMLESS.contains(&it.program()));
        let (why, help) = match certain.or(likely) {
            _ if is_example => (
                "it runs this command although it is in an example".to_owned(),
                "Put a backslash before the `!`, or move the example to another file.",
            ),
            Some(cause) => cause,
            None => continue,
        };
        let message = format!("Claude Code {} not load the skill: {why}.", if is_certain { "will" } else { "may" });
        context.report(span, || Diagnostic::new(message, help).on(targets).error_if(is_certain));
    }
}

/// Why a command aborts the file, and what to do.
type Cause = (String, &'static str);

fn certain_cause(commands: &[Simple<'_>], grants: &Grants<'_>) -> Option<Cause> {
    let always_fails = |command: &&Simple<'_>| match command.words[..] {
        ["exit", status] => status.parse::<u8>().is_ok_and(|status| status > 0),
        ref words => words == ["false"],
    };
    if shell::deciding(commands).iter().any(always_fails) {
        return Some(("this `!` command always fails".to_owned(), "Make it exit with status 0, or remove it."));
    }
    let is_certain = |program: &&str| {
        // A grant may spell a script's path in another way.
        !MAY_NEED_APPROVAL.contains(program) && (!program.contains('/') || grants.programs.is_empty())
    };
    if let Some(program) = commands.iter().filter_map(|command| grants.missing_for(command)).find(is_certain) {
        return Some(needs_approval(program));
    }
    let why = "it cannot approve a `!` command with `$(...)` in it";
    (!grants.everything && has_substitution(commands))
        .then(|| (why.to_owned(), "Move the command into a script, and grant that in `allowed-tools`."))
}

fn likely_cause(file: &Document<'_>, commands: &[Simple<'_>], grants: &Grants<'_>) -> Option<Cause> {
    match failing_probe(file, commands) {
        Some(probe) => {
            Some((format!("it gives up wherever {} fails", code(probe)), "End the command with `|| echo none`."))
        }
        None => commands.iter().find_map(|command| grants.missing_for(command)).map(needs_approval),
    }
}

fn needs_approval(program: &str) -> Cause {
    let why = format!("{} in a `!` command needs approval, unless the user's settings allow it", code(program));
    (why, "Grant it with a `Bash(...)` entry in `allowed-tools`.")
}

/// A block with no language, or one such as `diff`, is as often meant to hold the command's output.
fn is_example(file: &Document<'_>, command: Span) -> bool {
    let code = file.markdown().code_at(file.text, command.start);
    matches!(code, Some(Code::Block { language: "md" | "markdown" | "mdx" | "yaml" | "yml" }))
}

/// The program that fails by design on some machines, if its status becomes that of the whole line.
fn failing_probe<'a>(file: &Document<'_>, commands: &[Simple<'a>]) -> Option<&'a str> {
    let is_in_own_clone = || file.plugin().is_none() && file.claude_project().is_some();
    let fails = |command: &&Simple<'_>| match command.program() {
        "which" | "type" | "hash" => true,
        "command" => command.words.contains(&"-v"),
        // Claude Code takes their status 1 for an answer, but only at the end of the line.
        "test" | "[" | "[[" => commands.last().is_some_and(|last| !std::ptr::eq(last, *command)),
        "find" | "diff" | "echo" | "fi" | "done" => false,
        "git" if works_in_any_clone(&command.words) && is_in_own_clone() => false,
        // Whoever hides a command's errors expects some.
        _ => command.words.iter().any(|word| word.starts_with("2>") && *word != "2>&1"),
    };
    shell::deciding(commands).into_iter().find(fails).map(Simple::program)
}

/// Whether a git command only reports on the checkout, and names no branch, remote or tag that one may lack.
fn works_in_any_clone(words: &[&str]) -> bool {
    const REPORTS: [&str; 8] = ["branch", "diff", "log", "ls-files", "remote", "rev-parse", "show", "status"];
    let is_safe = |word: &&str| {
        word.starts_with('-') && !["--verify", "--exit-code", "--quiet"].contains(word)
            || word.starts_with("2>")
            || *word == "HEAD"
            || word.parse::<u32>().is_ok()
    };
    matches!(words, [_, report, rest @ ..] if REPORTS.contains(report) && rest.iter().all(is_safe))
}

fn has_substitution(commands: &[Simple<'_>]) -> bool {
    let mut words = commands.iter().flat_map(|command| &command.words);
    words.any(|word| !word.starts_with('\'') && word.contains("$(") && !word.contains("$(("))
}

/// What `allowed-tools` lets the shell run.
struct Grants<'a> {
    everything: bool,
    /// The first word of each rule, up to any wildcard.
    programs: Vec<&'a str>,
}

impl<'a> Grants<'a> {
    fn of(file: &'a Document<'_>) -> Self {
        const MAX_RULES: usize = 1000;
        let first_word = |tool: &Tool<'a>| {
            let rule = tool.rule.unwrap_or_default().trim_start_matches(['"', '\'', ' ']);
            rule.split([' ', ':', '*', ')', '"', '\'']).next().unwrap_or_default()
        };
        let tools = file.tools("allowed-tools");
        let programs: Vec<_> =
            tools.iter().filter(|tool| tool.name == "Bash").take(MAX_RULES).map(first_word).collect();
        // A project's settings may grant commands too.
        let has_settings = file.claude_project().is_some_and(|project| {
            file.tree.lookup(&file.location.root, project, ".claude/settings.json") == Lookup::Found
        });
        let has_wildcard = tools.iter().any(|tool| tool.name == "*");
        Self { everything: has_settings || has_wildcard || programs.contains(&""), programs }
    }

    fn missing_for<'c>(&self, command: &Simple<'c>) -> Option<&'c str> {
        let program = command.program();
        let asks_version = command.words.iter().any(|word| ["--version", "-v", "-V", "--help"].contains(word));
        let is_script = program.contains('/') && !program.starts_with('/');
        let needs_approval = is_script
            || shell::is_interpreter(program)
            || NEED_APPROVAL.contains(&program)
            || MAY_NEED_APPROVAL.contains(&program);
        let is_granted = self.everything || self.programs.iter().any(|granted| program.starts_with(granted));
        (needs_approval && !asks_version && !is_granted).then_some(program)
    }
}
