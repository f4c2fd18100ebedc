//! The names of segments, and of the bytes in them.

use std::fmt::{self, Display};

use crate::drives::Tier;

const COLD_BIT: u32 = 1 << 31;

/// A segment: its index in its tier, with the top bit set in the cold tier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SegmentId(pub u32);

impl SegmentId {
    pub(super) fn new(tier: Tier, index: u32) -> Self {
        Self(if tier == Tier::Cold { index | COLD_BIT } else { index })
    }

    /// The tier whose drives hold it.
    pub fn tier(self) -> Tier {
        if self.0 & COLD_BIT == 0 { Tier::Hot } else { Tier::Cold }
    }

    /// Its place in its tier, from 0.
    pub fn index(self) -> u32 {
        self.0 & !COLD_BIT
    }
}

impl Display for SegmentId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} segment {}", self.tier(), self.index())
    }
}

/// A byte of a segment: `segment << 32 | offset`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u64);

impl Address {
    /// The byte at `offset` in `segment`.
    pub const fn new(segment: SegmentId, offset: u32) -> Self {
        Self((segment.0 as u64) << 32 | offset as u64)
    }

    /// The segment that holds it.
    pub const fn segment(self) -> SegmentId {
        SegmentId((self.0 >> 32) as u32)
    }

    /// How far into its segment it lies.
    pub const fn offset(self) -> u32 {
        self.0 as u32
    }
}
