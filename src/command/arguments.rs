//! From a parsed command line to the stores that it names.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use clap::ArgMatches;

use crate::Result;
use crate::drives::Access;
use crate::error::error;
use crate::files::{Files, FilesOptions};
use crate::inspect::Location;
use crate::io::{BackendChoice, Io};
use crate::store::{Store, StoreOptions};

const DEFAULT_MEMORY_BYTES: u64 = 256 << 20;

/// An option that the command does not have reads as one that was not given.
pub struct Arguments<'a>(pub &'a ArgMatches);

impl Arguments<'_> {
    pub fn get<T: Clone + Send + Sync + 'static>(&self, id: &str) -> Option<T> {
        self.0.try_get_one(id).ok().flatten().cloned()
    }

    pub fn flag(&self, id: &str) -> bool {
        self.get(id) == Some(true)
    }

    pub fn bytes(&self, id: &str) -> Option<Vec<u8>> {
        self.get::<OsString>(id).map(|text| text.as_bytes().to_vec())
    }

    /// The store that the command is about.
    pub fn store(&self) -> Result<Location> {
        self.location("dirs", "cold", "capacity")
    }

    /// The store that it makes from that one.
    pub fn target(&self) -> Result<Location> {
        self.location("to", "to-cold", "to-capacity")
    }

    pub fn open_to_write(&self) -> Result<(Store, Files)> {
        self.store()?.open(if self.flag("create") { Access::Create } else { Access::ReadWrite })
    }

    fn location(&self, dirs: &str, cold_dirs: &str, capacity: &str) -> Result<Location> {
        let paths = |id| self.0.get_many::<PathBuf>(id).into_iter().flatten().cloned().collect();
        let defaults = StoreOptions::default();
        let segment_bytes =
            self.get::<u64>("segment").map_or(Ok(defaults.segment_bytes), u32::try_from);
        let store = StoreOptions {
            dirs: paths(dirs),
            cold_dirs: paths(cold_dirs),
            capacity_bytes: self.get(capacity),
            memory_bytes: self.get("memory").unwrap_or(DEFAULT_MEMORY_BYTES),
            segment_bytes: segment_bytes
                .map_err(|_| error!(Invalid, "--segment is over 16 MiB"))?,
            ..defaults
        };
        Ok(Location { io: Io::system(BackendChoice::Auto)?, store, files: FilesOptions::default() })
    }
}
