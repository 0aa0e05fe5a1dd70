//! Standard output and standard error.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anstream::AutoStream;

use super::Verdict;
use crate::output::escape;
use crate::repository::Failure;

pub(super) const BUFFER_BYTES: usize = 64 << 10;

/// A reader that closes the pipe has seen enough, which is no failure.
pub(super) fn to_stdout(coloured: bool, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    let stdout = io::stdout().lock();
    let stream = if coloured { AutoStream::auto(stdout) } else { AutoStream::always_ansi(stdout) };
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}

/// Whether standard output goes to something that would act on a file's raw text.
pub(super) fn is_interpreted() -> bool {
    interprets(&io::stdout())
}

/// Whether `stream` is a terminal, or may be the log of a CI runner that takes commands from it.
pub(super) fn interprets(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() || ["GITHUB_ACTIONS", "TF_BUILD"].iter().any(|name| std::env::var_os(name).is_some())
}

pub(super) fn say(text: &str) {
    _ = writeln!(io::stderr(), "{}", escape::masked(text));
}

pub(super) fn note(why: &str) {
    say(&format!("skillcomb: {}", escape::inline(why)));
}

/// Names each failure. The verdict is `Pass` if there is none.
pub(super) fn note_failures(failures: &[Failure], cwd: &Path) -> Verdict {
    failures
        .iter()
        .for_each(|failure| note(&format!("{}: {}", crate::text::paths::relative(&failure.path, cwd), failure.why)));
    if failures.is_empty() { Verdict::Pass } else { Verdict::Incomplete }
}
