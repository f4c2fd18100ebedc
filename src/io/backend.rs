//! The choice of back end, and the handle that carries it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::raw::{RawFileSystem, uninterrupted};
use super::ring::Rings;
use super::system::SystemFileSystem;
use super::{Batch, Directory, Process, SimulatedDisk};
use crate::error::error;
use crate::{Error, Result};

const CHOICE_VARIABLE: &str = "BEDPLATE_IO";

/// Which back end to use on the kernel's file systems.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BackendChoice {
    /// What `BEDPLATE_IO` names, if it is set. Otherwise io_uring, or blocking if that is refused.
    #[default]
    Auto,
    /// io_uring, or an error.
    Uring,
    /// Ordinary system calls.
    Blocking,
}

/// The back end in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackendKind {
    /// io_uring.
    Uring,
    /// Ordinary system calls.
    Blocking,
    /// A [`SimulatedDisk`].
    Simulated,
}

/// A back end. Clones share it.
#[derive(Clone)]
pub struct Io(Arc<Backend>);

struct Backend {
    file_system: Box<dyn RawFileSystem>,
    engine: Engine,
    process: Process,
}

/// What runs several requests at once.
pub(super) enum Engine {
    Uring(Rings),
    Blocking { reason: String },
    Simulated,
}

impl Io {
    /// The kernel's file systems.
    pub fn system(choice: BackendChoice) -> Result<Self> {
        let (choice, chooser) = match choice {
            BackendChoice::Auto => (choice_from_environment()?, CHOICE_VARIABLE),
            explicit => (explicit, "the options"),
        };
        let engine = if choice == BackendChoice::Blocking {
            Engine::Blocking { reason: format!("chosen by {chooser}") }
        } else {
            match Rings::new() {
                Ok(rings) => Engine::Uring(rings),
                Err(cause) if choice == BackendChoice::Auto => {
                    Engine::Blocking { reason: format!("io_uring was refused: {cause}") }
                }
                Err(cause) => {
                    return Err(error!(Io, "io_uring, chosen by {chooser}, was refused: {cause}"));
                }
            }
        };
        Ok(Self::new(Box::new(SystemFileSystem), engine))
    }

    /// One process's way to `disk`. It stops working when [`SimulatedDisk::kill_processes`] is called.
    pub fn simulated(disk: &SimulatedDisk) -> Self {
        Self::new(disk.mount(), Engine::Simulated)
    }

    fn new(file_system: Box<dyn RawFileSystem>, engine: Engine) -> Self {
        Self(Arc::new(Backend { file_system, engine, process: Process::current() }))
    }

    /// The back end in use.
    pub fn kind(&self) -> BackendKind {
        match self.0.engine {
            Engine::Uring(_) => BackendKind::Uring,
            Engine::Blocking { .. } => BackendKind::Blocking,
            Engine::Simulated => BackendKind::Simulated,
        }
    }

    /// Why the blocking back end is in use, if it is.
    pub fn blocking_reason(&self) -> Option<&str> {
        match &self.0.engine {
            Engine::Blocking { reason } => Some(reason),
            _ => None,
        }
    }

    /// The process that made this back end, and alone may use it.
    pub fn process(&self) -> Process {
        self.0.process
    }

    /// Bytes for an identifier or a nonce. A simulated disk draws them from its seed.
    pub fn random_bytes(&self) -> [u8; 16] {
        self.0.file_system.random_bytes()
    }

    /// An empty batch of requests.
    pub fn batch<'a>(&'a self) -> Batch<'a> {
        Batch::new(self)
    }

    /// Makes a directory, but not its parents. [`Directory::sync_parent`] makes it durable.
    pub fn create_directory(&self, path: &Path) -> Result<()> {
        uninterrupted(|| self.0.file_system.create_directory(path))
            .map_err(|cause| Error::from_io(format_args!("create {}", path.display()), &cause))
    }

    /// Removes an empty directory.
    pub fn remove_directory(&self, path: &Path) -> Result<()> {
        uninterrupted(|| self.0.file_system.remove_directory(path))
            .map_err(|cause| Error::from_io(format_args!("remove {}", path.display()), &cause))
    }

    /// Opens a directory. The path is not used again, so it may be renamed or relative.
    pub fn open_directory(&self, path: &Path) -> Result<Directory> {
        match uninterrupted(|| self.0.file_system.open_directory(path)) {
            Ok(raw) => Ok(Directory::new(raw, path, self.process())),
            Err(cause) if cause.kind() == std::io::ErrorKind::NotADirectory => {
                Err(error!(Invalid, "{} is not a directory", path.display()))
            }
            Err(cause) => Err(Error::from_io(format_args!("open {}", path.display()), &cause)),
        }
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.0.engine
    }
}

impl fmt::Debug for Io {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(formatter)
    }
}

fn choice_from_environment() -> Result<BackendChoice> {
    let value = std::env::var_os(CHOICE_VARIABLE).unwrap_or_default();
    match value.to_string_lossy().trim().to_ascii_lowercase().as_str() {
        "" | "auto" => Ok(BackendChoice::Auto),
        "uring" | "io_uring" => Ok(BackendChoice::Uring),
        "blocking" => Ok(BackendChoice::Blocking),
        _ => Err(error!(Invalid, "{CHOICE_VARIABLE} is {value:?}: use auto, uring or blocking")),
    }
}
