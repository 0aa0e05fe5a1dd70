use foldhash::HashSet;

use crate::parse::markdown::Code;
use crate::parse::shell;
use crate::rules::model::*;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "home-path",
    level: DefaultLevel::Warning,
    summary: "A path leads into one person's home folder.",
    explanation: "It exists on the author's machine only. Placeholders such as `/Users/you/`, and the accounts of common \
        images and runners, pass. So does a path in an example or in sample output. Each folder is reported once in a file.",
    basis: "Public reports of skills that worked for their author alone.",
    example: Example::body("Run /Users/someone/demo/tidy.sh", "Run scripts/tidy.sh"),
    check: Check::Text(check),
}];

/// Names that stand for anybody, or are the same on many machines.
const SHARED: &[&str] = &[
    "admin",
    "administrator",
    "agent",
    "alice",
    "app",
    "bob",
    "claude",
    "coder",
    "default",
    "demo",
    "deploy",
    "dev",
    "developer",
    "docker",
    "foo",
    "git",
    "jane",
    "jenkins",
    "john",
    "jovyan",
    "linuxbrew",
    "me",
    "node",
    "oai",
    "pi",
    "public",
    "root",
    "runner",
    "runneradmin",
    "sandbox",
    "shared",
    "test",
    "ubuntu",
    "vagrant",
    "vscode",
    "work",
    "workspace",
    "you",
];

fn is_personal(name: &str) -> bool {
    let name = name.to_lowercase();
    name.len() > 2
        && name.starts_with(char::is_alphabetic)
        && !SHARED.contains(&&*name)
        && !["user", "name", "your", "xxx", "example", "doe"].iter().any(|part| name.contains(part))
}

/// Whether the path at `span` is only shown, in an example or in what a program prints.
fn is_sample(skill: &Document<'_>, span: Span) -> bool {
    const SIGNS: [&str; 6] = ["e.g.", "example", "such as", "error:", "output:", "warning:"];
    const PROGRAMS: [&str; 12] = ["$", "cat", "cd", "cp", "export", "git", "ls", "mkdir", "mv", "npx", "open", "uv"];
    let before = skill.around(span).0.trim_start().to_lowercase();
    let first_word = before.split(' ').next().unwrap_or_default();
    let is_command = PROGRAMS.contains(&first_word)
        || shell::is_interpreter(first_word)
        || first_word.contains('=')
        || !before.contains(' ') && skill.around(span).1.split(' ').next().and_then(shell::interpreter_for).is_some();
    SIGNS.iter().any(|sign| before.contains(sign))
        || match skill.markdown().code_at(skill.text, span.start) {
            Some(Code::Block { language: "" | "text" | "txt" | "plaintext" | "log" | "output" | "console" }) => {
                !is_command
            }
            Some(Code::Block { language }) => Code::is_shell(language) && first_word == "#",
            Some(Code::Inline) | None => false,
        }
}

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let (body, mut seen) = (skill.body(), HashSet::default());
    for (word, separators) in [("Users", &['/', '\\'][..]), ("/home", &['/'])] {
        for at in memchr::memmem::find_iter(body.as_bytes(), word) {
            let before = if word == "Users" { body[..at].strip_suffix(separators) } else { Some(&body[..at]) };
            let (Some(before), Some(rest)) = (before, body[at + word.len()..].strip_prefix(separators)) else {
                continue;
            };
            let name = &rest[..rest
                .bytes()
                .take(64)
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte))
                .count()];
            let before = before.strip_suffix("C:").unwrap_or(before);
            let starts_path = before.ends_with("file://")
                || !before.ends_with(|c: char| c.is_alphanumeric() || "/.~})>:_-".contains(c));
            let is_route = ["GET ", "POST ", "PUT ", "PATCH ", "DELETE "].iter().any(|verb| before.ends_with(verb));
            if starts_path
                && !is_route
                && rest[name.len()..].starts_with(separators)
                && is_personal(name)
                && !seen.contains(name)
                && !is_sample(skill, skill.span(name))
            {
                seen.insert(name);
                let span = Span::new(skill.span(before).end, skill.span(name).end);
                let message =
                    || format!("Other users do not have {}: it is one person's home folder.", code(&skill.text[span]));
                context.report(span, || {
                    Diagnostic::new(
                        message(),
                        "Write a path relative to the skill or the project, or start it with `~`.",
                    )
                    .about(name)
                });
            }
        }
    }
}
