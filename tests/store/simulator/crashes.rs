//! Crash points: the disk as it was in the middle of a change, recovered and compared.

use std::sync::{Arc, Mutex};

use bedplate::checksum::checksum_of_parts;
use bedplate::drives::Access;
use bedplate::io::{Fault, SimulatedDisk};

use super::damage::Part;
use super::history::{Floor, Promised};
use super::run::Run;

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
            let choice = self.dice.u8(..10);
            if choice == 0 && !self.is_damaged {
                self.recover_after_kill(&point, promised.durable);
                continue;
            }
            let disk = self.lose_power(&point, 8);
            if self.is_damaged {
                self.recover_damaged(&disk, promised.vouched);
            } else if choice > 1 {
                self.recover(&disk, promised.durable);
            } else if self.flip_any_bit(&disk) == Part::Table {
                self.recover_from_spare_copy(&disk, promised.durable);
            } else {
                self.recover_damaged(&disk, promised.vouched);
            }
        }
    }

    /// Between two steps, when all that has been promised must hold.
    pub fn examine_at_rest(&mut self, has_stopped: bool) {
        let floor = self.history.promised.durable;
        if has_stopped {
            return self.recover_after_kill(&self.disk.snapshot(), floor);
        }
        let disk = self.disk.after_losing_unsynced();
        // A short write that then found no space has spoilt one copy already.
        let db = self.scenario.open(&disk, Access::ReadOnly).expect("an open at rest");
        if db.store.services().sut().damaged_copies().is_empty() {
            self.flip_a_bit(&disk, |part| part == Part::Root);
        }
        drop(db);
        self.recover_from_spare_copy(&disk, floor);
    }

    /// Once in `tears_one_in`, every write under way is torn.
    fn lose_power(&mut self, disk: &SimulatedDisk, tears_one_in: u8) -> SimulatedDisk {
        match self.dice.u8(..tears_one_in) {
            0 => disk.after_tearing_unsynced(self.dice.u64(..)),
            _ => disk.after_power_loss(self.dice.u64(..)),
        }
    }

    /// A killed process leaves writes that are visible and not stable. The next open builds on
    /// them, so it must first make them stable, and with them all that it finds.
    fn recover_after_kill(&mut self, disk: &SimulatedDisk, floor: Floor) {
        self.totals.kills += 1;
        let recorder = Recorder::default();
        recorder.watch(disk);
        let db = self.scenario.open(disk, Access::Create).expect("recovery after a kill");
        disk.stop_observing();
        let world = self.history.explain(&db.read_all(false).expect("reading after a kill"), floor);
        self.assert_still_holds(&disk.after_losing_unsynced(), &world);
        // The first writes are those that could join the killed process's in one power loss.
        let mut points = recorder.take_points();
        points.truncate(20);
        for _ in 0..2 {
            if let Some(point) = self.dice.choice(&points) {
                self.totals.crashes_in_recovery += 1;
                let disk = self.lose_power(point, 2);
                self.recover(&disk, floor);
            }
        }
    }

    /// Recovers a sound disk, which may meet an error or lose power again meanwhile.
    fn recover(&mut self, disk: &SimulatedDisk, floor: Floor) {
        self.totals.crash_points += 1;
        self.scenario.assert_within_capacity(disk);
        let (recorder, choice) = (Recorder::default(), self.dice.u8(..16));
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
        let is_read_only = choice > 10 && self.is_created;
        let access = if is_read_only { Access::ReadOnly } else { Access::Create };
        if is_read_only {
            disk.observe(|operation, _| assert!(!operation.kind.changes_disk(), "{operation:?}"));
        }
        let db = self.scenario.open(disk, access).expect("recovery");
        if choice == 3 {
            self.scribble_on_free_segments(&db, disk);
        }
        let world =
            self.history.explain(&db.read_all(false).expect("reading after recovery"), floor);
        self.totals.crashes_that_lost_commits += u64::from(world != *self.history.latest());
        match choice {
            0 | 4 | 11 => self.assert_tidy(&db, disk, &world),
            5 | 6 => self.live_again(&db, disk, &world),
            _ => {}
        }
        drop(db);
        disk.stop_observing();
        if let Some(point) = self.dice.choice(recorder.take_points()) {
            self.totals.crashes_in_recovery += 1;
            let disk = self.lose_power(&point, 8);
            self.recover(&disk, floor);
        }
    }
}
