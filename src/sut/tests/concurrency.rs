//! Calls that overlap. The simulated disk's observer runs in the middle of an operation, so a call
//! made from there would never return if it waited for that operation.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use fastrand::Rng;

use super::*;
use crate::io::OperationKind;

#[test]
fn allocation_goes_on_during_checkpoints_and_punches() {
    let (setup, disk) = (Setup::new(2, 0), SimulatedDisk::new(1));
    let sut = Arc::new(setup.open(&disk).unwrap().0);
    populate(&sut, (0..600).map(|i| i % 9 / 8));
    sut.checkpoint(b"").unwrap();
    let (inner, punches) = (sut.clone(), Arc::new(AtomicU32::new(0)));
    let seen = punches.clone();
    disk.observe(move |operation, _| {
        seen.fetch_add(u32::from(operation.kind == OperationKind::Punch), Relaxed);
        inner.release(inner.allocate(request(Tier::Hot)).unwrap().segment);
    });
    sut.trim(Tier::Hot, 300).unwrap();
    sut.checkpoint(b"").unwrap();
    disk.stop_observing();
    assert!(punches.load(Relaxed) > 10);
}

#[test]
fn only_what_was_empty_and_unreserved_throughout_a_checkpoint_is_freed() {
    let (setup, disk) = (Setup::new(1, 0), SimulatedDisk::new(1));
    let sut = Arc::new(setup.open(&disk).unwrap().0);
    let [freed, reserved, revived, dying, released] = populate(&sut, [0, 0, 0, 1, 0])[..] else {
        unreachable!()
    };
    sut.reserve(released).unwrap();
    let (inner, done) = (sut.clone(), AtomicBool::new(false));
    disk.observe(move |_, _| {
        if !done.swap(true, Relaxed) {
            inner.reserve(reserved).unwrap();
            inner.adjust(&[(revived, 1), (dying, -1)]).unwrap();
            inner.release(released);
        }
    });
    sut.checkpoint(b"").unwrap();
    disk.stop_observing();
    let handed_out = populate(&sut, [0; 30]);
    let reused = [freed, reserved, revived, dying, released].map(|it| handed_out.contains(&it));
    assert_eq!(reused, [true, false, false, false, false]);
    let (recovered, _) = setup.open(&disk.snapshot()).unwrap();
    assert_eq!(used(&recovered).iter().map(|it| it.0).collect::<Vec<_>>(), [dying]);
}

#[test]
fn writers_share_the_table_with_checkpoints_and_upkeep() {
    let (mut setup, disk) = (Setup::new(2, 0), SimulatedDisk::new(1));
    setup.options.memory_bytes = 0;
    let (sut, _) = setup.open(&disk).unwrap();
    populate(&sut, [0; 1500]);
    sut.checkpoint(b"").unwrap();
    let write = |seed| {
        let (mut rng, mut mine) = (Rng::with_seed(seed), Vec::new());
        for _ in 0..500 {
            let Allocated { segment, incarnation, .. } = sut.allocate(request(Tier::Hot)).unwrap();
            let (stamp, durable) = (setup.stamp(segment, incarnation), rng.bool());
            sut.write(&[(Address::new(segment, 0), &stamp)], durable).unwrap();
            if rng.u8(..20) == 0 {
                sut.sync().unwrap();
                let (recovered, _) = setup.open(&disk.after_losing_unsynced()).unwrap();
                setup.assert_stamped(&recovered, segment, incarnation);
                for (segment, info) in used(&recovered) {
                    setup.assert_stamped(&recovered, segment, info.incarnation);
                }
            }
            sut.adjust(&[(segment, 1)]).unwrap();
            sut.release(segment);
            mine.push((segment, incarnation));
            if mine.len() > 20 {
                let (segment, incarnation) = mine.swap_remove(rng.usize(..20));
                setup.assert_stamped(&sut, segment, incarnation);
                sut.adjust(&[(segment, -1)]).unwrap();
            }
        }
    };
    let stop = AtomicBool::new(false);
    let upkeep: [&(dyn Fn() -> Result<()> + Sync); 2] =
        [&|| sut.checkpoint(b""), &|| sut.trim(Tier::Hot, 2).and(sut.zero_ahead(4))];
    std::thread::scope(|scope| {
        for chore in upkeep {
            scope.spawn(|| {
                while !stop.load(Relaxed) {
                    chore().unwrap();
                    std::thread::yield_now();
                }
            });
        }
        let outcomes = [1, 2, 3].map(|seed| scope.spawn(move || write(seed))).map(|it| it.join());
        stop.store(true, Relaxed);
        assert!(outcomes.iter().all(Result::is_ok));
    });
    sut.checkpoint(b"").unwrap();
    sut.trim(Tier::Hot, 0).unwrap();
    let stats = sut.stats(Tier::Hot);
    assert_eq!((stats.used_segments, stats.free_segments, stats.live_bytes), (60, 0, 60));
    assert_eq!(sut.drives().ledger().used(Tier::Hot), setup.occupied_bytes(&disk, Tier::Hot));
}
