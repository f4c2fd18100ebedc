//! What a lane's writer has done that is not in the index yet. Holding it is holding the lane.

use rustc_hash::FxHashMap;

use crate::store::batch::Batch;
use crate::store::engine::{Charge, Scratch};
use crate::store::key::{Key, Space};
use crate::store::records::SpaceRecord;

/// The most Space records that are kept at hand.
pub const KNOWN_SPACES: usize = 1024;

pub struct Own {
    pub batch: Batch,
    /// For the batch's memory, which is kept for the lane's next transaction.
    pub charge: Charge,
    /// Records of the lane's Spaces, and whether each has changed since it was last in a batch.
    /// Only this lane writes them, so they stay right from one transaction to the next.
    pub spaces: FxHashMap<Space, (SpaceRecord, bool)>,
    pub changed_spaces: Vec<Space>,
    /// An object too large for a piece, which the host is filling in place.
    pub filling: Option<(Key, Scratch)>,
}

impl Own {
    pub fn new(charge: Charge) -> Self {
        let (batch, spaces) = Default::default();
        Self { batch, charge, spaces, changed_spaces: Vec::new(), filling: None }
    }

    #[inline]
    pub fn has_changes(&self) -> bool {
        !self.batch.is_empty() || self.filling.is_some()
    }

    pub fn change_space(&mut self, space: Space, record: SpaceRecord) {
        if !self.spaces.insert(space, (record, true)).is_some_and(|(_, changed)| changed) {
            self.changed_spaces.push(space);
        }
    }
}
