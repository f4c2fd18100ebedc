//! Many requests, run at once, in one blocking call.

use parking_lot::Mutex;
use smallvec::SmallVec;

use super::backend::Engine;
use super::request::Request;
use super::{Directory, File, Io};
use crate::Result;
use crate::error::error;

/// On the blocking back end: the most threads for a batch, and how many requests to one drive
/// repay starting another.
const MAX_THREADS: usize = 16;
const REQUESTS_PER_THREAD: usize = 8;

/// A request, and its result once it has one.
pub(super) struct Job<'a> {
    pub request: Request<'a>,
    pub result: Option<Result<usize>>,
}

/// Reads, writes and syncs over any number of files.
///
/// The reads and writes run together, in no order. The syncs run together after them, and only if
/// every one succeeded. Nothing starts before [`run`](Self::run), and nothing outlasts it.
#[must_use = "a batch does nothing until it is run"]
pub struct Batch<'a> {
    io: &'a Io,
    jobs: Vec<Job<'a>>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(io: &'a Io) -> Self {
        Self { io, jobs: Vec::new() }
    }

    /// Adds a [`File::read_up_to`].
    pub fn read_up_to(&mut self, file: &File, offset: u64, buffer: &'a mut [u8]) {
        self.add(Request::read(file, offset, [buffer]).stopping_at_end());
    }

    /// Adds a read of one range into any number of aligned `parts`. It is `Corrupt` if the file ends
    /// before `needed_bytes`, which the parts exceed only to be aligned.
    pub fn read_vectored(
        &mut self,
        file: &File,
        offset: u64,
        parts: impl IntoIterator<Item = &'a mut [u8]>,
        needed_bytes: usize,
    ) {
        self.add(Request::read(file, offset, parts).needing(needed_bytes));
    }

    /// Adds a [`File::write_at`].
    pub fn write(&mut self, file: &File, offset: u64, bytes: &'a [u8]) {
        self.write_vectored(file, offset, [bytes]);
    }

    /// Adds a write of one range from any number of aligned `parts`.
    pub fn write_vectored(
        &mut self,
        file: &File,
        offset: u64,
        parts: impl IntoIterator<Item = &'a [u8]>,
    ) {
        self.add(Request::write(file, offset, parts));
    }

    /// Adds a [`File::write_durable_at`].
    pub fn write_durable(&mut self, file: &File, offset: u64, bytes: &'a [u8]) {
        self.add(Request::write(file, offset, [bytes]).durable());
    }

    /// Adds a [`File::sync`], which covers this batch's writes too.
    pub fn sync(&mut self, file: &File) {
        self.add(Request::sync(file));
    }

    /// Adds a [`Directory::sync`].
    pub fn sync_directory(&mut self, directory: &Directory) {
        self.add(Request::sync_directory(directory));
    }

    fn add(&mut self, request: Request<'a>) {
        self.jobs.push(Job { request, result: None });
    }

    /// Runs everything, and returns the first failure in the order of adding.
    pub fn run(self) -> Result<()> {
        self.run_each().into_iter().try_for_each(|result| result.map(drop))
    }

    /// Runs everything, and returns each request's bytes moved or failure, in the order of adding.
    /// A sync that did not run has the failure that stopped it.
    pub fn run_each(mut self) -> Vec<Result<usize>> {
        self.run_phase(false);
        let failure = self.jobs.iter().find_map(|job| job.result.as_ref()?.clone().err());
        if failure.is_none() {
            self.run_phase(true);
        }
        let skipped =
            || Err(failure.clone().unwrap_or_else(|| error!(Io, "a request did not run")));
        self.jobs.into_iter().map(|job| job.result.unwrap_or_else(skipped)).collect()
    }

    fn run_phase(&mut self, syncs: bool) {
        let mut due: SmallVec<[&mut Job<'a>; 8]> = SmallVec::new();
        for job in self.jobs.iter_mut().filter(|job| job.request.is_sync() == syncs) {
            job.result = job.request.begin();
            if job.result.is_none() {
                due.push(job);
            }
        }
        if due.len() > 1 {
            match self.io.engine() {
                Engine::Uring(rings) if rings.run(&mut due) => {}
                Engine::Uring(_) | Engine::Blocking { .. } => run_on_threads(&mut due),
                Engine::Simulated => {}
            }
        }
        for job in due.into_iter().filter(|job| job.result.is_none()) {
            job.result = Some(job.request.finish_here());
        }
    }
}

/// Overlaps blocking calls on threads that last as long as the batch. This thread is one of them.
fn run_on_threads(jobs: &mut [&mut Job<'_>]) {
    let mut drives: SmallVec<[&Directory; MAX_THREADS]> = SmallVec::new();
    for directory in jobs.iter().map(|job| job.request.directory()) {
        if drives.len() < MAX_THREADS && !drives.iter().any(|seen| seen.is_same(directory)) {
            drives.push(directory);
        }
    }
    let threads = drives.len().max(jobs.len() / REQUESTS_PER_THREAD).min(MAX_THREADS);
    drop(drives);
    let waiting = Mutex::new(jobs.iter_mut());
    let take = || waiting.lock().next();
    let work = || {
        while let Some(job) = take() {
            job.result = Some(job.request.finish_here());
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // With no thread to be had, the batch is only slower.
            let _ = std::thread::Builder::new().name("bpl-io".into()).spawn_scoped(scope, work);
        }
        work();
    });
}
