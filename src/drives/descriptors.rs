//! The descriptor budget: open files by drive and name, closed least recently used first.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;
use rustix::process::{Resource, getrlimit};

use crate::io::{Directory, File, OpenMode};
use crate::{ErrorKind, Result};

/// The default budget is this share of the process's limit, up to a ceiling.
const LIMIT_SHARE: u64 = 4;
const MAX_DEFAULT_BUDGET: u64 = 16_384;

/// How many files that are in use an ordinary search for one to close may pass over.
const PATIENCE: usize = 32;

pub(super) struct Descriptors {
    directories: Vec<Directory>,
    /// For each drive: shared to open a name, and exclusive to remove one or to sync and close its file.
    names: Vec<RwLock<()>>,
    budget: usize,
    table: Mutex<Table>,
}

type Key = (usize, Arc<str>);

struct Table {
    files: Vec<FxHashMap<Arc<str>, Entry>>,
    /// By `listed_at`. A use only sets `used_at`, and the search for a victim catches up.
    order: BTreeMap<u64, Key>,
    clock: u64,
}

struct Entry {
    file: File,
    used_at: u64,
    listed_at: u64,
}

impl Descriptors {
    pub fn new(directories: Vec<Directory>, budget: Option<usize>) -> Self {
        let budget = budget.unwrap_or_else(|| {
            let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
            (limit / LIMIT_SHARE).clamp(1, MAX_DEFAULT_BUDGET) as usize
        });
        let files = directories.iter().map(|_| FxHashMap::default()).collect();
        let names = directories.iter().map(|_| RwLock::new(())).collect();
        let table = Mutex::new(Table { files, order: BTreeMap::new(), clock: 0 });
        Self { directories, names, budget, table }
    }

    pub fn directories(&self) -> &[Directory] {
        &self.directories
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    pub fn open_count(&self) -> usize {
        self.table.lock().order.len()
    }

    /// Nothing while the budget is exceeded: those who hold files for long must not take every new one.
    pub fn cached(&self, drive: usize, name: &str, mode: OpenMode) -> Option<File> {
        let mut table = self.table.lock();
        (table.order.len() <= self.budget).then(|| table.find(drive, name, mode))?
    }

    pub fn open(&self, drive: usize, name: &str, mode: OpenMode) -> Result<File> {
        if let Some(file) = self.cached(drive, name, mode) {
            return Ok(file);
        }
        let found = self.table.lock().find(drive, name, mode);
        let wanted = usize::from(found.is_none());
        while self.open_count() + wanted > self.budget && self.close_one(PATIENCE) {}
        if let Some(file) = found {
            return Ok(file);
        }
        loop {
            let names = self.names[drive].read();
            match self.directories[drive].open(name, mode) {
                Ok(file) => {
                    let mut table = self.table.lock();
                    // Two handles on one file would each know of only some unsynced writes.
                    let raced = table.find(drive, name, mode);
                    return Ok(raced.unwrap_or_else(|| table.insert((drive, name.into()), file)));
                }
                Err(failure) => {
                    drop(names);
                    if failure.kind() != ErrorKind::Limit || !self.close_one(self.open_count()) {
                        return Err(failure);
                    }
                }
            }
        }
    }

    pub fn unlink(&self, drive: usize, name: &str) -> Result<()> {
        let names = self.names[drive].write();
        let result = self.directories[drive].unlink(name);
        let gone = result.as_ref().err().is_none_or(|it| it.kind() == ErrorKind::NotFound);
        let closing = gone.then(|| self.table.lock().remove(drive, name));
        // The last close frees the file's blocks, which can be slow.
        drop((names, closing));
        result
    }

    /// Closes the least recently used file that nobody holds, if `patience` suffices to find it.
    fn close_one(&self, patience: usize) -> bool {
        for _ in 0..=patience {
            let mut table = self.table.lock();
            let Some(((drive, name), file)) = table.pop_oldest() else { return false };
            if !file.is_shared() && !file.needs_sync() {
                drop(table);
                return true;
            }
            let in_use = file.is_shared();
            table.insert((drive, name.clone()), file);
            drop(table);
            if !in_use && self.sync_and_close(drive, &name) {
                return true;
            }
        }
        false
    }

    /// A file whose sync fails stays open, so that its writer's own sync reports the failure.
    fn sync_and_close(&self, drive: usize, name: &Arc<str>) -> bool {
        let _names = self.names[drive].write();
        let mut table = self.table.lock();
        if table.files[drive].get(name).is_none_or(|entry| entry.file.is_shared()) {
            return false;
        }
        let Some(file) = table.remove(drive, name) else { return false };
        drop(table);
        let synced = file.sync().is_ok();
        if !synced {
            self.table.lock().insert((drive, name.clone()), file);
        }
        synced
    }
}

impl Table {
    fn find(&mut self, drive: usize, name: &str, mode: OpenMode) -> Option<File> {
        let entry = self.files[drive].get_mut(name)?;
        let suits = match mode {
            OpenMode::ReadOnly => true,
            OpenMode::ReadWrite | OpenMode::Create => entry.file.is_writable(),
            OpenMode::CreateNew => false,
        };
        self.clock += 1;
        entry.used_at = self.clock;
        suits.then(|| entry.file.clone())
    }

    fn insert(&mut self, (drive, name): Key, file: File) -> File {
        self.remove(drive, &name);
        self.clock += 1;
        self.order.insert(self.clock, (drive, name.clone()));
        let entry = Entry { file: file.clone(), used_at: self.clock, listed_at: self.clock };
        self.files[drive].insert(name, entry);
        file
    }

    fn remove(&mut self, drive: usize, name: &str) -> Option<File> {
        let entry = self.files[drive].remove(name)?;
        self.order.remove(&entry.listed_at);
        Some(entry.file)
    }

    fn pop_oldest(&mut self) -> Option<(Key, File)> {
        loop {
            let (listed_at, (drive, name)) = self.order.pop_first()?;
            let entry = self.files[drive].get_mut(&name)?;
            if entry.used_at == listed_at {
                return self.remove(drive, &name).map(|file| ((drive, name), file));
            }
            entry.listed_at = entry.used_at;
            self.order.insert(entry.listed_at, (drive, name));
        }
    }
}
