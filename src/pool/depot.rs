//! The depot: idle buffers that any thread may take, in stripes with a lock each.
//!
//! It catches what overflows the threads' caches, and is the only cache of large classes.

use std::sync::atomic::Ordering::Relaxed;

use crossbeam_utils::CachePadded;

use super::budget::{Lease, Slice};
use super::central::Central;
use super::ladder::{CLASSES, Class};
use super::platform::{AtomicU64, Guard, Lock};
use super::stack::{Links, Stack};

/// What a stripe keeps from one slice of the budget.
#[derive(Default)]
pub struct Account {
    idle_bytes: usize,
    lease: Lease,
}

/// A stripe's accounts, for large classes and then for small ones.
pub type Accounts = [Account; 2];

struct Stripe {
    accounts: Lock<Accounts>,
    /// Changed only under the lock, but readable without it, so that a miss locks nothing.
    stacks: [AtomicU64; CLASSES],
}

impl Stripe {
    /// Changes one class's stack, and keeps the account in step.
    #[inline(always)]
    fn change<T>(
        &self,
        central: &Central,
        class: Class,
        change: impl FnOnce(&mut Stack, &mut Account, &Slice) -> T,
    ) -> T {
        let mut accounts = self.accounts.lock();
        let (account, slice) = (&mut accounts[usize::from(class.is_small())], central.slice(class));
        let word = &self.stacks[class.index()];
        let mut stack = Stack::from_word(word.load(Relaxed));
        let others_bytes = account.idle_bytes - stack.depth() * class.bytes();
        let result = change(&mut stack, account, slice);
        word.store(stack.word(), Relaxed);
        account.idle_bytes = others_bytes + stack.depth() * class.bytes();
        account.lease.cover(slice, account.idle_bytes);
        result
    }

    #[inline(always)]
    fn has(&self, class: Class) -> bool {
        self.stacks[class.index()].load(Relaxed) != Stack::EMPTY.word()
    }
}

pub struct Depot {
    stripes: Box<[CachePadded<Stripe>]>,
}

impl Depot {
    /// `stripe_count` is a power of two.
    pub fn new(stripe_count: usize) -> Self {
        let stripe = |_| Stripe {
            accounts: Lock::default(),
            stacks: std::array::from_fn(|_| AtomicU64::default()),
        };
        Self { stripes: (0..stripe_count).map(stripe).map(CachePadded::new).collect() }
    }

    pub fn stripe_count(&self) -> usize {
        self.stripes.len()
    }

    #[inline(always)]
    fn stripe(&self, number: usize) -> &Stripe {
        &self.stripes[number & (self.stripes.len() - 1)]
    }

    /// Takes what the budget has room for from `buffers`, and nothing once the pool has closed.
    #[inline(always)]
    pub fn push(&self, central: &Central, home: usize, class: Class, buffers: &mut Stack) {
        self.stripe(home).change(central, class, |stack, account, slice| {
            // Closing sets its flag and then takes this lock, so nothing lands after the drain.
            let mut count = if central.is_closed() { 0 } else { buffers.depth() };
            count = count.min(Stack::MAX_DEPTH - stack.depth());
            while !account.lease.cover(slice, account.idle_bytes + count * class.bytes()) {
                count /= 2;
            }
            buffers.pour(stack, count, Links::Page);
        });
    }

    /// Moves up to `count` buffers onto `into`, from the `home` stripe or else the next that has any.
    #[inline(always)]
    pub fn pop(
        &self,
        central: &Central,
        home: usize,
        class: Class,
        count: usize,
        into: &mut Stack,
    ) {
        for stripe in (home..home + self.stripes.len()).map(|number| self.stripe(number)) {
            let pour = |stack: &mut Stack, _: &mut _, _: &_| stack.pour(into, count, Links::Page);
            if stripe.has(class) && stripe.change(central, class, pour) > 0 {
                return;
            }
        }
    }

    /// Empties the small classes or the large ones into the heap, and says how many bytes that was.
    pub fn drain(&self, central: &Central, small: bool) -> usize {
        let mut drained_bytes = 0;
        for stripe in &self.stripes {
            let mut accounts = stripe.accounts.lock();
            let account = &mut accounts[usize::from(small)];
            drained_bytes += std::mem::take(&mut account.idle_bytes);
            account
                .lease
                .resize(if small { &central.small_slice } else { &central.large_slice }, 0);
            for class in
                Class::all().filter(|&class| class.is_small() == small && stripe.has(class))
            {
                let word = stripe.stacks[class.index()].swap(Stack::EMPTY.word(), Relaxed);
                central.give_to_heap(class, Stack::from_word(word));
            }
        }
        drained_bytes
    }

    /// Forgets memory that a forked child did not inherit.
    pub fn abandon(&self) {
        for stripe in &self.stripes {
            *stripe.accounts.lock() = Accounts::default();
            stripe.stacks.iter().for_each(|word| word.store(Stack::EMPTY.word(), Relaxed));
        }
    }

    pub fn idle_bytes(&self) -> usize {
        let total = |accounts: Guard<Accounts>| accounts[0].idle_bytes + accounts[1].idle_bytes;
        self.locks().map(total).sum()
    }

    /// Takes each stripe's lock in turn.
    pub fn locks(&self) -> impl Iterator<Item = Guard<'_, Accounts>> {
        self.stripes.iter().map(|stripe| stripe.accounts.lock())
    }
}
