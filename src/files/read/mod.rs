//! An open file, and the reads that wait for their bytes.

mod plan;
mod task;

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

pub use self::plan::ReadPlan;
pub use self::task::PendingRead;
use super::catalog::{Entry, FileInfo};
use super::layout::{Layout, Run};
use super::service::{Files, Shared};
use crate::Result;
use crate::error::{ensure, error};
use crate::io::BLOCK_BYTES;
use crate::store::{Charge, Partition, View};

/// The most that one plan reads straight into the caller's memory.
const MAX_DIRECT_BYTES: usize = 64 << 20;

/// One generation of a file, whole until the last clone is dropped. Any number of threads may read.
#[derive(Clone)]
pub struct File(Arc<Open>);

struct Open {
    shared: Arc<Shared>,
    partition: Partition,
    info: FileInfo,
    body: Body,
}

enum Body {
    Small { bytes: Box<[u8]>, _charge: Charge },
    Striped(Striped),
}

struct Striped {
    layout: Layout,
    name: String,
}

impl Drop for Open {
    fn drop(&mut self) {
        if let Body::Striped(_) = self.body {
            self.shared.holds.lock().close(self.info.generation);
        }
    }
}

/// One of many reads.
pub struct ReadRequest<'a> {
    /// The file to read.
    pub file: &'a File,
    /// Where to start.
    pub offset: u64,
    /// Where the bytes go. After a failure it holds anything.
    pub into: &'a mut [u8],
}

impl Files {
    /// Opens the file that `key` names in `view`. It outlives the view.
    pub fn open_file(&self, view: &mut View, key: &[u8]) -> Result<File> {
        let (shared, entry) = (self.0.clone(), Entry::require(view, key)?);
        let damaged = || error!(Corrupt, "the file {} has lost its content", key.escape_ascii());
        let body = match entry {
            Entry::Small { size, space, seid } => {
                let bytes = view.peek(space, seid)?.filter(|bytes| bytes.len() as u64 == size);
                let (bytes, mut charge) = (bytes.ok_or_else(damaged)?, shared.services.charge());
                charge.resize(bytes.len())?;
                Body::Small { bytes: bytes.into(), _charge: charge }
            }
            Entry::Striped { size, generation, .. } => {
                let layout = shared.registry.layout(generation)?;
                let layout = layout.filter(|layout| layout.size() == size).ok_or_else(damaged)?;
                shared.holds.lock().open(generation);
                Body::Striped(Striped { name: layout.name(), layout })
            }
        };
        Ok(File(Arc::new(Open { shared, partition: view.partition(), info: entry.info(), body })))
    }

    /// Reads many ranges of any of the store's files at once. Each has its own outcome: the bytes
    /// read, fewer than asked only at its file's end.
    pub fn read_many(&self, requests: &mut [ReadRequest<'_>]) -> Vec<Result<usize>> {
        let mut outcomes: Vec<_> =
            requests.iter().map(|it| Ok(it.file.clamp(it.offset, it.into.len()).1)).collect();
        let mut round = Round::new(&self.0);
        for (number, ReadRequest { file, offset, into }) in requests.iter_mut().enumerate() {
            let (mut offset, len) = file.clamp(*offset, into.len());
            let mut rest = &mut into[..len];
            while !rest.is_empty() && outcomes[number].is_ok() {
                let window;
                (window, rest) =
                    rest.split_at_mut(file.window(offset, rest.as_ptr().addr(), rest.len()));
                let start = offset;
                offset += window.len() as u64;
                let planned = if Arc::ptr_eq(&file.0.shared, &self.0) {
                    file.plan(start, window.as_ptr().addr(), window.len())
                } else {
                    Err(error!(Invalid, "the file belongs to another store"))
                };
                match planned {
                    Ok(plan) => round.add(number, plan, window, &mut outcomes),
                    Err(error) => outcomes[number] = Err(error),
                }
            }
        }
        round.run(&mut outcomes);
        outcomes
    }
}

/// Plans that run as one batch, within the descriptor budget and a share of memory.
struct Round<'a> {
    shared: &'a Shared,
    reads: SmallVec<[(usize, ReadPlan, &'a mut [u8]); 1]>,
    descriptors: usize,
    memory_bytes: usize,
}

impl<'a> Round<'a> {
    fn new(shared: &'a Shared) -> Self {
        Self { shared, reads: SmallVec::new(), descriptors: 0, memory_bytes: 0 }
    }

    fn add(
        &mut self,
        number: usize,
        plan: ReadPlan,
        into: &'a mut [u8],
        outcomes: &mut [Result<usize>],
    ) {
        self.descriptors += plan.descriptors();
        self.memory_bytes += plan.memory_bytes();
        self.reads.push((number, plan, into));
        if 2 * self.descriptors >= self.shared.drives().descriptor_budget()
            || self.memory_bytes >= self.shared.bounce_bytes()
        {
            self.run(outcomes);
        }
    }

    fn run(&mut self, outcomes: &mut [Result<usize>]) {
        let mut batch = self.shared.drives().io().batch();
        for (_, plan, into) in &mut self.reads {
            plan.add_to(&mut batch, into);
        }
        let mut results = batch.run_each().into_iter();
        for (number, plan, into) in self.reads.drain(..) {
            let own = results.by_ref().take(plan.descriptors());
            if let Err(error) = own.fold(Ok(0), Result::and).and_then(|_| plan.finish(into)) {
                outcomes[number] = Err(error);
            }
        }
        (self.descriptors, self.memory_bytes) = (0, 0);
    }
}

impl Shared {
    /// The most that one plan reads into memory of its own.
    fn bounce_bytes(&self) -> usize {
        self.memory_share(32).min(8 * self.piece_bytes())
    }
}

impl File {
    /// Its size and generation.
    pub fn info(&self) -> FileInfo {
        self.0.info
    }

    /// The partition that it was opened in.
    pub fn partition(&self) -> &Partition {
        &self.0.partition
    }

    /// The name of its constituent files, unless it lives in the log.
    pub fn constituent_name(&self) -> Option<&str> {
        self.striped().map(|striped| &*striped.name)
    }

    /// Where a range lies: each stripe chunk that it touches, in order. None for a file in the log.
    pub fn locate(&self, offset: u64, bytes: u64) -> impl Iterator<Item = Run> {
        let (start, len) = self.clamp(offset, bytes as usize);
        let chunks = self.striped().map(|striped| striped.layout.chunks(start..start + len as u64));
        chunks.into_iter().flatten().map(|(_, chunk)| chunk)
    }

    /// Fills `into` from `offset` on, and returns how far: less than all only at the file's end.
    pub fn read(&self, offset: u64, into: &mut [u8]) -> Result<usize> {
        let request = ReadRequest { file: self, offset, into };
        Files(self.0.shared.clone()).read_many(&mut [request]).swap_remove(0)
    }

    /// Plans a read of `len` bytes into memory at `address`, without waiting for a drive. `None`
    /// if that cannot be done, and [`read`](Self::read) must be called on a thread that may block.
    pub fn try_plan(&self, offset: u64, address: usize, len: usize) -> Result<Option<ReadPlan>> {
        let (offset, len) = self.clamp(offset, len);
        if self.window(offset, address, len) < len {
            return Ok(None);
        }
        ReadPlan::new(self, offset, address, len, false)
    }

    fn plan(&self, offset: u64, address: usize, len: usize) -> Result<ReadPlan> {
        let plan = ReadPlan::new(self, offset, address, len, true)?;
        ensure!(plan.is_some(), Failed, "a read that may block was not planned");
        Ok(plan.expect("it was just checked"))
    }

    fn striped(&self) -> Option<&Striped> {
        match &self.0.body {
            Body::Striped(striped) => Some(striped),
            Body::Small { .. } => None,
        }
    }

    /// The part of a range that the file has.
    fn clamp(&self, offset: u64, len: usize) -> (u64, usize) {
        let offset = offset.min(self.0.info.size);
        (offset, len.min((self.0.info.size - offset) as usize))
    }

    /// How much of a read one plan takes. It ends on a block, so that none is read twice.
    fn window(&self, offset: u64, address: usize, len: usize) -> usize {
        let most = match self.striped() {
            None => return len,
            Some(_) if is_congruent(offset, address, BLOCK_BYTES) => MAX_DIRECT_BYTES,
            Some(_) => self.0.shared.bounce_bytes(),
        };
        len.min(most - offset as usize % BLOCK_BYTES)
    }
}

/// Whether the file's blocks fall on multiples of `alignment` in memory that has `offset` at `address`.
fn is_congruent(offset: u64, address: usize, alignment: usize) -> bool {
    address.wrapping_sub(offset as usize).is_multiple_of(alignment)
}

/// What two ranges share, which may be empty.
fn overlap(first: &Range<u64>, second: &Range<u64>) -> Range<u64> {
    let start = first.start.max(second.start);
    start..first.end.min(second.end).max(start)
}
