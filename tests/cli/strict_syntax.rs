//! What the strict parser accepts and rejects, from the command line and as a library.

use skillcomb::strict::{self, FaultKind, Status, Value};

use crate::support::*;

const EXAMPLE: &str = "---
name: release-checklist
description: Use when cutting a release, tagging a version, or writing release notes for a service.
version: 2.1.0
author: chempa
license: Apache-2.0
tags: [release, ci, checklist]      # 1-8, lowercase
status: stable
created: 2026-01-04
updated: 2026-08-02
---
Tag the release.
";
const MISSING: &str = "missing frontmatter: file must start with a --- line";

#[test]
fn the_example_header_passes_with_any_line_ending_and_a_bom() {
    for text in [EXAMPLE.to_owned(), EXAMPLE.replace('\n', "\r\n"), format!("\u{feff}{EXAMPLE}")] {
        let run = Repo::new().write("release-checklist/SKILL.md", text).check("--fail-on warning").exits(0);
        assert_eq!(run.json(), serde_json::json!({"version": 1, "skills": 1, "findings": []}));
    }
}

fn rejects(marked: impl AsRef<str>, rule: &str, message: &str) {
    for text in [marked.as_ref().to_owned(), marked.as_ref().replace('\n', "\r\n")] {
        let finding = &lint("strict", text, &[&format!("error {rule}")])[0];
        assert_eq!(finding.message, message);
        assert_eq!(finding.targets, ["strict"]);
    }
}

fn indentation(line: usize) -> String {
    format!("line {line}: indentation is not supported (no nested maps or block sequences)")
}

fn not_inline(line: usize, key: &str) -> String {
    format!("line {line}: \"{key}\" needs an inline value (multi-line scalars are not supported)")
}

cases! { rejects:
    rejects_a_file_without_a_header("«# Trips»\n\nPlan.\n", "missing-frontmatter", MISSING);
    rejects_an_empty_file("«", "missing-frontmatter", MISSING);
    rejects_a_blank_first_line(format!("«\n{}", registry("")), "missing-frontmatter", MISSING);
    rejects_a_comment_before_the_header(format!("«<!-- a -->»\n{}", registry("")), "missing-frontmatter", MISSING);
    rejects_a_header_that_is_not_closed(
        format!("«---»{}", &registry("")[3..]).replace("\n---\n", "\n\n"),
        "unterminated-frontmatter", "unterminated frontmatter: no closing --- line");
    rejects_a_run_of_indented_lines_once(
        registry("description: Plans a trip\n«  by train»\n  or by bus"), "multi-line-value", &indentation(4));
    rejects_an_indented_comment(registry("status: beta\n«  # soon»"), "multi-line-value", &indentation(9));
    rejects_a_line_without_a_colon(
        registry("«just words»"), "malformed-line", "line 9: expected \"key: value\", got \"just words\"");
    rejects_a_line_that_starts_with_a_colon(
        registry("«: value»"), "malformed-line", "line 9: expected \"key: value\", got \": value\"");
    rejects_a_list_item_in_column_one(
        registry("«- item»"), "malformed-line", "line 9: expected \"key: value\", got \"- item\"");
    rejects_a_key_that_starts_with_a_digit(registry("«2fa»: on"), "malformed-line", "line 9: invalid key \"2fa\"");
    rejects_a_key_with_a_space(registry("«my key»: on"), "malformed-line", "line 9: invalid key \"my key\"");
    rejects_a_key_that_is_not_ascii(registry("«clé»: on"), "malformed-line", "line 9: invalid key \"clé\"");
    rejects_a_repeated_key(
        registry("status: beta\n«author»: bob"), "duplicate-key", "line 9: duplicate key \"author\"");
    rejects_an_empty_value(registry("«author»:"), "multi-line-value", &not_inline(5, "author"));
    rejects_a_value_that_is_only_a_comment(registry("«author»: # who?"), "multi-line-value", &not_inline(5, "author"));
    rejects_a_literal_block_once(
        registry("description: «|»\n  Plans a trip\n  by train."), "multi-line-value", &not_inline(3, "description"));
    rejects_a_folded_block_with_marks(
        registry("description: «>-»\n  Plans a trip."), "multi-line-value", &not_inline(3, "description"));
    rejects_a_block_list_once(registry("«tags»:\n  - a\n  - b"), "multi-line-value", &not_inline(7, "tags"));
    rejects_an_open_list(
        registry("tags: «[a, b»"), "malformed-list", "line 7: unterminated list - expected a closing ]");
    rejects_a_quoted_entry_once(
        registry("tags: [a, «\"b, c\"»]"), "malformed-list", "line 7: quoted entries are not supported in a list");
    rejects_a_trailing_comma(
        registry("tags: [a, b«,»]"), "malformed-list", "line 7: empty entry at position 3 of the list");
    rejects_a_doubled_comma(
        registry("tags: [a,«,» b]"), "malformed-list", "line 7: empty entry at position 2 of the list");
    rejects_a_leading_comma(
        registry("tags: [«,» a]"), "malformed-list", "line 7: empty entry at position 1 of the list");
}

cases! { passes:
    blank_lines_and_comments_are_ignored("strict", registry("status: beta\n\n   \n# a note: here"));
    a_colon_needs_no_space("strict", registry("author:ada"));
    a_colon_in_a_value_is_text("strict", registry("description: Plans a trip: by train"));
    a_trailing_comment_on_another_key_is_a_comment("strict", registry("version: 1.0.0 #bump"));
    dashes_in_the_body_are_not_a_fence("strict", registry("") + "\n---\nname: other\n---\n");
}

cases! { reports:
    a_comment_after_quotes_stays_in_the_value(
        "strict", registry("description: \"Plans a trip\" «# note»"),
        "warning comment-after-quote", &["\"Plans a trip\" # note"]);
    a_hash_word_cuts_the_description(
        "strict", registry("description: Posts plans to «#travel daily"),
        "error hash-in-description", &["Posts plans to"]);
}

#[test]
fn parser_and_validator_faults_come_in_one_run() {
    let text = header(
        "name: demo\ndescription: «Short\nversion: «v1\nauthor: ada\n«author: bob\nlicense: «mit\n\
         tags: [a,«, b]\n«stray\nstatus: «done",
    );
    let rules = [
        "field-length",
        "version-format",
        "duplicate-key",
        "license-id",
        "malformed-list",
        "malformed-line",
        "status-value",
    ];
    lint("strict", text, &rules.map(|rule| format!("error {rule}")).each_ref().map(String::as_str));
}

#[test]
fn values_are_read_as_the_format_says() {
    use Value::{Boolean, List, Number, Text};
    let forms = [
        ("plain text", Text("plain text")),
        ("42", Number(42.0)),
        ("1.5", Number(1.5)),
        ("-3", Number(-3.0)),
        ("1.2.0", Text("1.2.0")),
        ("2026-08-02", Text("2026-08-02")),
        ("1e3", Text("1e3")),
        (".5", Text(".5")),
        ("5.", Text("5.")),
        ("+5", Text("+5")),
        ("٤٢", Text("٤٢")),
        ("true", Boolean(true)),
        ("false # no", Boolean(false)),
        ("True", Text("True")),
        ("[a, b,c ]", List(vec!["a", "b", "c"])),
        ("[1, true]", List(vec!["1", "true"])),
        ("[]", List(vec![])),
        ("\"quoted: value\"", Text("quoted: value")),
        ("'a # b'", Text("a # b")),
        ("\"42\"", Text("42")),
        (r#""a\n"b""#, Text(r#"a\n"b"#)),
        ("\"mixed'", Text("\"mixed'")),
        ("\"", Text("\"")),
        ("value # comment", Text("value")),
        ("c#1", Text("c#1")),
        ("> 5 items", Text("> 5 items")),
    ];
    for (written, value) in forms {
        let text = header(&format!("key: {written}"));
        let document = strict::parse(&text);
        assert_eq!((document.get("key"), document.faults()), (Some(&value), &[][..]), "{written}");
    }
}

#[test]
fn a_document_has_its_entries_in_order_and_its_body() {
    let document = strict::parse("\u{feff}---\r\nb: 1\r\nbad:\r\na: x\r\n---\r\nBody.\r\n");
    assert_eq!(document.entries().collect::<Vec<_>>(), [("b", &Value::Number(1.0)), ("a", &Value::Text("x"))]);
    assert_eq!((document.get("bad"), document.body()), (None, "Body.\r\n"));
}

#[test]
fn load_gives_the_typed_header() {
    let header = strict::load(EXAMPLE, Some("release-checklist")).unwrap();
    assert_eq!([header.name, header.version, header.author], ["release-checklist", "2.1.0", "chempa"]);
    assert_eq!((header.license.as_str(), header.status), ("Apache-2.0", Status::Stable));
    assert_eq!(header.tags, ["release", "ci", "checklist"]);
    assert_eq!([header.created.unwrap(), header.updated.unwrap()], ["2026-01-04", "2026-08-02"]);
}

#[test]
fn updated_defaults_to_created() {
    let updated = |line| strict::load(&registry(line), None).unwrap().updated;
    assert_eq!(updated("created: 2026-03-01").as_deref(), Some("2026-03-01"));
    assert_eq!(updated(""), None);
}

#[test]
fn load_fails_with_every_error_in_file_order() {
    let text = registry("tags: [é,, b]\nfeatured: true");
    let faults = strict::load(&text, Some("other")).unwrap_err();
    let found: Vec<_> = faults.iter().map(|fault| (fault.kind(), fault.line(), &text[fault.span()])).collect();
    assert_eq!(found, [(FaultKind::NameMismatch, 2, "demo"), (FaultKind::EmptyListEntry, 7, ",")]);
    assert_eq!(faults[1].to_string(), "line 7: empty entry at position 2 of the list");
}

#[test]
fn a_warning_does_not_stop_load() {
    let text = registry("featured: true");
    let faults = strict::validate(&strict::parse(&text), Some("demo"));
    assert_eq!(
        faults.iter().map(|fault| (fault.kind(), fault.is_error())).collect::<Vec<_>>(),
        [(FaultKind::Featured, false)]
    );
    assert_eq!(strict::load(&text, Some("demo")).unwrap().status, Status::Beta);
}

#[test]
fn a_lone_opener_with_a_cr_is_an_error() {
    Repo::demo("---\r").run("").exits(1);
}
