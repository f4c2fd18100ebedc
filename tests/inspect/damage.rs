//! Checking and salvaging a damaged store.

use bedplate::ErrorKind;
use bedplate::drives::Access;
use bedplate::inspect::{backup, check, salvage};
use bedplate::io::SimulatedDisk;

use crate::sample::{Contents, Db, Lines, pattern, simulated, sound_contents};

fn paths(disk: &SimulatedDisk) -> Vec<String> {
    disk.file_names("/a0").iter().map(|name| format!("/a0/{name}")).collect()
}

/// Flips a bit in each copy of some bytes.
fn damage(disk: &SimulatedDisk, wanted: &[u8]) {
    let mut copies = 0;
    for path in paths(disk) {
        let bytes = disk.file_bytes(&path).unwrap();
        for (offset, _) in bytes.windows(wanted.len()).enumerate().filter(|(_, it)| *it == wanted) {
            disk.flip_bit(&path, offset as u64, 0).unwrap();
            copies += 1;
        }
    }
    assert!(copies > 0);
}

fn checked(disk: &SimulatedDisk) -> bedplate::Result<Vec<String>> {
    let ((store, files), mut lines) = (simulated(disk, "a", 1).open_forgiving()?, Lines::default());
    assert_eq!(check(&store, &files, &mut lines).unwrap().damaged, lines.0.len() as u64);
    Ok(lines.0)
}

fn salvaged(disk: &SimulatedDisk) -> (Contents, Vec<String>) {
    let (target, mut lines) = (simulated(&SimulatedDisk::new(0), "b", 2), Lines::default());
    salvage(&simulated(disk, "a", 1), &target, &mut lines).unwrap();
    (sound_contents(&target), lines.0)
}

fn closed_sample() -> (SimulatedDisk, Contents) {
    let disk = SimulatedDisk::new(1);
    let db = Db::sample(&simulated(&disk, "a", 1));
    let contents = db.contents();
    db.close();
    (disk, contents)
}

#[test]
fn each_damaged_thing_is_named_once_and_is_all_that_is_lost() {
    let (disk, whole) = closed_sample();
    for (stamp, places) in [
        (7, &["partition main, Space rows, Seid 7: "][..]),
        (401, &["partition main, Space rows, Seid 401: "]),
        (500, &["partition main, Space id "]),
        (600, &["partition main, file small: "]),
        (601, &["partition other, file linked: ", "partition other, file striped: "]),
    ] {
        let (disk, start) = (disk.snapshot(), pattern(stamp, 16));
        damage(&disk, &start);
        let (contents, lines) = salvaged(&disk);
        assert_eq!(checked(&disk).unwrap(), lines);
        assert_eq!(lines.len(), places.len(), "{lines:?}");
        for (line, place) in lines.iter().zip(places) {
            assert!(line.starts_with(place) && line.contains("/a0/"), "{line}");
        }
        let mut expected = whole.clone();
        expected.retain(|_, bytes| !bytes.starts_with(&start));
        assert!(contents == expected);

        let db = Db::open(&simulated(&disk, "a", 1), Access::ReadOnly);
        let refusal = backup(&db.store, &db.files, &simulated(&disk, "b", 1), &mut ()).unwrap_err();
        assert_eq!((refusal.kind(), &refusal.to_string()), (ErrorKind::Corrupt, &lines[0]));
    }
}

#[test]
fn a_missing_constituent_file_is_damage() {
    let (disk, _) = closed_sample();
    let directory = simulated(&disk, "a", 1).io.open_directory("/a0".as_ref()).unwrap();
    let name = disk.file_names("/a0").into_iter().find(|name| name.ends_with(".g1")).unwrap();
    directory.unlink(&name).unwrap();
    assert_eq!((checked(&disk).unwrap().len(), salvaged(&disk).1.len()), (2, 2));
}

#[test]
fn a_damaged_log_is_followed_as_far_as_the_damage() {
    let (disk, _) = closed_sample();
    let db = Db::open(&simulated(&disk, "a", 1), Access::ReadWrite);
    db.put_object(b"main", b"rows", 1, &pattern(701, 50));
    let before = db.contents();
    db.put_object(b"main", b"rows", 2, &pattern(702, 50));
    db.put_object(b"main", b"rows", 3, &pattern(703, 50));
    let disk = disk.after_losing_unsynced();
    damage(&disk, &pattern(702, 16));
    assert!(simulated(&disk, "a", 1).open(Access::ReadOnly).is_err());
    let (contents, lines) = salvaged(&disk);
    assert!(contents == before);
    assert!(
        matches!(&lines[..], [line] if line.contains("the last commits are lost")),
        "{lines:?}"
    );
    assert_eq!(checked(&disk).unwrap(), lines);
}

#[test]
fn objects_and_files_outlive_their_partitions_name() {
    let (disk, mut whole) = closed_sample();
    damage(&disk, b"\0other");
    let (mut contents, lines) = salvaged(&disk);
    assert!(
        lines.iter().any(|line| line.contains("lost-partition-1: its name is lost")),
        "{lines:?}"
    );
    // The same node held the layouts of striped files.
    whole.retain(|place, bytes| !place.starts_with("name of partition") && bytes.len() != 13_000);
    contents.retain(|place, _| !place.starts_with("name of partition"));
    assert!(contents == whole);
}

#[test]
fn no_flipped_bit_yields_wrong_bytes_or_a_loss_that_is_not_listed() {
    let (disk, _) = closed_sample();
    let db = Db::open(&simulated(&disk, "a", 1), Access::ReadWrite);
    db.put_object(b"main", b"rows", 402, b"only in the log");
    let whole = db.contents();
    // A commit that vouches for the one before, and changes nothing.
    db.put_object(b"main", b"rows", 400, b"");
    let disk = disk.after_losing_unsynced();

    let mut places = Vec::new();
    for path in paths(&disk) {
        let bytes = disk.file_bytes(&path).unwrap();
        let used = (0..bytes.len() - 16).step_by(24).filter(|&at| bytes[at..][..16] != [0; 16]);
        // Content takes most of the room, and has tests of its own.
        let structure = used.filter(|&at| bytes[at..][..16].contains(&0));
        places.extend(structure.map(|at| (path.clone(), at as u64)));
    }
    fastrand::Rng::with_seed(1).shuffle(&mut places);
    let mut past_index_damage = 0;
    for (path, offset) in places.into_iter().take(100) {
        let disk = disk.snapshot();
        disk.flip_bit(&path, offset, 2).unwrap();
        let found = match checked(&disk) {
            Ok(found) => found,
            Err(error) => panic!("{path} at {offset}: {error}"),
        };
        let (contents, lines) = salvaged(&disk);
        let context = format!("{path} at {offset}: {found:?} {lines:?}");
        assert!(contents == whole || !(lines.is_empty() || found.is_empty()), "{context}");
        let data =
            contents.iter().filter(|(at, _)| at.starts_with("object") || at.starts_with("file"));
        assert!(data.clone().all(|(place, bytes)| whole.get(place) == Some(bytes)), "{context}");
        let has_lost_page = lines.iter().any(|line| line.contains("index page"));
        past_index_damage += usize::from(has_lost_page && data.count() > 0);
    }
    assert!(past_index_damage > 0);
}
