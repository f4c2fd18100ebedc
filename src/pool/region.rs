//! Regions, and the side tables that lead from an address to all that is known about it.
//!
//! A region is 64 MiB, aligned to its size. Its first 2 MiB hold three tables, resident only where
//! they are used, and the rest holds buffers.
//!
//! | Table | Entry | For each | Holds |
//! |---|---|---|---|
//! | records | 8 bytes | page | see `origin.rs` |
//! | slabs | 4 bytes | page | at a slab's pages, its index in its shard |
//! | sectors | 8 bytes | 512 bytes | the links of buffers in slabs, where alignment is 512 or more |
#![allow(unsafe_code)]

use std::mem::{self, ManuallyDrop};
use std::num::NonZeroUsize;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use super::central::Central;
use super::ladder::PAGE_BYTES;
use super::mapping::{HUGE_PAGE_BYTES, Mapping};
use super::sanitizers;
use crate::Result;
use crate::error::ensure;

pub const SECTOR_BYTES: usize = 512;
/// The pages whose records fill one cache line.
pub const RECORD_LINE_BYTES: usize = 64 / RECORDS.entry_bytes * PAGE_BYTES;
/// Linux maps nothing above this many bits unless it is asked to.
pub const ADDRESS_BITS: u32 = 48;

const REGION_BYTES: usize = 64 << 20;
const TABLES_BYTES: usize = HUGE_PAGE_BYTES;
/// What a region has for buffers.
pub const CAPACITY_BYTES: usize = REGION_BYTES - TABLES_BYTES;

/// Where a table starts in its region, and how many bytes each entry takes and describes.
#[derive(Clone, Copy)]
struct Table {
    offset: usize,
    entry_bytes: usize,
    covered_bytes: usize,
}

/// The offset keeps the first buffers' records from sharing their low 12 bits with those buffers or
/// with a shard's buckets. The processor would take each load for one that overlaps an earlier store.
const RECORDS: Table = Table { offset: 0xb00, entry_bytes: 8, covered_bytes: PAGE_BYTES };
const SLABS: Table = Table { offset: 256 << 10, entry_bytes: 4, covered_bytes: PAGE_BYTES };
const SECTORS: Table = Table { offset: 1 << 20, entry_bytes: 8, covered_bytes: SECTOR_BYTES };

impl Table {
    #[inline(always)]
    const fn entry(self, offset: usize) -> usize {
        self.offset + offset / self.covered_bytes * self.entry_bytes
    }
}

const _: () = assert!(SECTORS.entry(REGION_BYTES) <= TABLES_BYTES);

/// What lies in each 64 MiB of the address space. Only the pages that get used are resident.
static MAP: [AtomicU8; MAP_LEN] = [const { AtomicU8::new(FOREIGN) }; MAP_LEN];
const MAP_LEN: usize = (1 << ADDRESS_BITS) / REGION_BYTES;
const FOREIGN: u8 = 0;
const PLAIN: u8 = 1;
const WATCHED: u8 = 2;

/// A place in a region. Like a pointer, it is good while the region is mapped, and a region is
/// unmapped only when it has no buffer out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address(NonZeroUsize);

impl Address {
    /// Looks up any value at all.
    #[inline(always)]
    pub fn find(value: usize) -> Option<Self> {
        (MAP.get(value / REGION_BYTES)?.load(Relaxed) != FOREIGN).then(|| Self::known(value))
    }

    /// As `find`, but only in a pool that no checker or tool watches.
    #[inline(always)]
    pub fn find_plain(value: usize) -> Option<Self> {
        (MAP.get(value / REGION_BYTES)?.load(Relaxed) == PLAIN).then(|| Self::known(value))
    }

    /// Takes back what `get` gave.
    ///
    /// # Safety
    /// Unless it is zero, `value` is in a region.
    #[inline(always)]
    pub unsafe fn restore(value: usize) -> Option<Self> {
        NonZeroUsize::new(value).map(Self)
    }

    #[inline(always)]
    fn known(value: usize) -> Self {
        // SAFETY: callers pass an address in a region, and `Region::new` refuses one at zero.
        Self(unsafe { NonZeroUsize::new_unchecked(value) })
    }

    #[inline(always)]
    pub fn get(self) -> usize {
        self.0.get()
    }

    #[inline(always)]
    pub fn pointer(self) -> NonNull<u8> {
        NonNull::with_exposed_provenance(self.0)
    }

    /// The place `bytes` further on, which is in the same region.
    #[inline(always)]
    pub fn plus(self, bytes: usize) -> Self {
        assert!(self.offset() + bytes < REGION_BYTES);
        Self::known(self.get() + bytes)
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        self.get() % REGION_BYTES
    }

    /// Where its region starts.
    #[inline(always)]
    pub fn base(self) -> usize {
        self.get() - self.offset()
    }

    /// This place's entry in a table, or the one `distance` entries away. `T` is an atomic integer.
    #[inline(always)]
    fn entry<T>(self, table: Table, distance: isize) -> &'static T {
        debug_assert_eq!(size_of::<T>(), table.entry_bytes);
        let entries =
            ptr::with_exposed_provenance::<T>(self.base()).wrapping_byte_add(table.offset);
        // SAFETY: the whole region is mapped, each table has room to spare at both ends, and any
        // bytes make an integer.
        unsafe { &*entries.add(self.offset() / table.covered_bytes).offset(distance) }
    }

    #[inline(always)]
    pub fn record(self) -> &'static AtomicU64 {
        self.entry(RECORDS, 0)
    }

    /// The record of the page `bytes` away, which is at most one page past either end of the buffers.
    #[inline(always)]
    pub fn record_at(self, bytes: isize) -> &'static AtomicU64 {
        debug_assert!(self.offset().wrapping_add_signed(bytes) <= REGION_BYTES);
        self.entry(RECORDS, bytes >> PAGE_BYTES.ilog2())
    }

    pub fn slab_index(self) -> &'static AtomicU32 {
        self.entry(SLABS, 0)
    }

    #[inline(always)]
    pub fn sector_record(self) -> &'static AtomicU64 {
        self.entry(SECTORS, 0)
    }

    /// The first two words of a buffer that its holder has given up.
    #[inline(always)]
    pub fn words(self) -> &'static [AtomicU64; 2] {
        // SAFETY: a buffer is mapped, aligned to 16 and at least that long.
        unsafe { self.pointer().cast().as_ref() }
    }

    /// The pool that owns the region.
    #[inline(always)]
    pub fn central(self) -> &'static Central {
        // SAFETY: `Region::new` stored this in the region's first word, which nothing else uses.
        unsafe { *ptr::with_exposed_provenance(self.base()) }
    }
}

/// A region's mapping, and which of its huge pages are worth having.
pub struct Region {
    mapping: Mapping,
    /// For each huge page, how much of it is with the system.
    clean_bytes: [usize; REGION_BYTES / HUGE_PAGE_BYTES],
    /// A bit for each that the kernel has been asked to make huge.
    advised: u32,
}

impl Region {
    pub fn new(central: &'static Central) -> Result<Self> {
        let mapping = Mapping::new(REGION_BYTES, REGION_BYTES, central.is_inherited_by_children())?;
        let index = mapping.start() / REGION_BYTES;
        ensure!((1..MAP_LEN).contains(&index), NoMemory, "the system mapped memory out of reach");
        mapping.advise_huge(0, REGION_BYTES, false);
        // SAFETY: the mapping is new, and the first table starts after this word.
        unsafe { *ptr::with_exposed_provenance_mut(mapping.start()) = central };
        let region = Self { mapping, clean_bytes: [HUGE_PAGE_BYTES; _], advised: 0 };
        sanitizers::adopt(region.first().get(), CAPACITY_BYTES);
        sanitizers::forbid(region.first().get(), CAPACITY_BYTES);
        MAP[index].store(if central.is_watched() { WATCHED } else { PLAIN }, Relaxed);
        Ok(region)
    }

    /// Where its buffers start.
    pub fn first(&self) -> Address {
        Address::known(self.mapping.start() + TABLES_BYTES)
    }

    /// Whether nothing is resident in the huge page around `at`.
    pub fn is_huge_page_clean(&self, at: Address) -> bool {
        self.clean_bytes[at.offset() / HUGE_PAGE_BYTES] == HUGE_PAGE_BYTES
    }

    /// Counts a clean range as resident. Only a huge page that is wholly counted may be `huge`, so
    /// the kernel never makes more resident than the pool has counted.
    pub fn commit(&mut self, start: Address, bytes: usize, huge: bool) {
        for (index, overlap_bytes) in huge_pages(start, bytes) {
            self.clean_bytes[index] -= overlap_bytes;
            self.advise(index, huge && self.clean_bytes[index] == 0);
        }
    }

    /// Gives a resident range back to the system.
    pub fn purge(&mut self, start: Address, bytes: usize) {
        for (index, overlap_bytes) in huge_pages(start, bytes) {
            self.clean_bytes[index] += overlap_bytes;
            self.advise(index, false);
        }
        self.mapping.discard(start.offset(), bytes);
    }

    /// Gives back all that describes a clean run, but for the records at its two ends.
    pub fn purge_tables(&self, start: Address, bytes: usize) {
        let (first, last) = (start.offset() + PAGE_BYTES, start.offset() + bytes - PAGE_BYTES);
        for table in [RECORDS, SLABS, SECTORS] {
            let entries_bytes = table.entry(last).saturating_sub(table.entry(first));
            self.mapping.discard(table.entry(first), entries_bytes);
        }
        // Where the system's pages are larger than ours, separate purges leave their edges behind.
        self.mapping.discard(start.offset(), bytes);
    }

    /// Forgets a region that a forked child did not inherit.
    pub fn abandon(self) {
        ManuallyDrop::new(self).unlist();
    }

    fn advise(&mut self, index: usize, huge: bool) {
        let advised = self.advised & !(1 << index) | u32::from(huge) << index;
        if mem::replace(&mut self.advised, advised) != advised {
            self.mapping.advise_huge(index * HUGE_PAGE_BYTES, HUGE_PAGE_BYTES, huge);
        }
    }

    fn unlist(&self) {
        MAP[self.mapping.start() / REGION_BYTES].store(FOREIGN, Relaxed);
        sanitizers::disown(self.first().get(), CAPACITY_BYTES);
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        self.unlist();
    }
}

/// Each huge page that a range touches, and by how many bytes.
fn huge_pages(start: Address, bytes: usize) -> impl Iterator<Item = (usize, usize)> {
    let (first, end) = (start.offset(), start.offset() + bytes);
    (first / HUGE_PAGE_BYTES..end.div_ceil(HUGE_PAGE_BYTES)).map(move |index| {
        (index, end.min((index + 1) * HUGE_PAGE_BYTES) - first.max(index * HUGE_PAGE_BYTES))
    })
}
