//! The queues that keep a stream's drives busy, and the shares of memory that transfers get.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::service::Shared;
use crate::io::{BLOCK_BYTES, Queue};

const LEAST_DEPTH: usize = 8;
const MAX_DEPTH: usize = 256;

/// Readers and writers each have their own allowance of pipelines, so neither starves the other.
#[derive(Clone, Copy)]
pub enum Direction {
    Read = 0,
    Write = 1,
}

/// There are few, as each holds descriptors and memory. A stream without one moves a piece at a time.
pub struct Pipeline<T> {
    pub queue: Queue<T>,
    /// How many pieces to keep in flight.
    pub depth: usize,
    count: Arc<AtomicUsize>,
}

impl<T> Drop for Pipeline<T> {
    fn drop(&mut self) {
        self.count.fetch_sub(1, Relaxed);
    }
}

impl Shared {
    /// The memory ceiling's share of `1 / parts`, in whole blocks.
    pub fn memory_share(&self, parts: u64) -> usize {
        (self.services.options().memory_bytes / parts) as usize / BLOCK_BYTES * BLOCK_BYTES
    }

    /// What a stream moves in one task.
    pub fn piece_bytes(&self) -> usize {
        match self.services.options().cramped {
            true => 5 * BLOCK_BYTES,
            false => self.memory_share(64).min(1 << 20),
        }
    }

    /// The most that one blocking read puts in memory of its own at a time.
    pub fn bounce_bytes(&self) -> usize {
        self.memory_share(32).min(8 * self.piece_bytes())
    }

    /// A pipeline deep enough for two rows of `row_bytes`, unless too many exist.
    pub fn pipeline<T>(&self, direction: Direction, row_bytes: u64) -> Option<Pipeline<T>> {
        let (drives, piece_bytes) = (self.drives(), self.piece_bytes());
        let pieces = self.memory_share(8) / piece_bytes;
        let wanted = (row_bytes.saturating_mul(2) / piece_bytes as u64) as usize;
        let depth = wanted.clamp(LEAST_DEPTH, MAX_DEPTH).min(pieces);
        let descriptors = drives.all_drive_ids().count() + 2;
        let most = (drives.descriptor_budget() / 4 / descriptors).clamp(1, pieces / depth);
        let count = self.pipelines[direction as usize].clone();
        count.fetch_update(Relaxed, Relaxed, |now| (now < most).then_some(now + 1)).ok()?;
        let queue = drives.io().queue(depth).inspect_err(|_| _ = count.fetch_sub(1, Relaxed));
        queue.ok().map(|queue| Pipeline { queue, depth, count })
    }
}
