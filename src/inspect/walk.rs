//! Going through all that a snapshot holds.

use std::collections::HashMap;

use super::content::Content;
use super::observer::{Place, Tally};
use crate::drives::Tier;
use crate::error::error;
use crate::files::{Files, Listed, SmallFile};
use crate::store::{
    Lane, Name, Namespace, PartitionSnapshot, Scanned, Seid, Snapshot, Space, SpaceListing, Store,
    View,
};
use crate::{Error, ErrorKind, Result};

/// So many files of up to `TINY_BYTES` are read together, as each alone would wait for the drive.
const TINY_FILES: usize = 128;
const TINY_BYTES: u64 = 8 << 10;

/// Whether names of this kind are copied as they are: those of PSpaces, and the site identity. The
/// store's and the files' own are made anew.
pub fn is_carried(namespace: Namespace) -> bool {
    (16..32).contains(&namespace.0)
}

/// Takes a store's contents. Each call is about the partition, and the Space, that was begun last.
/// After a [`Content`] has failed, nothing of it may remain.
pub trait Receiver {
    fn partition(&mut self, id: u32, name: &[u8]) -> Result<()>;
    fn space(&mut self, listing: &SpaceListing) -> Result<()>;
    fn object(&mut self, space: Space, seid: Seid, content: &mut Content<'_, '_>) -> Result<()>;
    fn name(&mut self, name: Name<'_>) -> Result<()>;
    fn file(&mut self, key: &[u8], content: &mut Content<'_, '_>) -> Result<()>;
    /// One more key for a file that it has been given.
    fn link(&mut self, from: &[u8], to: &[u8]) -> Result<()>;
}

/// What a walk reads, and what it does about damage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// Reads everything, and fails at damage.
    Strict,
    /// Reads everything, and lists damage.
    Lenient,
    /// As `Lenient`, but of objects it reads only the index, and the receiver gets none.
    SkippingObjects,
}

pub struct Walk<'a, 'tally> {
    pub files: &'a Files,
    pub receiver: &'a mut dyn Receiver,
    pub tally: &'a mut Tally<'tally>,
    pub manner: Manner,
}

/// About how much a walk of everything reads.
pub fn stored_bytes(store: &Store, files: &Files) -> u64 {
    let footprints = Tier::ALL.map(|tier| files.footprint_bytes(tier));
    footprints.into_iter().fold(store.stats().live_bytes, u64::saturating_add)
}

impl Walk<'_, '_> {
    /// Lets go of each partition's snapshot as soon as it is done.
    pub fn run(mut self, snapshot: Snapshot) -> Result<()> {
        self.tally.totals.sequence = snapshot.sequence;
        self.tally.advance(0)?;
        snapshot.partitions.into_iter().try_for_each(|partition| self.partition(partition))
    }

    fn damage(&mut self, place: Place<'_>, error: &Error) -> Result<()> {
        // A constituent file that has gone is `NotFound`.
        let is_damage =
            matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::Io | ErrorKind::NotFound);
        if self.manner == Manner::Strict || !is_damage {
            return Err(error.caused(error.kind(), place));
        }
        self.tally.note(place, error);
        Ok(())
    }

    fn partition(&mut self, mut partition: PartitionSnapshot) -> Result<()> {
        let (id, mut name) = (partition.id, std::mem::take(&mut partition.name));
        if id != 0 && name.is_empty() {
            name = format!("lost-partition-{id}").into();
            let place = Place { partition: &name, ..Place::default() };
            self.damage(place, &error!(Corrupt, "its name is lost"))?;
        }
        let place = Place { partition: &name, ..Place::default() };
        self.receiver.partition(id, &name)?;
        let spaces = partition.spaces().or_else(|it| self.damage(place, &it).map(|()| Vec::new()));
        for listings in spaces?.chunks(View::SPACES_AHEAD) {
            partition.view.expect_spaces(listings.iter().map(|listing| listing.space));
            for listing in listings {
                self.space(&mut partition.view, Place { space: Some(listing), ..place }, listing)?;
            }
        }
        let mut first_keys = HashMap::new();
        Lane::BOTH.into_iter().try_for_each(|lane| {
            let (mut tiny, mut has_stopped) = (Vec::new(), false);
            let scanned = partition.view.scan_names(lane, |view, name| {
                let file = name.as_ref().ok().and_then(|&it| Some((it.key, SmallFile::named(it)?)));
                match file.filter(|(_, file)| file.size <= TINY_BYTES) {
                    Some((key, file)) => {
                        tiny.push((key.to_vec(), file));
                        if tiny.len() < TINY_FILES {
                            return Ok(());
                        }
                        self.tiny_files(view, place, std::mem::take(&mut tiny))
                    }
                    None => self.name(view, place, name, &mut first_keys),
                }
                .inspect_err(|_| has_stopped = true)
            });
            scanned.or_else(|it| if has_stopped { Err(it) } else { self.damage(place, &it) })?;
            self.tiny_files(&partition.view, place, tiny)
        })
    }

    fn tiny_files(
        &mut self,
        view: &View,
        place: Place<'_>,
        files: Vec<(Vec<u8>, SmallFile)>,
    ) -> Result<()> {
        let contents = view.read_together(files.iter().map(|(_, file)| file.object));
        for ((key, file), found) in files.iter().zip(contents) {
            let place = Place { key: Some(key), ..place };
            match found {
                Scanned::Whole(bytes) if bytes.len() as u64 == file.size => {
                    let read = |offset: u64, into: &mut [u8]| {
                        into.copy_from_slice(&bytes[offset as usize..][..into.len()]);
                        Ok(())
                    };
                    self.give(place, file.size, read, |to, it| to.file(key, it))?;
                    self.tally.totals.files += 1;
                }
                Scanned::Unreadable(error) => self.damage(place, &error)?,
                _ => self.damage(place, &error!(Corrupt, "the file has lost its content"))?,
            }
        }
        Ok(())
    }

    fn space(&mut self, view: &mut View, place: Place<'_>, listing: &SpaceListing) -> Result<()> {
        if listing.frontier.is_none() {
            self.damage(place, &error!(Corrupt, "its frontier is lost"))?;
        }
        self.receiver.space(listing)?;
        let (space, mut has_stopped) = (listing.space, false);
        let at = |seid| Place { seid: Some(seid), ..place };
        let scanned = if self.manner == Manner::SkippingObjects {
            view.scan_sizes(space, |seid, size| {
                let counted = size.map(|size| {
                    self.tally.totals.objects += 1;
                    self.tally.totals.bytes += size as u64;
                });
                counted.or_else(|it| self.damage(at(seid), &it)).inspect_err(|_| has_stopped = true)
            })
        } else {
            view.scan(space, |view, seid, found| {
                self.object(view, at(seid), (space, seid), found)
                    .inspect_err(|_| has_stopped = true)
            })
        };
        if has_stopped { scanned } else { scanned.or_else(|error| self.damage(place, &error)) }
    }

    fn object(
        &mut self,
        view: &mut View,
        place: Place<'_>,
        (space, seid): (Space, Seid),
        found: Scanned,
    ) -> Result<()> {
        let len = match &found {
            Scanned::Whole(bytes) => bytes.len(),
            Scanned::Large(len) => *len,
            Scanned::Unreadable(error) => return self.damage(place, error),
        };
        let read = |offset: u64, into: &mut [u8]| {
            let Scanned::Whole(bytes) = &found else {
                return view.read(space, seid, offset as usize, into).map(drop);
            };
            into.copy_from_slice(&bytes[offset as usize..][..into.len()]);
            Ok(())
        };
        let is_sound = self.give(place, len as u64, read, |to, it| to.object(space, seid, it))?;
        self.tally.totals.objects += u64::from(is_sound);
        Ok(())
    }

    /// `first_keys` has a key of each generation with several that the receiver has been given.
    fn name(
        &mut self,
        view: &mut View,
        place: Place<'_>,
        name: Result<Name<'_>>,
        first_keys: &mut HashMap<u64, Vec<u8>>,
    ) -> Result<()> {
        let name = match name {
            Ok(name) if is_carried(name.namespace) => return self.receiver.name(name),
            Ok(name) => name,
            Err(it) => return self.damage(place, &it.caused(it.kind(), "a node of its names")),
        };
        let (key, place) = (name.key, Place { key: Some(name.key), ..place });
        let Listed { file, may_be_linked } = match self.files.open_listed(view, name) {
            Ok(Some(listed)) => listed,
            Ok(None) => return Ok(()),
            Err(error) => return self.damage(place, &error),
        };
        let (info, read) =
            (file.info(), |offset, into: &mut [u8]| file.read(offset, into).map(drop));
        if let Some(first) = first_keys.get(&info.generation) {
            self.receiver.link(first, key)?;
        } else if !self.give(place, info.size, read, |to, it| to.file(key, it))? {
            return Ok(());
        } else if may_be_linked {
            first_keys.insert(info.generation, key.to_vec());
        }
        self.tally.totals.files += 1;
        Ok(())
    }

    /// False if the content turned out to be damaged.
    fn give(
        &mut self,
        place: Place<'_>,
        len: u64,
        mut read: impl FnMut(u64, &mut [u8]) -> Result<()>,
        receive: impl FnOnce(&mut dyn Receiver, &mut Content<'_, '_>) -> Result<()>,
    ) -> Result<bool> {
        let mut content = Content::new(len, &mut read, self.tally);
        let received = receive(self.receiver, &mut content);
        if let Some(error) = content.failure {
            return self.damage(place, &error).map(|()| false);
        }
        self.tally.totals.bytes += len;
        received.map(|()| true)
    }
}
