//! The process's slots for pools, and what becomes of them at a fork.

use std::any::Any;

use super::bypass::Bypasses;
use super::central::Central;
use super::options::PoolOptions;
use super::platform::{self, Lock};
use super::shard::NOBODY;
use super::slabs::Slabs;

#[derive(Default)]
pub struct Registry {
    slots: Lock<Vec<&'static Central>>,
    pub bypasses: Bypasses,
}

impl Registry {
    /// Opens a pool in the lowest vacant slot, so there are only as many as were ever in use at once.
    pub fn open(&self, options: PoolOptions, inherited_by_children: bool) -> &'static Central {
        let mut slots = self.slots.lock();
        let central = slots.iter().copied().find(|slot| slot.is_vacant()).unwrap_or_else(|| {
            let central = Central::new(slots.len());
            slots.push(central);
            central
        });
        central.occupy(options, inherited_by_children);
        central
    }

    /// Takes every lock of every pool, in order, so that a child inherits nothing half changed.
    pub fn lock_for_fork(&'static self) -> Vec<Box<dyn Any>> {
        let mut guards: Vec<Box<dyn Any>> = Vec::new();
        let slots = self.slots.lock();
        for central in slots.iter() {
            let shards = central.shards.lock();
            let ledgers: Vec<_> = shards.all.iter().map(|shard| shard.lock()).collect();
            let stripes: Vec<_> = central.depot.locks().collect();
            guards.push(Box::new((shards, ledgers, stripes, central.heap.lock())));
        }
        guards.push(Box::new((slots, self.bypasses.lock())));
        guards
    }

    /// In the child: takes back the caches of the threads that did not come along, and forgets the
    /// pools whose memory did not.
    pub fn repair_after_fork(&self) {
        for central in self.slots.lock().iter() {
            let lost = !central.is_vacant() && !central.is_inherited_by_children();
            let shards = central.shards.lock().all.clone();
            if lost {
                central.mark_closed();
                central.depot.abandon();
                central.heap.lock().abandon();
            }
            for shard in shards {
                if shard.take_busy() || lost {
                    shard.lock().abandon_stacks();
                }
                if lost {
                    shard.lock().ledger.slabs = Slabs::default();
                }
                if ![NOBODY, shard.id(), platform::thread_word()].contains(&shard.owner()) {
                    central.retire(shard);
                }
            }
        }
        let mut bypasses = self.bypasses.lock();
        for (address, bypass) in std::mem::take(&mut *bypasses) {
            if bypass.central.is_inherited_by_children() {
                bypasses.insert(address, bypass);
            } else {
                bypass.abandon();
            }
        }
    }
}
