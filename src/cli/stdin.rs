//! `skillcomb check --stdin-filename`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anstream::AutoStream;

use super::args::Check;
use super::{Verdict, deliver, streams};
use crate::fs::{Contents, Disk, FileSystem, Overlay, working_tree};
use crate::report::Report;

const MAX_MEBIBYTES: u64 = 64;

/// Standard input, in the place of one file.
pub(super) struct Piped {
    pub files: Arc<Overlay>,
    pub file: PathBuf,
}

impl Piped {
    pub(super) fn read(name: &Path, cwd: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let mut input = io::stdin().take((MAX_MEBIBYTES << 20) + 1);
        input.read_to_end(&mut bytes).map_err(|error| format!("cannot read standard input: {error}"))?;
        if input.limit() == 0 {
            return Err(format!("standard input is over {MAX_MEBIBYTES} MiB"));
        }
        let files = Arc::new(Overlay::new(working_tree()));
        let file = files.real_path(&cwd.join(name));
        if Disk.list(&file).is_ok() {
            return Err(format!("{} is a folder; --stdin-filename takes a file's path", name.display()));
        }
        files.set(&file, Some(bytes));
        Ok(Self { files, file })
    }

    /// With `--fix`, standard output has the text, fixed or not, and the report goes to standard error.
    pub(super) fn deliver(&self, args: &Check, report: &mut Report, verdict: Verdict) -> Result<(), String> {
        if !args.fix || args.diff {
            return deliver::all(args, report, verdict);
        }
        if let Ok(Contents::Bytes(bytes)) = self.files.read(&self.file, u64::MAX) {
            streams::to_stdout(false, |out| out.write_all(&bytes))?;
        }
        if args.output.is_some() {
            return deliver::all(args, report, verdict);
        }
        if args.quiet {
            report.hide_warnings();
        }
        let written = args.format.write(report, &mut AutoStream::auto(io::stderr().lock()));
        written.map_err(|error| format!("cannot write the report: {error}"))?;
        deliver::sarif_file(args, report)
    }
}
