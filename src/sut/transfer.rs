//! Reading and writing segments.

use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::disk::{Durability, Scope, TrackedFile};
use super::{Address, SegmentId, Sut};
use crate::Result;
use crate::drives::Tier;
use crate::error::ensure;
use crate::io::File;

/// A durable write waits for the transfer ahead of it on the drive, so while they keep coming,
/// upkeep moves only this much at a time.
const SHARED_TRANSFER_BYTES: usize = 128 << 10;

impl Sut {
    /// Writes whole aligned blocks, all at once, to segments that the caller holds. If `durable`,
    /// they are stable on return, as are all writes through this call that had completed before.
    pub fn write(&self, writes: &[(Address, &[u8])], durable: bool) -> Result<()> {
        if durable {
            self.is_shared.store(true, Relaxed);
        }
        if durable && !self.disk.has_awaited_writes() {
            return self.write_as(writes, Durability::Stable);
        }
        self.write_as(writes, Durability::AtSync)?;
        if durable { self.sync() } else { Ok(()) }
    }

    /// Writes what is stable on return. No other write is synced for it, or has to wait for it.
    pub fn write_stable(&self, writes: &[(Address, &[u8])]) -> Result<()> {
        self.write_as(writes, Durability::Stable)
    }

    /// Writes what only the next checkpoint needs to make stable.
    pub fn write_unsynced(&self, writes: &[(Address, &[u8])]) -> Result<()> {
        match *writes {
            [(start, bytes)] if self.must_share(start) => {
                let addresses = (start.0..).step_by(SHARED_TRANSFER_BYTES).map(Address);
                let mut parts = addresses.zip(bytes.chunks(SHARED_TRANSFER_BYTES));
                parts.try_for_each(|part| self.write_as(&[part], Durability::AtCheckpoint))
            }
            _ => self.write_as(writes, Durability::AtCheckpoint),
        }
    }

    /// Reads a whole segment for upkeep, which no caller is waiting for.
    pub fn read_segment(&self, segment: SegmentId, into: &mut [u8]) -> Result<()> {
        let start = Address::new(segment, 0);
        let part_bytes = if self.must_share(start) { SHARED_TRANSFER_BYTES } else { into.len() };
        let addresses = (start.0..).step_by(part_bytes).map(Address);
        addresses.zip(into.chunks_mut(part_bytes)).try_for_each(|part| self.read(&mut [part]))
    }

    /// Whether durable writes have used an address's drives since this was last asked.
    fn must_share(&self, address: Address) -> bool {
        address.segment().tier() == Tier::Hot && self.is_shared.swap(false, Relaxed)
    }

    pub(super) fn write_as(
        &self,
        writes: &[(Address, &[u8])],
        durability: Durability,
    ) -> Result<()> {
        let located = writes.iter().map(|&(address, bytes)| {
            self.find(address, bytes.len()).map(|(file, offset)| (file, offset, bytes))
        });
        self.disk.write(&located.collect::<Result<SmallVec<[_; 4]>>>()?, durability)
    }

    /// Returns once every completed [`write`](Self::write) is stable, and every adopted segment.
    pub fn sync(&self) -> Result<()> {
        if self.disk.is_read_only() { Ok(()) } else { self.disk.sync(Scope::Awaited) }
    }

    /// Reads ranges aligned to [`read_alignment`](Self::read_alignment), all at once. What was never
    /// written reads as zeros, or as what an earlier use of the segment left.
    pub fn read(&self, reads: &mut [(Address, &mut [u8])]) -> Result<()> {
        if let [(address, buffer)] = reads {
            let (file, offset) = self.find(*address, buffer.len())?;
            let got = file.file.read_up_to(offset, buffer)?;
            buffer[got..].fill(0);
            return Ok(());
        }
        let mut batch = self.disk.io().batch();
        for (address, buffer) in reads.iter_mut() {
            let (file, offset) = self.find(*address, buffer.len())?;
            batch.read_up_to(&file.file, offset, buffer);
        }
        for (got, (_, buffer)) in batch.run_each().into_iter().zip(reads) {
            buffer[got?..].fill(0);
        }
        Ok(())
    }

    /// What a read's offset, length and memory must be multiples of.
    pub fn read_alignment(&self) -> usize {
        self.read_alignment
    }

    /// The file and the offset in it at which `address` lies.
    pub fn locate(&self, address: Address) -> Result<(&File, u64)> {
        self.find(address, 0).map(|(file, offset)| (&file.file, offset))
    }

    /// Where `address` lies, for a message: "offset 123 of /path/file".
    pub fn describe(&self, address: Address) -> String {
        match self.locate(address) {
            Ok((file, offset)) => format!("offset {offset} of {}", file.path().display()),
            Err(_) => format!("offset {} of {}", address.offset(), address.segment()),
        }
    }

    pub(super) fn check_range(&self, address: Address, bytes: usize) -> Result<()> {
        let (segment, offset) = (address.segment(), address.offset());
        ensure!(
            bytes <= self.segment_bytes as usize && offset <= self.segment_bytes - bytes as u32,
            Invalid,
            "{bytes} bytes at offset {offset} pass the end of {segment}, at {}",
            self.segment_bytes
        );
        Ok(())
    }

    fn find(&self, address: Address, bytes: usize) -> Result<(&TrackedFile, u64)> {
        self.check_range(address, bytes)?;
        let (segment, offset) = (address.segment(), address.offset());
        let (file, start) = self.segments[segment.tier() as usize].find(segment.index())?;
        Ok((file, start + u64::from(offset)))
    }
}
