//! The one way to the file system, over three back ends: io_uring, blocking and simulated.
//!
//! An [`Io`] opens a [`Directory`], which opens a [`File`]. A file moves one range at a time, a
//! [`Batch`] moves many at once and waits for them, and a [`Queue`] does not wait.
//!
//! Invariants:
//! 1. A write's offset, length and memory are multiples of [`BLOCK_BYTES`], and a read's of
//!    [`File::read_alignment`]. Every back end refuses anything else, buffered or not.
//! 2. A transfer is whole or an error. Short transfers, `EINTR` and `EAGAIN` end in this layer.
//! 3. When a blocking call returns, the kernel has finished with all of its memory.
//! 4. Once a sync of a [`File`] or a [`Directory`] has failed, every later sync of it fails.
//! 5. Nothing is durable until it is synced, a file's name included: that takes [`Directory::sync`].
//!
//! Every lock here is a leaf. The layer has no thread-local state.

mod backend;
mod batch;
mod directory;
mod file;
mod fork;
mod queue;
mod raw;
mod request;
mod ring;
mod simulated;
mod system;
#[cfg(test)]
pub(crate) mod tests;

pub use backend::{BackendChoice, BackendKind, Io};
pub use batch::Batch;
pub use directory::{Directory, DirectoryLock, LockMode, OpenMode};
pub use file::File;
pub use fork::Process;
pub(crate) use queue::{Backlog, cancelled};
pub use queue::{Completion, Queue, Task, Ticket};
pub use simulated::{Fault, Operation, OperationKind, SimulatedDisk, Traffic};

/// The unit of every write. It suits any device, so a store can move between them.
pub const BLOCK_BYTES: usize = 4096;

/// The unit that a device writes whole, and the smallest that it reads.
pub const SECTOR_BYTES: usize = 512;
