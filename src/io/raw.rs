//! What a file system must provide: single calls, with no retries, checks or fallbacks.

use std::ffi::OsStr;
use std::io::{IoSlice, IoSliceMut, Result};
use std::ops::ControlFlow;
use std::os::fd::RawFd;
use std::path::Path;

use super::{LockMode, OpenMode};

pub(super) trait RawFileSystem: Send + Sync {
    fn create_directory(&self, path: &Path) -> Result<()>;
    fn remove_directory(&self, path: &Path) -> Result<()>;
    fn open_directory(&self, path: &Path) -> Result<Box<dyn RawDirectory>>;
    fn random_bytes(&self) -> [u8; 16];
}

pub(super) trait RawDirectory: Send + Sync {
    /// Device and inode.
    fn inode(&self) -> (u64, u64);
    /// Opens buffered. With `O_DIRECT` here, a refusal would come after the file was created.
    fn open(&self, name: &str, mode: OpenMode) -> Result<Box<dyn RawFile>>;
    fn unlink(&self, name: &str) -> Result<()>;
    fn rename(&self, from: &str, to: &str) -> Result<()>;
    fn list(&self, visit: &mut dyn FnMut(&OsStr) -> ControlFlow<()>) -> Result<()>;
    fn sync(&self) -> Result<()>;
    fn sync_parent(&self) -> Result<()>;
    /// Holds the lock until the result is dropped. `WouldBlock` if someone else has it.
    fn lock(&self, mode: LockMode) -> Result<Box<dyn Send + Sync>>;
    fn descriptor(&self) -> Option<RawFd>;
}

pub(super) trait RawFile: Send + Sync {
    fn read(&self, offset: u64, parts: &mut [IoSliceMut<'_>]) -> Result<usize>;
    fn write(&self, offset: u64, parts: &[IoSlice<'_>], durable: bool) -> Result<usize>;
    fn sync(&self) -> Result<()>;
    fn size(&self) -> Result<u64>;
    fn allocated_bytes(&self) -> Result<u64>;
    fn truncate(&self, size: u64) -> Result<()>;
    fn allocate(&self, offset: u64, bytes: u64) -> Result<()>;
    fn punch(&self, offset: u64, bytes: u64) -> Result<()>;
    fn set_direct(&self, direct: bool) -> Result<()>;
    /// What direct I/O needs of offsets and memory, where the system says. Zero: it is unsupported.
    fn direct_alignment(&self) -> Option<usize>;
    /// Forgets clean cached pages, so that reads come from the device.
    fn drop_cache(&self) -> Result<()>;
    fn descriptor(&self) -> Option<RawFd>;
}

/// Repeats a call that a signal interrupted.
pub(super) fn uninterrupted<T>(mut call: impl FnMut() -> Result<T>) -> Result<T> {
    loop {
        match call() {
            Err(cause) if cause.kind() == std::io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
