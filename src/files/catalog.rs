//! A partition's keys, and what each names. Changing one is part of the host's transaction.

use zerocopy::{FromBytes, IntoBytes};

use super::registry::allocate;
use super::service::Files;
use super::write::{FileWriter, Finished};
use crate::error::{ensure, error};
use crate::store::{Durability, Lane, Namespace, Seid, Space, Txn, View};
use crate::{Error, Result};

/// The longest key.
const MAX_KEY_BYTES: usize = 4096;

pub(super) const KEYS: Namespace = Namespace(34);
/// Has one name, the empty one, for the Space that new small files go to.
const SMALL_SPACE: Namespace = Namespace(35);
/// For each generation that has several keys: how many it has beyond the first.
const EXTRA_KEYS: Namespace = Namespace(36);

/// What the catalog knows of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileInfo {
    /// Its length.
    pub size: u64,
    /// The number in the names of its constituent files, or 0 if it lives in the log.
    pub generation: u64,
}

/// The value of a key.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Small {
        size: u64,
        space: Space,
        seid: Seid,
    },
    /// No snapshot before the commit numbered `born` sees it.
    Striped {
        size: u64,
        generation: u64,
        born: u64,
    },
}

impl Entry {
    fn encode(self) -> [u64; 3] {
        match self {
            Self::Small { size, space, seid } => {
                [size, 0, u64::from(space.id()) << 32 | u64::from(seid)]
            }
            Self::Striped { size, generation, born } => [size, generation, born],
        }
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match <[u64; 3]>::read_from_bytes(bytes) {
            Ok([size, 0, object]) => {
                let space = Space::from_stored_id((object >> 32) as u32);
                Ok(Self::Small { size, space, seid: object as Seid })
            }
            Ok([size, generation, born]) => Ok(Self::Striped { size, generation, born }),
            Err(_) => Err(error!(Corrupt, "a file's entry in the catalog is malformed")),
        }
    }

    pub fn info(self) -> FileInfo {
        let [size, generation, _] = self.encode();
        FileInfo { size, generation }
    }

    fn find(view: &mut View, key: &[u8]) -> Result<Option<Self>> {
        check_key_bytes(key.len())?;
        view.name(Lane::Writer, KEYS, key)?.map(|value| Self::decode(&value)).transpose()
    }

    pub fn require(view: &mut View, key: &[u8]) -> Result<Self> {
        Self::find(view, key)?.ok_or_else(|| no_such_file(key))
    }

    /// Visits keys from `from` on, in byte order, while `visit` is true.
    pub fn scan(
        view: &mut View,
        from: &[u8],
        mut visit: impl FnMut(&[u8], Self) -> bool,
    ) -> Result<()> {
        view.names(Lane::Writer, KEYS, from, |key, value| Ok(visit(key, Self::decode(value)?)))
    }
}

fn no_such_file(key: &[u8]) -> Error {
    error!(NotFound, "there is no file with the key {}", key.escape_ascii())
}

/// Refuses a length that no key has.
pub fn check_key_bytes(len: usize) -> Result<()> {
    ensure!(
        (1..=MAX_KEY_BYTES).contains(&len),
        Invalid,
        "a file's key is 1 to {MAX_KEY_BYTES} bytes, not {len}"
    );
    Ok(())
}

impl Files {
    /// A file's size and generation, or `NotFound`.
    pub fn stat(&self, view: &mut View, key: &[u8]) -> Result<FileInfo> {
        Entry::require(view, key).map(Entry::info)
    }

    /// Visits the files whose keys start with `prefix` and are not below `from`, in byte order,
    /// while `visit` is true.
    pub fn list(
        &self,
        view: &mut View,
        prefix: &[u8],
        from: &[u8],
        mut visit: impl FnMut(&[u8], FileInfo) -> bool,
    ) -> Result<()> {
        Entry::scan(view, prefix.max(from), |key, entry| {
            key.starts_with(prefix) && visit(key, entry.info())
        })
    }

    /// Finishes a file and gives it its key, in place of any other, when `txn` commits.
    pub fn publish(&self, txn: &mut Txn, mut writer: FileWriter) -> Result<()> {
        txn.write(|txn| {
            let is_ours = txn.view().partition().is_same(writer.partition());
            ensure!(is_ours, Invalid, "the file was created in another partition");
            writer.finish()?;
            let replaced = Entry::find(txn.view(), writer.key())?;
            let size = writer.size();
            let entry = match writer.hand_over() {
                Finished::Small(bytes) => put_small(txn, bytes)?,
                Finished::Striped(generation) => {
                    self.0.note_published(txn, generation);
                    Entry::Striped { size, generation, born: txn.view().sequence() + 1 }
                }
            };
            self.set_entry(txn, writer.key(), entry, replaced)
        })
    }

    /// Finishes a file and publishes it in a durable commit of its own, whose number it returns.
    pub fn publish_now(&self, mut writer: FileWriter) -> Result<u64> {
        writer.finish()?;
        let mut txn = writer.partition().begin(None)?;
        self.publish(&mut txn, writer)?;
        txn.commit(Durability::Durable)
    }

    /// Deletes a file, and says whether there was one. A full store takes this.
    pub fn delete(&self, txn: &mut Txn, key: &[u8]) -> Result<bool> {
        txn.freeing(|txn| {
            let Some(entry) = Entry::find(txn.view(), key)? else { return Ok(false) };
            self.release(txn, entry)?;
            txn.remove_name(KEYS, key)
        })
    }

    /// Gives a file another key, in place of any file that has it. No data moves.
    pub fn rename(&self, txn: &mut Txn, from: &[u8], to: &[u8]) -> Result<()> {
        txn.write(|txn| {
            let replaced = Entry::find(txn.view(), to)?;
            let entry = Entry::require(txn.view(), from)?;
            if from == to {
                return Ok(());
            }
            txn.remove_name(KEYS, from)?;
            self.set_entry(txn, to, entry, replaced)
        })
    }

    /// Gives a file one more key, in place of any file that has it. Only a small file is copied.
    pub fn link(&self, txn: &mut Txn, from: &[u8], to: &[u8]) -> Result<()> {
        txn.write(|txn| {
            let replaced = Entry::find(txn.view(), to)?;
            let entry = match Entry::require(txn.view(), from)? {
                Entry::Small { size, .. } => {
                    let mut bytes = vec![0; size as usize];
                    self.open_file(txn.view(), from)?.read(0, &mut bytes)?;
                    put_small(txn, &bytes)?
                }
                entry @ Entry::Striped { generation, .. } => {
                    let extra = extra_keys(txn.view(), generation)?;
                    set_extra_keys(txn, generation, extra + 1)?;
                    entry
                }
            };
            self.set_entry(txn, to, entry, replaced)
        })
    }

    /// Retires all of a partition's generations, for
    /// [`Store::drop_partition`](crate::store::Store::drop_partition).
    pub fn prepare_drop(&self, txn: &mut Txn) -> Result<()> {
        let mut outcome = Ok(());
        Entry::scan(&mut txn.view().partition().view()?, b"", |_, entry| {
            if let Entry::Striped { .. } = entry {
                outcome = self.release(txn, entry);
            }
            outcome.is_ok()
        })?;
        outcome
    }

    fn set_entry(
        &self,
        txn: &mut Txn,
        key: &[u8],
        entry: Entry,
        replaced: Option<Entry>,
    ) -> Result<()> {
        txn.set_name(KEYS, key, entry.encode().as_bytes())?;
        replaced.map_or(Ok(()), |replaced| self.release(txn, replaced))
    }

    fn release(&self, txn: &mut Txn, entry: Entry) -> Result<()> {
        match entry {
            Entry::Small { space, seid, .. } => txn.delete(space, seid),
            Entry::Striped { generation, born, .. } => match extra_keys(txn.view(), generation)? {
                0 => self.0.note_retired(txn, generation, born),
                extra => set_extra_keys(txn, generation, extra - 1),
            },
        }
    }
}

pub(super) fn extra_keys(view: &mut View, generation: u64) -> Result<u64> {
    let Some(value) = view.name(Lane::Writer, EXTRA_KEYS, generation.as_bytes())? else {
        return Ok(0);
    };
    u64::read_from_bytes(&value).map_err(|_| error!(Corrupt, "a file's count of keys is malformed"))
}

fn set_extra_keys(txn: &mut Txn, generation: u64, extra: u64) -> Result<()> {
    match extra {
        0 => txn.remove_name(EXTRA_KEYS, generation.as_bytes()).map(drop),
        _ => txn.set_name(EXTRA_KEYS, generation.as_bytes(), extra.as_bytes()),
    }
}

fn put_small(txn: &mut Txn, bytes: &[u8]) -> Result<Entry> {
    let stored = txn.view().name(Lane::Writer, SMALL_SPACE, b"")?;
    let stored = stored.and_then(|id| u32::read_from_bytes(&id).ok()).unwrap_or(0);
    let mut id = stored;
    let (space, seid) = allocate(txn, &mut id, 1)?;
    if id != stored {
        txn.set_name(SMALL_SPACE, b"", id.as_bytes())?;
    }
    txn.put(space, seid, bytes)?;
    Ok(Entry::Small { size: bytes.len() as u64, space, seid })
}
