//! Segment I/O for hosts, whose memory has any alignment and whose arguments may be wrong.

use super::{Address, BLOCK_BYTES, SegmentId, Sut};
use crate::Result;
use crate::checksum::checksum_of_parts;
use crate::error::ensure;

/// The most that is copied through aligned memory at once.
const BOUNCE_BYTES: usize = 1 << 20;

/// A checksum of `bytes` that holds only at this address, in this incarnation of its segment.
pub fn placed_checksum(address: Address, incarnation: u64, bytes: &[u8]) -> u32 {
    checksum_of_parts(&[&address.0.to_le_bytes(), &incarnation.to_le_bytes(), bytes])
}

impl Sut {
    /// As [`write`](Self::write), from any memory to the start of a block in a reserved segment.
    /// The last block is filled up with zeros.
    pub fn write_bytes(&self, address: Address, bytes: &[u8], durable: bool) -> Result<()> {
        let (segment, offset) = (address.segment(), address.offset() as usize);
        ensure!(self.free.lock().is_reserved(segment), Invalid, "{segment} is not reserved");
        ensure!(
            offset.is_multiple_of(BLOCK_BYTES),
            Invalid,
            "the offset is {offset}, which is not a multiple of {BLOCK_BYTES}"
        );
        self.check_range(address, bytes.len())?;
        if bytes.is_empty() {
            return self.write(&[], durable);
        }
        if (bytes.as_ptr().addr() | bytes.len()).is_multiple_of(BLOCK_BYTES) {
            return self.write(&[(address, bytes)], durable);
        }
        let mut bounce =
            self.disk.pool.get(bytes.len().min(BOUNCE_BYTES).next_multiple_of(BLOCK_BYTES))?;
        let mut done = 0;
        for piece in bytes.chunks(BOUNCE_BYTES) {
            let blocks = &mut bounce[..piece.len().next_multiple_of(BLOCK_BYTES)];
            blocks[..piece.len()].copy_from_slice(piece);
            blocks[piece.len()..].fill(0);
            let at = Address::new(segment, (offset + done) as u32);
            done += piece.len();
            self.write(&[(at, blocks)], durable && done == bytes.len())?;
        }
        Ok(())
    }

    /// As [`read`](Self::read), of any range into any memory.
    pub fn read_bytes(&self, address: Address, mut into: &mut [u8]) -> Result<()> {
        let (segment, mut offset) = (address.segment(), address.offset() as usize);
        self.check_exists(segment)?;
        self.check_range(address, into.len())?;
        let unit = self.read_alignment();
        if !into.is_empty() && (offset | into.as_ptr().addr() | into.len()).is_multiple_of(unit) {
            return self.read(&mut [(address, into)]);
        }
        while !into.is_empty() {
            let skipped = offset % unit;
            let (piece, rest) = into.split_at_mut(into.len().min(BOUNCE_BYTES - skipped));
            let mut bounce = self.disk.pool.get((skipped + piece.len()).next_multiple_of(unit))?;
            self.read(&mut [(Address::new(segment, (offset - skipped) as u32), &mut bounce)])?;
            piece.copy_from_slice(&bounce[skipped..][..piece.len()]);
            (offset, into) = (offset + piece.len(), rest);
        }
        Ok(())
    }

    fn check_exists(&self, segment: SegmentId) -> Result<()> {
        let len = self.free.lock().tier(segment.tier()).segments;
        ensure!(segment.index() < len, Invalid, "there is no {segment}: the tier has {len}");
        Ok(())
    }
}
