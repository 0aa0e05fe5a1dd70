use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);

/// Runs `work`, which counts the skills that it has done. On a terminal, a long run shows that count.
pub(super) fn show<T>(work: impl FnOnce(&AtomicUsize) -> T) -> T {
    let done = &AtomicUsize::new(0);
    if !io::stderr().is_terminal() {
        return work(done);
    }
    thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut width = 0;
            while finished.recv_timeout(if width == 0 { DELAY } else { INTERVAL }) == Err(RecvTimeoutError::Timeout) {
                let line = match done.load(Relaxed) {
                    0 => "Looking for skills".to_owned(),
                    count => format!("Checked {count} skills so far"),
                };
                width = line.len();
                _ = write!(io::stderr(), "\r{line}");
            }
            if width > 0 {
                _ = write!(io::stderr(), "\r{:width$}\r", "");
            }
        });
        work(done)
    })
}
