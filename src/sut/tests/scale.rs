//! What large tables and small ones cost.

use fastrand::Rng;

use super::*;
use crate::io::OpenMode;

const TIB: u64 = 1 << 40;

fn reads_during<T>(disk: &SimulatedDisk, action: impl FnOnce() -> T) -> (u64, T) {
    let before = disk.traffic("/hot0").reads;
    let result = action();
    (disk.traffic("/hot0").reads - before, result)
}

/// Checks a table of `segments`, which have `live_bytes`, through a crash.
fn check_large_table(setup: &Setup, disk: &SimulatedDisk, mut live: Vec<(SegmentId, u32)>) {
    let disk = disk.after_losing_unsynced();
    let (reads, (sut, _)) = reads_during(&disk, || setup.open(&disk).unwrap());
    assert!(reads <= 4, "opening took {reads} reads");
    assert_eq!(sut.stats(Tier::Hot).live_bytes, live.iter().map(|it| u64::from(it.1)).sum::<u64>());

    let pairs = |found: Vec<(SegmentId, SegmentInfo)>| -> Vec<_> {
        found.into_iter().map(|(segment, info)| (segment, info.live_bytes)).collect()
    };
    let (reads, emptiest) = reads_during(&disk, || sut.victims(Tier::Hot, 10, Policy::Emptiest));
    assert!(reads <= 100, "finding victims took {reads} reads");
    live.sort_by_key(|&(segment, live_bytes)| (live_bytes, segment));
    assert_eq!(pairs(emptiest.unwrap()), live[..10]);
    live.sort();
    assert!(pairs(used(&sut)) == live);
    assert!(sut.resident_bytes() <= setup.options.memory_bytes);

    let before = sut.bytes_written();
    sut.adjust(&[(live[live.len() / 2].0, 1)]).unwrap();
    sut.checkpoint(b"").unwrap();
    assert!(sut.bytes_written() - before <= 2 * 6 * BLOCK_BYTES as u64);
}

#[test]
fn a_full_table_of_64_tib_stays_under_a_small_ceiling() {
    let (mut setup, disk) = (Setup::new(1, 0), SimulatedDisk::new(1));
    setup.options = SutOptions { segment_bytes: 1 << 30, memory_bytes: 256 << 10 };
    let (sut, _) = setup.open(&disk).unwrap();
    let (mut rng, mut live) = (Rng::with_seed(1), Vec::new());
    for _ in 0..64 {
        let bytes: Vec<_> = (0..1024).map(|_| rng.u32(1..1 << 30)).collect();
        live.extend(populate(&sut, bytes.clone()).into_iter().zip(bytes));
        sut.checkpoint(b"").unwrap();
    }
    assert_eq!(sut.stats(Tier::Hot).used_segments << 30, 64 * TIB);
    check_large_table(&setup, &disk, live.clone());

    // One batch that changes every section, and so must write them out as it goes.
    sut.adjust(&live.iter().map(|&(segment, _)| (segment, 1)).collect::<Vec<_>>()).unwrap();
    assert!(sut.resident_bytes() <= setup.options.memory_bytes);
    check_large_table(&setup, &disk.after_power_loss(1), live);

    let score = |(_, info): &(SegmentId, SegmentInfo)| {
        (f64::from(1 << 30) / f64::from(info.live_bytes) - 1.0)
            * ((65537 - info.born) as f64).sqrt()
    };
    let mut all: Vec<_> = used(&sut).iter().map(score).collect();
    all.sort_by(|left, right| right.total_cmp(left));
    let found: f64 =
        sut.victims(Tier::Hot, 50, Policy::CostBenefit).unwrap().iter().map(score).sum();
    assert!(found >= 0.99 * all[..50].iter().sum::<f64>());
}

#[test]
fn a_sparse_table_of_64_tib_in_1_mib_segments() {
    let (mut setup, disk) = (Setup::new(1, 0), SimulatedDisk::new(1));
    setup.options = SutOptions { segment_bytes: 1 << 20, memory_bytes: 256 << 10 };
    setup.open(&disk).unwrap().0.checkpoint(b"").unwrap();
    let directory = Io::simulated(&disk).open_directory("/hot0".as_ref()).unwrap();
    for number in 0..64 {
        directory
            .open(&format!("segments.{number}"), OpenMode::Create)
            .unwrap()
            .truncate(TIB)
            .unwrap();
    }
    let (sut, _) = setup.open(&disk).unwrap();
    let last = SegmentId((64 << 20) - 1);
    let live: Vec<_> =
        (0..500).map(|i| (SegmentId(last.0 - i * 134_021), 1 + i * 7919 % 1009)).collect();
    for &(segment, bytes) in &live {
        sut.adopt(segment, 0).unwrap();
        sut.adjust(&[(segment, bytes.into())]).unwrap();
        sut.release(segment);
    }
    assert_eq!(sut.adopt(SegmentId(last.0 + 1), 0).unwrap_err().kind(), ErrorKind::Corrupt);
    assert!(sut.resident_bytes() <= setup.options.memory_bytes);
    sut.write(&[(Address::new(last, 0), &setup.stamp(last, 1))], false).unwrap();
    assert_eq!(
        sut.describe(Address::new(last, 0)),
        format!("offset {} of /hot0/segments.63", TIB - (1 << 20))
    );
    assert_eq!(sut.allocate(request(Tier::Hot)).unwrap().segment, SegmentId(0));
    sut.checkpoint(b"").unwrap();
    setup.assert_stamped(&sut, last, 1);
    check_large_table(&setup, &disk, live);
}

#[test]
fn a_small_store_takes_few_writes_and_syncs() {
    let (setup, disk) = (Setup::new(1, 0), SimulatedDisk::new(1));
    let (sut, _) = setup.open(&disk).unwrap();
    let segment = populate(&sut, [1; 100])[0];
    sut.checkpoint(b"").unwrap();
    let block = setup.stamp(segment, 1);
    let write = [(Address::new(segment, 0), &*block)];
    let cost = |action: &dyn Fn() -> Result<()>| {
        let (before, operations) = (disk.traffic("/hot0"), disk.operation_count());
        action().unwrap();
        let after = disk.traffic("/hot0");
        (
            disk.operation_count() - operations,
            after.syncs - before.syncs,
            after.written_bytes - before.written_bytes,
        )
    };
    assert_eq!(cost(&|| sut.write_unsynced(&write)), (1, 0, 4096));
    assert_eq!(cost(&|| sut.write(&write, true)), (1, 1, 4096));
    assert_eq!(cost(&|| sut.sync()), (0, 0, 0));
    // The segments, the root's two divisions, and the two steps of the drive's token.
    assert_eq!(cost(&|| sut.checkpoint(b"record")), (5, 5, 4 * 4096));
}
