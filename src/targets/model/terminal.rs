//! How agents clean a name or description before they print it.

use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::words::is_invisible;

/// Removes the sequences that a terminal would act on.
pub(crate) fn without_escapes(text: Rc<str>) -> Rc<str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1b(\][^\x07\x1b]*(\x07|\x1b\\)|\[[0-?]*[ -/]*[@-~]|[ -~])").expect("the pattern is valid")
    });
    if text.contains('\x1b') { ESCAPE.replace_all(&text, "").into() } else { text }
}

/// Puts a space for each invisible character, but for those that shape an emoji or a script.
pub(crate) fn invisible_as_space(text: Rc<str>) -> Rc<str> {
    if !text.contains(is_invisible) {
        return text;
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let is_shaping = matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe0e}' | '\u{fe0f}')
            && shown.ends_with(|previous: char| !previous.is_ascii());
        shown.push(if is_invisible(c) && !is_shaping { ' ' } else { c });
    }
    shown.into()
}
