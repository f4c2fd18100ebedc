//! The root: the table's top and the client's record, in two divisions that are written in turn.

use std::sync::Arc;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::disk::{Disk, Durability, TrackedFile};
use super::section::{Position, Section};
use super::{BLOCK_BYTES, MAX_SEGMENTS, check_segment_bytes};
use crate::checksum::checksum;
use crate::drives::Tier;
use crate::error::{ensure, error};
use crate::{Error, ErrorKind, Result};

/// The longest record that a checkpoint takes from its client.
pub const MAX_ROOT_RECORD_BYTES: usize = 4096;
/// The size of each division's file: the header, the record, and each tier's top section.
pub const DIVISION_BYTES: usize = 4 * BLOCK_BYTES;

const MAGIC: [u8; 8] = *b"BPL-ROOT";
const FORMAT: u32 = 1;
/// No store counts so far, and one that starts below it cannot wrap.
const COUNTER_LIMIT: u64 = 1 << 63;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    format: u32,
    image_bytes: u32,
    store: [u8; 16],
    sequence: u64,
    generation: u64,
    clock: u64,
    next_incarnation: u64,
    segment_bytes: u32,
    record_bytes: u32,
    segments: [u32; 2],
    doubt_from: [u32; 2],
    top_bytes: [u32; 2],
}

#[derive(Clone)]
pub struct TierRoot {
    pub segments: u32,
    pub doubt_from: u32,
    pub top: Section,
}

/// What a checkpoint records.
#[derive(Clone)]
pub struct RootState {
    pub generation: u64,
    pub clock: u64,
    pub next_incarnation: u64,
    pub segment_bytes: u32,
    pub record: Vec<u8>,
    pub tiers: [TierRoot; 2],
}

impl RootState {
    fn is_possible(&self) -> bool {
        let is_possible = |TierRoot { segments, top, .. }: &TierRoot| {
            *segments <= MAX_SEGMENTS
                && top.is_possible(Position::top(*segments), *segments, self.segment_bytes)
        };
        self.generation.max(self.clock).max(self.next_incarnation) < COUNTER_LIMIT
            && self.record.len() <= MAX_ROOT_RECORD_BYTES
            && check_segment_bytes(self.segment_bytes.into()).is_ok()
            && self.tiers.iter().all(is_possible)
    }
}

pub struct Root {
    disk: Arc<Disk>,
    divisions: [Option<Arc<TrackedFile>>; 2],
    /// None until the first checkpoint.
    state: Option<RootState>,
    /// Counts the images written, since an amendment keeps its generation.
    sequence: u64,
    /// The division that may not hold `state`. The other does.
    lagging: Option<usize>,
    pub completed_creation: bool,
}

impl Root {
    /// Reads the newer sound division, or prepares both for a new store.
    pub fn open(disk: &Arc<Disk>) -> Result<Self> {
        let is_new = disk.drives.is_new();
        let mut root = Self {
            disk: disk.clone(),
            divisions: [
                disk.open_copy(Tier::Hot, "root", 0)?,
                disk.open_copy(Tier::Hot, "root", 1)?,
            ],
            state: None,
            sequence: 0,
            lagging: None,
            completed_creation: !is_new,
        };
        if !is_new {
            root.read_newer()?;
        }
        if !disk.is_read_only() {
            for copy in 0..2 {
                match root.prepare(copy, is_new) {
                    Err(error) if error.kind() == ErrorKind::NoSpace && !is_new => {}
                    prepared => prepared?,
                }
            }
        }
        Ok(root)
    }

    fn read_newer(&mut self) -> Result<()> {
        let (newer, (sequence, state)) = match [self.read(0), self.read(1)] {
            [Err(first), Err(second)] => {
                return Err(error!(
                    Corrupt,
                    "neither copy of the root is sound: {first}; {second}"
                ));
            }
            [Ok(first), Ok(second)] if second.0 > first.0 => (1, second),
            [Ok(first), _] => (0, first),
            [_, Ok(second)] => (1, second),
        };
        (self.sequence, self.state, self.lagging) = (sequence, Some(state), Some(1 - newer));
        Ok(())
    }

    /// Backs a division, and makes stable whatever a killed process left in it.
    fn prepare(&mut self, copy: usize, is_new: bool) -> Result<()> {
        let file = self.division(copy)?;
        if is_new {
            file.truncate(0)?;
        }
        file.back(0..DIVISION_BYTES as u64)?;
        self.disk.sync_backing(&[&file])
    }

    fn division(&mut self, copy: usize) -> Result<Arc<TrackedFile>> {
        match &self.divisions[copy] {
            Some(file) => Ok(file.clone()),
            None => {
                let file = self.disk.create_copy(Tier::Hot, "root", copy)?;
                Ok(self.divisions[copy].insert(file).clone())
            }
        }
    }

    /// A division's sequence number and contents.
    fn read(&self, copy: usize) -> Result<(u64, RootState)> {
        let file = self.divisions[copy].as_ref();
        let file = file.ok_or_else(|| error!(Corrupt, "root.{copy} is missing"))?;
        let mut image = self.disk.pool.get_zeroed(DIVISION_BYTES)?;
        file.file.read_up_to(0, &mut image)?;
        let place = format!("offset 0 of {}", file.file.path().display());
        let (header, state) =
            decode(&image).ok_or_else(|| error!(Corrupt, "{place} is damaged"))?;
        let format = header.format;
        ensure!(format == FORMAT, Corrupt, "{place} has format {format}, and not {FORMAT}");
        let ours = header.store == self.disk.drives.store_id();
        ensure!(ours, Corrupt, "{place} belongs to another store");
        let is_possible = header.sequence < COUNTER_LIMIT && state.is_possible();
        ensure!(is_possible, Corrupt, "{place} holds impossible values");
        Ok((header.sequence, state))
    }

    /// What is wrong with each division that cannot be read now.
    pub fn damage(&self) -> impl Iterator<Item = Error> {
        (0..2).filter_map(|copy| self.read(copy).err())
    }

    pub fn state(&self) -> Option<&RootState> {
        self.state.as_ref()
    }

    pub fn is_agreed(&self) -> bool {
        self.lagging.is_none()
    }

    /// Writes `state` to one division and then the other. If it returns `NoSpace` the old state
    /// stands. If it succeeds the new one is durable, though one division may [lag](Self::agree).
    pub fn replace(&mut self, state: RootState) -> Result<()> {
        let first = *self.lagging.get_or_insert(0);
        self.write(first, self.sequence + 1, &state)?;
        (self.sequence, self.state) = (self.sequence + 1, Some(state));
        self.lagging = Some(1 - first);
        match self.agree() {
            Err(error) if error.kind() == ErrorKind::NoSpace => Ok(()),
            agreed => agreed,
        }
    }

    /// Brings a division that lags up to date.
    pub fn agree(&mut self) -> Result<()> {
        if let (Some(copy), Some(state)) =
            (self.lagging, self.lagging.and_then(|_| self.state.clone()))
        {
            self.write(copy, self.sequence, &state)?;
        }
        self.lagging = None;
        Ok(())
    }

    /// Writes the last checkpoint, if there is one, to both divisions again with a change.
    pub fn amend(&mut self, change: impl FnOnce(&mut RootState)) -> Result<()> {
        if let Some(mut state) = self.state.clone() {
            change(&mut state);
            self.replace(state)?;
        }
        self.agree()
    }

    fn write(&mut self, copy: usize, sequence: u64, state: &RootState) -> Result<()> {
        self.disk.check_writable()?;
        let tops = state.tiers.each_ref().map(|tier| tier.top.prefix());
        let used_bytes = size_of::<Header>() + state.record.len() + tops[0].len() + tops[1].len();
        let image_bytes = (used_bytes + size_of::<u32>()).next_multiple_of(BLOCK_BYTES);
        let header = Header {
            magic: MAGIC,
            format: FORMAT,
            image_bytes: image_bytes as u32,
            store: self.disk.drives.store_id(),
            sequence,
            generation: state.generation,
            clock: state.clock,
            next_incarnation: state.next_incarnation,
            segment_bytes: state.segment_bytes,
            record_bytes: state.record.len() as u32,
            segments: state.tiers.each_ref().map(|tier| tier.segments),
            doubt_from: state.tiers.each_ref().map(|tier| tier.doubt_from),
            top_bytes: tops.map(|top| top.len() as u32),
        };
        let written = (|| {
            let mut image = self.disk.pool.get_zeroed(image_bytes)?;
            image[..used_bytes]
                .copy_from_slice(&[header.as_bytes(), &state.record, tops[0], tops[1]].concat());
            // Last, so that a write that stops short never leaves a sound image.
            let (body, trailer) = image.split_at_mut(image_bytes - size_of::<u32>());
            trailer.copy_from_slice(&checksum(body).to_le_bytes());
            let file = self.division(copy)?;
            self.disk.write_table(&[(&file, 0, &image)], Durability::Stable)
        })();
        written.map_err(|cause| match cause.kind() {
            ErrorKind::NoSpace => cause,
            _ => self.disk.fail_in_doubt(&cause),
        })
    }
}

fn decode(division: &[u8]) -> Option<(Header, RootState)> {
    let (header, _) = Header::read_from_prefix(division).ok()?;
    let (body, trailer) = division.get(..header.image_bytes as usize)?.split_last_chunk()?;
    if header.magic != MAGIC || checksum(body) != u32::from_le_bytes(*trailer) {
        return None;
    }
    let mut rest = body.get(size_of::<Header>()..)?;
    let record = rest.split_off(..header.record_bytes as usize)?.to_vec();
    let mut tier = |tier: usize| {
        let top = Section::from_prefix(rest.split_off(..header.top_bytes[tier] as usize)?)?;
        Some(TierRoot { segments: header.segments[tier], doubt_from: header.doubt_from[tier], top })
    };
    let tiers = [tier(0)?, tier(1)?];
    let Header { generation, clock, next_incarnation, segment_bytes, .. } = header;
    Some((header, RootState { generation, clock, next_incarnation, segment_bytes, record, tiers }))
}
