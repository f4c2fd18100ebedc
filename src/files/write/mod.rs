//! A file that is being written: its bytes gather in a buffer, and go to the drives in pieces.

mod constituents;
mod pieces;

use std::sync::Arc;

use self::constituents::Constituents;
use self::pieces::Pieces;
use super::catalog::check_key_bytes;
use super::layout::MAX_FILE_BYTES;
use super::options::{FileOptions, padded};
use super::registry::PAGE_SUMS;
use super::service::{Files, Shared};
use crate::checksum::checksum;
use crate::error::ensure;
use crate::io::BLOCK_BYTES;
use crate::pool::Buffer;
use crate::store::{Charge, Partition};
use crate::{Error, ErrorKind, Result};

/// The least buffer that a writer works with, however little memory is left.
const LEAST_BUFFER_BYTES: usize = 4 * BLOCK_BYTES;

/// How many pages of checksums a writer keeps before it puts them in the registry.
const KEPT_PAGES: usize = 32;

/// A file that no key names yet. It holds no lock. Dropping it discards it.
pub struct FileWriter {
    shared: Arc<Shared>,
    partition: Partition,
    key: Box<[u8]>,
    options: FileOptions,
    size: u64,
    /// The last `filled` bytes of the file, which are not on their way to a drive yet.
    buffer: Option<Buffer>,
    filled: usize,
    charge: Charge,
    striped: Option<Striped>,
    is_finished: bool,
    doom: Option<Error>,
}

/// What a file has once it is too large for the log.
struct Striped {
    // First, so that no write is in flight when the files are removed.
    pieces: Pieces,
    constituents: Constituents,
    /// Those from page `stored_pages` on.
    sums: Vec<u32>,
    stored_pages: u32,
}

/// What a finished writer leaves to the catalog.
pub(super) enum Finished<'a> {
    Small(&'a [u8]),
    Striped(u64),
}

impl Files {
    /// Starts a file, which will replace any other with its key when it is published.
    pub fn create(
        &self,
        partition: &Partition,
        key: &[u8],
        options: FileOptions,
    ) -> Result<FileWriter> {
        check_key_bytes(key.len())?;
        ensure!(!self.0.drives().is_read_only(), Invalid, "the store was opened read-only");
        self.0.services.check_sound()?;
        Ok(FileWriter {
            shared: self.0.clone(),
            partition: partition.clone(),
            key: key.into(),
            options,
            size: 0,
            buffer: None,
            filled: 0,
            charge: self.0.services.charge(),
            striped: None,
            is_finished: false,
            doom: None,
        })
    }
}

impl FileWriter {
    /// The partition that it will be published in.
    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    /// The key that it will have.
    pub fn key(&self) -> &[u8] {
        &self.key
    }

    /// The bytes appended so far.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Adds bytes at the end. A failed write may be reported by a later call.
    pub fn append(&mut self, mut bytes: &[u8]) -> Result<()> {
        ensure!(!self.is_finished, Invalid, "the file has been finished");
        self.write(|writer| {
            let fits = bytes.len() as u64 <= MAX_FILE_BYTES - writer.size;
            ensure!(fits, Limit, "a file holds at most {MAX_FILE_BYTES} bytes");
            while !bytes.is_empty() {
                let mut buffer = writer.buffer_with_room(bytes.len())?;
                let (taken, rest) = bytes.split_at(bytes.len().min(buffer.len() - writer.filled));
                buffer[writer.filled..][..taken.len()].copy_from_slice(taken);
                writer.buffer = Some(buffer);
                writer.filled += taken.len();
                writer.size += taken.len() as u64;
                bytes = rest;
            }
            Ok(())
        })
    }

    /// Makes this and every later call fail: bytes that belong in the file could not be appended.
    pub fn fail(&mut self, cause: Error) -> Result<()> {
        self.write(|_| Err(cause))
    }

    /// Ends the file and makes its data durable. Only publishing it is left, which is quick.
    pub fn finish(&mut self) -> Result<()> {
        if self.is_finished && self.doom.is_none() {
            return Ok(());
        }
        self.write(|writer| {
            if writer.is_small() {
                return Ok(());
            }
            writer.send(true)?;
            writer.charge.insist(0);
            let Some(striped) = &mut writer.striped else { return Ok(()) };
            striped.pieces.drain()?;
            striped.constituents.seal()?;
            striped.store_sums(&writer.shared, true)
        })?;
        self.is_finished = true;
        Ok(())
    }

    /// Makes the caller answer for a finished file.
    pub(super) fn hand_over(&mut self) -> Finished<'_> {
        match &mut self.striped {
            Some(striped) => Finished::Striped(striped.constituents.keep()),
            None => Finished::Small(&self.buffer.as_deref().unwrap_or_default()[..self.filled]),
        }
    }

    /// After a failure the file has a gap, so it gives up its room and can only be discarded.
    fn write(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if let Some(doom) = &self.doom {
            return Err(doom.clone());
        }
        write(self).map_err(|error| {
            let kind = match error.kind() {
                ErrorKind::NotFound | ErrorKind::Exists | ErrorKind::Invalid => ErrorKind::Io,
                kind => kind,
            };
            (self.striped, self.buffer) = (None, None);
            self.charge.insist(0);
            let context = format_args!("cannot write the file {}", self.key.escape_ascii());
            self.doom.insert(error.caused(kind, context)).clone()
        })
    }

    fn is_small(&self) -> bool {
        self.striped.is_none() && self.size <= self.shared.options.small_file_bytes
    }

    /// Takes the buffer, grown or emptied if it is full. It grows with the file, up to a piece.
    fn buffer_with_room(&mut self, coming: usize) -> Result<Buffer> {
        if let Some(buffer) = self.buffer.take_if(|buffer| self.filled < buffer.len()) {
            return Ok(buffer);
        }
        let small_bytes = self.shared.options.small_file_bytes;
        let most = match self.is_small() {
            true => self.shared.piece_bytes().max(padded(small_bytes + 1) as usize),
            false => self.shared.piece_bytes(),
        };
        let expected = (self.size + coming as u64).max(self.options.expected_bytes);
        let wanted = padded(expected.max(4 * self.size).min(most as u64)) as usize;
        if self.filled < wanted {
            let refused = self.charge.resize(wanted).err();
            if refused.is_none() || self.is_small() {
                let bytes = refused.map_or(wanted, |_| LEAST_BUFFER_BYTES.max(2 * self.filled));
                self.charge.resize(bytes)?;
                let mut grown = self.shared.services.pool().get(bytes)?;
                let old = self.buffer.take();
                grown[..self.filled].copy_from_slice(old.as_deref().unwrap_or_default());
                return Ok(grown);
            }
        }
        let bytes = self.filled;
        self.send(false)?.map_or_else(|| self.shared.services.pool().get(bytes), Ok)
    }

    /// Sends the buffer to the drives. Returns one of its size that is free, if there is one.
    fn send(&mut self, is_last: bool) -> Result<Option<Buffer>> {
        let Some(mut buffer) = self.buffer.take() else { return Ok(None) };
        let striped = match &mut self.striped {
            Some(striped) => striped,
            None => self.striped.insert(Striped {
                constituents: Constituents::new(self.shared.clone(), &self.key, self.options)?,
                pieces: Pieces::new(self.shared.clone()),
                sums: Vec::new(),
                stored_pages: 0,
            }),
        };
        let filled = std::mem::take(&mut self.filled);
        striped.sums.extend(buffer[..filled].chunks(BLOCK_BYTES).map(checksum));
        buffer[filled..padded(filled as u64) as usize].fill(0);
        let writes = striped.constituents.extend(filled as u64, is_last)?;
        let row_bytes = striped.constituents.layout_mut().widest_row_bytes();
        let free = striped.pieces.write(buffer, writes, row_bytes, is_last)?;
        let kept_pages = if self.shared.services.options().cramped { 1 } else { KEPT_PAGES };
        if !is_last && striped.sums.len() >= kept_pages * PAGE_SUMS {
            striped.store_sums(&self.shared, false)?;
        }
        striped.pieces.charge_also(striped.sums.capacity() * size_of::<u32>());
        Ok(free)
    }
}

impl Striped {
    /// Moves whole pages of checksums to the registry, or all of them with the final layout.
    fn store_sums(&mut self, shared: &Shared, is_complete: bool) -> Result<()> {
        let pages = self.sums.len() / PAGE_SUMS;
        let count = if is_complete { self.sums.len() } else { pages * PAGE_SUMS };
        let layout = self.constituents.layout_mut();
        shared.registry.record(layout, self.stored_pages, &self.sums[..count], is_complete)?;
        self.sums.drain(..count);
        self.stored_pages += pages as u32;
        Ok(())
    }
}
