//! The pool's lock. Releasing it is a plain store, which halves what an uncontended visit costs.
//!
//! The price is that a release can miss a thread that is just going to sleep, so sleeps are short.
//! Unlike `parking_lot`'s, it has no shared queue that a fork could leave locked.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};

use crossbeam_utils::Backoff;
use rustix::thread::futex::{self, Flags, Timespec};

const LONGEST_SLEEP: Timespec = Timespec { tv_sec: 0, tv_nsec: 500_000 };

#[derive(Default)]
#[repr(C)]
pub struct Lock<T> {
    held: AtomicU32,
    has_sleepers: AtomicBool,
    value: UnsafeCell<T>,
}

// SAFETY: only the one thread that has the guard reaches the value.
unsafe impl<T: Send> Sync for Lock<T> {}

impl<T> Lock<T> {
    #[inline(always)]
    pub fn lock(&self) -> Guard<'_, T> {
        if self.held.swap(1, Acquire) != 0 {
            self.wait();
        }
        Guard(self, PhantomData)
    }

    #[cold]
    fn wait(&self) {
        let backoff = Backoff::new();
        while self.held.load(Relaxed) != 0 || self.held.swap(1, Acquire) != 0 {
            if backoff.is_completed() {
                self.has_sleepers.store(true, Relaxed);
                // Woken, interrupted, timed out or never put to sleep: the answer is to look again.
                let _ = futex::wait(&self.held, Flags::PRIVATE, 1, Some(&LONGEST_SLEEP));
                // The release that woke this thread cleared the flag for the others too.
                self.has_sleepers.store(true, Relaxed);
            } else {
                backoff.snooze();
            }
        }
    }

    #[cold]
    fn wake(&self) {
        self.has_sleepers.store(false, Relaxed);
        let _ = futex::wake(&self.held, Flags::PRIVATE, 1);
    }
}

/// The lock is held until this drops.
pub struct Guard<'a, T>(&'a Lock<T>, PhantomData<&'a mut T>);

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the guard shows that this thread holds the lock.
        unsafe { &*self.0.value.get() }
    }
}

impl<T> DerefMut for Guard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`, and the borrow of the guard is exclusive.
        unsafe { &mut *self.0.value.get() }
    }
}

impl<T> Drop for Guard<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.held.store(0, Release);
        if self.0.has_sleepers.load(Relaxed) {
            self.0.wake();
        }
    }
}
