//! Work that no caller waits for, and the three threads that do it unless the host does.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_utils::sync::{Parker, Unparker};
use parking_lot::Mutex;

use super::services::Services;
use crate::store::engine::Wakers;
use crate::{Error, ErrorKind, Result};

/// Commits that a layer above has acknowledged and still holds in memory.
pub trait Deferred: Send + Sync {
    /// Commits, lazily and in the deferred lane, all that was acknowledged before the call.
    fn flush(&self) -> Result<()>;
}

/// Background work of a layer above.
pub trait Chore: Send + Sync {
    /// Does a short piece of work, and says how soon to come back. It also runs once in each flush
    /// interval, and after [`Services::wake_chores`].
    fn run(&self) -> Result<Option<Duration>>;

    /// Gives back what disk it can, to a caller that has found none. That caller may hold any
    /// lane, so this must not commit.
    fn make_room(&self) -> Result<()> {
        Ok(())
    }
}

/// The flush interval's clock, and the chores.
pub(super) struct Schedule {
    pub chores: Mutex<Vec<Weak<dyn Chore>>>,
    pub waker: Unparker,
    next_sync: Mutex<Instant>,
}

/// What each thread sleeps on.
#[derive(Default)]
pub(super) struct Beds {
    log: Parker,
    maintenance: Parker,
    schedule: Parker,
}

impl Beds {
    pub fn wakers(&self) -> Wakers {
        Wakers {
            log: self.log.unparker().clone(),
            maintenance: self.maintenance.unparker().clone(),
        }
    }

    pub fn schedule(&self) -> Schedule {
        let waker = self.schedule.unparker().clone();
        Schedule { chores: Mutex::default(), waker, next_sync: Mutex::new(Instant::now()) }
    }
}

impl Services {
    /// Early enough that the flush itself fits in the interval.
    fn sync_period(&self) -> Duration {
        self.engine().options.flush_interval.min(Duration::from_secs(1 << 30)) * 3 / 4
    }

    /// Whether the flush interval calls for a sync: for a chore that can stop short.
    pub fn sync_is_due(&self) -> bool {
        Instant::now() >= *self.schedule().next_sync.lock()
    }

    /// Syncs if the flush interval calls for it: for a chore that cannot keep its work short.
    pub fn sync_if_due(&self) -> Result<()> {
        let (mut next_sync, now) = (self.schedule().next_sync.lock(), Instant::now());
        if now < *next_sync {
            return Ok(());
        }
        *next_sync = now + self.sync_period();
        drop(next_sync);
        self.sync()
    }

    fn chores(&self) -> Vec<Arc<dyn Chore>> {
        let mut chores = self.schedule().chores.lock();
        chores.retain(|chore| chore.strong_count() > 0);
        chores.iter().filter_map(Weak::upgrade).collect()
    }

    pub(super) fn ask_chores_for_room(&self) {
        let failures = self.chores().into_iter().filter_map(|chore| chore.make_room().err());
        failures.for_each(|error| self.report(&error));
    }

    /// Syncs if it is time, and runs each chore once. Returns how soon to come back.
    pub(super) fn run_schedule(&self) -> Result<Duration> {
        let (now, synced) = (Instant::now(), self.sync_if_due());
        let mut next = *self.schedule().next_sync.lock();
        for chore in self.chores() {
            match chore.run() {
                Ok(wait) => {
                    next =
                        wait.and_then(|wait| now.checked_add(wait)).map_or(next, |at| at.min(next))
                }
                Err(error) => self.report(&error),
            }
        }
        synced.map(|()| next.saturating_duration_since(Instant::now()))
    }
}

#[derive(Default)]
pub(super) struct Threads {
    stopping: Arc<AtomicBool>,
    running: Vec<(Unparker, JoinHandle<()>)>,
}

impl Threads {
    pub fn start(services: &Services, beds: Beds) -> Result<Self> {
        let mut threads = Self::default();
        threads.spawn("bpl-log", services, beds.log, |services| {
            services.engine().write_sealed().map(|()| services.sync_period())
        })?;
        threads.spawn("bpl-clean", services, beds.maintenance, |services| {
            let has_more = services.engine().maintain()?;
            Ok(if has_more {
                Duration::ZERO
            } else {
                services.sync_period().min(Duration::from_secs(1))
            })
        })?;
        threads.spawn("bpl-flush", services, beds.schedule, Services::run_schedule)?;
        Ok(threads)
    }

    /// `work` says how long to sleep before it is called again, unless the thread is woken.
    fn spawn(
        &mut self,
        name: &str,
        services: &Services,
        bed: Parker,
        work: fn(&Services) -> Result<Duration>,
    ) -> Result<()> {
        let (services, stopping, waker) =
            (services.clone(), self.stopping.clone(), bed.unparker().clone());
        let run = move || {
            while !stopping.load(Acquire) {
                let Ok(result) = catch_unwind(AssertUnwindSafe(|| work(&services))) else {
                    return services.poison();
                };
                bed.park_timeout(result.unwrap_or_else(|error| {
                    // The failure that stopped the store has been reported already.
                    if error.kind() != ErrorKind::Failed {
                        services.report(&error);
                    }
                    services.sync_period()
                }));
            }
        };
        let thread = std::thread::Builder::new().name(name.into()).spawn(run);
        self.running
            .push((waker, thread.map_err(|cause| Error::from_io("start a thread", &cause))?));
        Ok(())
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.stopping.store(true, Release);
        for (waker, thread) in self.running.drain(..) {
            waker.unpark();
            // Its panics are caught, and have poisoned the store.
            drop(thread.join());
        }
    }
}
