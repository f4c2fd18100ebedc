//! Export and import.

use std::fs;
use std::path::{Path, PathBuf};

use bedplate::ErrorKind;
use bedplate::inspect::{export, import};
use bedplate::io::SimulatedDisk;
use bedplate::pspace::PSpaces;

use crate::sample::{Db, OnProgress, pattern, simulated, sound_contents};

fn names_in(directory: &Path) -> Vec<PathBuf> {
    let mut names = Vec::from_iter(fs::read_dir(directory).unwrap().map(|it| it.unwrap().path()));
    names.sort();
    names
}

#[test]
fn any_name_stays_inside_the_export_and_comes_back() {
    let (disk, scratch) = (SimulatedDisk::new(1), tempfile::tempdir().unwrap());
    let (db, root) = (Db::sample(&simulated(&disk, "a", 1)), scratch.path().join("export"));
    let outside = scratch.path().join("outside").into_os_string().into_encoded_bytes();
    let long = |last| [&[b'/'; 254][..], &[last]].concat();
    let odd: [&[u8]; 12] = [
        b".",
        b"..",
        b"../../../x",
        b"a",
        b"a/",
        b"a/b",
        b"%",
        b"%2F",
        b"@3",
        b"a b\nend",
        b"\xff\0",
        b"manifest",
    ];
    let names = [&odd.map(<[u8]>::to_vec)[..], &[outside, long(1), long(2)]].concat();
    for (name, stamp) in names.iter().zip(0..) {
        db.put_object(name, name, 1, &pattern(stamp, 10));
        db.put_object(b"main", name, 1, &pattern(stamp, 11));
        db.put_file(b"main", name, &pattern(stamp, 12));
    }
    db.put_file(b"main", &[0xff; 4096], b"");
    let exported = export(&db.store, &db.files, &root, &mut ()).unwrap();

    assert_eq!(names_in(scratch.path()), [&*root]);
    assert_eq!(names_in(&root), [root.join("manifest"), root.join("partitions")]);
    assert_eq!(names_in(&root.join("partitions")).len(), names.len() + 2);
    assert_eq!(names_in(&root.join("partitions/main/files")).len(), names.len() + 2);
    assert_eq!(
        fs::read(root.join("partitions/main/spaces/rows/401")).unwrap(),
        pattern(401, 20_000)
    );
    assert_eq!(fs::read(root.join("partitions/other/files/linked")).unwrap(), pattern(601, 13_000));

    let target = simulated(&disk, "b", 3);
    let imported = import(&root, &target, &mut ()).unwrap();
    assert_eq!((imported.objects, imported.files), (exported.objects, exported.files));
    assert!(sound_contents(&target) == db.contents());
    let copy = Db::open(&target, bedplate::drives::Access::ReadWrite);
    assert_eq!(PSpaces::new(&copy.store).site().unwrap(), PSpaces::new(&db.store).site().unwrap());
}

#[test]
fn a_bad_export_is_refused_before_a_store_is_made() {
    let (disk, scratch) = (SimulatedDisk::new(2), tempfile::tempdir().unwrap());
    let db = Db::sample(&simulated(&disk, "a", 1));
    let edit = |root: &Path, from: &str, to: &str| {
        let text = fs::read_to_string(root.join("manifest")).unwrap();
        fs::write(root.join("manifest"), text.replace(from, to)).unwrap();
    };
    type Spoil<'a> = &'a dyn Fn(&Path);
    let cases: [(&str, Spoil<'_>); 5] = [
        ("unfinished", &|root| edit(root, "end\n", "")),
        ("newer Bedplate", &|root| edit(root, "export 1", "export 2")),
        ("malformed", &|root| edit(root, "file small", "file %z")),
        ("files/small", &|root| fs::remove_file(root.join("partitions/main/files/small")).unwrap()),
        ("Seid", &|root| fs::write(root.join("partitions/main/spaces/rows/07"), "").unwrap()),
    ];
    for (number, (cause, spoil)) in cases.into_iter().enumerate() {
        let root = scratch.path().join(number.to_string());
        export(&db.store, &db.files, &root, &mut ()).unwrap();
        spoil(&root);
        let error = import(&root, &simulated(&disk, "b", 1), &mut ()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert!(simulated(&disk, "b", 1).io.open_directory("/b0".as_ref()).is_err());
    }
    let refusal = export(&db.store, &db.files, scratch.path(), &mut OnProgress(|_| true));
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Exists);
}
