//! A sound disk, and the edits that a fuzzer's input makes to it.
//!
//! Under `cfg(fuzzing)` every checksum matches, so each edit reaches the decoder behind it.

pub mod db;

use std::path::PathBuf;

use bedplate::io::SimulatedDisk;

const CHUNK_BYTES: usize = 32;

pub struct Image {
    disk: SimulatedDisk,
    /// Each file, with its chunks that are not all zero. Hosts' bytes are zeros, so these are ours.
    files: Vec<(PathBuf, Vec<(usize, Vec<u8>)>)>,
}

impl Image {
    pub fn new(disk: SimulatedDisk, directories: &[PathBuf]) -> Self {
        let mut files = Vec::new();
        for directory in directories {
            for path in disk.file_names(directory).iter().map(|name| directory.join(name)) {
                let bytes = disk.file_bytes(&path).unwrap();
                let chunks = (0..).step_by(CHUNK_BYTES).zip(bytes.chunks(CHUNK_BYTES));
                let used = chunks.filter(|(_, chunk)| chunk.iter().any(|&byte| byte != 0));
                files.push((path, Vec::from_iter(used.map(|(at, chunk)| (at, chunk.to_vec())))));
            }
        }
        files.retain(|(_, chunks)| !chunks.is_empty());
        Self { disk, files }
    }

    /// A copy in which each five bytes of `edits` have set one byte, or a run of up to eight.
    pub fn edited(&self, edits: &[u8]) -> SimulatedDisk {
        let disk = self.disk.snapshot();
        for &[file, low, high, place, value] in edits.as_chunks().0.iter().take(8) {
            let (path, chunks) = &self.files[usize::from(file) % self.files.len()];
            let (start, chunk) =
                &chunks[usize::from(u16::from_le_bytes([low, high])) % chunks.len()];
            let len = [1, 1, 1, 1, 1, 2, 4, 8][usize::from(place) / CHUNK_BYTES];
            for (at, old) in (*start..).zip(chunk).skip(usize::from(place) % CHUNK_BYTES).take(len)
            {
                for bit in (0..8).filter(|bit| (old ^ value) >> bit & 1 != 0) {
                    disk.flip_bit(path, at as u64, bit).unwrap();
                }
            }
        }
        disk
    }
}
