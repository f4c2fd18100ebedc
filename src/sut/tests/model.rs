//! A seeded workload against a plain map, with a crash or a fault at every step.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::io::Fault;

type Contents = BTreeMap<SegmentId, SegmentInfo>;

/// What recovery must find.
#[derive(Default)]
struct Promise {
    /// The last checkpoint, and one that may have replaced it, by record.
    checkpoints: BTreeMap<Option<Vec<u8>>, Contents>,
    /// Reserved and durably written, as a log's tail is.
    tail: BTreeMap<SegmentId, u64>,
    last_incarnation: u64,
}

struct Run {
    setup: Setup,
    disk: SimulatedDisk,
    sut: Option<Sut>,
    rng: Rng,
    contents: Contents,
    promise: Arc<Mutex<Promise>>,
}

impl Run {
    fn new(seed: u64) -> Self {
        let mut setup = Setup::new(1 + seed as usize % 3, seed as usize % 2);
        setup.options.memory_bytes = 0;
        let disk = SimulatedDisk::new(seed);
        if seed % 4 == 2 {
            disk.refuse_hole_punching();
        }
        if seed % 4 == 3 {
            disk.refuse_direct_open();
        }
        let checkpoints = [(None, Contents::new())].into();
        let promise = Arc::new(Mutex::new(Promise { checkpoints, ..Default::default() }));
        Self {
            setup,
            disk,
            sut: None,
            rng: Rng::with_seed(seed),
            contents: Contents::new(),
            promise,
        }
    }

    fn sut(&self) -> &Sut {
        self.sut.as_ref().unwrap()
    }

    fn tier(&mut self) -> Tier {
        if self.setup.drives.cold.is_empty() || self.rng.u8(..4) > 0 {
            Tier::Hot
        } else {
            Tier::Cold
        }
    }

    fn reopen(&mut self) -> Result<()> {
        self.sut = None;
        let (sut, record) = self.setup.open(&self.disk)?;
        let tail = self.promise.lock().tail.clone();
        for &segment in tail.keys() {
            sut.adopt(segment, 0)?;
        }
        let mut promise = self.promise.lock();
        promise.checkpoints.retain(|kept, _| *kept == record);
        self.contents = promise.checkpoints[&record].clone();
        drop(promise);
        self.sut = Some(sut);
        if record.is_none() { self.checkpoint() } else { Ok(()) }
    }

    fn checkpoint(&mut self) -> Result<()> {
        let mut record = self.rng.u64(..).to_le_bytes().to_vec();
        record.resize(self.rng.usize(8..=MAX_ROOT_RECORD_BYTES), 7);
        let key = Some(record.clone());
        self.promise.lock().checkpoints.insert(key.clone(), self.contents.clone());
        let outcome = self.sut().checkpoint(&record);
        let checkpoints = &mut self.promise.lock().checkpoints;
        match &outcome {
            Ok(()) => checkpoints.retain(|kept, _| *kept == key),
            Err(error)
                if error.kind() == ErrorKind::NoSpace && !checkpoints.contains_key(&None) =>
            {
                checkpoints.remove(&key);
            }
            Err(_) => {}
        }
        outcome
    }

    fn allocate(&mut self, tier: Tier) -> Result<(Allocated, u8)> {
        let (stream, keep_free, prefer_written) =
            (self.rng.u8(..), self.rng.u32(..3), self.rng.bool());
        let new = self.sut().allocate(Request { tier, stream, keep_free, prefer_written })?;
        let mut promise = self.promise.lock();
        let protected = promise.checkpoints.values().chain([&self.contents]);
        assert_eq!(protected.filter(|contents| contents.contains_key(&new.segment)).count(), 0);
        assert!(!promise.tail.contains_key(&new.segment));
        assert!(self.sut().stats(tier).free_segments >= keep_free.into());
        assert!(new.incarnation > promise.last_incarnation);
        promise.last_incarnation = new.incarnation;
        Ok((new, stream))
    }

    /// Allocates `count` segments, and gives live bytes to one in `spread`.
    fn fill(&mut self, count: usize, spread: usize) -> Result<()> {
        let tier = self.tier();
        for i in 0..count {
            let (Allocated { segment, incarnation, .. }, stream) = self.allocate(tier)?;
            if i % spread == 0 {
                let stamp = self.setup.stamp(segment, incarnation);
                let written = self.sut().write_unsynced(&[(Address::new(segment, 0), &stamp)]);
                written.inspect_err(|_| self.sut().release(segment))?;
                let (live_bytes, born) = (self.rng.u32(1..=SEGMENT_BYTES), self.sut().clock() - 1);
                self.sut().adjust(&[(segment, live_bytes.into())])?;
                let info = SegmentInfo { live_bytes, stream, born, incarnation, reserved: false };
                self.contents.insert(segment, info);
            }
            self.sut().release(segment);
        }
        Ok(())
    }

    fn extend_tail(&mut self) -> Result<()> {
        let mut new = Vec::new();
        for durable in [false, true].into_iter().skip(self.rng.usize(..2)) {
            let (Allocated { segment, incarnation, .. }, _) = self.allocate(Tier::Hot)?;
            let stamp = self.setup.stamp(segment, incarnation);
            self.sut().write(&[(Address::new(segment, 0), &stamp)], durable)?;
            new.push((segment, incarnation));
        }
        self.promise.lock().tail.extend(new);
        Ok(())
    }

    fn kill_bytes(&mut self) -> Result<()> {
        let mut changes = Vec::new();
        self.contents.retain(|&segment, info| {
            let dead =
                [0, 0, self.rng.u32(..info.live_bytes), info.live_bytes][self.rng.usize(..4)];
            info.live_bytes -= dead;
            changes.push((segment, -i64::from(dead)));
            info.live_bytes > 0
        });
        self.sut().adjust(&changes)
    }

    fn step(&mut self) -> Result<()> {
        if self.sut.is_none() || self.promise.lock().checkpoints.contains_key(&None) {
            return self.reopen();
        }
        let (tier, few) = (self.tier(), self.rng.u32(..6));
        match self.rng.u8(..20) {
            0..3 => self.fill(few as usize, 1),
            3 => self.fill(500, 90),
            4..7 => self.extend_tail(),
            7..10 => self.kill_bytes(),
            10..14 => self.checkpoint(),
            14..16 => self.sut().trim(tier, few),
            16 => self.sut().zero_ahead(few),
            17 => self.reopen(),
            _ => {
                let tail = std::mem::take(&mut self.promise.lock().tail);
                tail.into_keys().try_for_each(|segment| self.sut().try_release(segment))
            }
        }
    }

    fn check_recovery(&self, disk: &SimulatedDisk) {
        check_recovery(&self.setup, disk, &self.promise.lock());
    }
}

fn check_recovery(setup: &Setup, disk: &SimulatedDisk, promise: &Promise) {
    let (sut, record) = setup.open(disk).unwrap();
    let contents = promise.checkpoints.get(&record).expect("a checkpoint that was lost or refused");
    assert!(used(&sut).into_iter().eq(contents.clone()));
    let ledger = sut.drives().ledger();
    for (&segment, &incarnation) in &promise.tail {
        sut.adopt(segment, 0).unwrap();
        setup.assert_stamped(&sut, segment, incarnation);
    }
    let new = sut.allocate(request(Tier::Hot)).unwrap();
    assert!(!contents.contains_key(&new.segment) && !promise.tail.contains_key(&new.segment));
    assert!(new.incarnation > promise.last_incarnation);
    let segment_bytes = |path: &std::path::PathBuf| {
        let file = sut
            .drives()
            .io()
            .open_directory(path)?
            .open("segments.0", crate::io::OpenMode::ReadOnly);
        file?.allocated_bytes()
    };
    let occupied: u64 = setup.drives.hot.iter().map(|path| segment_bytes(path).unwrap()).sum();
    assert!(occupied >= sut.stats(Tier::Hot).backed_bytes, "a segment has no backing");
    assert!(occupied < ledger.used(Tier::Hot), "the ledger misses a segment");
    sut.trim(Tier::Hot, 0).unwrap();
    for (&segment, info) in contents {
        setup.assert_stamped(&sut, segment, info.incarnation);
    }
}

/// More seeds than CI has time for: `SUT_SEEDS=500 cargo test --lib sut::`.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SUT_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn power_loss_or_a_kill_at_any_operation_keeps_every_promise() {
    for seed in seeds(4) {
        let mut run = Run::new(seed);
        let (setup, promise) = (run.setup.clone(), run.promise.clone());
        run.disk.observe(move |operation, disk| {
            if operation.kind.changes_disk() {
                let crashed = match operation.index % 5 {
                    0 => disk.snapshot(),
                    _ => disk.after_power_loss(operation.index),
                };
                check_recovery(&setup, &crashed, &promise.lock());
            }
        });
        (0..60).for_each(|_| run.step().unwrap());
    }
}

#[test]
fn the_table_matches_a_map_through_crashes_and_eviction() {
    for seed in seeds(4) {
        let mut run = Run::new(seed);
        run.step().unwrap();
        run.fill(2000, 20).unwrap();
        for step in 0..300 {
            run.step().unwrap();
            assert!(used(run.sut()).into_iter().eq(run.contents.clone()), "seed {seed}");
            let live = Tier::ALL.map(|tier| run.sut().stats(tier).live_bytes);
            let expected =
                run.contents.values().map(|info| u64::from(info.live_bytes)).sum::<u64>();
            assert_eq!(live[0] + live[1], expected);
            run.check_recovery(&run.disk.after_power_loss(step));
            if step % 23 == 0 {
                (run.disk, run.sut) = (run.disk.after_power_loss(step), None);
            }
        }
    }
}

/// Runs the workload once for each operation that `fault` can strike, until it outlasts the run.
fn strike_everywhere(fault: Fault, seed: u64, after: impl Fn(&mut Run, Error)) {
    for skipped in 0.. {
        let mut run = Run::new(seed);
        run.disk.inject(fault, skipped);
        for _ in 0..25 {
            if let Err(error) = run.step() {
                run.check_recovery(&run.disk.after_power_loss(skipped));
                after(&mut run, error);
            }
        }
        if run.disk.clear_faults() > 0 {
            return assert!(skipped > 20);
        }
        run.check_recovery(&run.disk.after_power_loss(skipped));
    }
}

#[test]
fn no_space_at_any_write_loses_nothing_and_is_not_latched() {
    for seed in seeds(2) {
        strike_everywhere(Fault::NoSpace, seed, |_, error| {
            assert_eq!(error.kind(), ErrorKind::NoSpace, "{error}");
        });
    }
}

#[test]
fn any_failed_sync_stops_all_writing_until_a_reopen() {
    for seed in seeds(2) {
        strike_everywhere(Fault::SyncFailure, seed * 3, |run, error| {
            assert!(matches!(error.kind(), ErrorKind::Io | ErrorKind::InDoubt), "{error}");
            if let Some(sut) = run.sut.take() {
                for refused in [sut.write(&[], false), sut.sync(), sut.checkpoint(b"")] {
                    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Failed);
                }
            }
        });
    }
}

#[test]
fn an_error_from_any_operation_loses_nothing() {
    for seed in seeds(1) {
        strike_everywhere(Fault::AnyError, seed, |run, _| run.sut = None);
    }
}
