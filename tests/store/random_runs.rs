//! The seeded runs. `BEDPLATE_SEEDS=100..200` tries others.

use bedplate::store::StoreOptions;

use crate::fixture::{SEGMENT_BYTES, add_cold_tier, options};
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
    let totals = runs(6, 2000, 100, |options| options.capacity_bytes = Some(48 * SEGMENT_BYTES));
    assert!(totals.iter().any(|totals| totals.refusals > 0), "{totals:?}");
}

#[test]
fn runs_with_the_ordinary_limits_match_a_plain_map() {
    let totals = runs(1, 1500, 100, |options| options.cramped = false);
    assert!(totals.iter().all(|totals| totals.crash_points > 0), "{totals:?}");
}

fn stress_tiers(options: &mut StoreOptions) {
    add_cold_tier(options, 56);
    options.tiers.stress = true;
    options.tiers.bucket_seids = [64, 256, 1][options.dirs.len() - 1];
}

fn has_moved_every_way(totals: &Totals) -> bool {
    totals.promoted_bytes > 0 && totals.demoted_bytes > 0 && totals.written_through_bytes > 0
}

#[test]
fn power_lost_at_every_change_of_two_tiers_leaves_a_whole_commit() {
    let totals = runs(2, 120, 1, stress_tiers);
    assert!(totals.iter().any(has_moved_every_way), "{totals:?}");
}

#[test]
fn long_runs_on_two_tiers_match_a_plain_map() {
    let totals = runs(3, 1000, 200, stress_tiers);
    let cleaned_both = |it: &Totals| (1..it.cleaned_segments).contains(&it.cold_cleaned_segments);
    assert!(totals.iter().any(|it| has_moved_every_way(it) && cleaned_both(it)), "{totals:?}");
}

#[test]
fn runs_on_two_tiers_that_are_often_full_match_a_plain_map() {
    let totals = runs(2, 1200, 300, |options| {
        stress_tiers(options);
        options.capacity_bytes = Some(32 * SEGMENT_BYTES);
        options.cold_capacity_bytes = Some(32 * SEGMENT_BYTES);
    });
    assert!(totals.iter().any(|totals| totals.refusals > 0), "{totals:?}");
}
