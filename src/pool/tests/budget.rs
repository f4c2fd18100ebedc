use super::*;
use crate::ErrorKind;

#[test]
fn a_budget_of_one_byte_caches_nothing() {
    let pool = Audited::new(16, 1);
    for bytes in [16, 4096, MIB] {
        drop(pool.get_many(20, bytes));
        assert_eq!(pool.footprint_bytes(), 0);
    }
}

#[test]
fn a_flood_of_large_buffers_leaves_small_ones_their_slice() {
    let pool = Audited::new(4096, 16 * MIB);
    drop(pool.get_many(64, MIB));
    assert!((8 * MIB..=12 * MIB).contains(&pool.footprint_bytes()), "{:?}", pool.stats());
    drop(pool.get_many(200, 4096));
    assert!(pool.stats().cached_bytes >= 200 * 4096);
}

#[test]
fn a_flood_of_small_buffers_leaves_large_ones_cached() {
    let pool = Audited::new(4096, 16 * MIB);
    let large = pool.get(MIB).unwrap();
    drop(pool.get_many(1000, 64 * KIB));
    drop(large);
    let before_bytes = pool.footprint_bytes();
    assert!(before_bytes <= 16 * MIB);
    let _again = pool.get(MIB).unwrap();
    assert_eq!(pool.footprint_bytes(), before_bytes);
}

#[test]
fn memory_that_is_held_does_not_count_against_the_budget() {
    let pool = Audited::new(4096, 4 * MIB);
    let _held = (pool.get_many(4096, 8 * KIB), pool.get_many(32, MIB));
    let buffers = (pool.get_many(50, 4096), pool.get(MIB).unwrap());
    let before = pool.stats();
    drop(buffers);
    assert_eq!(pool.stats().cached_bytes - before.cached_bytes, 50 * 4096);
    assert!(pool.stats().depot_bytes + pool.stats().spare_bytes >= MIB as u64);
}

#[test]
fn idle_caches_give_way_to_a_busy_one() {
    let pool = Audited::new(4096, 8 * MIB);
    let mut idle: Vec<_> = (0..2).map(|_| pool.cache()).collect();
    for cache in &mut idle {
        let buffers: Vec<_> = (0..256).map(|_| cache.get(4096).unwrap()).collect();
        buffers.into_iter().for_each(|buffer| cache.put(buffer));
    }
    assert_eq!(pool.0.0.small_slice.leased_bytes(), 2 * MIB);
    for _ in 0..100 {
        drop(pool.get_many(10, 8192));
    }
    drop(idle);
    assert!(pool.stats().cached_bytes >= 10 * 8192);
}

#[test]
fn the_hard_limit_is_met_exactly_with_what_other_threads_cache() {
    let limit_bytes = Some(24 * MIB as u64);
    let pool = Audited::with(PoolOptions { limit_bytes, ..PoolOptions::default() });
    let mut other = pool.cache();
    for bytes in [4 * KIB, MIB, 64 * KIB, 24 * MIB, 8 * MIB] {
        let buffer = other.get(32 * KIB).unwrap();
        other.put(buffer);
        let _held = pool.get_many(24 * MIB / bytes, bytes);
        let error = pool.get(1).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NoMemory);
        assert!(error.to_string().contains("limit of 25165824 bytes"), "{error}");
        assert_eq!(pool.footprint_bytes(), 24 * MIB);
    }
}
