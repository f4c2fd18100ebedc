//! A simulated open file.

use std::io::{IoSlice, IoSliceMut, Result};
use std::ops::Range;
use std::os::fd::RawFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::content::{BLOCK, Change};
use super::drive::Inode;
use super::machine::{Machine, Mount, errno};
use super::{Fault, OperationKind as Kind};
use crate::io::raw::RawFile;
use crate::io::{BLOCK_BYTES, SECTOR_BYTES};

pub(super) struct SimulatedFile {
    mount: Mount,
    directory: PathBuf,
    name: String,
    inode: u64,
    direct: AtomicBool,
}

impl SimulatedFile {
    pub fn new(mount: Mount, directory: &Path, name: &str, inode: u64) -> Self {
        let (directory, name) = (directory.to_owned(), name.to_owned());
        Self { mount, directory, name, inode, direct: AtomicBool::new(false) }
    }

    fn operate<T>(&self, kind: Kind, act: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T> {
        self.mount.operate(kind, &self.directory, &self.name, act)
    }

    fn inode<'m>(&self, machine: &'m mut Machine) -> Result<&'m mut Inode> {
        Ok(machine.hardware.drive_mut(&self.directory)?.inode_mut(self.inode))
    }

    fn is_direct(&self) -> bool {
        self.direct.load(Ordering::Relaxed)
    }

    /// Refuses a misaligned direct transfer. Otherwise returns how many of its bytes to move.
    fn admit<'p>(
        &self,
        machine: &mut Machine,
        offset: u64,
        parts: impl Iterator<Item = &'p [u8]>,
    ) -> Result<usize> {
        let unit = machine.hardware.sector_bytes;
        let (bits, bytes) = parts.fold((offset as usize, 0), |(bits, bytes), part| {
            (bits | part.as_ptr().addr() | part.len(), bytes + part.len())
        });
        if self.is_direct() && bits % unit != 0 {
            return Err(errno(libc::EINVAL));
        }
        machine.transfer_bytes(bytes, unit)
    }

    fn require_space(&self, machine: &mut Machine, range: &Range<u64>) -> Result<()> {
        let bytes = self.inode(machine)?.visible.unallocated_bytes(range);
        machine.require_space(bytes)
    }

    /// Makes a write visible. Returns the bytes taken, and the number of changes that they made.
    fn start_write(
        &self,
        machine: &mut Machine,
        mut offset: u64,
        parts: &[IoSlice<'_>],
        fault: Option<Fault>,
    ) -> Result<(usize, usize)> {
        if self.is_direct() && machine.hardware.refuses_direct_writes {
            return Err(errno(libc::EINVAL));
        }
        let bytes = self.admit(machine, offset, parts.iter().map(|part| &**part))?;
        let end = offset + bytes as u64;
        if fault == Some(Fault::NoSpace) {
            return Err(Fault::NoSpace.error());
        }
        self.require_space(machine, &(offset..end))?;
        let mut rng = machine.hardware.rng.fork();
        let inode = self.inode(machine)?;
        if fault == Some(Fault::MisdirectedWrite) {
            offset = rng.u64(..=inode.visible.size.saturating_sub(bytes as u64) / BLOCK) * BLOCK;
        }
        let mut changes = block_changes(offset, parts, bytes);
        changes.push(Change::GrowTo(end));
        let failure = fault.filter(|fault| *fault != Fault::MisdirectedWrite);
        if failure.is_some() {
            changes.retain(|_| rng.bool());
        }
        let count = changes.len();
        changes.into_iter().for_each(|change| inode.change(change));
        if fault == Some(Fault::SyncFailure) {
            self.lose_unsynced(inode);
        }
        let traffic = machine.traffic(&self.directory);
        traffic.writes += 1;
        traffic.written_bytes += bytes as u64;
        failure.map_or(Ok((bytes, count)), |fault| Err(fault.error()))
    }

    fn lose_unsynced(&self, inode: &mut Inode) {
        inode.fail_sync();
        if self.is_direct() {
            inode.drop_cache();
        }
    }
}

/// The first `bytes` of `parts`, at `offset`, as a change to each block that they touch.
fn block_changes(offset: u64, parts: &[IoSlice<'_>], bytes: usize) -> Vec<Change> {
    let mut changes = Vec::new();
    let (mut position, end) = (offset, offset + bytes as u64);
    for part in parts {
        let mut rest = &part[..part.len().min((end - position) as usize)];
        while !rest.is_empty() {
            let within = (position % BLOCK) as usize;
            let (piece, later) = rest.split_at(rest.len().min(BLOCK_BYTES - within));
            let mut block = [0; BLOCK_BYTES];
            block[within..within + piece.len()].copy_from_slice(piece);
            let sectors =
                (((1 << (piece.len() / SECTOR_BYTES)) - 1) << (within / SECTOR_BYTES)) as u8;
            changes.push(Change::Write {
                block: position / BLOCK,
                bytes: Arc::new(block),
                sectors,
            });
            position += piece.len() as u64;
            rest = later;
        }
    }
    changes
}

impl RawFile for SimulatedFile {
    fn read(&self, offset: u64, parts: &mut [IoSliceMut<'_>]) -> Result<usize> {
        self.operate(Kind::Read, |machine| {
            let bytes = self.admit(machine, offset, parts.iter().map(|part| &**part))?;
            // What a failed sync of buffered writes left in the cache is not on the device.
            if self.is_direct() && machine.hardware.refuses_direct_writes {
                self.inode(machine)?.drop_cache();
            }
            let mut done = 0;
            if let Some(inode) = machine.hardware.drive(&self.directory)?.inodes.get(&self.inode) {
                for part in parts {
                    let wanted = part.len().min(bytes - done);
                    done += inode.visible.read(offset + done as u64, &mut part[..wanted]);
                }
            }
            let traffic = machine.traffic(&self.directory);
            traffic.reads += 1;
            traffic.read_bytes += done as u64;
            Ok(done)
        })
    }

    fn write(&self, offset: u64, parts: &[IoSlice<'_>], durable: bool) -> Result<usize> {
        let kind = if durable { Kind::DurableWrite } else { Kind::Write };
        let start = |machine: &mut Machine, fault| self.start_write(machine, offset, parts, fault);
        let finish = |machine: &mut Machine, (bytes, changes)| {
            if durable {
                self.inode(machine)?.sync_latest(changes);
                machine.traffic(&self.directory).syncs += 1;
            }
            Ok(bytes)
        };
        self.mount.operate_in_steps(kind, &self.directory, &self.name, start, finish)
    }

    fn sync(&self) -> Result<()> {
        let start = |machine: &mut Machine, fault: Option<Fault>| {
            let Some(fault) = fault else { return Ok(()) };
            self.lose_unsynced(self.inode(machine)?);
            Err(fault.error())
        };
        let finish = |machine: &mut Machine, ()| {
            machine.traffic(&self.directory).syncs += 1;
            self.inode(machine).map(Inode::sync)
        };
        self.mount.operate_in_steps(Kind::Sync, &self.directory, &self.name, start, finish)
    }

    fn size(&self) -> Result<u64> {
        self.operate(Kind::Inspect, |machine| Ok(self.inode(machine)?.visible.size))
    }

    fn allocated_bytes(&self) -> Result<u64> {
        self.operate(Kind::Inspect, |machine| Ok(self.inode(machine)?.visible.allocated_bytes()))
    }

    fn truncate(&self, size: u64) -> Result<()> {
        self.operate(Kind::Truncate, |machine| {
            self.inode(machine).map(|inode| inode.change(Change::Truncate(size)))
        })
    }

    fn allocate(&self, offset: u64, bytes: u64) -> Result<()> {
        self.operate(Kind::Allocate, |machine| {
            let range = offset..offset + bytes;
            self.require_space(machine, &range)?;
            let inode = self.inode(machine)?;
            inode.change(Change::GrowTo(range.end));
            inode.change(Change::Allocate(range));
            Ok(())
        })
    }

    fn punch(&self, offset: u64, bytes: u64) -> Result<()> {
        self.operate(Kind::Punch, |machine| {
            if machine.hardware.refuses_holes {
                return Err(errno(libc::EOPNOTSUPP));
            }
            self.inode(machine).map(|inode| inode.change(Change::Punch(offset..offset + bytes)))
        })
    }

    fn set_direct(&self, direct: bool) -> Result<()> {
        if direct && self.mount.disk.0.lock().hardware.refuses_direct_open {
            return Err(errno(libc::EINVAL));
        }
        self.direct.store(direct, Ordering::Relaxed);
        Ok(())
    }

    fn direct_alignment(&self) -> Option<usize> {
        Some(self.mount.disk.0.lock().hardware.sector_bytes)
    }

    fn drop_cache(&self) -> Result<()> {
        self.operate(Kind::Inspect, |machine| self.inode(machine).map(Inode::drop_cache))
    }

    fn descriptor(&self) -> Option<RawFd> {
        None
    }
}

impl Drop for SimulatedFile {
    fn drop(&mut self) {
        self.mount.release(|machine| match machine.open_inodes.get_mut(&self.inode) {
            Some(handles) if *handles > 1 => *handles -= 1,
            _ => {
                machine.open_inodes.remove(&self.inode);
                if machine.hardware.fails_closed_files && !self.is_direct() {
                    _ = self.inode(machine).map(Inode::fail_sync);
                }
            }
        });
    }
}
