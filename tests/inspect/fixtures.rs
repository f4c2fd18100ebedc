//! Stores that were written earlier and kept, so that a change of format cannot go unnoticed.
//!
//! To write them again: `cargo test --test inspect -- --ignored regenerate`.

use std::fs;
use std::path::{Path, PathBuf};

use bedplate::ErrorKind;
use bedplate::checksum::checksum;
use bedplate::drives::Access;
use bedplate::inspect::Location;
use bedplate::io::{BackendChoice, Io, SimulatedDisk};
use bedplate::store::Placement;

use crate::sample::{Db, location, simulated, sound_contents};

const KINDS: [&str; 3] = ["closed", "crashed", "tiered"];

fn kept() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1")
}

fn fixture(root: &Path, kind: &str) -> Location {
    let dirs = |names: &[&str]| names.iter().map(|name| root.join(kind).join(name)).collect();
    let hot: &[&str] = if kind == "closed" { &["a", "b"] } else { &["a"] };
    let mut location = location(Io::system(BackendChoice::Auto).unwrap(), dirs(hot));
    if kind == "tiered" {
        (location.store.cold_dirs, location.store.capacity_bytes) =
            (dirs(&["cold"]), Some(4 << 20));
    }
    location
}

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_tree(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

#[test]
#[ignore = "it replaces the stores in tests/fixtures"]
fn regenerate() {
    for kind in KINDS {
        _ = fs::remove_dir_all(kept().join(kind));
        fs::create_dir_all(kept().join(kind)).unwrap();
        let db = Db::sample(&fixture(&kept(), kind));
        let main = db.store.partition(b"main", false).unwrap();
        let rows = main.view().unwrap().find_space(b"rows").unwrap().unwrap();
        main.place(rows, 1..200, Placement::Cold).unwrap();
        if kind != "crashed" {
            db.store.compact().unwrap();
            db.close();
        }
    }
}

#[test]
fn the_kept_stores_open_and_take_writes() {
    let expected = Db::sample(&simulated(&SimulatedDisk::new(1), "a", 1)).contents();
    let scratch = tempfile::tempdir().unwrap();
    copy_tree(&kept(), scratch.path());
    for kind in KINDS {
        let location = fixture(scratch.path(), kind);
        assert!(sound_contents(&location) == expected, "{kind}");
        let db = Db::open(&location, Access::ReadWrite);
        db.put_file(b"main", b"new", &[7; 5000]);
        db.close();
        assert_eq!(sound_contents(&location).len(), expected.len() + 1);
    }
}

#[test]
fn a_newer_format_is_refused_and_left_as_it_is() {
    let scratch = tempfile::tempdir().unwrap();
    copy_tree(&kept(), scratch.path());
    let location = fixture(scratch.path(), "crashed");
    let path = location.store.dirs[0].join("bedplate.drive");
    let mut identity = fs::read(&path).unwrap();
    identity[12] += 1;
    let sum = checksum(&identity[12..4096]);
    identity[8..12].copy_from_slice(&sum.to_le_bytes());
    fs::write(&path, &identity).unwrap();
    for opened in [location.open(Access::Create), location.open_forgiving()] {
        let error = opened.err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert!(error.to_string().contains("in format 2, from a newer Bedplate"), "{error}");
    }
    assert!(fs::read(&path).unwrap() == identity);
}
