//! Tests on the simulated disk, and what they share.

mod concurrency;
mod damage;
mod model;
mod scale;
mod space;

use super::*;
use crate::drives::{Access, DriveOptions, Tier};
use crate::io::{Io, SimulatedDisk};
use crate::pool::{Buffer, Pool};
use crate::{ErrorKind, Result};

const SEGMENT_BYTES: u32 = 16 << 10;

/// A store's shape.
#[derive(Clone)]
struct Setup {
    drives: DriveOptions,
    options: SutOptions,
    pool: Pool,
}

impl Setup {
    fn new(hot: usize, cold: usize) -> Self {
        let paths = |stem, count| (0..count).map(|i| format!("/{stem}{i}").into()).collect();
        let (hot, cold) = (paths("hot", hot), paths("cold", cold));
        Self {
            drives: DriveOptions { hot, cold, access: Access::Create, ..Default::default() },
            options: SutOptions { segment_bytes: SEGMENT_BYTES, ..Default::default() },
            pool: Pool::for_io(4 << 20).unwrap(),
        }
    }

    fn open(&self, disk: &SimulatedDisk) -> Result<(Sut, Option<Vec<u8>>)> {
        Sut::open(Drives::open(Io::simulated(disk), &self.drives)?, self.pool.clone(), self.options)
    }

    /// A block that only this allocation of this segment would hold.
    fn stamp(&self, segment: SegmentId, incarnation: u64) -> Buffer {
        let mut block = self.pool.get_zeroed(BLOCK_BYTES).unwrap();
        block[..4].copy_from_slice(&segment.0.to_le_bytes());
        block[BLOCK_BYTES - 8..].copy_from_slice(&incarnation.to_le_bytes());
        block
    }

    fn assert_stamped(&self, sut: &Sut, segment: SegmentId, incarnation: u64) {
        let mut block = self.pool.get(BLOCK_BYTES).unwrap();
        sut.read(&mut [(Address::new(segment, 0), &mut block)]).unwrap();
        assert!(*block == *self.stamp(segment, incarnation), "{segment} lost its bytes");
    }

    /// The space that the drives of `tier` take, with what the ledger allows for their identities.
    fn occupied_bytes(&self, disk: &SimulatedDisk, tier: Tier) -> u64 {
        let paths = if tier == Tier::Hot { &self.drives.hot } else { &self.drives.cold };
        let identity =
            |path: &std::path::Path| disk.file_bytes(path.join(crate::drives::IDENTITY_FILE));
        paths
            .iter()
            .map(|path| disk.allocated_bytes(path) - identity(path).unwrap().len() as u64)
            .map(|bytes| bytes + crate::drives::DRIVE_BYTES)
            .sum()
    }
}

fn request(tier: Tier) -> Request {
    Request { tier, stream: 0, keep_free: 0, prefer_written: false }
}

/// Allocates a hot segment for each of `live_bytes`, and leaves it unreserved with that many.
fn populate(sut: &Sut, live_bytes: impl IntoIterator<Item = u32>) -> Vec<SegmentId> {
    let allocate = |bytes: u32| (sut.allocate(request(Tier::Hot)).unwrap().segment, bytes.into());
    let changes: Vec<_> = live_bytes.into_iter().map(allocate).collect();
    sut.adjust(&changes).unwrap();
    changes
        .into_iter()
        .map(|(segment, _)| segment)
        .inspect(|&segment| sut.release(segment))
        .collect()
}

fn used(sut: &Sut) -> Vec<(SegmentId, SegmentInfo)> {
    let mut all = Vec::new();
    for tier in Tier::ALL {
        sut.for_each_used(tier, |segment, info| all.push((segment, info))).unwrap();
    }
    all
}
