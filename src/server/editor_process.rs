//! The editor's process. The protocol asks a server to exit once that has ended.

use std::time::Duration;

/// How often an idle server looks.
pub(super) const CHECK_INTERVAL: Duration = Duration::from_secs(1);

#[cfg(unix)]
pub(super) fn has_ended(id: u32) -> bool {
    use rustix::io::Errno;
    use rustix::process::{Pid, test_kill_process};
    i32::try_from(id).ok().and_then(Pid::from_raw).is_some_and(|pid| test_kill_process(pid) == Err(Errno::SRCH))
}

/// The end of the server's input is the only sign here.
#[cfg(not(unix))]
pub(super) fn has_ended(_: u32) -> bool {
    false
}
