//! Reading pieces from their segments, many at once, and verifying them.

use std::fmt::Display;
use std::ops::Range;

use smallvec::SmallVec;

use super::Engine;
use crate::checksum::checksum;
use crate::error::{ensure, error};
use crate::pool::Buffer;
use crate::store::entry::Entry;
use crate::sut::Address;
use crate::{Error, Result};

/// The most pieces to read in one batch.
pub const BATCH_PIECES: usize = 256;

/// Pieces as they were on disk. Their segments may have been reused meanwhile, so a reader
/// believes neither the bytes nor a mismatch until it has seen that the index has not changed.
pub struct Pieces {
    buffer: Buffer,
    places: SmallVec<[(Entry, usize); 1]>,
}

impl Pieces {
    /// The bytes of the piece at `position`, if they match its checksum.
    pub fn verified(&self, position: usize) -> Option<&[u8]> {
        verified(self.places[position].0, self.unverified(position))
    }

    /// For a copy, with which the checksum travels.
    pub fn unverified(&self, position: usize) -> &[u8] {
        let (entry, start) = self.places[position];
        &self.buffer[start..][..entry.len()]
    }
}

/// The piece that `read` starts with, if it matches its checksum.
pub fn verified(entry: Entry, read: &[u8]) -> Option<&[u8]> {
    Some(&read[..entry.len()]).filter(|bytes| checksum(bytes) == entry.check)
}

impl Engine {
    /// The aligned range of its segment that holds a piece.
    pub fn extent_of(&self, entry: Entry) -> Result<Range<usize>> {
        let alignment = self.sut.read_alignment();
        let start = entry.address().offset() as usize;
        let end = start + entry.len();
        ensure!(
            entry.is_piece() && end <= self.limits.segment_bytes,
            Corrupt,
            "the index points outside a segment, at {}",
            self.sut.describe(entry.address())
        );
        Ok(start - start % alignment..end.next_multiple_of(alignment))
    }

    /// Reads pieces in one batch. Those that follow each other on disk share a request.
    pub(super) fn read_pieces(&self, entries: impl Iterator<Item = Entry>) -> Result<Pieces> {
        let mut runs: SmallVec<[(Address, usize); 1]> = SmallVec::new();
        let mut places = SmallVec::new();
        let mut total = 0;
        for entry in entries {
            let extent = self.extent_of(entry)?;
            let start = Address::new(entry.address().segment(), extent.start as u32);
            let touches =
                |&(run, len): &(Address, usize)| (run.0..=run.0 + len as u64).contains(&start.0);
            if !runs.last().is_some_and(touches) {
                runs.push((start, 0));
            }
            let (run, len) = runs.last_mut().expect("a run was just made sure of");
            let run_start = total - *len;
            *len = (*len).max(extent.end - run.offset() as usize);
            total = run_start + *len;
            places.push((entry, run_start + (entry.address().0 - run.0) as usize));
        }
        let mut buffer = self.pool.get(total.max(1))?;
        let mut rest = &mut buffer[..];
        let mut reads: SmallVec<[_; 1]> = SmallVec::with_capacity(runs.len());
        for &(address, len) in runs.iter().filter(|(_, len)| *len > 0) {
            reads.push((address, rest.split_off_mut(..len).expect("the buffer holds every run")));
        }
        self.sut.read(&mut reads)?;
        drop(reads);
        Ok(Pieces { buffer, places })
    }

    /// What the pieces of one batch may add up to.
    pub fn batch_bytes(&self) -> usize {
        4 * self.limits.frame_bytes
    }

    /// How many of `entries`, and at least one, make a batch that is not too large.
    pub(super) fn batch_of(&self, entries: impl Iterator<Item = Entry>) -> usize {
        let mut room = self.batch_bytes();
        let fits = |entry: &Entry| room.checked_sub(entry.len()).map(|left| room = left).is_some();
        entries.take(BATCH_PIECES).take_while(fits).count().max(1)
    }

    #[cold]
    pub(super) fn damaged(&self, what: impl Display, entry: Entry) -> Error {
        let place = self.sut.describe(entry.address());
        error!(Corrupt, "{what} is damaged, stale or misplaced at {place}")
    }
}
