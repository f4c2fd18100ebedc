//! The pool's own source, run under shuttle, which switches threads at every lock and at every atomic
//! of a shard, a stripe or the budget. Only `platform` is replaced.
//!
//! Shuttle's atomics are sequentially consistent, so this checks the protocols and not their orderings.
#![allow(dead_code, unused_imports, clippy::unwrap_used, reason = "a test of part of a layer")]

mod bursts;
#[path = "../../src/error.rs"]
mod error;
mod pool;

use error::{Error, ErrorKind, Result};
use pool::{Buffer, Pool, PoolOptions, platform};
use shuttle::scheduler::RandomScheduler;
use shuttle::thread::JoinHandle;
use shuttle::{Config, Runner};

const SEED: u64 = 1;
const SCHEDULES: usize = 100;

/// An alignment and a size for each kind of link.
const SHAPES: [(usize, usize); 3] = [(16, 48), (512, 512), (4096, 4096)];

/// Runs `scenario` under many schedules. Then its pool must have closed with nothing left in it.
fn explore(shapes: &[(usize, usize)], scenario: fn(Pool, usize)) {
    for &(alignment, bytes) in shapes {
        let body = move || {
            let pool = Pool::open(PoolOptions { alignment, ..PoolOptions::default() }).unwrap();
            let central = pool.0;
            scenario(pool, bytes);
            let stats = central.stats();
            assert!(central.is_vacant(), "{stats:?}");
            assert_eq!(stats.held_bytes + stats.idle_bytes() + stats.leased_bytes, 0, "{stats:?}");
            assert_eq!(stats.bad_return_count, 0);
            platform::end_process();
        };
        let mut config = Config::new();
        config.stack_size = 1 << 20;
        Runner::new(RandomScheduler::new_from_seed(SEED, SCHEDULES), config.clone()).run(body);
        Runner::new(bursts::Bursts::new(4 * SCHEDULES as u64), config).run(body);
    }
}

/// A thread whose exit the pool is told of.
fn spawn<T: Send + 'static>(body: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    shuttle::thread::spawn(|| (body(), pool::owner::exit()).0)
}

/// Gets buffers, and checks that nobody else has them while other threads run.
fn get(pool: &Pool, count: usize, bytes: usize) -> Vec<Buffer> {
    let stamp = usize::from(shuttle::thread::current().id()) << 8;
    let stamps =
        || (stamp..stamp + count).map(|stamp| [!stamp, stamp].map(usize::to_le_bytes).concat());
    let stamped = |stamp: Vec<u8>| {
        let mut buffer = pool.get(bytes).unwrap();
        buffer[..stamp.len()].copy_from_slice(&stamp);
        buffer
    };
    let buffers: Vec<_> = stamps().map(stamped).collect();
    shuttle::thread::yield_now();
    assert!(buffers.iter().zip(stamps()).all(|(buffer, stamp)| buffer.starts_with(&stamp)));
    buffers
}

/// Gets buffers whose returns will find this thread's inbox open.
fn get_with_open_inbox(pool: &Pool, count: usize, bytes: usize) -> Vec<Buffer> {
    let knocking = get(pool, 1, bytes);
    spawn(|| drop(knocking)).join().unwrap();
    get(pool, count, bytes)
}

fn return_each_elsewhere(buffers: Vec<Buffer>) -> Vec<JoinHandle<()>> {
    buffers.into_iter().map(|buffer| spawn(|| drop(buffer))).collect()
}

fn join(threads: impl IntoIterator<Item = JoinHandle<()>>) {
    threads.into_iter().for_each(|thread| thread.join().unwrap());
}

#[test]
fn returns_race_with_each_other_and_with_a_claim() {
    explore(&SHAPES, |pool, bytes| {
        let returners = return_each_elsewhere(get_with_open_inbox(&pool, 3, bytes));
        let held = get(&pool, 6, bytes);
        join(returners);
        assert_eq!(pool.stats().held_bytes as usize, held.len() * bytes);
    });
}

#[test]
fn returns_race_with_their_owners_exit_and_its_heir() {
    explore(&SHAPES, |pool, bytes| {
        let for_owner = pool.clone();
        let owner = spawn(move || return_each_elsewhere(get_with_open_inbox(&for_owner, 2, bytes)));
        let returners = owner.join().unwrap();
        let for_heir = pool.clone();
        join(returners.into_iter().chain([spawn(move || drop(get(&for_heir, 2, bytes)))]));
        let stats = pool.stats();
        assert_eq!((stats.held_bytes, stats.cached_bytes), (0, 0), "a sealed inbox took a buffer");
    });
}

#[test]
fn a_trim_races_with_the_owners_fast_paths() {
    explore(&SHAPES, |pool, bytes| {
        drop(get(&pool, 2, bytes));
        let for_trim = pool.clone();
        let trimmer = spawn(move || for_trim.trim());
        // Enough to last through the trim, which takes many steps.
        for _ in 0..25 {
            drop(get(&pool, 2, bytes));
        }
        join([trimmer]);
        assert_eq!(pool.stats().held_bytes, 0);
    });
}

#[test]
fn a_close_races_with_returns_and_an_exit() {
    explore(&[(16, 48), (4096, 4096), (4096, 1 << 20)], |pool, bytes| {
        let for_owner = pool.clone();
        let owner = spawn(move || {
            let mut own = get_with_open_inbox(&for_owner, 3, bytes);
            let returners = return_each_elsewhere(own.split_off(1));
            drop((for_owner, own));
            returners
        });
        let late = get(&pool, 1, bytes);
        drop(pool);
        join(owner.join().unwrap());
        drop(late);
    });
}

#[test]
fn the_last_return_races_with_the_next_pool_in_the_slot() {
    explore(&[(16, 48), (4096, 1 << 20)], |pool, bytes| {
        let returners = return_each_elsewhere(get(&pool, 2, bytes));
        drop(pool);
        let next = Pool::open(PoolOptions::default()).unwrap();
        assert!(get(&next, 2, bytes).iter().all(|buffer| buffer.as_ptr().addr() % 4096 == 0));
        join(returners);
        assert_eq!(next.stats().held_bytes, 0);
    });
}
