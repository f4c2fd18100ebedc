//! Tests of the layer. Those of behaviour that back ends share run on all three.

mod faults;
pub(crate) mod process;
mod queue;
mod transfers;

use super::*;
use crate::ErrorKind;
use crate::pool::{Buffer, Pool};

const BLOCK: u64 = BLOCK_BYTES as u64;

/// A back end with two empty drives.
struct Rig {
    io: Io,
    drives: [Directory; 2],
    _scratch: Option<tempfile::TempDir>,
}

impl Rig {
    fn system(choice: BackendChoice) -> Self {
        let io = Io::system(choice).unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let drives = ["a", "b"].map(|name| {
            io.create_directory(&scratch.path().join(name)).unwrap();
            io.open_directory(&scratch.path().join(name)).unwrap()
        });
        Self { io, drives, _scratch: Some(scratch) }
    }

    fn simulated(disk: &SimulatedDisk) -> Self {
        let io = Io::simulated(disk);
        let drives = ["/a", "/b"].map(|path| {
            if disk.file_names(path).is_empty() {
                disk.add_directory(path);
            }
            io.open_directory(path.as_ref()).unwrap()
        });
        Self { io, drives, _scratch: None }
    }

    /// `Auto` is io_uring wherever the kernel allows it.
    fn all() -> [Self; 3] {
        let disk = SimulatedDisk::new(1);
        disk.set_short_transfers(true);
        let [auto, blocking] = [BackendChoice::Auto, BackendChoice::Blocking].map(Self::system);
        [auto, blocking, Self::simulated(&disk)]
    }

    /// A synced file on the first drive that holds `noise(seed, blocks)`.
    fn file(&self, name: &str, seed: u64, blocks: usize) -> File {
        let file = self.drives[0].open(name, OpenMode::CreateNew).unwrap();
        file.write_at(0, &noise(seed, blocks)).unwrap();
        file.sync().unwrap();
        self.drives[0].sync().unwrap();
        file
    }
}

fn zeros(blocks: usize) -> Buffer {
    static POOL: std::sync::LazyLock<Pool> =
        std::sync::LazyLock::new(|| Pool::for_io(1 << 24).unwrap());
    POOL.get_zeroed(blocks * BLOCK_BYTES).unwrap()
}

fn noise(seed: u64, blocks: usize) -> Buffer {
    let mut buffer = zeros(blocks);
    fastrand::Rng::with_seed(seed).fill(&mut buffer);
    buffer
}

fn block_of(bytes: &[u8], index: usize) -> &[u8] {
    &bytes[index * BLOCK_BYTES..][..BLOCK_BYTES]
}

fn contents(file: &File) -> Vec<u8> {
    let size = file.size().unwrap() as usize;
    let mut buffer = zeros(size / BLOCK_BYTES + 1);
    assert_eq!(file.read_up_to(0, &mut buffer).unwrap(), size);
    buffer[..size].to_vec()
}

#[track_caller]
fn failure<T>(result: crate::Result<T>) -> ErrorKind {
    result.map(drop).unwrap_err().kind()
}
