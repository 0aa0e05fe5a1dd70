//! What is recovered from each kind of header. `INSTA_UPDATE=always cargo test` rewrites the snapshots.

use std::fmt::Write;
use std::rc::Rc;

use super::Intended;
use crate::parse::defect::Cause;
use crate::parse::frame::Frame;
use crate::parse::yaml::{self, Node, Value};

fn read(text: &str) -> Intended {
    let frame = Frame::locate(text);
    let as_is = yaml::parse(&text[frame.header.unwrap_or_default()]).map(Rc::new);
    Intended::read(text, &frame, &as_is)
}

fn flow(node: &Node) -> String {
    match &node.value {
        Value::Scalar(text, _) => format!("{text:?}"),
        Value::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Map(entries) => {
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("{}: {}", flow(key), flow(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
    }
}

/// Each header, the fields that are recovered, and the defects. CRLF must change none of it.
fn recovered(headers: &[&str]) -> String {
    let mut page = String::new();
    for header in headers {
        let text = format!("---\n{header}\n---\nSort them.\n");
        let (intended, with_crlf) = (read(&text), read(&text.replace('\n', "\r\n")));
        assert_eq!(flow(&intended.fields), flow(&with_crlf.fields), "{header}");
        assert_eq!(intended.defects.len(), with_crlf.defects.len(), "{header}");
        writeln!(page, "{header:?}\n  {}", flow(&intended.fields)).unwrap();
        for defect in &intended.defects {
            let cause = if let Cause::Duplicate { .. } = defect.cause {
                "Duplicate".into()
            } else {
                format!("{:?}", defect.cause)
            };
            writeln!(page, "  {cause} at {:?}, {:?}", &text[..][defect.span], defect.applicability).unwrap();
        }
        page.push('\n');
    }
    page
}

#[test]
fn valid_yaml_is_itself() {
    let headers = [
        "name: demo\n\nlast updated: 2026-01-04\n\ndescription: Tidies notes.",
        "name: demo\n\nключ: значение\n\nописание: Сортирует заметки.\n\nlicense: MIT",
        "allowed-tools:\n\n- Read\n\n- Grep\n\nname: demo",
        "name: a\nshort description: Tidies notes.\ndescription: Tidies.",
        "description: >-\n  Tidies notes.\nLast updated: 2025-01-01",
        "description: Tidies notes\nsee also: the guide",
        "description: >\n  Фильтрует заявки по полю status: open или closed",
        "description: >\n  Filtre par la propriété status: open",
        "description: >\n  按字段status: open",
        "description: >\n  Filters by a field (any) status: open",
        "description: >\n  Filters by a field, e.g. status: open",
        "description: >\n  Edits config.yaml: ./a",
        "description: >\n  Sets disable-model-invocation: true",
        "description: \"R\\xE9sum\\xE9\\_: ok\"",
        "name: demo\rdescription: Tidies notes.",
        "name: &n demo\ndescription: &d \"Tidies notes.\"",
        "metadata:\n  author:jo",
        "metadata::\n  author: jo",
        "metadata:\n  ? a\n  : b",
        "{name: demo, description: Tidies notes.}",
    ];
    for header in headers {
        let intended = read(&format!("---\n{header}\n---\nSort them.\n"));
        assert!(intended.defects.is_empty(), "{header:?}: {:?}", intended.defects);
        assert_eq!(flow(&intended.fields), flow(&yaml::parse(&format!("{header}\n")).unwrap().root), "{header:?}");
    }
}

#[test]
fn a_key_is_found_whatever_took_the_place_of_its_line_break() {
    for mark in ["\u{200b}", "\u{a0}", "🚀", "`", "@", ": ", "**", "\u{2014}"] {
        for (text, key) in [("Tidies notes.", "license"), ("Tidies notes.", "origin"), ("整理笔记", "origin")] {
            let intended = read(&format!("---\ndescription: {text}{mark}{key}: MIT\n---\nSort them.\n"));
            assert!(intended.fields.get(key).is_some(), "{text}{mark}{key}");
        }
    }
    for prose in ["Tidies notes. (license: MIT)", "Tidies notes. `origin: docs`", "Tidies notes. “origin: docs”"] {
        let intended = read(&format!("---\ndescription: {prose}\n---\nSort them.\n"));
        assert_eq!(intended.fields.get("description").and_then(Node::as_str), Some(prose));
    }
}

#[test]
fn exceptions() {
    let headers = [
        "description: Posts to #ops daily.",
        "description: #1 choice",
        "description: Posts news.\n  #ops gets them.",
        "description: Posts news # daily",
        "name: 2048\ndescription: null\nargument-hint: [file]",
        "description: &more notes",
        "description: &desc Tidies notes.",
        "description: \"Reads C:\\new\"",
        "description:\n  Use when: asked.",
        "description:Use when: asked.",
        "description: >\n  Tidies notes. license: MIT",
        "description: >\n  整理笔记。origin: docs",
        "description: >\n  Tidies notes.\n  disable-model-invocation: true",
        "description: Tidies notes and\nlists. Use when: asked.",
        "metadata:\n\u{a0}\u{a0}team: docs",
        "description: \"Tidies notes.\nUsage: old ones.\"",
    ];
    insta::assert_snapshot!(recovered(&headers));
}

#[test]
fn invalid_yaml() {
    let headers = [
        "name:demo\ndescription: Use when: asked.",
        "description: Use when: asked.\n\nlast updated: 2026-01-04\n\nmy notes:\n  a: b",
        "description: Фильтрует по полю status: open",
        "description: Tidies notes.license: MIT",
        "description: Tidies notes. origin: docs team",
        "description: Tidies notes.\n origin: docs",
        "description: Edits package.json: the scripts",
        "name: a-1metadata:\n  team: docs",
        "description: Deploys.\ndisable-model-invocation true",
        "description: Deploys.\nlicense MIT",
        "description: Checks the\nmodel output twice.",
        "name: a\ndescription Tidies notes when asked.",
        "name: a\nmetadata\n  team: docs",
        "description: Reads notes. For instance:\n\n<example>\nuser: read my notes\n</example>\ntools: Read",
        "description: Reads notes.\n\n<example>\nuser: read\n</example>\n\n<example>\nuser: sort\n</example>",
        "name: a\nstray words",
        "name: a\nlicense = MIT",
        "allowed-tools: [Read, Grep]\n  - Bash",
        "description: |\n  Tidies notes.\nTriggers: \"a\", \"b\".",
        "description: \"Tidies notes.\nUsage: old ones.\"\nargument-hint: [a] [b]",
        "description: \"Tidies notes.\nlicense: MIT",
        "description: \"Tidies notes.\"# short",
        "description: \"Tidies notes.\"\u{a0}\ntags: [a]\u{a0}",
        "description: \"Tidies notes.\",",
        "description: >- Tidies notes.",
        "name: a\n description: Tidies.",
        "metadata:\nauthor: jo\n  version: 1",
        "metadata:\n  author jo\n  version: 1",
        "metadata:\n\tteam: docs\n\towner: jo",
        "license: MIT\nlicense: MIT\nlicense: ISC",
    ];
    insta::assert_snapshot!(recovered(&headers));
}
