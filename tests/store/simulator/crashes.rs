//! Crash points: the disk as it was in the middle of a change, recovered and compared.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use bedplate::checksum::checksum_of_parts;
use bedplate::drives::Access;
use bedplate::io::{Fault, SimulatedDisk};
use bedplate::{ErrorKind, Result};

use super::history::{Floor, Promised};
use super::model::{PARTITIONS, World};
use super::run::Run;
use super::scenario::Db;

/// Watches a disk.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Recording>>);

#[derive(Default)]
struct Recording {
    points: Vec<SimulatedDisk>,
    digest: u32,
}

impl Recorder {
    pub fn watch(&self, disk: &SimulatedDisk) {
        let shared = self.0.clone();
        disk.observe(move |operation, disk| {
            let mut recording = shared.lock().unwrap();
            let path = operation.path.as_os_str().as_encoded_bytes();
            recording.digest = checksum_of_parts(&[
                &recording.digest.to_le_bytes(),
                &[operation.kind as u8],
                path,
            ]);
            recording.points.extend(operation.kind.changes_disk().then(|| disk.clone()));
        });
    }

    /// The disk in the middle of each of its changes since the last call.
    fn take_points(&self) -> Vec<SimulatedDisk> {
        std::mem::take(&mut self.0.lock().unwrap().points)
    }

    /// Of every operation so far, in order.
    pub fn digest(&self) -> u32 {
        self.0.lock().unwrap().digest
    }
}

impl Run {
    /// `promised` is what had been promised before the first of them.
    pub fn examine_crash_points(&mut self, promised: Promised) {
        for point in self.recorder.take_points() {
            if self.dice.u64(..self.plan.crash_point_stride) != 0 {
                continue;
            }
            let disk = point.after_power_loss(self.dice.u64(..));
            if self.is_damaged {
                self.recover_damaged(&disk, promised.vouched);
            } else if self.dice.u8(..6) == 0 {
                self.flip_a_bit(&disk);
                self.recover_damaged(&disk, promised.vouched);
            } else {
                self.recover(&disk, promised.durable);
            }
        }
    }

    /// Recovers a sound disk, which may meet an error or lose power again meanwhile.
    fn recover(&mut self, disk: &SimulatedDisk, floor: Floor) {
        self.totals.crash_points += 1;
        let (recorder, choice) = (Recorder::default(), self.dice.u8(..12));
        match choice {
            0 | 1 => recorder.watch(disk),
            2 => {
                let fault =
                    [Fault::AnyError, Fault::SyncFailure, Fault::NoSpace][self.dice.usize(..3)];
                disk.inject(fault, self.dice.u64(..if fault == Fault::AnyError { 80 } else { 8 }));
                drop(self.scenario.open(disk, Access::Create));
                self.totals.failed_recoveries += 1 - disk.clear_faults() as u64;
            }
            _ => {}
        }
        let is_read_only = choice > 8 && self.is_created;
        let access = if is_read_only { Access::ReadOnly } else { Access::Create };
        if is_read_only {
            disk.observe(|operation, _| assert!(!operation.kind.changes_disk(), "{operation:?}"));
        }
        let db = self.scenario.open(disk, access).expect("recovery");
        let world =
            self.history.explain(&db.read_all(false).expect("reading after recovery"), floor);
        self.totals.crashes_that_lost_commits += u64::from(world != *self.history.latest());
        if choice % 3 == 0 {
            self.assert_tidy(&db, disk, &world);
        }
        drop(db);
        disk.stop_observing();
        if let Some(point) = self.dice.choice(recorder.take_points()) {
            self.totals.crashes_in_recovery += 1;
            let disk = point.after_power_loss(self.dice.u64(..));
            self.recover(&disk, floor);
        }
    }

    /// The store passes its own check, and its sweep leaves just the files that have keys.
    pub fn assert_tidy(&self, db: &Db, disk: &SimulatedDisk, world: &World) {
        match db.files.tidy().and_then(|()| db.check()) {
            Err(error) if error.kind() == ErrorKind::NoSpace && self.may_be_full() => return,
            result => result.expect("tidying and checking"),
        }
        if db.store.services().drives().is_read_only() {
            return;
        }
        let mut named = BTreeSet::new();
        for (name, _) in PARTITIONS.iter().zip(world).filter(|(_, model)| model.is_some()) {
            let mut view = db.store.partition(name, false).unwrap().view().unwrap();
            let listed = db.files.list(&mut view, b"", b"", |_, info| {
                named.extend(Some(info.generation).filter(|&generation| generation != 0));
                true
            });
            listed.unwrap();
        }
        let paths = self.scenario.paths(disk);
        let stored =
            paths.iter().filter_map(|it| it.extension()?.to_str()?.strip_prefix('g')?.parse().ok());
        assert_eq!(stored.collect::<BTreeSet<u64>>(), named, "generations on the drives");
    }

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

    /// Mostly in or near bytes that are not zero, since the files are sparse.
    pub fn flip_a_bit(&mut self, disk: &SimulatedDisk) {
        let paths = self.scenario.paths(disk);
        let Some(path) = self.dice.choice(&paths) else { return };
        let bytes = disk.file_bytes(path).unwrap();
        let sectors = bytes.chunks(512).enumerate().filter(|(_, sector)| **sector != [0; 512]);
        let Some((index, sector)) = self.dice.choice(Vec::from_iter(sectors)) else { return };
        let reach = if self.dice.bool() { sector.len().min(64) } else { sector.len() };
        let offset = index * 512 + self.dice.usize(..reach);
        disk.flip_bit(path, offset as u64, self.dice.u8(..8)).unwrap();
    }
}
