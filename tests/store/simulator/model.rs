//! What a store should hold, as plain maps, and how to read a real one into the same shape.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use bedplate::checksum::checksum;
use bedplate::files::{File, Files};
use bedplate::store::{Seid, Space, Store, View};
use bedplate::{ErrorKind, Result, pspace};
use fastrand::Rng;

use crate::fixture::Value;

pub const PARTITIONS: [&[u8]; 3] = [b"p0", b"p1", b"p2"];

pub type Name = Vec<u8>;

/// The content of an object or a file.
#[derive(Clone)]
pub enum Bytes {
    Known(Rc<[u8]>),
    /// Refused as damaged. That is no wrong answer, so it equals anything.
    Corrupt,
}

impl Bytes {
    pub fn random(len: usize, rng: &mut Rng) -> Self {
        Self::Known(Value { len, stamp: rng.u64(..) }.bytes().into())
    }

    pub fn get(&self) -> &[u8] {
        let Self::Known(bytes) = self else { panic!("a model holds only known bytes") };
        bytes
    }

    /// What a read of `len` bytes from `offset` gives.
    pub fn part(&self, offset: usize, len: usize) -> &[u8] {
        let bytes = self.get();
        &bytes[offset.min(bytes.len())..bytes.len().min(offset + len)]
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        !matches!((self, other), (Self::Known(ours), Self::Known(theirs)) if ours != theirs)
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(bytes) => write!(formatter, "{}#{:08x}", bytes.len(), checksum(bytes)),
            Self::Corrupt => write!(formatter, "corrupt"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpaceModel {
    pub id: Space,
    pub frontier: Seid,
    pub objects: BTreeMap<Seid, Bytes>,
}

impl SpaceModel {
    pub fn new(id: Space) -> Self {
        Self { id, frontier: 2, objects: BTreeMap::new() }
    }

    /// Usually one that has an object, so that the data stays small and is overwritten often.
    pub fn some_seid(&self, rng: &mut Rng) -> Seid {
        let existing = self.objects.keys().nth(rng.usize(..60)).copied();
        let end = if rng.bool() { self.frontier.min(600) } else { self.frontier };
        existing.unwrap_or_else(|| rng.u32(1..end))
    }
}

pub type Spaces = BTreeMap<Name, SpaceModel>;

/// What a partition's store transactions have written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    pub spaces: Spaces,
    pub files: BTreeMap<Name, Bytes>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartitionModel {
    pub written: Rc<Written>,
    /// Each with the one Space of its working set.
    pub pspaces: Rc<Spaces>,
}

/// In the order of [`PARTITIONS`].
pub type World = [Option<PartitionModel>; PARTITIONS.len()];

/// Reads everything that a view sees.
pub struct Reader<'a> {
    pub files: &'a Files,
    pub may_be_damaged: bool,
}

impl Reader<'_> {
    pub fn world(&self, store: &Store) -> Result<World> {
        let (mut names, mut world) = (Vec::new(), World::default());
        store.partitions(b"", |name| keep(&mut names, name.to_vec()))?;
        for name in names {
            let index = PARTITIONS.iter().position(|&known| known == name).unwrap();
            let view = &mut store.partition(&name, false)?.view()?;
            let (written, pspaces) = (self.written(view)?.into(), self.pspaces(view)?.into());
            world[index] = Some(PartitionModel { written, pspaces });
        }
        Ok(world)
    }

    pub fn written(&self, view: &mut View) -> Result<Written> {
        let (mut spaces, mut keys, mut written) = (Vec::new(), Vec::new(), Written::default());
        view.spaces(b"", |name, id| keep(&mut spaces, (name.to_vec(), id)))?;
        for (name, id) in spaces {
            written.spaces.insert(name, self.space(view, id)?);
        }
        self.files.list(view, b"", b"", |key, _| keep(&mut keys, key.to_vec()))?;
        for key in keys {
            let read = self.files.open_file(view, &key).and_then(|file| whole(&file));
            written.files.insert(key, self.bytes(read)?);
        }
        Ok(written)
    }

    pub fn pspaces(&self, view: &mut View) -> Result<Spaces> {
        let mut names = Vec::new();
        pspace::list(view, |name| keep(&mut names, name.to_vec()))?;
        let read = |name: Name| {
            let id = pspace::find_space(view, &name, 0)?.expect("a PSpace has a Space");
            Ok((name, self.space(view, id)?))
        };
        names.into_iter().map(read).collect()
    }

    fn space(&self, view: &mut View, id: Space) -> Result<SpaceModel> {
        let mut space = SpaceModel { frontier: view.next_seid(id)?, ..SpaceModel::new(id) };
        let (mut seids, mut from) = ([0; 128], 0);
        while let count @ 1.. = view.list(id, from, &mut seids)? {
            for &seid in &seids[..count] {
                let read = view.get(id, seid).map(|bytes| bytes.expect("it is listed").into());
                space.objects.insert(seid, self.bytes(read)?);
            }
            from = seids[count - 1] + 1;
        }
        Ok(space)
    }

    fn bytes(&self, read: Result<Rc<[u8]>>) -> Result<Bytes> {
        match read {
            Err(error) if self.may_be_damaged && error.kind() == ErrorKind::Corrupt => {
                Ok(Bytes::Corrupt)
            }
            read => read.map(Bytes::Known),
        }
    }
}

/// For a listing: keeps one item and asks for the next.
pub fn keep<T>(items: &mut Vec<T>, item: T) -> bool {
    items.push(item);
    true
}

fn whole(file: &File) -> Result<Rc<[u8]>> {
    let mut bytes = vec![0; file.info().size as usize + 1];
    file.read(0, &mut bytes).map(|len| bytes[..len].into())
}

/// Compares one Seid, through one of the ways to read.
pub fn compare_one(view: &mut View, space: &SpaceModel, rng: &mut Rng) -> Result<()> {
    let seid = space.some_seid(rng);
    let object = space.objects.get(&seid);
    let expected = object.map(Bytes::get);
    match rng.u8(..6) {
        0 => assert!(view.pin(space.id, seid)? == expected, "pin {seid}"),
        1 => assert_eq!(view.size(space.id, seid)?, expected.map(<[u8]>::len)),
        2 => {
            let size = expected.map_or(0, <[u8]>::len);
            let (offset, mut into) = (rng.usize(..size + 9), vec![0; rng.usize(..size + 9)]);
            let read = view.read(space.id, seid, offset, &mut into)?;
            let wanted = object.map(|bytes| bytes.part(offset, into.len()));
            assert!(read.map(|read| &into[..read.copied]) == wanted, "read {seid} at {offset}");
        }
        3 => {
            let mut seids = vec![0; rng.usize(..9)];
            let count = view.list(space.id, seid, &mut seids)?;
            let wanted = space.objects.range(seid..).map(|(&seid, _)| seid).take(seids.len());
            assert_eq!(seids[..count], Vec::from_iter(wanted));
        }
        4 => {
            let seids = Vec::from_iter((0..rng.u32(..12)).map(|step| seid.saturating_add(step)));
            view.pin_many(space.id, &seids, |position, bytes| {
                assert!(bytes == space.objects.get(&seids[position]).map(Bytes::get));
            })?;
            view.unpin_all();
        }
        _ => assert!(view.get(space.id, seid)? == expected, "get {seid}"),
    }
    Ok(())
}
