//! What the store writes in its segments. The log is the data: nothing is written twice to commit.
//!
//! - `tail` appends commits in memory, and `scan` finds them again after a crash.
//! - `stream` writes what is never replayed: index pages, copies, and chunks that are written through.

mod frame;
mod packet;
mod scan;
mod stream;
mod tail;

pub use frame::{Frame, Seed, StoredFrame};
pub use packet::{INLINE_BYTES, Inline, Kind, Packet};
pub use scan::Scan;
pub use stream::Stream;
pub use tail::{Cursor, Mark, Tail};

/// The stream of the log itself. The cleaner's streams follow it, by the age of what they hold.
pub const LOG_STREAM: u8 = 0;
pub const CLEANER_STREAMS: usize = 3;
pub const INDEX_STREAM: u8 = CLEANER_STREAMS as u8 + 1;
