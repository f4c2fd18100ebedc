//! Writing the log. One thread at a time writes all that is waiting, so commits share a sync.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Engine, Locked};
use crate::store::log::{Frame, Mark};
use crate::{ErrorKind, Result};

impl Engine {
    /// Returns once the commit numbered `sequence` is durable.
    pub fn make_durable(&self, sequence: u64) -> Result<()> {
        self.flush_until(|durable| durable.sequence >= sequence)
    }

    /// Returns once everything in the log so far is durable.
    pub fn sync(&self) -> Result<()> {
        let end = self.lock().log.end();
        self.flush_until(|durable| durable.position >= end)
    }

    fn flush_until(&self, is_enough: impl Fn(Mark) -> bool) -> Result<()> {
        let mut state = self.lock();
        while !is_enough(state.log.durable) {
            state.check_sound()?;
            if !state.flushing {
                return self.write_log(state, true);
            }
            self.flushed.wait(&mut state.0);
        }
        Ok(())
    }

    /// Writes the frames that are full, or waits for the thread that is doing so. No sync.
    pub fn write_sealed(&self) -> Result<()> {
        let mut state = self.lock();
        state.check_sound()?;
        if state.flushing {
            self.flushed.wait(&mut state.0);
        } else if state.log.unwritten_bytes() > 0 {
            return self.write_log(state, false);
        } else {
            state.log_is_blocked = false;
        }
        Ok(())
    }

    fn write_log(&self, mut state: Locked<'_>, durable: bool) -> Result<()> {
        let mark =
            durable.then(|| Mark { position: state.log.seal().position, sequence: state.sequence });
        let frames: SmallVec<[Arc<Frame>; 2]> = state.log.sealed().cloned().collect();
        state.flushing = true;
        drop(state);

        let turn = Turn(self);
        let writes: SmallVec<[_; 2]> = frames.iter().map(|frame| frame.blocks()).collect();
        let result =
            if writes.is_empty() { self.sut.sync() } else { self.sut.write(&writes, durable) };
        let result = self.latch(result);
        std::mem::forget(turn);

        let mut state = self.lock();
        state.flushing = false;
        state.log_is_blocked = matches!(&result, Err(error) if error.kind() == ErrorKind::NoSpace);
        if result.is_ok() {
            state.log.written(frames.len());
            state.log.durable = mark.unwrap_or(state.log.durable);
            state.counters.log_bytes +=
                writes.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>();
            state.counters.syncs += u64::from(durable);
            if state.log.unwritten_bytes() > 0 {
                self.wakers.log.unpark();
            }
        }
        drop(state);
        self.flushed.notify_all();
        result
    }
}

/// Dropped only by a panic in the middle of a write, which must not leave the others waiting.
struct Turn<'a>(&'a Engine);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.poison();
        self.0.flushed.notify_all();
    }
}
