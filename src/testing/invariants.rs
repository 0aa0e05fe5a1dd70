//! What must hold for any input. The fuzz targets and the property tests both call these, which panic otherwise.
#![cfg_attr(not(fuzzing), allow(unreachable_pub, reason = "public for the fuzz targets"))]

use super::with_linter;
use crate::output::Format;
use crate::parse::{forgiving, strict};
use crate::report::{Finding, Report};
use crate::rules::Severity;
use crate::skill::{Effect, Source};
use crate::targets::{Target, Targets};
use crate::text::Span;
use crate::text::words::{is_unprintable, same_words};

fn assert_within(text: &str, span: Span) {
    assert!(text.get(span.start..span.end).is_some(), "{span:?} is not a slice of {text:?}");
}

fn targets(choice: u8) -> Targets {
    let every: Vec<_> = Targets::all().iter().collect();
    match choice % 5 {
        0 => Targets::agents(),
        1 => Target::STRICT.into(),
        2 => Targets::agents() | Target::STRICT.into(),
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
pub fn lint(choice: u8, bytes: &[u8]) {
    let source = Source::from(bytes);
    with_linter("demo", targets(choice), |linter| {
        let skill = linter.skill(&source);
        let mut raised = linter.lint(&skill);
        for raised in &raised {
            let edits = raised.fix.iter().flat_map(|fix| &fix.edits);
            edits.map(|edit| edit.span).chain([raised.span]).for_each(|span| assert_within(skill.text, span));
        }
        linter.prove(&skill, &mut raised);
        let report = Report { findings: Finding::all(&skill, raised, true), ..Report::default() };
        let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let warned: Targets = errors.map(|finding| finding.targets).collect();
        let mut failing = linter.subject.targets.filter(|target| skill.reading(target).is_err());
        if skill.is_readable() {
            failing |= skill.outcome().targets().yaml();
        }
        if !skill.text.contains("skillcomb:") {
            assert_eq!((failing - warned).ids(), [""; 0], "no error for {:?}", skill.text);
        }
        for format in [Format::Text, Format::Github, Format::Json] {
            let mut out = Vec::new();
            format.write(&report, &mut out).expect("writing to memory");
            let mut out = String::from_utf8(out).expect("UTF-8");
            if format == Format::Text {
                out = anstream::adapter::strip_str(&out).to_string();
            }
            assert!(!out.contains("##[") && !out.contains(|c| c != '\n' && is_unprintable(c)), "{out:?}");
        }
    });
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
