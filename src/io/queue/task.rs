//! What a queue is asked to do.

#![allow(unsafe_code)]

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use smallvec::SmallVec;

use crate::Result;
use crate::error::{ensure, error};
use crate::io::File;
use crate::io::request::Request;
use crate::pool::Buffer;

/// Steps that run together, in no order, and complete as one. It owns the buffer that they use.
///
/// A stripe's row is one task with a step for each drive.
#[derive(Default)]
#[must_use = "a task does nothing until it is submitted"]
pub struct Task {
    steps: SmallVec<[Step; 1]>,
    buffer: Option<Buffer>,
    /// Taken once, since borrowing the buffer again would invalidate the steps' pointers.
    memory: Range<usize>,
    used: SmallVec<[Range<usize>; 1]>,
}

pub(super) enum Step {
    /// Its memory is the task's buffer, or the host's. Either outlives it.
    Io(Request<'static>),
    Call(Box<dyn FnOnce() -> Result<usize> + Send>),
}

impl Step {
    /// Does a step that has begun, on this thread.
    pub fn finish_here(self) -> Result<usize> {
        match self {
            Self::Io(mut request) => request.finish_here(),
            Self::Call(call) => catch_unwind(AssertUnwindSafe(call))
                .unwrap_or_else(|_| Err(error!(Failed, "a queued call panicked"))),
        }
    }
}

impl Task {
    /// A task with no steps and no buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// A task with no steps, whose completion gives `buffer` back.
    pub fn with_buffer(mut buffer: Buffer) -> Self {
        let start = buffer.as_mut_ptr().expose_provenance();
        Self { memory: start..start + buffer.len(), buffer: Some(buffer), ..Self::default() }
    }

    /// Adds a read of one range of `file` into `parts` of the buffer. Only `needed_bytes` of it must
    /// exist.
    ///
    /// Parts that overlap, or lie outside the buffer, make the task complete as `Invalid`.
    pub fn read(
        mut self,
        file: &File,
        offset: u64,
        parts: impl IntoIterator<Item = Range<usize>>,
        needed_bytes: usize,
    ) -> Self {
        let parts = self.claim(parts);
        // SAFETY: no step starts until `into_steps` has found the parts disjoint and inside the
        // buffer, which the queue then keeps until every step has ended.
        unsafe { self.read_into(file, offset, parts, needed_bytes) }
    }

    /// As [`read`](Self::read), into the caller's memory: each part is a start and a length.
    ///
    /// # Safety
    /// The memory must be writable, and used by nothing else, until the task's completion has been
    /// collected or its queue dropped.
    pub unsafe fn read_into(
        self,
        file: &File,
        offset: u64,
        parts: impl IntoIterator<Item = (*mut u8, usize)>,
        needed_bytes: usize,
    ) -> Self {
        // SAFETY: this function's contract covers the request's whole life.
        let request = unsafe { Request::read_raw(file, offset, parts) };
        self.step(Step::Io(request.needing(needed_bytes)))
    }

    /// Adds a write of one range of `file` from `parts` of the buffer, which may not overlap.
    pub fn write(
        mut self,
        file: &File,
        offset: u64,
        parts: impl IntoIterator<Item = Range<usize>>,
    ) -> Self {
        let parts = self.claim(parts);
        // SAFETY: as in `read`.
        let request = unsafe { Request::write_raw(file, offset, parts) };
        self.step(Step::Io(request))
    }

    /// Adds a [`File::sync`]. A ring gives it to a kernel thread, which a test can deny it.
    #[cfg(test)]
    pub fn sync(self, file: &File) -> Self {
        self.step(Step::Io(Request::sync(file)))
    }

    /// Adds work that may block, such as opening a file. It runs on one of the queue's threads,
    /// or on a simulated disk in the call that collects completions.
    pub fn call(self, call: impl FnOnce() -> Result<usize> + Send + 'static) -> Self {
        self.step(Step::Call(Box::new(call)))
    }

    fn step(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    fn claim(
        &mut self,
        parts: impl IntoIterator<Item = Range<usize>>,
    ) -> SmallVec<[(*mut u8, usize); 4]> {
        let first = self.used.len();
        self.used.extend(parts);
        let start = std::ptr::with_exposed_provenance_mut::<u8>(self.memory.start);
        let bytes = |part: &Range<usize>| part.len().min(self.memory.len());
        self.used[first..]
            .iter()
            .map(|part| (start.wrapping_add(part.start), bytes(part)))
            .collect()
    }

    /// The buffer, which must outlive the steps, and the steps if they are safe to run.
    pub(super) fn into_steps(mut self) -> (Option<Buffer>, Result<SmallVec<[Step; 1]>>) {
        let checked = self.check_parts();
        (self.buffer, checked.map(|()| self.steps))
    }

    fn check_parts(&mut self) -> Result<()> {
        self.used.sort_unstable_by_key(|part| (part.start, part.end));
        let (mut free_from, size) = (0, self.memory.len());
        for part in &self.used {
            let fits = free_from <= part.start && part.start <= part.end && part.end <= size;
            ensure!(
                fits,
                Invalid,
                "bytes {part:?} overlap others, or leave their buffer of {size}"
            );
            free_from = part.end;
        }
        Ok(())
    }
}
