//! One tier's table: a radix tree of sections, loaded on demand, evictable, and shadow-written.
//!
//! Each section has two slots. One may belong to the last durable checkpoint; a changed section is
//! written to the other, at the next checkpoint or when it is evicted. Between a snapshot and the
//! moment when both divisions of the root agree, both slots may be needed, so the tree is *frozen*:
//! it keeps changed sections in memory.

use std::collections::BTreeSet;
use std::ops::Range;

use zerocopy::IntoBytes;

use super::section::{Entry, LINKS_PER_BRANCH, Link, Position, Section, Summary};
use super::section_file::{SectionFile, SectionImage};
use super::victims::Scorer;
use crate::Result;
use crate::checksum::checksum;
use crate::error::ensure;

/// The most that one resident section costs.
pub const NODE_BYTES: u64 = (size_of::<Node>() + LINKS_PER_BRANCH * size_of::<usize>()) as u64;

struct Node {
    section: Section,
    /// Empty in a leaf.
    children: Vec<Option<Box<Node>>>,
    /// The generation in which it or a descendant last changed; 0 if not since it was loaded.
    changed_in: u64,
    /// Its parent's summary of it is out of date.
    stale: bool,
    used_since_sweep: bool,
}

impl Node {
    fn new(section: Section, level: u32) -> Box<Self> {
        let children = (0..if level == 0 { 0 } else { LINKS_PER_BRANCH }).map(|_| None).collect();
        Box::new(Self { section, children, changed_in: 0, stale: false, used_since_sweep: true })
    }

    /// Its resident children, with their numbers and links.
    fn resident(&mut self) -> impl Iterator<Item = (usize, &mut Link, &mut Option<Box<Node>>)> {
        let children = self.section.links_mut().iter_mut().zip(&mut self.children).enumerate();
        children
            .filter(|(_, (_, child))| child.is_some())
            .map(|(i, (link, child))| (i, link, child))
    }

    fn refresh_summaries(&mut self, level: u32, scorer: Scorer) {
        for (_, link, child) in self.resident() {
            if let Some(child) = child.as_mut().filter(|child| child.stale) {
                child.refresh_summaries(level - 1, scorer);
                link.summary = child.section.summarise(level - 1, scorer);
                child.stale = false;
            }
        }
    }

    /// Takes an image of each changed descendant, children before parents.
    fn seal(&mut self, at: Position, generations: Generations, images: &mut Vec<SectionImage>) {
        for (number, link, child) in self.resident() {
            if let Some(child) = child.as_mut().filter(|child| generations.is_dirty(child)) {
                child.seal(at.child(number), generations, images);
                images.push(generations.relink(link, at.child(number), &child.section));
            }
        }
    }

    /// Drops up to `wanted` descendants that are clean, childless and not used since the last sweep.
    fn sweep(&mut self, generations: Generations, wanted: &mut usize) {
        for (_, _, slot) in self.resident() {
            let Some(child) = slot else { continue };
            child.sweep(generations, wanted);
            if *wanted == 0 {
                return;
            }
            let idle = !std::mem::take(&mut child.used_since_sweep);
            if idle && !generations.is_dirty(child) && child.resident().next().is_none() {
                *slot = None;
                *wanted -= 1;
            }
        }
    }

    fn mark_clean(&mut self) {
        self.changed_in = 0;
        self.children.iter_mut().flatten().for_each(|child| child.mark_clean());
    }
}

#[derive(Clone, Copy)]
struct Generations {
    /// Of the last durable checkpoint.
    durable: u64,
    /// Of the next snapshot.
    open: u64,
}

impl Generations {
    fn is_dirty(self, node: &Node) -> bool {
        node.changed_in > self.durable
    }

    /// Points `link` at the slot that the durable checkpoint does not need.
    fn relink(self, link: &mut Link, position: Position, section: &Section) -> SectionImage {
        link.slot ^= u32::from(link.generation <= self.durable);
        link.generation = self.open;
        link.checksum = checksum(section.as_bytes());
        SectionImage { offset: position.offset(link.slot), section: section.clone() }
    }
}

/// The order of a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    LowestFirst,
    HighestFirst,
}

/// The segments that a search finds.
#[derive(Clone, Copy)]
pub enum Kind {
    Used,
    Spare,
    Hole,
    Backed,
}

impl Kind {
    fn count(self, used: u32, spare: u32, span: u64) -> u64 {
        match self {
            Self::Used => used.into(),
            Self::Spare => spare.into(),
            Self::Backed => (used + spare).into(),
            Self::Hole => span - u64::from(used + spare),
        }
    }
}

pub struct Tree {
    file: SectionFile,
    top: Box<Node>,
    len: u32,
    generations: Generations,
    resident: usize,
    resident_limit: usize,
    /// Above the limit when the last eviction fell short, so that failing is not tried at every step.
    evict_at: usize,
    /// Sections of which one copy was found damaged. The next checkpoint rewrites them.
    pub damaged: BTreeSet<Position>,
    pub frozen: bool,
    pub scorer: Scorer,
}

impl Tree {
    /// The frozen tree of `len` segments that checkpoint `generation` recorded.
    pub fn new(file: SectionFile, top: Section, len: u32, generation: u64, scorer: Scorer) -> Self {
        Self {
            file,
            top: Node::new(top, Position::top(len).level),
            len,
            generations: Generations { durable: generation, open: generation + 1 },
            resident: 1,
            resident_limit: usize::MAX,
            evict_at: usize::MAX,
            damaged: BTreeSet::new(),
            frozen: true,
            scorer,
        }
    }

    pub fn set_memory_bytes(&mut self, bytes: u64) {
        self.resident_limit = (bytes / NODE_BYTES).max(6) as usize;
        self.evict_at = self.resident_limit;
    }

    pub fn resident_bytes(&self) -> u64 {
        self.resident as u64 * NODE_BYTES
    }

    /// Whether changing `count` entries now could pass the ceiling with no way to evict.
    pub fn could_overflow(&self, count: usize) -> bool {
        self.frozen && self.resident + count > self.resident_limit
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn top(&self) -> Position {
        Position::top(self.len)
    }

    /// Adds holes until there are `len` segments.
    pub fn extend(&mut self, len: u32) {
        for level in self.top().level..Position::top(len).level {
            let mut child =
                std::mem::replace(&mut self.top, Node::new(Section::empty(), level + 1));
            (child.changed_in, child.stale) = (self.generations.open, true);
            self.top.children[0] = Some(child);
            self.resident += 1;
        }
        self.len = self.len.max(len);
    }

    /// Brings every summary up to date, and returns that of the whole.
    pub fn summary(&mut self) -> Summary {
        let level = self.top().level;
        self.top.refresh_summaries(level, self.scorer);
        self.top.section.summarise(level, self.scorer)
    }

    pub fn section(&mut self, position: Position) -> Result<&Section> {
        Ok(&self.descend(position, false)?.section)
    }

    pub fn entry(&mut self, index: u32) -> Result<Entry> {
        let leaf = Position::leaf_of(index);
        Ok(self.section(leaf)?.entries()[(index - leaf.first) as usize])
    }

    pub fn entry_mut(&mut self, index: u32) -> Result<&mut Entry> {
        let leaf = Position::leaf_of(index);
        Ok(&mut self.descend(leaf, true)?.section.entries_mut()[(index - leaf.first) as usize])
    }

    /// Takes the first leaf's worth of segments of a `kind` from `range`, and narrows the range to
    /// what is left to search. Empty when there are no more.
    pub fn find(
        &mut self,
        kind: Kind,
        range: &mut Range<u32>,
        order: Order,
    ) -> Result<Vec<(u32, Entry)>> {
        let top = self.top();
        self.top.refresh_summaries(top.level, self.scorer);
        range.end = range.end.min(self.len);
        let found = self.find_under(top, kind, range, order)?;
        match (found.last(), order) {
            (None, _) => range.start = range.end,
            (Some(&(last, _)), Order::LowestFirst) => range.start = last + 1,
            (Some(&(last, _)), Order::HighestFirst) => range.end = last,
        }
        Ok(found)
    }

    fn find_under(
        &mut self,
        at: Position,
        kind: Kind,
        range: &Range<u32>,
        order: Order,
    ) -> Result<Vec<(u32, Entry)>> {
        if range.is_empty() {
            return Ok(Vec::new());
        }
        let section = self.section(at)?;
        if at.level == 0 {
            let entries = (at.first..).zip(section.entries().iter().copied());
            let found = entries.filter(|(index, entry)| {
                let (used, spare) = (entry.live_bytes > 0, entry.is_spare());
                range.contains(index) && kind.count(used.into(), spare.into(), 1) > 0
            });
            return Ok(in_order(found.collect(), order));
        }
        let first = at.child_towards(range.start.max(at.first));
        let last = at.child_towards(range.end - 1).min(LINKS_PER_BRANCH - 1);
        let promising = (first..=last).filter(|&number| {
            let Summary { used, spare, .. } = section.links()[number].summary;
            kind.count(used, spare, at.child(0).span()) > 0
        });
        for number in in_order(promising.collect(), order) {
            let found = self.find_under(at.child(number), kind, range, order)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    /// Has the sections with a damaged copy written again.
    pub fn repair(&mut self) -> Result<()> {
        for position in std::mem::take(&mut self.damaged) {
            self.descend(position, true)?;
        }
        Ok(())
    }

    /// Freezes the tree. Returns its top, and the sections that must be written for that to be whole.
    pub fn snapshot(&mut self) -> (Section, Vec<SectionImage>) {
        let images = self.seal();
        self.generations.open += 1;
        self.frozen = true;
        (self.top.section.clone(), images)
    }

    /// The generation that the next snapshot will have.
    pub fn open_generation(&self) -> u64 {
        self.generations.open
    }

    /// Both divisions of the root hold checkpoint `generation`, and nothing newer is being written.
    pub fn thaw(&mut self, generation: u64) {
        self.generations.durable = generation;
        self.frozen = false;
        self.evict_at = self.resident_limit;
    }

    fn seal(&mut self) -> Vec<SectionImage> {
        let (top, mut images) = (self.top(), Vec::new());
        self.top.refresh_summaries(top.level, self.scorer);
        self.top.seal(top, self.generations, &mut images);
        images
    }

    fn descend(&mut self, target: Position, to_change: bool) -> Result<&mut Node> {
        if self.resident >= self.evict_at {
            self.evict();
        }
        let mut at = self.top();
        let mut node = &mut *self.top;
        while at.level > target.level {
            let number = at.child_towards(target.first);
            at = at.child(number);
            let link = node.section.links()[number];
            node = match &mut node.children[number] {
                Some(child) => child,
                absent => {
                    let (section, damaged) = self.file.read(at, &link)?;
                    ensure!(
                        section.is_possible(at, self.len, self.scorer.segment_bytes)
                            && section.agrees_with(&link, at.level, self.scorer),
                        Corrupt,
                        "the table's section for the segments from {} holds impossible values",
                        at.first
                    );
                    if damaged {
                        self.damaged.insert(at);
                    }
                    self.resident += 1;
                    absent.insert(Node::new(section, at.level))
                }
            };
            node.used_since_sweep = true;
            if to_change {
                (node.changed_in, node.stale) = (self.generations.open, true);
            }
        }
        Ok(node)
    }

    /// Gets down to three quarters of the limit: with clean sections if they are enough, and otherwise
    /// by writing the changed ones early. If that write fails they stay, for a checkpoint to report.
    fn evict(&mut self) {
        let target = self.resident_limit * 3 / 4;
        self.sweep_down_to(target);
        if self.resident > target && !self.frozen {
            let images = self.seal();
            if self.file.write(&images).is_ok() {
                self.top.mark_clean();
                self.sweep_down_to(target);
            }
        }
        self.evict_at = self.resident_limit.max(self.resident + self.resident / 4);
    }

    fn sweep_down_to(&mut self, target: usize) {
        let mut wanted = self.resident.saturating_sub(target);
        self.resident -= wanted;
        // The first sweep may only clear the marks of use.
        for _ in 0..2 {
            if wanted > 0 {
                self.top.sweep(self.generations, &mut wanted);
            }
        }
        self.resident += wanted;
    }
}

fn in_order<T>(mut lowest_first: Vec<T>, order: Order) -> Vec<T> {
    if order == Order::HighestFirst {
        lowest_first.reverse();
    }
    lowest_first
}
