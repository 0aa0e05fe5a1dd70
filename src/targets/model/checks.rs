//! Tests of a value's text that several targets share. Each takes the text and the folder's name.

use super::ViolationKind;

/// The specification's rule for names, given which letters count.
pub(crate) fn portable_name(name: &str, is_letter: fn(&char) -> bool) -> Option<ViolationKind> {
    if let Some(bad) = name.chars().find(|c| !(is_letter(c) || *c == '-') || c.is_uppercase()) {
        Some(ViolationKind::Spelling("may contain only lowercase letters, digits and hyphens", Some(bad)))
    } else if name.starts_with('-') || name.ends_with('-') || name.contains("--") {
        Some(ViolationKind::Spelling("may not start or end with a hyphen, or have two in a row", None))
    } else {
        None
    }
}

/// The same rule with ASCII letters only, and no blanks around the name.
pub(crate) fn ascii_name(name: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    portable_name(name, char::is_ascii_alphanumeric)
}

pub(crate) fn name_is_exactly_folder(name: &str, folder: Option<&str>) -> Option<ViolationKind> {
    let name = name.trim();
    (!name.is_empty() && name != folder?).then_some(ViolationKind::NotFolder)
}

/// For a target that takes blanks as text.
pub(crate) fn not_empty(text: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    text.is_empty().then_some(ViolationKind::Blank)
}
