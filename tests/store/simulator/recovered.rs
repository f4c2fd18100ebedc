//! What a recovered store must bear, besides holding the right commits.

use std::collections::BTreeSet;

use bedplate::drives::{Access, Tier};
use bedplate::io::SimulatedDisk;
use bedplate::store::{Durability, ROOT_SEID};
use bedplate::sut::{Address, Request};
use bedplate::{ErrorKind, Result};

use super::model::{Bytes, PARTITIONS, World};
use super::run::Run;
use super::scenario::Db;
use crate::fixture::SEGMENT_BYTES;

/// A Space of the system partition, which the model leaves out.
const WITNESS: &[u8] = b"witness";
const MOST_SCRIBBLED_SEGMENTS: u64 = 48;

impl Run {
    pub fn assert_still_holds(&self, disk: &SimulatedDisk, world: &World) -> Db {
        let db = self.scenario.open(disk, Access::ReadOnly).expect("the open after a recovery");
        let found = db.read_all(false).expect("reading after a second crash");
        assert!(found == *world, "a recovery found\n{world:?}\nand the next\n{found:?}");
        db
    }

    /// One more commit, and another crash: the commit is kept, and nothing torn comes back after it.
    pub fn live_again(&mut self, db: &Db, disk: &SimulatedDisk, world: &World) {
        let bytes = Bytes::random(self.dice.usize(..20_000), &mut self.dice);
        let takes_checkpoint = self.dice.u8(..3) == 0;
        let commit = || -> Result<_> {
            let mut txn = db.store.system().begin(None)?;
            let space = txn.open_space(WITNESS, true)?;
            txn.put(space, ROOT_SEID, bytes.get())?;
            txn.commit(Durability::Durable)?;
            if takes_checkpoint { db.store.checkpoint() } else { Ok(()) }.map(|()| space)
        };
        let is_full = |kind| matches!(kind, ErrorKind::NoSpace | ErrorKind::InDoubt);
        let space = match commit() {
            Err(error) if is_full(error.kind()) && self.may_be_full() => return,
            committed => committed.expect("a commit after recovery"),
        };
        self.totals.second_lives += 1;
        let disk = disk.after_power_loss(self.dice.u64(..));
        let db = self.assert_still_holds(&disk, world);
        let mut view = db.store.system().view().unwrap();
        assert!(view.get(space, ROOT_SEID).unwrap() == Some(bytes.get()), "a commit was lost");
    }

    /// What the table calls free is needed by nothing, and takes writes on a full file system.
    pub fn scribble_on_free_segments(&mut self, db: &Db, disk: &SimulatedDisk) {
        let services = db.store.services();
        let (sut, junk) = (services.sut(), services.pool().get_zeroed(SEGMENT_BYTES as usize));
        let junk = junk.unwrap();
        for tier in Tier::ALL.into_iter().filter(|&tier| services.drives().drive_count(tier) > 0) {
            match sut.ensure_free(tier, 0) {
                Err(error) if error.kind() == ErrorKind::NoSpace && self.is_squeezed => return,
                reconciled => reconciled.unwrap(),
            }
            disk.set_size_limit(Some(0));
            for _ in 0..sut.stats(tier).free_segments.min(MOST_SCRIBBLED_SEGMENTS) {
                let request = Request { tier, stream: 0, keep_free: 0, prefer_written: true };
                let address = Address::new(sut.allocate(request).unwrap().segment, 0);
                sut.write_unsynced(&[(address, &junk)]).expect("writing to a free segment");
                self.totals.scribbled_segments += 1;
            }
        }
    }

    /// The store passes its own check, and its sweep leaves just the files that have keys.
    pub fn assert_tidy(&self, db: &Db, disk: &SimulatedDisk, world: &World) {
        match db.files.tidy().and_then(|()| db.check()) {
            Err(error) if error.kind() == ErrorKind::NoSpace && self.may_be_full() => return,
            result => result.expect("tidying and checking"),
        }
        if db.store.services().drives().is_read_only() {
            return;
        }
        let mut named = BTreeSet::new();
        for (name, _) in PARTITIONS.iter().zip(world).filter(|(_, model)| model.is_some()) {
            let mut view = db.store.partition(name, false).unwrap().view().unwrap();
            let listed = db.files.list(&mut view, b"", b"", |_, info| {
                named.extend(Some(info.generation).filter(|&generation| generation != 0));
                true
            });
            listed.unwrap();
        }
        let paths = self.scenario.paths(disk);
        let stored =
            paths.iter().filter_map(|it| it.extension()?.to_str()?.strip_prefix('g')?.parse().ok());
        assert_eq!(stored.collect::<BTreeSet<u64>>(), named, "generations on the drives");
    }
}
