//! A small store with some of everything, and the ways to use it.

use std::time::Duration;

use bedplate::Result;
use bedplate::drives::Access;
use bedplate::files::{Files, FilesOptions};
use bedplate::inspect::Location;
use bedplate::io::{Io, SimulatedDisk};
use bedplate::pspace::{Oid, PSpaces};
use bedplate::store::{Durability, Partition, Placement, Store, StoreOptions};

static ZEROS: [u8; 20_000] = [0; _];

/// Where the store lies on `disk`, and its settings.
pub fn location(disk: &SimulatedDisk) -> Location {
    let store = StoreOptions {
        dirs: vec!["/hot".into()],
        cold_dirs: vec!["/cold".into()],
        capacity_bytes: Some(4 << 20),
        cold_capacity_bytes: Some(4 << 20),
        memory_bytes: 8 << 20,
        segment_bytes: 32 << 10,
        flush_interval: Duration::from_secs(3600),
        background_threads: false,
        cramped: true,
        ..StoreOptions::default()
    };
    let files = FilesOptions { small_file_bytes: 100, prefix_bytes: 8192, ..Default::default() };
    Location { io: Io::simulated(disk), store, files }
}

pub struct Db {
    pub partition: Partition,
    pspaces: PSpaces,
    pub files: Files,
    pub store: Store,
}

impl Db {
    pub fn open(disk: &SimulatedDisk, access: Access) -> Result<Self> {
        let (store, files) = location(disk).open(access)?;
        let pspaces = PSpaces::new(&store);
        Ok(Self { partition: store.partition(b"main", true)?, pspaces, files, store })
    }

    pub fn write(&self) -> Result<()> {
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

    pub fn read_objects(&self) -> Result<()> {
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

    pub fn read_file(&self, key: &[u8]) -> Result<usize> {
        let file = self.files.open_file(&mut self.partition.view()?, key)?;
        file.read(file.info().size / 2, &mut [0; 12_000])?;
        file.read(0, &mut [0; 12_000])
    }

    pub fn close(self) -> Result<()> {
        drop((self.partition, self.pspaces));
        self.files.close().and(self.store.close())
    }
}
