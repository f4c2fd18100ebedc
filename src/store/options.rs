//! What a host chooses when it opens a store.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::drives::Access;
use crate::error::ensure;
use crate::{Error, Result};

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The store is working as it should.
    Info,
    /// The store works, but slower or with less to spare than it could.
    Warning,
}

/// Hears what a store has to say. It is called from any thread, and must not call the store.
pub trait Listener: Send + Sync {
    /// A line for the host's log.
    fn message(&self, level: Level, text: &str);
    /// A failure in work that no caller was waiting for.
    fn background_error(&self, error: &Error);
}

/// How objects move between the tiers. Each may differ from one open to the next.
#[derive(Clone, Copy, Debug)]
pub struct TierOptions {
    /// The Seids in a bucket: a power of two up to 256.
    pub bucket_seids: u64,
    /// Demotion starts when live objects fill this much of the hot capacity that files leave.
    pub hot_percent: u64,
    /// A larger object goes straight to the cold tier. 64 KiB or more.
    pub write_through_bytes: u64,
    /// How much is gathered before it is promoted. A 32nd of the memory ceiling at most is used.
    pub promotion_bytes: u64,
    /// Also promotes, demotes and writes through at random, to test a host or the store.
    pub stress: bool,
}

impl Default for TierOptions {
    fn default() -> Self {
        Self {
            bucket_seids: 64,
            hot_percent: 85,
            write_through_bytes: 512 << 10,
            promotion_bytes: 2 << 20,
            stress: false,
        }
    }
}

impl TierOptions {
    pub(super) fn check(&self) -> Result<()> {
        let Self { bucket_seids, hot_percent, write_through_bytes, .. } = *self;
        ensure!(
            bucket_seids.is_power_of_two() && bucket_seids <= 256,
            Invalid,
            "bucket_seids is {bucket_seids}, not a power of two up to 256"
        );
        ensure!(
            (10..=95).contains(&hot_percent),
            Invalid,
            "hot_percent is {hot_percent}, not from 10 to 95"
        );
        ensure!(
            write_through_bytes >= 64 << 10,
            Invalid,
            "write_through_bytes is {write_through_bytes}, below the least that works, 65536"
        );
        Ok(())
    }
}

/// The settings of a store. Only `dirs` has no useful default.
#[derive(Clone)]
pub struct StoreOptions {
    /// One directory for each drive, in any order.
    pub dirs: Vec<PathBuf>,
    /// Whether to write, and whether to make the store if it is not there.
    pub access: Access,
    /// The ceiling on all the store's memory.
    pub memory_bytes: u64,
    /// The ceiling on what it occupies in `dirs`, all together.
    pub capacity_bytes: Option<u64>,
    /// One directory for each drive of the cold tier, which needs `capacity_bytes`.
    pub cold_dirs: Vec<PathBuf>,
    /// Whether `cold_dirs` may become the cold tier of a store that has none, which is for good.
    pub adds_cold_tier: bool,
    /// The ceiling on what it occupies in `cold_dirs`, all together.
    pub cold_capacity_bytes: Option<u64>,
    /// How objects move between the tiers.
    pub tiers: TierOptions,
    /// The unit of allocation and cleaning. Used only when the store is made. Zero, the default, is
    /// 1 MiB, or down to 256 KiB for a hot tier of under 512 MiB.
    pub segment_bytes: u32,
    /// The longest that a lazy commit stays in memory alone.
    pub flush_interval: Duration,
    /// Without threads, the host calls [`Store::maintain`](super::Store::maintain).
    pub background_threads: bool,
    /// The most files to keep open. By default, a share of the process's limit.
    pub descriptor_budget: Option<usize>,
    /// Where messages and background errors go.
    pub listener: Option<Arc<dyn Listener>>,
    /// Shrinks every internal limit, so that a small test meets spills, eviction and checkpoints.
    pub cramped: bool,
    /// With `ReadOnly`, for checks and salvage alone: the log ends at its first damage, and a damaged
    /// index page counts as empty. [`Store::forgiven`](super::Store::forgiven) lists both.
    pub forgives_damage: bool,
}

impl Default for StoreOptions {
    fn default() -> Self {
        Self {
            dirs: Vec::new(),
            access: Access::ReadWrite,
            memory_bytes: 1 << 30,
            capacity_bytes: None,
            cold_dirs: Vec::new(),
            adds_cold_tier: false,
            cold_capacity_bytes: None,
            tiers: TierOptions::default(),
            segment_bytes: 0,
            flush_interval: Duration::from_secs(1),
            background_threads: true,
            descriptor_budget: None,
            listener: None,
            cramped: false,
            forgives_damage: false,
        }
    }
}
