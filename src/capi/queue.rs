//! The asynchronous queue.

use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::ptr;
use std::sync::Arc;

use static_assertions::const_assert_eq;

use super::arguments::{array, array_mut, array_to_fill, terminated};
use super::boundary::{
    Handle, call, call_into, call_into_handle, call_or_zero, required, using, using_mut,
};
use super::files::reading::bpl_file;
use super::flags::timeout;
use super::status::{BPL_OK, bpl_status};
use super::store::view::{bpl_seid, bpl_space, bpl_view};
use super::store::{Lease, bpl_store, using_store};
use crate::error::ensure;
use crate::queue::{Completion, Destination, MAX_DEPTH, Outcome, Queue};
use crate::store::View;
use crate::{Error, Result};

/// The greatest depth of a queue.
pub const BPL_QUEUE_MAX_DEPTH: u32 = 16384;

const_assert_eq!(BPL_QUEUE_MAX_DEPTH as usize, MAX_DEPTH);

/// Requests that run while the host does other things, and complete in any order. Serves one thread
/// at a time, and may move between threads, even away from one that then exits.
///
/// A submission never waits for a drive. If it returns `BPL_OK`, exactly one completion follows, with
/// the `tag` that it was given; otherwise none does. It is `BPL_BUSY` while the queue is full, and
/// `BPL_INVALID` for another store's file or view. That file or view may be closed straight after.
pub struct bpl_queue {
    queue: Queue,
    /// What the last completions point at.
    messages: Vec<CString>,
    lease: Lease,
}

impl Handle for bpl_queue {
    fn name() -> &'static str {
        "the queue"
    }

    fn poison(&self, _cause: &Error) {
        self.lease.poison();
    }
}

impl bpl_queue {
    fn check_store(&self, lease: &Lease, name: &str) -> Result<()> {
        let is_same = Arc::ptr_eq(&self.lease.opened, &lease.opened);
        ensure!(is_same, Invalid, "{name} belongs to another store than the queue");
        Ok(())
    }

    fn checked_view<'a>(&self, view: Option<&'a mut bpl_view>) -> Result<&'a mut View> {
        let view = required(view, bpl_view::name())?;
        self.check_store(&view.lease, bpl_view::name())?;
        Ok(view.view())
    }
}

/// A request that has ended. Its memory is the host's again.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_completion {
    /// What it was submitted with.
    pub tag: u64,
    /// What the blocking call would have returned, or `BPL_CANCELLED`. After a failure `got` and
    /// `size` are 0, and a read's memory is undefined.
    pub status: bpl_status,
    /// How many bytes were read: fewer than asked only at the end of the file or object.
    pub got: usize,
    /// The size of the whole file or object.
    pub size: u64,
    /// What `bpl_queue_open_file` opened, which the host must close. Otherwise NULL.
    pub file: *mut bpl_file,
    /// Why it failed, or "". Valid until the queue's next collect or its end.
    pub message: *const c_char,
}

const_assert_eq!(size_of::<bpl_completion>(), 48);

/// Inside a wrapper: a call on a queue.
#[inline(always)]
fn using_queue<T>(
    queue: Option<&mut bpl_queue>,
    body: impl FnOnce(&mut bpl_queue) -> Result<T>,
) -> Result<T> {
    using_mut(queue, |queue| {
        queue.lease.process.check()?;
        body(queue)
    })
}

/// # Safety
/// Unless it is NULL, `into` has `len` bytes that are lent as [`Destination::new`] asks.
unsafe fn destination(into: *mut c_void, len: usize) -> Result<Destination> {
    // SAFETY: the caller vouches for the memory, and a read looks at none that it has not filled.
    unsafe { Ok(Destination::new(array_to_fill(into.cast(), len, "the buffer")?)) }
}

/// Makes a queue that holds up to `depth` requests, from submission until they are collected. It
/// keeps the store open, and counts against its memory ceiling.
///
/// Work that must block runs on threads of the queue's own, which start when first needed, in a store
/// with `no_threads` too.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_queue_open(
    store: Option<&bpl_store>,
    depth: u32,
    out: Option<&mut MaybeUninit<*mut bpl_queue>>,
) -> bpl_status {
    call_into_handle(out, || {
        using_store(store, |lease| {
            let queue = Queue::new(&lease.opened.store, &lease.opened.files, depth as usize)?;
            Ok(bpl_queue { queue, messages: Vec::new(), lease: lease.clone() })
        })
    })
}

/// Submits a `bpl_file_read`. The host must leave `into` alone until it has collected the completion
/// or closed the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_queue_read_file(
    queue: Option<&mut bpl_queue>,
    file: Option<&bpl_file>,
    offset: u64,
    into: *mut c_void,
    len: usize,
    tag: u64,
) -> bpl_status {
    call(|| {
        using_queue(queue, |queue| {
            let file = required(file, bpl_file::name())?;
            queue.check_store(&file.lease, bpl_file::name())?;
            // SAFETY: the host lends `len` bytes until the completion.
            queue.queue.read_file(&file.file, offset, unsafe { destination(into, len) }?, tag)
        })
    })
}

/// Submits a `bpl_view_read`, as of the view's snapshot. The host must leave `into` alone until it has
/// collected the completion or closed the queue. A transaction's view is `BPL_INVALID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_queue_read_object(
    queue: Option<&mut bpl_queue>,
    view: Option<&mut bpl_view>,
    space: bpl_space,
    seid: bpl_seid,
    offset: u64,
    into: *mut c_void,
    len: usize,
    tag: u64,
) -> bpl_status {
    call(|| {
        using_queue(queue, |queue| {
            let view = queue.checked_view(view)?;
            // SAFETY: the host lends `len` bytes until the completion.
            let into = unsafe { destination(into, len) }?;
            let object = (space.checked()?, seid);
            queue.queue.read_object(view, object, offset as usize, into, tag)
        })
    })
}

/// Submits a `bpl_view_prefetch`, so that a scan can work on one window while the next is read. The
/// Seids are copied, which is `BPL_NO_MEMORY` if the ceiling has no room for them. A transaction's
/// view is `BPL_INVALID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_queue_prefetch(
    queue: Option<&mut bpl_queue>,
    view: Option<&mut bpl_view>,
    space: bpl_space,
    seids: *const bpl_seid,
    count: usize,
    tag: u64,
) -> bpl_status {
    call(|| {
        using_queue(queue, |queue| {
            let view = queue.checked_view(view)?;
            // SAFETY: the host passes `count` Seids.
            let seids = unsafe { array(seids, count, "the array of Seids") }?;
            queue.queue.prefetch(view, space.checked()?, seids, tag)
        })
    })
}

/// Submits a `bpl_file_open`, whose completion carries the file. The key is copied, which is
/// `BPL_NO_MEMORY` if the ceiling has no room for it. A transaction's view is `BPL_INVALID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_queue_open_file(
    queue: Option<&mut bpl_queue>,
    view: Option<&mut bpl_view>,
    key: *const c_void,
    key_len: usize,
    tag: u64,
) -> bpl_status {
    call(|| {
        using_queue(queue, |queue| {
            let view = queue.checked_view(view)?;
            // SAFETY: the host passes `key_len` bytes.
            queue.queue.open_file(view, unsafe { super::files::key(key, key_len) }?, tag)
        })
    })
}

/// Submits a `bpl_store_wait_durable`: it starts a sync if one is needed, and waits share theirs.
/// `BPL_INVALID` for a commit that has not been made.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_queue_wait_durable(
    queue: Option<&mut bpl_queue>,
    sequence: u64,
    tag: u64,
) -> bpl_status {
    call(|| using_queue(queue, |queue| queue.queue.wait_durable(sequence, tag)))
}

/// Gives the drives what has been submitted, without waiting. Requests may be held back to share a
/// system call until this or `bpl_queue_collect`, so call one of them before sleeping on the eventfd.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_queue_flush(queue: Option<&mut bpl_queue>) -> bpl_status {
    call(|| using_queue(queue, |queue| queue.queue.flush()))
}

/// Flushes, fills up to `capacity` completions, and sets `*count` to how many. It waits until it has
/// `least` (or all that are pending, if that is fewer), for up to `timeout_ms`, which may be
/// `BPL_WAIT`. With a `least` of 0 it polls.
///
/// It returns `BPL_OK` however the requests ended, and also when time runs out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_queue_collect(
    queue: Option<&mut bpl_queue>,
    completions: *mut bpl_completion,
    capacity: usize,
    least: usize,
    timeout_ms: u32,
    count: Option<&mut MaybeUninit<usize>>,
) -> bpl_status {
    let timeout = timeout(timeout_ms);
    call_into(count, || {
        using_queue(queue, |bpl_queue { queue, messages, lease }| {
            // SAFETY: the host passes room for `capacity` completions.
            let room = unsafe { array_mut(completions, capacity, "the array of completions") }?;
            let mut count = 0;
            messages.clear();
            let collected = queue.collect(least, capacity, timeout, |completion| {
                room[count].write(for_host(completion, messages, lease));
                count += 1;
            });
            // What was delivered must not be lost. A ring that has failed fails the next call too.
            if count == 0 { collected.map(|()| 0) } else { Ok(count) }
        })
    })
}

fn for_host(ended: Completion, messages: &mut Vec<CString>, lease: &Lease) -> bpl_completion {
    let (Outcome { got, size, file }, status, message) = match ended.result {
        Ok(outcome) => (outcome, BPL_OK, c"".as_ptr()),
        Err(error) => {
            messages.push(terminated(&error.to_string()));
            let message = messages[messages.len() - 1].as_ptr();
            (Outcome::default(), error.kind() as bpl_status, message)
        }
    };
    let handle = |file| Box::into_raw(Box::new(bpl_file { file, lease: lease.clone() }));
    let file = file.map_or(ptr::null_mut(), handle);
    bpl_completion { tag: ended.tag, status, got, size, file, message }
}

/// How many requests have been submitted and not yet collected.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_queue_pending(queue: Option<&bpl_queue>) -> usize {
    call_or_zero(|| using(queue, |queue| Ok(queue.queue.pending())))
}

/// A descriptor for `epoll` or `poll`. After a flush it is readable whenever `bpl_queue_collect` has
/// work to do, which may yield no completion. The queue owns it: do not read or close it.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_queue_eventfd(
    queue: Option<&mut bpl_queue>,
    out: Option<&mut MaybeUninit<c_int>>,
) -> bpl_status {
    call_into(out, || using_queue(queue, |queue| Ok(queue.queue.event_descriptor()?.as_raw_fd())))
}

/// Stops the requests with this tag that have not started, which complete as `BPL_CANCELLED`. The
/// others complete as they would have. Either way each is still to be collected, and its memory is in
/// use until then. `BPL_NOT_FOUND` if no such request is pending.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_queue_cancel(queue: Option<&mut bpl_queue>, tag: u64) -> bpl_status {
    call(|| using_queue(queue, |queue| queue.queue.cancel(tag)))
}

/// Ends the queue: drops the requests that have not started, waits for the rest, and discards their
/// completions. On return all their memory is the host's again. Accepts NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_queue_close(queue: Option<Box<bpl_queue>>) {
    call_or_zero(|| {
        queue.into_iter().for_each(|handle| Lease::end(handle.lease.process, handle));
        Ok(())
    });
}
