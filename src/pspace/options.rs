//! What a host chooses when it opens a PSpace, and the bounds that follow from the memory ceiling.

use std::time::Duration;

use crate::store::Services;

/// The settings of a PSpace.
#[derive(Clone, Copy, Debug, Default)]
pub struct PSpaceOptions {
    /// The memory of unflushed commits that starts a flush. At twice this, commits wait for one.
    /// By default a thirty-second of the store's ceiling, and at most an eighth.
    pub dirty_bytes: Option<u64>,
    /// The longest that a lazy commit stays in memory alone, where the store's interval is too long.
    pub flush_interval: Option<Duration>,
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub dirty_bytes: usize,
    pub flush_interval: Option<Duration>,
    /// For one transaction, and for the unflushed commits of all the store's PSpaces together.
    pub held_bytes: usize,
    /// The largest block that several objects share.
    pub block_bytes: usize,
}

impl Limits {
    pub fn new(services: &Services, options: PSpaceOptions) -> Self {
        let store = services.options();
        let wanted = options.dirty_bytes.unwrap_or(store.memory_bytes / 32);
        let dirty_bytes = wanted.min(store.memory_bytes / 8) as usize;
        Self {
            dirty_bytes,
            flush_interval: options.flush_interval.filter(|&ours| ours < store.flush_interval),
            held_bytes: (store.memory_bytes / 4) as usize,
            block_bytes: 1 << (dirty_bytes / 8).clamp(4 << 10, 1 << 20).ilog2(),
        }
    }
}
