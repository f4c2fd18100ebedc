//! The free segments that are kept back, so that a full store can still checkpoint, clean and delete.
//!
//! From the bottom up: the next checkpoint's, the cleaner's, those promised to work that is still in
//! memory, and those for commits that only delete. A claim may dig down as far as its rank allows.

use super::log::CLEANER_STREAMS;

/// One for each stream to start, and two to copy into before the victims come free.
const CLEANER_SEGMENTS: u32 = CLEANER_STREAMS as u32 + 2;
const MAX_EXTRA_CLEANER_SEGMENTS: u32 = 256;
const DELETE_SEGMENTS: u32 = 4;
/// Both grow with the store. A round of cleaning must be long enough to pay for its checkpoint, and
/// one large delete holds index history for every object until it commits.
const LIVE_SEGMENTS_PER_EXTRA_SEGMENT: u64 = 256;

/// Who is asking for segments, from the least entitled to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Put,
    Delete,
    Promised,
    Cleaner,
}

#[derive(Default)]
pub struct Reserve {
    /// Known to be free and backed, for checkpoints.
    pub index_segments: u32,
    pub promised_bytes: u64,
    /// A claim has dug into the reserve, so the log's room is not for puts until it is whole again.
    pub is_overdrawn: bool,
}

impl Reserve {
    /// The segments that a checkpoint needs to write `bytes` of pages.
    pub fn index_segments_for(bytes: usize, segment_bytes: usize) -> u32 {
        (bytes + bytes / 4).div_ceil(segment_bytes) as u32 + 1
    }

    /// How many free segments a claim of this rank must leave, besides the checkpoint's.
    pub fn kept_from(&self, rank: Rank, live_segments: u64, segment_bytes: usize) -> u32 {
        let promised = self.promised_bytes.div_ceil(segment_bytes as u64) as u32;
        let extra = (live_segments / LIVE_SEGMENTS_PER_EXTRA_SEGMENT) as u32;
        let (cleaner, deletes) =
            (CLEANER_SEGMENTS + extra.min(MAX_EXTRA_CLEANER_SEGMENTS), DELETE_SEGMENTS + extra);
        match rank {
            Rank::Cleaner => 0,
            Rank::Promised => cleaner,
            Rank::Delete => cleaner + promised,
            Rank::Put => cleaner + promised + deletes,
        }
    }
}
