//! The simulator: the real store, PSpaces, files, cleaners and tiers, on a disk that fails, from
//! one seed. `docs/durability.md` describes it, and `scripts/simulate` runs it for longer.

mod aimed;
mod changes;
mod crashes;
mod damage;
mod history;
mod host;
mod model;
mod recovered;
mod run;
mod scenario;
mod totals;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use self::run::{Plan, Run};
use self::totals::Totals;

/// Short runs that examine every crash point, and long ones that come to clean and to fill up.
fn plan_of(seed: u64) -> Plan {
    let (steps, crash_point_stride) =
        [(120, 1), (1200, 60), (120, 1), (400, 4)][seed as usize / 16 % 4];
    Plan { steps, crash_point_stride, overfills: steps > 1000 }
}

/// `None`, with a line on how to replay it, if the seed fails.
fn simulate(seed: u64) -> Option<(Totals, u32)> {
    let outcome = std::panic::catch_unwind(|| Run::simulate(seed, plan_of(seed))).ok();
    if outcome.is_none() {
        println!("seed {seed} failed. To replay it: scripts/simulate 0 {seed}");
    }
    outcome
}

fn totals_of(seeds: impl Iterator<Item = u64>) -> Totals {
    let totals = seeds.map(|seed| simulate(seed).expect("a seed failed").0);
    totals.fold(Totals::default(), Totals::plus)
}

#[test]
fn power_lost_at_every_change_of_the_disk_leaves_a_prefix_of_the_commits() {
    let totals = totals_of([1, 6].into_iter());
    assert!(totals.crash_points > 300 && totals.crashes_in_recovery > 30, "{totals:?}");
}

#[test]
fn long_runs_meet_every_kind_of_work_and_trouble() {
    let totals = totals_of([19, 21, 28, 31, 61].into_iter());
    assert!(totals.never_met().is_empty(), "{totals:?}");
}

/// In the first, a pin found room only by demoting what it had just promoted, for ever. In the
/// second, a stopped store's sync vouched for the commits of a PSpace that had been closed.
#[test]
fn seeds_that_once_failed_pass() {
    assert!(totals_of([8_000_091, 10_021_206].into_iter()).steps > 0);
}

#[test]
fn a_seed_replays_exactly() {
    for seed in [13, 22] {
        let plan = Plan { steps: 400, crash_point_stride: 200, overfills: false };
        assert_eq!(Run::simulate(seed, plan), Run::simulate(seed, plan), "seed {seed}");
    }
}

#[test]
#[ignore = "scripts/simulate runs it"]
fn for_as_long_as_asked() {
    let number = |name| std::env::var(name).unwrap().parse::<u64>().unwrap();
    let (first, length) =
        (number("BEDPLATE_SEED"), Duration::from_secs(number("BEDPLATE_SECONDS")));
    let (start, next, enough) = (Instant::now(), AtomicU64::new(first), number("BEDPLATE_POINTS"));
    let found = Mutex::new((Totals::default(), Vec::new()));
    let work = || loop {
        let seed = next.fetch_add(1, Ordering::Relaxed);
        let outcome = simulate(seed);
        let (totals, failures) = &mut *found.lock().unwrap();
        match outcome {
            Some((more, _)) => *totals = totals.plus(more),
            None => failures.push(seed),
        }
        if start.elapsed() >= length || totals.crash_points >= enough {
            break;
        }
    };
    std::thread::scope(|scope| (0..number("BEDPLATE_JOBS")).for_each(|_| _ = scope.spawn(work)));
    let ((totals, failures), end) = (found.into_inner().unwrap(), next.into_inner());
    println!("{totals:#?}\n\nSeeds {first} to {}, in {:.0?}:\n", end - 1, start.elapsed());
    println!("{}", totals.table(end - first - failures.len() as u64));
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
}
