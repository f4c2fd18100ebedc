//! The files layer on a simulated disk, with every internal limit shrunk.

mod crashes;
mod damage;
mod geometry;
mod lifetimes;
mod model;
mod room;
mod streams;
mod tiers;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::layout::generation_in;
use super::{File, FileOptions, FileWriter, Files, FilesOptions};
use crate::drives::{Access, Tier};
use crate::io::{Io, SimulatedDisk};
use crate::store::{Durability, Partition, Store, StoreOptions, Txn};
use crate::{ErrorKind, Result};

const KIB: usize = 1 << 10;

#[derive(Clone)]
struct Setup {
    store: StoreOptions,
    files: FilesOptions,
}

impl Setup {
    fn new(drives: usize) -> Self {
        let store = StoreOptions {
            dirs: (0..drives).map(|index| format!("/hot{index}").into()).collect(),
            access: Access::Create,
            memory_bytes: 16 << 20,
            segment_bytes: 64 << 10,
            flush_interval: Duration::from_secs(3600),
            background_threads: false,
            cramped: true,
            ..StoreOptions::default()
        };
        let files = FilesOptions {
            stripe_bytes: 8 << 10,
            cold_stripe_bytes: 12 << 10,
            small_file_bytes: 5000,
            head_bytes: 8 << 10,
            prefix_bytes: 28 << 10,
        };
        Self { store, files }
    }

    fn with_cold(mut self, drives: usize) -> Self {
        self.store.cold_dirs = (0..drives).map(|index| format!("/cold{index}").into()).collect();
        self.store.capacity_bytes = Some(16 << 20);
        self
    }

    fn directories(&self) -> impl Iterator<Item = &PathBuf> {
        self.store.dirs.iter().chain(&self.store.cold_dirs)
    }

    fn create(&self) -> Rig {
        self.open(&SimulatedDisk::new(1))
    }

    fn open(&self, disk: &SimulatedDisk) -> Rig {
        let (store, files) =
            Files::open(Io::simulated(disk), self.store.clone(), self.files).unwrap();
        let partition = store.partition(b"main", true).unwrap();
        Rig { partition, files, store, disk: disk.clone(), setup: self.clone() }
    }
}

struct Rig {
    partition: Partition,
    files: Files,
    store: Store,
    disk: SimulatedDisk,
    setup: Setup,
}

impl Rig {
    fn write(&self, key: &str, bytes: &[u8]) -> Result<FileWriter> {
        let mut writer =
            self.files.create(&self.partition, key.as_bytes(), FileOptions::default())?;
        writer.append(bytes).map(|()| writer)
    }

    fn publish(&self, key: &str, bytes: &[u8]) -> Result<u64> {
        self.files.publish_now(self.write(key, bytes)?)
    }

    fn begin(&self) -> Txn {
        self.partition.begin(None).unwrap()
    }

    fn delete(&self, key: &str, durability: Durability) -> Result<u64> {
        let mut txn = self.partition.begin(None)?;
        self.files.delete(&mut txn, key.as_bytes())?;
        txn.commit(durability)
    }

    fn open(&self, key: &str) -> Result<File> {
        self.files.open_file(&mut self.partition.view()?, key.as_bytes())
    }

    fn content(&self, key: &str) -> Option<Vec<u8>> {
        match self.open(key) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            file => Some(whole(&file.unwrap()).unwrap()),
        }
    }

    /// The path of every file on the drives that is named as a constituent.
    fn constituents(&self) -> Vec<PathBuf> {
        let of_drive = |directory: &PathBuf| -> Vec<_> {
            let names = self.disk.file_names(directory).into_iter();
            names
                .filter(|name| generation_in(name).is_some())
                .map(|it| directory.join(it))
                .collect()
        };
        self.setup.directories().flat_map(of_drive).collect()
    }

    fn generations_on_disk(&self) -> BTreeSet<u64> {
        let paths = self.constituents();
        paths.iter().filter_map(|path| generation_in(path.file_name()?.to_str()?)).collect()
    }

    /// The drives, the registry and the ledger have just what the keys name.
    fn assert_tidy(&self) {
        self.files.tidy().unwrap();
        let (mut named, mut footprint) = (BTreeSet::new(), 0);
        let mut after = Vec::new();
        while let Some((name, mut view)) = self.store.system().view_after(&after).unwrap() {
            let visit = |_: &[u8], info: super::FileInfo| {
                if info.generation != 0 && named.insert(info.generation) {
                    footprint += info.size.next_multiple_of(4096);
                }
                true
            };
            self.files.list(&mut view, b"", b"", visit).unwrap();
            after = name;
        }
        assert_eq!(self.generations_on_disk(), named);
        let registered = self.files.0.registry.generations(0..u64::MAX, usize::MAX).unwrap();
        assert_eq!(BTreeSet::from_iter(registered), named);
        let counted: u64 = Tier::ALL.map(|tier| self.files.footprint_bytes(tier)).iter().sum();
        assert_eq!(counted, footprint);
    }

    fn close(self) -> Result<()> {
        drop(self.partition);
        self.files.close().and(self.store.close())
    }

    fn reopen(self) -> Self {
        let (setup, disk) = (self.setup.clone(), self.disk.clone());
        self.close().unwrap();
        setup.open(&disk)
    }

    /// The store as another process finds it after a power loss now.
    fn after_power_loss(&self, seed: u64) -> Self {
        self.setup.open(&self.disk.after_power_loss(seed))
    }
}

fn pattern(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn whole(file: &File) -> Result<Vec<u8>> {
    let mut bytes = vec![0; file.info().size as usize + 1];
    let got = file.read(0, &mut bytes)?;
    bytes.truncate(got);
    Ok(bytes)
}

fn kind<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}
