//! Where a tier's segments lie: striped over its drives, in files of up to 1 TiB.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::SegmentId;
use super::disk::{Disk, TrackedFile};
use crate::Result;
use crate::drives::{Extent, Stripe, Tier};
use crate::error::error;

/// Under the limit of every usual file system, and large enough that the files can all stay open.
const FILE_BYTES: u64 = 1 << 40;
const MAX_FILES: usize = 1024;

pub struct SegmentFiles {
    disk: Arc<Disk>,
    tier: Tier,
    drives: usize,
    pub stripe: Stripe,
    segment_bytes: u64,
    /// File `n` is on drive `n % drives`. They are never removed, so finding one takes no lock.
    files: Box<[OnceLock<Arc<TrackedFile>>]>,
}

impl SegmentFiles {
    /// Opens the files of a tier that had `recorded` segments, and any that were made since.
    pub fn open(disk: &Arc<Disk>, tier: Tier, segment_bytes: u32, recorded: u32) -> Result<Self> {
        let drives = disk.drives.drive_count(tier);
        let slots = if drives == 0 { 0 } else { MAX_FILES.next_multiple_of(drives) };
        let files = (0..slots).map(|_| OnceLock::new()).collect();
        let segment_bytes = segment_bytes.into();
        let stripe = Stripe::new(segment_bytes, drives.max(1), 0)?;
        let this = Self { disk: disk.clone(), tier, drives, stripe, segment_bytes, files };
        for drive in 0..drives {
            for number in (drive..slots).step_by(drives) {
                let Some(file) = disk.open(tier, drive, &this.name(number))? else {
                    if this.index_at(number, 0) < recorded.into() {
                        return Err(this.missing(number));
                    }
                    break;
                };
                if disk.drives.is_new() {
                    file.truncate(0)?;
                }
                this.files[number].get_or_init(|| file);
            }
        }
        Ok(this)
    }

    pub fn drive_count(&self) -> usize {
        self.drives
    }

    fn name(&self, number: usize) -> String {
        format!("segments.{}", number / self.drives)
    }

    fn missing(&self, number: usize) -> crate::Error {
        let directory = self.disk.directory(self.tier, number % self.drives);
        error!(Corrupt, "{} is missing", directory.path().join(self.name(number)).display())
    }

    /// The number of a segment's file, and its offset there.
    fn place(&self, index: u32) -> (usize, u64) {
        let Extent { drive, file_offset, .. } =
            self.stripe.locate(u64::from(index) * self.segment_bytes);
        ((file_offset / FILE_BYTES) as usize * self.drives + drive, file_offset % FILE_BYTES)
    }

    /// The inverse of [`place`](Self::place).
    fn index_at(&self, number: usize, offset: u64) -> u64 {
        let on_drive = (number / self.drives) as u64 * FILE_BYTES + offset;
        on_drive / self.segment_bytes * self.drives as u64 + (number % self.drives) as u64
    }

    pub fn find(&self, index: u32) -> Result<(&TrackedFile, u64)> {
        let (number, offset) = self.place(index);
        let found = self.files.get(number).and_then(OnceLock::get).map(|file| (&**file, offset));
        found.ok_or_else(|| error!(Corrupt, "no file holds {}", SegmentId::new(self.tier, index)))
    }

    fn existing(&self) -> impl Iterator<Item = (usize, &TrackedFile)> {
        self.files.iter().enumerate().filter_map(|(number, file)| Some((number, &**file.get()?)))
    }

    /// One past the last segment that any file reaches.
    pub fn end(&self) -> Result<u32> {
        let mut end = 0;
        for (number, TrackedFile { file, .. }) in self.existing() {
            if let Some(last_byte) = file.size()?.min(FILE_BYTES).checked_sub(1) {
                end = end.max(self.index_at(number, last_byte) + 1);
            }
        }
        Ok(end.min(super::MAX_SEGMENTS.into()) as u32)
    }

    /// The space that the file system has given the files.
    pub fn occupied_bytes(&self) -> Result<u64> {
        self.existing().map(|(_, file)| file.file.allocated_bytes()).sum()
    }

    /// The ranges that `indexes` cover, with neighbours joined, each with its file's number.
    fn runs(&self, indexes: &[u32]) -> Vec<(usize, Range<u64>)> {
        let mut places: Vec<_> = indexes.iter().map(|&index| self.place(index)).collect();
        places.sort_unstable();
        let runs = places.chunk_by(|left, right| (left.0, left.1 + self.segment_bytes) == *right);
        runs.map(|run| (run[0].0, run[0].1..run[0].1 + run.len() as u64 * self.segment_bytes))
            .collect()
    }

    /// Preallocates segments, durably. One thread at a time.
    pub fn back(&self, indexes: &[u32]) -> Result<()> {
        let mut changed: Vec<&TrackedFile> = Vec::new();
        for (number, range) in self.runs(indexes) {
            // Every drive has its file before any has space in one, so a missing file means damage.
            let first = number - number % self.drives;
            let row = (first..first + self.drives).map(|number| self.file_or_new(number));
            let row = row.collect::<Result<Vec<_>>>()?;
            self.disk.sync_names(&row)?;
            let file = row[number - first];
            file.back(range)?;
            if changed.last().is_none_or(|&last| !std::ptr::eq(last, file)) {
                changed.push(file);
            }
        }
        self.disk.sync_backing(&changed)
    }

    fn file_or_new(&self, number: usize) -> Result<&TrackedFile> {
        let slot = self.files.get(number).ok_or_else(|| {
            error!(NoSpace, "the {} tier has reached its limit of 1 PiB", self.tier)
        })?;
        if let Some(file) = slot.get() {
            return Ok(file);
        }
        let file = self.disk.create(self.tier, number % self.drives, &self.name(number))?;
        Ok(slot.get_or_init(|| file))
    }

    /// Gives segments' space back. False if the file system has no holes.
    pub fn punch(&self, indexes: &[u32]) -> Result<bool> {
        let mut punched = true;
        for (number, range) in self.runs(indexes) {
            if let Some(file) = self.files.get(number).and_then(OnceLock::get) {
                punched &= file.file.punch(range.start, range.end - range.start)?;
            }
        }
        Ok(punched)
    }

    /// Makes every punch and truncation so far stable.
    pub fn sync_giving_back(&self) -> Result<()> {
        self.disk.sync_backing(&Vec::from_iter(self.existing().map(|(_, file)| file)))
    }

    /// Cuts off every segment from `end` on.
    pub fn truncate(&self, end: u32) -> Result<()> {
        self.existing().try_for_each(|(number, file)| {
            let below_end = u64::from(end).saturating_sub(self.index_at(number, 0));
            file.truncate(below_end.div_ceil(self.drives as u64) * self.segment_bytes)
        })
    }
}
