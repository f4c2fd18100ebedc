//! Size classes: steps of 16 bytes up to 128, then four to each doubling, up to 16 MiB.
//!
//! Every pool shares the ladder. One aligned to `A` uses the classes that are multiples of `A`,
//! which are steps of `A` up to `8 * A`, then four to each doubling.

/// The unit of the heap. It is independent of the system's page size.
pub const PAGE_BYTES: usize = 4096;
/// The largest class that a thread caches.
pub const MAX_SMALL_BYTES: usize = 256 << 10;
/// The largest class. A larger buffer is a mapping of its own.
pub const MAX_POOLED_BYTES: usize = 16 << 20;
/// The least alignment, and the smallest class.
pub const MIN_ALIGNMENT: usize = 16;

/// How many classes there are.
pub const CLASSES: usize = Class::holding(MAX_POOLED_BYTES).index() + 1;
/// How many of them a thread caches.
pub const SMALL_CLASSES: usize = Class::holding(MAX_SMALL_BYTES).index() + 1;

/// A rung of the ladder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class(usize);

impl Class {
    /// The smallest class with a byte at offset `last`.
    #[inline(always)]
    pub const fn reaching(last: usize) -> Self {
        let step_shift = (last | 64).ilog2() - 2;
        Self((step_shift as usize - 4) * 4 + (last >> step_shift))
    }

    /// As `reaching`, for a small class only, in a third of the instructions.
    #[inline(always)]
    pub fn small_reaching(last: usize) -> Option<Self> {
        static INDICES: [u8; MAX_SMALL_BYTES / MIN_ALIGNMENT] = {
            let (mut indices, mut step) = ([0; MAX_SMALL_BYTES / MIN_ALIGNMENT], 0);
            while step < indices.len() {
                indices[step] = Class::reaching(step * MIN_ALIGNMENT).0 as u8;
                step += 1;
            }
            indices
        };
        INDICES.get(last / MIN_ALIGNMENT).map(|&index| Self(usize::from(index)))
    }

    /// The smallest class that holds `bytes`, which is not zero.
    #[inline(always)]
    pub const fn holding(bytes: usize) -> Self {
        Self::reaching(bytes - 1)
    }

    /// The largest class that fits in `bytes`, which is at least 16. It may lie above the ladder.
    #[inline(always)]
    pub const fn within(bytes: usize) -> Self {
        Self(Self::reaching(bytes).0 - 1)
    }

    #[inline(always)]
    pub const fn at(index: usize) -> Self {
        Self(index)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..CLASSES).map(Self)
    }

    pub fn small() -> impl Iterator<Item = Self> {
        (0..SMALL_CLASSES).map(Self)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub const fn bytes(self) -> usize {
        if self.0 < 4 { (self.0 + 1) * MIN_ALIGNMENT } else { (self.0 % 4 + 5) << (self.0 / 4 + 3) }
    }

    #[inline(always)]
    pub const fn is_small(self) -> bool {
        self.0 < SMALL_CLASSES
    }

    /// Whether a buffer is a run of the heap's pages, rather than a slot in a slab.
    #[inline(always)]
    pub const fn is_paged(self) -> bool {
        self.bytes().is_multiple_of(PAGE_BYTES)
    }
}
