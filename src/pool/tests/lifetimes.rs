use std::sync::Barrier;

use super::super::owner::FAST_SLOTS;
use super::*;

#[test]
fn trim_empties_the_cache_of_a_thread_that_is_idle() {
    let (pool, step) = (Audited::new(16, 1 << 30), Barrier::new(2));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..2 {
                drop((pool.get_many(100, 100), pool.get_many(100, 8192)));
                step.wait();
                step.wait();
            }
        });
        for _ in 0..2 {
            step.wait();
            let cached_bytes = pool.stats().cached_bytes;
            pool.trim();
            let left_bytes = pool.footprint_bytes();
            step.wait();
            assert!(cached_bytes >= 100 * (100 + 8192) && left_bytes == 0);
        }
    });
}

#[test]
fn a_dead_threads_cache_and_late_returns_go_to_the_depot() {
    let pool = Audited::new(4096, 1 << 30);
    let late = on_another_thread(|| {
        drop(pool.get_many(10, 4096));
        pool.get(8192).unwrap()
    });
    let before = pool.stats();
    assert_eq!((before.cached_bytes, before.cache_count), (0, 0));
    assert!(before.depot_bytes >= 10 * 4096);
    drop(late);
    assert_eq!(pool.stats().depot_bytes, before.depot_bytes + 8192);
}

#[test]
fn buffers_outlive_their_pool() {
    let pool = Pool::open(PoolOptions { alignment: 16, ..PoolOptions::default() }).unwrap();
    let central = pool.0;
    let mut buffers = [40, 4096, MIB, 17 * MIB].map(|bytes| pool.get(bytes).unwrap());
    drop((pool.get(40), pool.get(4096), pool.get(MIB)));
    drop(pool);
    assert_eq!((central.stats().idle_bytes(), central.stats().leased_bytes), (0, 0));
    for buffer in &mut buffers {
        assert!(!central.is_vacant());
        buffer.fill(1);
    }
    on_another_thread(|| drop(buffers));
}

#[test]
fn thousands_of_short_lived_pools_reuse_their_slots() {
    let slot_of_a_used_pool = |round: usize| {
        let options = PoolOptions { alignment: 16 << (round % 13), ..PoolOptions::default() };
        let pool = Pool::open(options).unwrap();
        drop(pool.get(100));
        let outliving = pool.get(100).unwrap();
        assert_eq!(outliving.as_ptr().addr() % options.alignment, 0);
        let slot = pool.0.slot;
        drop((pool, outliving));
        slot
    };
    // Other tests have pools open meanwhile.
    assert!((0..3000).map(slot_of_a_used_pool).all(|slot| slot < 1000));
}

#[test]
fn pools_past_the_fast_table_cache_too() {
    let pools: Vec<_> = (0..FAST_SLOTS + 3).map(|_| Audited::new(4096, 1 << 30)).collect();
    let first: Vec<_> = pools.iter().map(|pool| pool.get(1).unwrap().as_ptr().addr()).collect();
    for (pool, first) in pools.iter().zip(first) {
        assert!(pool.stats().cached_bytes >= 4096);
        assert_eq!(pool.get(1).unwrap().as_ptr().addr(), first);
    }
}
