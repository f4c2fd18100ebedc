//! A shard's slow paths: claiming, refilling, spilling, and the quotas that bound its stacks.
//!
//! Only the owner, or a taker that has followed the protocol in `shard.rs`, touches a local stack.

use super::heap::{Growth, Shortage};
use super::ladder::Class;
use super::origin::Origin;
use super::platform::Guard;
use super::region::{Address, RECORD_LINE_BYTES};
use super::shard::{NOBODY, Shard};
use super::shares::{Quota, Shares};
use super::slabs::Slabs;
use super::stack::{Links, Stack};

/// A refill brings about this much, in at most `MAX_BATCH` buffers.
const BATCH_BYTES: usize = 64 << 10;
const MAX_BATCH: usize = 512;
/// Classes that other threads return share this much among their refills, in place of `BATCH_BYTES`.
const SHARED_BATCHES_BYTES: usize = 4 << 20;
/// Up to this size, several buffers have their records in one cache line.
const MAX_DENSE_BYTES: usize = 16 << 10;
/// A thread with no more classes than this keeps them all in order: see `refill`.
const MAX_ORDERED_CLASSES: usize = 4;
/// A shard that the budget has refused this often looks for one that has more than its share.
const REFUSALS_BEFORE_REBALANCE: usize = 256;

/// The fewest buffers whose records share no cache line with any others'. Threads take whole groups
/// from the heap, or each get and return would take that line away from another thread.
fn group_count(class: Class) -> usize {
    let shares_lines = class.is_paged() && class.bytes() < RECORD_LINE_BYTES;
    if shares_lines { RECORD_LINE_BYTES >> class.bytes().trailing_zeros() } else { 1 }
}

/// All of a shard that its lock guards.
#[derive(Default)]
pub struct Ledger {
    pub shares: Shares,
    pub slabs: Slabs,
    refusals: usize,
}

/// A shard whose lock is held.
pub struct Locked {
    pub shard: &'static Shard,
    pub ledger: Guard<'static, Ledger>,
}

impl Shard {
    pub fn lock(&'static self) -> Locked {
        Locked { shard: self, ledger: self.ledger.lock() }
    }
}

impl Locked {
    fn origin(&self, class: Class) -> Origin {
        Origin::new(self.shard, class, self.shard.central.links(class))
    }

    /// The owner's get: from the local stack, the inbox, the depot or the heap.
    pub fn get(&mut self, class: Class, growth: Growth) -> Result<Address, Shortage> {
        let (origin, bucket) = (self.origin(class), self.shard.bucket(class));
        if bucket.local() == Stack::EMPTY {
            self.refill(origin, growth)?;
        }
        let mut stack = bucket.local();
        let buffer = stack.pop(origin.links()).expect("a refill brings a buffer");
        bucket.set_local(stack);
        origin.hand_out(buffer);
        Ok(buffer)
    }

    /// The owner's return. At its quota, the class grows, or else half of it moves on.
    pub fn put(&mut self, origin: Origin, buffer: Address) {
        let (class, bucket) = (origin.class(), origin.bucket());
        let quota = self.ledger.shares.quota(class);
        if bucket.local().depth() >= quota.limit {
            self.grow(class, quota.shared);
        }
        let limit = self.ledger.shares.quota(class).limit;
        let (mut stack, mut spilled) = (bucket.local(), Stack::EMPTY);
        if stack.depth() >= limit {
            stack.pour(&mut spilled, limit.div_ceil(2).min(MAX_BATCH), origin.links());
        }
        if limit == 0 { &mut spilled } else { &mut stack }.push(buffer, origin.links());
        bucket.set_local(stack);
        self.spill(origin, spilled);
    }

    /// Whether the budget has lately refused it so often that others should give some up.
    pub fn take_starved(&mut self) -> bool {
        let starved = self.ledger.refusals >= REFUSALS_BEFORE_REBALANCE;
        if starved {
            self.ledger.refusals = 0;
        }
        starved
    }

    /// Gives up every buffer and all of its lease, and seals its inboxes.
    pub fn drain(&mut self) {
        let shares = std::mem::take(&mut self.ledger.shares);
        self.shard.central.small_slice.give(shares.total_bytes());
        Class::small()
            .filter(|&class| shares.quota(class).limit > 0)
            .for_each(|class| self.enforce(class));
    }

    /// Empties its stacks without walking them, so that their buffers are lost.
    pub fn abandon_stacks(&mut self) {
        for class in Class::small() {
            self.shard.bucket(class).set_local(Stack::EMPTY);
            self.shard.inbox(class).claim(0);
        }
    }

    /// Passes buffers to the tier below.
    pub fn spill(&mut self, origin: Origin, mut buffers: Stack) {
        let (central, class) = (self.shard.central, origin.class());
        if buffers == Stack::EMPTY {
            return;
        }
        if class.is_paged() {
            central.depot.push(central, self.shard.home_stripe, class, &mut buffers);
            central.give_to_heap(class, buffers);
        } else {
            self.ledger.slabs.give(origin, buffers);
        }
    }

    /// Fills an empty local stack with at least one buffer, and otherwise within its quota.
    fn refill(&mut self, origin: Origin, growth: Growth) -> Result<(), Shortage> {
        let (class, inbox) = (origin.class(), self.shard.inbox(origin.class()));
        let quota = self.ledger.shares.quota(class);
        let batch_bytes = match quota.shared {
            true => self.ledger.shares.fair_bytes(class, SHARED_BATCHES_BYTES),
            false => BATCH_BYTES,
        };
        let batch = (batch_bytes / class.bytes()).clamp(group_count(class), MAX_BATCH);
        let knocked = inbox.take_knock();
        if knocked || quota.limit < batch {
            self.grow(class, quota.shared || knocked);
        }
        let quota = self.ledger.shares.quota(class);
        let mut stack = origin.bucket().local();
        if stack == Stack::EMPTY && quota.inbox_limit() > 0 {
            stack = inbox.claim(quota.inbox_limit());
            // Turned over, they go out in the order that they came back. Otherwise each lap would
            // shuffle them, and each record would be a cache miss. Among many classes those misses
            // overlap, which is faster than this walk unless records share cache lines.
            let streams = self.ledger.shares.active_count() <= MAX_ORDERED_CLASSES;
            if origin.links() != Links::Inline && (streams || class.bytes() <= MAX_DENSE_BYTES) {
                std::mem::take(&mut stack).pour(&mut stack, usize::MAX, origin.links());
            }
        }
        // Topping up a thin claim puts more buffers in circulation, so later claims are fatter and
        // the two threads seldom meet on the inbox's cache line.
        let count = batch.min(quota.limit).max(1).saturating_sub(stack.depth());
        let fetched =
            if count > 0 { self.fetch(origin, count, growth, &mut stack) } else { Ok(()) };
        origin.bucket().set_local(stack);
        if stack == Stack::EMPTY { fetched } else { Ok(()) }
    }

    fn fetch(
        &mut self,
        origin: Origin,
        count: usize,
        growth: Growth,
        into: &mut Stack,
    ) -> Result<(), Shortage> {
        let (central, class) = (self.shard.central, origin.class());
        if !class.is_paged() {
            return self.ledger.slabs.take(origin, count, growth, into);
        }
        let before = *into;
        central.depot.pop(central, self.shard.home_stripe, class, count, into);
        if *into != before {
            return Ok(());
        }
        let mut heap = central.heap.lock();
        let group_count = group_count(class);
        let grouped_count = count - count % group_count;
        if group_count > 1
            && grouped_count > 0
            && let Some(start) = heap.take_lines(central, grouped_count * class.bytes())
        {
            let buffers = (0..grouped_count).rev().map(|index| start.plus(index * class.bytes()));
            buffers.for_each(|buffer| into.push(buffer, Links::Page));
        } else if grouped_count > 0 || before == Stack::EMPTY {
            into.push(heap.take(central, class, growth)?, Links::Page);
            for _ in 1..count {
                into.push(heap.take(central, class, Growth::Cautious)?, Links::Page);
            }
        }
        Ok(())
    }

    /// Tries to double a quota: out of the budget while the thread is under its cap, and then, up to
    /// an equal share, out of the classes that have more.
    fn grow(&mut self, class: Class, shared: bool) {
        let central = self.shard.central;
        let old = self.ledger.shares.quota(class);
        let doubled =
            Quota { limit: (2 * old.limit).clamp(group_count(class), Stack::MAX_DEPTH), shared };
        let mut cap_bytes = central.thread_cap_bytes();
        // Closing sets its flag and then takes this lock, so no quota outlives the drain.
        if cap_bytes == 0 || central.is_closed() || self.shard.owner() == NOBODY {
            return;
        }
        let slice = &central.small_slice;
        let total_bytes = self.ledger.shares.total_bytes();
        // Where a close could not drain it, it may still have what its slot's last pool allowed.
        cap_bytes = cap_bytes.max(total_bytes);
        let wanted_bytes = doubled.bytes(class) - old.bytes(class);
        let unleased_bytes = slice.total_bytes().saturating_sub(slice.leased_bytes());
        if unleased_bytes < wanted_bytes.min(cap_bytes - total_bytes) {
            self.ledger.refusals += 1;
            cap_bytes = total_bytes + unleased_bytes;
        }
        let fair_bytes = self.ledger.shares.fair_bytes(class, cap_bytes);
        let deserved_bytes = doubled.within(class, fair_bytes).bytes(class);
        let room_bytes =
            |ledger: &Ledger| cap_bytes + old.bytes(class) - ledger.shares.total_bytes();
        let mut victims = smallvec::SmallVec::<[_; 4]>::new();
        while let Some(lack_bytes @ 1..) = deserved_bytes.checked_sub(room_bytes(&self.ledger))
            && let Some((victim, left)) = self.ledger.shares.victim(fair_bytes, lack_bytes)
        {
            self.ledger.shares.set(victim, left);
            victims.push(victim);
        }
        let new = doubled.within(class, room_bytes(&self.ledger));
        if new.limit > 0 {
            self.ledger.shares.set(class, new);
        }
        // The lease moves before anything spills, or the depot could take what was just made free.
        let now_bytes = self.ledger.shares.total_bytes();
        if now_bytes > total_bytes && !slice.take(now_bytes - total_bytes) {
            self.ledger.shares.set(class, old);
        }
        slice.give(total_bytes.saturating_sub(self.ledger.shares.total_bytes()));
        victims.into_iter().for_each(|victim| self.enforce(victim));
        if self.ledger.shares.quota(class) != old {
            self.enforce(class);
        }
    }

    /// Makes a class's stacks follow its quota, and spills what no longer fits.
    fn enforce(&mut self, class: Class) {
        let (origin, quota) = (self.origin(class), self.ledger.shares.quota(class));
        let mut local = origin.bucket().local();
        let mut claimed = self.shard.inbox(class).claim(quota.inbox_limit());
        let room = quota.limit.saturating_sub(local.depth());
        claimed.pour(&mut local, room, origin.links());
        let mut excess = Stack::EMPTY;
        match quota.limit {
            0 => excess = std::mem::take(&mut local),
            limit => {
                _ = local.pour(&mut excess, local.depth().saturating_sub(limit), origin.links())
            }
        }
        origin.bucket().set_local(local);
        if self.shard.central.has_fast_paths() {
            origin.bucket().open(origin, quota.limit);
        }
        self.spill(origin, claimed);
        self.spill(origin, excess);
    }
}
