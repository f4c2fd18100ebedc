//! The files of a generation that is being written: their tiers, their room and their syncs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::pieces::Write;
use crate::drives::{DriveId, Tier};
use crate::files::layout::{Layout, MAX_FILE_BYTES, Part, Run};
use crate::files::options::{FileOptions, Placement, padded};
use crate::files::service::Shared;
use crate::io::{BLOCK_BYTES, File, OpenMode};
use crate::{ErrorKind, Result};

/// The most room that is taken ahead of the data.
const MAX_AHEAD_BYTES: u64 = 256 << 20;

/// Dropping it removes the files, unless they were kept.
pub struct Constituents {
    shared: Arc<Shared>,
    layout: Layout,
    name: String,
    expected_bytes: u64,
    /// Where the file moves on to the cold drives.
    hot_limit: u64,
    /// By tier: what the ledger has been told.
    claimed: [u64; 2],
    /// Each file that has been made, and its length.
    lengths: BTreeMap<DriveId, u64>,
    is_kept: bool,
}

impl Constituents {
    pub fn new(shared: Arc<Shared>, key: &[u8], options: FileOptions) -> Result<Self> {
        shared.name_syncs.check()?;
        let part = |tier, unit_bytes| {
            let drive_count = shared.drives().drive_count(tier).max(1) as u64;
            Part { bytes: 0, unit_bytes, drive_count }
        };
        let layout = Layout {
            generation: shared.registry.new_generation()?,
            digest: blake3::hash(key).into(),
            parts: [
                part(Tier::Hot, shared.options.stripe_bytes),
                part(Tier::Cold, shared.options.cold_stripe_bytes),
            ],
            sums_space: 0,
            sums_seid: 0,
        };
        let hot_limit = match options.placement {
            Placement::Split if shared.has_cold_tier() => shared.options.prefix_bytes,
            Placement::Cold if shared.has_cold_tier() => 0,
            _ => MAX_FILE_BYTES,
        };
        Ok(Self {
            name: layout.name(),
            shared,
            layout,
            expected_bytes: options.expected_bytes,
            hot_limit: whole_blocks(hot_limit.min(MAX_FILE_BYTES)),
            claimed: [0; 2],
            lengths: BTreeMap::new(),
            is_kept: false,
        })
    }

    pub fn layout_mut(&mut self) -> &mut Layout {
        &mut self.layout
    }

    /// Adds `bytes` to the file: finds their room, and says where a buffer that holds them goes.
    pub fn extend(&mut self, bytes: u64, is_last: bool) -> Result<Vec<Write>> {
        let start = self.layout.size();
        let end = start + bytes;
        if start < self.hot_limit {
            self.claim_hot(end.min(self.hot_limit), is_last)?;
        }
        self.layout.parts[0].bytes = end.min(self.hot_limit);
        self.layout.parts[1].bytes = end.saturating_sub(self.hot_limit);
        if end > self.hot_limit {
            self.claim(Tier::Cold, end - self.hot_limit, is_last)?;
        }
        let layout = self.layout;
        let mut writes = Vec::new();
        for run in layout.runs(start..end) {
            let file = self.prepare(run)?;
            writes.push(Write { file, file_offset: run.file_offset, parts: SmallVec::new() });
        }
        let mut at = 0;
        for (place, chunk) in layout.chunks(start..end) {
            let (parts, next) = (&mut writes[place].parts, at + padded(chunk.bytes) as usize);
            match parts.last_mut() {
                Some(last) if last.end == at => last.end = next,
                _ => parts.push(at..next),
            }
            at = next;
        }
        Ok(writes)
    }

    /// With a cold tier, the prefix ends early when the hot drives are short of room.
    fn claim_hot(&mut self, needed: u64, is_last: bool) -> Result<()> {
        if !self.shared.has_cold_tier() {
            return self.claim(Tier::Hot, needed, is_last);
        }
        let share = self.shared.drives().ledger().capacity(Tier::Hot).unwrap_or(u64::MAX) / 2;
        let more = padded(needed).saturating_sub(self.claimed[0]);
        let taken = &self.shared.footprint[0];
        let more = more.min(whole_blocks(share.saturating_sub(taken.load(Relaxed))));
        if self.shared.services.with_disk(|| self.shared.claim(Tier::Hot, more)).is_ok() {
            // Another writer may have taken the same room.
            if more > 0 && taken.load(Relaxed) > share {
                self.shared.release(Tier::Hot, more);
            } else {
                self.claimed[0] += more;
            }
        }
        if self.claimed[0] < needed {
            self.hot_limit = self.claimed[0];
        }
        Ok(())
    }

    /// Claims the first `needed` bytes of a tier's part, and more while there is plenty of room.
    /// Writes that extend a file take turns, and those into room reserved ahead do not.
    fn claim(&mut self, tier: Tier, needed: u64, is_last: bool) -> Result<()> {
        let (shared, claimed) = (&self.shared, &mut self.claimed[tier as usize]);
        let more = padded(needed).saturating_sub(*claimed);
        if more == 0 {
            return Ok(());
        }
        shared.services.with_disk(|| shared.claim(tier, more))?;
        *claimed += more;
        let left = shared.drives().ledger().room(tier);
        let expected = self.expected_bytes.saturating_sub(self.layout.size() + more);
        let ahead = whole_blocks(expected.max(needed).min(MAX_AHEAD_BYTES).min(left / 16));
        if !is_last && shared.claim(tier, ahead).is_ok() {
            *claimed += ahead;
        }
        Ok(())
    }

    /// The file that takes `run`, made if this is its first, and lengthened to the room claimed.
    fn prepare(&mut self, run: Run) -> Result<File> {
        let Run { drive, file_offset, bytes } = run;
        let is_new = !self.lengths.contains_key(&drive);
        let mode = if is_new { OpenMode::CreateNew } else { OpenMode::ReadWrite };
        let (shared, name) = (&self.shared, &self.name);
        let file = shared.services.with_disk(|| shared.drives().open_file(drive, name, mode))?;
        let length = self.lengths.entry(drive).or_insert(0);
        let end = file_offset + padded(bytes);
        if end > *length {
            let claimed = self.claimed[drive.tier as usize];
            let ahead = self.layout.stripe(drive.tier).constituent_bytes(claimed, drive.index);
            *length = ahead;
            if ahead > end
                && let Err(error) = file.allocate(file_offset, ahead - file_offset)
            {
                if error.kind() != ErrorKind::NoSpace {
                    return Err(error);
                }
                // The drive is nearly full. What the attempt took goes back, and only the run is asked for.
                *length = end;
                file.truncate(end)?;
                shared.services.with_disk(|| file.allocate(file_offset, end - file_offset))?;
            }
        }
        Ok(file)
    }

    /// Cuts each file to its size and makes it durable, with its name. No write is in flight.
    pub fn seal(&mut self) -> Result<()> {
        let drives = self.shared.drives();
        let mut batch = drives.io().batch();
        for Run { drive, bytes, .. } in self.layout.runs(0..self.layout.size()) {
            let file = drives.open_file(drive, &self.name, OpenMode::ReadWrite)?;
            if self.lengths.get(&drive) != Some(&bytes) {
                file.truncate(bytes)?;
            }
            batch.sync(&file);
        }
        batch.run()?;
        self.shared.name_syncs.sync(drives, self.lengths.keys().copied())?;
        for tier in Tier::ALL {
            let needed = self.layout.footprint(tier);
            let claimed = std::mem::replace(&mut self.claimed[tier as usize], needed);
            self.shared.release(tier, claimed - needed);
        }
        Ok(())
    }

    /// Leaves the files and their room to whoever has the generation, which it returns.
    pub fn keep(&mut self) -> u64 {
        self.is_kept = true;
        self.layout.generation
    }
}

impl Drop for Constituents {
    fn drop(&mut self) {
        if self.is_kept {
            return;
        }
        let shared = &self.shared;
        let unlinks = self.lengths.keys().map(|&drive| shared.unlink_if_there(drive, &self.name));
        let mut removed = unlinks.fold(Ok(()), Result::and);
        // A name that a crash brought back would pass the capacity, if its room had been reused.
        let drives = shared.drives();
        if drives.ledger().has_capacity() {
            removed = removed.and(shared.name_syncs.sync(drives, self.lengths.keys().copied()));
        }
        let is_removed = removed.is_ok();
        // Files that stay keep their room, until the next open's sweep.
        for tier in Tier::ALL.into_iter().filter(|_| is_removed) {
            shared.release(tier, self.claimed[tier as usize]);
        }
        shared.holds.lock().discard(&self.layout, is_removed);
    }
}

fn whole_blocks(bytes: u64) -> u64 {
    bytes - bytes % BLOCK_BYTES as u64
}
