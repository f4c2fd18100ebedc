//! Runs: current versions of consecutive keys whose cells have one size and lie end to end.
//!
//! Records of a fixed size that were written or read in order lie like that. One word then stands
//! for up to 64 slots of the hash table, and is likely to be in the processor's cache, so a read
//! waits for memory once and not twice.
#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::cell::{CELL_ALIGN, Cell};
use crate::store::key::Key;

/// A run starts at a key that is a multiple of its greatest length.
const GROUP_BITS: u32 = 6;
/// Arenas would cut most runs of larger cells, which are too few to need them.
const MAX_CELL_BYTES: usize = 2048;
/// One place is kept for this much cache, which is a full run of cells of 256 bytes.
const PLACE_CACHE_BYTES: usize = 16 << 10;

/// From the top: the first cell's address, whose idle low bits hold a tag of its key; the size of a
/// cell over `CELL_ALIGN`; and the number of cells. Zero is no run.
#[derive(Clone, Copy)]
pub struct Run(u64);

impl Run {
    #[inline(always)]
    fn count(self) -> usize {
        usize::from(self.0 as u8)
    }

    #[inline(always)]
    pub fn cell_bytes(self) -> usize {
        usize::from((self.0 >> 8) as u8) * CELL_ALIGN
    }

    /// Where its cell for `key` is, or would be.
    #[inline(always)]
    pub fn address_of(self, key: Key) -> usize {
        (self.0 >> 16) as usize + position(key) * self.cell_bytes()
    }

    /// The keys and addresses of its cells, given one of its keys.
    pub fn members(self, key: Key) -> impl Iterator<Item = (Key, usize)> + Clone {
        let first = key.0 - position(key) as u64;
        let keys = (0..self.count() as u64).map(move |offset| Key(first + offset));
        keys.map(move |key| (key, self.address_of(key)))
    }
}

#[inline(always)]
fn position(key: Key) -> usize {
    key.0 as usize % (1 << GROUP_BITS)
}

/// Tells apart most groups that share a place, where a run has it.
#[inline(always)]
fn tag(key: Key) -> u64 {
    (key.0 >> GROUP_BITS).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CELL_ALIGN.ilog2()) << 16
}

/// One writer, and readers that take no lock. A cell whose run's place is taken joins none.
#[derive(Clone)]
pub struct Runs(Arc<[AtomicU64]>);

impl Runs {
    pub fn new(cache_bytes: usize) -> Self {
        let places = (cache_bytes / PLACE_CACHE_BYTES).clamp(16, 1 << 19).next_power_of_two();
        Self((0..places).map(|_| AtomicU64::new(0)).collect())
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    #[inline(always)]
    fn place(&self, key: Key) -> &AtomicU64 {
        // SAFETY: `new` made a power of two of places, so one less masks a number below that.
        unsafe { self.0.get_unchecked(key.neighbourly_hash(GROUP_BITS) & (self.0.len() - 1)) }
    }

    /// A run, without its tag, that has a cell where `key` would be. That may be another key's.
    #[inline(always)]
    pub fn covering(&self, key: Key) -> Option<Run> {
        let tagged = Run(self.place(key).load(Acquire));
        if position(key) >= tagged.count() {
            return None;
        }
        let run = Run(tagged.0 ^ tag(key));
        ((run.0 >> 16) as usize).is_multiple_of(CELL_ALIGN).then_some(run)
    }

    /// Has a cell start a run, or extend the one that ends with the cell `before` it, if it can.
    pub fn add(&self, cell: Cell<'_>, before: Option<Cell<'_>>) -> bool {
        let (key, bytes) = (cell.key(), cell.footprint());
        let (place, position) = (self.place(key), position(key));
        let start = cell.address().wrapping_sub(position * bytes);
        let word = (start as u64) << 16 | tag(key) | ((bytes / CELL_ALIGN) as u64) << 8;
        let follows = || before.is_some_and(|before| before.key().0 + 1 == key.0);
        let fits = bytes <= MAX_CELL_BYTES
            && cell.until() == u64::MAX
            && match position {
                0 => place.load(Relaxed) == 0,
                _ => follows() && place.load(Relaxed) == word | position as u64,
            };
        if fits {
            place.store(word | (position as u64 + 1), Release);
        }
        fits
    }

    /// Ends the run that covers `key`.
    pub fn end(&self, key: Key) {
        self.place(key).store(0, Release);
    }
}
