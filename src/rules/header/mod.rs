//! Rules about the header.

mod support;

family! {
    fences,
    dashes,
    quoting,
    hash,
    yaml_syntax,
    unsupported,
    strict_syntax,
    presence,
    types,
    names,
    unknown_keys,
    markup,
    internal,
    strict_fields,
    forgiving,
    house,
}
