//! One seeded run: its faults, its restarts, and which errors they excuse.

use bedplate::checksum::checksum_of_parts;
use bedplate::drives::{Access, Tier};
use bedplate::io::{Fault, SimulatedDisk};
use bedplate::{Error, ErrorKind};
use fastrand::Rng;

use super::crashes::Recorder;
use super::damage::Part;
use super::history::History;
use super::host::Host;
use super::scenario::Scenario;
use super::totals::Totals;

/// The cold segments that the store keeps for its cleaner.
const COLD_RESERVE_SEGMENTS: u64 = 5;

#[derive(Clone, Copy)]
pub struct Plan {
    pub steps: usize,
    /// One crash point in so many is examined.
    pub crash_point_stride: u64,
    /// A store with two tight tiers is given more than they hold.
    pub overfills: bool,
}

pub struct Run {
    pub plan: Plan,
    pub scenario: Scenario,
    /// Draws what the host does, and what befalls its disk.
    rng: Rng,
    /// Draws what is done to copies of the disk.
    pub dice: Rng,
    pub disk: SimulatedDisk,
    pub recorder: Recorder,
    pub history: History,
    pub totals: Totals,
    /// The first open has returned.
    pub is_created: bool,
    pub is_damaged: bool,
    /// The file system has a limit on its size.
    pub is_squeezed: bool,
    /// The fault that is to strike, or has struck in this step.
    fault: Option<Fault>,
    /// A fault has struck since the store was opened.
    has_met_fault: bool,
    /// For so many more steps, a recent fault makes the disk worth a closer look.
    alert_steps: u8,
}

impl Run {
    /// Runs a seed, and panics if the store breaks a promise. The digest covers every operation on
    /// the disk, and every byte that is there in the end.
    pub fn simulate(seed: u64, plan: Plan) -> (Totals, u32) {
        let (scenario, mut rng) = (Scenario::new(seed), Rng::with_seed(seed));
        let mut run = Self {
            plan,
            disk: scenario.new_disk(),
            scenario,
            dice: rng.fork(),
            rng,
            recorder: Recorder::default(),
            history: History::new(),
            totals: Totals::default(),
            is_created: false,
            is_damaged: false,
            is_squeezed: false,
            fault: None,
            has_met_fault: false,
            alert_steps: 0,
        };
        let mut host = run.start();
        for step in 0..plan.steps {
            host = host.and_then(|host| run.step(host, step));
        }
        if let Some(host) = host {
            run.finish(host);
        }
        run.disk.stop_observing();
        let add = |digest: u32, path| {
            checksum_of_parts(&[&digest.to_le_bytes(), &run.disk.file_bytes(path).unwrap()])
        };
        (run.totals, run.scenario.paths(&run.disk).iter().fold(run.recorder.digest(), add))
    }

    pub fn may_be_full(&self) -> bool {
        self.is_squeezed || self.scenario.options.capacity_bytes.is_some()
    }

    /// Opens the store and compares all of it. `None` if damage has put it out of use.
    fn start(&mut self) -> Option<Host> {
        self.recorder.watch(&self.disk);
        self.disk.set_short_transfers(self.scenario.has_errors && self.rng.u8(..3) == 0);
        (self.fault, self.has_met_fault) = (None, false);
        let (promised, before) = (self.history.promised, self.disk.snapshot());
        let opened = self.scenario.open(&self.disk, Access::Create);
        self.examine_crash_points(promised);
        if self.is_created && !self.is_damaged && !self.is_squeezed {
            self.assert_older_drive_is_refused(&before);
        }
        self.is_created = true;
        // Reading everything would leave no page or object cold, so that is done on a copy.
        let found = opened.and_then(|db| {
            let copy = self.scenario.open(&self.disk.snapshot(), Access::ReadOnly)?;
            Ok((copy.read_all(self.is_damaged)?, db))
        });
        match found {
            Ok((found, db)) => {
                let floor = if self.is_damaged { promised.vouched } else { promised.durable };
                self.history.resume(self.history.explain(&found, floor));
                Some(Host::new(db, self.rng.fork()))
            }
            Err(error) => {
                let is_named = matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::WrongDrive);
                assert!(self.is_damaged && is_named, "the store does not open: {error:?}");
                self.totals.damage_reports += 1;
                None
            }
        }
    }

    fn step(&mut self, mut host: Host, step: usize) -> Option<Host> {
        self.totals.steps += 1;
        let has_stopped = host.db.store.services().check_sound().is_err();
        if self.rng.u32(..if has_stopped { 6 } else { 80 }) == 0 {
            let ending = self.rng.u8(..4);
            return self.restart(host, ending);
        }
        self.plan_trouble(step);
        let promised = self.history.promised;
        let operations = self.disk.operation_count();
        self.act(&mut host);
        self.note_fault();
        self.examine_crash_points(promised);
        if !self.is_damaged {
            self.scenario.assert_within_capacity(&self.disk);
            let rescues = host.db.store.tier_stats().counters.shadow_rescues;
            assert!(rescues == 0 || self.has_met_fault, "a hot copy was wrong");
        }
        if self.alert_steps > 0 && !self.is_damaged && self.disk.operation_count() > operations {
            let has_stopped = host.db.store.services().check_sound().is_err();
            self.alert_steps = if has_stopped { 0 } else { self.alert_steps - 1 };
            self.examine_at_rest(has_stopped);
        }
        if host.has_lost_track {
            return None;
        }
        Some(host)
    }

    fn act(&mut self, host: &mut Host) {
        let overfills = self.plan.overfills && self.scenario.options.cold_capacity_bytes.is_some();
        let outcome = match self.rng.u8(..48) {
            0 if self.scenario.has_large_table => host.grow_table(),
            1..5 if overfills => host.hoard(&mut self.history),
            _ => host.act(&mut self.history),
        };
        let Err(error) = outcome else { return };
        let services = host.db.store.services().clone();
        self.excuse(&error, services.check_sound().is_err());
        if error.kind() == ErrorKind::NoSpace && !self.is_squeezed && overfills {
            let is_full = services.sut().available(Tier::Cold) <= COLD_RESERVE_SEGMENTS;
            self.totals.refusals_with_cold_tier_full += u64::from(is_full);
        }
        if self.struck_fault() == Some(Fault::NoSpace)
            && self.rng.bool()
            && let Err(error) = host.retry(&mut self.history)
        {
            self.excuse(&error, services.check_sound().is_err());
        }
    }

    fn plan_trouble(&mut self, step: usize) {
        if self.scenario.has_damage && !self.is_damaged && step >= self.plan.steps / 4 * 3 {
            self.is_damaged = true;
            if self.rng.u8(..3) == 0 {
                self.flip_any_bit(&self.disk.clone());
            } else {
                self.disk.clear_faults();
                self.inject(Fault::MisdirectedWrite);
            }
        }
        if !self.scenario.has_errors || self.is_damaged {
            return;
        }
        match self.rng.u8(..if self.scenario.is_stormy { 30 } else { 120 }) {
            choice @ 0..5 if self.fault.is_none() => {
                use Fault::*;
                self.inject(
                    [AnyError, ReadError, WriteError, NoSpace, SyncFailure][choice as usize],
                );
            }
            5 => {
                let limit = self.disk.total_allocated_bytes() + self.rng.u64(..100_000);
                self.is_squeezed = true;
                self.disk.set_size_limit(Some(limit));
            }
            6 | 7 => self.relieve(),
            _ => {}
        }
    }

    fn relieve(&mut self) {
        self.is_squeezed = false;
        self.disk.set_size_limit(None);
    }

    fn inject(&mut self, fault: Fault) {
        self.fault = Some(fault);
        self.disk.inject(fault, self.rng.u64(..30));
    }

    fn struck_fault(&self) -> Option<Fault> {
        self.fault.filter(|_| self.disk.planned_faults() == 0)
    }

    fn note_fault(&mut self) {
        if self.struck_fault().is_some() {
            (self.fault, self.has_met_fault, self.alert_steps) = (None, true, 4);
            self.totals.faults += 1;
        }
    }

    /// Panics unless something that was done to the disk accounts for `error`.
    fn excuse(&mut self, error: &Error, has_stopped: bool) {
        let struck = self.struck_fault();
        let is_stopped_by_fault =
            has_stopped && (struck.is_some() || self.has_met_fault || self.is_damaged);
        let is_excused = match error.kind() {
            ErrorKind::NoSpace => self.may_be_full() || struck == Some(Fault::NoSpace),
            // A failed sync may take with it what had been written and not yet synced.
            ErrorKind::Corrupt => self.is_damaged || is_stopped_by_fault,
            // A directory's failed sync refuses every later file there, though the log goes on.
            ErrorKind::Io if self.has_met_fault && error.to_string().contains("sync") => true,
            ErrorKind::Io | ErrorKind::InDoubt => struck.is_some() || is_stopped_by_fault,
            ErrorKind::Failed => is_stopped_by_fault,
            _ => false,
        };
        assert!(is_excused, "nothing excuses {error:?} (struck: {struck:?})");
        self.totals.refusals += u64::from(error.kind() == ErrorKind::NoSpace);
        self.totals.commits_in_doubt += u64::from(error.kind() == ErrorKind::InDoubt);
    }

    /// Ends the process with a close, a kill or a loss of power, and starts another.
    fn restart(&mut self, host: Host, ending: u8) -> Option<Host> {
        let promised = self.history.promised;
        self.totals.add_work_of(&host.db.store);
        let survivor = match ending {
            0 => {
                self.close(host);
                self.disk.after_power_loss(self.rng.u64(..))
            }
            _ => {
                self.disk.kill_processes();
                drop(host);
                match ending {
                    1 => self.disk.after_power_loss(self.rng.u64(..)),
                    _ => self.disk.snapshot(),
                }
            }
        };
        self.disk.stop_observing();
        self.examine_crash_points(promised);
        self.disk = survivor;
        self.start()
    }

    fn close(&mut self, host: Host) {
        let db = host.into_db();
        let services = db.store.services().clone();
        if self.scenario.has_errors && self.fault.is_none() && self.rng.bool() {
            self.fault = Some(Fault::NoSpace);
            self.disk.inject(Fault::NoSpace, self.rng.u64(..3));
        }
        match db.close() {
            Ok(()) => self.history.acknowledge_all(),
            Err(error) => return self.excuse(&error, services.check_sound().is_err()),
        }
        // A close that had room leaves no last flush, so no damage at all may undo a commit.
        if !self.is_damaged && !self.may_be_full() && self.fault.is_none() {
            for _ in 0..3 {
                let copy = self.disk.after_losing_unsynced();
                let floor = self.history.promised.durable;
                match self.flip_any_bit(&copy) {
                    Part::Data => self.recover_damaged(&copy, floor),
                    _ => self.recover_from_spare_copy(&copy, floor),
                }
            }
        }
    }

    /// With the trouble over, the store closes, reopens and has kept nothing that it does not need.
    fn finish(&mut self, host: Host) {
        self.relieve();
        if let Some(host) = self.restart(host, 0).filter(|_| !self.is_damaged) {
            self.assert_tidy(&host.db, &self.disk, self.history.latest());
            assert!(host.db.store.stats().pinned_bytes == 0 || self.may_be_full());
        }
    }
}
