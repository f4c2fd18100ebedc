//! Opens an edited store, reads all of it, salvages, writes and cleans. That reaches the decoders of
//! drive identities, roots, frames, packets, index pages, names, saved heat, PSpaces and the catalog
//! of files. Any error will do. A panic, a hang or a huge allocation will not.
#![no_main]

use std::sync::LazyLock;

use bedplate::drives::Access;
use bedplate::inspect::{self, Summary};
use bedplate::io::SimulatedDisk;
use bedplate::store::Durability;
use bedplate_fuzz::Image;
use bedplate_fuzz::db::{Db, location};

/// A store that was closed, and one with a log to replay and history in its checkpoint.
static IMAGES: LazyLock<[Image; 2]> = LazyLock::new(|| {
    let disk = SimulatedDisk::new(1);
    let db = Db::open(&disk, Access::Create).unwrap();
    db.write().unwrap();
    let view = db.partition.view().unwrap();
    db.write().unwrap();
    db.store.checkpoint().unwrap();
    let other = db.store.partition(b"other", true).unwrap();
    let mut txn = other.begin(None).unwrap();
    let space = txn.open_space(b"objects", true).unwrap();
    txn.put(space, 1, &[0; 10_000]).unwrap();
    txn.commit(Durability::Durable).unwrap();
    let crashed = disk.snapshot();
    drop((view, other));
    db.close().unwrap();
    [disk, crashed].map(|disk| Image::new(disk, &["/hot".into(), "/cold".into()]))
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, edits)) = input.split_first() else { return };
    let disk = IMAGES[usize::from(choice & 1)].edited(edits);
    if choice & 6 == 0 {
        let Ok((store, files)) = location(&disk).open_forgiving() else { return };
        let _ = (inspect::check(&store, &files, &mut ()), Summary::of(&store, &files));
        let _ = inspect::salvage(&location(&disk), &location(&SimulatedDisk::new(2)), &mut ());
    }
    let access = if choice & 6 == 0 { Access::ReadOnly } else { Access::ReadWrite };
    let Ok(db) = Db::open(&disk, access) else { return };
    let _ = (db.read_objects(), db.read_file(b"small"), db.read_file(b"large"));
    let _ = (db.store.check(|_| ()), db.store.stats(), db.store.tier_stats());
    let _ = (db.write(), db.files.tidy(), db.store.compact());
    let _ = db.close();
});
