//! The language server, driven as an editor drives it.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::*;

struct Editor<'a> {
    repo: &'a Repo,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The last that were published for each URI.
    published: HashMap<String, Vec<Value>>,
    /// What the server has asked of the editor.
    requests: Vec<Request>,
}

impl<'a> Editor<'a> {
    fn start(repo: &'a Repo, capabilities: Value) -> Self {
        let mut server = repo.command("server").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { repo, server, output, published: HashMap::new(), requests: Vec::new() };
        editor.ask("initialize", json!({"capabilities": capabilities}));
        editor.tell("initialized", json!({}));
        editor
    }

    fn with_open(repo: &'a Repo, path: &str, text: &str) -> Self {
        let mut editor = Self::start(repo, json!({"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}));
        editor.open(path, text);
        editor
    }

    fn uri(&self, path: &str) -> String {
        let path = self.repo.path(path).display().to_string().replace('\\', "/").replace(':', "%3A");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(7.into(), method.into(), params));
        loop {
            match Message::read(&mut self.output) {
                Ok(Some(Message::Response(response))) => return response.response_result.unwrap_or_default(),
                Ok(Some(Message::Notification(note))) => {
                    assert_eq!(note.method, "textDocument/publishDiagnostics", "{note:?}");
                    let uri = note.params["uri"].as_str().unwrap().to_owned();
                    self.published.insert(uri, items(&note.params["diagnostics"]).to_vec());
                }
                Ok(None) => panic!("the server has ended"),
                Err(error) => assert_has(&error.to_string(), &["-32700"]),
                Ok(Some(Message::Request(request))) => self.requests.push(request),
            }
        }
    }

    fn open(&mut self, path: &str, text: &str) {
        self.tell("textDocument/didOpen", json!({"textDocument": {"uri": self.uri(path), "version": 1, "text": text}}));
    }

    fn change(&mut self, path: &str, change: Value) {
        let document = json!({"uri": self.uri(path), "version": 2});
        self.tell("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
    }

    /// An answer comes only after the diagnostics of all that was sent before its request.
    fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        self.ask("$/nothing", json!({}));
        self.published.get(&self.uri(path)).cloned().unwrap_or_default()
    }

    fn rules(&mut self, path: &str) -> Vec<String> {
        self.diagnostics(path).iter().map(|one| one["code"].as_str().unwrap_or("none").to_owned()).collect()
    }

    fn at(&mut self, method: &str, line: usize, character: usize) -> Value {
        let position = json!({"line": line, "character": character});
        let range = json!({"start": position, "end": position});
        let params = json!({"textDocument": {"uri": self.uri(DEMO)}, "position": position, "range": range});
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn actions(&mut self, path: &str, only: &str) -> Value {
        let start = json!({"line": 0, "character": 0});
        let (document, range) = (json!({"uri": self.uri(path)}), json!({"start": start, "end": start}));
        self.ask(
            "textDocument/codeAction",
            json!({"textDocument": document, "range": range, "context": {"only": [only]}}),
        )
    }

    fn labels(&mut self, line: usize, character: usize) -> Vec<String> {
        items(&self.at("completion", line, character))
            .iter()
            .map(|item| item["label"].as_str().unwrap().into())
            .collect()
    }

    fn apply(&mut self, line: usize, title: &str) {
        let actions = self.at("codeAction", line, 0);
        let action = items(&actions).iter().find(|action| action["title"].as_str().unwrap().contains(title));
        let edits = &action.unwrap_or_else(|| panic!("{title} is not in {actions}"))["edit"]["changes"][self.uri(DEMO)];
        for edit in items(edits).iter().rev() {
            self.change(DEMO, json!({"range": edit["range"], "text": edit["newText"]}));
        }
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn repo() -> Repo {
    let repo = Repo::demo(skill("demo"));
    repo.config("targets = ['agents']");
    repo
}

#[test]
fn a_buffer_gets_the_findings_of_check_and_its_fixes_mend_them() {
    let (repo, text) = (repo(), extra("license: a: b").replace("Plans a", "Plans: a") + "[a](gone.md)\n");
    let mut editor = Editor::with_open(&repo, DEMO, &text);
    let rules = editor.rules(DEMO);
    assert_eq!(rules, ["unquoted-colon", "unquoted-colon", "broken-link"]);
    assert_eq!(repo.write(DEMO, &text).findings("").iter().map(|one| one.rule.clone()).collect::<Vec<_>>(), rules);
    editor.apply(2, "Quote the value");
    assert_eq!(editor.rules(DEMO), ["unquoted-colon", "broken-link"]);
    editor.apply(0, "all safe fixes");
    assert_eq!(editor.rules(DEMO), ["broken-link"]);
    editor.apply(6, "Suppress broken-link");
    assert_eq!(editor.rules(DEMO), [""; 0]);
}

#[test]
fn a_header_finding_can_be_suppressed() {
    let repo = repo();
    let mut editor = Editor::with_open(&repo, DEMO, &skill("other").replace('\n', "\r\n"));
    editor.apply(1, "Suppress name-folder");
    assert_eq!(editor.rules(DEMO), [""; 0]);
}

#[test]
fn positions_are_in_the_agreed_encoding() {
    let repo = repo();
    for (offered, column) in [(json!(null), 18), (json!(["utf-8", "utf-16"]), 21), (json!(["utf-32"]), 17)] {
        let mut editor = Editor::start(&repo, json!({"general": {"positionEncodings": offered}}));
        editor.open(DEMO, &described("é 🚀a: b"));
        assert_eq!(editor.diagnostics(DEMO)[0]["range"]["start"], json!({"line": 2, "character": column}));
    }
}

#[test]
fn a_change_refreshes_the_other_files_that_it_affects() {
    let (repo, first, second) = (Repo::new(), ".github/skills/a/SKILL.md", ".github/skills/b/SKILL.md");
    repo.config("targets = ['copilot']").write(".github/skills/b/r.md", "").write(second, skill("b") + "[r](r.md)\n");
    let mut editor = Editor::with_open(&repo, first, &skill("a"));
    editor.change(first, json!({"text": skill("b")}));
    assert_eq!([editor.rules(first), editor.rules(second)].concat(), ["duplicate-name"]);
    editor.change(first, json!({"text": skill("a")}));
    assert_eq!([editor.rules(first), editor.rules(second)].concat(), [""; 0]);

    std::fs::remove_file(repo.path(".github/skills/b/r.md")).unwrap();
    let deleted = json!({"uri": editor.uri(".github/skills/b/r.md"), "type": 3});
    editor.tell("workspace/didChangeWatchedFiles", json!({"changes": [deleted]}));
    assert_eq!(editor.rules(second), ["broken-link"]);
    editor.open("skillcomb.toml", "targets = ['copilot']\nrules.broken-link = 'off'");
    assert_eq!(editor.rules(second), [""; 0]);
}

#[test]
fn hover_shows_each_reading_and_what_a_key_is_for() {
    let repo = repo();
    let mut editor = Editor::with_open(&repo, DEMO, &described("Use when: asked."));
    let value = editor.at("hover", 2, 16);
    assert_has(
        value["contents"]["value"].as_str().unwrap(),
        &["claude-code", "\"Use when: asked.\"", "copilot", "skips"],
    );
    assert_has(editor.at("hover", 2, 3)["contents"]["value"].as_str().unwrap(), &["when to use it", "Read by spec"]);
    assert_eq!(editor.at("hover", 4, 1), Value::Null);
}

#[test]
fn keys_values_and_paths_are_completed() {
    let repo = repo();
    repo.write("skills/demo/references/a.md", "");
    let mut editor = Editor::with_open(&repo, DEMO, &(extra("effort: \nuser") + "[a](ref"));
    assert_eq!(editor.labels(3, 8), ["high", "low", "max", "medium", "xhigh"]);
    let keys = editor.labels(4, 4).join(" ");
    assert_has(&keys, &["user-invocable"]);
    assert_lacks(&keys, &["description", "alwaysApply"]);
    assert_eq!(editor.labels(7, 7), ["references/a.md"]);
}

#[test]
fn it_is_silent_on_files_that_are_not_ours() {
    let repo = repo();
    let mut editor = Editor::with_open(&repo, "README.md", "---\na: b: c\n---\n[a](gone.md)");
    editor.open("app/plugin.json.bak", "{");
    editor.open("package.json", "{");
    editor.diagnostics(DEMO);
    assert_eq!(editor.published, HashMap::new());
}

#[test]
fn it_outlives_bad_messages_a_broken_config_and_a_deleted_file() {
    let repo = repo();
    let mut editor = Editor::with_open(&repo, DEMO, "No header.");
    editor.server.stdin.as_mut().unwrap().write_all(b"Content-Length: 3\r\n\r\n{{{noise\r\n\r\n").unwrap();
    editor.tell("textDocument/didChange", json!({"contentChanges": 1}));
    assert_eq!(editor.at("hover", 99, 99), Value::Null);
    editor.open("skillcomb.toml", "\ntargets = ['agnets']");
    assert_eq!(editor.diagnostics("skillcomb.toml")[0]["range"]["start"]["line"], 1);
    std::fs::remove_dir_all(repo.path("skills")).unwrap();
    editor.tell("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri("skills"), "type": 3}]}));
    assert_eq!(editor.rules(DEMO), ["missing-frontmatter"]);
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri(DEMO)}}));
    assert_eq!(editor.rules(DEMO), [""; 0]);
    editor.ask("shutdown", Value::Null);
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn a_stale_copy_or_catalogue_has_a_quick_fix_and_goes_as_it_is_typed() {
    let (repo, markers) = (repo(), "<!-- skillcomb: catalogue -->\n<!-- skillcomb: end -->\n");
    repo.config("targets = ['agents']\n[[copies]]\nfrom = 'skills'\nto = 'copies'")
        .skill("skills/demo")
        .skill("copies/demo");
    repo.write("skills/demo/a.txt", "New.").write("copies/demo/a.txt", "Old.").write("README.md", markers).commit();
    let files = [
        ("copies/demo/a.txt", "stale-copy", "Refresh the copy", "New."),
        ("README.md", "stale-catalogue", "Rewrite the catalogue", ""),
    ];
    let mut editor = Editor::start(&repo, json!({}));
    for (path, rule, title, sound) in files {
        editor.open(path, &repo.read(path));
        assert_eq!(editor.rules(path), [rule]);
        assert_has(&editor.actions(path, "quickfix").to_string(), &[title]);
        editor.change(path, json!({"text": sound}));
        assert_eq!(editor.rules(path), [""; 0]);
    }
}

#[test]
fn subagents_manifests_and_references_are_checked_as_they_are_typed() {
    let repo = repo();
    repo.write(DEMO, body("[a](a.md)")).write("skills/demo/a.md", "");
    let files = [
        (
            ".claude/agents/scout.md",
            skill("scout"),
            header("name: scout\ndescription: Fixes #12"),
            "hash-in-description",
        ),
        ("skills/demo/a.md", String::new(), "[b](gone.md)".to_owned(), "broken-link"),
        (
            ".claude-plugin/plugin.json",
            r#"{"name": "kit"}"#.to_owned(),
            r#"{"name": "kit",}"#.to_owned(),
            "invalid-manifest",
        ),
    ];
    let mut editor = Editor::start(&repo, json!({}));
    for (path, sound, broken, rule) in files {
        editor.open(path, &sound);
        assert_eq!(editor.rules(path), [""; 0]);
        editor.change(path, json!({"text": broken}));
        assert_eq!(editor.rules(path), [rule]);
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_open_under_two_uris_has_two_texts() {
    let (repo, twin) = (repo(), "linked/demo/SKILL.md");
    repo.link("linked", "skills");
    let short = described("Use when: asked");
    let long = short.replacen("---\n", "---\nlicense: MIT\n", 1) + "[a](a.md)\n";
    let mut editor = Editor::with_open(&repo, DEMO, &long);
    editor.open(twin, &short);
    assert_eq!(editor.rules(DEMO), ["unquoted-colon", "broken-link"]);
    assert_eq!(editor.rules(twin), ["unquoted-colon"]);
    for (path, line) in [(DEMO, 3), (twin, 2), (DEMO, 3)] {
        let edit = &editor.actions(path, "source.fixAll")[0]["edit"]["changes"][editor.uri(path)][0];
        assert_eq!(edit["range"]["start"]["line"], line);
        assert_has(edit["newText"].as_str().unwrap(), &["description"]);
    }
    editor.change(twin, json!({"text": skill("demo")}));
    repo.write("skills/demo/a.md", "");
    editor.tell("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri("skills/demo/a.md")}]}));
    assert_eq!([editor.rules(DEMO), editor.rules(twin)].concat(), ["unquoted-colon"]);
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri(twin)}}));
    editor.apply(0, "all safe fixes");
    assert_eq!(editor.rules(DEMO), [""; 0]);
}

#[test]
fn an_edit_names_its_version_for_an_editor_that_checks_it() {
    let (repo, literals) = (repo(), json!({"codeAction": {"codeActionLiteralSupport": {}}}));
    let workspace = json!({"workspaceEdit": {"documentChanges": true}});
    let mut editor = Editor::start(&repo, json!({"textDocument": literals, "workspace": workspace}));
    editor.open(DEMO, &skill("demo"));
    editor.change(DEMO, json!({"text": described("Use when: asked")}));
    let document = &editor.actions(DEMO, "source")[0]["edit"]["documentChanges"][0]["textDocument"];
    assert_eq!(*document, json!({"uri": editor.uri(DEMO), "version": 2}));
    assert_eq!(editor.actions(DEMO, "source.fix"), json!([]));
}

#[test]
fn an_editor_without_action_literals_gets_a_command_for_the_current_text() {
    let repo = repo();
    let mut editor = Editor::start(&repo, json!({"workspace": {"applyEdit": true}}));
    editor.open(DEMO, &described("Use when: asked"));
    let command = editor.actions(DEMO, "source")[0].take();
    assert!(command["command"].is_string() && command["edit"].is_null(), "{command}");
    editor.ask("workspace/executeCommand", command.clone());
    editor.change(DEMO, json!({"text": skill("demo")}));
    editor.ask("workspace/executeCommand", command);
    let [request] = &editor.requests[..] else { panic!("{:?}", editor.requests) };
    assert_eq!(request.method, "workspace/applyEdit");
    assert_eq!(request.params["edit"]["changes"][editor.uri(DEMO)][0]["range"]["start"]["line"], 2);
}

#[test]
fn json_that_is_no_request_is_refused_under_its_id() {
    let repo = repo();
    let mut editor = Editor::start(&repo, json!({}));
    let text = r#"{"jsonrpc":"2.0","id":8,"method":5}"#;
    write!(editor.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    let Ok(Some(Message::Response(response))) = Message::read(&mut editor.output) else { panic!("no response") };
    assert_eq!((response.id, response.response_result.unwrap_err().code), (8.into(), -32600));
}

#[cfg(unix)]
#[test]
fn it_exits_when_the_editor_has_ended() {
    let repo = repo();
    let mut ended = repo.command("--version").stdout(Stdio::null()).spawn().unwrap();
    ended.wait().unwrap();
    let by_flag = (format!("server --stdio --clientProcessId={}", ended.id()), json!({}));
    for (args, params) in [by_flag, ("server".to_owned(), json!({"processId": ended.id()}))] {
        let mut server = repo.command(&args).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        let mut input = server.stdin.take().unwrap();
        Message::from(Request::new(1.into(), "initialize".into(), params)).write(&mut input).unwrap();
        assert_eq!(server.wait().unwrap().code(), Some(1));
    }
}
