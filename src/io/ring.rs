//! io_uring for blocking batches.
//!
//! A ring is lent to one thread for the length of a batch, and is idle when it comes back. So there
//! are as many rings as batches at once, not as threads, and a thread's exit needs no clean-up.

#![allow(unsafe_code)]

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use io_uring::IoUring;
use parking_lot::Mutex;
use rustix::process::{Resource, getrlimit};

use super::batch::Job;

/// The most requests of a batch that are in flight at once.
const BATCH_DEPTH: u32 = 128;

/// Requests go to the kernel this many at a time. It holds a group back until it has prepared all
/// of it, so a larger one saves system calls but leaves the drive idle meanwhile.
pub(super) const SUBMIT_GROUP: usize = 4;

/// Each ring takes a descriptor, so rings get this share of the process's limit.
const DESCRIPTOR_SHARE: u64 = 8;

/// How often to look for completions on a ring that cannot be entered.
pub(super) const BROKEN_RING_PAUSE: Duration = Duration::from_micros(100);

/// The rings of one back end.
pub(super) struct Rings {
    idle: Mutex<Vec<(IoUring, RingPermit)>>,
    /// How many more may be made.
    allowance: Arc<AtomicU64>,
}

/// Leave to have one ring.
pub(super) struct RingPermit(Arc<AtomicU64>);

impl Drop for RingPermit {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

impl Rings {
    /// Makes the first ring, which shows whether the kernel allows io_uring and has all we use.
    pub fn new() -> io::Result<Self> {
        let ring = batch_ring()?;
        if !ring.params().is_feature_native_workers() {
            return Err(io::Error::other("it needs Linux 5.12 or later"));
        }
        // A sandbox may allow set-up and forbid entry.
        ring.submit().or_else(|cause| if is_passing(&cause) { Ok(0) } else { Err(cause) })?;
        let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let allowance =
            Arc::new(AtomicU64::new((descriptors / DESCRIPTOR_SHARE).saturating_sub(1)));
        let first = (ring, RingPermit(Arc::clone(&allowance)));
        Ok(Self { idle: Mutex::new(vec![first]), allowance })
    }

    pub fn permit(&self) -> Option<RingPermit> {
        let take_one = |left: u64| left.checked_sub(1);
        self.allowance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take_one).ok()?;
        Some(RingPermit(Arc::clone(&self.allowance)))
    }

    /// Runs jobs that have begun. Returns false, having done nothing, if no ring is to be had.
    /// Jobs that the kernel would not take, or dropped, are left with no result.
    pub fn run(&self, jobs: &mut [&mut Job<'_>]) -> bool {
        let idle = self.idle.lock().pop();
        let fresh = || self.permit().and_then(|permit| Some((batch_ring().ok()?, permit)));
        let Some((mut ring, permit)) = idle.or_else(fresh) else { return false };
        if run_on_ring(&mut ring, jobs) {
            self.idle.lock().push((ring, permit));
        }
        true
    }
}

fn batch_ring() -> io::Result<IoUring> {
    // The submitter is always about to wait, so a completion need not interrupt it (Linux 5.19).
    IoUring::builder()
        .setup_coop_taskrun()
        .build(BATCH_DEPTH)
        .or_else(|_| IoUring::new(BATCH_DEPTH))
}

/// A completion's result field, as a system call would have given it.
pub(super) fn outcome(result: i32) -> io::Result<usize> {
    usize::try_from(result).map_err(|_| io::Error::from_raw_os_error(-result))
}

/// Whether the kernel gave up on a request through no fault of the file: its submitter exited, or
/// no worker thread could be had for it. An ordinary system call will settle it.
pub(super) fn was_dropped(result: i32) -> bool {
    matches!(-result, libc::ECANCELED | libc::EFAULT)
}

/// Whether `io_uring_enter` may work if it is called again.
pub(super) fn is_passing(cause: &io::Error) -> bool {
    matches!(cause.raw_os_error(), Some(libc::EINTR | libc::EAGAIN | libc::EBUSY | libc::ETIME))
}

/// Returns whether the ring is still sound. Either way the kernel has finished with every job.
fn run_on_ring(ring: &mut IoUring, jobs: &mut [&mut Job<'_>]) -> bool {
    let mut fresh = 0..jobs.len();
    let mut again = Vec::new();
    let mut outstanding = 0;
    loop {
        let mut submissions = ring.submission();
        while outstanding < BATCH_DEPTH as usize && submissions.len() < SUBMIT_GROUP {
            let Some(index) = again.pop().or_else(|| fresh.next()) else { break };
            let entry = jobs[index].request.ring_entry().user_data(index as u64);
            // SAFETY: the job keeps its file and memory, and this function does not return until
            // the entry has completed or can never be submitted.
            if unsafe { submissions.push(&entry) }.is_err() {
                again.push(index);
                break;
            }
            outstanding += 1;
        }
        drop(submissions);
        if outstanding == 0 {
            return true;
        }
        let wanted = match fresh.len() + again.len() {
            0 => outstanding,
            _ if outstanding == BATCH_DEPTH as usize => SUBMIT_GROUP,
            _ => 0,
        };
        if ring.submit_and_wait(wanted).is_err_and(|cause| !is_passing(&cause)) {
            let in_kernel = outstanding - ring.submission().len();
            await_without_entering(ring, in_kernel, jobs);
            return false;
        }
        for completion in ring.completion() {
            outstanding -= 1;
            if was_dropped(completion.result()) {
                continue;
            }
            let index = completion.user_data() as usize;
            jobs[index].result = jobs[index].request.absorb(outcome(completion.result()));
            if jobs[index].result.is_none() {
                again.push(index);
            }
        }
    }
}

/// Completions still arrive when the ring cannot be entered, as under a late seccomp filter.
#[cold]
fn await_without_entering(ring: &mut IoUring, mut in_kernel: usize, jobs: &mut [&mut Job<'_>]) {
    while in_kernel > 0 {
        std::thread::sleep(BROKEN_RING_PAUSE);
        for completion in ring.completion() {
            in_kernel -= 1;
            let job = &mut jobs[completion.user_data() as usize];
            if !was_dropped(completion.result()) {
                job.result = job.request.absorb(outcome(completion.result()));
            }
        }
    }
}
