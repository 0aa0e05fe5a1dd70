//! Messages to and from the editor.

use std::io::{self, BufRead, BufReader, Read, Stdout, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};

use crate::output::escape;

const MAX_MESSAGE_BYTES: u64 = 128 << 20;
const MAX_HEADER_BYTES: u64 = 64 << 10;

/// Why some input is no message, as the response that it gets.
pub(super) struct Unreadable {
    /// Null if the input has none.
    id: Value,
    code: ErrorCode,
    why: &'static str,
}

impl Unreadable {
    fn not_parsed(why: &'static str) -> Self {
        Self { id: Value::Null, code: ErrorCode::ParseError, why }
    }
}

fn parse(body: &[u8]) -> Result<Message, Unreadable> {
    let value: Value = serde_json::from_slice(body).map_err(|_| Unreadable::not_parsed("the message is not JSON"))?;
    let id = Some(value["id"].clone()).filter(|id| id.is_number() || id.is_string()).unwrap_or_default();
    let why = "the message is not a JSON-RPC request, notification or response";
    serde_json::from_value(value).map_err(|_| Unreadable { id, code: ErrorCode::InvalidRequest, why })
}

/// Each message, or why it is none. The library's own reader stops for good at the first that is malformed.
pub(super) fn read_messages(input: impl Read + Send + 'static) -> Receiver<Result<Message, Unreadable>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        while let Ok(Some(length)) = content_length(&mut input) {
            let mut body = Vec::new();
            let message = if length > MAX_MESSAGE_BYTES {
                Err(Unreadable::not_parsed("the message is over 128 MiB"))
            } else if input.by_ref().take(length).read_to_end(&mut body).is_err() {
                break;
            } else {
                parse(&body)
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
pub(super) struct Client {
    out: Stdout,
    last_request: i32,
}

impl Client {
    pub(super) fn new(out: Stdout) -> Self {
        Self { out, last_request: 0 }
    }

    pub(super) fn send(&mut self, message: impl Into<Message>) {
        _ = message.into().write(&mut self.out.lock());
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification { method: method.to_owned(), params });
    }

    /// The server needs none of the responses.
    pub(super) fn request(&mut self, method: &str, params: Value) {
        self.last_request = self.last_request.wrapping_add(1);
        self.send(Request::new(self.last_request.into(), method.to_owned(), params));
    }

    pub(super) fn log(&mut self, error: &str) {
        self.notify("window/logMessage", json!({"type": 1, "message": escape::inline(error)}));
    }

    /// The library's responses cannot have the null id that this one may need.
    pub(super) fn refuse_unreadable(&mut self, Unreadable { id, code, why }: Unreadable) {
        let error = json!({"code": code as i32, "message": why});
        let text = json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string();
        _ = write!(self.out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| self.out.flush());
    }

    /// Any file may be one that a skill links to.
    pub(super) fn watch_files(&mut self) {
        let registration = json!({
            "id": "files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": {"watchers": [{"globPattern": "**/*"}]},
        });
        self.request("client/registerCapability", json!({"registrations": [registration]}));
    }
}
