//! Rules about keys that are read as written, and still do not do what they say.

family! {
    invocation,
    hooks,
    agent,
    tools,
    schema,
    truncation,
}
