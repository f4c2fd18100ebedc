//! Where each byte of a generation lies, and what its constituent files are called.

use std::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::options::padded;
use crate::Result;
use crate::drives::{DriveId, Extent, Stripe, Tier};
use crate::error::{ensure, error};
use crate::io::BLOCK_BYTES;

/// The largest file.
pub const MAX_FILE_BYTES: u64 = 1 << 50;

const DIGEST_CHARACTERS: usize = 64;

/// The part of a generation that one tier holds.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Part {
    pub bytes: u64,
    pub unit_bytes: u64,
    pub drive_count: u64,
}

/// A generation: a prefix striped over the hot drives, and the rest over the cold ones.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Layout {
    pub generation: u64,
    pub digest: [u8; 32],
    pub parts: [Part; 2],
    /// Its pages of checksums are consecutive objects of the system partition. 0 while it has none.
    pub sums_space: u32,
    pub sums_seid: u32,
}

/// Bytes that lie together in one constituent file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The drive that holds them.
    pub drive: DriveId,
    /// Where they start in that drive's constituent file.
    pub file_offset: u64,
    /// How many there are.
    pub bytes: u64,
}

impl Run {
    fn new(tier: Tier, extent: Extent) -> Self {
        let Extent { drive: index, file_offset, bytes } = extent;
        Self { drive: DriveId { tier, index }, file_offset, bytes }
    }
}

impl Layout {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let layout = Self::read_from_bytes(bytes)
            .map_err(|_| error!(Corrupt, "a generation's record is malformed"))?;
        let is_plausible = |part: &Part| {
            part.bytes <= MAX_FILE_BYTES
                && part.drive_count <= u64::from(u16::MAX)
                && Stripe::new(part.unit_bytes, part.drive_count as usize, 0).is_ok()
        };
        let [hot, cold] = layout.parts;
        ensure!(
            layout.parts.iter().all(is_plausible)
                && (cold.bytes == 0 || hot.bytes.is_multiple_of(BLOCK_BYTES as u64)),
            Corrupt,
            "generation {} has an impossible layout",
            layout.generation
        );
        Ok(layout)
    }

    pub fn size(&self) -> u64 {
        self.parts[0].bytes + self.parts[1].bytes
    }

    /// What it counts against a tier's capacity.
    pub fn footprint(&self, tier: Tier) -> u64 {
        padded(self.parts[tier as usize].bytes)
    }

    /// The longest run that has one chunk on each drive of a tier.
    pub fn widest_row_bytes(&self) -> u64 {
        let [hot, cold] = self.parts.map(|part| part.unit_bytes.saturating_mul(part.drive_count));
        hot.max(cold)
    }

    /// The name of its constituent file on each drive.
    pub fn name(&self) -> String {
        format!("{}.g{}", blake3::Hash::from_bytes(self.digest).to_hex(), self.generation)
    }

    pub fn stripe(&self, tier: Tier) -> Stripe {
        let part = self.parts[tier as usize];
        let (rotation, _) = u64::read_from_prefix(&self.digest).expect("a digest has 8 bytes");
        Stripe::new(part.unit_bytes, part.drive_count as usize, rotation)
            .expect("a geometry is checked before it is used")
    }

    /// The share of `range` that each tier holds: its start in the tier, and its length.
    fn shares(&self, range: Range<u64>) -> impl Iterator<Item = (Tier, u64, u64)> + use<> {
        let split = self.parts[0].bytes;
        let hot = (Tier::Hot, range.start, range.end.min(split).saturating_sub(range.start));
        let cold_start = range.start.max(split);
        let cold = (Tier::Cold, cold_start - split, range.end.saturating_sub(cold_start));
        [hot, cold].into_iter().filter(|&(_, _, bytes)| bytes > 0)
    }

    /// The one run that `range` has on each drive that it touches, in order of first touch.
    pub fn runs(&self, range: Range<u64>) -> impl Iterator<Item = Run> {
        self.shares(range).flat_map(|(tier, offset, bytes)| {
            self.stripe(tier).extents(offset, bytes).map(move |extent| Run::new(tier, extent))
        })
    }

    /// `range` cut at each chunk's end, in order. Each chunk comes with the place of its drive
    /// among [`runs`](Self::runs) of the same range.
    pub fn chunks(&self, range: Range<u64>) -> impl Iterator<Item = (usize, Run)> {
        let mut earlier_runs = 0;
        self.shares(range).flat_map(move |(tier, offset, bytes)| {
            let (stripe, first) = (self.stripe(tier), earlier_runs);
            earlier_runs += stripe.extents(offset, bytes).count();
            let places = (first..earlier_runs).cycle();
            places.zip(stripe.pieces(offset, bytes).map(move |piece| Run::new(tier, piece)))
        })
    }
}

/// The generation in a name that has exactly the form of a constituent file's.
pub fn generation_in(name: &str) -> Option<u64> {
    let (digest, number) = name.split_once(".g")?;
    let is_digest = digest.len() == DIGEST_CHARACTERS
        && digest.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    number.parse().ok().filter(|_| is_digest && !number.starts_with(['0', '+']))
}
