use crate::discover::Lookup;
use crate::parse::load_time;
use crate::parse::markdown::Code;
use crate::parse::shell::{self, Simple};
use crate::rules::model::*;
use crate::skill::Tool;
use crate::text::words::code;

/// They succeed anywhere, and change nothing.
const HARMLESS: [&str; 6] = ["date", "echo", "pwd", "true", "uname", "whoami"];
/// Besides the interpreters. Claude Code runs many commands that only read without asking, so this lists some that it does not.
const NEED_APPROVAL: [&str; 12] =
    ["npm", "npx", "pnpm", "yarn", "bunx", "uv", "uvx", "pip", "make", "cargo", "curl", "pytest"];

pub(super) const RULES: &[Rule] = &[Rule {
    id: "load-time-command",
    level: DefaultLevel::Warning,
    summary: "A command that Claude Code runs when it loads the file is likely to abort it.",
    explanation: "Claude Code runs each `!` command before the model sees the text, and gives up on the whole skill if one \
        fails or needs approval. Reported are a probe such as `which` with no `||` after it, a script or package manager \
        that `allowed-tools` does not grant, and a command inside a fenced Markdown example, which is run too.",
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
        let (message, help) = if is_example(file, span) && !commands.iter().all(|it| HARMLESS.contains(&it.program())) {
            (
                "Claude Code runs this although it is in an example, and gives up on the whole file if it fails."
                    .to_owned(),
                "Put a backslash before the `!`, or move the example to another file.".to_owned(),
            )
        } else if let Some(probe) = failing_probe(&commands) {
            (
                format!("Claude Code gives up on the whole file wherever {} fails.", code(probe)),
                "End the command with `|| echo none`.".to_owned(),
            )
        } else if let Some(program) = commands.iter().find_map(|command| grants.missing_for(command)) {
            (
                format!(
                    "{} needs approval, so Claude Code gives up on the whole file unless the user has allowed it.",
                    code(program)
                ),
                "Grant it with a `Bash(...)` entry in `allowed-tools`.".to_owned(),
            )
        } else if !grants.everything && has_substitution(&commands) {
            (
                "Claude Code cannot approve a command with `$(...)` in it, and gives up on the whole file.".to_owned(),
                "Move the command into a script, and grant that in `allowed-tools`.".to_owned(),
            )
        } else {
            continue;
        };
        context.report(span, || Diagnostic::new(message, help).on(targets));
    }
}

/// A block with no language, or one such as `diff`, is as often meant to hold the command's output.
fn is_example(file: &Document<'_>, command: Span) -> bool {
    let code = file.markdown().code_at(file.text, command.start);
    matches!(code, Some(Code::Block { language: "md" | "markdown" | "mdx" | "yaml" | "yml" }))
}

/// The program that fails by design on some machines, if its status becomes that of the whole line.
fn failing_probe<'a>(commands: &[Simple<'a>]) -> Option<&'a str> {
    let chain = &commands[commands.iter().rposition(|command| command.after == ";").unwrap_or(0)..];
    if chain.iter().any(|command| command.after == "||") {
        return None;
    }
    let fails = |&(index, command): &(usize, &Simple<'_>)| {
        let next = chain.get(index + 1).map(|next| next.after);
        match command.program() {
            _ if next == Some("|") => false,
            "which" | "type" | "hash" => true,
            "command" => command.words.contains(&"-v"),
            // Claude Code takes their status 1 for an answer, but only at the end of the line.
            "test" | "[" | "[[" => next.is_some(),
            "find" | "diff" | "echo" | "fi" | "done" => false,
            // Whoever hides a command's errors expects some.
            _ => command.words.iter().any(|word| word.starts_with("2>") && *word != "2>&1"),
        }
    };
    chain.iter().enumerate().find(fails).map(|(_, command)| command.program())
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
        Self { everything: has_settings || programs.contains(&""), programs }
    }

    fn missing_for<'c>(&self, command: &Simple<'c>) -> Option<&'c str> {
        let program = command.program();
        let asks_version = command.words.iter().any(|word| ["--version", "-v", "-V"].contains(word));
        let is_script = program.contains('/') && !program.starts_with('/');
        let needs_approval = is_script || shell::is_interpreter(program) || NEED_APPROVAL.contains(&program);
        let is_granted = self.everything || self.programs.iter().any(|granted| program.starts_with(granted));
        (needs_approval && !asks_version && !is_granted).then_some(program)
    }
}
