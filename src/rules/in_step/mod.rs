//! Rules about what a repository states twice, and about its own conventions for manifests.

family! {
    copies,
    catalogue,
    house,
}

pub(crate) use copies::STALE_COPY;

/// The rules whose fixes bring one file into line with another, which a change may have touched alone.
pub(crate) const FOLLOWING_A_SOURCE: [&str; 3] = [STALE_COPY, "stale-catalogue", "version-mismatch"];
