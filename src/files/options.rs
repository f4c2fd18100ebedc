//! What a host chooses for all its files, and for one.

use crate::Result;
use crate::drives::Stripe;
use crate::error::ensure;
use crate::io::BLOCK_BYTES;

const MAX_SMALL_FILE_BYTES: u64 = 1 << 20;
const MAX_STRIPE_BYTES: u64 = 1 << 40;

/// The settings of a store's files. They govern new files: each file records its own geometry.
#[derive(Clone, Copy, Debug)]
pub struct FilesOptions {
    /// The stripe unit on the hot drives.
    pub stripe_bytes: u64,
    /// The stripe unit on the cold drives.
    pub cold_stripe_bytes: u64,
    /// A file of up to this size lives in the log.
    pub small_file_bytes: u64,
    /// With a cold tier: how much of a file's start is kept in memory once it has been read.
    pub head_bytes: u64,
    /// With a cold tier: the most of a file's start that goes to the hot drives.
    pub prefix_bytes: u64,
}

impl Default for FilesOptions {
    fn default() -> Self {
        Self {
            stripe_bytes: 64 << 10,
            cold_stripe_bytes: 1 << 20,
            small_file_bytes: 32 << 10,
            head_bytes: 256 << 10,
            prefix_bytes: 32 << 20,
        }
    }
}

impl FilesOptions {
    /// Refuses settings that cannot work. Call it before a store is made for them.
    pub fn check(&self) -> Result<()> {
        for unit in [self.stripe_bytes, self.cold_stripe_bytes] {
            Stripe::new(unit, 1, 0)?;
            ensure!(unit <= MAX_STRIPE_BYTES, Invalid, "a stripe unit of {unit} is over 1 TiB");
        }
        let small = self.small_file_bytes;
        ensure!(small <= MAX_SMALL_FILE_BYTES, Invalid, "small_file_bytes is {small}, over 1 MiB");
        Ok(())
    }
}

/// Which drives a file goes to, in a store that has a cold tier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// A prefix on the hot drives, and the rest on the cold ones.
    #[default]
    Split,
    /// As much on the hot drives as they have room for.
    Hot,
    /// All of it on the cold drives.
    Cold,
}

/// Hints for one file. A wrong one costs only speed.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileOptions {
    /// The size that it is expected to reach, or 0.
    pub expected_bytes: u64,
    /// Its drives.
    pub placement: Placement,
}

/// The whole blocks that `bytes` take.
pub(super) fn padded(bytes: u64) -> u64 {
    bytes.next_multiple_of(BLOCK_BYTES as u64)
}
