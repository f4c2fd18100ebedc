//! A partition: two lanes, each with one writer at a time, and snapshots of both.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::background::Deferred;
use super::names::Namespace;
use super::own::Own;
use super::services::Services;
use super::spaces::stored_id;
use super::txn::Txn;
use super::view::{NOT_YET, View};
use crate::Result;
use crate::error::error;
use crate::store::engine::{Charge, Engine};
use crate::store::key::{Lane, LaneId};
use crate::store::records::LaneRecord;
use crate::store::state::LATEST;

/// An open partition. Clones share it, as do its transactions and views.
#[derive(Clone)]
pub struct Partition(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub engine: Arc<Engine>,
    pub services: Services,
    pub id: u32,
    pub name: Box<[u8]>,
    pub is_being_dropped: AtomicBool,
    writers: [Arc<Mutex<Own>>; 2],
    has_deferred: AtomicBool,
    deferred: Mutex<Option<Weak<dyn Deferred>>>,
}

impl Shared {
    #[inline]
    pub fn lane(&self, lane: Lane) -> LaneId {
        LaneId::new(self.id, lane)
    }

    #[inline]
    pub fn flush_deferred(&self) -> Result<()> {
        if !self.has_deferred.load(Acquire) {
            return Ok(());
        }
        let deferred = self.deferred.lock().as_ref().and_then(Weak::upgrade);
        deferred.map_or(Ok(()), |deferred| deferred.flush())
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        let mut state = self.engine.lock();
        for id in Lane::BOTH.map(|lane| self.lane(lane)) {
            let lane = state.lane(id);
            lane.users -= 1;
            // One that could not be rolled back must go on hiding its parts.
            if lane.users == 0 && !lane.unfinished {
                state.lanes.remove(&id);
            }
        }
    }
}

impl Partition {
    pub(super) fn open(services: Services, id: u32, name: &[u8]) -> Result<Self> {
        let engine = services.engine().clone();
        engine.ask(|state| {
            let lanes = Lane::BOTH.map(|lane| LaneId::new(id, lane));
            let [first, second] = lanes.map(|lane| state.index.version(lane.record(), LATEST));
            for (id, version) in lanes.into_iter().zip([first?, second?]) {
                // The record may have been on a page that is lost.
                let least = if engine.options.forgives_damage { state.sequence } else { 0 };
                let lane = state.lane(id);
                if lane.users == 0 && !lane.unfinished {
                    lane.visible = LaneRecord::from_entry(version.entry).sequence.max(least);
                }
                lane.users += 1;
            }
            Ok(())
        })?;
        let writers =
            Lane::BOTH.map(|_| Arc::new(Mutex::new(Own::new(Charge::new(engine.clone())))));
        let (is_being_dropped, has_deferred, deferred) = Default::default();
        let name = name.into();
        Ok(Self(Arc::new(Shared {
            engine,
            services,
            id,
            name,
            is_being_dropped,
            writers,
            has_deferred,
            deferred,
        })))
    }

    /// Its number, which no other partition of the store has or will have.
    pub fn id(&self) -> u32 {
        self.0.id
    }

    /// Its name.
    pub fn name(&self) -> &[u8] {
        &self.0.name
    }

    /// What its store offers to the layers above.
    pub fn services(&self) -> &Services {
        &self.0.services
    }

    /// Becomes the partition's writer, or gives `Busy` after `timeout`.
    #[inline]
    pub fn begin(&self, timeout: Option<Duration>) -> Result<Txn> {
        self.begin_in(Lane::Writer, timeout)
    }

    /// Becomes the writer of one lane.
    #[inline]
    pub fn begin_in(&self, lane: Lane, timeout: Option<Duration>) -> Result<Txn> {
        self.0.engine.check_writable()?;
        let writer = &self.0.writers[lane as usize];
        let own = match timeout {
            None => writer.lock_arc(),
            Some(timeout) => writer.try_lock_arc_for(timeout).ok_or_else(|| {
                error!(Busy, "partition {} has another writer", self.0.name.escape_ascii())
            })?,
        };
        self.0.engine.check_sound()?;
        // Nobody else changes this lane, so its writer needs no snapshot of it.
        let mut sequences = [NOT_YET; 2];
        sequences[lane as usize] = LATEST;
        let mut view = View::new(self.0.clone(), sequences, None);
        (view.own, view.quick_sequences) = (Some(own), [NOT_YET; 2]);
        Ok(Txn::new(view, lane))
    }

    /// A snapshot of everything committed so far.
    pub fn view(&self) -> Result<View> {
        let now = Instant::now();
        let mut state = self.0.engine.lock();
        state.check_readable()?;
        let sequences = Lane::BOTH.map(|lane| {
            let lane = state.lane(self.0.lane(lane));
            lane.hold(lane.visible, now).sequence
        });
        Ok(View::new(self.0.clone(), sequences, Some(state.cache.readers.lend_reader())))
    }

    /// A view that pins nothing, and sees the deferred lane as it is at each read, even in the middle
    /// of a transaction. Its user must not read a key that is being written, or hold the bytes of
    /// one, since the cache overwrites them in place.
    pub(crate) fn deferred_as_it_is(&self) -> View {
        // Nothing changes a read-only store, but a crash may have left a flush there unfinished.
        let deferred = if self.0.engine.is_read_only() { NOT_YET } else { LATEST };
        View::new(self.0.clone(), [NOT_YET, deferred], None)
    }

    /// Whether `other` is this partition, of this store.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// On the system partition: the first partition whose name comes after `name`, and a snapshot
    /// of it. That does not count as having it open, so it can still be dropped.
    pub fn view_after(&self, name: &[u8]) -> Result<Option<(Vec<u8>, View)>> {
        let (from, mut next) = ([name, &[0]].concat(), None);
        self.view()?.names(Lane::Writer, Namespace::PARTITIONS, &from, |name, id| {
            next = Some((name.to_vec(), stored_id(id)?));
            Ok(false)
        })?;
        let Some((name, id)) = next else { return Ok(None) };
        let view = Self::open(self.0.services.clone(), id, &name)?.view()?;
        Ok(Some((name, view)))
    }

    /// Sets what is flushed before each commit of the writer's lane, at each sync of the store, and
    /// once in each flush interval.
    pub fn set_deferred(&self, deferred: Weak<dyn Deferred>) {
        self.0.services.set_deferred(self.0.id, deferred.clone());
        *self.0.deferred.lock() = Some(deferred);
        self.0.has_deferred.store(true, Release);
    }
}
