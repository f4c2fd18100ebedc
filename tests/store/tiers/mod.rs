//! What goes to which tier, and when.

mod damage;
mod hints;
mod movement;
mod room;

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bedplate::io::{Fault, Io, OperationKind, SimulatedDisk};
use bedplate::store::{
    Durability, Level, Listener, Placement, Seid, Store, StoreOptions, TierCounters,
};
use bedplate::{Error, ErrorKind};
use fastrand::Rng;

use crate::damage::{damage, damage_in};
use crate::fixture::{SEGMENT_BYTES, Simple, Value, add_cold_tier, assert_sound, options};

const BUCKET: Seid = 16;
/// About 1,500 objects fit in the hot tier, and 150 in the cache.
const HOT_SEGMENTS: u64 = 72;
const END: Seid = 3200;

fn tiered() -> StoreOptions {
    let mut options = options(1);
    add_cold_tier(&mut options, HOT_SEGMENTS);
    options.tiers.bucket_seids = BUCKET.into();
    options
}

fn value(seid: Seid) -> Value {
    Value { len: 1000, stamp: seid.into() }
}

fn settle(db: &Simple) {
    while db.store.maintain(Duration::ZERO).unwrap() {}
}

fn write(db: &Simple, seids: Range<Seid>) {
    seids.for_each(|seid| _ = db.put(seid, value(seid), Durability::Lazy).unwrap());
}

fn loaded(disk: &SimulatedDisk) -> Simple {
    let db = Simple::open(disk, &tiered());
    write(&db, 1..END);
    settle(&db);
    db
}

fn moved(db: &Simple) -> TierCounters {
    db.store.tier_stats().counters
}

/// Reads and checks objects, and returns how many came from the cold tier.
fn read(db: &Simple, seids: impl IntoIterator<Item = Seid>, is_scanning: bool) -> u64 {
    let (before, mut view) = (moved(db).cold_reads, db.view());
    view.set_scanning(is_scanning);
    for (count, seid) in seids.into_iter().enumerate() {
        assert!(view.get(db.space, seid).unwrap() == Some(&value(seid).bytes()), "{seid}");
        if count % 16 == 0 {
            settle(db);
        }
    }
    moved(db).cold_reads - before
}

/// How many of these are only in the cold tier, found without warming them.
fn cold_count(db: &Simple, seids: Range<Seid>) -> u64 {
    read(db, END - 400..END, true);
    read(db, seids, true)
}

fn warm(db: &Simple, seids: Range<Seid>) {
    let mut rng = Rng::with_seed(1);
    read(db, (0..seids.len() * 8).map(|_| rng.u32(seids.clone())), false);
    read(db, END - 1000..END, true);
}

#[derive(Default)]
struct Errors(Mutex<Vec<String>>);

impl Listener for Errors {
    fn message(&self, _: Level, _: &str) {}

    fn background_error(&self, error: &Error) {
        self.0.lock().unwrap().push(error.to_string());
    }
}
