//! Checks, backups, salvage, export and import, and the stores kept in `tests/fixtures`.
#![cfg(test)]

mod backup;
mod damage;
mod fixtures;
mod plain_files;
mod sample;
