//! The hosts' asynchronous queue: reads of files and objects, prefetches, opens, and waits for
//! durability.
//!
//! ```text
//! submit       each kind of request, as a host makes it
//! schedule     the queue: what starts when, and what is collected
//! work         what a request asks for, and how each kind starts and ends
//! durability   waits for commits, which share one sync
//! destination  the memory that a host lends to a read
//! ```
//!
//! A request whose bytes are in memory completes at once. One whose place on disk is known becomes a
//! transfer. Any other is the ordinary blocking call, made on one of the queue's threads.
//!
//! Invariants:
//! 1. Neither submitting nor collecting waits for a drive, except as long as the collector asks to.
//! 2. A request that is accepted completes exactly once, and then nothing touches its memory.
//! 3. A request holds its own file or snapshot, so it does not depend on the handle that it came from.
//! 4. A request that waits its turn waits for one that is running, whose completion starts it.
//!
//! The layer has no lock that is held across a call.

mod destination;
mod durability;
mod schedule;
mod submit;
mod work;

pub use destination::Destination;
pub use schedule::{Completion, MAX_DEPTH, Queue};
pub use work::Outcome;
