//! The simulator: the real store, PSpaces, files, cleaners and tiers, on a disk that fails, from
//! one seed. `docs/durability.md` describes it, and `scripts/simulate` runs it for longer.

mod changes;
mod crashes;
mod history;
mod host;
mod model;
mod run;
mod scenario;
mod totals;

use std::time::{Duration, Instant};

use self::run::{Plan, Run};
use self::totals::Totals;

/// Short runs that examine every crash point, and long ones that come to clean and to fill up.
fn plan_of(seed: u64) -> Plan {
    match seed / 16 % 4 {
        0 | 2 => Plan { steps: 120, crash_point_stride: 1 },
        1 => Plan { steps: 1200, crash_point_stride: 60 },
        _ => Plan { steps: 400, crash_point_stride: 4 },
    }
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
    let totals = totals_of([0, 5, 15].into_iter());
    assert!(totals.crash_points > 300 && totals.crashes_in_recovery > 30, "{totals:?}");
}

#[test]
fn long_runs_meet_every_kind_of_work_and_trouble() {
    let totals = totals_of([16, 18, 21, 22, 23, 28, 29, 31].into_iter());
    assert!(totals.never_met().is_empty(), "{totals:?}");
}

/// In this run the log takes the room of deleted files, and then the power fails.
#[test]
fn files_that_a_crash_brings_back_do_not_pass_the_capacity() {
    assert!(simulate(1_799_068_682_070).is_some());
}

#[test]
fn a_seed_replays_exactly() {
    for seed in [13, 22] {
        let plan = Plan { steps: 400, crash_point_stride: 200 };
        assert_eq!(Run::simulate(seed, plan), Run::simulate(seed, plan), "seed {seed}");
    }
}

#[test]
#[ignore = "scripts/simulate runs it"]
fn for_as_long_as_asked() {
    let number = |name| std::env::var(name).unwrap().parse::<u64>().unwrap();
    let (first, length) =
        (number("BEDPLATE_SEED"), Duration::from_secs(number("BEDPLATE_SECONDS")));
    let (start, mut totals, mut failures) = (Instant::now(), Totals::default(), Vec::new());
    for seed in first.. {
        match simulate(seed) {
            Some((more, _)) => totals = totals.plus(more),
            None => failures.push(seed),
        }
        if start.elapsed() >= length {
            println!("seeds {first} to {seed}: {totals:#?}");
            break;
        }
    }
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
}
