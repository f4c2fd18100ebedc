//! What `fork` does to this layer: the child can tell that it is one, and holds none of our locks.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering};

use rustix::fs::{FlockOperation, flock};

use crate::Result;
use crate::error::error;

/// How many forks lie between the first process and this one.
static FORK_DEPTH: AtomicU32 = AtomicU32::new(0);

/// The process in which something was made.
#[derive(Clone, Copy, Debug)]
pub struct Process {
    fork_depth: u32,
}

impl Process {
    /// The calling process.
    pub fn current() -> Self {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| {
            // SAFETY: the handlers are static functions, and libc forgets them if we are unloaded.
            unsafe { libc::pthread_atfork(Some(enter), Some(leave), Some(leave_in_child)) };
        });
        Self { fork_depth: FORK_DEPTH.load(Ordering::Relaxed) }
    }

    /// False in a forked child. It costs one load of a word that nobody writes.
    #[inline]
    pub fn is_current(self) -> bool {
        FORK_DEPTH.load(Ordering::Relaxed) == self.fork_depth
    }

    /// `Invalid` in a forked child.
    #[inline]
    pub fn check(self) -> Result<()> {
        if self.is_current() { Ok(()) } else { Err(inherited()) }
    }
}

#[cold]
fn inherited() -> crate::Error {
    error!(Invalid, "this handle was opened before a fork, and only the parent process may use it")
}

/// The descriptors that hold locks. A pthread mutex, since a fork holds it across three calls.
struct Registry {
    mutex: UnsafeCell<libc::pthread_mutex_t>,
    descriptors: UnsafeCell<Vec<RawFd>>,
}

// SAFETY: `descriptors` is touched only with `mutex` held.
unsafe impl Sync for Registry {}

static REGISTRY: Registry = Registry {
    mutex: UnsafeCell::new(libc::PTHREAD_MUTEX_INITIALIZER),
    descriptors: UnsafeCell::new(Vec::new()),
};

unsafe extern "C" fn enter() {
    // SAFETY: the mutex is initialised and, being static, never moves.
    unsafe { libc::pthread_mutex_lock(REGISTRY.mutex.get()) };
}

unsafe extern "C" fn leave() {
    // SAFETY: every caller has called `enter` on this thread.
    unsafe { libc::pthread_mutex_unlock(REGISTRY.mutex.get()) };
}

unsafe extern "C" fn leave_in_child() {
    FORK_DEPTH.fetch_add(1, Ordering::Relaxed);
    // SAFETY: `enter` ran before the fork. The descriptors' owners see the new depth, so they do
    // not close them again.
    unsafe {
        for descriptor in (*REGISTRY.descriptors.get()).drain(..) {
            libc::close(descriptor);
        }
        leave();
    }
}

fn with_registry<T>(change: impl FnOnce(&mut Vec<RawFd>) -> T) -> T {
    // SAFETY: the reference lives only between `enter` and `leave`, and no caller re-enters.
    unsafe {
        enter();
        let result = change(&mut *REGISTRY.descriptors.get());
        leave();
        result
    }
}

/// A descriptor that holds an `flock`. A forked child closes it, and never unlocks it.
pub(super) struct LockDescriptor {
    descriptor: ManuallyDrop<OwnedFd>,
    process: Process,
}

impl LockDescriptor {
    /// Opens, locks and registers with forks held off, so that no child gets an unlisted lock.
    pub fn acquire(
        open: impl FnOnce() -> rustix::io::Result<OwnedFd>,
        operation: FlockOperation,
    ) -> io::Result<Self> {
        let process = Process::current();
        with_registry(|descriptors| {
            let descriptor = open()?;
            flock(&descriptor, operation)?;
            descriptors.push(descriptor.as_raw_fd());
            Ok(Self { descriptor: ManuallyDrop::new(descriptor), process })
        })
    }
}

impl Drop for LockDescriptor {
    fn drop(&mut self) {
        if !self.process.is_current() {
            return;
        }
        // Closing is not enough: a child that has yet to run its handler, or to exec, has a copy.
        let _ = flock(&*self.descriptor, FlockOperation::Unlock);
        with_registry(|descriptors| descriptors.retain(|&fd| fd != self.descriptor.as_raw_fd()));
        // SAFETY: this is the field's last use, and no fork handler closed it in this process.
        unsafe { ManuallyDrop::drop(&mut self.descriptor) };
    }
}
