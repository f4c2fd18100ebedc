//! Evidence that runs met what they were meant to.

use bedplate::store::Store;

macro_rules! totals {
    ($($name:ident),+ $(,)?) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Totals {
            $(pub $name: u64),+
        }

        impl Totals {
            pub fn plus(self, other: Self) -> Self {
                Self { $($name: self.$name + other.$name),+ }
            }

            /// The names of what never happened.
            pub fn never_met(&self) -> Vec<&'static str> {
                let all = [$((stringify!($name), self.$name)),+];
                all.into_iter().filter(|&(_, count)| count == 0).map(|(name, _)| name).collect()
            }
        }
    };
}

totals! {
    steps,
    crash_points,
    crashes_that_lost_commits,
    crashes_in_recovery,
    failed_recoveries,
    damaged_recoveries,
    damage_reports,
    faults,
    commits_in_doubt,
    refusals,
    page_reads,
    cleaned_segments,
    cold_cleaned_segments,
    promoted_bytes,
    demoted_bytes,
    written_through_bytes,
}

impl Totals {
    /// Adds what a store has done since it was opened.
    pub fn add_work_of(&mut self, store: &Store) {
        let (stats, moved) = (store.stats(), store.tier_stats().counters);
        self.page_reads += stats.index_page_reads;
        self.cleaned_segments += stats.cleaned_segments;
        self.cold_cleaned_segments += moved.cold_cleaned_segments;
        self.promoted_bytes += moved.promoted_bytes;
        self.demoted_bytes += moved.demoted_bytes;
        self.written_through_bytes += moved.written_through_bytes;
    }
}
