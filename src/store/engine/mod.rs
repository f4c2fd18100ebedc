//! The store's I/O and policy, around its [`State`]: reading, committing, flushing, checkpointing,
//! cleaning, moving between tiers and recovering.
//!
//! Any thread may do any of the work. Background threads only do it sooner, so a committer that gets
//! ahead of them takes a step itself, and a store with no threads runs the same code.
//!
//! Lock order: `maintenance`, `write_through`, `claiming`, `state`, `heat`. No I/O is done under `state`.

mod check;
mod checkpoint;
mod cleaner;
mod commit;
mod debt;
mod fetch;
mod flush;
mod forgiveness;
mod maintenance;
mod memory;
mod neighbours;
mod open;
mod pages;
mod pieces;
mod race;
mod replay;
mod room;
mod rounds;
mod stats;
mod tiers;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use crossbeam_utils::sync::Unparker;
use parking_lot::{Mutex, MutexGuard};

pub use check::{CheckReport, Damage};
pub use fetch::{Found, Sight};
pub use memory::{Charge, Scratch};
pub use pieces::verified;
pub use room::Promise;
pub use stats::Stats;
pub use tiers::{Placement, TierStats};

use super::cache::Directory;
use super::heat::SharedHeat;
use super::index::LeafHints;
use super::key::Key;
use super::limits::Limits;
use super::log::{Seed, Stream};
use super::options::{Level, StoreOptions};
use super::state::State;
use crate::error::{ensure, error};
use crate::pool::Pool;
use crate::sut::Sut;
use crate::{Error, ErrorKind, Result};

pub struct Engine {
    state: Mutex<State>,
    waiting: flush::Waiting,
    cache_directory: Directory,
    leaf_hints: LeafHints,
    maintenance: Mutex<maintenance::Maintenance>,
    /// Held while segments are claimed. It keeps the count of syncs at the last claim.
    claiming: Mutex<u64>,
    /// Only with a cold tier.
    heat: Option<SharedHeat>,
    write_through: Mutex<Stream>,
    pub sut: Arc<Sut>,
    pub pool: Pool,
    pub limits: Limits,
    pub options: StoreOptions,
    seed: Seed,
    charged_bytes: AtomicUsize,
    pub next_chunk: AtomicU64,
    pub next_number: AtomicU64,
    /// Flushes are small, so the log's next segments should have been written before.
    wants_zeroed: AtomicBool,
    race: race::Race,
    /// A hint that saves taking the lock. What decides is the state's `failure`.
    has_failed: AtomicBool,
    wakers: Wakers,
    forgiven: forgiveness::Forgiven,
    /// Has the layers above give back disk that they no longer need.
    pub ask_above_for_room: std::sync::OnceLock<Box<dyn Fn() + Send + Sync>>,
}

/// The background threads' bells. Without threads nobody hears them.
pub struct Wakers {
    pub log: Unparker,
    pub maintenance: Unparker,
}

/// The store's lock. A panic under it poisons the store, so half a change is never read or written.
pub struct Locked<'a>(MutexGuard<'a, State>);

impl Deref for Locked<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

impl DerefMut for Locked<'_> {
    fn deref_mut(&mut self) -> &mut State {
        &mut self.0
    }
}

impl Drop for Locked<'_> {
    #[inline]
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.poison();
        }
    }
}

impl Locked<'_> {
    #[cold]
    fn poison(&mut self) {
        self.is_poisoned = true;
        self.failure.get_or_insert_with(|| error!(Failed, "the library met a bug of its own"));
    }

    /// Refuses if an earlier failure has stopped writes.
    #[inline]
    pub fn check_sound(&self) -> Result<()> {
        self.failure.as_ref().map_or(Ok(()), |cause| {
            Err(cause.caused(ErrorKind::Failed, "the store has stopped and must be reopened"))
        })
    }

    #[inline]
    pub fn check_readable(&self) -> Result<()> {
        if self.is_poisoned { self.check_sound() } else { Ok(()) }
    }
}

impl Engine {
    #[inline]
    pub fn lock(&self) -> Locked<'_> {
        let mut state = Locked(self.state.try_lock().unwrap_or_else(|| self.await_lock()));
        // The table syncs as it grows and shrinks, in calls whose errors need not come this way.
        if let Some(cause) = self.sut.failure() {
            state.failure.get_or_insert_with(|| cause.clone());
        }
        state
    }

    /// The lock is held for less time than it takes to sleep and wake, or to get a yielded core back.
    #[cold]
    fn await_lock(&self) -> MutexGuard<'_, State> {
        const SPINS: usize = 400;
        let attempts = std::iter::repeat_with(|| {
            std::hint::spin_loop();
            self.state.try_lock()
        });
        attempts.take(SPINS).flatten().next().unwrap_or_else(|| self.state.lock())
    }

    /// Has the processor start on the lines that a change to `key` will need under the lock.
    #[inline]
    pub fn expect_change(&self, key: Key) {
        self.cache_directory.expect(key);
        self.leaf_hints.expect(key);
    }

    #[inline]
    pub fn is_read_only(&self) -> bool {
        self.sut.drives().is_read_only()
    }

    #[inline]
    pub fn check_writable(&self) -> Result<()> {
        ensure!(!self.is_read_only(), Invalid, "the store was opened read-only");
        Ok(())
    }

    /// Refuses if an earlier failure has stopped writes.
    #[inline]
    pub fn check_sound(&self) -> Result<()> {
        let may_have_failed = self.has_failed.load(Relaxed) || self.sut.failure().is_some();
        if may_have_failed { self.lock().check_sound() } else { Ok(()) }
    }

    /// Stops reads and writes, after a panic.
    pub fn poison(&self) {
        self.lock().poison();
        self.has_failed.store(true, Relaxed);
    }

    /// Stops all writes, for a reason that retrying could only hide.
    pub fn fail(&self, cause: &Error) {
        self.lock().failure.get_or_insert_with(|| cause.clone());
        if !self.has_failed.swap(true, Relaxed) {
            self.say(Level::Warning, || format!("writes have stopped: {cause}"));
        }
    }

    /// Passes on the result of a write, and stops all writes if it failed for more than lack of room.
    fn latch<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|error| {
            if !matches!(error.kind(), ErrorKind::NoSpace | ErrorKind::NoMemory) {
                self.fail(error);
            }
        })
    }

    /// Writes a line to the host's log.
    pub fn say(&self, level: Level, text: impl FnOnce() -> String) {
        if let Some(listener) = &self.options.listener {
            listener.message(level, &text());
        }
    }

    /// Tells the host of a failure that no caller is waiting for.
    pub fn report(&self, error: &Error) {
        if let Some(listener) = &self.options.listener {
            listener.background_error(error);
        }
    }
}
