//! Seeded property tests, on headers made of the pieces that trip targets.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{invariants, with_linter};
use crate::rules::Severity;
use crate::skill::Source;
use crate::targets::{Target, Targets};

const KEYS: &[&str] = &[
    "name: ",
    "description: ",
    "description:",
    "license: ",
    "tags: ",
    "tags:",
    "argument-hint: ",
    "metadata:",
    "globs:",
    "version: ",
    "disable-model-invocation: ",
    "user_invocable: ",
    "  ",
    "\t",
    "  - ",
    "  a: ",
    "# ",
    "",
];
const PIECES: &[&str] = &[
    "demo",
    "Tidies notes",
    " ",
    ": ",
    ":",
    " #ops",
    " # note",
    "\"",
    "'",
    "\\",
    "\\d",
    "[",
    "]",
    "{",
    "}",
    ",",
    "|",
    ">-",
    "*a",
    "&a ",
    "!",
    "@",
    "---",
    "1.0",
    "yes",
    "mit",
    "日本語",
    "🚀",
    "\u{a0}",
    "\u{202e}",
    "\u{1b}[2J",
    "##[error]",
    "\r",
    ". license: MIT",
];
const OPENERS: &[&str] =
    &["---\n", "---\n", "---\n", "---\n", "\u{feff}---\n", "\n---\n", "--- \n", "<!-- a -->\n---\n", ""];
const CLOSERS: &[&str] = &["---\n", "---\n", "---\n", "--- \n", "...\n", "---", ""];
const BODIES: &[&str] = &["Sort them.\n", "", "[a](b.md) ![c](<d e>)\n```\n", "a\u{200b}\u{200b}\u{200b}b\n---\n"];
const WORDS: &[&str] =
    &["notes", "when:", "#ops", "\"go\"", "it's", "C:\\new", "[beta]", "{x}", "100%", "日本語", "a:b", "@me", "*", "|"];
/// Files for `invariants::repository`, each after the letter of its place.
const FILES: &[&str] = &[
    r#"a{"name":"m","owner":{"name":"o"},"plugins":[{"name":"one","source":"./one"},{"name":"two","source":"./two"}]}"#,
    r#"a{"name":"m","owner":{"name":"o"},"plugins":[{"name":"one","source":"./","strict":false,"skills":["./skills/a"]}]}"#,
    r#"a{"name":"m","plugins":[{"name":"one","source":"../one"},{"source":7},null]}"#,
    r###"a{"name":"\u001b[2J","plugins":[{"name":"##[error]","source":"./é"},]"###,
    r#"b{"name":"root","skills":"./one"}"#,
    r#"c{"name":"root","skills":["./skills/c","/",""]}"#,
    r#"e{"name":"m","plugins":[{"name":"one","source":{"source":"local","path":"./one"}}]}"#,
    "g[]",
    r#"h{"name":"root","version":"1.0.0"}"#,
    r#"i{"name":"one","skills":["./skills/b","./skills/../.."]}"#,
    "I../../two",
    "j",
    "k",
    "l",
    "lNo header.",
    "m",
    "n---\nname: a: b\n---",
    "p",
    "Q../one/skills",
    "Qskills",
    "r",
    "sinterface: [",
    "t",
    "U../one/skills/a",
    "U..",
    "v",
    "W../../skills/a",
    "X../skills",
    "y",
    "zone\n",
];

fn pieces(
    from: &'static [&'static str],
    count: std::ops::Range<usize>,
    between: &'static str,
) -> impl Strategy<Value = String> {
    prop::collection::vec(select(from), count).prop_map(move |pieces| pieces.join(between))
}

fn skill() -> impl Strategy<Value = String> {
    let line = (select(KEYS), pieces(PIECES, 0..5, "")).prop_map(|(key, value)| format!("{key}{value}\n"));
    let sound = select(&["name: demo\ndescription: Tidies notes.\n", "name: demo\n", ""][..]);
    (select(OPENERS), sound, prop::collection::vec(line, 0..4), select(CLOSERS), select(BODIES), any::<bool>())
        .prop_map(|(opener, sound, lines, closer, body, crlf)| {
            [opener, sound, &lines.concat(), closer, body].concat().replace('\n', if crlf { "\r\n" } else { "\n" })
        })
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn line_parsers_stay_within_the_text(text in skill()) {
        invariants::line_parsers(&text);
    }

    #[test]
    fn a_target_that_misreads_has_an_error(choice: u8, text in skill()) {
        invariants::lint(choice, text.as_bytes());
    }

    #[test]
    fn any_bytes_can_be_linted(choice: u8, tail: Vec<u8>) {
        invariants::lint(choice, &[b"---\nname: demo\n", &tail[..]].concat());
    }

    #[test]
    fn fixes_settle_and_do_no_harm(choice: u8, text in skill()) {
        invariants::fix(choice, &text);
    }

    /// The expected text comes from the generator, not from our own idea of what was meant.
    #[test]
    fn a_fixed_description_is_the_typed_one_and_nothing_else_changes(words in pieces(WORDS, 1..6, " "), end in select(&["\n", "\r\n"][..])) {
        let typed = format!("Tidies {words} well.");
        let (head, tail) = (format!("---{end}# kept{end}name: demo{end}description: "), format!("{end}license: MIT # kept{end}---{end}Body  \n"));
        let source = Source::from(format!("{head}{typed}{tail}"));
        with_linter("demo", Targets::agents(), |linter| {
            let source = linter.fix(&source, false).map_or(source, |fixed| fixed.source);
            assert!(source.text.starts_with(&head) && source.text.ends_with(&tail), "{}", source.text);
            let skill = linter.skill(&source);
            for target in linter.subject.targets.iter() {
                assert_eq!(skill.reading(target).unwrap().description.as_deref(), Some(&*typed), "{}", target.id);
            }
            assert!(linter.lint(&skill).is_empty());
        });
    }

    #[test]
    fn crlf_does_not_change_what_strict_finds(text in skill()) {
        let findings = |text: String| with_linter("demo", Target::Strict.into(), |linter| {
            let source = Source::from(text);
            let errors = linter.lint(&linter.skill(&source)).into_iter().filter(|raised| raised.severity == Severity::Error);
            errors.map(|raised| (raised.rule.id, raised.message)).collect::<Vec<_>>()
        });
        let text = text.replace('\r', "");
        prop_assert_eq!(findings(text.replace('\n', "\r\n")), findings(text));
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_repository_can_be_checked(choice: u8, files in pieces(FILES, 1..9, "\0")) {
        invariants::repository(choice, files.as_bytes());
    }
}

#[test]
fn a_panic_becomes_an_error() {
    let result = crate::workspace::guarded::<()>(|| panic!("at \u{1b}[2J"));
    assert_eq!(result.unwrap_err(), "internal error, which is a bug in skillcomb: at <U+001B>[2J");
}
