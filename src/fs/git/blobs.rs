use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Mutex, PoisonError};

use super::command::git;
use crate::fs::Contents;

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
    pub(super) fn new(root: &Path) -> Self {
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
        Ok(contents)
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
    fn read(&mut self, id: &str, limit: u64) -> io::Result<Contents> {
        let questions = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("this clone has not fetched its content"))?;
        let mut answer = self.answers.by_ref().take(size + 1);
        if size > limit {
            io::copy(&mut answer, &mut io::sink())?;
            return Ok(Contents::TooLarge(size));
        }
        let mut bytes = vec![0; size as usize + 1];
        answer.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Contents::Bytes(bytes))
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
