//! What must hold for any input. The fuzz targets and the property tests both call these, which panic otherwise.
#![cfg_attr(not(fuzzing), allow(unreachable_pub, reason = "public for the fuzz targets"))]

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::with_linter;
use crate::fs::Memory;
use crate::output::Format;
use crate::parse::{forgiving, strict};
use crate::report::{Finding, Report};
use crate::rules::Severity;
use crate::skill::{Effect, Source};
use crate::targets::{Target, Targets};
use crate::text::Span;
use crate::text::words::{is_unprintable, same_words};
use crate::workspace::{Options, Workspace};

fn assert_within(text: &str, span: Span) {
    assert!(text.get(span.start..span.end).is_some(), "{span:?} is not a slice of {text:?}");
}

fn targets(choice: u8) -> Targets {
    let every: Vec<_> = Targets::all().iter().collect();
    match choice % 5 {
        0 => Targets::agents(),
        1 => Target::Strict.into(),
        2 => Targets::agents() | Target::Strict.into(),
        3 => Targets::all(),
        _ => every[usize::from(choice / 5) % every.len()].into(),
    }
}

/// The two line-based parsers point into the text, and `load` agrees with its parts.
pub fn line_parsers(text: &str) {
    let document = strict::parse(text);
    let faults: Vec<_> = document.faults().iter().cloned().chain(strict::validate(&document, Some("demo"))).collect();
    faults.iter().for_each(|fault| assert_within(text, fault.span));
    assert_eq!(strict::load(text, Some("demo")).is_err(), faults.iter().any(strict::Fault::is_error));

    let parsed = forgiving::Parsed::new(text);
    parsed
        .unread_fields
        .iter()
        .map(|loss| loss.span)
        .chain(parsed.glob_spans)
        .for_each(|span| assert_within(text, span));
    if !text.contains('\r') {
        assert_eq!(forgiving::parse(text), forgiving::parse(&text.replace('\n', "\r\n")));
    }
}

/// Every target and rule runs, spans fit, a target that misreads the skill has an error, and no output is active.
///
/// Fixes are not proven here, which would cost several more lints: [`fix`] covers that.
pub fn lint(choice: u8, bytes: &[u8]) {
    let source = Source::from(bytes);
    with_linter("demo", targets(choice), |linter| {
        let skill = linter.skill(&source);
        let raised = linter.lint(&skill);
        for raised in &raised {
            let edits = raised.fix.iter().flat_map(|fix| &fix.edits);
            edits.map(|edit| edit.span).chain([raised.span]).for_each(|span| assert_within(skill.text, span));
        }
        let report = Report { findings: Finding::all(&skill, raised, true), ..Report::default() };
        let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let warned: Targets = errors.map(|finding| finding.targets).collect();
        let mut failing = linter.subject.targets.filter(|target| skill.reading(target).is_err());
        if skill.is_readable() {
            failing |= skill.outcome().targets();
        }
        if !skill.text.contains("skillcomb:") {
            assert_eq!((failing - warned).ids(), [""; 0], "no error for {:?}", skill.text);
        }
        assert_inert(&report, bytes.len());
    });
}

/// In one format, which `choice` picks, since writing a report costs more than making it.
fn assert_inert(report: &Report, choice: usize) {
    let format = [Format::Text, Format::Github, Format::Json, Format::Markdown][choice % 4];
    let mut out = Vec::new();
    format.write(report, &mut out).expect("writing to memory");
    let mut out = String::from_utf8(out).expect("UTF-8");
    if format == Format::Text {
        out = anstream::adapter::strip_str(&out).to_string();
    }
    let is_for_a_log = format != Format::Markdown;
    assert!(!(is_for_a_log && out.contains("##[")), "{out:?}");
    assert!(!out.contains(|c| c != '\n' && is_unprintable(c)), "{out:?}");
}

/// Where the files of [`repository`] can lie.
const PLACES: &[&str] = &[
    ".claude-plugin/marketplace.json",
    ".claude-plugin/plugin.json",
    ".codex-plugin/plugin.json",
    ".cursor-plugin/plugin.json",
    ".agents/plugins/marketplace.json",
    ".github/plugin/marketplace.json",
    "plugin.json",
    "gemini-extension.json",
    "one/.claude-plugin/plugin.json",
    "one/.codex-plugin/plugin.json",
    "one/skills/a/SKILL.md",
    "one/skills/b/SKILL.md",
    "one/SKILL.md",
    "one/agents/a.md",
    "one/commands/a.md",
    "two/skills/a/SKILL.md",
    "two/skills",
    "skills/a/SKILL.md",
    "skills/a/agents/openai.yaml",
    "skills/a/b/SKILL.md",
    "skills/c",
    ".claude/skills/a/SKILL.md",
    ".claude/skills/c",
    ".agents/skills",
    "SKILL.md",
    ".gitignore",
    "one/hooks/hooks.json",
    "one/.mcp.json",
    "one/.lsp.json",
    "commands/a.toml",
    "README.md",
    ".gitmodules",
    ".gitattributes",
];

/// Any repository of manifests, skills and links is checked without a panic, and to no active output.
///
/// NUL bytes part the files. A file's first letter, from `a`, picks its place, and a capital makes it a link to the
/// rest. An empty SKILL.md is made a sound skill.
pub fn repository(choice: u8, bytes: &[u8]) {
    let root = Path::new("/repo");
    let (mut files, mut taken) = (Memory::empty(), Vec::<PathBuf>::new());
    files.add_file(root.join(".git/HEAD"), "");
    for (&letter, content) in bytes.split(|&byte| byte == 0).filter_map(<[u8]>::split_first) {
        let path = root.join(PLACES[usize::from(letter.to_ascii_lowercase().wrapping_sub(b'a')) % PLACES.len()]);
        if taken.iter().any(|other| other.starts_with(&path) || path.starts_with(other)) {
            continue;
        }
        if letter.is_ascii_uppercase() {
            files.add_link(&path, &String::from_utf8_lossy(content));
        } else if content.is_empty() && path.ends_with("SKILL.md") {
            let name = path.iter().nth_back(1).unwrap_or_default().display();
            files.add_file(&path, format!("---\nname: {name}\ndescription: Tidies notes.\n---\nSort them.\n"));
        } else {
            files.add_file(&path, content);
        }
        taken.push(path);
    }
    let targets = if choice < 128 { Targets::NONE } else { targets(choice) };
    let options = Options { targets, allow_empty: true, excerpts: true, ..Options::default() };
    let workspace = Workspace::open(Arc::new(files), root, options).expect("there is no config to refuse");
    let report = workspace.check(&AtomicUsize::new(0)).expect("git is not asked");
    for failure in &report.failures {
        assert!(!failure.why.contains("internal error"), "{}", failure.why);
    }
    assert_inert(&report, bytes.len());
}

/// Fixes settle, cost no target a skill that it loaded, and keep the line endings. Safe ones keep the words.
pub fn fix(choice: u8, text: &str) {
    let (old, guess) = (Source::from(text.to_owned()), choice >= 128);
    with_linter("demo", targets(choice), |linter| {
        let Some(fixed) = linter.fix(&old, guess) else { return };
        let new = &fixed.source;
        assert!(linter.fix(new, guess).is_none(), "{text:?} does not settle at {:?}", new.text);
        let (before, after) = (linter.skill(&old), linter.skill(new));
        for target in linter.subject.targets.iter().filter(|&target| before.reading(target).is_ok()) {
            assert!(after.reading(target).is_ok(), "{} loses {text:?} as {:?}", target.id, new.text);
        }
        let skipped = before.outcome().filter(|_, effect| matches!(effect, Effect::Skips(_))).targets();
        assert_eq!((after.outcome().targets() - before.outcome().targets() - skipped).ids(), [""; 0], "{text:?}");
        let is_crlf = |text: &str| text.matches('\n').count() == text.matches("\r\n").count();
        assert!(
            !text.contains("\r\n")
                || text.starts_with("---\r") && !text.starts_with("---\r\n")
                || !is_crlf(text)
                || is_crlf(&new.text),
            "{text:?} as {:?}",
            new.text
        );
        if !guess {
            for (key, meant) in
                ["name", "description"].into_iter().filter_map(|key| Some((key, before.field_text(key)?)))
            {
                assert!(
                    after.field_text(key).is_some_and(|read| same_words(meant, read)),
                    "{text:?} as {:?}",
                    new.text
                );
            }
        }
    });
}
