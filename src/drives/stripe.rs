//! Rotated round robin: where each byte of a striped range lies. Pure arithmetic.

use crate::Result;
use crate::error::ensure;
use crate::io::BLOCK_BYTES;

/// Chunk `i` of `unit_bytes` lies on drive `(start_drive + i) % drive_count`, in row
/// `i / drive_count` of that drive's constituent file.
///
/// Every range given to it must end at or below `u64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stripe {
    unit_bytes: u64,
    drive_count: u64,
    start_drive: u64,
}

/// A run of bytes in one drive's constituent file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The drive's index in its tier.
    pub drive: usize,
    /// Where the run starts in that drive's file.
    pub file_offset: u64,
    /// Its length, never zero.
    pub bytes: u64,
}

impl Stripe {
    /// A geometry that starts on drive `rotation % drive_count`.
    pub fn new(unit_bytes: u64, drive_count: usize, rotation: u64) -> Result<Self> {
        ensure!(
            unit_bytes > 0 && unit_bytes.is_multiple_of(BLOCK_BYTES as u64),
            Invalid,
            "the stripe unit is {unit_bytes} bytes, and must be a non-zero multiple of {BLOCK_BYTES}"
        );
        ensure!(drive_count > 0, Invalid, "there is no drive to stripe over");
        let drive_count = drive_count as u64;
        Ok(Self { unit_bytes, drive_count, start_drive: rotation % drive_count })
    }

    /// The size of a chunk.
    pub fn unit_bytes(&self) -> u64 {
        self.unit_bytes
    }

    /// The number of drives.
    pub fn drive_count(&self) -> usize {
        self.drive_count as usize
    }

    /// The place of the byte at `offset`, and of the rest of its chunk.
    #[inline]
    pub fn locate(&self, offset: u64) -> Extent {
        let (chunk, within) = (offset / self.unit_bytes, offset % self.unit_bytes);
        Extent {
            drive: ((self.start_drive + chunk) % self.drive_count) as usize,
            file_offset: chunk / self.drive_count * self.unit_bytes + within,
            bytes: self.unit_bytes - within,
        }
    }

    /// A range cut at chunk boundaries, in order.
    pub fn pieces(self, mut offset: u64, bytes: u64) -> impl Iterator<Item = Extent> {
        let end = offset + bytes;
        std::iter::from_fn(move || {
            let rest = (offset < end).then(|| self.locate(offset))?;
            let piece = Extent { bytes: rest.bytes.min(end - offset), ..rest };
            offset += piece.bytes;
            Some(piece)
        })
    }

    /// The one run that a range has on each drive that it touches, in order of first touch.
    /// `extents(0, size)` lists the constituent files of `size` bytes, none of them empty.
    pub fn extents(self, offset: u64, bytes: u64) -> impl Iterator<Item = Extent> {
        self.pieces(offset, bytes).take(self.drive_count()).map(move |first| Extent {
            bytes: self.constituent_bytes(offset + bytes, first.drive) - first.file_offset,
            ..first
        })
    }

    /// How many of the first `size` bytes lie on `drive`.
    pub fn constituent_bytes(&self, size: u64, drive: usize) -> u64 {
        let column = (drive as u64 + self.drive_count - self.start_drive) % self.drive_count;
        let whole_chunks = size / self.unit_bytes;
        let in_whole_rows = whole_chunks / self.drive_count * self.unit_bytes;
        in_whole_rows
            + match column.cmp(&(whole_chunks % self.drive_count)) {
                std::cmp::Ordering::Less => self.unit_bytes,
                std::cmp::Ordering::Equal => size % self.unit_bytes,
                std::cmp::Ordering::Greater => 0,
            }
    }
}
