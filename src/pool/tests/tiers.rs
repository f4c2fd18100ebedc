use std::collections::HashSet;

use super::*;

fn addresses(buffers: &[Buffer]) -> HashSet<usize> {
    buffers.iter().map(|buffer| buffer.as_ptr().addr()).collect()
}

#[test]
fn a_return_goes_to_the_thread_that_got_the_buffer() {
    for (alignment, bytes) in [(16, 48), (512, 512), (4096, 4096)] {
        let pool = Audited::new(alignment, 1 << 30);
        // The inbox opens and deepens as returns are turned away from it.
        for _ in 0..20 {
            let buffers = pool.get_many(200, bytes);
            on_another_thread(|| drop(buffers));
        }
        let buffers = pool.get_many(200, bytes);
        let before = pool.stats();
        on_another_thread(|| {
            drop(buffers);
            let after = pool.stats();
            assert_eq!(after.cached_bytes - before.cached_bytes, 200 * bytes as u64);
            assert_eq!(after.cache_count, 1);
        });
    }
}

#[test]
fn two_caches_that_grow_in_turn_share_no_cache_line_of_records() {
    let pool = Audited::new(4096, 1 << 30);
    let (mut caches, mut held) = ([pool.cache(), pool.cache()], [Vec::new(), Vec::new()]);
    let mut random = fastrand::Rng::with_seed(1);
    for turn in 0..100 {
        held[turn % 2].push(caches[turn % 2].get(random.usize(..=48 * KIB)).unwrap());
    }
    let line = |address| address / super::super::region::RECORD_LINE_BYTES;
    let lines = |buffers| addresses(buffers).into_iter().map(line).collect::<HashSet<_>>();
    assert!(lines(&held[0]).is_disjoint(&lines(&held[1])));
}

#[test]
fn large_classes_are_shared_through_the_depot_alone() {
    let pool = Audited::new(4096, 1 << 30);
    let first = addresses(&pool.get_many(3, 256 * KIB + 1));
    assert_eq!((pool.stats().cached_bytes, pool.stats().depot_bytes), (0, 3 * 320 * KIB as u64));
    assert_eq!(on_another_thread(|| addresses(&pool.get_many(3, 320 * KIB))), first);
}

#[test]
fn one_class_may_fill_the_thread_cap_and_the_rest_spills_to_the_depot() {
    let pool = Audited::new(4096, 8 * MIB);
    let cap_bytes = pool.0.0.thread_cap_bytes();
    drop(pool.get_many(cap_bytes / 4096 + 128, 4096));
    let stats = pool.stats();
    assert!((cap_bytes / 2 + 1..=cap_bytes).contains(&(stats.cached_bytes as usize)), "{stats:?}");
    assert!(stats.depot_bytes >= 128 * 4096, "{stats:?}");
}

#[test]
fn at_the_cap_classes_get_equal_shares_and_a_modest_one_keeps_its_own() {
    let pool = Audited::new(4096, 8 * MIB);
    let (cache, cap_bytes) = (&mut pool.cache(), pool.0.0.thread_cap_bytes());
    for (count, bytes) in [(300, 4 * KIB), (1, 12 * KIB), (200, 8 * KIB), (100, 16 * KIB)] {
        let buffers: Vec<_> = (0..count).map(|_| cache.get(bytes).unwrap()).collect();
        buffers.into_iter().for_each(|buffer| cache.put(buffer));
    }
    let locked = cache.shard.lock();
    let share_bytes = |bytes| {
        let class = super::super::ladder::Class::holding(bytes);
        locked.ledger.shares.quota(class).bytes(class)
    };
    assert!(locked.ledger.shares.total_bytes() <= cap_bytes);
    assert!(share_bytes(12 * KIB) >= 12 * KIB);
    for bytes in [4 * KIB, 8 * KIB, 16 * KIB] {
        assert!(share_bytes(bytes) >= cap_bytes / 4, "{bytes} has {}", share_bytes(bytes));
    }
}

#[test]
fn an_explicit_cache_moves_between_threads_and_keeps_its_pool_open() {
    let pool = Pool::open(PoolOptions::default()).unwrap();
    let mut cache = pool.cache();
    drop(pool);
    let buffer = cache.get(8192).unwrap();
    let address = buffer.as_ptr().addr();
    on_another_thread(|| cache.put(buffer));
    assert_eq!(cache.get(8192).unwrap().as_ptr().addr(), address);
}

#[test]
fn memory_freed_in_one_class_serves_the_next() {
    let pool = Audited::new(16, 1 << 30);
    for bytes in [2000, 4 * KIB, 3 * MIB, 20 * KIB, 700, 200 * KIB, MIB, 8 * MIB] {
        let _held = pool.get_many(32 * MIB / bytes, bytes);
        assert!(pool.footprint_bytes() <= 56 * MIB, "at {bytes}: {:?}", pool.stats());
    }
}

#[test]
fn pages_stranded_between_survivors_go_back_as_the_pool_grows() {
    let pool = Audited::new(4096, 1 << 30);
    let survivors: Vec<_> = pool.get_many(1024, 64 * KIB).into_iter().step_by(8).collect();
    let _held = (survivors, pool.get_many(56, MIB));
    assert!(pool.footprint_bytes() <= 104 * MIB, "{:?}", pool.stats());
}
