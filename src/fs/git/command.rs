//! Starts git with everything switched off by which a repository could have it run a program.

use std::ffi::OsStr;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};
use std::process::{Command, Stdio};

use crate::fs::{Disk, FileSystem};
use crate::text::words::quoted;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot run git: {0}")]
    Start(#[from] io::Error),
    /// The first line of git's complaint.
    #[error("{0}")]
    Failed(String),
    #[error("git does not know the commit {}; check its spelling or, in a shallow clone, fetch it first", quoted(.0))]
    UnknownCommit(String),
    #[error("this branch has no commit yet, so there is nothing to compare with; commit first, or check everything")]
    Unborn,
    #[error("{} and HEAD share no history; name a commit that this branch comes from", quoted(.0))]
    NoMergeBase(String),
}

const SETTINGS: [&str; 3] = ["core.fsmonitor=false", "core.hooksPath=/dev/null", "core.quotePath=false"];
const OF_ONE_REPOSITORY: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"];

pub(super) fn git(root: &Path) -> Command {
    let mut git = Command::new("git");
    // A hook inherits these for the repository of its working directory. They would mislead git in any other.
    if !dunce::canonicalize(".").is_ok_and(|cwd| Disk.repository_root(&cwd) == Some(root)) {
        for name in OF_ONE_REPOSITORY {
            git.env_remove(name);
        }
    }
    for setting in SETTINGS {
        git.args(["-c", setting]);
    }
    // In a container, the checkout usually belongs to another user.
    git.arg("-c").arg(format!("safe.directory={}", root.display().to_string().replace(MAIN_SEPARATOR, "/")));
    git.current_dir(root).stdin(Stdio::null());
    git.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_LITERAL_PATHSPECS", "1").env_remove("GIT_DIFF_OPTS");
    for name in ["GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"] {
        git.env_remove(name);
    }
    // A partial clone would fetch through the repository's own remote helper. Older git knows only the second.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
    git
}

/// For a command that reads the working tree's files, which git would pass through their filters.
pub(super) fn git_without_filters(root: &Path) -> Result<Command, Error> {
    let names = output(git(root).args(["config", "--list", "--name-only", "-z"]))?;
    let mut command = git(root);
    let mut count = 0;
    // The environment, unlike `-c`, can name a filter with `=` in its name.
    for name in super::records(&names).filter(|name| name.starts_with(b"filter.")) {
        command.env(format!("GIT_CONFIG_KEY_{count}"), super::path_from(name));
        command.env(format!("GIT_CONFIG_VALUE_{count}"), "");
        count += 1;
    }
    command.env("GIT_CONFIG_COUNT", count.to_string());
    Ok(command)
}

pub(super) fn output(command: &mut Command) -> Result<Vec<u8>, Error> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    Err(Error::Failed(stderr.lines().find(|line| !line.starts_with("warning:")).unwrap_or("git failed").to_owned()))
}

pub(super) fn text<S: AsRef<OsStr>>(root: &Path, arguments: impl IntoIterator<Item = S>) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&output(git(root).args(arguments))?).trim().to_owned())
}
