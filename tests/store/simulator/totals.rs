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
    kills,
    failed_recoveries,
    second_lives,
    scribbled_segments,
    spare_copies_used,
    stale_drives,
    damaged_recoveries,
    damage_reports,
    faults,
    commits_in_doubt,
    refusals,
    refusals_with_cold_tier_full,
    damaged_sections,
    page_reads,
    cleaned_segments,
    cold_cleaned_segments,
    promoted_bytes,
    demoted_bytes,
    written_through_bytes,
}

impl Totals {
    /// As `docs/durability.md` shows them.
    pub fn table(&self, passed_seeds: u64) -> String {
        let columns = [
            ("Seeds passed", passed_seeds),
            ("Steps", self.steps),
            ("Crash points", self.crash_points),
            ("Of those, during recovery", self.crashes_in_recovery),
            ("Kills", self.kills),
            ("Recoveries from damage", self.damaged_recoveries),
            ("Faults under an open store", self.faults),
        ];
        let names = columns.map(|(name, _)| name).join(" | ");
        let counts = columns.map(|(_, count)| with_commas(count)).join(" | ");
        format!("| {names} |\n|{}\n| {counts} |", "---:|".repeat(columns.len()))
    }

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

fn with_commas(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), count % 1000),
    }
}
