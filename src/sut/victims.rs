//! Which segments are most worth cleaning.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::section::{Entry, Summary};
use super::tree::Tree;
use crate::Result;

/// A summary's champions only estimate its best victim, so a search reads this many leaves before it
/// trusts them. That makes it exact for small tables.
const LEAVES_ALWAYS_SEARCHED: usize = 32;

/// How to rank segments for cleaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// By dead bytes over live bytes, times the square root of age: the least copying in the long run.
    CostBenefit,
    /// By fewest live bytes: the most space soonest.
    Emptiest,
}

/// What a segment's rank depends on.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Candidate {
    live_bytes: u64,
    born: u64,
}

impl Candidate {
    pub fn of(entry: &Entry) -> Self {
        Self { live_bytes: entry.live_bytes.into(), born: entry.born }
    }
}

/// Ranks candidates at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Scorer {
    pub segment_bytes: u32,
    pub clock: u64,
}

impl Scorer {
    /// Higher is better. Negative only where there is nothing to clean.
    pub fn score(self, policy: Policy, candidate: Candidate) -> f64 {
        if candidate.live_bytes == 0 {
            return f64::NEG_INFINITY;
        }
        let gain = f64::from(self.segment_bytes) / candidate.live_bytes as f64 - 1.0;
        match policy {
            Policy::Emptiest => gain,
            Policy::CostBenefit => {
                gain * (self.clock.saturating_sub(candidate.born) as f64 + 1.0).sqrt()
            }
        }
    }

    /// The score as an integer in the same order.
    fn rank(self, policy: Policy, candidate: Candidate) -> u64 {
        self.score(policy, candidate).max(0.0).to_bits()
    }

    fn promise(self, policy: Policy, summary: &Summary) -> u64 {
        let [first, second] = summary.champions.map(|champion| self.rank(policy, champion));
        first.max(second)
    }
}

/// The best `count` segments that have live bytes and are `eligible`, best first. Goes down the most
/// promising branches first, so it reads about one leaf for each victim, however large the table.
pub fn best(
    tree: &mut Tree,
    count: usize,
    policy: Policy,
    eligible: impl Fn(u32) -> bool,
) -> Result<Vec<(u32, Entry)>> {
    let scorer = tree.scorer;
    let mut frontier = BinaryHeap::from([(u64::MAX, Reverse(tree.top()))]);
    let mut chosen = BTreeMap::new();
    let mut leaves = 0;
    tree.summary();
    while let Some((promise, Reverse(position))) = frontier.pop() {
        let outclassed =
            chosen.last_key_value().is_none_or(|(&(Reverse(worst), _), _)| promise <= worst);
        if leaves >= LEAVES_ALWAYS_SEARCHED && chosen.len() == count && outclassed {
            break;
        }
        let section = tree.section(position)?;
        if position.level > 0 {
            let links = section.links().iter().enumerate();
            frontier.extend(links.filter(|(_, link)| link.summary.used > 0).map(
                |(number, link)| {
                    (scorer.promise(policy, &link.summary), Reverse(position.child(number)))
                },
            ));
            continue;
        }
        leaves += 1;
        for (index, entry) in (position.first..).zip(section.entries()) {
            if entry.live_bytes == 0 {
                continue;
            }
            let ranked = (Reverse(scorer.rank(policy, Candidate::of(entry))), index);
            let fits = chosen.len() < count || chosen.keys().next_back() > Some(&ranked);
            if fits && eligible(index) {
                chosen.insert(ranked, *entry);
                if chosen.len() > count {
                    chosen.pop_last();
                }
            }
        }
    }
    Ok(chosen.into_iter().map(|((_, index), entry)| (index, entry)).collect())
}
