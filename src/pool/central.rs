//! What all of a pool's threads share, and the gets and returns that go to it.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crossbeam_utils::CachePadded;

use super::budget::Slice;
use super::depot::Depot;
use super::heap::{Growth, Heap, Shortage};
use super::ladder::Class;
use super::options::PoolOptions;
use super::origin::Origin;
use super::owner::FAST_SLOTS;
use super::platform::{self, AtomicBool, AtomicU64, AtomicUsize, Lock};
use super::region::{Address, SECTOR_BYTES};
use super::sanitizers;
use super::shard::Shard;
use super::stack::{Links, Stack};

const MIN_THREAD_CAP_BYTES: usize = 1 << 20;
/// More than any address space, and small enough to add to.
pub const MAX_BYTES: usize = 1 << 48;

/// Every shard that a slot has had.
#[derive(Default)]
pub struct Shards {
    pub all: Vec<&'static Shard>,
    /// Those that wait for a thread.
    pub unowned: Vec<&'static Shard>,
}

/// Set when a pool opens. They are atomic because the slot outlives the pool.
#[derive(Default)]
struct Settings {
    alignment_mask: AtomicUsize,
    thread_cap_bytes: AtomicUsize,
    limit_bytes: AtomicUsize,
    checked: AtomicBool,
    watched: AtomicBool,
    fast_paths: AtomicBool,
    inherited_by_children: AtomicBool,
}

/// A slot, and the pool that now occupies it. It is never freed, so a thread that races with a close
/// only ever meets a closed pool, or the next one with nothing of its own in it.
#[repr(C)]
pub struct Central {
    /// Its place in each thread's table of shards; past the table's end, a place that stays empty.
    pub fast_slot: u8,
    settings: Settings,
    pub slot: usize,
    /// No pool occupies the slot, not even a closed one with buffers out.
    vacant: AtomicBool,
    closed: AtomicBool,
    /// Large buffers go straight to the heap for now. The heap says until when.
    pub depot_paused: AtomicBool,
    /// The origin of large buffers, and the shard of threads that are past their exit. It caches nothing.
    unowned_shard: OnceLock<&'static Shard>,
    pub depot: Depot,
    pub small_slice: CachePadded<Slice>,
    pub large_slice: CachePadded<Slice>,
    pub heap: CachePadded<Lock<Heap>>,
    pub shards: Lock<Shards>,
    /// The shards that have owners. Work that visits them all is rationed by it.
    pub shard_count: AtomicUsize,
    /// The pleas for a rebalance since the last one.
    pub starved_count: AtomicUsize,
    pub handle_count: AtomicUsize,
    pub bad_return_count: AtomicU64,
    pub overrun_count: AtomicU64,
}

impl Central {
    pub fn new(slot: usize) -> &'static Self {
        let central = platform::leak(Self {
            fast_slot: slot.min(FAST_SLOTS) as u8,
            settings: Settings::default(),
            slot,
            vacant: AtomicBool::new(true),
            closed: AtomicBool::new(true),
            depot_paused: AtomicBool::new(false),
            unowned_shard: OnceLock::new(),
            depot: Depot::new(expected_threads().next_power_of_two().max(8)),
            small_slice: CachePadded::default(),
            large_slice: CachePadded::default(),
            heap: CachePadded::default(),
            shards: Lock::default(),
            shard_count: AtomicUsize::new(0),
            starved_count: AtomicUsize::new(0),
            handle_count: AtomicUsize::new(0),
            bad_return_count: AtomicU64::new(0),
            overrun_count: AtomicU64::new(0),
        });
        let shard = platform::leak(Shard::new(central, 0));
        central.shards.lock().all.push(central.unowned_shard.get_or_init(|| shard));
        central
    }

    /// Starts a pool in a vacant slot, with one handle.
    pub fn occupy(&self, options: PoolOptions, inherited_by_children: bool) {
        let clamp = |bytes: u64| (bytes as usize).min(MAX_BYTES);
        let budget_bytes = clamp(options.budget_bytes);
        let small_bytes = budget_bytes / 4;
        self.small_slice.reset(small_bytes, self.depot.stripe_count());
        self.large_slice.reset(budget_bytes - small_bytes, self.depot.stripe_count() + 1);
        let cap_bytes = (small_bytes / expected_threads()).max(MIN_THREAD_CAP_BYTES);
        let watched = options.checked || sanitizers::are_present();
        let settings = &self.settings;
        settings.alignment_mask.store(options.alignment - 1, Relaxed);
        settings.thread_cap_bytes.store(cap_bytes.min(small_bytes), Relaxed);
        settings.limit_bytes.store(options.limit_bytes.map_or(MAX_BYTES, clamp), Relaxed);
        settings.checked.store(options.checked, Relaxed);
        settings.watched.store(watched, Relaxed);
        settings.fast_paths.store(!watched && platform::has_barrier(), Relaxed);
        settings.inherited_by_children.store(inherited_by_children, Relaxed);
        self.handle_count.store(1, Relaxed);
        self.bad_return_count.store(0, Relaxed);
        self.overrun_count.store(0, Relaxed);
        self.depot_paused.store(false, Relaxed);
        self.vacant.store(false, Relaxed);
        self.closed.store(false, Release);
    }

    pub fn is_vacant(&self) -> bool {
        self.vacant.load(Acquire)
    }

    pub fn vacate(&self) {
        self.vacant.store(true, Release);
    }

    #[inline(always)]
    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    pub fn mark_closed(&self) {
        self.closed.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn alignment_mask(&self) -> usize {
        self.settings.alignment_mask.load(Relaxed)
    }

    pub fn thread_cap_bytes(&self) -> usize {
        self.settings.thread_cap_bytes.load(Relaxed)
    }

    pub fn limit_bytes(&self) -> usize {
        self.settings.limit_bytes.load(Relaxed)
    }

    pub fn is_checked(&self) -> bool {
        self.settings.checked.load(Relaxed)
    }

    /// Whether the pool is checked, or the host runs under a tool that wants to know of each buffer.
    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        self.settings.watched.load(Relaxed)
    }

    /// Without them, every get and return of the owner takes its shard's lock.
    pub fn has_fast_paths(&self) -> bool {
        self.settings.fast_paths.load(Relaxed)
    }

    pub fn is_inherited_by_children(&self) -> bool {
        self.settings.inherited_by_children.load(Relaxed)
    }

    #[inline(always)]
    pub fn slice(&self, class: Class) -> &Slice {
        if class.is_small() { &self.small_slice } else { &self.large_slice }
    }

    #[inline(always)]
    pub fn links(&self, class: Class) -> Links {
        match (class.is_paged(), self.alignment_mask() >= SECTOR_BYTES - 1) {
            (true, _) => Links::Page,
            (false, true) => Links::Sector,
            (false, false) => Links::Inline,
        }
    }

    #[inline(always)]
    pub fn unowned_shard(&self) -> &'static Shard {
        self.unowned_shard.get().expect("it is set before the slot is shared")
    }

    /// Gives `owner` a shard, with a dead thread's slabs if there are any. `None` makes it its own.
    pub fn bind(&'static self, owner: Option<usize>) -> &'static Shard {
        let mut shards = self.shards.lock();
        let shard = shards.unowned.pop().unwrap_or_else(|| {
            let shard = platform::leak(Shard::new(self, shards.all.len()));
            shards.all.push(shard);
            shard
        });
        shard.set_owner(owner.unwrap_or(shard.id()));
        self.shard_count.fetch_add(1, Relaxed);
        shard
    }

    /// A buffer of a large class, from the depot or else the heap.
    #[inline(always)]
    pub fn get_large(
        &'static self,
        home_stripe: usize,
        class: Class,
        growth: Growth,
    ) -> Result<Address, Shortage> {
        let mut found = Stack::EMPTY;
        if !self.depot_paused.load(Relaxed) {
            self.depot.pop(self, home_stripe, class, 1, &mut found);
        }
        let buffer = match found.top() {
            Some(buffer) => buffer,
            None => self.heap.lock().take(self, class, growth)?,
        };
        Origin::new(self.unowned_shard(), class, Links::Page).hand_out(buffer);
        Ok(buffer)
    }

    /// Takes back a run of pages that no thread's cache has taken.
    #[inline(always)]
    pub fn put_paged(&self, home_stripe: usize, class: Class, buffer: Address) {
        if class.is_small() || !self.depot_paused.load(Relaxed) {
            let mut stack = Stack::EMPTY;
            stack.push(buffer, Links::Page);
            self.depot.push(self, home_stripe, class, &mut stack);
            if stack == Stack::EMPTY {
                return;
            }
            // The slice is full, perhaps of classes that are no longer asked for.
            if !class.is_small() {
                self.pause_depot();
            }
        }
        let mut heap = self.heap.lock();
        heap.give(buffer, class.bytes());
        if heap.clock() >= heap.depot_paused_until && self.depot_paused.load(Relaxed) {
            self.depot_paused.store(false, Relaxed);
        }
        heap.settle(self);
    }

    pub fn give_to_heap(&self, class: Class, mut buffers: Stack) {
        if buffers != Stack::EMPTY {
            let mut heap = self.heap.lock();
            while let Some(buffer) = buffers.pop(Links::Page) {
                heap.give(buffer, class.bytes());
            }
            heap.settle(self);
        }
    }
}

/// How many threads may be expected to use a pool at once.
fn expected_threads() -> usize {
    static COUNT: OnceLock<usize> = OnceLock::new();
    *COUNT.get_or_init(|| 2 * std::thread::available_parallelism().map_or(1, usize::from).min(32))
}
