//! A small store with one partition, on a simulated disk.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bedplate::drives::Access;
use bedplate::io::{Io, SimulatedDisk};
use bedplate::pspace::{self, Oid, PSpace, PSpaceOptions, PSpaces};
use bedplate::store::{Durability, Partition, Space, Store, StoreOptions};
use bedplate::{ErrorKind, Result};

pub const SEGMENT_BYTES: u64 = 32 << 10;

/// Tiny segments and limits, and no threads, so that a run is short and repeats.
pub fn options() -> StoreOptions {
    StoreOptions {
        dirs: vec!["/a".into(), "/b".into()],
        access: Access::Create,
        memory_bytes: 8 << 20,
        segment_bytes: SEGMENT_BYTES as u32,
        flush_interval: Duration::from_secs(3600),
        background_threads: false,
        cramped: true,
        ..StoreOptions::default()
    }
}

pub struct Db {
    pub partition: Partition,
    pub pspaces: PSpaces,
    pub store: Store,
}

impl Db {
    pub fn open(disk: &SimulatedDisk, options: &StoreOptions) -> Self {
        let store = Store::open(Io::simulated(disk), options.clone()).unwrap();
        let partition = store.partition(b"main", true).unwrap();
        Self { partition, pspaces: PSpaces::new(&store), store }
    }

    pub fn fresh() -> (SimulatedDisk, Self) {
        // Identities are drawn from the disk's seed, so each store in a test needs its own.
        thread_local!(static SEED: std::cell::Cell<u64> = const { std::cell::Cell::new(1) });
        let disk = SimulatedDisk::new(SEED.replace(SEED.get() + 1));
        let db = Self::open(&disk, &options());
        (disk, db)
    }

    /// The store as it would be if all that is not synced were lost now.
    pub fn after_crash(disk: &SimulatedDisk) -> Self {
        Self::open(&disk.after_losing_unsynced(), &options())
    }

    pub fn pspace(&self, name: &str) -> PSpace {
        self.pspace_with(name, PSpaceOptions::default())
    }

    pub fn pspace_with(&self, name: &str, options: PSpaceOptions) -> PSpace {
        self.pspaces.open(&self.partition, name.as_bytes(), true, options).unwrap()
    }

    /// A Space for store transactions, whose Seids below 1,000 may be written.
    pub fn space(&self) -> Space {
        let found = self.partition.view().unwrap().find_space(b"objects").unwrap();
        found.unwrap_or_else(|| {
            let mut txn = self.partition.begin(None).unwrap();
            let space = txn.open_space(b"objects", true).unwrap();
            txn.reserve_before(space, 1000).unwrap();
            txn.commit(Durability::Durable).unwrap();
            space
        })
    }

    /// An object of a PSpace as a new view sees it.
    pub fn flushed(&self, name: &str, oid: Oid) -> Option<Vec<u8>> {
        let mut view = self.partition.view().unwrap();
        let space = pspace::find_space(&mut view, name.as_bytes(), oid.index()).unwrap()?;
        view.get(space, oid.seid()).unwrap().map(<[u8]>::to_vec)
    }

    #[track_caller]
    pub fn assert_sound(&self) {
        let report = self.store.check(|_| ()).unwrap();
        assert!(report.damage.is_empty(), "{:?}", report.damage);
    }
}

/// Collects the disk as it is in the middle of every operation that changes it.
pub fn record_crash_points(disk: &SimulatedDisk) -> Arc<Mutex<Vec<SimulatedDisk>>> {
    let points = Arc::<Mutex<Vec<_>>>::default();
    let recorded = points.clone();
    disk.observe(move |operation, disk| {
        if operation.kind.changes_disk() {
            recorded.lock().unwrap().push(disk.clone());
        }
    });
    points
}

pub fn put(pspace: &PSpace, oid: Oid, bytes: &[u8]) -> Result<()> {
    let mut txn = pspace.begin(None)?;
    txn.put(oid, bytes)?;
    txn.commit(Durability::Lazy)
}

/// Allocates an object and writes it, in one lazy commit.
pub fn create(pspace: &PSpace, bytes: &[u8]) -> Result<Oid> {
    let mut txn = pspace.begin(None)?;
    let oid = txn.allocate(1)?;
    txn.put(oid, bytes)?;
    txn.commit(Durability::Lazy).map(|()| oid)
}

pub fn get(pspace: &PSpace, oid: Oid) -> Option<Vec<u8>> {
    pspace.begin(None).unwrap().get(oid).unwrap().map(<[u8]>::to_vec)
}

#[track_caller]
pub fn refusal<T>(result: Result<T>) -> ErrorKind {
    result.err().expect("the call should have failed").kind()
}
