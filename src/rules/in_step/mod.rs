//! Rules about what a repository states twice, and about its own conventions for manifests.

family! {
    copies,
    catalogue,
    house,
    matching,
}

pub(crate) use copies::STALE_COPY;

/// The rules whose fixes bring one file into line with another, which a change may have touched alone.
pub(crate) const FOLLOWING_A_SOURCE: [&str; 7] = [
    STALE_COPY,
    "stale-catalogue",
    "version-mismatch",
    "value-mismatch",
    "unlisted-plugin",
    "unlisted-skill",
    "manifest-path",
];
