//! Long files, read-ahead, and reads through a queue.

#![allow(unsafe_code)]

use super::{KIB, Rig, Setup, pattern, whole};

fn read_bytes(rig: &Rig) -> u64 {
    rig.setup.directories().map(|directory| rig.disk.traffic(directory).read_bytes).sum()
}

#[test]
fn checksums_span_pages_whether_or_not_the_writer_put_them_away_early() {
    for is_cramped in [true, false] {
        let mut setup = Setup::new(3);
        (setup.store.cramped, setup.files.stripe_bytes) = (is_cramped, 64 << 10);
        let (rig, bytes) = (setup.create(), pattern(1, 8200 * KIB + 5));
        rig.publish("file", &bytes).unwrap();
        let rig = rig.reopen();
        assert!(rig.content("file") == Some(bytes));
        rig.delete("file", crate::store::Durability::Lazy).unwrap();
        rig.assert_tidy();
    }
}

#[test]
fn a_run_of_reads_is_read_ahead_once_despite_reads_elsewhere() {
    let (rig, bytes) = (Setup::new(3).create(), pattern(1, 600 * KIB + 5));
    rig.publish("file", &bytes).unwrap();
    let file = rig.open("file").unwrap();
    let (before, mut elsewhere, mut most_ahead) = (read_bytes(&rig), 0, 0);
    for (number, expected) in bytes.chunks(3000).enumerate() {
        let mut read = [0; 3000];
        assert_eq!(file.read(number as u64 * 3000, &mut read).unwrap(), expected.len());
        assert!(read.starts_with(expected));
        if number > 20 && number % 7 == 0 {
            file.read(4096, &mut read).unwrap();
            assert!(bytes[4096..].starts_with(&read));
            elsewhere += 4096;
        }
        let fetched = read_bytes(&rig) - before - elsewhere;
        most_ahead = most_ahead.max(fetched.saturating_sub(number as u64 * 3000));
    }
    assert!(most_ahead > 40_000, "{most_ahead}");
    assert!(read_bytes(&rig) - before - elsewhere < bytes.len() as u64 + 50_000);
}

#[test]
fn closing_a_file_in_mid_stream_lets_go_of_its_generation() {
    let rig = Setup::new(2).create();
    rig.publish("file", &pattern(1, 600 * KIB)).unwrap();
    let file = rig.open("file").unwrap();
    (0..5).for_each(|number| _ = file.read(number * 30_000, &mut [0; 30_000]).unwrap());
    rig.delete("file", crate::store::Durability::Lazy).unwrap();
    drop(file);
    rig.assert_tidy();
}

#[test]
fn a_plan_does_no_io_and_its_task_does_the_read() {
    let (rig, bytes) = (Setup::new(3).create(), pattern(1, 100 * KIB));
    rig.publish("file", &bytes).unwrap();
    let rig = rig.reopen();
    let (file, mut memory) = (rig.open("file").unwrap(), vec![0; 50_000]);
    let (into, operations) = (memory.as_mut_ptr(), rig.disk.operation_count());
    assert!(file.try_plan(1000, into.addr(), 50_000).unwrap().is_none());
    assert_eq!(rig.disk.operation_count(), operations);

    whole(&file).unwrap();
    let operations = rig.disk.operation_count();
    let plan = file.try_plan(1000, into.addr(), 50_000).unwrap().unwrap();
    assert_eq!(rig.disk.operation_count(), operations);
    let mut queue = rig.store.services().drives().io().queue(1).unwrap();
    // SAFETY: the plan was made for this memory, which is not used until the read has finished.
    let (task, pending) = unsafe { plan.start(into) };
    queue.submit(task, pending).unwrap();
    let completion = queue.next_completion().unwrap().unwrap();
    assert_eq!(completion.tag.finish(completion.result).unwrap(), 50_000);
    assert!(memory == bytes[1000..51_000]);
}
