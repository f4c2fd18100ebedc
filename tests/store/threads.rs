//! Readers beside writers, with the cache, the cleaner and checkpoints all at work.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bedplate::io::SimulatedDisk;
use bedplate::store::{Durability, Seid, StoreOptions, View};

use crate::fixture::{SEGMENT_BYTES, Simple, Value, assert_sound, options};

const ACCOUNTS: Seid = 120;
const OPENING_BALANCE: u64 = 1 << 20;

/// An account is its balance, then bytes that follow from it, so that a torn read shows.
fn account(balance: u64) -> Vec<u8> {
    [&balance.to_le_bytes()[..], &Value { len: balance as usize % 3000, stamp: balance }.bytes()]
        .concat()
}

fn balance(view: &mut View, db: &Simple, number: Seid) -> u64 {
    let bytes = view.get(db.space, number * 100).unwrap().unwrap();
    std::thread::yield_now();
    let balance = u64::from_le_bytes(bytes[..8].try_into().unwrap());
    assert!(bytes == account(balance));
    balance
}

fn assert_total(db: &Simple) {
    let mut view = db.view();
    let total: u64 = (1..=ACCOUNTS).map(|number| balance(&mut view, db, number)).sum();
    assert_eq!(total, u64::from(ACCOUNTS) * OPENING_BALANCE);
}

#[test]
fn a_banks_total_is_the_same_in_every_view_and_after_every_crash() {
    let disk = SimulatedDisk::new(1);
    let options = StoreOptions {
        background_threads: true,
        flush_interval: Duration::from_millis(5),
        capacity_bytes: Some(128 * SEGMENT_BYTES),
        ..options(2)
    };
    let db = Simple::open(&disk, &options);
    let mut txn = db.begin();
    (1..=ACCOUNTS)
        .for_each(|number| txn.put(db.space, number * 100, &account(OPENING_BALANCE)).unwrap());
    txn.commit(Durability::Durable).unwrap();

    let transfer = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..400 {
            let mut txn = db.begin();
            for _ in 0..if rng.u8(..20) == 0 { 20 } else { 1 } {
                let amount = rng.i64(0..1000);
                for (number, change) in
                    [(rng.u32(1..=ACCOUNTS), -amount), (rng.u32(1..=ACCOUNTS), amount)]
                {
                    let balance = balance(txn.view(), &db, number).wrapping_add_signed(change);
                    txn.put(db.space, number * 100, &account(balance)).unwrap();
                }
            }
            match rng.u8(..8) {
                0 => drop(txn),
                1 => _ = txn.commit(Durability::Durable).unwrap(),
                _ => _ = txn.commit(Durability::Lazy).unwrap(),
            }
        }
    };
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let writers: Vec<_> = (0..4).map(|seed| scope.spawn(move || transfer(seed))).collect();
        for _ in 0..2 {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    assert_total(&db);
                }
            });
        }
        scope.spawn(|| {
            for seed in (0..).take_while(|_| !is_over.load(Relaxed)) {
                assert_total(&Simple::open(&disk.after_power_loss(seed), &options));
            }
        });
        let outcomes: Vec<_> = writers.into_iter().map(|writer| writer.join()).collect();
        is_over.store(true, Relaxed);
        assert!(outcomes.iter().all(Result::is_ok));
    });
    let stats = db.store.stats();
    assert!(
        stats.cleaned_segments > 0 && stats.cache_misses > 0 && stats.cache_hits > 0,
        "{stats:?}"
    );
    assert_sound(&db.store);
}
