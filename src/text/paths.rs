use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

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
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
