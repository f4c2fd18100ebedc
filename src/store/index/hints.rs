//! Where leaves were last seen in memory, so that their lines can be fetched before the lock is taken.
//!
//! An address here may be stale or another leaf's. It is only ever prefetched.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::page::{Page, PageId};
use crate::store::entry::Entry;
use crate::store::key::Key;
use crate::store::limits::LEAF_BYTES;
use crate::store::prefetch::prefetch;

/// Beyond this many, the hints would miss the processor's cache as the leaves do.
const MAX_HINTS: usize = 1 << 14;

/// The addresses of a leaf and of its entries.
#[derive(Clone)]
pub struct LeafHints(Arc<[[AtomicUsize; 2]]>);

impl LeafHints {
    pub(super) fn new(index_bytes: usize) -> Self {
        let count = (index_bytes / LEAF_BYTES).min(MAX_HINTS).next_power_of_two();
        Self((0..count).map(|_| Default::default()).collect())
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    #[inline]
    fn place(&self, key: Key) -> &[AtomicUsize; 2] {
        &self.0[key.neighbourly_hash(u8::BITS) & (self.0.len() - 1)]
    }

    pub(super) fn note(&self, id: PageId, page: &Page) {
        if id.level() == 0 {
            let [leaf, entries] = self.place(id.key(0));
            leaf.store(std::ptr::from_ref(page).addr(), Relaxed);
            entries.store(page.slots.address(), Relaxed);
        }
    }

    /// Starts fetching a key's leaf, and its entry if the slots before it are all in use.
    #[inline]
    pub fn expect(&self, key: Key) {
        let [leaf, entries] = self.place(key).each_ref().map(|address| address.load(Relaxed));
        prefetch(entries + usize::from(key.0 as u8) * size_of::<Entry>());
        (0..Page::BUSY_BYTES + 48).step_by(64).for_each(|offset| prefetch(leaf + offset));
    }
}
