//! Rules about the file itself, and where it lies.

family! {
    unreadable,
    layout,
    upload,
}
