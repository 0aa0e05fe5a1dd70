//! Messages to and from the editor.

use std::io::{self, BufRead, BufReader, Read, Stdout, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};

use crate::output::escape;

const MAX_MESSAGE_BYTES: u64 = 128 << 20;
const MAX_HEADER_BYTES: u64 = 64 << 10;

/// Each message, or why it is none. The library's own reader stops for good at the first that is malformed.
pub(super) fn read_messages(input: impl Read + Send + 'static) -> Receiver<Result<Message, String>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        while let Ok(Some(length)) = content_length(&mut input) {
            let mut body = Vec::new();
            let message = if length > MAX_MESSAGE_BYTES {
                Err("the message is over 128 MiB".to_owned())
            } else if input.by_ref().take(length).read_to_end(&mut body).is_err() {
                break;
            } else {
                serde_json::from_slice(&body).map_err(|_| "this is not a JSON-RPC message".to_owned())
            };
            if sender.send(message).is_err() {
                break;
            }
        }
    });
    receiver
}

/// Reads to the end of the next header that gives a length, past anything else. `None` at the end of the input.
fn content_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    loop {
        let mut bytes = Vec::new();
        if input.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            return Ok(length);
        }
    }
}

/// A write that fails means that the editor has gone, and the end of the input follows.
pub(super) struct Client(Stdout);

impl Client {
    pub(super) fn new(out: Stdout) -> Self {
        Self(out)
    }

    pub(super) fn send(&mut self, message: impl Into<Message>) {
        _ = message.into().write(&mut self.0.lock());
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification { method: method.to_owned(), params });
    }

    pub(super) fn log(&mut self, error: &str) {
        self.notify("window/logMessage", json!({"type": 1, "message": escape::inline(error)}));
    }

    /// The library's responses cannot have the null id that this one needs.
    pub(super) fn refuse_unreadable(&mut self, why: &str) {
        let error = json!({"code": ErrorCode::ParseError as i32, "message": why});
        let text = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
        _ = write!(self.0, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| self.0.flush());
    }

    /// Any file may be one that a skill links to.
    pub(super) fn watch_files(&mut self) {
        let registration = json!({
            "id": "files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": {"watchers": [{"globPattern": "**/*"}]},
        });
        self.send(Request::new(1.into(), "client/registerCapability".into(), json!({"registrations": [registration]})));
    }
}
