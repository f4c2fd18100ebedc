//! Choosing the coldest buckets: to demote, or to forget.

use super::{Bucket, Heat, Warmth};
use crate::store::key::Key;

/// Which resident buckets may be demoted.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Candidates {
    pub includes_pinned: bool,
    /// The cold tier is full, so only what is already there can leave.
    pub needs_shadows: bool,
}

impl Candidates {
    fn include(self, warmth: &Warmth) -> bool {
        warmth.is_resident
            && (self.includes_pinned || !warmth.is_pinned)
            && (warmth.has_shadows || !self.needs_shadows)
    }
}

impl Heat {
    /// Keeps a bucket that was just written from being demoted before it could be read.
    pub(super) fn welcome(&mut self, bucket: Bucket) {
        self.warmth(bucket).into_iter().for_each(|warmth| warmth.is_new = true);
        self.newcomers.push_back((bucket.first, self.visits));
        self.age_newcomers();
    }

    /// They are at most an eighth of the residents, and new for half of a half-life.
    fn age_newcomers(&mut self) {
        while let Some(&(key, arrival)) = self.newcomers.front()
            && (self.newcomers.len() > self.residents / 8
                || self.visits - arrival > self.half_life_visits() / 2)
        {
            self.newcomers.pop_front();
            self.buckets.entry(key).and_modify(|warmth| warmth.is_new = false);
        }
    }

    /// The coldest `count` that are `wanted`, coldest last, each with its heat. Pinned ones
    /// count as the hottest, and then new ones.
    fn coldest(&self, count: usize, wanted: impl Fn(&Warmth) -> bool) -> Vec<(Key, f32)> {
        let buckets = self.buckets.iter().filter(|(_, warmth)| wanted(warmth));
        // Heat is never negative, so its bits are in its order.
        let mut ranked: Vec<_> = buckets
            .map(|(&key, warmth)| ((warmth.is_pinned, warmth.is_new), warmth.heat.to_bits(), key))
            .collect();
        if ranked.len() > count {
            ranked.select_nth_unstable(count);
            ranked.truncate(count);
        }
        ranked.sort_unstable();
        ranked.iter().rev().map(|&(_, heat, key)| (key, f32::from_bits(heat))).collect()
    }

    /// The next buckets to demote, coldest last.
    pub fn rank(&mut self, candidates: Candidates) -> Vec<(Key, f32)> {
        self.age_newcomers();
        self.coldest(self.residents / 16 + 64, |warmth| candidates.include(warmth))
    }

    /// Takes the next of `ranked` that has not warmed since, and starts its demotion.
    pub fn next_to_leave(
        &mut self,
        ranked: &mut Vec<(Key, f32)>,
        candidates: Candidates,
    ) -> Option<Bucket> {
        loop {
            let (key, heat) = ranked.pop()?;
            let warmth = self.buckets.get_mut(&key);
            if let Some(warmth) = warmth.filter(|it| it.heat <= heat && candidates.include(it)) {
                (warmth.is_leaving, warmth.has_shadows) = (true, false);
                self.bar = warmth.heat;
                return Some(self.bucket_of(key));
            }
        }
    }

    /// Whether a bucket has been touched since its demotion started.
    pub fn was_touched(&self, bucket: Bucket) -> bool {
        self.buckets.get(&bucket.first).is_some_and(|warmth| !warmth.is_leaving)
    }

    /// For when the hot tier has room to spare: any bucket that is read twice may be promoted.
    pub fn lower_bar(&mut self) {
        self.bar = 0.0;
    }

    /// Makes a bucket as if it had never been touched.
    pub fn chill(&mut self, bucket: Bucket) {
        if let Some(warmth) = self.buckets.get_mut(&bucket.first) {
            (warmth.heat, warmth.reads) = (0.0, 0);
        }
    }

    /// How many buckets must be demoted for the table's sake, once more than `sixteenths` of it
    /// is resident.
    pub fn residents_over(&self, sixteenths: usize) -> usize {
        self.residents.saturating_sub(self.most_buckets * sixteenths / 16)
    }

    pub fn is_crowded(&self) -> bool {
        self.buckets.len() > self.most_buckets / 8 * 7
    }

    /// Forgets the coldest of the buckets that are only in the cold tier, if the table is crowded.
    pub fn make_room(&mut self) {
        if self.is_crowded() && self.buckets.len() - self.residents >= self.most_buckets / 16 {
            for (key, _) in self.coldest(self.most_buckets / 16, |warmth| !warmth.is_resident) {
                self.buckets.remove(&key);
            }
        }
    }

    /// Under stress, and now and then: some bucket, and whether to demote it or else promote it.
    pub fn random_move(&mut self) -> Option<(Bucket, bool)> {
        let dice = self.dice.as_mut()?;
        let (&key, warmth) =
            self.buckets.iter().nth(dice.usize(..=self.buckets.len().min(4096)))?;
        let demotes = warmth.is_resident && dice.u8(..4) != 0;
        (!warmth.is_pinned).then(|| (self.bucket_of(key), demotes))
    }
}
