//! Rules about what the other rules found. They run last.

family! {
    misread,
    unused_suppression,
}
