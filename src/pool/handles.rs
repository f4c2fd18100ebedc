//! The safe interface: pools, explicit caches and buffers.
#![allow(unsafe_code)]

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use super::central::Central;
use super::options::{PoolOptions, PoolStats};
use super::shard::Shard;
use super::{platform, raw, sanitizers};
use crate::Result;

/// A source of aligned buffers for any number of threads. It closes when its last clone drops.
pub struct Pool(pub(crate) &'static Central);

impl Pool {
    /// Opens a pool.
    pub fn open(options: PoolOptions) -> Result<Self> {
        Self::new(options, true)
    }

    /// Opens a 4 KiB-aligned pool for direct I/O. A forked child does not inherit its memory: there,
    /// a get fails, and the parent's buffers must be neither touched nor dropped.
    pub fn for_io(budget_bytes: u64) -> Result<Self> {
        Self::new(PoolOptions { budget_bytes, ..PoolOptions::default() }, false)
    }

    fn new(options: PoolOptions, inherited_by_children: bool) -> Result<Self> {
        options.validate()?;
        // The first look for them takes the loader's lock, so it comes before any of ours.
        sanitizers::are_present();
        Ok(Self(platform::registry().open(options, inherited_by_children)))
    }

    /// Another handle on a pool that has one.
    pub(crate) fn share(central: &'static Central) -> Self {
        central.handle_count.fetch_add(1, Relaxed);
        Self(central)
    }

    /// A buffer of `bytes`, whose contents are arbitrary.
    #[inline]
    pub fn get(&self, bytes: usize) -> Result<Buffer> {
        Buffer::get(self.0, None, bytes)
    }

    /// A buffer of `bytes` zeros.
    pub fn get_zeroed(&self, bytes: usize) -> Result<Buffer> {
        let buffer = self.get(bytes)?;
        // SAFETY: it was just taken for `bytes`, so this function holds it and nothing has written to it.
        unsafe { raw::zero(buffer.memory, bytes) };
        Ok(buffer)
    }

    /// Gives all idle memory back to the system, other threads' too.
    pub fn trim(&self) {
        self.0.trim();
    }

    /// Where the pool's memory is.
    pub fn stats(&self) -> PoolStats {
        self.0.stats()
    }

    /// A cache that is tied to no thread. It keeps the pool open.
    pub fn cache(&self) -> Cache {
        Cache { shard: self.0.bind(None), _pool: self.clone() }
    }
}

impl Clone for Pool {
    fn clone(&self) -> Self {
        Self::share(self.0)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if self.0.handle_count.fetch_sub(1, AcqRel) == 1 {
            self.0.close();
        }
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Pool").field("slot", &self.0.slot).finish()
    }
}

/// What a thread has by itself, as a value: for a fiber or a task that moves between threads.
pub struct Cache {
    pub(crate) shard: &'static Shard,
    _pool: Pool,
}

impl Cache {
    /// As [`Pool::get`].
    #[inline]
    pub fn get(&mut self, bytes: usize) -> Result<Buffer> {
        Buffer::get(self.shard.central, Some(self.shard), bytes)
    }

    /// Drops a buffer, with no atomic operation if it came from this cache.
    #[inline]
    pub fn put(&mut self, buffer: Buffer) {
        std::mem::ManuallyDrop::new(buffer).release(Some(self.shard));
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.shard.central.retire(self.shard);
    }
}

/// Aligned bytes. Any thread may drop it, even after its pool has closed.
#[derive(Debug)]
pub struct Buffer {
    memory: NonNull<u8>,
    len: usize,
}

// SAFETY: a buffer owns its bytes, like a `Box<[u8]>`, and any thread may return them.
unsafe impl Send for Buffer {}
// SAFETY: shared access only reads.
unsafe impl Sync for Buffer {}

impl Buffer {
    /// The bytes that it occupies: at least its length.
    pub fn capacity(&self) -> usize {
        // SAFETY: this value holds the buffer.
        unsafe { raw::usable_bytes(self.memory) }.unwrap_or(self.len)
    }

    /// Its first byte. The address holds while the buffer lives, wherever the buffer moves.
    #[inline]
    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.memory.as_ptr()
    }

    fn get(central: &'static Central, cache: Option<&'static Shard>, len: usize) -> Result<Self> {
        Ok(Self { memory: raw::alloc(central, cache, len)?, len })
    }

    /// The last use of this value.
    fn release(&mut self, cache: Option<&'static Shard>) {
        // SAFETY: this value holds the buffer, and both callers end it.
        unsafe {
            if !raw::try_free(cache, self.memory.as_ptr()) {
                // Safe code cannot misuse a buffer, and the pool counts what unsafe code does.
                let _ = raw::free(cache, self.memory.as_ptr());
            }
        }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        // SAFETY: the buffer owns `len` mapped bytes, which the kernel initialised.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr(), self.len) }
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.memory.as_ptr(), self.len) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.release(None);
    }
}
