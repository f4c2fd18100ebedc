//! How Spaces, Seids, lanes and the store's own records share one 64-bit key.

use std::fmt::{self, Display};

use crate::Result;
use crate::error::error;

/// An object's number within its Space. Zero is null.
pub type Seid = u32;

/// The Seid that each new Space reserves for its first object.
pub const ROOT_SEID: Seid = 1;

/// The frontier of a Space that has handed out every Seid: the last Seid is one less.
pub const FULL_FRONTIER: Seid = u32::MAX;

/// The largest object.
pub const MAX_OBJECT_BYTES: usize = 1 << 30;

const LANE_SHIFT: u32 = 30;
const INTERNAL: u32 = 1 << 29;
/// With `INTERNAL`: the Space is part of the store's own structure.
const STRUCTURE: u32 = 1 << 28;
const CHUNK: u64 = 1 << 63;

/// Partitions and Spaces draw their numbers from one counter, which stays below this.
pub(super) const NUMBER_LIMIT: u32 = STRUCTURE - 1;

/// One of a partition's two writers. Each owns its Spaces, so neither waits for the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// The host's transactions.
    Writer = 0,
    /// Work that was done in memory and is written later: PSpaces.
    Deferred = 1,
}

impl Lane {
    /// Both, in the order of their values.
    pub const BOTH: [Self; 2] = [Self::Writer, Self::Deferred];

    #[inline]
    const fn of(word: u32) -> Self {
        if word >> LANE_SHIFT & 1 == 0 { Self::Writer } else { Self::Deferred }
    }

    const fn bit(self) -> u32 {
        (self as u32) << LANE_SHIFT
    }
}

/// A lane of one partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LaneId(pub u32);

impl LaneId {
    pub const fn new(partition: u32, lane: Lane) -> Self {
        Self(partition | lane.bit())
    }

    pub const fn partition(self) -> u32 {
        self.0 & NUMBER_LIMIT
    }

    pub const fn lane(self) -> Lane {
        Lane::of(self.0)
    }

    /// The Space that holds the nodes of this lane's names tree.
    pub const fn names(self) -> Space {
        Space(self.0 | INTERNAL | STRUCTURE)
    }

    /// Where the lane's last sequence number is recorded.
    pub const fn record(self) -> Key {
        Key::new(Space(INTERNAL | STRUCTURE | NUMBER_LIMIT), self.0)
    }
}

/// A numbered set of objects in one partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Space(u32);

impl Space {
    /// The Space that a host knows as `id`. Refuses the ids of the library's own Spaces.
    #[inline]
    pub fn from_id(id: u32) -> Result<Self> {
        let space = Self::unless_internal(id).filter(|space| space.number() != 0);
        space.ok_or_else(|| error!(Invalid, "{id} is not the id of a Space"))
    }

    /// As [`from_id`](Self::from_id), but it lets zero through, which is in no cache.
    #[inline(always)]
    pub fn unless_internal(id: u32) -> Option<Self> {
        (id & (INTERNAL | 1 << 31) == 0).then_some(Self(id))
    }

    /// The Space whose [`id`](Self::id) the library itself stored.
    pub const fn from_stored_id(id: u32) -> Self {
        Self(id)
    }

    pub(super) const fn new(number: u32, lane: Lane, internal: bool) -> Self {
        Self(number | lane.bit() | if internal { INTERNAL } else { 0 })
    }

    /// Stable once the Space is committed.
    pub const fn id(self) -> u32 {
        self.0
    }

    /// The only lane that may write it.
    #[inline]
    pub const fn lane(self) -> Lane {
        Lane::of(self.0)
    }

    pub(super) const fn number(self) -> u32 {
        self.0 & NUMBER_LIMIT
    }

    /// Where its owner and frontier are recorded.
    pub(super) const fn record(self) -> Key {
        Key::new(Self(self.lane().bit()), self.0)
    }
}

/// What the index maps. Bit 62 is the lane whose snapshots govern it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Key(pub u64);

impl Key {
    /// The range of all lanes' records.
    pub const LANE_RECORDS: [Self; 2] = [LaneId(0).record(), LaneId(u32::MAX).record()];

    #[inline]
    pub const fn new(space: Space, seid: Seid) -> Self {
        Self((space.0 as u64) << 32 | seid as u64)
    }

    /// One piece of an object that is too large to be a single piece.
    pub const fn chunk(lane: Lane, number: u64) -> Self {
        Self(CHUNK | (lane.bit() as u64) << 32 | number)
    }

    #[inline]
    pub const fn space(self) -> Space {
        Space((self.0 >> 32) as u32)
    }

    pub const fn seid(self) -> Seid {
        self.0 as u32
    }

    #[inline]
    pub const fn lane(self) -> Lane {
        self.space().lane()
    }

    /// A hash of all but the low `bits`, under which a Space's consecutive groups are consecutive.
    #[inline(always)]
    pub const fn neighbourly_hash(self, bits: u32) -> usize {
        (self.0 >> bits).wrapping_add((self.0 >> 32).wrapping_mul(0x61c8_8647)) as usize
    }

    /// One piece of the heat that a store with two tiers has saved.
    pub const fn saved_heat(number: u32) -> Self {
        Self::new(Space(Lane::Deferred.bit() | INTERNAL | STRUCTURE | NUMBER_LIMIT), number)
    }

    /// One piece of its saved pins.
    pub const fn saved_pins(number: u32) -> Self {
        Self::saved_heat(1 << 31 | number)
    }

    /// Whether its piece may go to the cold tier. Names and saved heat may not.
    pub const fn is_movable(self) -> bool {
        self.0 & CHUNK != 0 || self.space().0 & STRUCTURE == 0
    }

    pub fn chunk_number(self) -> Option<u64> {
        (self.0 & CHUNK != 0).then_some(self.0 & (CHUNK / 2 - 1))
    }

    /// The Space that this key is the record of.
    pub fn recorded_space(self) -> Option<Space> {
        (self.space().0 & !Lane::Deferred.bit() == 0).then_some(Space(self.seid()))
    }

    /// The lane that this key is the record of.
    pub fn recorded_lane(self) -> Option<LaneId> {
        (self.space() == Self::LANE_RECORDS[0].space()).then_some(LaneId(self.seid()))
    }
}

impl Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.chunk_number() {
            Some(number) => write!(formatter, "chunk {number} of a large object"),
            None => write!(formatter, "Seid {} of Space {}", self.seid(), self.space().0),
        }
    }
}
