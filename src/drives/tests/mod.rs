//! Tests of the layer.

mod budget;
mod crashes;
mod geometry;
mod membership;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::*;
use crate::io::{BackendChoice, Fault, Io, OpenMode, SimulatedDisk};
use crate::{ErrorKind, Result};

fn options<P: AsRef<Path>>(access: Access, hot: &[P], cold: &[P]) -> DriveOptions {
    let paths = |paths: &[P]| paths.iter().map(|path| PathBuf::from(path.as_ref())).collect();
    DriveOptions { hot: paths(hot), cold: paths(cold), access, ..DriveOptions::default() }
}

/// Opens as a client does, with the rotation that follows a writable open.
fn open_on(io: Io, options: &DriveOptions) -> Result<Arc<Drives>> {
    let drives = Drives::open(io, options)?;
    if !drives.is_read_only() {
        drives.rotate_tokens()?;
    }
    Ok(drives)
}

fn open(disk: &SimulatedDisk, access: Access, hot: &[&str], cold: &[&str]) -> Result<Arc<Drives>> {
    open_on(Io::simulated(disk), &options(access, hot, cold))
}

fn system() -> Io {
    Io::system(BackendChoice::Auto).unwrap()
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let failure = result.map(drop).unwrap_err();
    assert!(failure.kind() == kind && failure.to_string().contains(words), "{failure:?}");
}
