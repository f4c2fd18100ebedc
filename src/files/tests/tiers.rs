//! The head in memory, the prefix on the hot drives and the tail on the cold ones.

use super::{KIB, Rig, Setup, kind, pattern};
use crate::ErrorKind;
use crate::drives::Tier;
use crate::files::{FileOptions, Placement};

fn hot_bytes(rig: &Rig, key: &str) -> u64 {
    let file = rig.open(key).unwrap();
    file.locate(0, u64::MAX).filter(|run| run.drive.tier == Tier::Hot).map(|run| run.bytes).sum()
}

#[test]
fn each_part_of_a_file_comes_from_its_own_tier() {
    let (rig, bytes) = (Setup::new(1).with_cold(1).create(), pattern(1, 100 * KIB));
    rig.publish("file", &bytes).unwrap();
    rig.open("file").unwrap().read(0, &mut [0]).unwrap();
    let reads = || ["/hot0", "/cold0"].map(|directory| rig.disk.traffic(directory).reads);
    for (offset, expected) in
        [(100, [0, 0]), (7 * KIB, [1, 0]), (27 * KIB, [1, 1]), (28 * KIB, [0, 1])]
    {
        let (before, mut read) = (reads(), [0; 2000]);
        rig.open("file").unwrap().read(offset as u64, &mut read).unwrap();
        assert!(bytes[offset..].starts_with(&read));
        assert_eq!([0, 1].map(|tier| reads()[tier] - before[tier]), expected, "{offset}");
    }
}

#[test]
fn a_hint_moves_a_file_and_prefixes_take_at_most_half_the_hot_capacity() {
    let mut setup = Setup::new(2).with_cold(2);
    (setup.store.capacity_bytes, setup.store.cold_capacity_bytes) = (Some(6 << 20), Some(6 << 20));
    let (rig, bytes) = (setup.create(), pattern(1, 2000 * KIB));
    let cases = [
        (Placement::Cold, 0),
        (Placement::Hot, 2000),
        (Placement::Hot, 1072),
        (Placement::Split, 0),
    ];
    for (number, (placement, hot_kib)) in cases.into_iter().enumerate() {
        let (key, options) = (number.to_string(), FileOptions { placement, expected_bytes: 0 });
        let mut writer = rig.files.create(&rig.partition, key.as_bytes(), options).unwrap();
        writer.append(&bytes).unwrap();
        rig.files.publish_now(writer).unwrap();
        assert_eq!(hot_bytes(&rig, &key), hot_kib << 10);
    }
    assert_eq!(kind(rig.publish("too much", &bytes)), Some(ErrorKind::NoSpace));
    let rig = rig.reopen();
    assert!((0..4).all(|number| rig.content(&number.to_string()).as_ref() == Some(&bytes)));
    rig.assert_tidy();
}

#[test]
fn files_from_before_the_cold_tier_keep_their_geometry() {
    let (rig, bytes) = (Setup::new(2).create(), pattern(1, 100 * KIB));
    rig.publish("old", &bytes).unwrap();
    let (mut setup, disk) = (rig.setup.clone().with_cold(2), rig.disk.clone());
    rig.close().unwrap();
    (setup.store.adds_cold_tier, setup.files.stripe_bytes) = (true, 4096);
    let rig = setup.open(&disk);
    rig.publish("new", &bytes).unwrap();
    assert_eq!(["old", "new"].map(|key| hot_bytes(&rig, key)), [100 << 10, 28 << 10]);
    assert!(["old", "new"].iter().all(|key| rig.content(key).as_ref() == Some(&bytes)));
}

#[test]
fn heads_keep_to_their_share_of_memory_and_to_those_in_use() {
    let mut setup = Setup::new(1).with_cold(1);
    (setup.files.head_bytes, setup.files.prefix_bytes) = (256 << 10, 0);
    let (rig, bytes) = (setup.create(), pattern(1, 260 * KIB));
    let is_resident = |number: usize| {
        let (file, before) =
            (rig.open(&number.to_string()).unwrap(), rig.disk.traffic("/cold0").reads);
        file.read(100_000, &mut [0; 10]).unwrap();
        rig.disk.traffic("/cold0").reads == before
    };
    for number in 0..20 {
        rig.publish(&number.to_string(), &bytes).unwrap();
        assert!(!is_resident(number) && is_resident(0));
    }
    assert!(!is_resident(1));
}
