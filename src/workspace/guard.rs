//! A fault in skillcomb costs one file, and never passes for success.

use std::io;
use std::panic::{self, AssertUnwindSafe};

use crate::text::words::shorten;

/// The default hook would print the message raw, and it may quote a user's text.
pub(crate) fn silence_panics() {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|_| {}));
    }
}

pub(crate) fn guarded<T>(work: impl FnOnce() -> io::Result<T>) -> Result<T, String> {
    let result = panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        format!("internal error, which is a bug in skillcomb: {}", shorten(message.unwrap_or("unknown")))
    });
    result?.map_err(|error| error.to_string())
}
