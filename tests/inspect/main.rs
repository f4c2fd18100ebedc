//! Checks, backups, salvage, export and import, and the stores kept in `tests/fixtures`.
#![allow(clippy::unwrap_used)]

mod backup;
mod damage;
mod fixtures;
mod plain_files;
mod sample;
