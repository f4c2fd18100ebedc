//! Aligned memory: pools, and the buffers that they hand out.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::mm::{self, Advice, MapFlags, ProtFlags};

use crate::error::{ensure, error};
use crate::{Error, Result};

/// How a pool behaves.
#[derive(Clone, Copy, Debug)]
pub struct PoolOptions {
    /// Of every buffer: a power of two, 16 to 65536.
    pub alignment: usize,
    /// The most idle memory that the pool keeps.
    pub budget_bytes: u64,
}

impl Default for PoolOptions {
    fn default() -> Self {
        Self { alignment: 4096, budget_bytes: 1 << 30 }
    }
}

/// A source of aligned buffers for any number of threads. It closes when its last clone drops.
#[derive(Clone, Debug)]
pub struct Pool(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    options: PoolOptions,
    inherited_by_children: bool,
    idle: Mutex<(u64, BTreeMap<usize, Vec<Mapping>>)>,
}

#[derive(Debug)]
struct Mapping {
    start: NonNull<u8>,
    bytes: usize,
}

// SAFETY: a mapping is plain memory with one owner.
unsafe impl Send for Mapping {}
// SAFETY: shared access only reads.
unsafe impl Sync for Mapping {}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this value owns the range, and nothing borrows it any more.
        let _ = unsafe { mm::munmap(self.start.as_ptr().cast(), self.bytes) };
    }
}

impl Pool {
    /// Opens a pool.
    pub fn open(options: PoolOptions) -> Result<Self> {
        Self::new(options, true)
    }

    /// Opens a 4 KiB-aligned pool for direct I/O. A forked child does not inherit its memory.
    pub fn for_io(budget_bytes: u64) -> Result<Self> {
        Self::new(PoolOptions { budget_bytes, ..PoolOptions::default() }, false)
    }

    fn new(options: PoolOptions, inherited_by_children: bool) -> Result<Self> {
        let alignment = options.alignment;
        ensure!(
            alignment.is_power_of_two() && (16..=65536).contains(&alignment),
            Invalid,
            "alignment {alignment} is not a power of two from 16 to 65536"
        );
        Ok(Self(Arc::new(Shared { options, inherited_by_children, idle: Mutex::default() })))
    }

    /// A buffer of `bytes`, whose contents are arbitrary.
    pub fn get(&self, bytes: usize) -> Result<Buffer> {
        ensure!(bytes <= 1 << 46, Limit, "{bytes} bytes is more than a buffer can hold");
        let capacity = bytes.max(1).next_multiple_of(4096);
        let mapping_bytes = capacity + self.0.options.alignment.saturating_sub(4096);
        let mut idle = self.0.idle.lock();
        let cached = idle.1.get_mut(&mapping_bytes).and_then(Vec::pop);
        idle.0 -= cached.as_ref().map_or(0, |mapping| mapping.bytes as u64);
        drop(idle);
        let mapping = cached.map_or_else(|| self.map(mapping_bytes), Ok)?;
        let offset = mapping.start.align_offset(self.0.options.alignment);
        // SAFETY: the mapping has room for the padding.
        let data = unsafe { mapping.start.add(offset) };
        Ok(Buffer { data, len: bytes, capacity, mapping: Some(mapping), pool: self.clone() })
    }

    /// A buffer of `bytes` zeros.
    pub fn get_zeroed(&self, bytes: usize) -> Result<Buffer> {
        let mut buffer = self.get(bytes)?;
        buffer.fill(0);
        Ok(buffer)
    }

    /// Gives idle memory back to the system.
    pub fn trim(&self) {
        *self.0.idle.lock() = Default::default();
    }

    fn map(&self, bytes: usize) -> Result<Mapping> {
        let failed = |cause| Error::from_io("map memory", &std::io::Error::from(cause));
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: a fresh anonymous mapping aliases nothing, and the advice keeps its contents.
        unsafe {
            let start = mm::mmap_anonymous(std::ptr::null_mut(), bytes, access, MapFlags::PRIVATE)
                .map_err(failed)?;
            let mapping = NonNull::new(start.cast()).map(|start| Mapping { start, bytes });
            let _ = mm::madvise(start, bytes, Advice::LinuxHugepage);
            if !self.0.inherited_by_children {
                mm::madvise(start, bytes, Advice::LinuxDontFork).map_err(failed)?;
            }
            mapping.ok_or_else(|| error!(NoMemory, "the system mapped address 0"))
        }
    }
}

/// Aligned bytes. Any thread may drop it, even after its pool has closed.
#[derive(Debug)]
pub struct Buffer {
    data: NonNull<u8>,
    len: usize,
    capacity: usize,
    mapping: Option<Mapping>,
    pool: Pool,
}

// SAFETY: a buffer owns its bytes, like a `Box<[u8]>`.
unsafe impl Send for Buffer {}
// SAFETY: shared access only reads.
unsafe impl Sync for Buffer {}

impl Buffer {
    /// The bytes that it occupies: at least its length.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Its first byte. The address holds while the buffer lives, wherever the buffer moves.
    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.data.as_ptr()
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the buffer owns `len` mapped bytes, which the kernel initialised.
        unsafe { std::slice::from_raw_parts(self.data.as_ptr(), self.len) }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.data.as_ptr(), self.len) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let Some(mapping) = self.mapping.take() else { return };
        let mut idle = self.pool.0.idle.lock();
        if idle.0 + mapping.bytes as u64 <= self.pool.0.options.budget_bytes {
            idle.0 += mapping.bytes as u64;
            idle.1.entry(mapping.bytes).or_default().push(mapping);
        }
    }
}
