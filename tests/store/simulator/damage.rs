//! Flipped bits and stale drives, and what the store may make of them.

use std::path::{Path, PathBuf};

use bedplate::drives::{Access, IDENTITY_FILE};
use bedplate::io::SimulatedDisk;
use bedplate::{ErrorKind, Result};

use super::history::Floor;
use super::run::Run;
use super::scenario::Db;

/// What a file holds. All but data has two copies.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Identity,
    Root,
    Table,
    Data,
}

impl Part {
    fn of(path: &Path) -> Self {
        match path.file_name().unwrap().to_str().unwrap() {
            IDENTITY_FILE => Self::Identity,
            name if name.starts_with("root.") => Self::Root,
            name if name.contains("-table.") => Self::Table,
            _ => Self::Data,
        }
    }
}

impl Run {
    /// A damaged disk may be refused, in whole or in part. What it does give must be right.
    pub fn recover_damaged(&mut self, disk: &SimulatedDisk, floor: Floor) {
        self.totals.damaged_recoveries += 1;
        let read = |db: Db| -> Result<()> {
            self.history.explain(&db.read_all(true)?, floor);
            db.check()
        };
        if let Err(error) = self.scenario.open(disk, Access::Create).and_then(read) {
            let is_full = error.kind() == ErrorKind::NoSpace && self.may_be_full();
            let is_named = matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::WrongDrive);
            assert!(is_named || is_full, "damage was reported as {error:?}");
            self.totals.damage_reports += u64::from(is_named);
        }
    }

    /// One copy is damaged and the other is sound, so nothing at all is lost.
    pub fn recover_from_spare_copy(&mut self, disk: &SimulatedDisk, floor: Floor) {
        self.totals.damaged_recoveries += 1;
        self.totals.spare_copies_used += 1;
        let db = self.scenario.open(disk, Access::Create).expect("recovery from a spare copy");
        let world = self.history.explain(&db.read_all(false).expect("reading"), floor);
        self.assert_tidy(&db, disk, &world);
    }

    /// The table's files are few, so they are chosen more often than the others.
    pub fn flip_any_bit(&mut self, disk: &SimulatedDisk) -> Part {
        let has_table = self.scenario.paths(disk).iter().any(|path| Part::of(path) == Part::Table);
        match has_table && self.dice.bool() {
            true => self.flip_a_bit(disk, |part| part == Part::Table),
            false => self.flip_a_bit(disk, |_| true),
        }
    }

    /// Flips a bit in or near bytes that are not zero, since the files are sparse.
    pub fn flip_a_bit(&mut self, disk: &SimulatedDisk, is_target: fn(Part) -> bool) -> Part {
        let mut paths: Vec<PathBuf> = self.scenario.paths(disk);
        paths.retain(|path| is_target(Part::of(path)));
        let Some(path) = self.dice.choice(&paths) else { return Part::Data };
        if let Some(sector) = self.dice.choice(disk.used_sectors(path).unwrap()) {
            let reach = if self.dice.bool() { 64 } else { 512 };
            let offset = sector + self.dice.u64(..reach);
            // A file may end within the sector.
            let flipped = disk.flip_bit(path, offset, self.dice.u8(..8));
            self.totals.damaged_sections +=
                u64::from(flipped.is_ok() && Part::of(path) == Part::Table);
        }
        Part::of(path)
    }

    /// One drive is put back as it was `before` the open that has just returned.
    pub fn assert_older_drive_is_refused(&mut self, before: &SimulatedDisk) {
        let directories = Vec::from_iter(self.scenario.directories());
        if directories.len() > 1 {
            let disk = self.disk.snapshot();
            disk.restore_directory(self.dice.choice(directories).unwrap(), before).unwrap();
            let refusal = self.scenario.open(&disk, Access::Create).err().map(|it| it.kind());
            assert_eq!(refusal, Some(ErrorKind::WrongDrive), "an older drive");
            self.totals.stale_drives += 1;
        }
    }
}
