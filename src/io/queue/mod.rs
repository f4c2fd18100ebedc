//! Asynchronous I/O: submit tasks, and collect them when they have completed.

mod backlog;
mod event;
mod ring;
mod slots;
mod task;
mod workers;

use std::os::fd::BorrowedFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use self::backlog::Backlog;
use self::event::Event;
use self::ring::QueueRing;
use self::slots::Slots;
pub(crate) use self::slots::cancelled;
use self::task::Step;
pub use self::task::Task;
use self::workers::Workers;
use super::backend::Engine;
use super::{Io, Process};
use crate::error::ensure;
use crate::pool::Buffer;
use crate::{Error, Result};

/// The greatest depth of a queue.
const MAX_QUEUE_DEPTH: usize = 32_768;

/// The fewest and most requests that a ring takes at once. A task may have several.
const RING_ENTRIES: (usize, usize) = (128, 4096);

/// A task that has ended. Nothing touches its memory any more.
pub struct Completion<T> {
    /// What it was submitted with.
    pub tag: T,
    /// The bytes that its steps moved, or the first failure among them.
    pub result: Result<usize>,
    /// The task's buffer.
    pub buffer: Option<Buffer>,
    /// Whether [`Queue::cancel`] stopped a step. The result is then an error.
    pub cancelled: bool,
}

/// Names a submitted task, to cancel it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket {
    slot: usize,
    serial: u64,
}

/// Tasks in flight, each with a tag of type `T`. They complete in any order.
///
/// It serves one thread at a time, and may move between threads, even away from one that then
/// exits. Dropping it abandons what has not started, and waits for the rest.
pub struct Queue<T> {
    // These two are dropped first, and wait while `slots` still holds the buffers.
    ring: Option<QueueRing>,
    workers: Option<Workers>,
    slots: Slots<T>,
    event: Arc<Event>,
    /// Whether the caller has the eventfd. Until then, keeping it right is wasted system calls.
    is_watched: bool,
    is_simulated: bool,
    depth: usize,
    process: Process,
}

impl Io {
    /// A queue that holds up to `depth` tasks. It uses threads if it cannot have a ring.
    pub fn queue<T>(&self, depth: usize) -> Result<Queue<T>> {
        self.process().check()?;
        ensure!(depth > 0, Invalid, "a queue's depth cannot be 0");
        ensure!(depth <= MAX_QUEUE_DEPTH, Limit, "a queue's depth is at most {MAX_QUEUE_DEPTH}");
        let event = Event::new().map_err(|cause| Error::from_io("make an eventfd", &cause))?;
        let entries = depth.clamp(RING_ENTRIES.0, RING_ENTRIES.1) as u32;
        let ring = match self.engine() {
            Engine::Uring(rings) => {
                rings.permit().and_then(|permit| QueueRing::new(entries, permit).ok())
            }
            _ => None,
        };
        Ok(Queue {
            ring,
            workers: None,
            slots: Slots::new(),
            event: Arc::new(event),
            is_watched: false,
            is_simulated: matches!(self.engine(), Engine::Simulated),
            depth,
            process: self.process(),
        })
    }
}

impl<T> Queue<T> {
    /// The number of tasks that have been submitted and not yet collected.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether every task has been collected.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it holds as many tasks as its depth.
    pub fn is_full(&self) -> bool {
        self.len() >= self.depth
    }

    /// Takes a task: `Busy`, and the task is dropped, if the queue [is full](Self::is_full). Any
    /// fault in the task itself comes in its completion.
    ///
    /// It may wait to share a system call, but no longer than the next [`flush`](Self::flush) or
    /// [`collect`](Self::collect).
    pub fn submit(&mut self, task: Task, tag: T) -> Result<Ticket> {
        self.process.check()?;
        ensure!(!self.is_full(), Busy, "the queue already holds {} requests", self.depth);
        let (buffer, steps) = task.into_steps();
        // One more step stands for submission itself, so that an empty task completes too.
        let ticket =
            self.slots.start(tag, buffer, 1 + steps.as_ref().map_or(0, |steps| steps.len()));
        let started =
            steps.map(|steps| steps.into_iter().for_each(|it| self.start(ticket.slot, it)));
        self.slots.finish_step(ticket.slot, started.map(|()| 0));
        // A completion that was waiting already has been announced.
        if !self.slots.is_running(ticket) && self.slots.completed.len() == 1 {
            self.announce();
        }
        Ok(ticket)
    }

    fn start(&mut self, slot: usize, mut step: Step) {
        if let Step::Io(request) = &mut step
            && let Some(result) = request.begin()
        {
            return self.slots.finish_step(slot, result);
        }
        match (&mut self.ring, step) {
            (Some(ring), Step::Io(request)) => ring.add(slot, request),
            (_, step) => {
                let workers = self.workers.get_or_insert_with(|| Workers::new(self.event.clone()));
                workers.add(slot, step, !self.is_simulated);
            }
        }
    }

    /// Starts what has been submitted, without waiting.
    pub fn flush(&mut self) -> Result<()> {
        self.process.check()?;
        self.enter_ring(0, None)
    }

    /// Starts what has been submitted, and appends up to `most` completions to `completions`.
    ///
    /// It waits until there are `least` of them (or all that the queue holds, if that is fewer),
    /// or until `timeout` has passed. With a `least` of 0 it never waits.
    pub fn collect(
        &mut self,
        completions: &mut Vec<Completion<T>>,
        least: usize,
        most: usize,
        timeout: Option<Duration>,
    ) -> Result<()> {
        self.process.check()?;
        let least = least.min(most).min(self.len());
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        loop {
            self.reap();
            let wanted = least.saturating_sub(self.slots.completed.len());
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if wanted == 0 || left == Some(Duration::ZERO) {
                break;
            }
            if self.has_busy_workers() {
                self.enter_ring(0, None)?;
                self.event.wait(self.ring.as_ref().map(QueueRing::descriptor), left);
            } else {
                self.enter_ring(wanted, left)?;
            }
        }
        self.enter_ring(0, None)?;
        let count = most.min(self.slots.completed.len());
        completions.extend(self.slots.completed.drain(..count));
        self.announce();
        Ok(())
    }

    /// Waits for one completion. Returns `None` if the queue is empty.
    pub fn next_completion(&mut self) -> Result<Option<Completion<T>>> {
        let mut completions = Vec::with_capacity(1);
        self.collect(&mut completions, 1, 1, None)?;
        Ok(completions.pop())
    }

    /// Stops those steps of a task that have not started, and says whether there were any.
    /// Either way the task completes, and its memory is in use until it does.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        if !self.process.is_current() || !self.slots.is_running(ticket) {
            return false;
        }
        let withdrawn = self.ring.as_mut().map_or(0, |ring| ring.withdraw(ticket.slot))
            + self.workers.as_mut().map_or(0, |workers| workers.withdraw(ticket.slot));
        (0..withdrawn).for_each(|_| self.slots.cancel_step(ticket.slot));
        self.announce();
        withdrawn > 0
    }

    /// An eventfd for `epoll`. After a [`flush`](Self::flush) it is readable whenever
    /// [`collect`](Self::collect) has work to do, and `collect` resets it.
    pub fn event_descriptor(&mut self) -> Result<BorrowedFd<'_>> {
        self.process.check()?;
        if !self.is_watched {
            if let Some(ring) = &self.ring {
                ring.signal_completions_on(self.event.descriptor())
                    .map_err(|cause| Error::from_io("give io_uring an eventfd", &cause))?;
            }
            self.is_watched = true;
            // Completions from before now signalled nothing.
            if !self.is_empty() {
                self.event.signal();
            }
        }
        Ok(self.event.descriptor())
    }

    fn has_busy_workers(&self) -> bool {
        self.workers.as_ref().is_some_and(|workers| !workers.is_idle())
    }

    fn enter_ring(&mut self, wanted: usize, timeout: Option<Duration>) -> Result<()> {
        let Some(ring) = &mut self.ring else { return Ok(()) };
        ring.enter(wanted, timeout).map_err(|cause| Error::from_io("enter io_uring", &cause))
    }

    /// The event is cleared first, so that a completion which this misses leaves it set.
    fn reap(&mut self) {
        if self.is_watched || self.has_busy_workers() {
            self.event.clear();
        }
        if let Some(ring) = &mut self.ring {
            ring.reap(|slot, result| self.slots.finish_step(slot, result));
        }
        if let Some(workers) = self.workers.as_mut().filter(|workers| !workers.is_idle()) {
            workers.run_here();
            workers.reap(|slot, result| self.slots.finish_step(slot, result));
        }
    }

    fn announce(&self) {
        if self.is_watched && !self.slots.completed.is_empty() {
            self.event.signal();
        }
    }
}

impl<T> Drop for Queue<T> {
    fn drop(&mut self) {
        // A forked child shares the parent's ring, and has none of its threads.
        if !self.process.is_current() {
            let slots = std::mem::replace(&mut self.slots, Slots::new());
            std::mem::forget((self.ring.take(), self.workers.take(), slots));
        }
    }
}
