//! Cells, each one version of one piece, laid end to end in arenas.
#![allow(unsafe_code)]

use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::pool::Buffer;
use crate::store::key::Key;

pub const CELL_ALIGN: usize = 16;

pub const REFERENCED: u32 = 1;
pub const PROTECTED: u32 = 2;
/// No longer in the table.
pub const DEAD: u32 = 4;
/// Fetched ahead for a read that has not come yet. That read is its first, and earns it nothing.
pub const AWAITED: u32 = 8;
/// Read from the cold tier, so that it may be promoted when it leaves.
pub const FROM_COLD: u32 = 128;
const LEN_SHIFT: u32 = 8;

/// Whose bytes a cell holds, and which snapshots see them.
#[derive(Clone, Copy)]
pub struct Label {
    pub key: Key,
    pub partition: u32,
    pub born: u64,
    pub until: u64,
}

#[repr(C, align(16))]
pub struct Header {
    key: Key,
    born: AtomicU64,
    until: AtomicU64,
    partition: u32,
    len_and_flags: AtomicU32,
}

/// A cell whose arena stays allocated for `'arena`.
#[derive(Clone, Copy)]
pub struct Cell<'arena> {
    header: &'arena Header,
}

impl<'arena> Cell<'arena> {
    /// # Safety
    /// `address` came from [`Cell::address`], and that cell's arena outlives `'arena`.
    #[inline]
    pub unsafe fn at(address: usize) -> Self {
        // SAFETY: `Arena::push` wrote a header there, and after that only its atomics change.
        Self { header: unsafe { &*std::ptr::with_exposed_provenance(address) } }
    }

    #[inline]
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.header).addr()
    }

    #[inline]
    pub fn key(self) -> Key {
        self.header.key
    }

    pub fn label(self) -> Label {
        let Header { key, partition, .. } = *self.header;
        Label { key, partition, born: self.header.born.load(Relaxed), until: self.until() }
    }

    #[inline]
    pub fn until(self) -> u64 {
        self.header.until.load(Relaxed)
    }

    pub fn set_until(self, stamp: u64) {
        self.header.until.store(stamp, Relaxed);
    }

    #[inline]
    pub fn is_seen_by(self, partition: u32, sequence: u64) -> bool {
        self.header.partition == partition
            && self.header.born.load(Relaxed) <= sequence
            && sequence < self.until()
    }

    #[inline]
    pub fn has(self, flag: u32) -> bool {
        self.header.len_and_flags.load(Relaxed) & flag != 0
    }

    pub fn set(self, flag: u32) {
        self.header.len_and_flags.fetch_or(flag, Relaxed);
    }

    /// Its bytes, for a reader. Only the first marks it, so readers of a hot cell share its line.
    #[inline]
    pub fn reference(self) -> &'arena [u8] {
        if self.has(AWAITED) {
            self.header.len_and_flags.fetch_and(!AWAITED, Relaxed);
        } else if !self.has(REFERENCED) {
            self.set(REFERENCED);
        }
        self.bytes()
    }

    /// Its bytes, if a reader need not mark it.
    #[inline(always)]
    pub fn bytes_if_referenced(self) -> Option<&'arena [u8]> {
        let len_and_flags = self.header.len_and_flags.load(Relaxed);
        (len_and_flags & REFERENCED != 0).then(|| self.bytes_given(len_and_flags))
    }

    #[inline]
    pub fn bytes(self) -> &'arena [u8] {
        self.bytes_given(self.header.len_and_flags.load(Relaxed))
    }

    #[inline(always)]
    fn bytes_given(self, len_and_flags: u32) -> &'arena [u8] {
        let len = (len_and_flags >> LEN_SHIFT) as usize;
        let start = std::ptr::with_exposed_provenance(self.address() + size_of::<Header>());
        // SAFETY: `Arena::push` copied `len` bytes after the header, which stay while it is held.
        unsafe { std::slice::from_raw_parts(start, len) }
    }

    /// Makes it hold a new version of the same length.
    ///
    /// # Safety
    /// Nobody holds its bytes, and no reader can find it before it has synchronised with the caller.
    pub unsafe fn overwrite(self, born: u64, bytes: &[u8]) {
        assert_eq!(bytes.len(), self.bytes().len());
        self.header.born.store(born, Relaxed);
        if self.has(FROM_COLD) {
            self.header.len_and_flags.fetch_and(!FROM_COLD, Relaxed);
        }
        let start: *mut u8 =
            std::ptr::with_exposed_provenance_mut(self.address() + size_of::<Header>());
        // SAFETY: the cell has room for exactly these bytes, and the caller vouches for its readers.
        unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    pub fn footprint(self) -> usize {
        footprint(self.bytes().len())
    }
}

/// What a cell of `len` bytes takes in its arena.
pub fn footprint(len: usize) -> usize {
    (size_of::<Header>() + len).next_multiple_of(CELL_ALIGN)
}

/// A buffer that others read while it is written, so it is reached only through its address.
pub struct Shared {
    start: NonNull<u8>,
    len: usize,
    _owner: Buffer,
}

// SAFETY: `start` points into the buffer that this owns, and buffers may move between threads.
unsafe impl Send for Shared {}

impl Shared {
    pub fn new(mut buffer: Buffer) -> Self {
        let start = NonNull::new(buffer.as_mut_ptr()).expect("a buffer has an address");
        start.expose_provenance();
        Self { start, len: buffer.len(), _owner: buffer }
    }

    pub fn addresses(&self) -> std::ops::Range<usize> {
        self.start.addr().get()..self.start.addr().get() + self.len
    }
}

pub struct Arena {
    pub memory: Shared,
    used: usize,
    /// The address of the newest cell.
    last: Option<usize>,
}

impl Arena {
    pub fn new(buffer: Buffer) -> Self {
        Self { memory: Shared::new(buffer), used: 0, last: None }
    }

    pub fn has_room_for(&self, len: usize) -> bool {
        footprint(len) <= self.memory.len - self.used
    }

    pub fn used_bytes(&self) -> usize {
        self.used
    }

    /// Appends a cell, and returns it with the one before it.
    #[inline]
    pub fn push(&mut self, label: Label, bytes: &[u8], flags: u32) -> (Cell<'_>, Option<Cell<'_>>) {
        assert!(self.has_room_for(bytes.len()));
        let Label { key, partition, born, until } = label;
        let len_and_flags = AtomicU32::new((bytes.len() as u32) << LEN_SHIFT | flags);
        let (born, until) = (AtomicU64::new(born), AtomicU64::new(until));
        let header = Header { key, born, until, partition, len_and_flags };
        // SAFETY: the room was checked, `used` keeps the alignment, and no reader has yet been
        // given an address at or past `used`.
        let cell = unsafe {
            let place = self.memory.start.add(self.used).cast::<Header>();
            place.write(header);
            place
                .add(1)
                .cast::<u8>()
                .as_ptr()
                .copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Cell::at(place.addr().get())
        };
        self.used += footprint(bytes.len());
        // SAFETY: `last` is the address of a cell of this arena, which is borrowed.
        (cell, self.last.replace(cell.address()).map(|address| unsafe { Cell::at(address) }))
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let mut address = self.memory.addresses().start;
        let end = address + self.used;
        std::iter::from_fn(move || {
            // SAFETY: cells lie end to end up to `used`, and `self` is borrowed while they are.
            let cell = (address < end).then(|| unsafe { Cell::at(address) })?;
            address += cell.footprint();
            Some(cell)
        })
    }
}
