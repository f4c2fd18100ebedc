//! The seeded runs. `BEDPLATE_SEEDS=100..200` tries others.

use bedplate::store::StoreOptions;

use crate::fixture::{SEGMENT_BYTES, options};
use crate::run::{Run, Totals};

fn runs(
    count: u64,
    steps: usize,
    crash_point_stride: u64,
    adjust: impl Fn(&mut StoreOptions),
) -> Vec<Totals> {
    let seeds = std::env::var("BEDPLATE_SEEDS").map_or(0..count, |range| {
        let (first, end) = range.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    });
    let run = |seed: u64| {
        println!("seed {seed}");
        let mut options = options(1 + seed as usize % 3);
        adjust(&mut options);
        let mut run = Run::new(seed, options, crash_point_stride);
        (0..steps).for_each(|_| run.step());
        run.finish()
    };
    let totals: Vec<Totals> = seeds.map(run).collect();
    println!("{} crash points", totals.iter().map(|totals| totals.crash_points).sum::<u64>());
    totals
}

#[test]
fn power_lost_at_every_change_of_the_disk_leaves_a_whole_commit() {
    let totals = runs(3, 150, 1, |_| ());
    assert!(
        totals.iter().any(|totals| totals.crash_points > 100 && totals.lost_commits > 0),
        "{totals:?}"
    );
}

#[test]
fn long_runs_match_a_plain_map() {
    let totals = runs(3, 2000, 100, |_| ());
    assert!(
        totals.iter().any(|totals| totals.cleaned_segments > 0 && totals.page_reads > 0),
        "{totals:?}"
    );
}

#[test]
fn runs_in_a_store_that_is_often_full_match_a_plain_map() {
    let totals = runs(3, 2000, 100, |options| options.capacity_bytes = Some(48 * SEGMENT_BYTES));
    assert!(totals.iter().any(|totals| totals.refusals > 0), "{totals:?}");
}

#[test]
fn runs_with_the_ordinary_limits_match_a_plain_map() {
    let totals = runs(1, 1500, 100, |options| options.cramped = false);
    assert!(totals.iter().all(|totals| totals.crash_points > 0), "{totals:?}");
}
