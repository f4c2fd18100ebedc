//! One read, write or sync, and what to do after each attempt at it. Every back end shares this.

#![allow(unsafe_code)]

use std::io::{self, IoSlice, IoSliceMut};
use std::marker::PhantomData;

use io_uring::types::{Fd, FsyncFlags};
use io_uring::{opcode, squeue};
use smallvec::SmallVec;

use super::{BLOCK_BYTES, Directory, File};
use crate::error::{ensure, error};
use crate::{ErrorKind, Result};

/// The most parts, and the most bytes, that the kernel takes in one call.
const MAX_PARTS: usize = 1024;
const MAX_BYTES: usize = 0x7fff_f000;

/// Work for a back end, over memory that is borrowed for `'a`.
pub(super) struct Request<'a> {
    work: Work,
    memory: PhantomData<&'a mut [u8]>,
}

enum Work {
    Transfer(Transfer),
    Sync { file: File, covered_changes: u64 },
    SyncDirectory(Directory),
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Read,
    Write,
    DurableWrite,
}

struct Transfer {
    file: File,
    direction: Direction,
    offset: u64,
    /// The memory that is left starts at `parts[next_part]`. No part is empty.
    parts: SmallVec<[libc::iovec; 1]>,
    next_part: usize,
    done_bytes: usize,
    needed_bytes: usize,
    stops_at_end: bool,
    /// Whether the file was direct when the latest attempt began.
    direct: bool,
}

// SAFETY: the pointers in `parts` stand for the slices that the request was made from.
unsafe impl Send for Request<'_> {}

impl<'a> Request<'a> {
    pub fn read(file: &File, offset: u64, parts: impl IntoIterator<Item = &'a mut [u8]>) -> Self {
        let parts = parts.into_iter().map(|part| (part.as_mut_ptr(), part.len()));
        Self::transfer(file, Direction::Read, offset, parts)
    }

    pub fn write(file: &File, offset: u64, parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let parts = parts.into_iter().map(|part| (part.as_ptr().cast_mut(), part.len()));
        Self::transfer(file, Direction::Write, offset, parts)
    }

    /// # Safety
    /// Each part, a start and a length, must be as good as a `&'a mut [u8]` once the request begins.
    pub unsafe fn read_raw(
        file: &File,
        offset: u64,
        parts: impl IntoIterator<Item = (*mut u8, usize)>,
    ) -> Self {
        Self::transfer(file, Direction::Read, offset, parts.into_iter())
    }

    /// # Safety
    /// Each part, a start and a length, must be as good as a `&'a [u8]` once the request begins.
    pub unsafe fn write_raw(
        file: &File,
        offset: u64,
        parts: impl IntoIterator<Item = (*mut u8, usize)>,
    ) -> Self {
        Self::transfer(file, Direction::Write, offset, parts.into_iter())
    }

    pub fn sync(file: &File) -> Self {
        Self::new(Work::Sync { file: file.clone(), covered_changes: 0 })
    }

    pub fn sync_directory(directory: &Directory) -> Self {
        Self::new(Work::SyncDirectory(directory.clone()))
    }

    fn transfer(
        file: &File,
        direction: Direction,
        offset: u64,
        parts: impl Iterator<Item = (*mut u8, usize)>,
    ) -> Self {
        let parts: SmallVec<[libc::iovec; 1]> = parts
            .filter(|&(_, bytes)| bytes > 0)
            .map(|(start, bytes)| libc::iovec { iov_base: start.cast(), iov_len: bytes })
            .collect();
        Self::new(Work::Transfer(Transfer {
            file: file.clone(),
            direction,
            offset,
            needed_bytes: parts.iter().map(|part| part.iov_len).sum(),
            parts,
            next_part: 0,
            done_bytes: 0,
            stops_at_end: false,
            direct: false,
        }))
    }

    fn new(work: Work) -> Self {
        Self { work, memory: PhantomData }
    }

    /// Lets a read finish once it has `bytes`.
    pub fn needing(self, bytes: usize) -> Self {
        self.adjust(Direction::Read, |read| read.needed_bytes = bytes)
    }

    /// Lets a read finish at the end of the file.
    pub fn stopping_at_end(self) -> Self {
        self.adjust(Direction::Read, |read| read.stops_at_end = true)
    }

    /// Makes a write durable.
    pub fn durable(self) -> Self {
        self.adjust(Direction::Write, |write| write.direction = Direction::DurableWrite)
    }

    fn adjust(mut self, direction: Direction, change: impl FnOnce(&mut Transfer)) -> Self {
        match &mut self.work {
            Work::Transfer(transfer) if transfer.direction == direction => change(transfer),
            _ => {}
        }
        self
    }

    pub fn is_sync(&self) -> bool {
        !matches!(self.work, Work::Transfer(_))
    }

    pub fn directory(&self) -> &Directory {
        match &self.work {
            Work::Transfer(Transfer { file, .. }) | Work::Sync { file, .. } => file.directory(),
            Work::SyncDirectory(directory) => directory,
        }
    }

    /// Does all of it on this thread. Returns the bytes moved.
    pub fn run(&mut self) -> Result<usize> {
        self.begin().unwrap_or_else(|| self.finish_here())
    }

    /// Comes before the first attempt. Gives the result if there is nothing to attempt.
    pub fn begin(&mut self) -> Option<Result<usize>> {
        let checked = match &mut self.work {
            Work::Transfer(transfer) => match transfer.check() {
                Ok(()) if transfer.needed_bytes == 0 => return Some(Ok(0)),
                checked => checked,
            },
            Work::Sync { file, covered_changes } => {
                *covered_changes = file.changes();
                file.directory().process().check()
            }
            Work::SyncDirectory(directory) => directory.process().check(),
        };
        checked.err().map(Err)
    }

    /// Does what is left of a request that has begun, on this thread.
    pub fn finish_here(&mut self) -> Result<usize> {
        loop {
            let outcome = match &mut self.work {
                Work::Transfer(transfer) => transfer.attempt(),
                Work::Sync { file, .. } => file.raw().sync().map(|()| 0),
                Work::SyncDirectory(directory) => directory.raw().sync().map(|()| 0),
            };
            if let Some(result) = self.absorb(outcome) {
                return result;
            }
        }
    }

    /// The next attempt, for a ring. The request must not be dropped or changed until it completes.
    pub fn ring_entry(&mut self) -> squeue::Entry {
        // A simulated file has no descriptor; the kernel answers -1 with EBADF.
        let descriptor = |raw: Option<i32>| Fd(raw.unwrap_or(-1));
        match &mut self.work {
            Work::Transfer(transfer) => {
                transfer.ring_entry(descriptor(transfer.file.raw().descriptor()))
            }
            Work::Sync { file, .. } => opcode::Fsync::new(descriptor(file.raw().descriptor()))
                .flags(FsyncFlags::DATASYNC)
                .build(),
            Work::SyncDirectory(directory) => {
                opcode::Fsync::new(descriptor(directory.raw().descriptor())).build()
            }
        }
    }

    /// Takes in how an attempt went. Gives the result, or `None` if another attempt is due.
    pub fn absorb(&mut self, outcome: io::Result<usize>) -> Option<Result<usize>> {
        match outcome.as_ref().err().and_then(io::Error::raw_os_error) {
            Some(libc::EINTR) => return None,
            Some(libc::EAGAIN) => {
                std::thread::yield_now();
                return None;
            }
            _ => {}
        }
        Some(match (&mut self.work, outcome) {
            (Work::Transfer(transfer), Ok(bytes)) => return transfer.advance(bytes),
            (Work::Transfer(transfer), Err(cause)) => return transfer.fail(&cause),
            (Work::Sync { file, covered_changes }, Ok(_)) => {
                file.note_sync(*covered_changes).map(|()| 0)
            }
            (Work::Sync { file, .. }, Err(cause)) => {
                Err(file.note_failed_sync(&file.failure("sync", &cause)))
            }
            (Work::SyncDirectory(directory), outcome) => directory.note_sync(outcome).map(|()| 0),
        })
    }
}

impl Transfer {
    fn alignment(&self) -> usize {
        if self.direction == Direction::Read { self.file.read_alignment() } else { BLOCK_BYTES }
    }

    fn check(&self) -> Result<()> {
        let (offset, alignment) = (self.offset, self.alignment());
        let bytes: usize = self.parts.iter().map(|part| part.iov_len).sum();
        if self.direction == Direction::Read {
            self.file.begin_access(offset, bytes as u64)?;
        } else {
            self.file.begin_change(offset, bytes as u64)?;
        }
        let bits = |part: &libc::iovec| part.iov_base.addr() | part.iov_len;
        let all_bits = self.parts.iter().fold(offset as usize, |all, part| all | bits(part));
        ensure!(
            all_bits & (alignment - 1) == 0,
            Invalid,
            "{bytes} bytes at {offset} of {}, or their memory, are not aligned to {alignment}",
            self.file.path().display()
        );
        let needed = self.needed_bytes;
        ensure!(needed <= bytes, Invalid, "a buffer of {bytes} bytes cannot hold {needed}");
        Ok(())
    }

    /// Where the next attempt starts, and its memory.
    fn next_attempt(&mut self) -> (u64, &mut [libc::iovec]) {
        self.direct = self.file.is_direct();
        let end = self.parts.len().min(self.next_part + MAX_PARTS);
        (self.offset + self.done_bytes as u64, &mut self.parts[self.next_part..end])
    }

    fn attempt(&mut self) -> io::Result<usize> {
        let (offset, parts) = self.next_attempt();
        let (start, count) = (parts.as_mut_ptr(), parts.len());
        if self.direction == Direction::Read {
            // SAFETY: `IoSliceMut` is laid out as an iovec, and a read's parts are exclusive borrows.
            let parts =
                unsafe { std::slice::from_raw_parts_mut(start.cast::<IoSliceMut>(), count) };
            self.file.raw().read(offset, parts)
        } else {
            // SAFETY: `IoSlice` is laid out as an iovec, and a write's parts are live borrows.
            let parts = unsafe { std::slice::from_raw_parts(start.cast::<IoSlice>(), count) };
            self.file.raw().write(offset, parts, self.direction == Direction::DurableWrite)
        }
    }

    fn ring_entry(&mut self, file: Fd) -> squeue::Entry {
        let is_read = self.direction == Direction::Read;
        let flags = if self.direction == Direction::DurableWrite { libc::RWF_DSYNC } else { 0 };
        let (offset, parts) = self.next_attempt();
        // Several parts are on the heap, so the kernel finds them even if the request moves.
        let (vectors, count) = (parts.as_ptr(), parts.len() as u32);
        let (start, bytes) = (parts[0].iov_base.cast(), parts[0].iov_len.min(MAX_BYTES) as u32);
        match (is_read, count) {
            (true, 1) => opcode::Read::new(file, start, bytes).offset(offset).build(),
            (true, _) => opcode::Readv::new(file, vectors, count).offset(offset).build(),
            (_, 1) => opcode::Write::new(file, start, bytes).offset(offset).rw_flags(flags).build(),
            _ => opcode::Writev::new(file, vectors, count).offset(offset).rw_flags(flags).build(),
        }
    }

    fn advance(&mut self, bytes: usize) -> Option<Result<usize>> {
        if self.direction == Direction::Write {
            self.file.note_change();
        }
        let reached = self.done_bytes + bytes;
        if reached >= self.needed_bytes {
            return Some(Ok(reached));
        }
        // Direct I/O can resume only from an aligned place, so a ragged end is moved again.
        let mut progress =
            if self.direct { bytes - bytes % self.file.read_alignment() } else { bytes };
        if progress == 0 {
            return Some(self.stall(reached));
        }
        self.done_bytes += progress;
        while progress >= self.parts[self.next_part].iov_len {
            progress -= self.parts[self.next_part].iov_len;
            self.next_part += 1;
        }
        let part = &mut self.parts[self.next_part];
        part.iov_base = part.iov_base.wrapping_byte_add(progress);
        part.iov_len -= progress;
        None
    }

    fn stall(&self, reached_bytes: usize) -> Result<usize> {
        if self.stops_at_end {
            return Ok(reached_bytes);
        }
        let (path, end) = (self.file.path(), self.offset + self.needed_bytes as u64);
        Err(if self.direction == Direction::Read {
            error!(Corrupt, "{} is too short: it ends before offset {end}", path.display())
        } else {
            error!(Io, "cannot write {} up to offset {end}: it takes no more", path.display())
        })
    }

    fn fail(&mut self, cause: &io::Error) -> Option<Result<usize>> {
        // The request is known to be aligned, so it is O_DIRECT itself that was refused.
        if self.direct && cause.raw_os_error() == Some(libc::EINVAL) {
            return self.file.go_buffered(cause).err().map(Err);
        }
        let verb = if self.direction == Direction::Read { "read" } else { "write" };
        let offset = self.offset + self.done_bytes as u64;
        let failure = self.file.failure(&format!("{verb} at offset {offset} of"), cause);
        // Its sync may have consumed the one report of an earlier write's failure.
        if self.direction == Direction::DurableWrite && failure.kind() != ErrorKind::NoSpace {
            self.file.note_failed_sync(&failure);
        }
        Some(Err(failure))
    }
}
