//! A queue's own ring. Any thread may drive it, one at a time.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::Duration;

use io_uring::IoUring;
use io_uring::types::{SubmitArgs, Timespec};

use super::Backlog;
use crate::Result;
use crate::io::request::Request;
use crate::io::ring::{
    BROKEN_RING_PAUSE, RingPermit, SUBMIT_GROUP, is_passing, outcome, was_dropped,
};

struct Flight {
    slot: usize,
    request: Request<'static>,
    has_been_dropped: bool,
}

pub(super) struct QueueRing {
    ring: IoUring,
    /// By the `user_data` of their entries.
    flights: Vec<Option<Flight>>,
    vacant: Vec<usize>,
    /// Flights that wait to be given to the kernel.
    backlog: Backlog<usize>,
    /// Flights that are in the submission queue or the kernel.
    pushed: usize,
    capacity: usize,
    _permit: RingPermit,
}

impl QueueRing {
    pub fn new(entries: u32, permit: RingPermit) -> io::Result<Self> {
        // No `COOP_TASKRUN` or `DEFER_TASKRUN`: a waiter must not depend on what the submitter does.
        let ring = IoUring::new(entries)?;
        let capacity = ring.params().sq_entries() as usize;
        let (flights, vacant, backlog) = Default::default();
        Ok(Self { ring, flights, vacant, backlog, pushed: 0, capacity, _permit: permit })
    }

    pub fn descriptor(&self) -> BorrowedFd<'_> {
        // SAFETY: the ring owns the descriptor, and the result borrows the ring.
        unsafe { BorrowedFd::borrow_raw(self.ring.as_raw_fd()) }
    }

    pub fn signal_completions_on(&self, event: BorrowedFd<'_>) -> io::Result<()> {
        self.ring.submitter().register_eventfd(event.as_raw_fd())
    }

    pub fn add(&mut self, slot: usize, request: Request<'static>) {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.flights.push(None);
            self.flights.len() - 1
        });
        self.flights[index] = Some(Flight { slot, request, has_been_dropped: false });
        self.backlog.push_back(slot, index);
        if self.backlog.len() >= SUBMIT_GROUP {
            // A failure here comes again, and is reported, at the next flush or collection.
            let _ = self.enter(0, None);
        }
    }

    /// Drops a task's requests that the kernel does not have, and returns how many.
    pub fn withdraw(&mut self, slot: usize) -> usize {
        let withdrawn = self.backlog.withdraw(slot);
        withdrawn.iter().for_each(|&index| self.flights[index] = None);
        self.vacant.extend(&withdrawn);
        withdrawn.len()
    }

    /// Submits what there is room for, and waits for up to `wanted` completions. It may return early.
    pub fn enter(&mut self, wanted: usize, timeout: Option<Duration>) -> io::Result<()> {
        loop {
            let unsubmitted = self.push_backlog();
            let result = match (wanted.min(self.pushed), timeout) {
                (0, _) if unsubmitted == 0 => return Ok(()),
                (wanted @ 1.., Some(timeout)) => {
                    let timeout = Timespec::from(timeout);
                    let arguments = SubmitArgs::new().timespec(&timeout);
                    self.ring.submitter().submit_with_args(wanted, &arguments)
                }
                (wanted, _) => self.ring.submit_and_wait(wanted),
            };
            match result {
                Err(cause) if !is_passing(&cause) => return Err(cause),
                // After a partial submit, no event would ever come for the rest.
                _ if !self.ring.submission().is_empty() => std::thread::yield_now(),
                _ => return Ok(()),
            }
        }
    }

    /// Returns how many entries the kernel has yet to take.
    fn push_backlog(&mut self) -> usize {
        let mut submissions = self.ring.submission();
        while self.pushed < self.capacity {
            let Some((slot, index)) = self.backlog.pop_front() else { break };
            let Some(flight) = &mut self.flights[index] else { continue };
            let entry = flight.request.ring_entry().user_data(index as u64);
            // SAFETY: the flight keeps its file, and its task keeps its memory, until the
            // completion is reaped. `drop` waits for that.
            if unsafe { submissions.push(&entry) }.is_err() {
                self.backlog.push_front(slot, index);
                break;
            }
            self.pushed += 1;
        }
        submissions.len()
    }

    pub fn reap(&mut self, mut finish: impl FnMut(usize, Result<usize>)) {
        for completion in self.ring.completion() {
            self.pushed -= 1;
            let index = completion.user_data() as usize;
            let Some(flight) = &mut self.flights[index] else { continue };
            let result = if !was_dropped(completion.result()) {
                flight.request.absorb(outcome(completion.result()))
            } else if std::mem::replace(&mut flight.has_been_dropped, true) {
                Some(flight.request.finish_here())
            } else {
                None
            };
            match result {
                Some(result) => {
                    finish(flight.slot, result);
                    self.flights[index] = None;
                    self.vacant.push(index);
                }
                None => self.backlog.push_front(flight.slot, index),
            }
        }
    }
}

impl Drop for QueueRing {
    /// Closing a ring does not stop its transfers, so their memory must be kept until they end.
    fn drop(&mut self) {
        while self.pushed > self.ring.submission().len() {
            if self.ring.submit_and_wait(1).is_err_and(|cause| !is_passing(&cause)) {
                std::thread::sleep(BROKEN_RING_PAUSE);
            }
            self.pushed -= self.ring.completion().count();
        }
    }
}
