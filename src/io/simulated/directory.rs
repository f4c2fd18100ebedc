//! Simulated directories. Each stands alone: its parents are taken to exist.

use std::ffi::OsStr;
use std::io::Result;
use std::ops::ControlFlow;
use std::os::fd::RawFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::OperationKind as Kind;
use super::drive::Drive;
use super::file::SimulatedFile;
use super::machine::{Machine, Mount, errno};
use crate::io::raw::{RawDirectory, RawFile, RawFileSystem};
use crate::io::{LockMode, OpenMode};

impl RawFileSystem for Mount {
    fn create_directory(&self, path: &Path) -> Result<()> {
        self.operate(Kind::Create, path, "", |machine| {
            if machine.hardware.drives.contains_key(path) {
                return Err(errno(libc::EEXIST));
            }
            let drive = Drive::new(machine.hardware.next_number(), false);
            machine.hardware.drives.insert(path.to_owned(), Arc::new(drive));
            Ok(())
        })
    }

    fn remove_directory(&self, path: &Path) -> Result<()> {
        self.operate(Kind::Unlink, path, "", |machine| {
            if !machine.hardware.drive(path)?.names.is_empty() {
                return Err(errno(libc::ENOTEMPTY));
            }
            machine.hardware.drives.remove(path);
            Ok(())
        })
    }

    fn open_directory(&self, path: &Path) -> Result<Box<dyn RawDirectory>> {
        let number =
            self.operate(Kind::Open, path, "", |machine| Ok(machine.hardware.drive(path)?.number))?;
        Ok(Box::new(SimulatedDirectory { mount: self.clone(), path: path.to_owned(), number }))
    }

    fn random_bytes(&self) -> [u8; 16] {
        self.disk.0.lock().hardware.rng.u128(1..).to_le_bytes()
    }
}

struct SimulatedDirectory {
    mount: Mount,
    path: PathBuf,
    number: u64,
}

impl SimulatedDirectory {
    fn find(&self, machine: &Machine, name: &str) -> Result<u64> {
        let inode = machine.hardware.drive(&self.path)?.names.get(name);
        inode.copied().ok_or_else(|| errno(libc::ENOENT))
    }

    fn persist(&self, finish: impl FnOnce(&mut Machine) -> Result<()>) -> Result<()> {
        let start = |_: &mut Machine, fault: Option<super::Fault>| {
            fault.map_or(Ok(()), |fault| Err(fault.error()))
        };
        let finish = |machine: &mut Machine, ()| finish(machine);
        self.mount.operate_in_steps(Kind::SyncDirectory, &self.path, "", start, finish)
    }
}

impl RawDirectory for SimulatedDirectory {
    fn inode(&self) -> (u64, u64) {
        (0, self.number)
    }

    fn open(&self, name: &str, mode: OpenMode) -> Result<Box<dyn RawFile>> {
        let creates = matches!(mode, OpenMode::Create | OpenMode::CreateNew);
        let kind = if creates { Kind::Create } else { Kind::Open };
        let inode = self.mount.operate(kind, &self.path, name, |machine| {
            let inode = match self.find(machine, name) {
                Ok(_) if mode == OpenMode::CreateNew => return Err(errno(libc::EEXIST)),
                Err(_) if creates => {
                    let inode = machine.hardware.next_number();
                    let drive = machine.hardware.drive_mut(&self.path)?;
                    drive.name(vec![(name.to_owned(), Some(inode))]);
                    inode
                }
                found => found?,
            };
            *machine.open_inodes.entry(inode).or_default() += 1;
            Ok(inode)
        })?;
        Ok(Box::new(SimulatedFile::new(self.mount.clone(), &self.path, name, inode)))
    }

    fn unlink(&self, name: &str) -> Result<()> {
        self.mount.operate(Kind::Unlink, &self.path, name, |machine| {
            self.find(machine, name)?;
            machine.hardware.drive_mut(&self.path)?.name(vec![(name.to_owned(), None)]);
            Ok(())
        })
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        self.mount.operate(Kind::Rename, &self.path, from, |machine| {
            let naming =
                vec![(from.to_owned(), None), (to.to_owned(), Some(self.find(machine, from)?))];
            machine.hardware.drive_mut(&self.path)?.name(naming);
            Ok(())
        })
    }

    fn list(&self, visit: &mut dyn FnMut(&OsStr) -> ControlFlow<()>) -> Result<()> {
        let names: Vec<String> = self.mount.operate(Kind::Inspect, &self.path, "", |machine| {
            Ok(machine.hardware.drive(&self.path)?.names.keys().cloned().collect())
        })?;
        let _ = names.iter().try_for_each(|name| visit(name.as_ref()));
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        self.persist(|machine| {
            machine.traffic(&self.path).syncs += 1;
            let open = &machine.open_inodes;
            machine.hardware.drive_mut(&self.path)?.sync(|inode| open.contains_key(&inode));
            Ok(())
        })
    }

    fn sync_parent(&self) -> Result<()> {
        self.persist(|machine| {
            machine.hardware.drive_mut(&self.path)?.durable = true;
            Ok(())
        })
    }

    fn lock(&self, mode: LockMode) -> Result<Box<dyn Send + Sync>> {
        self.mount.operate(Kind::Open, &self.path, "", |machine| {
            let (held, holders) = machine.locks.entry(self.number).or_insert((mode, 0));
            if *holders > 0 && (mode, *held) != (LockMode::Shared, LockMode::Shared) {
                return Err(errno(libc::EWOULDBLOCK));
            }
            (*held, *holders) = (mode, *holders + 1);
            Ok(())
        })?;
        Ok(Box::new(SimulatedLock { mount: self.mount.clone(), directory: self.number }))
    }

    fn descriptor(&self) -> Option<RawFd> {
        None
    }
}

struct SimulatedLock {
    mount: Mount,
    directory: u64,
}

impl Drop for SimulatedLock {
    fn drop(&mut self) {
        self.mount.release(|machine| {
            machine.locks.entry(self.directory).and_modify(|(_, holders)| *holders -= 1);
        });
    }
}
