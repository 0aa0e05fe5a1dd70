//! Rules about what the other rules found. They are steps of the finishing pass.

family! {
    misread,
    unused_suppression,
}
