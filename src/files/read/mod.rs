//! An open file.

mod ahead;
mod heads;
mod many;
mod plan;
mod task;

use std::sync::Arc;

use self::ahead::ReadAhead;
pub(super) use self::ahead::Streams;
pub(super) use self::heads::Heads;
pub use self::many::ReadRequest;
pub use self::plan::ReadPlan;
pub use self::task::PendingRead;
use super::catalog::{Entry, FileInfo};
use super::layout::{Layout, Run};
use super::service::{Files, Shared};
use crate::Result;
use crate::error::error;
use crate::store::{Charge, Partition, View};

/// One generation of a file, whole until the last clone is dropped. Any number of threads may read.
#[derive(Clone)]
pub struct File {
    ahead: Option<Arc<ReadAhead>>,
    open: Arc<Open>,
}

/// What a read needs of its file, and keeps while it runs.
struct Open {
    shared: Arc<Shared>,
    partition: Partition,
    info: FileInfo,
    body: Body,
    /// Its head is not kept in memory.
    spares_cache: bool,
}

enum Body {
    Small(Arc<Resident>),
    Striped(Striped),
}

struct Striped {
    layout: Layout,
    name: String,
}

/// A file's first bytes, verified and in memory.
struct Resident {
    bytes: Box<[u8]>,
    _charge: Charge,
}

impl Resident {
    fn copy(shared: &Shared, bytes: &[u8]) -> Result<Arc<Self>> {
        let mut charge = shared.services.charge();
        charge.resize(bytes.len())?;
        Ok(Arc::new(Self { bytes: bytes.into(), _charge: charge }))
    }
}

impl Files {
    /// Opens the file that `key` names in `view`. It outlives the view.
    pub fn open_file(&self, view: &mut View, key: &[u8]) -> Result<File> {
        let entry = Entry::require(view, key)?;
        self.open_entry(view, key, entry)
    }

    pub(super) fn open_entry(&self, view: &mut View, key: &[u8], entry: Entry) -> Result<File> {
        let (shared, spares_cache) = (self.0.clone(), view.spares_cache());
        let damaged = || error!(Corrupt, "the file {} has lost its content", key.escape_ascii());
        let body = match entry {
            Entry::Small { size, space, seid } => {
                let bytes = view.peek(space, seid)?.filter(|bytes| bytes.len() as u64 == size);
                Body::Small(Resident::copy(&shared, bytes.ok_or_else(damaged)?)?)
            }
            Entry::Striped { size, generation, .. } => {
                let layout = shared.registry.layout(generation)?;
                let layout = layout.filter(|layout| layout.size() == size).ok_or_else(damaged)?;
                shared.holds.lock().open(generation);
                Body::Striped(Striped { name: layout.name(), layout })
            }
        };
        let open = Arc::new(Open {
            shared,
            partition: view.partition(),
            info: entry.info(),
            body,
            spares_cache,
        });
        Ok(File { ahead: ReadAhead::for_file(&open), open })
    }
}

impl File {
    /// Its size and generation.
    pub fn info(&self) -> FileInfo {
        self.open.info
    }

    /// The partition that it was opened in.
    pub fn partition(&self) -> &Partition {
        &self.open.partition
    }

    /// The name of its constituent files, unless it lives in the log.
    pub fn constituent_name(&self) -> Option<&str> {
        self.open.striped().map(|striped| &*striped.name)
    }

    /// Where a range lies: each stripe chunk that it touches, in order. None for a file in the log.
    pub fn locate(&self, offset: u64, bytes: u64) -> impl Iterator<Item = Run> {
        self.open.locate(offset, bytes)
    }

    /// Fills `into` from `offset` on, and returns how far: less than all only at the file's end.
    /// Reads that follow one another are read ahead.
    pub fn read(&self, offset: u64, into: &mut [u8]) -> Result<usize> {
        let (offset, len) = self.open.clamp(offset, into.len());
        let into = &mut into[..len];
        let done = self.ahead.as_ref().map_or(0, |ahead| ahead.read(&self.open, offset, into));
        if done < len {
            let rest =
                ReadRequest { file: self, offset: offset + done as u64, into: &mut into[done..] };
            self.open.shared.read_many(&mut [rest]).swap_remove(0)?;
        }
        Ok(len)
    }

    /// Plans a read of `len` bytes into memory at `address`, without waiting for a drive. `None`
    /// if that cannot be done, and [`read`](Self::read) must be called on a thread that may block.
    pub fn try_plan(&self, offset: u64, address: usize, len: usize) -> Result<Option<ReadPlan>> {
        let (offset, len) = self.open.clamp(offset, len);
        if self.open.window(offset, address, len) < len {
            return Ok(None);
        }
        ReadPlan::without_blocking(&self.open, offset, address, len)
    }
}

impl Open {
    fn striped(&self) -> Option<&Striped> {
        match &self.body {
            Body::Striped(striped) => Some(striped),
            Body::Small(_) => None,
        }
    }

    /// The part of a range that the file has.
    fn clamp(&self, offset: u64, len: usize) -> (u64, usize) {
        let offset = offset.min(self.info.size);
        (offset, len.min((self.info.size - offset) as usize))
    }

    fn locate(&self, offset: u64, bytes: u64) -> impl Iterator<Item = Run> {
        let (start, len) = self.clamp(offset, bytes as usize);
        let chunks = self.striped().map(|striped| striped.layout.chunks(start..start + len as u64));
        chunks.into_iter().flatten().map(|(_, chunk)| chunk)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        if self.striped().is_some() {
            self.shared.holds.lock().close(self.info.generation);
        }
    }
}
