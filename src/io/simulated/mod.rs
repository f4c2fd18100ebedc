//! A file system in memory that fails as real ones do, and the same way for the same seed.

mod content;
mod directory;
mod drive;
mod file;
mod machine;
mod operation;

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use parking_lot::Mutex;

use self::drive::{Drive, Fate, Inode};
use self::machine::{Hardware, Machine, Mount};
pub use self::operation::{Fault, Operation, OperationKind, Traffic};
use super::raw::RawFileSystem;
use crate::Result;
use crate::error::{ensure, error};

/// A machine's drives, in memory. Each directory is a drive, and files are sparse.
///
/// Clones are handles on the same disk; [`snapshot`](Self::snapshot) makes a separate one. A run
/// is repeatable as long as one thread at a time uses the disk.
///
/// ```
/// use bedplate::io::{Io, OpenMode, SimulatedDisk};
///
/// let disk = SimulatedDisk::new(7);
/// disk.add_directory("/a");
/// let directory = Io::simulated(&disk).open_directory("/a".as_ref())?;
/// directory.open("unsynced", OpenMode::CreateNew)?;
/// assert!(disk.after_losing_unsynced().file_names("/a").is_empty());
/// # Ok::<(), bedplate::Error>(())
/// ```
#[derive(Clone)]
pub struct SimulatedDisk(Arc<Mutex<Machine>>);

impl SimulatedDisk {
    /// An empty disk, whose every choice follows from `seed`.
    pub fn new(seed: u64) -> Self {
        Self::from_hardware(Hardware::new(seed))
    }

    fn from_hardware(hardware: Hardware) -> Self {
        Self(Arc::new(Mutex::new(Machine::new(hardware))))
    }

    pub(super) fn mount(&self) -> Box<dyn RawFileSystem> {
        Box::new(Mount { disk: self.clone(), boot: self.0.lock().boot })
    }

    /// A separate disk as `kill -9` would leave this one: what is unsynced is still there, and
    /// still unsynced. It has no locks, counts, planned faults or observer. Data is not copied.
    pub fn snapshot(&self) -> Self {
        Self::from_hardware(self.0.lock().hardware.clone())
    }

    /// A separate disk as found after losing power now. `seed` picks, for each file and directory
    /// by itself, which unsynced changes survive and which are torn at sectors.
    pub fn after_power_loss(&self, seed: u64) -> Self {
        self.crash(seed, Fate::draw)
    }

    /// A separate disk that has only what was synced.
    pub fn after_losing_unsynced(&self) -> Self {
        self.crash(0, |_| Fate::LoseAll)
    }

    /// A separate disk on which every unsynced write is torn.
    pub fn after_tearing_unsynced(&self, seed: u64) -> Self {
        self.crash(seed, |_| Fate::TearAll)
    }

    fn crash(&self, seed: u64, fate: impl Fn(&mut Rng) -> Fate) -> Self {
        let mut hardware = self.0.lock().hardware.clone();
        let mut rng = Rng::with_seed(hardware.rng.u64(..) ^ seed);
        hardware.drives.retain(|_, drive| {
            *drive = match drive.durable || fate(&mut rng).survivors(1, &mut rng)[0] {
                true => Arc::new(drive.after_power_loss(&fate, &mut rng)),
                false => return false,
            };
            true
        });
        Self::from_hardware(Hardware { rng, ..hardware })
    }

    /// `kill -9`: every [`Io`](super::Io) made so far fails from now on, and loses its locks.
    pub fn kill_processes(&self) {
        let mut machine = self.0.lock();
        machine.boot += 1;
        machine.locks.clear();
        machine.open_inodes.clear();
    }

    /// The number of operations so far, which is the index of the next.
    pub fn operation_count(&self) -> u64 {
        self.0.lock().operations
    }

    /// Loses power during the operation with this index. It fails, as do all after it.
    pub fn lose_power_at(&self, operation_index: u64) {
        self.0.lock().power_fails_at = Some(operation_index);
    }

    /// Whether the operation given to [`lose_power_at`](Self::lose_power_at) has come.
    pub fn has_lost_power(&self) -> bool {
        self.0.lock().has_lost_power()
    }

    /// Calls `observer` before each operation returns, with a snapshot from the middle of it: its
    /// change is visible but not durable. No lock of the disk is held.
    pub fn observe(&self, observer: impl Fn(&Operation, &SimulatedDisk) + Send + Sync + 'static) {
        self.0.lock().observer = Some(Arc::new(observer));
    }

    /// Removes the observer.
    pub fn stop_observing(&self) {
        let observer = self.0.lock().observer.take();
        drop(observer);
    }

    /// Plans a fault. It lets `skipped` operations that it applies to pass, and strikes the next.
    pub fn inject(&self, fault: Fault, skipped: u64) {
        self.0.lock().faults.push((fault, skipped));
    }

    /// How many faults have yet to strike.
    pub fn planned_faults(&self) -> usize {
        self.0.lock().faults.len()
    }

    /// Calls off the faults that have yet to strike, and returns how many there were.
    pub fn clear_faults(&self) -> usize {
        self.0.lock().faults.drain(..).count()
    }

    /// Makes most transfers short, or fail with `EINTR` or `EAGAIN`.
    pub fn set_short_transfers(&self, enabled: bool) {
        self.0.lock().short_transfers = enabled;
    }

    /// Limits the space that all directories take together. Past it is `ENOSPC`.
    pub fn set_size_limit(&self, bytes: Option<u64>) {
        self.0.lock().hardware.size_limit_bytes = bytes;
    }

    /// Makes direct I/O need 4,096-byte alignment, not 512.
    pub fn use_large_sectors(&self) {
        self.0.lock().hardware.sector_bytes = super::BLOCK_BYTES;
    }

    /// Makes hole punching fail with `EOPNOTSUPP`.
    pub fn refuse_hole_punching(&self) {
        self.0.lock().hardware.refuses_holes = true;
    }

    /// Makes asking for `O_DIRECT` fail with `EINVAL`.
    pub fn refuse_direct_open(&self) {
        self.0.lock().hardware.refuses_direct_open = true;
    }

    /// Grants `O_DIRECT`, but makes direct writes fail with `EINVAL`.
    pub fn refuse_direct_writes(&self) {
        self.0.lock().hardware.refuses_direct_writes = true;
    }

    /// Makes the write-back of a buffered file fail once nobody has it open, so nobody is told.
    pub fn fail_closed_files(&self) {
        self.0.lock().hardware.fails_closed_files = true;
    }

    /// Puts an empty, durable directory at `path`, in place of any that is there.
    pub fn add_directory(&self, path: impl AsRef<Path>) {
        let hardware = &mut self.0.lock().hardware;
        let drive = Drive::new(hardware.next_number(), true);
        hardware.drives.insert(path.as_ref().to_owned(), Arc::new(drive));
    }

    /// Replaces a directory with its state in `snapshot`, an earlier snapshot of this disk.
    pub fn restore_directory(&self, path: impl AsRef<Path>, snapshot: &Self) -> Result<()> {
        let path = path.as_ref();
        let drive = snapshot.0.lock().hardware.drives.get(path).cloned();
        let drive = drive.ok_or_else(|| error!(NotFound, "there is no {}", path.display()))?;
        self.0.lock().hardware.drives.insert(path.to_owned(), drive);
        Ok(())
    }

    /// Syncs the file at `path`, then damages one bit of it.
    pub fn flip_bit(&self, path: impl AsRef<Path>, offset: u64, bit: u8) -> Result<()> {
        self.with_inode(path.as_ref(), |inode| {
            ensure!(offset < inode.visible.size, Invalid, "offset {offset} is past the file's end");
            inode.flip_bit(offset, bit);
            Ok(())
        })?
    }

    /// All the visible bytes of the file at `path`. This counts as no operation.
    pub fn file_bytes(&self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        self.with_inode(path.as_ref(), |inode| {
            let mut bytes = vec![0; inode.visible.size as usize];
            inode.visible.read(0, &mut bytes);
            bytes
        })
    }

    /// The offsets of the 512-byte sectors of the file at `path` that are not all zero.
    pub fn used_sectors(&self, path: impl AsRef<Path>) -> Result<Vec<u64>> {
        self.with_inode(path.as_ref(), |inode| inode.visible.used_sectors().collect())
    }

    fn with_inode<T>(&self, path: &Path, act: impl FnOnce(&mut Inode) -> T) -> Result<T> {
        let hardware = &mut self.0.lock().hardware;
        let found = (|| {
            let drive = hardware.drive_mut(path.parent()?).ok()?;
            let inode = *drive.names.get(path.file_name()?.to_str()?)?;
            Some(act(drive.inode_mut(inode)))
        })();
        found.ok_or_else(|| error!(NotFound, "there is no {}", path.display()))
    }

    /// The visible names in a directory, sorted. A missing directory has none.
    pub fn file_names(&self, directory: impl AsRef<Path>) -> Vec<String> {
        let machine = self.0.lock();
        let drive = machine.hardware.drive(directory.as_ref());
        drive.map(|drive| drive.names.keys().cloned().collect()).unwrap_or_default()
    }

    /// The reads, writes and syncs in a directory since this disk was made.
    pub fn traffic(&self, directory: impl AsRef<Path>) -> Traffic {
        *self.0.lock().traffic(directory.as_ref())
    }

    /// The space that a directory's files take, as `du` would count it, plus unlinked open files.
    pub fn allocated_bytes(&self, directory: impl AsRef<Path>) -> u64 {
        let machine = self.0.lock();
        machine.hardware.drive(directory.as_ref()).map_or(0, |drive| machine.allocated_bytes(drive))
    }

    /// The space that all directories take.
    pub fn total_allocated_bytes(&self) -> u64 {
        self.0.lock().total_allocated_bytes()
    }
}
