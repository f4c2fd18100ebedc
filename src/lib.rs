//! Bedplate: the I/O memory allocator and the crash-safe storage under a database.
//!
//! Hosts link the C interface in `include/bedplate.h`. This is the safe Rust interface beneath it.
//! Each layer uses only those below it; `docs/architecture.md` describes them.

pub mod capi;

pub mod checksum;

#[cfg(feature = "command")]
pub mod command;

pub mod drives;

pub mod files;

pub mod inspect;

pub mod io;

mod error;

pub mod pool;

pub mod pspace;

pub mod queue;

pub mod store;
pub mod sut;

pub use error::{Error, ErrorKind, Result};
