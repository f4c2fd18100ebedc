//! What is on the drives, against a naive map of each byte.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{KIB, Setup, pattern};
use crate::files::layout::generation_in;
use crate::files::{FileOptions, ReadRequest};

/// The drive and offset of each byte, found by dealing out chunks one at a time.
fn deal(setup: &Setup, key: &str, size: usize) -> Vec<(usize, usize, u64)> {
    let digest = blake3::hash(key.as_bytes());
    let rotation = u64::from_le_bytes(digest.as_bytes()[..8].try_into().unwrap());
    let (hot, cold) = (setup.store.dirs.len(), setup.store.cold_dirs.len());
    let prefix = if cold == 0 { size } else { size.min(setup.files.prefix_bytes as usize) };
    let tiers = [
        (prefix, hot, setup.files.stripe_bytes),
        (size - prefix, cold.max(1), setup.files.cold_stripe_bytes),
    ];
    let mut places = Vec::new();
    for (tier, (bytes, drives, unit)) in tiers.into_iter().enumerate() {
        let (mut lengths, mut drive) = (vec![0; drives], (rotation % drives as u64) as usize);
        for count in 1..=bytes as u64 {
            places.push((tier, drive, lengths[drive]));
            lengths[drive] += 1;
            drive = (drive + usize::from(count % unit == 0)) % drives;
        }
    }
    places
}

#[test]
fn files_plans_and_reads_agree_with_a_byte_map() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut setup = Setup::new(rng.usize(1..=5));
        if seed % 2 == 1 {
            setup = setup.with_cold(rng.usize(1..=3));
        }
        setup.files.stripe_bytes = 4096 * rng.u64(1..=7);
        setup.files.prefix_bytes = 4096 * rng.u64(0..=20);
        let rig = setup.create();
        rig.disk.set_short_transfers(seed % 3 == 0);
        let size = rng.usize(2..40) * 4096 + [0, 1, 4095, rng.usize(..4096)][rng.usize(..4)];
        let (key, bytes) = (format!("key {seed}"), pattern(seed, size));
        let options =
            FileOptions { expected_bytes: rng.u64(..2) * rng.u64(..1 << 19), ..Default::default() };
        let mut writer = rig.files.create(&rig.partition, key.as_bytes(), options).unwrap();
        bytes.chunks(rng.usize(100..60 * KIB)).for_each(|part| writer.append(part).unwrap());
        rig.files.publish_now(writer).unwrap();

        let (file, places) = (rig.open(&key).unwrap(), deal(&setup, &key, size));
        let name = format!("{}.g1", blake3::hash(key.as_bytes()).to_hex());
        let mut expected = BTreeMap::<(usize, usize), Vec<u8>>::new();
        for (&(tier, drive, _), &byte) in places.iter().zip(&bytes) {
            expected.entry((tier, drive)).or_default().push(byte);
        }
        let path = |(tier, drive): (usize, usize)| -> PathBuf {
            [&setup.store.dirs, &setup.store.cold_dirs][tier][drive].join(&name)
        };
        assert_eq!(rig.constituents(), Vec::from_iter(expected.keys().copied().map(path)));
        for (drive, bytes) in expected {
            assert!(rig.disk.file_bytes(path(drive)).unwrap() == bytes, "seed {seed}");
        }

        let mut memory = rig.store.services().pool().get(size + 8192).unwrap();
        for _ in 0..20 {
            let grain = [1, 512, 4096][rng.usize(..3)];
            let [offset, len, shift] =
                [size + 100, size, 4096].map(|most| rng.usize(..most) / grain * grain);
            let range = offset.min(size)..size.min(offset + len);
            let located = file.locate(offset as u64, len as u64).flat_map(|run| {
                let offsets = run.file_offset..run.file_offset + run.bytes;
                offsets.map(move |at| (run.drive.tier as usize, run.drive.index, at))
            });
            assert!(located.eq(places[range.clone()].iter().copied()), "seed {seed}");

            memory.fill(0xa5);
            let into = &mut memory[shift..shift + len];
            let outcomes = rig.files.read_many(&mut [ReadRequest {
                file: &file,
                offset: offset as u64,
                into,
            }]);
            assert_eq!(*outcomes[0].as_ref().unwrap(), range.len());
            let (before, rest) = memory.split_at(shift);
            let (read, after) = rest.split_at(range.len());
            assert!(*read == bytes[range], "seed {seed}");
            let untouched = vec![0xa5; memory.len()];
            assert!(untouched.starts_with(before) && untouched.starts_with(after));
        }
    }
}

#[test]
fn an_aligned_read_is_one_request_for_each_drive() {
    let rig = Setup::new(3).create();
    rig.publish("file", &pattern(1, 400 * KIB)).unwrap();
    let (file, mut memory) =
        (rig.open("file").unwrap(), rig.store.services().pool().get(300 * KIB).unwrap());
    file.read(0, &mut [0]).unwrap();
    let reads = || Vec::from_iter(rig.setup.directories().map(|it| rig.disk.traffic(it).reads));
    let before = reads();
    assert_eq!(file.read(8192, &mut memory).unwrap(), 300 * KIB);
    assert_eq!(reads(), Vec::from_iter(before.iter().map(|count| count + 1)));
}

#[test]
fn only_exact_names_are_taken_for_constituents() {
    let digest = "0123456789abcdef".repeat(4);
    assert_eq!(generation_in(&format!("{digest}.g12")), Some(12));
    for suffix in
        [".g", ".g0", ".g012", ".g+1", ".g1.bak", ".g1 ", "0.g1", ".g99999999999999999999"]
    {
        assert_eq!(generation_in(&format!("{digest}{suffix}")), None, "{suffix}");
    }
    assert_eq!(generation_in(&format!("{}.g1", digest.to_uppercase())), None);
}
