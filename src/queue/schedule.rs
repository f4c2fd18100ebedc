//! The queue: what starts when, and what is collected.

use std::collections::BTreeSet;
use std::os::fd::BorrowedFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::durability::Waits;
use super::work::{Outcome, Start, Transfer, Work};
use crate::Result;
use crate::error::ensure;
use crate::files::Files;
use crate::io::{self, Backlog, Task, Ticket, cancelled};
use crate::store::{Charge, Services, Store};

/// The greatest depth of a queue.
pub const MAX_DEPTH: usize = 16_384;

/// A queue's buffers take about this share of the memory ceiling at most, and a blocking call's half
/// of that.
const MEMORY_SHARE: u64 = 16;

/// The most blocking calls at once, which leaves threads for transfers where there is no ring.
const MAX_CALLS: usize = 16;

/// A request that has ended.
pub struct Completion {
    /// What it was submitted with.
    pub tag: u64,
    /// How it ended.
    pub result: Result<Outcome>,
}

/// Requests on one store, which complete in any order.
///
/// It serves one thread at a time, and may move between threads. Dropping it abandons what has not
/// started, and waits for the rest.
pub struct Queue {
    /// Dropped first, and waits while `slots` still holds the memory that the drives are filling.
    tasks: io::Queue<Owner>,
    ended: Vec<io::Completion<Owner>>,
    slots: Vec<Slot>,
    vacant: Vec<usize>,
    /// Slots that wait for memory, and for their turn on a thread.
    short_of_memory: Backlog<()>,
    short_of_threads: Backlog<()>,
    /// The tag and slot of each request. A queue that never cancels does not pay for it.
    by_tag: Option<BTreeSet<(u64, usize)>>,
    waits: Waits,
    buffer_bytes: usize,
    max_buffer_bytes: usize,
    calls: usize,
    max_calls: usize,
    pub(super) files: Files,
    pub(super) services: Services,
    _charge: Charge,
}

/// Whose task it is.
enum Owner {
    Slot(usize),
    Waits,
}

#[derive(Default)]
struct Slot {
    tag: u64,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Vacant,
    Waiting(Work),
    AwaitingCommit(u64),
    Transferring(Ticket, Transfer),
    /// The answer stays empty if the call is cancelled, or panics.
    Calling {
        ticket: Ticket,
        answer: Arc<Mutex<Option<Result<Outcome>>>>,
        buffer_bytes: usize,
    },
    /// A task with no steps stands for it, and so keeps the eventfd readable.
    Done(Result<Outcome>),
}

impl Queue {
    /// A queue that holds up to `depth` requests on `store`, whose files are `files`.
    pub fn new(store: &Store, files: &Files, depth: usize) -> Result<Self> {
        ensure!(depth > 0, Invalid, "a queue's depth cannot be 0");
        ensure!(depth <= MAX_DEPTH, Limit, "a queue's depth is at most {MAX_DEPTH}, not {depth}");
        let services = store.services().clone();
        let (drives, mut charge) = (services.drives(), services.charge());
        // The I/O queue keeps about as much for each task.
        charge.resize(2 * depth * size_of::<Slot>())?;
        // Each call may open a file on every drive.
        let drive_count = drives.all_drive_ids().count();
        Ok(Self {
            tasks: drives.io().queue(depth + 1)?,
            ended: Vec::new(),
            slots: std::iter::repeat_with(Slot::default).take(depth).collect(),
            vacant: (0..depth).rev().collect(),
            short_of_memory: Backlog::default(),
            short_of_threads: Backlog::default(),
            by_tag: None,
            waits: Waits::default(),
            buffer_bytes: 0,
            max_buffer_bytes: (services.options().memory_bytes / MEMORY_SHARE) as usize,
            calls: 0,
            max_calls: (drives.descriptor_budget() / 2 / drive_count).clamp(1, MAX_CALLS),
            files: files.clone(),
            services,
            _charge: charge,
        })
    }

    /// The number of requests that have been submitted and not yet collected.
    pub fn pending(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    /// Gives the drives what has been submitted, without waiting.
    pub fn flush(&mut self) -> Result<()> {
        self.tasks.flush()
    }

    /// Flushes, and gives `deliver` up to `most` completions.
    ///
    /// It waits until it has given `least` (or all that the queue holds, if that is fewer), or until
    /// `timeout` has passed.
    pub fn collect(
        &mut self,
        least: usize,
        most: usize,
        timeout: Option<Duration>,
        mut deliver: impl FnMut(Completion),
    ) -> Result<()> {
        let least = least.min(most).min(self.pending());
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let (mut ended, mut given) = (std::mem::take(&mut self.ended), 0);
        loop {
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            // What waits its turn should start at the first completion, not after the last.
            let at_once = if self.has_backlog() { 1 } else { usize::MAX };
            let wanted = least.saturating_sub(given).min(at_once);
            self.tasks.collect(&mut ended, wanted, most - given, left)?;
            let (was_idle, still_running) = (ended.is_empty(), self.tasks.len());
            for task in ended.drain(..) {
                if let Some(completion) = self.task_ended(task)? {
                    deliver(completion);
                    given += 1;
                }
            }
            self.start_backlog()?;
            let has_started_more = self.tasks.len() > still_running;
            if was_idle || given == most || (given >= least && !has_started_more) {
                self.ended = ended;
                return if has_started_more { self.flush() } else { Ok(()) };
            }
        }
    }

    /// Stops the requests with this tag that have not started, which then complete as `Cancelled`.
    /// The others complete as they would have. `NotFound` if the queue holds none.
    pub fn cancel(&mut self, tag: u64) -> Result<()> {
        let by_tag = self.by_tag.get_or_insert_with(|| {
            let held =
                self.slots.iter().zip(0..).filter(|(it, _)| !matches!(it.state, State::Vacant));
            held.map(|(it, slot)| (it.tag, slot)).collect()
        });
        let slots = Vec::from_iter(by_tag.range((tag, 0)..=(tag, usize::MAX)).map(|it| it.1));
        ensure!(!slots.is_empty(), NotFound, "the queue holds no request with the tag {tag}");
        for slot in slots {
            match self.slots[slot].state {
                State::Waiting(_) => {
                    self.short_of_memory.withdraw(slot);
                    self.short_of_threads.withdraw(slot);
                    self.complete(slot, Err(cancelled()))?;
                }
                State::AwaitingCommit(sequence) => {
                    self.waits.remove(sequence, slot);
                    self.complete(slot, Err(cancelled()))?;
                }
                State::Transferring(ticket, _) | State::Calling { ticket, .. } => {
                    self.tasks.cancel(ticket);
                }
                State::Done(_) | State::Vacant => {}
            }
        }
        Ok(())
    }

    /// An eventfd for `epoll`. After a [`flush`](Self::flush) it is readable whenever
    /// [`collect`](Self::collect) has work to do, and `collect` resets it.
    pub fn event_descriptor(&mut self) -> Result<BorrowedFd<'_>> {
        self.tasks.event_descriptor()
    }

    pub(super) fn check_room(&self) -> Result<()> {
        let depth = self.slots.len();
        ensure!(!self.vacant.is_empty(), Busy, "the queue already holds {depth} requests");
        Ok(())
    }

    pub(super) fn take_slot(&mut self, tag: u64) -> Result<usize> {
        self.check_room()?;
        let slot = self.vacant.pop().expect("there is room");
        self.slots[slot].tag = tag;
        if let Some(by_tag) = &mut self.by_tag {
            by_tag.insert((tag, slot));
        }
        Ok(slot)
    }

    fn has_backlog(&self) -> bool {
        !(self.short_of_memory.is_empty()
            && self.short_of_threads.is_empty()
            && self.waits.is_empty())
    }

    /// One request may always run, so that a queue moves however much memory others hold.
    fn has_memory(&self) -> bool {
        self.buffer_bytes == 0
            || (self.buffer_bytes < self.max_buffer_bytes
                && self.services.chargeable_bytes() >= self.max_buffer_bytes)
    }

    pub(super) fn admit(&mut self, slot: usize, work: Work) -> Result<()> {
        if self.has_memory() {
            return self.start(slot, work);
        }
        self.slots[slot].state = State::Waiting(work);
        self.short_of_memory.push_back(slot, ());
        Ok(())
    }

    pub(super) fn await_commit(&mut self, slot: usize, sequence: u64) -> Result<()> {
        self.slots[slot].state = State::AwaitingCommit(sequence);
        self.waits.add(sequence, slot);
        self.start_sync()
    }

    fn start(&mut self, slot: usize, work: Work) -> Result<()> {
        self.slots[slot].state = match work.start() {
            Err(error) => return self.complete(slot, Err(error)),
            Ok(Start::Done(outcome)) => return self.complete(slot, Ok(outcome)),
            Ok(Start::Transfer(task, transfer)) => {
                self.buffer_bytes += transfer.memory_bytes();
                State::Transferring(self.tasks.submit(task, Owner::Slot(slot))?, transfer)
            }
            Ok(Start::WouldBlock(work)) if self.calls < self.max_calls => self.call(slot, work)?,
            Ok(Start::WouldBlock(work)) => {
                self.short_of_threads.push_back(slot, ());
                State::Waiting(work)
            }
        };
        Ok(())
    }

    fn call(&mut self, slot: usize, work: Work) -> Result<State> {
        let buffer_bytes = work.bytes().min(self.max_buffer_bytes / 2);
        let answer = Arc::new(Mutex::new(None));
        let reply = Arc::clone(&answer);
        let task = Task::new().call(move || {
            let result = work.run();
            *reply.lock() = Some(result);
            Ok(0)
        });
        let ticket = self.tasks.submit(task, Owner::Slot(slot))?;
        self.calls += 1;
        self.buffer_bytes += buffer_bytes;
        Ok(State::Calling { ticket, answer, buffer_bytes })
    }

    /// Each starts afresh, as the call before it may have loaded all that it was missing.
    fn start_backlog(&mut self) -> Result<()> {
        while self.has_memory() {
            let has_thread = self.calls < self.max_calls;
            let next = has_thread.then(|| self.short_of_threads.pop_front()).flatten();
            let Some((slot, ())) = next.or_else(|| self.short_of_memory.pop_front()) else { break };
            let State::Waiting(work) = std::mem::take(&mut self.slots[slot].state) else {
                unreachable!("only a waiting request is in a backlog")
            };
            self.start(slot, work)?;
        }
        self.start_sync()
    }

    fn start_sync(&mut self) -> Result<()> {
        let Some(task) = self.waits.next_sync(&self.services) else { return Ok(()) };
        self.tasks.submit(task, Owner::Waits).map(drop)
    }

    pub(super) fn complete(&mut self, slot: usize, result: Result<Outcome>) -> Result<()> {
        self.slots[slot].state = State::Done(result);
        self.tasks.submit(Task::new(), Owner::Slot(slot)).map(drop)
    }

    /// The completion of the task's request, unless that has more to do.
    fn task_ended(&mut self, task: io::Completion<Owner>) -> Result<Option<Completion>> {
        let Owner::Slot(slot) = task.tag else {
            for (slot, result) in self.waits.synced(&self.services, task.result.map(drop)) {
                self.complete(slot, result.map(|()| Outcome::default()))?;
            }
            return Ok(None);
        };
        let result = match std::mem::take(&mut self.slots[slot].state) {
            State::Done(result) => result,
            State::Transferring(_, transfer) => {
                self.buffer_bytes -= transfer.memory_bytes();
                match transfer.finish(task.result, task.buffer) {
                    Ok(Ok(outcome)) => Ok(outcome),
                    Ok(Err(_)) if task.cancelled => Err(cancelled()),
                    Ok(Err(work)) => return self.admit(slot, work).map(|()| None),
                    Err(error) => Err(error),
                }
            }
            State::Calling { answer, buffer_bytes, .. } => {
                self.calls -= 1;
                self.buffer_bytes -= buffer_bytes;
                if task.result.is_err() && !task.cancelled {
                    self.services.poison();
                }
                task.result
                    .and_then(|_| answer.lock().take().expect("a call that ran has answered"))
            }
            _ => unreachable!("a request with no task cannot end one"),
        };
        self.vacant.push(slot);
        let tag = self.slots[slot].tag;
        if let Some(by_tag) = &mut self.by_tag {
            by_tag.remove(&(tag, slot));
        }
        Ok(Some(Completion { tag, result }))
    }
}
