//! The memory that a host lends to a read.

#![allow(unsafe_code)]

use std::ptr::NonNull;

use crate::Result;
use crate::files::{File, PendingRead};
use crate::io::Task;

/// Where a queued read puts its bytes.
pub struct Destination(NonNull<[u8]>);

// SAFETY: the memory is lent to this value alone, whichever thread has it.
unsafe impl Send for Destination {}

impl Destination {
    /// Lends `memory` to one request.
    ///
    /// # Safety
    /// The memory must stay valid, and be used by nothing else, until the request has been refused,
    /// its completion collected, or its queue dropped.
    pub unsafe fn new(memory: &mut [u8]) -> Self {
        Self(memory.into())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: by the contract of `new`, and the result borrows the only handle on it.
        unsafe { self.0.as_mut() }
    }

    /// Turns into a read of `file`, or comes back if planning one would wait for a drive. The
    /// `PendingRead` must be kept until the task has ended.
    pub(super) fn read_from(
        self,
        file: &File,
        offset: u64,
    ) -> Result<Result<(Task, PendingRead), Self>> {
        let start = self.0.as_ptr().cast::<u8>();
        let Some(plan) = file.try_plan(offset, start.addr(), self.len())? else {
            return Ok(Err(self));
        };
        // SAFETY: the plan was made for this memory, which no other handle reaches now. The queue
        // keeps the `PendingRead` in the request's slot, which it empties only after the completion.
        Ok(Ok(unsafe { plan.start(start) }))
    }
}
