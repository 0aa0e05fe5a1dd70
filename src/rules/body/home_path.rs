use std::collections::HashSet;

use crate::rules::model::*;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "home-path",
    level: DefaultLevel::Warning,
    summary: "A path leads into one person's home folder.",
    explanation: "It exists on the author's machine only. Placeholders such as `/Users/you/`, and the accounts of common \
        images and runners, pass. Each folder is reported once in a file.",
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

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let (body, mut seen) = (skill.body(), HashSet::new());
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
                && seen.insert(name)
            {
                let span = Span::new(skill.span(before).end, skill.span(name).end);
                let message = || format!("{} is one person's home folder.", code(&skill.text[span]));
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
