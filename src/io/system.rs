//! The kernel's file systems, through ordinary system calls.

use std::ffi::OsStr;
use std::io::{IoSlice, IoSliceMut, Result};
use std::ops::ControlFlow;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{self, AtFlags, FallocateFlags, FlockOperation, Mode, OFlags, StatxFlags};
use rustix::io::{Errno, ReadWriteFlags};

use super::fork::LockDescriptor;
use super::raw::{RawDirectory, RawFile, RawFileSystem};
use super::{LockMode, OpenMode};

const DIRECTORY_FLAGS: OFlags = OFlags::DIRECTORY.union(OFlags::CLOEXEC);

pub(super) struct SystemFileSystem;

impl RawFileSystem for SystemFileSystem {
    fn create_directory(&self, path: &Path) -> Result<()> {
        std::fs::create_dir(path)
    }

    fn remove_directory(&self, path: &Path) -> Result<()> {
        std::fs::remove_dir(path)
    }

    fn open_directory(&self, path: &Path) -> Result<Box<dyn RawDirectory>> {
        let descriptor = fs::open(path, DIRECTORY_FLAGS, Mode::empty())?;
        let status = fs::fstat(&descriptor)?;
        Ok(Box::new(SystemDirectory { descriptor, inode: (status.st_dev, status.st_ino) }))
    }

    fn random_bytes(&self) -> [u8; 16] {
        uuid::Uuid::new_v4().into_bytes()
    }
}

struct SystemDirectory {
    descriptor: OwnedFd,
    inode: (u64, u64),
}

impl SystemDirectory {
    fn open_directory(&self, name: &str) -> rustix::io::Result<OwnedFd> {
        fs::openat(&self.descriptor, name, DIRECTORY_FLAGS, Mode::empty())
    }
}

impl RawDirectory for SystemDirectory {
    fn inode(&self) -> (u64, u64) {
        self.inode
    }

    fn open(&self, name: &str, mode: OpenMode) -> Result<Box<dyn RawFile>> {
        let flags = match mode {
            OpenMode::ReadOnly => OFlags::RDONLY,
            OpenMode::ReadWrite => OFlags::RDWR,
            OpenMode::Create => OFlags::RDWR | OFlags::CREATE,
            OpenMode::CreateNew => OFlags::RDWR | OFlags::CREATE | OFlags::EXCL,
        };
        let permissions = Mode::from_raw_mode(0o666);
        let descriptor = fs::openat(&self.descriptor, name, flags | OFlags::CLOEXEC, permissions)?;
        Ok(Box::new(SystemFile(descriptor)))
    }

    fn unlink(&self, name: &str) -> Result<()> {
        Ok(fs::unlinkat(&self.descriptor, name, AtFlags::empty())?)
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        Ok(fs::renameat(&self.descriptor, from, &self.descriptor, to)?)
    }

    fn list(&self, visit: &mut dyn FnMut(&OsStr) -> ControlFlow<()>) -> Result<()> {
        for entry in fs::Dir::new(self.open_directory(".")?)? {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            if name != "." && name != ".." && visit(name).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        Ok(fs::fsync(&self.descriptor)?)
    }

    fn sync_parent(&self) -> Result<()> {
        match self.open_directory("..").and_then(fs::fsync) {
            // The parent may be unreadable, or on a read-only file system under our mount point.
            Err(Errno::ACCESS | Errno::INVAL | Errno::ROFS) => Ok(fs::syncfs(&self.descriptor)?),
            result => Ok(result?),
        }
    }

    fn lock(&self, mode: LockMode) -> Result<Box<dyn Send + Sync>> {
        let operation = match mode {
            LockMode::Shared => FlockOperation::NonBlockingLockShared,
            LockMode::Exclusive => FlockOperation::NonBlockingLockExclusive,
        };
        Ok(Box::new(LockDescriptor::acquire(|| self.open_directory("."), operation)?))
    }

    fn descriptor(&self) -> Option<RawFd> {
        Some(self.descriptor.as_raw_fd())
    }
}

struct SystemFile(OwnedFd);

impl RawFile for SystemFile {
    fn read(&self, offset: u64, parts: &mut [IoSliceMut<'_>]) -> Result<usize> {
        Ok(match parts {
            [only] => rustix::io::pread(&self.0, &mut **only, offset)?,
            _ => rustix::io::preadv(&self.0, parts, offset)?,
        })
    }

    fn write(&self, offset: u64, parts: &[IoSlice<'_>], durable: bool) -> Result<usize> {
        if durable {
            match rustix::io::pwritev2(&self.0, parts, offset, ReadWriteFlags::DSYNC) {
                // Some sandboxes lack the call or its flag.
                Err(Errno::NOSYS | Errno::OPNOTSUPP) => {}
                result => return Ok(result?),
            }
        }
        let written = match parts {
            [only] => rustix::io::pwrite(&self.0, only, offset)?,
            _ => rustix::io::pwritev(&self.0, parts, offset)?,
        };
        if durable {
            self.sync()?;
        }
        Ok(written)
    }

    fn sync(&self) -> Result<()> {
        Ok(fs::fdatasync(&self.0)?)
    }

    fn size(&self) -> Result<u64> {
        Ok(fs::fstat(&self.0)?.st_size as u64)
    }

    fn allocated_bytes(&self) -> Result<u64> {
        Ok(fs::fstat(&self.0)?.st_blocks as u64 * 512)
    }

    fn truncate(&self, size: u64) -> Result<()> {
        Ok(fs::ftruncate(&self.0, size)?)
    }

    fn allocate(&self, offset: u64, bytes: u64) -> Result<()> {
        Ok(fs::fallocate(&self.0, FallocateFlags::empty(), offset, bytes)?)
    }

    fn punch(&self, offset: u64, bytes: u64) -> Result<()> {
        let flags = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        Ok(fs::fallocate(&self.0, flags, offset, bytes)?)
    }

    fn set_direct(&self, direct: bool) -> Result<()> {
        Ok(fs::fcntl_setfl(&self.0, if direct { OFlags::DIRECT } else { OFlags::empty() })?)
    }

    fn direct_alignment(&self) -> Option<usize> {
        let status = fs::statx(&self.0, "", AtFlags::EMPTY_PATH, StatxFlags::DIOALIGN).ok()?;
        (status.stx_mask & StatxFlags::DIOALIGN.bits() != 0)
            .then(|| status.stx_dio_offset_align.max(status.stx_dio_mem_align) as usize)
    }

    fn drop_cache(&self) -> Result<()> {
        Ok(fs::fadvise(&self.0, 0, None, fs::Advice::DontNeed)?)
    }

    fn descriptor(&self) -> Option<RawFd> {
        Some(self.0.as_raw_fd())
    }
}
