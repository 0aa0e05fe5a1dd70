//! Answers that are worked out once, by whichever thread asks first.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use foldhash::HashMap;

/// An answer depends only on files that do not change during a run, so the order of the questions does not matter.
pub(crate) struct Memo<K, V>(RwLock<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `work_out` must not start parallel work, since other threads wait for it.
    pub(crate) fn get<Q>(&self, key: &Q, work_out: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned();
        let cell = known.unwrap_or_else(|| {
            self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key.to_owned()).or_default().clone()
        });
        cell.get_or_init(work_out).clone()
    }

    /// A copy without the answers for the keys that are `outdated`.
    pub(super) fn without(&self, outdated: impl Fn(&K) -> bool) -> Self
    where
        K: Clone,
    {
        let mut answers = self.0.read().unwrap_or_else(PoisonError::into_inner).clone();
        answers.retain(|key, _| !outdated(key));
        Self(RwLock::new(answers))
    }
}
