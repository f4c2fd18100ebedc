//! The state behind a simulated disk, and the course that every operation on it takes.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;

use super::drive::Drive;
use super::{Fault, Operation, OperationKind, SimulatedDisk, Traffic};
use crate::io::{LockMode, SECTOR_BYTES};

pub(super) type Observer = Arc<dyn Fn(&Operation, &SimulatedDisk) + Send + Sync>;

/// What outlasts a crash: the drives, and the nature of the hardware.
#[derive(Clone)]
pub(super) struct Hardware {
    pub drives: BTreeMap<PathBuf, Arc<Drive>>,
    pub last_number: u64,
    pub rng: Rng,
    pub sector_bytes: usize,
    pub size_limit_bytes: Option<u64>,
    pub refuses_holes: bool,
    pub refuses_direct_open: bool,
    pub refuses_direct_writes: bool,
    pub fails_closed_files: bool,
}

impl Hardware {
    pub fn new(seed: u64) -> Self {
        Self {
            drives: BTreeMap::new(),
            last_number: 0,
            rng: Rng::with_seed(seed),
            sector_bytes: SECTOR_BYTES,
            size_limit_bytes: None,
            refuses_holes: false,
            refuses_direct_open: false,
            refuses_direct_writes: false,
            fails_closed_files: false,
        }
    }

    /// A number for a new directory or inode.
    pub fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    pub fn drive(&self, path: &Path) -> io::Result<&Drive> {
        self.drives.get(path).map(|drive| &**drive).ok_or_else(|| errno(libc::ENOENT))
    }

    pub fn drive_mut(&mut self, path: &Path) -> io::Result<&mut Drive> {
        self.drives.get_mut(path).map(Arc::make_mut).ok_or_else(|| errno(libc::ENOENT))
    }
}

pub(super) struct Machine {
    pub hardware: Hardware,
    /// Handles made under an earlier boot belong to killed processes.
    pub boot: u64,
    pub operations: u64,
    pub power_fails_at: Option<u64>,
    /// Each with the number of operations that it applies to still to pass.
    pub faults: Vec<(Fault, u64)>,
    pub short_transfers: bool,
    pub observer: Option<Observer>,
    pub traffic: BTreeMap<PathBuf, Traffic>,
    pub locks: BTreeMap<u64, (LockMode, usize)>,
    pub open_inodes: BTreeMap<u64, usize>,
}

impl Machine {
    pub fn new(hardware: Hardware) -> Self {
        Self {
            hardware,
            boot: 0,
            operations: 0,
            power_fails_at: None,
            faults: Vec::new(),
            short_transfers: false,
            observer: None,
            traffic: BTreeMap::new(),
            locks: BTreeMap::new(),
            open_inodes: BTreeMap::new(),
        }
    }

    pub fn has_lost_power(&self) -> bool {
        self.power_fails_at.is_some_and(|index| self.operations > index)
    }

    pub fn allocated_bytes(&self, drive: &Drive) -> u64 {
        drive.allocated_bytes(|inode| self.open_inodes.contains_key(&inode))
    }

    pub fn total_allocated_bytes(&self) -> u64 {
        self.hardware.drives.values().map(|drive| self.allocated_bytes(drive)).sum()
    }

    /// `ENOSPC` unless the size limit leaves room for `bytes` more.
    pub fn require_space(&self, bytes: u64) -> io::Result<()> {
        match self.hardware.size_limit_bytes {
            Some(limit) if bytes > 0 && self.total_allocated_bytes() + bytes > limit => {
                Err(errno(libc::ENOSPC))
            }
            _ => Ok(()),
        }
    }

    pub fn traffic(&mut self, directory: &Path) -> &mut Traffic {
        self.traffic.entry(directory.to_owned()).or_default()
    }

    /// How much of a transfer of `bytes` to do, in whole `unit`s.
    pub fn transfer_bytes(&mut self, bytes: usize, unit: usize) -> io::Result<usize> {
        if !self.short_transfers {
            return Ok(bytes);
        }
        match self.hardware.rng.u8(..8) {
            0 => Err(errno(libc::EINTR)),
            1 => Err(errno(libc::EAGAIN)),
            2..6 if bytes > unit => Ok(self.hardware.rng.usize(1..=bytes / unit) * unit),
            _ => Ok(bytes),
        }
    }

    fn due_fault(&mut self, kind: OperationKind) -> Option<Fault> {
        let is_due = |(fault, wait): &mut (Fault, u64)| {
            fault.applies_to(kind) && std::mem::replace(wait, wait.saturating_sub(1)) == 0
        };
        self.faults.extract_if(.., is_due).last().map(|(fault, _)| fault)
    }
}

/// One process's way to a disk.
#[derive(Clone)]
pub(super) struct Mount {
    pub disk: SimulatedDisk,
    pub boot: u64,
}

impl Mount {
    /// An operation with nothing to make durable.
    pub fn operate<T>(
        &self,
        kind: OperationKind,
        directory: &Path,
        name: &str,
        act: impl FnOnce(&mut Machine) -> io::Result<T>,
    ) -> io::Result<T> {
        let start = |machine: &mut Machine, fault: Option<Fault>| {
            fault.map_or_else(|| act(machine), |fault| Err(fault.error()))
        };
        self.operate_in_steps(kind, directory, name, start, |_, value| Ok(value))
    }

    /// `start` makes an operation visible and `finish` makes it durable. Power is lost, and the
    /// observer's picture is taken, between the two.
    pub fn operate_in_steps<S, T>(
        &self,
        kind: OperationKind,
        directory: &Path,
        name: &str,
        start: impl FnOnce(&mut Machine, Option<Fault>) -> io::Result<S>,
        finish: impl FnOnce(&mut Machine, S) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut machine = self.disk.0.lock();
        if machine.boot != self.boot || machine.has_lost_power() {
            return Err(errno(libc::EIO));
        }
        let index = machine.operations;
        machine.operations += 1;
        let fault = machine.due_fault(kind);
        let started = start(&mut machine, fault);
        let watching =
            machine.observer.clone().map(|observer| (observer, machine.hardware.clone()));
        let result = match started {
            _ if machine.has_lost_power() => Err(errno(libc::EIO)),
            started => started.and_then(|value| finish(&mut machine, value)),
        };
        drop(machine);
        if let Some((observer, hardware)) = watching {
            let operation = Operation { index, kind, path: directory.join(name) };
            observer(&operation, &SimulatedDisk::from_hardware(hardware));
        }
        result
    }

    /// Tidies up after a handle, unless its process was killed.
    pub fn release(&self, tidy: impl FnOnce(&mut Machine)) {
        let mut machine = self.disk.0.lock();
        if machine.boot == self.boot {
            tidy(&mut machine);
        }
    }
}

pub(super) fn errno(code: i32) -> io::Error {
    io::Error::from_raw_os_error(code)
}
