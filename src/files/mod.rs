//! Immutable files, named by key: small ones in the log, the rest striped over the drives.
//!
//! ```text
//! service    opening, closing and background work
//! catalog    keys, in the file's own partition: publish, delete, rename, link, list
//! recognise  files among the entries of a scan of names
//! write      writers, and the constituent files that they fill
//! read       open files, read plans, read-ahead
//! retire     generations that no key names any more; sweep: those that a crash left
//! registry   each generation's layout and checksums, in the system partition
//! layout     where each byte lies
//! ```
//!
//! Invariants:
//! 1. Data and directories are synced, then the generation is registered, then a key names it. One
//!    log holds both commits, so a key never survives without its generation.
//! 2. A generation is unlinked only when the commit that retired it is durable, no snapshot sees it
//!    and no open file has it. It leaves the registry after that.
//! 3. A generation's number is leased durably before a file bears it, and is never used again.
//! 4. The registry asks for a sweep from before the first change until a clean close.
//! 5. No byte is handed out before its block has matched its checksum.
//! 6. Background work writes only the system partition, so a host's writer never meets it.
//!
//! Lock order: a partition's writer, the lease, the system partition's writer, `hurrying`, the
//! census, `unlinking`, the table of holds, then the store's own locks. A file's read-ahead comes
//! before the list of streams, and both before the table of holds. `upkeep` is held around all
//! background work, so making room for a commit never takes it.

mod catalog;
mod layout;
mod name_syncs;
mod options;
mod pipeline;
mod read;
mod recognise;
mod registry;
mod retire;
mod service;
mod sweep;
#[cfg(test)]
mod tests;
mod write;

pub use catalog::{FileInfo, check_key_bytes};
pub use layout::Run;
pub use options::{FileOptions, FilesOptions, Placement};
pub use read::{File, PendingRead, ReadPlan, ReadRequest};
pub use recognise::{Listed, SmallFile};
pub use service::Files;
pub use write::FileWriter;
