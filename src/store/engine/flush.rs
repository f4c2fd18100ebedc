//! Writing the log. One thread at a time writes all that is waiting, so commits share a sync.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

use rustix::thread::futex;
use smallvec::SmallVec;

use super::{Engine, Locked};
use crate::store::log::{Frame, Mark};
use crate::{ErrorKind, Result};

/// How long a sync is held back for the next of the threads that shared the last one.
const PATIENCE: Duration = Duration::from_micros(25);

/// Where threads wait for the one that is writing. All are woken by one call, and those whose
/// commits it covered go on without taking the lock.
#[derive(Default)]
pub struct Waiting {
    /// Counts the writes that have ended.
    turn: AtomicU32,
    sleepers: AtomicU32,
    durable_sequence: AtomicU64,
    /// The threads that have asked for a sync since the last began.
    arrivals: AtomicU32,
    /// How many to expect, if those that the last sync served come straight back.
    expected: AtomicU32,
}

impl Waiting {
    /// Releases the lock, and sleeps until the write in progress ends.
    fn sleep(&self, state: Locked<'_>) {
        let turn = self.turn.load(Relaxed);
        self.sleepers.fetch_add(1, Relaxed);
        drop(state);
        while self.turn.load(Acquire) == turn {
            // It fails if the turn has ended already, or for a signal.
            let _ = futex::wait(&self.turn, futex::Flags::PRIVATE, turn, None);
        }
    }

    /// Ends a write, releases the lock, and wakes everyone.
    fn wake(&self, mut state: Locked<'_>) {
        state.flushing = false;
        self.durable_sequence.store(state.log.durable.sequence, Release);
        self.turn.fetch_add(1, Release);
        let sleepers = self.sleepers.swap(0, Relaxed);
        drop(state);
        if sleepers > 0 {
            futex::wake(&self.turn, futex::Flags::PRIVATE, i32::MAX as u32)
                .expect("the word is ours");
        }
    }

    /// Lets the other committers catch up, for as long as they keep coming. Otherwise the first to
    /// wake would sync alone, and the threads would settle into two groups that take turns.
    fn gather(&self) {
        let (mut seen, mut since) = (0, Instant::now());
        while let arrivals = self.arrivals.load(Relaxed)
            && arrivals < self.expected.load(Relaxed)
        {
            if arrivals > seen {
                (seen, since) = (arrivals, Instant::now());
            } else if since.elapsed() > PATIENCE {
                break;
            }
            std::thread::yield_now();
        }
    }
}

impl Engine {
    /// Returns once the commit numbered `sequence` is durable.
    pub fn make_durable(&self, sequence: u64) -> Result<()> {
        let is_durable = || self.waiting.durable_sequence.load(Acquire) >= sequence;
        if !is_durable() {
            self.waiting.arrivals.fetch_add(1, Relaxed);
            while !is_durable() && !self.flush_or_wait(|durable| durable.sequence >= sequence)? {}
        }
        Ok(())
    }

    /// For a long computation beside durable commits. The kernel ends their writes on a thread that
    /// is tied to one core, and that would wait out our time slice. False if giving way took long, as
    /// it does where others want the core too.
    pub(super) fn yield_to_committers(&self) -> bool {
        if self.waiting.expected.load(Relaxed) == 0 {
            return true;
        }
        let started = Instant::now();
        std::thread::yield_now();
        started.elapsed() < Duration::from_millis(1)
    }

    /// Returns once everything in the log so far is durable.
    pub fn sync(&self) -> Result<()> {
        let end = self.lock().log.end();
        while !self.flush_or_wait(|durable| durable.position >= end)? {}
        Ok(())
    }

    /// False if it only waited for another thread, whose write may not have been enough.
    fn flush_or_wait(&self, is_enough: impl Fn(Mark) -> bool) -> Result<bool> {
        let mut state = self.lock();
        if is_enough(state.log.durable) {
            return Ok(true);
        }
        state.check_sound()?;
        if state.flushing {
            self.waiting.sleep(state);
            return Ok(false);
        }
        state.flushing = true;
        if self.waiting.expected.load(Relaxed) > 1 {
            drop(state);
            self.waiting.gather();
            state = self.lock();
        }
        let served = self.waiting.arrivals.swap(0, Relaxed);
        if served > 0 {
            self.race.restart();
        }
        self.write_log(state, Some(served)).map(|()| true)
    }

    /// Writes the frames that are full, or waits for the thread that is doing so. No sync.
    pub fn write_sealed(&self) -> Result<()> {
        let mut state = self.lock();
        state.check_sound()?;
        if state.flushing {
            self.waiting.sleep(state);
        } else if state.log.unwritten_bytes() > 0 {
            state.flushing = true;
            return self.write_log(state, None);
        } else {
            state.log_is_blocked = false;
        }
        Ok(())
    }

    /// Writes what is sealed. For a sync, `served` is how many committers are waiting for it.
    fn write_log(&self, state: Locked<'_>, served: Option<u32>) -> Result<()> {
        // In this order, so that a panic releases the lock first.
        let turn = Turn(self);
        let mut state = state;
        let mark =
            served.map(|_| Mark { position: state.log.seal().position, sequence: state.sequence });
        let frames: SmallVec<[Arc<Frame>; 2]> = state.log.sealed().cloned().collect();
        let is_sound = state.check_sound();
        drop(state);

        let writes: SmallVec<[_; 2]> = frames.iter().map(|frame| frame.blocks()).collect();
        let result = is_sound.and_then(|()| {
            self.latch(if writes.is_empty() {
                self.sut.sync()
            } else {
                self.sut.write(&writes, mark.is_some())
            })
        });

        let mut state = self.lock();
        state.log_is_blocked = matches!(&result, Err(error) if error.kind() == ErrorKind::NoSpace);
        if result.is_ok() {
            state.log.written(frames.len());
            state.log.durable = mark.unwrap_or(state.log.durable);
            state.counters.log_bytes +=
                writes.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>();
            state.counters.syncs += u64::from(mark.is_some());
            if state.log.unwritten_bytes() > 0 {
                self.wakers.log.unpark();
            }
        }
        if let Some(served) = served {
            self.waiting.expected.store(served + self.waiting.arrivals.load(Relaxed), Relaxed);
        }
        std::mem::forget(turn);
        self.waiting.wake(state);
        result
    }
}

/// Dropped only by a panic in the middle of a write, which must not leave the others waiting.
struct Turn<'a>(&'a Engine);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.poison();
        self.0.waiting.wake(self.0.lock());
    }
}
