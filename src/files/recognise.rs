//! Finding files among the entries of a scan of names, which needs no sound tree above them.

use super::catalog::{Entry, KEYS, extra_keys};
use super::read::File;
use super::service::Files;
use crate::Result;
use crate::store::{Name, Seid, Space, View};

/// A file that a scan has come across.
pub struct Listed {
    /// The file, open.
    pub file: File,
    /// Whether other keys may name the same generation.
    pub may_be_linked: bool,
}

/// A file in the log that a scan has come across, and can read together with others.
#[derive(Clone, Copy)]
pub struct SmallFile {
    /// Its length.
    pub size: u64,
    /// What holds its bytes.
    pub object: (Space, Seid),
}

impl SmallFile {
    /// `None` for any other kind of name, or one that is malformed.
    pub fn named(name: Name<'_>) -> Option<Self> {
        match (name.namespace == KEYS).then(|| Entry::decode(name.value))? {
            Ok(Entry::Small { size, space, seid }) => Some(Self { size, object: (space, seid) }),
            _ => None,
        }
    }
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
