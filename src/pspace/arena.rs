//! Blocks from the store's pool, filled from the front and given back all at once.

use crate::Result;
use crate::pool::{Buffer, Pool};

const FIRST_BLOCK_BYTES: usize = 4 << 10;

/// Where some bytes start.
#[derive(Clone, Copy, Default)]
pub struct Place {
    block: u32,
    offset: u32,
}

impl Place {
    /// The same bytes, once their arena has been adopted after `blocks` others.
    pub fn shifted(self, blocks: u32) -> Self {
        Self { block: self.block + blocks, ..self }
    }
}

#[derive(Default)]
pub struct Arena {
    blocks: Vec<Buffer>,
    /// What is left at the end of the last block.
    room: usize,
    memory_bytes: usize,
}

impl Arena {
    pub fn memory_bytes(&self) -> usize {
        self.memory_bytes
    }

    #[inline]
    pub fn has_room(&self, len: usize) -> bool {
        len <= self.room && !self.blocks.is_empty()
    }

    /// The size of the block that `len` more bytes need. Blocks double, up to `largest`.
    pub fn next_block_bytes(&self, len: usize, largest: usize) -> usize {
        match len {
            _ if self.has_room(len) => 0,
            _ if len > largest / 2 => len,
            _ => self.memory_bytes.max(len).next_power_of_two().clamp(FIRST_BLOCK_BYTES, largest),
        }
    }

    pub fn add_block(&mut self, pool: &Pool, bytes: usize) -> Result<()> {
        let block = pool.get(bytes)?;
        self.memory_bytes += block.capacity();
        self.room = bytes;
        self.blocks.push(block);
        Ok(())
    }

    /// Takes `len` bytes, for which it has room.
    #[inline]
    pub fn take(&mut self, len: usize) -> Place {
        let block = self.blocks.len() - 1;
        let offset = self.blocks[block].len() - self.room;
        self.room = self.room.checked_sub(len).expect("room was reserved");
        Place { block: block as u32, offset: offset as u32 }
    }

    #[inline]
    pub fn bytes(&self, place: Place, len: usize) -> &[u8] {
        &self.blocks[place.block as usize][place.offset as usize..][..len]
    }

    #[inline]
    pub fn bytes_mut(&mut self, place: Place, len: usize) -> &mut [u8] {
        &mut self.blocks[place.block as usize][place.offset as usize..][..len]
    }

    /// Takes over another arena's blocks, and returns how many come before them.
    pub fn adopt(&mut self, mut other: Self) -> u32 {
        let before = self.blocks.len() as u32;
        self.blocks.append(&mut other.blocks);
        self.room = other.room;
        self.memory_bytes += other.memory_bytes;
        before
    }

    /// Forgets all bytes, and keeps the last block.
    #[inline]
    pub fn clear(&mut self) {
        if self.blocks.len() > 1 {
            self.blocks.drain(..self.blocks.len() - 1);
            self.memory_bytes = self.blocks[0].capacity();
        }
        self.room = self.blocks.first().map_or(0, |block| block.len());
    }
}
