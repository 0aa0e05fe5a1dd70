//! A hash by which two texts are known to be the same within one run.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::quality::RandomState;

/// Seeded at random, so that no file can be written to have another's digest.
static STATE: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// Equal for two texts that differ at most in their line endings, and have the same `label`.
pub(crate) fn digest(label: impl std::hash::Hash, text: &str) -> u64 {
    match memchr::memchr(b'\r', text.as_bytes()) {
        None => STATE.hash_one((label, text)),
        Some(_) => STATE.hash_one((label, text.replace('\r', ""))),
    }
}
