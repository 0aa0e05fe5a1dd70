//! Questions for git. It is never allowed to run a program that the repository names.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Runs git in `root`, and returns its output or the first line of its complaint.
pub(crate) fn run(root: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let output = Command::new("git")
        .args(["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c"])
        // In a container, the checkout usually belongs to another user.
        .arg(format!("safe.directory={}", root.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")))
        .args(arguments)
        .current_dir(root)
        .env("GIT_OPTIONAL_LOCKS", "0")
        .env("GIT_NO_LAZY_FETCH", "1")
        .env_remove("GIT_LITERAL_PATHSPECS")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("cannot run git: {error}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("git failed").to_owned()),
    }
}

/// Runs a command that prints paths from the root, each ended by a NUL.
pub(crate) fn paths(root: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>, String> {
    let output = run(root, arguments)?;
    Ok(output
        .split(|&byte| byte == 0)
        .filter(|name| !name.is_empty())
        .map(|name| root.join(path_from(name)).components().collect())
        .collect())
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
