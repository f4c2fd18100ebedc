//! A small store on a simulated disk, and objects whose bytes follow from a stamp.

use bedplate::drives::Access;
use bedplate::io::{Io, SimulatedDisk};
use bedplate::store::{Durability, Partition, Seid, Space, Store, StoreOptions, Txn, View};

pub const SEGMENT_BYTES: u64 = 32 << 10;

/// Tiny segments and limits, and no threads, so that a run is short and repeats exactly.
pub fn options(drives: usize) -> StoreOptions {
    StoreOptions {
        dirs: (0..drives).map(|drive| format!("/drive{drive}").into()).collect(),
        access: Access::Create,
        memory_bytes: 8 << 20,
        segment_bytes: SEGMENT_BYTES as u32,
        flush_interval: std::time::Duration::from_secs(3600),
        background_threads: false,
        cramped: true,
        ..StoreOptions::default()
    }
}

/// Adds a cold tier, behind a hot one of so many segments.
pub fn add_cold_tier(options: &mut StoreOptions, hot_segments: u64) {
    options.cold_dirs =
        (0..options.dirs.len()).map(|drive| format!("/cold{drive}").into()).collect();
    options.capacity_bytes = Some(hot_segments * SEGMENT_BYTES);
}

pub fn open(disk: &SimulatedDisk, options: &StoreOptions) -> Store {
    Store::open(Io::simulated(disk), options.clone()).unwrap()
}

/// An object's bytes, described in a few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub len: usize,
    pub stamp: u64,
}

impl Value {
    pub fn bytes(self) -> Vec<u8> {
        // A period that no piece's size is a multiple of, so that a misplaced chunk shows.
        let mut period = [0; 61];
        fastrand::Rng::with_seed(self.stamp).fill(&mut period);
        let mut bytes = period.repeat(self.len.div_ceil(period.len()));
        bytes.truncate(self.len);
        bytes
    }
}

/// One partition with one Space, all of whose Seids may be written.
pub struct Simple {
    pub partition: Partition,
    pub space: Space,
    pub store: Store,
}

impl Simple {
    pub fn open(disk: &SimulatedDisk, options: &StoreOptions) -> Self {
        let store = open(disk, options);
        let partition = store.partition(b"main", true).unwrap();
        let found = partition.view().unwrap().find_space(b"objects").unwrap();
        let space = found.unwrap_or_else(|| {
            let mut txn = partition.begin(None).unwrap();
            let space = txn.open_space(b"objects", true).unwrap();
            txn.reserve_before(space, Seid::MAX).unwrap();
            txn.commit(Durability::Durable).unwrap();
            space
        });
        Self { partition, space, store }
    }

    pub fn begin(&self) -> Txn {
        self.partition.begin(None).unwrap()
    }

    pub fn view(&self) -> View {
        self.partition.view().unwrap()
    }

    pub fn put(&self, seid: Seid, value: Value, durability: Durability) -> bedplate::Result<u64> {
        let mut txn = self.partition.begin(None)?;
        txn.put(self.space, seid, &value.bytes())?;
        txn.commit(durability)
    }

    pub fn holds(&self, seid: Seid, value: Option<Value>) -> bool {
        self.view().get(self.space, seid).unwrap() == value.map(Value::bytes).as_deref()
    }

    pub fn close(self) {
        self.store.close().unwrap();
    }
}

#[track_caller]
pub fn assert_sound(store: &Store) {
    let report = store.check(|_| ()).unwrap();
    assert!(report.damage.is_empty(), "{:?}", report.damage);
}
