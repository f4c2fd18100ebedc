//! The machine and the options that a seed stands for, and a store opened on them.

use std::path::PathBuf;

use bedplate::Result;
use bedplate::drives::Access;
use bedplate::files::{Files, FilesOptions};
use bedplate::io::{Io, SimulatedDisk};
use bedplate::pspace::PSpaces;
use bedplate::store::{Store, StoreOptions};
use fastrand::Rng;

use super::model::{Reader, World};
use crate::fixture::{SEGMENT_BYTES, add_cold_tier, options};

const FILES: FilesOptions = FilesOptions {
    stripe_bytes: 8 << 10,
    cold_stripe_bytes: 12 << 10,
    small_file_bytes: 5000,
    head_bytes: 8 << 10,
    prefix_bytes: 16 << 10,
};

/// No open does nearly so many. After them the disk gives `EIO`, so work that never ends fails its seed.
const MOST_OPERATIONS: u64 = 300_000;

pub struct Scenario {
    seed: u64,
    pub options: StoreOptions,
    /// The disk returns errors, and its file system fills up.
    pub has_errors: bool,
    /// Late in the run, the disk flips a bit or misdirects a write under the open store.
    pub has_damage: bool,
    /// Errors come several times as often.
    pub is_stormy: bool,
    /// Where the capacity allows, the segment table outgrows the root.
    pub has_large_table: bool,
}

impl Scenario {
    /// Any 16 seeds in a row have each mix of tiers, tight capacity, errors and damage.
    pub fn new(seed: u64) -> Self {
        let [has_tiers, is_tight, has_errors, has_damage] = [1, 2, 4, 8].map(|bit| seed & bit != 0);
        let mut rng = Rng::with_seed(seed);
        let mut options = options(1 + seed as usize % 3);
        options.cramped = seed % 7 != 6;
        options.descriptor_budget = Some([3, 100][rng.usize(..2)]);
        if has_tiers {
            add_cold_tier(&mut options, 56);
            options.tiers.stress = seed % 11 != 10;
            options.tiers.bucket_seids = [1, 64, 256][rng.usize(..3)];
        }
        if is_tight {
            options.capacity_bytes = Some(if has_tiers { 36 } else { 48 } * SEGMENT_BYTES);
            options.cold_capacity_bytes = has_tiers.then_some(32 * SEGMENT_BYTES);
        }
        let (is_stormy, has_large_table) = (seed % 5 < 2, seed % 5 % 2 == 1);
        Self { seed, options, has_errors, has_damage, is_stormy, has_large_table }
    }

    pub fn new_disk(&self) -> SimulatedDisk {
        let disk = SimulatedDisk::new(self.seed);
        match Rng::with_seed(!self.seed).u8(..8) {
            0 => disk.use_large_sectors(),
            1 => disk.refuse_hole_punching(),
            2 => disk.refuse_direct_open(),
            3 => {
                disk.refuse_direct_open();
                disk.fail_closed_files();
            }
            4 => disk.refuse_direct_writes(),
            _ => {}
        }
        disk
    }

    pub fn directories(&self) -> impl Iterator<Item = &PathBuf> {
        self.options.dirs.iter().chain(&self.options.cold_dirs)
    }

    pub fn paths(&self, disk: &SimulatedDisk) -> Vec<PathBuf> {
        let within =
            |dir: &PathBuf| Vec::from_iter(disk.file_names(dir).iter().map(|it| dir.join(it)));
        self.directories().flat_map(within).collect()
    }

    #[track_caller]
    pub fn assert_within_capacity(&self, disk: &SimulatedDisk) {
        for (dirs, capacity) in [
            (&self.options.dirs, self.options.capacity_bytes),
            (&self.options.cold_dirs, self.options.cold_capacity_bytes),
        ] {
            let Some(capacity) = capacity else { continue };
            let used: u64 = dirs.iter().map(|dir| disk.allocated_bytes(dir)).sum();
            assert!(used <= capacity, "{dirs:?} hold {used} bytes, over {capacity}");
        }
    }

    pub fn open(&self, disk: &SimulatedDisk, access: Access) -> Result<Db> {
        disk.lose_power_at(disk.operation_count() + MOST_OPERATIONS);
        let options = StoreOptions { access, ..self.options.clone() };
        let (store, files) = Files::open(Io::simulated(disk), options, FILES)?;
        Ok(Db { files, pspaces: PSpaces::new(&store), store })
    }
}

/// An open store with the layers above it. Dropping it is like a crash of the process.
pub struct Db {
    pub files: Files,
    pub pspaces: PSpaces,
    pub store: Store,
}

impl Db {
    pub fn read_all(&self, may_be_damaged: bool) -> Result<World> {
        Reader { files: &self.files, may_be_damaged }.world(&self.store)
    }

    /// The store's own check, with the first damage that it finds as the error.
    pub fn check(&self) -> Result<()> {
        self.store.check(|_| ())?.damage.into_iter().next().map_or(Ok(()), |it| Err(it.error))
    }

    pub fn close(self) -> Result<()> {
        drop(self.pspaces);
        self.files.close().and(self.store.close())
    }
}
