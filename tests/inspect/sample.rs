//! A store with one of everything, and what a host sees in it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bedplate::drives::Access;
use bedplate::files::{FileOptions, Files, FilesOptions};
use bedplate::inspect::{self, Damage, Location, Observer};
use bedplate::io::{Io, SimulatedDisk};
use bedplate::pspace::{self, PSpaceOptions, PSpaces};
use bedplate::store::{Durability, Store, StoreOptions};

/// Tiny segments, and no threads.
pub fn location(io: Io, dirs: Vec<PathBuf>) -> Location {
    let store = StoreOptions {
        dirs,
        memory_bytes: 16 << 20,
        segment_bytes: 32 << 10,
        background_threads: false,
        ..StoreOptions::default()
    };
    let files = FilesOptions { stripe_bytes: 4096, small_file_bytes: 1000, ..Default::default() };
    Location { io, store, files }
}

pub fn simulated(disk: &SimulatedDisk, name: &str, drives: usize) -> Location {
    location(Io::simulated(disk), (0..drives).map(|it| format!("/{name}{it}").into()).collect())
}

/// Bytes that differ for each `stamp`, and are the same in every release.
pub fn pattern(stamp: u32, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    blake3::Hasher::new().update(&stamp.to_le_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

pub struct Db {
    pub files: Files,
    pub store: Store,
}

/// Each object, file and frontier, under a description of where it is.
pub type Contents = BTreeMap<String, Vec<u8>>;

impl Db {
    pub fn open(location: &Location, access: Access) -> Self {
        let (store, files) = location.open(access).unwrap();
        Self { files, store }
    }

    pub fn sample(location: &Location) -> Self {
        let db = Self::open(location, Access::Create);
        let main = db.store.partition(b"main", true).unwrap();
        let mut txn = main.begin(None).unwrap();
        let dropped = txn.open_space(b"dropped", true).unwrap();
        let rows = txn.open_space(b"rows", true).unwrap();
        txn.drop_space(dropped).unwrap();
        txn.reserve_before(rows, 4_000_000_000).unwrap();
        for seid in (1..=300).chain([3_999_999_990]) {
            txn.put(rows, seid, &pattern(seid, 20)).unwrap();
        }
        txn.put(rows, 400, b"").unwrap();
        txn.put(rows, 401, &pattern(401, 20_000)).unwrap();
        txn.commit(Durability::Durable).unwrap();

        let options = PSpaceOptions::default();
        let pspace = PSpaces::new(&db.store).open(&main, b"transient", true, options).unwrap();
        let mut txn = pspace.begin(None).unwrap();
        let oid = txn.allocate(5).unwrap();
        txn.put(oid, &pattern(500, 100)).unwrap();
        txn.commit(Durability::Lazy).unwrap();
        pspace.sync().unwrap();

        db.put_file(b"main", b"small", &pattern(600, 900));
        db.put_file(b"other", b"striped", &pattern(601, 13_000));
        let mut txn = db.store.partition(b"other", false).unwrap().begin(None).unwrap();
        db.files.link(&mut txn, b"striped", b"linked").unwrap();
        txn.commit(Durability::Durable).unwrap();
        db
    }

    pub fn put_object(&self, partition: &[u8], space: &[u8], seid: u32, bytes: &[u8]) {
        let mut txn = self.store.partition(partition, true).unwrap().begin(None).unwrap();
        let space = txn.open_space(space, true).unwrap();
        txn.reserve_before(space, seid + 1).unwrap();
        txn.put(space, seid, bytes).unwrap();
        txn.commit(Durability::Durable).unwrap();
    }

    pub fn put_file(&self, partition: &[u8], key: &[u8], bytes: &[u8]) {
        let partition = self.store.partition(partition, true).unwrap();
        let mut writer = self.files.create(&partition, key, FileOptions::default()).unwrap();
        writer.append(bytes).unwrap();
        self.files.publish_now(writer).unwrap();
    }

    /// Read through a host's calls alone. Spaces go by id, so a lost name does not move their objects.
    pub fn contents(&self) -> Contents {
        fn keep<T>(list: &mut Vec<T>, item: T) -> bool {
            list.push(item);
            true
        }
        let (mut contents, mut names) = (Contents::new(), Vec::new());
        self.store.partitions(b"", |name| keep(&mut names, name.to_vec())).unwrap();
        for name in names {
            let partition = self.store.partition(&name, false).unwrap();
            let (mut view, id) = (partition.view().unwrap(), partition.id());
            contents.insert(format!("name of partition {id}"), name);
            let (mut spaces, mut pspaces, mut keys) = (Vec::new(), Vec::new(), Vec::new());
            view.spaces(b"", |name, space| keep(&mut spaces, (name.to_vec(), space))).unwrap();
            pspace::list(&mut view, |name| keep(&mut pspaces, name.to_vec())).unwrap();
            for name in pspaces {
                let space = pspace::find_space(&mut view, &name, 0).unwrap().unwrap();
                spaces.push((name, space));
            }
            for (name, space) in spaces {
                let (at, frontier) = (space.id(), view.next_seid(space).unwrap());
                contents.insert(format!("name of Space {at} in {id}"), name);
                contents.insert(format!("frontier of {at}"), frontier.to_le_bytes().into());
                let mut seids = vec![0; 10_000];
                let count = view.list(space, 0, &mut seids).unwrap();
                for &seid in &seids[..count] {
                    let bytes = view.get(space, seid).unwrap().unwrap().to_vec();
                    contents.insert(format!("object {seid} of {at}"), bytes);
                }
            }
            self.files.list(&mut view, b"", b"", |key, _| keep(&mut keys, key.to_vec())).unwrap();
            for key in keys {
                let file = self.files.open_file(&mut view, &key).unwrap();
                let mut bytes = vec![0; file.info().size as usize];
                file.read(0, &mut bytes).unwrap();
                contents.insert(format!("file {} in {id}", key.escape_ascii()), bytes);
            }
        }
        contents
    }

    pub fn close(self) {
        self.files.close().unwrap();
        self.store.close().unwrap();
    }
}

/// What a store holds, once it has passed a check.
#[track_caller]
pub fn sound_contents(location: &Location) -> Contents {
    let (db, mut lines) = (Db::open(location, Access::ReadOnly), Lines::default());
    let totals = inspect::check(&db.store, &db.files, &mut lines).unwrap();
    assert_eq!((totals.damaged, lines.0), (0, vec![]));
    db.contents()
}

/// Keeps each line of damage.
#[derive(Default)]
pub struct Lines(pub Vec<String>);

impl Observer for Lines {
    fn damage(&mut self, damage: &Damage<'_>) {
        self.0.push(damage.to_string());
    }
}

/// Hears of progress.
pub struct OnProgress<F>(pub F);

impl<F: FnMut(u64) -> bool> Observer for OnProgress<F> {
    fn progress(&mut self, done_bytes: u64, _: u64) -> bool {
        self.0(done_bytes)
    }
}
