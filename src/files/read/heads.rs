//! In a store with a cold tier: the start of each recently read file, kept in memory.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use super::{Body, Open, ReadPlan, Resident};
use crate::Result;
use crate::io::BLOCK_BYTES;

/// By generation. The hand of a clock goes round them, and evicts those not read since it last passed.
#[derive(Default)]
pub struct Heads {
    heads: BTreeMap<u64, (Arc<Resident>, bool)>,
    hand: u64,
    bytes: usize,
}

impl Heads {
    fn find(&mut self, generation: u64) -> Option<Arc<Resident>> {
        let (head, was_read) = self.heads.get_mut(&generation)?;
        *was_read = true;
        Some(head.clone())
    }

    fn insert(&mut self, generation: u64, head: Arc<Resident>, budget_bytes: usize) {
        self.remove(generation);
        while self.bytes + head.bytes.len() > budget_bytes && !self.heads.is_empty() {
            match self.heads.range_mut((Excluded(self.hand), Unbounded)).next() {
                None => self.hand = 0,
                Some((&passed, (_, was_read))) => {
                    self.hand = passed;
                    if !std::mem::take(was_read) {
                        self.remove(passed);
                    }
                }
            }
        }
        self.bytes += head.bytes.len();
        self.heads.insert(generation, (head, false));
    }

    pub fn remove(&mut self, generation: u64) {
        self.bytes -= self.heads.remove(&generation).map_or(0, |(head, _)| head.bytes.len());
    }
}

impl Open {
    /// How much of the file's start is served from memory.
    pub(super) fn head_bytes(&self) -> u64 {
        match &self.body {
            Body::Small(_) => self.info.size,
            Body::Striped(_) if self.shared.has_cold_tier() && !self.spares_cache => {
                let most = self.shared.options.head_bytes.min(self.shared.memory_share(32) as u64);
                self.info.size.min(most - most % BLOCK_BYTES as u64)
            }
            Body::Striped(_) => 0,
        }
    }

    pub(super) fn head_if_resident(&self) -> Option<Arc<Resident>> {
        match &self.body {
            Body::Small(bytes) => Some(bytes.clone()),
            Body::Striped(_) => self.shared.heads.lock().find(self.info.generation),
        }
    }

    pub(super) fn load_head(self: &Arc<Self>) -> Result<Arc<Resident>> {
        let mut plan = ReadPlan::buffered(self, 0, self.head_bytes() as usize)?;
        let mut batch = self.shared.drives().io().batch();
        plan.add_to(&mut batch, &mut []);
        batch.run()?;
        plan.verify(&mut [])?;
        let head = Resident::copy(&self.shared, plan.buffered_bytes())?;
        let budget_bytes = self.shared.memory_share(8);
        self.shared.heads.lock().insert(self.info.generation, head.clone(), budget_bytes);
        Ok(head)
    }
}
