//! The language server. It shows what `check` would find, with the editor's buffers in place of the saved files.

mod actions;
mod completion;
mod diagnostics;
mod documents;
mod editor_process;
mod hover;
mod keys;
mod positions;
mod projects;
mod transport;
mod uri;

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::workspace::{Options, guarded};
use diagnostics::Publisher;
use documents::Documents;
use positions::Encoding;
use projects::Projects;
use transport::Client;

/// Work that can wait is done once the editor has been silent for this long.
const PAUSE: Duration = Duration::from_millis(150);

struct Server {
    client: Client,
    documents: Documents,
    projects: Projects,
    publisher: Publisher,
    phase: Phase,
    can_watch: bool,
    action_support: actions::Support,
    /// The id of the editor's process, if it has given one.
    editor: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

type Answer = Result<Value, (ErrorCode, String)>;

/// Serves on standard input and output. Returns whether the client shut it down before it left.
pub(crate) fn run(options: Options, editor: Option<u32>) -> bool {
    let messages = transport::read_messages(io::stdin());
    let documents = Documents::new();
    let mut server = Server {
        client: Client::new(io::stdout()),
        projects: Projects::new(documents.files(), options),
        documents,
        publisher: Publisher::default(),
        phase: Phase::Starting,
        can_watch: false,
        action_support: actions::Support::default(),
        editor,
    };
    loop {
        let first = match messages.recv_timeout(server.patience()) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) if server.editor.is_some_and(editor_process::has_ended) => {
                return server.phase == Phase::ShutDown;
            }
            Err(RecvTimeoutError::Timeout) => {
                server.survive(Server::catch_up);
                continue;
            }
            Err(RecvTimeoutError::Disconnected) => return server.phase == Phase::ShutDown,
        };
        // Keystrokes that have queued up are checked once, together.
        for message in [first].into_iter().chain(messages.try_iter()) {
            match message {
                Ok(Message::Notification(notification)) if notification.method == "exit" => {
                    return server.phase == Phase::ShutDown;
                }
                Ok(Message::Notification(notification)) => server.survive(|server| server.notified(notification)),
                Ok(Message::Request(request)) => server.answer(request),
                Ok(Message::Response(_)) => {}
                Err(why) => server.client.refuse_unreadable(why),
            }
        }
        server.survive(Server::flush);
    }
}

impl Server {
    /// How long to wait for a message before there is other work.
    fn patience(&self) -> Duration {
        match self.editor {
            _ if self.projects.is_behind() => PAUSE,
            Some(_) => editor_process::CHECK_INTERVAL,
            None => Duration::MAX,
        }
    }

    /// A fault in skillcomb costs one message.
    fn survive(&mut self, work: impl FnOnce(&mut Self)) {
        let done = guarded(|| {
            work(self);
            Ok(())
        });
        if let Err(why) = done {
            self.client.log(&why);
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        self.survive(Self::flush);
        let answer =
            guarded(|| Ok(self.request(&method, &params))).unwrap_or_else(|why| Err((ErrorCode::InternalError, why)));
        self.client.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, why)) => Response::new_err(id, code as i32, why),
        });
    }

    fn request(&mut self, method: &str, params: &Value) -> Answer {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => Ok(self.initialize(params)),
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into())),
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err((ErrorCode::InvalidRequest, "it is too late for that".into()))
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/codeAction") => {
                let support = self.action_support;
                self.about_document(params, |query| actions::offer(query, support))
            }
            (_, "workspace/executeCommand") => self.apply_edit(params),
            (_, "textDocument/hover") => self.about_document(params, hover::describe),
            (_, "textDocument/completion") => self.about_document(params, completion::offer),
            _ => Err((ErrorCode::MethodNotFound, "skillcomb does not offer this".into())),
        }
    }

    fn about_document(&mut self, params: &Value, work: impl FnOnce(documents::Query<'_>) -> Option<Value>) -> Answer {
        let Some(uri) = params["textDocument"]["uri"].as_str() else {
            return Err((ErrorCode::InvalidParams, "`textDocument.uri` is missing".into()));
        };
        let Some(file) = self.documents.path_of(uri) else { return Ok(Value::Null) };
        if self.documents.is_eclipsed(uri) {
            self.check_as(uri);
            self.publish(true);
        }
        let query = self.projects.session_of(&file).and_then(|session| self.documents.query(uri, session, params));
        Ok(query.and_then(work).unwrap_or_default())
    }

    /// Sends the edit of an action that was offered as a command, if its text is still the same.
    fn apply_edit(&mut self, params: &Value) -> Answer {
        let argument = &params["arguments"][0];
        let buffer = argument["textDocument"]["uri"].as_str().and_then(|uri| self.documents.buffer_at(uri));
        if params["command"] != actions::APPLY_EDIT || !argument["edit"].is_object() {
            return Err((ErrorCode::InvalidParams, "skillcomb did not offer this command".into()));
        }
        if buffer.is_none_or(|buffer| buffer.version != argument["textDocument"]["version"]) {
            return Err((ErrorCode::ContentModified, "the text has changed since this fix was offered".into()));
        }
        self.client.request("workspace/applyEdit", json!({"edit": argument["edit"]}));
        Ok(Value::Null)
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let capabilities = &params["capabilities"];
        self.documents.encoding = Encoding::agree(&capabilities["general"]["positionEncodings"]);
        self.can_watch = capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.action_support = actions::Support::of(capabilities);
        self.editor = self.editor.or(params["processId"].as_u64().and_then(|id| id.try_into().ok()));
        self.projects.folders = self.folders(&params["workspaceFolders"]);
        self.projects.folders.extend(params["rootUri"].as_str().and_then(|uri| self.documents.path_of(uri)));
        self.phase = Phase::Running;
        json!({
            "serverInfo": {"name": "skillcomb", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.documents.encoding.name(),
                "textDocumentSync": {"openClose": true, "change": 2, "save": true},
                "codeActionProvider": {"codeActionKinds": ["quickfix", actions::FIX_ALL]},
                "executeCommandProvider": {"commands": [actions::APPLY_EDIT]},
                "hoverProvider": true,
                "completionProvider": {"triggerCharacters": ["(", "/", "`"]},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }

    /// The paths of a list of objects that each have a `uri`.
    fn folders(&self, list: &Value) -> Vec<PathBuf> {
        list.as_array().into_iter().flatten().filter_map(|item| self.documents.path_of(item["uri"].as_str()?)).collect()
    }

    fn notified(&mut self, Notification { method, params }: Notification) {
        if self.phase != Phase::Running {
            return;
        }
        if params["textDocument"]["uri"].as_str().is_some_and(|uri| self.documents.is_eclipsed(uri)) {
            // The file's other buffer may be owed an answer, which needs its text.
            self.flush();
        }
        match method.as_str() {
            "initialized" if self.can_watch => self.client.watch_files(),
            "textDocument/didOpen" => {
                if let Some(file) = self.documents.open(&params["textDocument"]) {
                    self.projects.opened(&file);
                    self.publisher.owe(file);
                }
            }
            "textDocument/didChange" => {
                if let Some(file) = self.documents.change(&params) {
                    self.projects.edited(&file);
                    self.publisher.owe(file);
                }
            }
            "textDocument/didSave" | "textDocument/didClose" => {
                let Some(uri) = params["textDocument"]["uri"].as_str() else { return };
                let file =
                    if method.ends_with("Close") { self.documents.close(uri) } else { self.documents.path_of(uri) };
                if let Some(file) = file {
                    self.projects.changed_on_disk(&file);
                }
            }
            "workspace/didChangeWatchedFiles" => {
                for file in self.folders(&params["changes"]) {
                    self.projects.changed_on_disk(&file);
                }
            }
            "workspace/didChangeWorkspaceFolders" => {
                let removed = self.folders(&params["event"]["removed"]);
                self.projects.change_folders(self.folders(&params["event"]["added"]), &removed);
            }
            _ => {}
        }
    }

    fn flush(&mut self) {
        let others_changed = self.projects.apply_changes();
        self.publish(others_changed);
    }

    fn catch_up(&mut self) {
        if self.projects.is_behind() {
            self.projects.catch_up();
            self.publish(true);
        }
    }

    fn publish(&mut self, everything: bool) {
        self.publisher.publish(&mut self.client, &self.documents, &self.projects, everything);
        if !everything {
            return;
        }
        // The checks see one text for each file, so its other buffers take turns.
        for (uri, file) in self.documents.eclipsed() {
            let active = self.documents.uri_of(&file);
            self.check_as(&uri);
            self.publisher.publish_one(&mut self.client, &self.documents, &self.projects, &file);
            self.check_as(&active);
        }
    }

    /// Brings the findings up to date with the text of `uri`, in place of its file's other buffer.
    fn check_as(&mut self, uri: &str) {
        if let Some(file) = self.documents.activate(uri) {
            self.projects.edited(&file);
            self.projects.apply_changes();
            self.projects.catch_up();
        }
    }
}
