//! One read, worked out before it starts: a request for each drive, and the checksums to expect.

use std::ops::Range;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{Open, Resident, Striped};
use crate::checksum::checksum;
use crate::error::error;
use crate::files::layout::Run;
use crate::files::options::padded;
use crate::io::{self, BLOCK_BYTES, Batch, OpenMode};
use crate::store::Scratch;
use crate::{Error, ErrorKind, Result};

/// The most that one plan reads straight into the caller's memory.
const MAX_DIRECT_BYTES: usize = 64 << 20;

/// The memory that one request fills.
pub(super) type Parts<'a> = SmallVec<[&'a mut [u8]; 2]>;

/// A read that is ready to start. It holds its descriptors, so it should not be kept long.
///
/// Whole blocks go straight to the caller's memory if that is aligned. The others go to `bounce`.
pub struct ReadPlan {
    open: Arc<Open>,
    wanted: Range<u64>,
    /// If it has all that is wanted, nothing is read.
    resident: Option<Arc<Resident>>,
    /// The blocks that are read, of which the file's last may be short.
    blocks: Range<u64>,
    /// Those of them that go straight to the caller.
    direct: Range<u64>,
    bounce: Option<Scratch>,
    sums: SmallVec<[u32; 4]>,
    requests: SmallVec<[(io::File, Run); 1]>,
}

impl Open {
    /// How much of a read one plan takes. It ends on a block, so that none is read twice.
    pub(super) fn window(&self, offset: u64, address: usize, len: usize) -> usize {
        let most = match self.head_bytes().saturating_sub(offset) as usize {
            in_head @ 1.. => return len.min(in_head),
            0 if is_congruent(offset, address, BLOCK_BYTES) => MAX_DIRECT_BYTES,
            0 => self.shared.bounce_bytes(),
        };
        len.min(most - offset as usize % BLOCK_BYTES)
    }
}

impl ReadPlan {
    /// A read of at most one [`Open::window`], inside the file, into memory at `address`.
    pub(super) fn new(open: &Arc<Open>, offset: u64, address: usize, len: usize) -> Result<Self> {
        let mut plan = Self::empty(open, offset, len);
        if offset < open.head_bytes() {
            // A head that cannot be loaded may still have sound blocks where this read is.
            plan.resident = open.head_if_resident().or_else(|| open.load_head().ok());
        }
        if plan.resident.is_none() {
            plan.find_blocks(Some(address), true)?;
        }
        Ok(plan)
    }

    /// As [`new`](Self::new), or `None` if that would wait for a drive or for memory.
    pub(super) fn without_blocking(
        open: &Arc<Open>,
        offset: u64,
        address: usize,
        len: usize,
    ) -> Result<Option<Self>> {
        let mut plan = Self::empty(open, offset, len);
        if offset < open.head_bytes() {
            plan.resident = open.head_if_resident();
            return Ok(plan.resident.is_some().then_some(plan));
        }
        match plan.find_blocks(Some(address), false) {
            Err(error) if error.kind() == ErrorKind::NoMemory => Ok(None),
            found => Ok(found?.then_some(plan)),
        }
    }

    /// A read from the drives into the plan's own memory. It starts on a block.
    pub(super) fn buffered(open: &Arc<Open>, offset: u64, len: usize) -> Result<Self> {
        let mut plan = Self::empty(open, offset, len);
        plan.find_blocks(None, true).map(|_| plan)
    }

    fn empty(open: &Arc<Open>, offset: u64, len: usize) -> Self {
        Self {
            open: open.clone(),
            wanted: offset..offset + len as u64,
            resident: None,
            blocks: 0..0,
            direct: 0..0,
            bounce: None,
            sums: SmallVec::new(),
            requests: SmallVec::new(),
        }
    }

    /// Gathers checksums, descriptors and memory. False if it would block, and may not.
    fn find_blocks(&mut self, address: Option<usize>, may_block: bool) -> Result<bool> {
        const BLOCK: u64 = BLOCK_BYTES as u64;
        let Range { start: offset, end } = self.wanted;
        let Some(Striped { layout, name }) = self.open.striped().filter(|_| offset < end) else {
            return Ok(true);
        };
        let (shared, drives) = (&self.open.shared, self.open.shared.drives());
        let (start, padded_end) = (offset - offset % BLOCK, padded(end));
        self.blocks = start..padded_end.min(layout.size());
        self.sums = smallvec![0; ((padded_end - start) / BLOCK) as usize];
        if !shared.registry.read_sums(layout, start / BLOCK, &mut self.sums, may_block)? {
            return Ok(false);
        }
        for run in layout.runs(self.blocks.clone()) {
            let constituent = match may_block {
                true => Some(drives.open_file(run.drive, name, OpenMode::ReadOnly).map_err(lost)?),
                false => drives.file_if_open(run.drive, name),
            };
            let Some(constituent) = constituent else { return Ok(false) };
            self.requests.push((constituent, run));
        }
        let is_aligned = self.requests.iter().all(|(it, _)| {
            address.is_some_and(|address| is_congruent(offset, address, it.read_alignment()))
        });
        let whole = padded(offset)..end - end % BLOCK;
        self.direct = if is_aligned && !whole.is_empty() { whole } else { padded_end..padded_end };
        let bounce_bytes = (self.direct.start - start) + (padded_end - self.direct.end);
        if bounce_bytes > 0 {
            self.bounce = Some(shared.services.scratch(bounce_bytes as usize)?);
        }
        Ok(true)
    }

    pub(super) fn offset(&self) -> u64 {
        self.wanted.start
    }

    /// What a [`buffered`](Self::buffered) plan has read. Verify it first.
    pub(super) fn buffered_bytes(&self) -> &[u8] {
        &self.bounce.as_deref().unwrap_or_default()[..self.bytes()]
    }

    /// How many bytes the read gives.
    pub fn bytes(&self) -> usize {
        (self.wanted.end - self.wanted.start) as usize
    }

    /// How many requests it makes, each on an open file. With none, the bytes are in memory.
    pub fn descriptors(&self) -> usize {
        self.requests.len()
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.bounce.as_deref().map_or(0, <[u8]>::len) + self.sums.len() * size_of::<u32>()
    }

    /// The memory that `blocks` go to, in order, and the plan's requests.
    fn zones<'a>(&'a mut self, into: &'a mut [u8]) -> ([&'a mut [u8]; 3], &'a [(io::File, Run)]) {
        let bounce = self.bounce.as_deref_mut().unwrap_or_default();
        let (before, after) = bounce.split_at_mut((self.direct.start - self.blocks.start) as usize);
        let direct = overlap(&self.direct, &self.wanted);
        let direct = match direct.is_empty() {
            true => &mut [],
            false => &mut into[within(&direct, self.wanted.start)],
        };
        ([before, direct, after], &self.requests)
    }

    /// Each request, with the memory that it fills.
    pub(super) fn scatter<'a>(
        &'a mut self,
        into: &'a mut [u8],
    ) -> impl Iterator<Item = (&'a (io::File, Run), Parts<'a>)> {
        let layout = self.open.striped().filter(|_| self.requests.len() > 1).map(|it| it.layout);
        let blocks = self.blocks.clone();
        let (zones, requests) = self.zones(into);
        let mut zones = zones.into_iter().filter(|zone| !zone.is_empty());
        let mut parts: SmallVec<[Parts<'a>; 1]> = requests.iter().map(|_| Parts::new()).collect();
        if let [only] = &mut parts[..] {
            only.extend(zones);
        } else if let Some(layout) = layout {
            let mut zone: &mut [u8] = &mut [];
            for (place, chunk) in layout.chunks(blocks) {
                let mut left = padded(chunk.bytes) as usize;
                while left > 0 {
                    if zone.is_empty() {
                        zone = zones.next().expect("the zones cover the blocks");
                    }
                    let part;
                    (part, zone) = zone.split_at_mut(left.min(zone.len()));
                    left -= part.len();
                    parts[place].push(part);
                }
            }
        }
        requests.iter().zip(parts)
    }

    pub(super) fn add_to<'a>(&'a mut self, batch: &mut Batch<'a>, into: &'a mut [u8]) {
        for ((file, run), parts) in self.scatter(into) {
            batch.read_vectored(file, run.file_offset, parts, run.bytes as usize);
        }
    }

    /// Once every request has succeeded: checks each block against its checksum.
    pub(super) fn verify(&mut self, into: &mut [u8]) -> Result<()> {
        let blocks = self.blocks.clone();
        let sums = std::mem::take(&mut self.sums);
        let (zones, _) = self.zones(into);
        let read = zones.iter().flat_map(|zone| zone.chunks(BLOCK_BYTES));
        let starts = blocks.clone().step_by(BLOCK_BYTES);
        let damaged = starts.zip(read).zip(sums).find(|&((start, block), sum)| {
            checksum(&block[..BLOCK_BYTES.min((blocks.end - start) as usize)]) != sum
        });
        damaged.map(|((start, _), _)| start).map_or(Ok(()), |start| Err(self.damage(start)))
    }

    /// Verifies the blocks and completes `into`, which is the memory that the plan was made for.
    pub(super) fn finish(mut self, into: &mut [u8]) -> Result<usize> {
        let (wanted, blocks) = (self.wanted.clone(), self.blocks.clone());
        if let Some(resident) = &self.resident {
            into[..self.bytes()].copy_from_slice(&resident.bytes[within(&wanted, 0)]);
        }
        self.verify(into)?;
        let before = blocks.start..self.direct.start;
        let after = self.direct.end..blocks.end;
        let bounce = self.bounce.as_deref().unwrap_or_default();
        let (first, second) = bounce.split_at((before.end - before.start) as usize);
        for (zone, bytes) in [(before, first), (after, second)] {
            let part = overlap(&zone, &wanted);
            if !part.is_empty() {
                into[within(&part, wanted.start)]
                    .copy_from_slice(&bytes[within(&part, zone.start)]);
            }
        }
        Ok(self.bytes())
    }

    #[cold]
    fn damage(&self, offset: u64) -> Error {
        let place = self.open.locate(offset, 1).next().and_then(|block| {
            let (file, _) = self.requests.iter().find(|(_, run)| run.drive == block.drive)?;
            Some(format!("at offset {} of {}", block.file_offset, file.path().display()))
        });
        let place = place.unwrap_or_default();
        error!(Corrupt, "the block {place}, byte {offset} of its file, fails its checksum")
    }
}

/// Whether the file's blocks fall on multiples of `alignment` in memory that has `offset` at `address`.
fn is_congruent(offset: u64, address: usize, alignment: usize) -> bool {
    address.wrapping_sub(offset as usize).is_multiple_of(alignment)
}

/// What two ranges share, which may be empty.
fn overlap(first: &Range<u64>, second: &Range<u64>) -> Range<u64> {
    let start = first.start.max(second.start);
    start..first.end.min(second.end).max(start)
}

/// `range` as indices into memory that starts at `start`.
fn within(range: &Range<u64>, start: u64) -> Range<usize> {
    (range.start - start) as usize..(range.end - start) as usize
}

/// The catalog says that the file exists, so its absence is damage.
fn lost(error: Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => error.caused(ErrorKind::Corrupt, "part of a file is missing"),
        _ => error,
    }
}
