//! Rules about the header.

mod support;

family! {
    fences,
    dashes,
    quoting,
    hash,
    wrapped,
    yaml_syntax,
    unsupported,
    strict_syntax,
    presence,
    types,
    names,
    unknown_keys,
    markup,
    refused,
    internal,
    strict_fields,
    forgiving,
    house,
}
