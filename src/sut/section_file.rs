//! The two mirrored files that hold a tier's sections.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use zerocopy::{FromBytes, IntoBytes};

use super::BLOCK_BYTES;
use super::disk::{Disk, Durability, TrackedFile};
use super::section::{Link, Position, Section};
use crate::Result;
use crate::checksum::checksum;
use crate::drives::Tier;
use crate::error::error;

pub const COPIES: u64 = 2;
/// Bounds the aligned memory that one write borrows.
const SECTIONS_PER_BATCH: usize = 64;

/// A section as it is to be written.
pub struct SectionImage {
    pub offset: u64,
    pub section: Section,
}

#[derive(Clone)]
pub struct SectionFile {
    disk: Arc<Disk>,
    tier: Tier,
    /// Absent until the table outgrows the root.
    copies: Arc<[OnceLock<Arc<TrackedFile>>; COPIES as usize]>,
}

impl SectionFile {
    pub fn open(disk: &Arc<Disk>, tier: Tier) -> Result<Self> {
        let this = Self { disk: disk.clone(), tier, copies: Arc::default() };
        for (copy, place) in this.copies.iter().enumerate().take(disk.drives.drive_count(tier) * 2)
        {
            if let Some(file) = disk.open_copy(tier, &this.stem(), copy)? {
                if disk.drives.is_new() {
                    file.truncate(0)?;
                }
                place.get_or_init(|| file);
            }
        }
        Ok(this)
    }

    fn stem(&self) -> String {
        format!("{}-table", self.tier)
    }

    /// The size of each copy.
    pub fn sizes(&self) -> Result<[u64; 2]> {
        let size = |copy: usize| self.copies[copy].get().map_or(Ok(0), |copy| copy.file.size());
        Ok([size(0)?, size(1)?])
    }

    /// Preallocates a range of both copies, durably. One thread at a time.
    pub fn back(&self, range: Range<u64>) -> Result<()> {
        for (copy, place) in self.copies.iter().enumerate() {
            if place.get().is_none() {
                let file = self.disk.create_copy(self.tier, &self.stem(), copy)?;
                place.get_or_init(|| file);
            }
        }
        let files: Vec<_> = self.files().collect();
        files.iter().try_for_each(|file| file.back(range.clone()))?;
        self.disk.sync_backing(&files)
    }

    fn files(&self) -> impl Iterator<Item = &TrackedFile> {
        self.copies.iter().filter_map(|copy| Some(&**copy.get()?))
    }

    /// The section that `link` refers to, and whether a copy of it was found damaged.
    pub fn read(&self, position: Position, link: &Link) -> Result<(Section, bool)> {
        if link.generation == 0 {
            return Ok((Section::empty(), false));
        }
        let first = self.read_copy(0, position, link).map(|section| (section, false));
        first.or_else(|_| self.read_copy(1, position, link).map(|section| (section, true)))
    }

    /// One copy of a section that has been written.
    pub fn read_copy(&self, copy: usize, position: Position, link: &Link) -> Result<Section> {
        let file = self.copies[copy].get().map(|copy| &copy.file);
        let file = file.ok_or_else(|| error!(Corrupt, "{}.{copy} is missing", self.stem()))?;
        let (offset, mut block) = (position.offset(link.slot), self.disk.pool.get(BLOCK_BYTES)?);
        file.read_at(offset, &mut block)?;
        let sound = checksum(&block) == link.checksum;
        Section::read_from_bytes(&block).ok().filter(|_| sound).ok_or_else(|| {
            error!(
                Corrupt,
                "the section at offset {offset} of {} is damaged",
                file.path().display()
            )
        })
    }

    /// Writes to both copies, for the next checkpoint to sync.
    pub fn write(&self, images: &[SectionImage]) -> Result<()> {
        for images in images.chunks(SECTIONS_PER_BATCH) {
            let mut buffer = self.disk.pool.get(images.len() * BLOCK_BYTES)?;
            for (block, image) in buffer.chunks_mut(BLOCK_BYTES).zip(images) {
                block.copy_from_slice(image.section.as_bytes());
            }
            let mut writes = Vec::new();
            for copy in self.copies.iter() {
                let file = copy
                    .get()
                    .ok_or_else(|| error!(NoSpace, "cannot replace a lost {} file", self.stem()))?;
                let blocks = images.iter().zip(buffer.chunks(BLOCK_BYTES));
                writes.extend(blocks.map(|(image, block)| (&**file, image.offset, block)));
            }
            self.disk.write_table(&writes, Durability::AtCheckpoint)?;
        }
        Ok(())
    }
}
