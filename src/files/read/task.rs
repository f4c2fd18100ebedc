//! A planned read as a task for an I/O queue.

#![allow(unsafe_code)]

use std::slice;

use super::ReadPlan;
use crate::Result;
use crate::io::{Queue, Task};

/// A read whose task has been made. It owns memory that the task fills.
pub struct PendingRead {
    plan: ReadPlan,
    into: *mut u8,
}

// SAFETY: the pointer stands for memory that `start`'s caller has lent to this read alone.
unsafe impl Send for PendingRead {}

impl ReadPlan {
    /// The task that does the read, and what finishes it. The task has no steps if the bytes are
    /// in memory.
    ///
    /// # Safety
    /// `into` is the address that the plan was made for. Its [`bytes`](Self::bytes) are writable,
    /// and used by nothing else until the `PendingRead` has ended. That must not end before the task
    /// has completed or been dropped: make it the task's tag.
    pub unsafe fn start(mut self, into: *mut u8) -> (Task, PendingRead) {
        // SAFETY: the caller vouches for the memory, and keeps it and the plan for the task.
        let task = unsafe { self.task(lent(into, self.bytes())) };
        (task, PendingRead { plan: self, into })
    }

    /// Starts a plan that reads only into its own memory. It comes back as the completion's tag.
    pub(super) fn submit_buffered(mut self, queue: &mut Queue<Self>) -> Result<()> {
        // SAFETY: none of the memory is a caller's, and the queue keeps a tag until its task ends.
        let task = unsafe { self.task(&mut []) };
        queue.submit(task, self).map(drop)
    }

    /// # Safety
    /// The plan and `into` are kept, and not used, until the task has ended.
    unsafe fn task(&mut self, into: &mut [u8]) -> Task {
        self.scatter(into).fold(Task::new(), |task, ((file, run), parts)| {
            let parts = parts.into_iter().map(|part| (part.as_mut_ptr(), part.len()));
            // SAFETY: each part is of `into` or of the plan's buffer, which does not move with it.
            unsafe { task.read_into(file, run.file_offset, parts, run.bytes as usize) }
        })
    }
}

impl PendingRead {
    /// What it holds of the store's memory.
    pub fn memory_bytes(&self) -> usize {
        self.plan.memory_bytes()
    }

    /// Verifies what the task read, given its outcome, and returns how many bytes the caller has.
    pub fn finish(self, outcome: Result<usize>) -> Result<usize> {
        outcome?;
        // SAFETY: by `start`'s contract the task has ended, and the memory is still this read's.
        let into = unsafe { lent(self.into, self.plan.bytes()) };
        self.plan.finish(into)
    }
}

/// # Safety
/// Unless `len` is 0, the memory is as good as a `&'a mut [u8]`.
unsafe fn lent<'a>(start: *mut u8, len: usize) -> &'a mut [u8] {
    // SAFETY: the caller vouches for it.
    if len == 0 { &mut [] } else { unsafe { slice::from_raw_parts_mut(start, len) } }
}
