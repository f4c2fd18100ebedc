//! A shard: one thread's cache in one pool, and the fast paths through it.
//!
//! The owner changes its local stacks with plain loads and stores. Another thread may take them only
//! by this protocol, whose whole cost falls on that other thread:
//! 1. The owner sets `busy`, reads a bucket's gate or ceiling, goes on if that is open, and clears `busy`.
//! 2. The taker holds the ledger's lock, closes every gate and ceiling, and runs a barrier on all the
//!    process's threads. The owner now either shows as busy or will find them closed.
//! 3. The taker waits for `busy` to clear. An owner that finds a bucket closed takes the lock.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::compiler_fence;

use super::central::Central;
use super::ladder::{CLASSES, Class, SMALL_CLASSES};
use super::ledger::Ledger;
use super::origin::{Origin, less_likely};
use super::platform::{self, AtomicBool, AtomicU64, AtomicUsize, Lock};
use super::region::Address;
use super::stack::Stack;

/// As an owner: none. No thread's word is ever this.
pub const NOBODY: usize = usize::MAX;

/// The owner's side of one class. No other thread reads it in passing.
#[derive(Default)]
#[repr(align(32))]
pub struct Bucket {
    local: AtomicU64,
    /// A push needs the stack to be below this. Zero is closed.
    ceiling: AtomicU64,
    /// The origin that a pop hands out. Zero is closed.
    gate: AtomicU64,
}

impl Bucket {
    #[inline(always)]
    pub fn local(&self) -> Stack {
        Stack::from_word(self.local.load(Relaxed))
    }

    #[inline(always)]
    pub fn set_local(&self, stack: Stack) {
        self.local.store(stack.word(), Relaxed);
    }

    /// Lets the fast paths keep up to `limit` buffers. With none, the bucket is closed.
    pub fn open(&self, origin: Origin, limit: usize) {
        self.ceiling.store(Stack::ceiling(limit), Relaxed);
        self.gate.store(if limit == 0 { 0 } else { origin.word() }, Relaxed);
    }

    #[inline(always)]
    fn pop(&self, origin: Origin) -> Option<Address> {
        let mut stack = self.local();
        let buffer = stack.pop(origin.links())?;
        self.set_local(stack);
        origin.hand_out(buffer);
        Some(buffer)
    }
}

/// Where other threads return one class's buffers, on a cache line of its own. They push one at a
/// time and the owner claims all at once, so no pop can race with another.
#[repr(align(64))]
pub struct Inbox {
    stack: AtomicU64,
    ceiling: AtomicU64,
    /// A buffer was turned away, so the owner should make room.
    knocked: AtomicBool,
}

impl Inbox {
    #[inline(always)]
    pub fn peek(&self) -> Stack {
        Stack::from_word(self.stack.load(Relaxed))
    }

    /// Takes every buffer, and leaves room for `limit` more. With none, the inbox is sealed.
    pub fn claim(&self, limit: usize) -> Stack {
        self.ceiling.store(Stack::ceiling(limit), Relaxed);
        let left = if limit == 0 { Stack::SEALED } else { Stack::EMPTY };
        let claimed = Stack::from_word(self.stack.swap(left.word(), Acquire));
        if claimed == Stack::SEALED { Stack::EMPTY } else { claimed }
    }

    pub fn take_knock(&self) -> bool {
        self.knocked.load(Relaxed) && self.knocked.swap(false, Relaxed)
    }

    pub fn knock(&self) {
        if !self.knocked.load(Relaxed) {
            self.knocked.store(true, Relaxed);
        }
    }

    #[inline(always)]
    fn push(&self, origin: Origin, buffer: Address) -> bool {
        let mut seen = self.stack.load(Relaxed);
        while seen < self.ceiling.load(Relaxed) {
            let mut stack = Stack::from_word(seen);
            stack.push(buffer, origin.links());
            match self.stack.compare_exchange(seen, stack.word(), Release, Relaxed) {
                Ok(_) => return true,
                Err(now) => seen = now,
            }
            origin.hand_out(buffer);
        }
        false
    }
}

/// What every returning thread reads, kept away from all that the owner writes.
#[repr(align(128))]
struct Identity {
    owner: AtomicUsize,
}

/// Shards are never freed. Each stays with its pool's slot, and serves one thread after another.
#[repr(C, align(4096))]
#[cfg_attr(test, repr(align(65536)))] // The model tests' atomics are far larger.
pub struct Shard {
    /// First, and within the alignment: see [`Origin`]. Large classes use only a bucket's address.
    buckets: [Bucket; CLASSES],
    busy: AtomicBool,
    pub central: &'static Central,
    /// The depot's stripe that it tries first.
    pub home_stripe: usize,
    identity: Identity,
    inboxes: [Inbox; SMALL_CLASSES],
    pub ledger: Lock<Ledger>,
}

impl Shard {
    pub fn new(central: &'static Central, home_stripe: usize) -> Self {
        let inbox = |_| Inbox {
            stack: AtomicU64::new(Stack::SEALED.word()),
            ceiling: AtomicU64::new(0),
            knocked: AtomicBool::new(false),
        };
        const { assert!(size_of::<[Bucket; CLASSES]>() <= align_of::<Self>()) };
        Self {
            buckets: std::array::from_fn(|_| Bucket::default()),
            busy: AtomicBool::new(false),
            central,
            home_stripe,
            identity: Identity { owner: AtomicUsize::new(NOBODY) },
            inboxes: std::array::from_fn(inbox),
            ledger: Lock::default(),
        }
    }

    /// The word of the thread that owns it, or for an explicit cache its own [`Shard::id`].
    #[inline(always)]
    pub fn owner(&self) -> usize {
        self.identity.owner.load(Relaxed)
    }

    pub fn set_owner(&self, owner: usize) {
        self.identity.owner.store(owner, Relaxed);
    }

    #[inline(always)]
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    #[inline(always)]
    pub fn bucket(&self, class: Class) -> &Bucket {
        &self.buckets[class.index()]
    }

    #[inline(always)]
    pub fn inbox(&self, class: Class) -> &Inbox {
        &self.inboxes[class.index()]
    }

    /// What it holds, as of a moment ago.
    pub fn idle_bytes(&self) -> usize {
        let depth = |class| self.bucket(class).local().depth() + self.inbox(class).peek().depth();
        Class::small().map(|class| depth(class) * class.bytes()).sum()
    }

    /// The owner's fast get.
    #[inline(always)]
    pub fn pop(&self, class: Class) -> Option<Address> {
        // The remainder changes nothing, and spares the check that would give this path a stack frame.
        let bucket = &self.buckets[class.index() % SMALL_CLASSES.next_power_of_two()];
        self.enter();
        let gate = bucket.gate.load(Relaxed);
        let buffer = Origin::dispatch(
            gate,
            #[inline(always)]
            |origin| bucket.pop(origin),
        )
        .flatten();
        self.busy.store(false, Release);
        buffer
    }

    /// Anyone's fast return: `caller` is what [`Shard::owner`] would be if the caller owned it.
    #[inline(always)]
    pub fn push(origin: Origin, buffer: Address, caller: usize) -> bool {
        let (shard, bucket) = (origin.shard(), origin.bucket());
        if !origin.is_held(buffer) {
            less_likely();
            return false;
        }
        if shard.owner() != caller {
            less_likely();
            let inbox = shard.inboxes.get(origin.class().index());
            return inbox.is_some_and(|inbox| inbox.push(origin, buffer));
        }
        shard.enter();
        let mut stack = bucket.local();
        let fits = stack.word() < bucket.ceiling.load(Relaxed);
        if fits {
            stack.push(buffer, origin.links());
            bucket.set_local(stack);
        } else {
            less_likely();
        }
        shard.busy.store(false, Release);
        fits
    }

    #[inline(always)]
    fn enter(&self) {
        self.busy.store(true, Relaxed);
        // The taker's barrier stands in for the processor's fence.
        compiler_fence(SeqCst);
    }

    /// Sends the owner's next call to the ledger's lock, which the caller holds.
    pub fn close_buckets(&self) {
        for bucket in &self.buckets[..SMALL_CLASSES] {
            bucket.gate.store(0, Relaxed);
            bucket.ceiling.store(0, Relaxed);
        }
    }

    pub fn wait_for_owner(&self) {
        while self.busy.load(Acquire) {
            platform::yield_now();
        }
    }

    /// In a forked child: whether the owner, which did not come along, was in the middle of a change.
    pub fn take_busy(&self) -> bool {
        self.busy.swap(false, Relaxed)
    }
}
