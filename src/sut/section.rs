//! The table's blocks as they lie on disk. A leaf section holds an entry for each segment; a branch
//! holds a link to each child, with its checksum and a summary of all that is under it.

use static_assertions::const_assert_eq;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use super::BLOCK_BYTES;
use super::victims::{Candidate, Policy, Scorer};

pub const ENTRIES_PER_LEAF: usize = BLOCK_BYTES / size_of::<Entry>();
pub const LINKS_PER_BRANCH: usize = BLOCK_BYTES / size_of::<Link>();
/// The level of the top section in the largest table. Leaves are level 0.
pub const MAX_LEVEL: u32 = 4;

const_assert_eq!(size_of::<Entry>(), 24);
const_assert_eq!(size_of::<Link>(), 64);

/// What the file system holds for a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backing {
    Hole = 0,
    Allocated = 1,
    /// Allocated and written before, so that a write changes none of the file system's metadata.
    Written = 2,
}

/// One segment. All zeros is a hole that was never used.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Entry {
    pub live_bytes: u32,
    pub stream: u8,
    backing: u8,
    padding: [u8; 2],
    pub born: u64,
    pub incarnation: u64,
}

impl Entry {
    pub fn backing(&self) -> Backing {
        match self.backing {
            0 => Backing::Hole,
            1 => Backing::Allocated,
            _ => Backing::Written,
        }
    }

    pub fn set_backing(&mut self, backing: Backing) {
        self.backing = backing as u8;
    }

    /// Backed, with no live bytes: free, unless something in memory holds it.
    pub fn is_spare(&self) -> bool {
        self.live_bytes == 0 && self.backing() != Backing::Hole
    }
}

/// What a search needs to know about a subtree without loading it.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Summary {
    /// Segments with live bytes.
    pub used: u32,
    /// Segments that are backed and have none.
    pub spare: u32,
    pub live_bytes: u64,
    /// The best victim when this was computed, and the emptiest, which overtakes it in the end.
    pub champions: [Candidate; 2],
}

impl Summary {
    fn of_entry(entry: &Entry) -> Self {
        Self {
            used: u32::from(entry.live_bytes > 0),
            spare: u32::from(entry.is_spare()),
            live_bytes: entry.live_bytes.into(),
            champions: [Candidate::of(entry); 2],
        }
    }

    fn merge(parts: impl Iterator<Item = Self>, scorer: Scorer) -> Self {
        let mut whole = Self::default();
        let mut best_scores = [f64::NEG_INFINITY; 2];
        for part in parts {
            whole.used = whole.used.saturating_add(part.used);
            whole.spare = whole.spare.saturating_add(part.spare);
            whole.live_bytes = whole.live_bytes.saturating_add(part.live_bytes);
            for (i, policy) in [Policy::CostBenefit, Policy::Emptiest].into_iter().enumerate() {
                let score = scorer.score(policy, part.champions[i]);
                if score > best_scores[i] {
                    (best_scores[i], whole.champions[i]) = (score, part.champions[i]);
                }
            }
        }
        whole
    }
}

/// A branch's reference to a child. All zeros is a child that was never written, and is all holes.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Link {
    pub checksum: u32,
    /// Which of the child's two slots holds it.
    pub slot: u32,
    /// The checkpoint that it was written for, from 1.
    pub generation: u64,
    pub summary: Summary,
}

/// One block of the table.
#[derive(Clone, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Section([u64; BLOCK_BYTES / 8]);

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Leaf([Entry; ENTRIES_PER_LEAF], [u8; BLOCK_BYTES % size_of::<Entry>()]);

impl Section {
    pub fn empty() -> Self {
        Self([0; _])
    }

    /// The section that starts with `bytes`, and is zero after them.
    pub fn from_prefix(bytes: &[u8]) -> Option<Self> {
        let mut section = Self::empty();
        section.as_mut_bytes().get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(section)
    }

    /// Its bytes up to the last word that is not zero.
    pub fn prefix(&self) -> &[u8] {
        let words = self.0.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        self.0[..words].as_bytes()
    }

    pub fn entries(&self) -> &[Entry; ENTRIES_PER_LEAF] {
        let leaf: &Leaf = transmute_ref!(self);
        &leaf.0
    }

    pub fn entries_mut(&mut self) -> &mut [Entry; ENTRIES_PER_LEAF] {
        let leaf: &mut Leaf = transmute_mut!(self);
        &mut leaf.0
    }

    pub fn links(&self) -> &[Link; LINKS_PER_BRANCH] {
        transmute_ref!(self)
    }

    pub fn links_mut(&mut self) -> &mut [Link; LINKS_PER_BRANCH] {
        transmute_mut!(self)
    }

    /// Whether it could lie at `position` in a table of `segments`. With this, and each section
    /// [agreeing](Self::agrees_with) with its link, no count that is derived from the table can wrap.
    pub fn is_possible(&self, position: Position, segments: u32, segment_bytes: u32) -> bool {
        let rest = u64::from(segments.saturating_sub(position.first));
        if position.level == 0 {
            return self.entries().iter().zip(0..).all(|(entry, number)| match entry.backing() {
                Backing::Hole => entry.live_bytes == 0,
                _ => entry.live_bytes <= segment_bytes && number < rest,
            });
        }
        let span = position.child(0).span();
        self.links().iter().zip(0..).all(|(link, number)| {
            let Summary { used, spare, live_bytes, .. } = link.summary;
            let room = if link.generation == 0 { 0 } else { rest.saturating_sub(number * span) };
            link.slot <= 1
                && u64::from(used) + u64::from(spare) <= room.min(span)
                && live_bytes <= u64::from(used) * u64::from(segment_bytes)
        })
    }

    pub fn agrees_with(&self, link: &Link, level: u32, scorer: Scorer) -> bool {
        let counts = |summary: Summary| (summary.used, summary.spare, summary.live_bytes);
        counts(self.summarise(level, scorer)) == counts(link.summary)
    }

    pub fn summarise(&self, level: u32, scorer: Scorer) -> Summary {
        if level == 0 {
            Summary::merge(self.entries().iter().map(Summary::of_entry), scorer)
        } else {
            Summary::merge(self.links().iter().map(|link| link.summary), scorer)
        }
    }
}

/// A section's position in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub level: u32,
    /// The index of the first segment under it.
    pub first: u32,
}

impl Position {
    /// The top of a table of `segments`.
    pub fn top(segments: u32) -> Self {
        let mut top = Self { level: 0, first: 0 };
        while top.span() < u64::from(segments) {
            top.level += 1;
        }
        top
    }

    /// The leaf that describes segment `index`.
    pub fn leaf_of(index: u32) -> Self {
        Self { level: 0, first: index - index % ENTRIES_PER_LEAF as u32 }
    }

    /// How many segments fit under it.
    pub fn span(self) -> u64 {
        ENTRIES_PER_LEAF as u64 * (LINKS_PER_BRANCH as u64).pow(self.level)
    }

    pub fn child(self, number: usize) -> Self {
        let first_child = Self { level: self.level - 1, ..self };
        Self { first: self.first + (number as u64 * first_child.span()) as u32, ..first_child }
    }

    /// The number of the child that leads to segment `index`.
    pub fn child_towards(self, index: u32) -> usize {
        (u64::from(index - self.first) / self.child(0).span()) as usize
    }

    /// Where one of its two slots lies in the sections file. Sections lie in preorder, so the file
    /// grows only at its end, and writing one never has to allocate.
    pub fn offset(self, slot: u32) -> u64 {
        let started_at = |level| u64::from(self.first) / Self { level, first: 0 }.span() + 1;
        let number = (0..MAX_LEVEL).map(started_at).sum::<u64>() - 1 - u64::from(self.level);
        (2 * number + u64::from(slot)) * BLOCK_BYTES as u64
    }

    /// The size of the sections file of a table of `segments`. The top section is in the root.
    pub fn file_bytes(segments: u32) -> u64 {
        if Self::top(segments).level == 0 {
            return 0;
        }
        Self::leaf_of(segments - 1).offset(1) + BLOCK_BYTES as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_lie_in_preorder_without_gaps() {
        let mut pending = vec![Position { level: MAX_LEVEL - 1, first: 0 }];
        for number in 0..10_000 {
            let position = pending.pop().unwrap();
            assert_eq!(position.offset(0), number * 2 * BLOCK_BYTES as u64, "{position:?}");
            if position.level > 0 {
                pending.extend((0..LINKS_PER_BRANCH).rev().map(|child| position.child(child)));
            }
        }
    }
}
