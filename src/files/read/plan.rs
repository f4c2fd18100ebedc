//! One read, worked out before it starts: a request for each drive, and the checksums to expect.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{Body, File, Striped, is_congruent, overlap};
use crate::checksum::checksum;
use crate::error::error;
use crate::files::layout::Run;
use crate::files::options::padded;
use crate::io::{self, BLOCK_BYTES, Batch, OpenMode};
use crate::store::Scratch;
use crate::{Error, ErrorKind, Result};

/// The memory that one request fills.
pub(super) type Parts<'a> = SmallVec<[&'a mut [u8]; 2]>;

/// A read that is ready to start. It holds its descriptors, so it should not be kept long.
///
/// Whole blocks go straight to the caller's memory if that is aligned. The others go to `bounce`.
pub struct ReadPlan {
    file: File,
    wanted: Range<u64>,
    /// The blocks that are read, of which the file's last may be short.
    blocks: Range<u64>,
    /// Those of them that go straight to the caller.
    direct: Range<u64>,
    bounce: Option<Scratch>,
    sums: SmallVec<[u32; 4]>,
    requests: SmallVec<[(io::File, Run); 1]>,
}

impl ReadPlan {
    /// The range lies inside the file. `None` only if it would block, and `may_block` is not set.
    pub(super) fn new(
        file: &File,
        offset: u64,
        address: usize,
        len: usize,
        may_block: bool,
    ) -> Result<Option<Self>> {
        const BLOCK: u64 = BLOCK_BYTES as u64;
        let end = offset + len as u64;
        let mut plan = Self {
            file: file.clone(),
            wanted: offset..end,
            blocks: 0..0,
            direct: 0..0,
            bounce: None,
            sums: SmallVec::new(),
            requests: SmallVec::new(),
        };
        let Some(Striped { layout, name, .. }) = file.striped().filter(|_| len > 0) else {
            return Ok(Some(plan));
        };
        let (shared, drives) = (&file.0.shared, file.0.shared.drives());
        let (start, padded_end) = (offset - offset % BLOCK, padded(end));
        plan.blocks = start..padded_end.min(layout.size());
        plan.sums = smallvec![0; ((padded_end - start) / BLOCK) as usize];
        if !shared.registry.read_sums(layout, start / BLOCK, &mut plan.sums, may_block)? {
            return Ok(None);
        }
        for run in layout.runs(plan.blocks.clone()) {
            let constituent = match may_block {
                true => Some(drives.open_file(run.drive, name, OpenMode::ReadOnly).map_err(lost)?),
                false => drives.file_if_open(run.drive, name),
            };
            let Some(constituent) = constituent else { return Ok(None) };
            plan.requests.push((constituent, run));
        }
        let is_aligned =
            plan.requests.iter().all(|(it, _)| is_congruent(offset, address, it.read_alignment()));
        let whole = padded(offset)..end - end % BLOCK;
        plan.direct = if is_aligned && !whole.is_empty() { whole } else { padded_end..padded_end };
        let bounce_bytes = (plan.direct.start - start) + (padded_end - plan.direct.end);
        if bounce_bytes > 0 {
            plan.bounce = Some(shared.services.scratch(bounce_bytes as usize)?);
        }
        Ok(Some(plan))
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
        let (file, blocks) = (self.file.clone(), self.blocks.clone());
        let (zones, requests) = self.zones(into);
        let mut zones = zones.into_iter().filter(|zone| !zone.is_empty());
        let mut parts: SmallVec<[Parts<'a>; 1]> = requests.iter().map(|_| Parts::new()).collect();
        if let [only] = &mut parts[..] {
            only.extend(zones);
        } else if let Some(striped) = file.striped() {
            let mut zone: &mut [u8] = &mut [];
            for (place, chunk) in striped.layout.chunks(blocks) {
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

    /// Once every request has succeeded: verifies the blocks, and completes `into`, which is the
    /// memory that the plan was made for.
    pub(super) fn finish(mut self, into: &mut [u8]) -> Result<usize> {
        let (wanted, blocks) = (self.wanted.clone(), self.blocks.clone());
        if let Body::Small { bytes, .. } = &self.file.0.body {
            into[..self.bytes()].copy_from_slice(&bytes[within(&wanted, 0)]);
        }
        let sums = std::mem::take(&mut self.sums);
        let (zones, _) = self.zones(into);
        let read = zones.iter().flat_map(|zone| zone.chunks(BLOCK_BYTES));
        let starts = blocks.clone().step_by(BLOCK_BYTES);
        let damaged = starts.zip(read).zip(sums).find(|&((start, block), sum)| {
            checksum(&block[..BLOCK_BYTES.min((blocks.end - start) as usize)]) != sum
        });
        if let Some(((start, _), _)) = damaged {
            return Err(self.damage(start));
        }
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
        let place = self.file.locate(offset, 1).next().and_then(|block| {
            let (file, _) = self.requests.iter().find(|(_, run)| run.drive == block.drive)?;
            Some(format!("at offset {} of {}", block.file_offset, file.path().display()))
        });
        let place = place.unwrap_or_default();
        error!(Corrupt, "the block {place}, byte {offset} of its file, fails its checksum")
    }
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
