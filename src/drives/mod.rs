//! A store's directories, one for each drive: their identity, lock, descriptors and capacity.
//!
//! Invariants:
//! 1. An open [`Drives`] has every drive of one store, each once, none stale, numbered as at creation.
//! 2. Each directory is locked: shared when read-only, and then nothing is ever written.
//! 3. All drives share a token at every instant, so a crash never makes one look stale.
//! 4. A file with unsynced writes is synced before the descriptor budget closes it.
//! 5. The only file that this layer writes is `bedplate.drive`.
//!
//! Lock order: tokens, then a drive's names, then the table of descriptors.

mod capacity;
mod descriptors;
mod identity;
mod open;
mod options;
mod set;
mod stripe;
mod survey;
#[cfg(test)]
mod tests;
mod tokens;

pub use capacity::CapacityLedger;
pub use identity::IDENTITY_FILE;
pub use open::DRIVE_BYTES;
pub use options::{Access, Content, DriveOptions};
pub use set::{DriveId, Drives, Tier};
pub use stripe::{Extent, Stripe};
