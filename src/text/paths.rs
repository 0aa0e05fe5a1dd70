//! Paths that are absolute and free of `.` and `..`. Their bytes can be compared, which is several times faster than
//! comparing their components.

use std::borrow::Borrow;
use std::ffi::OsStr;
use std::hash::{Hash, Hasher};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

/// A path as the key of a hash table, which is looked up by `as_os_str()`.
#[derive(Clone, Eq)]
pub(crate) struct PathKey(pub Arc<Path>);

impl Borrow<OsStr> for PathKey {
    fn borrow(&self) -> &OsStr {
        self.0.as_os_str()
    }
}

impl PartialEq for PathKey {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_os_str() == other.0.as_os_str()
    }
}

impl Hash for PathKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_os_str().hash(state);
    }
}

/// As `Path::parent`.
pub(crate) fn parent(path: &Path) -> Option<&Path> {
    #[cfg(unix)]
    {
        use std::os::unix::ffi::OsStrExt;
        let bytes = path.as_os_str().as_bytes();
        if let Some(slash) = bytes.iter().rposition(|&byte| byte == b'/')
            && !matches!(&bytes[..slash], [] | [.., b'/' | b'.'])
            && !matches!(&bytes[slash + 1..], b"" | b".")
        {
            return Some(OsStr::from_bytes(&bytes[..slash]).as_ref());
        }
    }
    path.parent()
}

/// As `Path::join`, which allocates twice, and up to twice as much.
pub(crate) fn child(folder: &Path, name: impl AsRef<OsStr>) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.as_ref().len());
    path.push(folder);
    path.push(name.as_ref());
    path
}

/// As `Path::ancestors`.
pub(crate) fn ancestors(path: &Path) -> impl Iterator<Item = &Path> + Clone {
    std::iter::successors(Some(path), |path| parent(path))
}

/// Whether `path` is `folder`, or lies below it.
pub(crate) fn is_within(path: &Path, folder: &Path) -> bool {
    if cfg!(windows) {
        return path.starts_with(folder);
    }
    let [path, folder] = [path, folder].map(|path| path.as_os_str().as_encoded_bytes());
    let folder = folder.strip_suffix(b"/").unwrap_or(folder);
    matches!(path.strip_prefix(folder), Some([] | [b'/', ..]))
}

/// `path` as seen from `base`, with `/` on every platform. Both must be absolute and free of `..`.
pub(crate) fn relative_bytes(path: &Path, base: &Path) -> Vec<u8> {
    let [whole, start] = [path, base].map(|path| path.as_os_str().as_encoded_bytes());
    if let Some([b'/', rest @ ..]) = whole.strip_prefix(start).filter(|_| MAIN_SEPARATOR == '/' && !start.is_empty())
        && !rest.is_empty()
    {
        return rest.to_vec();
    }
    let mut bytes = Vec::new();
    let rest = base.ancestors().find_map(|shared| {
        let rest = path.strip_prefix(shared).ok();
        if rest.is_none() {
            bytes.extend(b"../");
        }
        rest
    });
    // On another drive there is no shared ancestor.
    if rest.is_none() {
        bytes.clear();
    }
    let rest = rest.unwrap_or(path).as_os_str().as_encoded_bytes();
    bytes.extend(rest.iter().map(|&byte| if byte == MAIN_SEPARATOR as u8 { b'/' } else { byte }));
    if bytes.is_empty() { b".".to_vec() } else { bytes }
}

pub(crate) fn relative(path: &Path, base: &Path) -> String {
    String::from_utf8(relative_bytes(path, base))
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Resolves `.` and `..` by their text alone.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut plain = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

/// Endings that files have too, such as `.sh` and `.md`, do not count.
pub(crate) fn starts_with_host(path: &str) -> bool {
    const DOMAINS: [&str; 7] = ["com", "org", "net", "io", "dev", "edu", "gov"];
    const ONLY_BEFORE_A_PATH: [&str; 9] = ["ai", "app", "cloud", "co", "cn", "de", "jp", "ms", "uk"];
    let host = path.split('/').next().unwrap_or(path);
    let Some((name, domain)) = host.rsplit_once('.') else { return false };
    let is_domain = DOMAINS.contains(&domain) || host != path && ONLY_BEFORE_A_PATH.contains(&domain);
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
        && (is_domain || host.starts_with("www."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcuts_agree_with_the_standard_library() {
        let plain = ["/", "/a", "/a/", "/a/b", "/a/b.", "/a/b./c", "/a/bc", "/a/b/.c", "/ab/c"].map(Path::new);
        for path in plain.into_iter().chain(["", "a", "a/b", "/a//b", "/a/./b", "/a/b/.", "/a/.."].map(Path::new)) {
            assert!(ancestors(path).map(Path::as_os_str).eq(path.ancestors().map(Path::as_os_str)), "{path:?}");
        }
        for (path, folder) in plain.into_iter().flat_map(|path| plain.map(|folder| (path, folder))) {
            assert_eq!(is_within(path, folder), path.starts_with(folder), "{path:?} in {folder:?}");
        }
    }
}
