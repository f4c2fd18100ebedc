//! Looking inside a store, and getting its data out. `docs/command.md` is the manual.
//!
//! One `walk` goes through a snapshot of everything, and gives it to a receiver: the new store of
//! a backup or salvage (`restore`), plain files (`export`), or nothing but a `check`. An `import`
//! feeds the same new store from plain files.
//!
//! Invariants:
//! 1. A walk writes nothing to its store, promotes nothing, and leaves its cache as it is.
//! 2. A copy keeps the ids of partitions and Spaces, Seids, frontiers, PSpaces and the site identity.
//! 3. A copy or an export that did not finish cannot be taken for one that did.
//! 4. Only a salvage leaves anything out, and it lists all that it does.
//! 5. A name reaches a path only through `escape::file_name`.

mod check;
mod content;
mod copy;
mod escape;
mod export;
mod import;
mod manifest;
mod observer;
mod restore;
mod summary;
mod walk;

pub use check::check;
pub use copy::{Location, backup, salvage};
pub use escape::shown;
pub use export::export;
pub use import::import;
pub use observer::{Damage, Observer, Place, Totals};
pub use summary::{PartitionSummary, SpaceSummary, Summary, TierSummary};
