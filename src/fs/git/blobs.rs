use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Mutex, PoisonError};

use super::command::git;
use crate::fs::Contents;

const NOT_FETCHED: &str = "this partial clone has not fetched its content; \
    if the checkout is sparse, add the folder with `git sparse-checkout add`, or exclude it";

/// Reads a repository's blobs through one `git cat-file`, which starts when the first is wanted.
pub(in crate::fs) struct Blobs {
    root: PathBuf,
    batch: Mutex<Option<Batch>>,
}

struct Batch {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Blobs {
    pub(in crate::fs) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), batch: Mutex::default() }
    }

    pub(in crate::fs) fn read(&self, id: &str, limit: u64) -> io::Result<Contents> {
        let mut slot = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        let mut batch = match slot.take() {
            Some(batch) => batch,
            None => Batch::start(&self.root)?,
        };
        // After a failure the stream may be out of step, so the next read starts afresh.
        let contents = batch.read(id, limit)?;
        *slot = Some(batch);
        contents.ok_or_else(|| io::Error::other(NOT_FETCHED))
    }
}

impl Batch {
    fn start(root: &Path) -> io::Result<Self> {
        let mut command = git(root);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { process, answers })
    }

    /// The answer is `ID blob SIZE`, the bytes and a line break, or else `ID missing`.
    fn read(&mut self, id: &str, limit: u64) -> io::Result<Option<Contents>> {
        let questions = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        if header.ends_with(" missing\n") {
            return Ok(None);
        }
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        // Some versions of git stop at a blob that they may not fetch.
        let size = size.ok_or_else(|| io::Error::other(NOT_FETCHED))?;
        let mut answer = self.answers.by_ref().take(size + 1);
        if size > limit {
            io::copy(&mut answer, &mut io::sink())?;
            return Ok(Some(Contents::TooLarge(size)));
        }
        let mut bytes = vec![0; size as usize + 1];
        answer.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Some(Contents::Bytes(bytes)))
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
