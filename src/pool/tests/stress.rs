//! Threads that get, swap, return, trim and exit at random. Each buffer is stamped on every page, so
//! that memory which is handed out twice, or given to the system while held, shows.

use fastrand::Rng;
use parking_lot::Mutex;

use super::*;

const STAMP_BYTES: usize = 8;

struct Stamped(Buffer, [u8; STAMP_BYTES]);

impl Stamped {
    fn places(len: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        let starts = (0..len.saturating_sub(2 * STAMP_BYTES)).step_by(4096);
        starts.chain([len - STAMP_BYTES]).map(|start| start..start + STAMP_BYTES)
    }

    fn new(pool: &Pool, random: &mut Rng) -> Self {
        let max_shift = if random.usize(..64) == 0 { 21 } else { random.usize(5..=16) };
        let mut buffer = pool.get(random.usize(STAMP_BYTES..1 << max_shift)).unwrap();
        let stamp = random.u64(..).to_le_bytes();
        Self::places(buffer.len()).for_each(|place| buffer[place].copy_from_slice(&stamp));
        Self(buffer, stamp)
    }
}

impl Drop for Stamped {
    fn drop(&mut self) {
        assert!(Self::places(self.0.len()).all(|place| self.0[place] == self.1), "two holders");
    }
}

fn churn(pool: &Pool, exchange: &[Mutex<Option<Stamped>>], seed: u64, budget_bytes: u64) {
    let (mut random, mut mine) = (Rng::with_seed(seed), Vec::new());
    for _ in 0..2500 {
        match random.usize(..1000) {
            0 => pool.trim(),
            1..5 => assert!(pool.stats().leased_bytes <= budget_bytes),
            5..10 => mine.clear(),
            10..400 => mine.push(Stamped::new(pool, &mut random)),
            400..600 if !mine.is_empty() => drop(mine.swap_remove(random.usize(..mine.len()))),
            _ => {
                let given = Some(Stamped::new(pool, &mut random));
                *exchange[random.usize(..exchange.len())].lock() = given;
            }
        }
    }
}

fn stress(options: PoolOptions) {
    let pool = Audited::with(options);
    let exchange: Vec<_> = (0..300).map(|_| Mutex::new(None)).collect();
    std::thread::scope(|scope| {
        let (pool, exchange) = (&pool, &exchange);
        let lane = |lane: u64| {
            let churn = move |life| churn(pool, exchange, lane * 10 + life, options.budget_bytes);
            scope.spawn(move || (0..3).for_each(|life| on_another_thread(|| churn(life))))
        };
        (0..8).for_each(|number| drop(lane(number)));
    });
    drop(exchange);
    let stats = pool.stats();
    assert!(stats.idle_bytes() <= stats.leased_bytes && stats.leased_bytes <= options.budget_bytes);
    assert_eq!((stats.held_bytes, stats.cache_count), (0, 0));
}

#[test]
fn no_buffer_has_two_holders() {
    for (alignment, budget_bytes) in
        [(16, 1 << 30), (512, 8 << 20), (4096, 1 << 20), (65536, 1 << 26)]
    {
        stress(PoolOptions { alignment, budget_bytes, ..PoolOptions::default() });
    }
}

#[test]
fn a_checked_pool_finds_no_fault_in_honest_use() {
    stress(PoolOptions { alignment: 16, checked: true, ..PoolOptions::default() });
}

#[test]
fn closing_under_traffic_loses_nothing() {
    for seed in 0..100 {
        let pool = Pool::open(PoolOptions { alignment: 16, ..PoolOptions::default() }).unwrap();
        std::thread::scope(|scope| {
            for lane in 0..3 {
                let (pool, mut random) = (pool.clone(), Rng::with_seed(seed * 3 + lane));
                scope.spawn(move || {
                    let mut buffers: Vec<_> =
                        (0..60).map(|_| Stamped::new(&pool, &mut random)).collect();
                    let half = buffers.split_off(30);
                    scope.spawn(|| drop(half));
                    drop((pool, buffers));
                });
            }
            drop(pool);
        });
    }
}
