//! Opens an edited store, reads all of it, writes and cleans. That reaches the decoders of drive
//! identities, roots, frames, packets, index pages, names, saved heat, PSpaces and files.
//! Any error will do. A panic, a hang or a huge allocation will not.
#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use bedplate::Result;
use bedplate::drives::Access;
use bedplate::files::{Files, FilesOptions};
use bedplate::io::{Io, SimulatedDisk};
use bedplate::pspace::{Oid, PSpaces};
use bedplate::store::{Durability, Partition, Placement, Store, StoreOptions};
use bedplate_fuzz::Image;

static ZEROS: [u8; 20_000] = [0; _];

fn options(access: Access) -> StoreOptions {
    StoreOptions {
        dirs: vec!["/hot".into()],
        cold_dirs: vec!["/cold".into()],
        capacity_bytes: Some(4 << 20),
        cold_capacity_bytes: Some(4 << 20),
        access,
        memory_bytes: 8 << 20,
        segment_bytes: 32 << 10,
        flush_interval: Duration::from_secs(3600),
        background_threads: false,
        cramped: true,
        ..StoreOptions::default()
    }
}

struct Db {
    partition: Partition,
    pspaces: PSpaces,
    files: Files,
    store: Store,
}

impl Db {
    fn open(disk: &SimulatedDisk, access: Access) -> Result<Self> {
        let sizes =
            FilesOptions { small_file_bytes: 100, prefix_bytes: 8192, ..Default::default() };
        let (store, files) = Files::open(Io::simulated(disk), options(access), sizes)?;
        let pspaces = PSpaces::new(&store);
        Ok(Self { partition: store.partition(b"main", true)?, pspaces, files, store })
    }

    fn write(&self) -> Result<()> {
        let pspace = self.pspaces.open(&self.partition, b"pspace", true, Default::default())?;
        let mut transient = pspace.begin(None)?;
        let oid = transient.allocate(1)?;
        transient.put(oid, &ZEROS[..9])?;
        transient.commit(Durability::Lazy)?;

        let mut txn = self.partition.begin(None)?;
        let space = txn.open_space(b"objects", true)?;
        txn.allocate(space, 400)?;
        for (seid, len) in [(2, 0), (3, 5), (4, 300), (70, 20_000), (300, 40)] {
            txn.put(space, seid, &ZEROS[..len])?;
        }
        txn.delete(space, 4)?;
        for (key, len) in [(b"small", 50), (b"large", 20_000)] {
            let mut writer = self.files.create(&self.partition, key, Default::default())?;
            writer.append(&ZEROS[..len])?;
            self.files.publish(&mut txn, writer)?;
        }
        self.files.link(&mut txn, b"large", b"link")?;
        txn.commit(Durability::Durable)?;
        self.partition.place(space, 64..128, Placement::Cold)?;
        self.partition.place(space, 256..320, Placement::Pinned)
    }

    fn read_objects(&self) -> Result<()> {
        let (mut view, mut spaces, mut seids) = (self.partition.view()?, Vec::new(), [0; 16]);
        view.spaces(b"", |_, space| {
            spaces.push(space);
            true
        })?;
        for space in spaces {
            let count = view.list(space, 0, &mut seids)?;
            for &seid in &seids[..count] {
                let _ = view.read(space, seid, 9000, &mut [0; 100]);
                let _ = view.get(space, seid);
            }
        }
        let pspace = self.pspaces.open(&self.partition, b"pspace", false, Default::default())?;
        pspace.begin(None)?.get(Oid::new(0, 2)).map(drop)
    }

    fn read_file(&self, key: &[u8]) -> Result<usize> {
        let file = self.files.open_file(&mut self.partition.view()?, key)?;
        file.read(file.info().size / 2, &mut [0; 12_000])?;
        file.read(0, &mut [0; 12_000])
    }

    fn close(self) -> Result<()> {
        drop((self.partition, self.pspaces));
        self.files.close().and(self.store.close())
    }
}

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
    txn.put(space, 1, &ZEROS[..10_000]).unwrap();
    txn.commit(Durability::Durable).unwrap();
    let crashed = disk.snapshot();
    drop((view, other));
    db.close().unwrap();
    [disk, crashed].map(|disk| Image::new(disk, &["/hot".into(), "/cold".into()]))
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, edits)) = input.split_first() else { return };
    let disk = IMAGES[usize::from(choice & 1)].edited(edits);
    let access = if choice & 6 == 0 { Access::ReadOnly } else { Access::ReadWrite };
    let Ok(db) = Db::open(&disk, access) else { return };
    let _ = (db.read_objects(), db.read_file(b"small"), db.read_file(b"large"));
    let _ = (db.store.check(|_| ()), db.store.stats(), db.store.tier_stats());
    let _ = (db.write(), db.files.tidy(), db.store.compact());
    let _ = db.close();
});
