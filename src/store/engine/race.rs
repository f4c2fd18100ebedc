//! Whether committers outrun the cleaner. It goes by counts and no clock, so a simulation replays.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

/// A cleaner that is the faster gets ahead within this many rounds.
const TRIAL_ROUNDS: u32 = 8;
/// One that does not tries again after this many, since committers may have slowed down.
const CYCLE_ROUNDS: u32 = 100;

#[derive(Default)]
pub struct Race {
    has_waited: AtomicBool,
    /// Rounds in a row for which a committer has waited.
    lost_rounds: AtomicU32,
}

impl Race {
    pub fn is_lost(&self) -> bool {
        self.lost_rounds.load(Relaxed) >= TRIAL_ROUNDS
    }

    pub fn note_wait(&self) {
        self.has_waited.store(true, Relaxed);
    }

    pub fn end_round(&self) {
        let lost = (self.lost_rounds.load(Relaxed) + 1) % CYCLE_ROUNDS;
        self.lost_rounds
            .store(if self.has_waited.swap(false, Relaxed) { lost } else { 0 }, Relaxed);
    }

    /// For when a committer waits for a sync: such a one feels each wait for the cleaner too.
    pub fn restart(&self) {
        self.lost_rounds.store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lose(race: &Race, rounds: u32) {
        for _ in 0..rounds {
            race.note_wait();
            race.end_round();
        }
    }

    #[test]
    fn it_is_lost_after_a_trial_and_tried_again_later() {
        let race = Race::default();
        lose(&race, TRIAL_ROUNDS - 1);
        assert!(!race.is_lost());
        lose(&race, 1);
        assert!(race.is_lost());
        lose(&race, CYCLE_ROUNDS - TRIAL_ROUNDS);
        assert!(!race.is_lost());
        lose(&race, TRIAL_ROUNDS);
        race.end_round();
        assert!(!race.is_lost());
    }
}
