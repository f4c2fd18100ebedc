//! The eventfd that says a queue may have completions.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};

pub(super) struct Event(OwnedFd);

impl Event {
    pub fn new() -> io::Result<Self> {
        Ok(Self(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?))
    }

    pub fn descriptor(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }

    pub fn signal(&self) {
        // It fails only when the counter is full, and then it is readable already.
        let _ = rustix::io::write(&self.0, &1u64.to_ne_bytes());
    }

    pub fn clear(&self) {
        // It fails only when it is clear already.
        let _ = rustix::io::read(&self.0, &mut [0; 8]);
    }

    /// Sleeps until this or `other` is readable, the time is up, or a signal comes.
    pub fn wait(&self, other: Option<BorrowedFd<'_>>, timeout: Option<Duration>) {
        let descriptors = [self.descriptor(), other.unwrap_or(self.descriptor())];
        let mut polled = descriptors.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
        let _ = poll(&mut polled, timeout.as_ref());
    }
}
