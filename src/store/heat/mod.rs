//! What a store with two tiers knows about its buckets: how hot each is, which have pieces in the hot
//! tier, and which pieces wait to be promoted. It does no I/O, and nothing here is needed to find data.
//!
//! Heat is visits for each byte, with a half-life. A run through a bucket in order is one visit, so a
//! scan adds the same little to every bucket, and changes no ranking.
//!
//! 1. A bucket with a hot piece is resident here, or a census is owed that will find it.
//! 2. Bytes that wait for promotion are those of their key's current entry.
//! 3. A large object's chunks are pinned while it is the current object at a pinned key.

mod pins;
mod ranking;
mod saved;

use std::collections::{BTreeMap, VecDeque};
use std::f64::consts::LN_2;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use self::pins::Pins;
pub use self::ranking::Candidates;
use super::index::PageId;
use super::key::Key;
use super::limits::Limits;
use super::options::TierOptions;

/// The half-life of heat, in visits for each resident bucket. A scan of a store this many times its
/// hot tier halves all heat once.
const HALF_LIFE_VISITS: u64 = 128;
/// A run goes on through this many visits to other buckets.
const RUN_VISITS: u32 = 64;
/// Chunks are large, so their buckets have fewer keys.
const BUCKET_CHUNKS: u32 = 16;
/// With the slack of a hash table that has just grown.
const BUCKET_BYTES: usize = 56;
const PIN_BYTES: usize = 32;
const WAITING_OVERHEAD_BYTES: usize = 64;

/// Its lock is the last in the order.
pub type SharedHeat = Arc<Mutex<Heat>>;

/// A range of keys within one leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bucket {
    pub first: Key,
    keys: u32,
}

impl Bucket {
    pub fn leaf(self) -> PageId {
        PageId::leaf_of(self.first)
    }

    pub fn has_slot(self, slot: u8) -> bool {
        u32::from(slot.wrapping_sub(self.first.0 as u8)) < self.keys
    }

    pub fn last(self) -> Key {
        Key(self.first.0 | u64::from(self.keys - 1))
    }
}

#[derive(Clone, Copy, Default)]
struct Warmth {
    heat: f32,
    /// When and where it was last touched.
    visit: u32,
    slot: u8,
    /// Visits that read it, up to the two that promotion takes.
    reads: u8,
    is_resident: bool,
    has_shadows: bool,
    is_pinned: bool,
    /// A write brought it to the hot tier too lately for its heat to say much.
    is_new: bool,
    /// Chosen for demotion, and not touched since.
    is_leaving: bool,
}

pub struct Heat {
    buckets: FxHashMap<Key, Warmth>,
    most_buckets: usize,
    residents: usize,
    /// What a visit is worth now. It grows, in place of all heat decaying.
    unit: f64,
    visits: u64,
    /// The heat that a bucket must pass to be promoted: that of the last to make way.
    bar: f32,
    /// The buckets that are new, oldest first, each with the count of visits at its arrival.
    newcomers: VecDeque<(Key, u64)>,
    pins: Pins,
    waiting: BTreeMap<Key, Box<[u8]>>,
    waiting_bytes: usize,
    /// A resident bucket found the table full.
    pub needs_census: bool,
    visits_at_save: u64,
    /// `usize::MAX` after a change that the host asked for, so that a save is due at once.
    unsaved_pin_changes: usize,
    /// Only under stress.
    pub dice: Option<fastrand::Rng>,
    bucket_seids: u32,
    limits: Limits,
}

impl Heat {
    pub fn new(options: TierOptions, limits: Limits) -> Self {
        Self {
            buckets: FxHashMap::default(),
            most_buckets: limits.heat_bytes / BUCKET_BYTES,
            residents: 0,
            unit: 1.0,
            visits: 0,
            bar: 0.0,
            newcomers: VecDeque::new(),
            pins: Pins::default(),
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            needs_census: false,
            visits_at_save: 0,
            unsaved_pin_changes: 0,
            dice: options.stress.then(|| fastrand::Rng::with_seed(0)),
            bucket_seids: options.bucket_seids as u32,
            limits,
        }
    }

    pub fn memory_bytes(&self) -> usize {
        self.buckets.len() * BUCKET_BYTES + self.pins.0.len() * PIN_BYTES + self.waiting_bytes
    }

    pub fn residents(&self) -> usize {
        self.residents
    }

    pub fn bucket_of(&self, key: Key) -> Bucket {
        let most = if key.chunk_number().is_some() { BUCKET_CHUNKS } else { u32::MAX };
        let keys = self.bucket_seids.min(most);
        Bucket { first: Key(key.0 & !u64::from(keys - 1)), keys }
    }

    /// The bucket's record, made if there is room for it.
    fn warmth(&mut self, bucket: Bucket) -> Option<&mut Warmth> {
        if self.buckets.len() >= self.most_buckets {
            return self.buckets.get_mut(&bucket.first);
        }
        let is_pinned = || self.pins.touches(bucket.first, bucket.last());
        let new = || Warmth { is_pinned: is_pinned(), ..Warmth::default() };
        Some(self.buckets.entry(bucket.first).or_insert_with(new))
    }

    fn half_life_visits(&self) -> u64 {
        HALF_LIFE_VISITS * self.residents.max(64) as u64
    }

    pub fn read(&mut self, key: Key, len: usize) {
        self.touch(key, len, true);
    }

    /// Notes a piece that was put in the hot tier.
    pub fn wrote(&mut self, key: Key, len: usize) {
        self.touch(key, len, false);
        let residents = self.residents;
        self.arrived(key, false);
        if self.residents > residents {
            self.welcome(self.bucket_of(key));
        }
    }

    /// The heat of one visit to a bucket of such pieces.
    fn worth(&self, bucket: Bucket, len: usize) -> f32 {
        (self.unit / (f64::from(bucket.keys) * len.max(256) as f64)) as f32
    }

    fn touch(&mut self, key: Key, len: usize, is_read: bool) {
        if !key.is_movable() {
            return;
        }
        let (bucket, slot, now) = (self.bucket_of(key), key.0 as u8, self.visits as u32);
        let worth = self.worth(bucket, len);
        let Some(warmth) = self.warmth(bucket) else { return };
        let continues_run = warmth.heat > 0.0
            && now.wrapping_sub(warmth.visit) <= RUN_VISITS
            && (slot > warmth.slot || warmth.slot - slot == 1);
        (warmth.visit, warmth.slot, warmth.is_leaving) = (now, slot, false);
        if continues_run {
            return;
        }
        warmth.heat += worth;
        warmth.reads = (warmth.reads + u8::from(is_read)).min(2);
        self.visits += 1;
        self.unit *= 1.0 + LN_2 / self.half_life_visits() as f64;
        if self.unit > 1e24 {
            let unit = std::mem::replace(&mut self.unit, 1.0) as f32;
            self.buckets.values_mut().for_each(|warmth| warmth.heat /= unit);
            self.bar /= unit;
        }
    }

    /// Notes that `key` has a piece in the hot tier.
    pub fn arrived(&mut self, key: Key, has_shadow: bool) {
        if !key.is_movable() {
            return;
        }
        let Some(warmth) = self.warmth(self.bucket_of(key)) else {
            return self.needs_census = true;
        };
        warmth.has_shadows |= has_shadow;
        let was_resident = std::mem::replace(&mut warmth.is_resident, true);
        self.residents += usize::from(!was_resident);
    }

    /// Notes that a bucket has no hot piece any more, or none that can be moved.
    pub fn left(&mut self, bucket: Bucket) {
        if let Some(warmth) = self.buckets.get_mut(&bucket.first) {
            self.residents -= usize::from(std::mem::take(&mut warmth.is_resident));
        }
    }

    /// Has a piece from the cold tier, which is leaving memory, wait for promotion if it deserves it.
    pub fn offer(&mut self, key: Key, bytes: &[u8]) {
        let bucket = self.bucket_of(key);
        // A scan puts each bucket one visit ahead of those that it has yet to reach.
        let bar = self.bar + 1.5 * self.worth(bucket, bytes.len());
        let deserves = |it: &Warmth| it.is_pinned || it.reads >= 2 && it.heat > bar;
        let is_admitted = self.buckets.get(&bucket.first).is_some_and(deserves)
            || self.dice.as_mut().is_some_and(fastrand::Rng::bool);
        if is_admitted && self.waiting_bytes < 2 * self.limits.promotion_bytes {
            self.take_waiting(key);
            self.waiting_bytes += bytes.len() + WAITING_OVERHEAD_BYTES;
            self.waiting.insert(key, bytes.into());
        }
    }

    pub fn has_batch(&self) -> bool {
        self.waiting_bytes >= self.limits.promotion_bytes.max(1)
    }

    /// In order.
    pub fn waiting_keys(&self) -> Vec<Key> {
        self.waiting.keys().copied().collect()
    }

    pub fn take_waiting(&mut self, key: Key) -> Option<Box<[u8]>> {
        let bytes = self.waiting.remove(&key)?;
        self.waiting_bytes -= bytes.len() + WAITING_OVERHEAD_BYTES;
        Some(bytes)
    }

    pub fn drop_waiting(&mut self) {
        self.waiting.clear();
        self.waiting_bytes = 0;
    }
}
