//! The bound on idle memory. Whoever keeps any leases it from a slice first, a chunk at a time.

use std::sync::atomic::Ordering::Relaxed;

use super::platform::AtomicUsize;

/// One of the budget's two parts, which never lend to each other.
#[derive(Default)]
pub struct Slice {
    total_bytes: AtomicUsize,
    leased_bytes: AtomicUsize,
    /// The most that a [`Lease`] keeps beyond its need.
    slack_bytes: AtomicUsize,
}

impl Slice {
    /// Sizes a slice of which nothing is leased, for `lease_count` leases.
    pub fn reset(&self, total_bytes: usize, lease_count: usize) {
        self.total_bytes.store(total_bytes, Relaxed);
        self.slack_bytes.store(total_bytes / (4 * lease_count), Relaxed);
    }

    pub fn total_bytes(&self) -> usize {
        self.total_bytes.load(Relaxed)
    }

    pub fn leased_bytes(&self) -> usize {
        self.leased_bytes.load(Relaxed)
    }

    pub fn take(&self, bytes: usize) -> bool {
        let total_bytes = self.total_bytes();
        let grow = |leased: usize| Some(leased + bytes).filter(|&sum| sum <= total_bytes);
        self.leased_bytes.fetch_update(Relaxed, Relaxed, grow).is_ok()
    }

    pub fn give(&self, bytes: usize) {
        self.leased_bytes.fetch_sub(bytes, Relaxed);
    }
}

/// A part of a slice that follows its holder's need loosely, so that most changes write nothing shared.
#[derive(Default)]
pub struct Lease {
    bytes: usize,
}

impl Lease {
    /// Makes the lease at least `need_bytes`, unless the slice has too little left.
    #[inline]
    pub fn cover(&mut self, slice: &Slice, need_bytes: usize) -> bool {
        let slack_bytes = slice.slack_bytes.load(Relaxed);
        (need_bytes..=need_bytes + slack_bytes).contains(&self.bytes)
            || self.resize(slice, need_bytes + slack_bytes / 2)
            || self.resize(slice, need_bytes)
    }

    /// The most that `cover` could reach now.
    pub fn reach_bytes(&self, slice: &Slice) -> usize {
        self.bytes + slice.total_bytes().saturating_sub(slice.leased_bytes())
    }

    /// Makes the lease exactly `bytes`, unless the slice has too little left.
    pub fn resize(&mut self, slice: &Slice, bytes: usize) -> bool {
        if bytes < self.bytes {
            slice.give(self.bytes - bytes);
        } else if bytes > self.bytes && !slice.take(bytes - self.bytes) {
            return false;
        }
        self.bytes = bytes;
        true
    }
}
