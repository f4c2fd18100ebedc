//! Finding files among the entries of a scan of names, which needs no sound tree above them.

use super::catalog::{Entry, KEYS, extra_keys};
use super::read::File;
use super::service::Files;
use crate::Result;
use crate::store::{Name, View};

/// A file that a scan has come across.
pub struct Listed {
    /// The file, open.
    pub file: File,
    /// Whether other keys may name the same generation.
    pub may_be_linked: bool,
}

impl Files {
    /// Opens the file whose key `name` is. `None` for any other kind of name.
    pub fn open_listed(&self, view: &mut View, name: Name<'_>) -> Result<Option<Listed>> {
        if name.namespace != KEYS {
            return Ok(None);
        }
        let file = self.open_entry(view, name.key, Entry::decode(name.value)?)?;
        let generation = file.info().generation;
        let may_be_linked = generation != 0 && !matches!(extra_keys(view, generation), Ok(0));
        Ok(Some(Listed { file, may_be_linked }))
    }
}
