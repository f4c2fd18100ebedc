//! A sparse file's bytes, cheap to copy, and the changes that can be made to them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::io::{BLOCK_BYTES, SECTOR_BYTES};

pub(super) type Block = [u8; BLOCK_BYTES];

pub(super) const BLOCK: u64 = BLOCK_BYTES as u64;

/// Blocks are shared between copies in groups, so a copy and a later write are both cheap.
const GROUP_BLOCKS: u64 = 128;

/// One step that a file takes. A crash keeps or loses each by itself.
#[derive(Clone)]
pub(super) enum Change {
    /// The sectors of one block whose bits are set in `sectors`.
    Write {
        block: u64,
        bytes: Arc<Block>,
        sectors: u8,
    },
    GrowTo(u64),
    Truncate(u64),
    Allocate(Range<u64>),
    Punch(Range<u64>),
}

#[derive(Clone, Default)]
pub(super) struct Content {
    pub size: u64,
    groups: BTreeMap<u64, Arc<BTreeMap<u64, Arc<Block>>>>,
    /// The blocks that take space, as disjoint runs from start to end.
    runs: BTreeMap<u64, u64>,
    allocated_blocks: u64,
}

impl Content {
    pub fn allocated_bytes(&self) -> u64 {
        self.allocated_blocks * BLOCK
    }

    /// The space that writing or reserving `range` would add.
    pub fn unallocated_bytes(&self, range: &Range<u64>) -> u64 {
        let blocks = covering(range);
        let overlap = |(start, end): (u64, u64)| end.min(blocks.end) - start.max(blocks.start);
        (blocks.end - blocks.start - self.runs_within(&blocks).map(overlap).sum::<u64>()) * BLOCK
    }

    pub fn block(&self, block: u64) -> Option<&Block> {
        self.groups.get(&(block / GROUP_BLOCKS))?.get(&block).map(|bytes| &**bytes)
    }

    /// The offsets of the sectors that are not all zero.
    pub fn used_sectors(&self) -> impl Iterator<Item = u64> {
        self.groups.values().flat_map(|group| group.iter()).flat_map(|(block, bytes)| {
            let sectors = (block * BLOCK..).step_by(SECTOR_BYTES).zip(bytes.chunks(SECTOR_BYTES));
            sectors.filter(|(_, sector)| **sector != [0; SECTOR_BYTES]).map(|(offset, _)| offset)
        })
    }

    /// Returns the bytes read, which are fewer only at the end of the file.
    pub fn read(&self, offset: u64, buffer: &mut [u8]) -> usize {
        let total = self.size.saturating_sub(offset).min(buffer.len() as u64) as usize;
        let mut done = 0;
        while done < total {
            let position = offset + done as u64;
            let within = (position % BLOCK) as usize;
            let piece = &mut buffer[done..total.min(done + BLOCK_BYTES - within)];
            match self.block(position / BLOCK) {
                Some(bytes) => piece.copy_from_slice(&bytes[within..within + piece.len()]),
                None => piece.fill(0),
            }
            done += piece.len();
        }
        total
    }

    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Write { block, bytes, sectors } => self.write(*block, bytes, *sectors),
            Change::GrowTo(size) => self.size = self.size.max(*size),
            Change::Truncate(size) => {
                self.zero(&(self.size.min(*size)..u64::MAX - (BLOCK - 1)));
                self.size = *size;
            }
            Change::Allocate(range) => self.allocate(covering(range)),
            Change::Punch(range) => self.zero(range),
        }
    }

    /// Edits a block in place, if it has ever been written.
    pub fn edit(&mut self, block: u64, edit: impl FnOnce(&mut Block)) {
        let group = self.groups.get_mut(&(block / GROUP_BLOCKS));
        if let Some(bytes) = group.and_then(|group| Arc::make_mut(group).get_mut(&block)) {
            edit(Arc::make_mut(bytes));
        }
    }

    /// Forgets bytes past the size, which a crash can leave when it loses the growth.
    pub fn trim(&mut self) {
        self.apply(&Change::Truncate(self.size));
    }

    fn write(&mut self, block: u64, bytes: &Arc<Block>, sectors: u8) {
        let mut merged = Arc::clone(bytes);
        for sector in (0..8).filter(|sector| sectors & (1 << sector) == 0) {
            let range = sector * SECTOR_BYTES..(sector + 1) * SECTOR_BYTES;
            let old = self.block(block).unwrap_or(&[0; BLOCK_BYTES]);
            Arc::make_mut(&mut merged)[range.clone()].copy_from_slice(&old[range]);
        }
        let group = Arc::make_mut(self.groups.entry(block / GROUP_BLOCKS).or_default());
        if group.insert(block, merged).is_none() {
            self.allocate(block..block + 1);
        }
    }

    fn zero(&mut self, range: &Range<u64>) {
        for block in [range.start / BLOCK, range.end / BLOCK] {
            let within = |position: u64| position.saturating_sub(block * BLOCK).min(BLOCK) as usize;
            self.edit(block, |bytes| bytes[within(range.start)..within(range.end)].fill(0));
        }
        let whole = range.start.div_ceil(BLOCK)..range.end / BLOCK;
        if whole.is_empty() {
            return;
        }
        let mut emptied = Vec::new();
        let groups = whole.start / GROUP_BLOCKS..=(whole.end - 1) / GROUP_BLOCKS;
        for (&index, group) in self.groups.range_mut(groups) {
            Arc::make_mut(group).retain(|block, _| !whole.contains(block));
            emptied.extend(group.is_empty().then_some(index));
        }
        for index in emptied {
            self.groups.remove(&index);
        }
        self.release(&whole);
    }

    fn runs_within(&self, blocks: &Range<u64>) -> impl Iterator<Item = (u64, u64)> {
        let first = blocks.start;
        let before_end = self.runs.range(..blocks.end).rev();
        before_end.map(|(&start, &end)| (start, end)).take_while(move |&(_, end)| end > first)
    }

    fn release(&mut self, blocks: &Range<u64>) {
        for (start, end) in self.runs_within(blocks).collect::<Vec<_>>() {
            self.runs.remove(&start);
            self.allocated_blocks -= end.min(blocks.end) - start.max(blocks.start);
            if start < blocks.start {
                self.runs.insert(start, blocks.start);
            }
            if end > blocks.end {
                self.runs.insert(blocks.end, end);
            }
        }
    }

    fn allocate(&mut self, blocks: Range<u64>) {
        self.release(&blocks);
        self.allocated_blocks += blocks.end - blocks.start;
        let end = self.runs.remove(&blocks.end).unwrap_or(blocks.end);
        match self.runs.range_mut(..blocks.start).next_back() {
            Some((_, before_end)) if *before_end == blocks.start => *before_end = end,
            _ => _ = self.runs.insert(blocks.start, end),
        }
    }
}

fn covering(range: &Range<u64>) -> Range<u64> {
    range.start / BLOCK..range.end.div_ceil(BLOCK)
}
