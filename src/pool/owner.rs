//! A thread's table of shards, which hangs on its one word of thread-local storage.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::central::Central;
use super::platform;
use super::shard::Shard;

/// How many slots the fast path reaches. Pools in later ones take their shard's lock to get.
pub const FAST_SLOTS: usize = u8::MAX as usize;

/// The thread's word before it has a table, and after it has lost it.
const UNSET: usize = 0;
const EXITED: usize = 1;

struct Owner {
    fast: [Cell<Option<&'static Shard>>; FAST_SLOTS + 1],
    by_slot: RefCell<FxHashMap<usize, &'static Shard>>,
    home_stripe: usize,
}

/// The calling thread's table. It must not be kept beyond the call that asks for it.
#[inline(always)]
fn current<'a>() -> Option<&'a Owner> {
    let word = platform::thread_word();
    // SAFETY: any other word is a table from `create`, which only this thread's `exit` frees.
    (word > EXITED).then(|| unsafe { &*ptr::with_exposed_provenance(word) })
}

#[cold]
fn create<'a>() -> Option<&'a Owner> {
    static THREAD_COUNT: AtomicUsize = AtomicUsize::new(0);
    if platform::thread_word() == UNSET && platform::watch_for_thread_exit() {
        let owner = Box::new(Owner {
            fast: [const { Cell::new(None) }; _],
            by_slot: RefCell::default(),
            home_stripe: THREAD_COUNT.fetch_add(1, Relaxed),
        });
        platform::set_thread_word(Box::into_raw(owner).expose_provenance());
    }
    current()
}

/// The calling thread's shard in a pool, if it has one at hand.
#[inline(always)]
pub fn fast_shard(central: &Central) -> Option<&'static Shard> {
    current()?.fast[usize::from(central.fast_slot)].get()
}

/// The calling thread's shard in a pool, bound now if need be.
#[inline(always)]
pub fn shard(central: &'static Central) -> &'static Shard {
    fast_shard(central).unwrap_or_else(|| bind(central))
}

#[cold]
fn bind(central: &'static Central) -> &'static Shard {
    let Some(owner) = current().or_else(create) else { return central.unowned_shard() };
    let mut by_slot = owner.by_slot.borrow_mut();
    let bind = || central.bind(Some(platform::thread_word()));
    let shard = *by_slot.entry(central.slot).or_insert_with(bind);
    if central.slot < FAST_SLOTS {
        owner.fast[central.slot].set(Some(shard));
    }
    shard
}

/// The depot's stripe that the calling thread tries first, where it needs no shard.
#[inline(always)]
pub fn home_stripe() -> usize {
    current().or_else(create).map_or(0, |owner| owner.home_stripe)
}

/// Retires the calling thread's shards. Its later gets and returns work, and cache nothing in it.
pub fn exit() {
    let word = platform::thread_word();
    platform::set_thread_word(EXITED);
    if word > EXITED {
        // SAFETY: it came from `create`, and the word that led to it is gone.
        let owner = unsafe { Box::from_raw(ptr::with_exposed_provenance_mut::<Owner>(word)) };
        owner.by_slot.take().into_values().for_each(|shard| shard.central.retire(shard));
    }
}
