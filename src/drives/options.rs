//! What to open, and how.

use std::fmt;
use std::path::PathBuf;

use super::Tier;

/// What the opener may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// Read, alongside other readers.
    ReadOnly,
    /// Read and write, alone.
    #[default]
    ReadWrite,
    /// As `ReadWrite`, and make the store, and any missing directory, if there is none.
    Create,
}

/// Whose format is on the drives. Neither opens the other's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Content {
    /// A store.
    #[default]
    Store,
    /// A host's own segments.
    Sut,
}

impl fmt::Display for Content {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Store => "store",
            Self::Sut => "segment table",
        })
    }
}

/// The arguments of [`Drives::open`](super::Drives::open).
#[derive(Clone, Debug, Default)]
pub struct DriveOptions {
    /// One directory for each hot drive. Their order matters only at creation.
    pub hot: Vec<PathBuf>,
    /// The same for the cold tier.
    pub cold: Vec<PathBuf>,
    /// Whether a writable open may add `cold`, making any missing directory, to a store that has none.
    pub adds_cold_tier: bool,
    /// What the opener may do.
    pub access: Access,
    /// Whose format is on the drives.
    pub content: Content,
    /// The ceiling on what the hot drives hold together.
    pub hot_capacity_bytes: Option<u64>,
    /// The same for the cold drives.
    pub cold_capacity_bytes: Option<u64>,
    /// How many files to keep open. The default is a quarter of `RLIMIT_NOFILE`.
    pub descriptor_budget: Option<usize>,
}

impl DriveOptions {
    pub(super) fn paths(&self, tier: Tier) -> &[PathBuf] {
        match tier {
            Tier::Hot => &self.hot,
            Tier::Cold => &self.cold,
        }
    }
}
