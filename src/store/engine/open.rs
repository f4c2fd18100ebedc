//! Making a store, or opening one at its last checkpoint and replaying the log from there.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use parking_lot::Mutex;
use zerocopy::{FromBytes, IntoBytes};

use super::maintenance::{Maintenance, ZEROED_SEGMENTS};
use super::{Engine, Wakers};
use crate::Result;
use crate::drives::{Content, DriveOptions, Drives, Tier};
use crate::error::{ensure, error};
use crate::io::Io;
use crate::pool::Pool;
use crate::store::cache::Cache;
use crate::store::entry::Entry;
use crate::store::heat::Heat;
use crate::store::index::Index;
use crate::store::key::NUMBER_LIMIT;
use crate::store::limits::Limits;
use crate::store::log::{Cursor, LOG_STREAM, Seed, Stream, Tail};
use crate::store::options::StoreOptions;
use crate::store::records::RootRecord;
use crate::store::state::State;
use crate::sut::{Request, Sut, SutOptions};

impl Engine {
    /// It takes no disk for recovery. [`undo_unfinished`](Self::undo_unfinished), which may, must come
    /// before any transaction.
    pub fn open(io: Io, options: StoreOptions, wakers: Wakers) -> Result<Arc<Self>> {
        Limits::check(&options)?;
        let drives = DriveOptions {
            hot: options.dirs.clone(),
            cold: options.cold_dirs.clone(),
            access: options.access,
            adds_cold_tier: options.adds_cold_tier,
            content: Content::Store,
            hot_capacity_bytes: options.capacity_bytes,
            cold_capacity_bytes: options.cold_capacity_bytes,
            descriptor_budget: options.descriptor_budget,
        };
        let drives = Drives::open(io, &drives)?;
        let pool = Pool::for_io(Limits::idle_buffer_bytes(&options))?;
        let seed = Seed(drives.store_id());
        let memory_bytes = Limits::table_bytes(&options);
        let sut_options =
            SutOptions { segment_bytes: Limits::new_segment_bytes(&options), memory_bytes };
        let (sut, record) = Sut::open(drives, pool.clone(), sut_options)?;
        let root = match record {
            Some(record) => decode_root(&sut, &record)?,
            None => create_root(&sut)?,
        };
        Limits::check_segment_fits(&options, sut.segment_bytes())?;
        let limits = Limits::new(&options, sut.segment_bytes() as usize);
        let heat = (!options.cold_dirs.is_empty())
            .then(|| Arc::new(Mutex::new(Heat::new(options.tiers, limits))));
        let state = State {
            index: Index::new(root.index, limits),
            cache: Cache::new(pool.clone(), limits.arena_bytes, limits.shared_bytes, heat.clone()),
            log: Tail::new(root.log, Vec::new(), seed, 0, limits),
            lanes: Default::default(),
            usage: Default::default(),
            unpruned: Default::default(),
            sequence: root.sequence,
            counted_live_bytes: sut.stats(Tier::Hot).live_bytes,
            counted_cold_bytes: sut.stats(Tier::Cold).live_bytes,
            heat: heat.clone(),
            written_through: Vec::new(),
            pinned_bytes: root.pinned_bytes,
            captured_position: root.log.position,
            reserve: Default::default(),
            starved_loaders: 0,
            flushing: false,
            log_is_blocked: false,
            failure: None,
            is_poisoned: false,
            counters: Default::default(),
        };
        let engine = Self {
            cache_directory: state.cache.directory(),
            leaf_hints: state.index.hints.clone(),
            state: Mutex::new(state),
            waiting: Default::default(),
            maintenance: Mutex::new(Maintenance::new(&pool, seed, limits)),
            claiming: Mutex::new(0),
            heat,
            write_through: Mutex::new(
                Stream::new(Tier::Cold, LOG_STREAM, pool.clone(), seed, limits).durable(),
            ),
            sut: Arc::new(sut),
            pool,
            limits,
            options,
            seed,
            charged_bytes: AtomicUsize::new(0),
            next_chunk: AtomicU64::new(root.next_chunk),
            next_number: AtomicU64::new(root.next_number),
            wants_zeroed: AtomicBool::new(false),
            race: Default::default(),
            has_failed: AtomicBool::new(false),
            wakers,
            forgiven: Default::default(),
            ask_above_for_room: Default::default(),
        };
        engine.load_heat();
        engine.replay(root.log)?;
        Ok(Arc::new(engine))
    }
}

fn decode_root(sut: &Sut, record: &[u8]) -> Result<RootRecord> {
    let root = RootRecord::read_from_bytes(record)
        .map_err(|_| error!(Corrupt, "the root block's record is not a store's"))?;
    let is_plausible = Limits::SEGMENT_BYTES.contains(&sut.segment_bytes())
        && root.log.position.max(root.sequence).max(root.next_chunk) < 1 << 61
        && root.log.position.is_multiple_of(crate::sut::BLOCK_BYTES as u64)
        && root.next_number <= u64::from(NUMBER_LIMIT)
        && (root.index.is_absent() || root.index.is_piece());
    ensure!(is_plausible, Corrupt, "the root block's record holds impossible values");
    Ok(root)
}

/// Writes the root of an empty store, which completes its creation.
fn create_root(sut: &Sut) -> Result<RootRecord> {
    sut.zero_ahead(ZEROED_SEGMENTS)?;
    let request =
        Request { tier: Tier::Hot, stream: LOG_STREAM, keep_free: 0, prefer_written: true };
    let allocate = || sut.allocate(request).map(|allocated| allocated.segment);
    let segments = [allocate()?, allocate()?, allocate()?];
    let root = RootRecord {
        index: Entry::ABSENT,
        log: Cursor::first(segments, sut.segment_bytes() as usize),
        sequence: 0,
        pinned_bytes: 0,
        next_chunk: 0,
        next_number: 1,
    };
    sut.checkpoint(root.as_bytes())?;
    // Replay adopts them, as it does in any store.
    segments.into_iter().for_each(|segment| sut.release(segment));
    Ok(root)
}
