//! The pool through its safe interface. `tests/pool_model` explores its races, and `c-tests/pool_*`
//! cover what needs a process of its own.

mod budget;
mod ladder;
mod lifetimes;
mod stress;
mod tiers;

use std::ops::Deref;

use super::{Buffer, Pool, PoolOptions};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// A pool that must have everything back, and its whole budget, when the test ends.
struct Audited(Pool);

impl Audited {
    fn new(alignment: usize, budget_bytes: usize) -> Self {
        let budget_bytes = budget_bytes as u64;
        Self::with(PoolOptions { alignment, budget_bytes, ..PoolOptions::default() })
    }

    fn with(options: PoolOptions) -> Self {
        Self(Pool::open(options).unwrap())
    }

    fn get_many(&self, count: usize, bytes: usize) -> Vec<Buffer> {
        (0..count).map(|_| self.get(bytes).unwrap()).collect()
    }

    fn footprint_bytes(&self) -> usize {
        let stats = self.stats();
        (stats.held_bytes + stats.idle_bytes() + stats.fragment_bytes) as usize
    }
}

impl Deref for Audited {
    type Target = Pool;

    fn deref(&self) -> &Pool {
        &self.0
    }
}

impl Drop for Audited {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.trim();
            let stats = self.stats();
            assert_eq!((self.footprint_bytes(), stats.leased_bytes), (0, 0), "{stats:?}");
            assert_eq!(stats.bad_return_count + stats.overrun_count, 0);
        }
    }
}

/// Runs `body` on a thread, and waits until that has wholly exited, which a scope does not.
fn on_another_thread<T: Send>(body: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(body).join().unwrap())
}
