//! Questions for git. They write nothing, and run no program that a checked-out file could name.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Runs git in `root`, and returns its output or the first line of its complaint.
pub(crate) fn run(root: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let mut git = Command::new("git");
    // A hook inherits these for the repository of its working directory. They would mislead git in any other.
    if !dunce::canonicalize(".").is_ok_and(|cwd| super::repository_root(&cwd) == Some(root)) {
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"] {
            git.env_remove(name);
        }
    }
    let output = git
        .args(["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c"])
        // In a container, the checkout usually belongs to another user.
        .arg(format!("safe.directory={}", root.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")))
        .args(arguments)
        .current_dir(root)
        .env("GIT_OPTIONAL_LOCKS", "0")
        .env("GIT_NO_LAZY_FETCH", "1")
        .env_remove("GIT_LITERAL_PATHSPECS")
        .env_remove("GIT_DIFF_OPTS")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("cannot run git: {error}"))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    Err(stderr.lines().find(|line| !line.starts_with("warning:")).unwrap_or("git failed").to_owned())
}

/// The tracked files that differ from `HEAD`. Unlike `git diff`, this does not refresh the index on disk.
pub(crate) fn modified(root: &Path) -> Result<Vec<PathBuf>, String> {
    let options = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=dirty"];
    Ok(split(root, &run(root, &options)?, "XY ".len()))
}

/// Runs a command that prints paths from the root, each ended by a NUL.
pub(crate) fn paths(root: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>, String> {
    Ok(split(root, &run(root, arguments)?, 0))
}

fn split(root: &Path, output: &[u8], skipped: usize) -> Vec<PathBuf> {
    let names = output.split(|&byte| byte == 0).filter(|entry| entry.len() > skipped);
    names.map(|entry| root.join(path_from(&entry[skipped..])).components().collect()).collect()
}

/// Tracked files named SKILL.md, and tracked entries of any `skills` folder, which may be links to skills.
pub(super) fn tracked_skills(root: &Path) -> Result<Vec<PathBuf>, String> {
    let git = root.join(".git");
    if git.is_dir() && !git.join("index").exists() {
        return Ok(Vec::new());
    }
    let mut tracked =
        paths(root, &["ls-files", "-z", "--", ":(icase,glob)**/skill.md", ":(glob)**/skills", ":(glob)**/skills/*"])?;
    tracked.retain(|path| {
        super::location::is_skill_file(path) || super::location::is_flat_file(path) || path.is_symlink()
    });
    Ok(tracked)
}

#[cfg(unix)]
fn path_from(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
