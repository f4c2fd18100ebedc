//! What a request asks for, and how each kind starts and ends.

use super::Destination;
use crate::Result;
use crate::error::error;
use crate::files::{File, Files, PendingRead};
use crate::io::Task;
use crate::pool::Buffer;
use crate::store::{Charge, Lookup, PendingPiece, RangeRead, Seid, Space, View};

/// What a request that succeeded gives.
#[derive(Default)]
pub struct Outcome {
    /// The bytes that were read, fewer than asked only at the end of the file or object.
    pub got: usize,
    /// The size of the whole file or object.
    pub size: u64,
    /// The file that was opened.
    pub file: Option<File>,
}

impl From<RangeRead> for Outcome {
    fn from(read: RangeRead) -> Self {
        Self { got: read.copied, size: read.size as u64, file: None }
    }
}

pub(super) enum Work {
    ReadFile {
        file: File,
        offset: u64,
        into: Destination,
    },
    ReadObject(ObjectRead),
    /// Its transfer failed or was overtaken. The blocking read finds where the object has moved to, or
    /// its other copy, or names the damage.
    RereadObject(ObjectRead),
    Prefetch {
        view: View,
        space: Space,
        seids: Vec<Seid>,
        charge: Charge,
    },
    OpenFile {
        files: Files,
        view: View,
        key: Box<[u8]>,
        charge: Charge,
    },
}

pub(super) struct ObjectRead {
    pub view: View,
    pub space: Space,
    pub seid: Seid,
    pub offset: usize,
    pub into: Destination,
}

/// What can be done for a request without waiting for a drive.
#[allow(clippy::large_enum_variant, reason = "it is taken apart as soon as it is returned")]
pub(super) enum Start {
    Done(Outcome),
    Transfer(Task, Transfer),
    WouldBlock(Work),
}

/// A read that is with the drives.
#[allow(clippy::large_enum_variant, reason = "a box would cost each read an allocation")]
pub(super) enum Transfer {
    File { read: PendingRead, size: u64 },
    Object(ObjectRead, PendingPiece),
}

impl Work {
    pub fn start(self) -> Result<Start> {
        Ok(match self {
            Self::ReadFile { file, offset, into } => match into.read_from(&file, offset)? {
                Ok((task, read)) => {
                    Start::Transfer(task, Transfer::File { read, size: file.info().size })
                }
                Err(into) => Start::WouldBlock(Self::ReadFile { file, offset, into }),
            },
            Self::ReadObject(mut it) => {
                match it.view.try_read(it.space, it.seid, it.offset, it.into.bytes())? {
                    Lookup::Done(read) => Start::Done(it.outcome(read)?),
                    Lookup::OnDisk(task, piece) => {
                        Start::Transfer(task, Transfer::Object(it, piece))
                    }
                    Lookup::WouldBlock => Start::WouldBlock(Self::ReadObject(it)),
                }
            }
            Self::RereadObject(_) | Self::Prefetch { .. } | Self::OpenFile { .. } => {
                Start::WouldBlock(self)
            }
        })
    }

    /// Does all of it on this thread.
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::ReadFile { file, offset, mut into } => {
                let got = file.read(offset, into.bytes())?;
                Ok(Outcome { got, size: file.info().size, file: None })
            }
            Self::ReadObject(mut it) | Self::RereadObject(mut it) => {
                let read = it.view.read(it.space, it.seid, it.offset, it.into.bytes())?;
                it.outcome(read)
            }
            Self::Prefetch { mut view, space, seids, charge: _held } => {
                view.prefetch(space, &seids).map(|()| Outcome::default())
            }
            Self::OpenFile { files, mut view, key, charge: _held } => {
                let file = files.open_file(&mut view, &key)?;
                Ok(Outcome { got: 0, size: file.info().size, file: Some(file) })
            }
        }
    }

    /// The most that it reads.
    pub fn bytes(&self) -> usize {
        match self {
            Self::ReadFile { into, .. } => into.len(),
            Self::ReadObject(it) | Self::RereadObject(it) => it.into.len(),
            Self::Prefetch { view, .. } => view.prefetch_bytes(),
            Self::OpenFile { .. } => 0,
        }
    }
}

impl ObjectRead {
    fn outcome(&self, read: Option<RangeRead>) -> Result<Outcome> {
        let (seid, space) = (self.seid, self.space.id());
        read.map(Outcome::from)
            .ok_or_else(|| error!(NotFound, "there is no object at Seid {seid} of Space {space}"))
    }
}

impl Transfer {
    /// What it holds of the store's memory.
    pub fn memory_bytes(&self) -> usize {
        match self {
            Self::File { read, .. } => read.memory_bytes(),
            Self::Object(_, piece) => piece.memory_bytes(),
        }
    }

    /// Verifies what its task read. Work comes back if the read must be done again.
    pub fn finish(
        self,
        result: Result<usize>,
        buffer: Option<Buffer>,
    ) -> Result<Result<Outcome, Work>> {
        match self {
            Self::File { read, size } => {
                Ok(Ok(Outcome { got: read.finish(result)?, size, file: None }))
            }
            Self::Object(mut it, piece) => {
                let read = result.ok().and(buffer).and_then(|buffer| {
                    it.view.finish_read(piece, &buffer, it.offset, it.into.bytes())
                });
                Ok(read.map(Outcome::from).ok_or(Work::RereadObject(it)))
            }
        }
    }
}
