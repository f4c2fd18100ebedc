//! The heap's free runs of pages: found by size and merged with their neighbours in constant time.
//!
//! A run is dirty (resident) or clean (with the system), and merges only with its like. Each is in
//! the bin of the largest class that it holds. Requests are classes, so any run in a bin fits.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::ladder::{Class, PAGE_BYTES};
use super::origin::{FREE_RUN_TAG, TAG_BITS};
use super::region::Address;

const BINS: usize = u64::BITS as usize;
/// The first nodes head the bins' circular lists: the clean bins, then the dirty ones.
const HEADS: usize = 2 * BINS;
const FIRST_BIN: usize = Class::holding(PAGE_BYTES).index();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Clean,
    Dirty,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub start: Address,
    pub bytes: usize,
    pub state: State,
    /// When any of it was last used, on the heap's clock.
    pub used_at: u64,
}

impl Run {
    /// What is left after the first `bytes`.
    #[inline(always)]
    pub fn after(self, bytes: usize) -> Option<Self> {
        let rest = || Self { start: self.start.plus(bytes), bytes: self.bytes - bytes, ..self };
        (bytes < self.bytes).then(rest)
    }

    #[inline(always)]
    fn bin(self) -> usize {
        (Class::within(self.bytes).index() - FIRST_BIN) % BINS
    }

    #[inline(always)]
    fn mark_ends(self, word: u64) {
        self.start.record().store(word, Relaxed);
        self.start.record_at((self.bytes - PAGE_BYTES) as isize).store(word, Relaxed);
    }
}

#[derive(Clone, Copy)]
struct Node {
    run: Option<Run>,
    previous: u32,
    next: u32,
}

/// Names a run until it is removed.
#[derive(Clone, Copy)]
pub struct RunId(u32);

pub struct Runs {
    nodes: Vec<Node>,
    /// The first unused node, which leads to the others; or zero.
    unused: u32,
    /// For each state, a bit for each bin that has a run.
    occupied: [u64; 2],
}

impl Default for Runs {
    fn default() -> Self {
        let head = |index| Node { run: None, previous: index, next: index };
        Self { nodes: (0..HEADS as u32).map(head).collect(), unused: 0, occupied: [0; 2] }
    }
}

impl Runs {
    #[inline(always)]
    pub fn get(&self, id: RunId) -> Run {
        self.nodes[id.0 as usize].run.expect("a run's node is in use")
    }

    /// The newest run in the smallest bin that holds `class`.
    #[inline(always)]
    pub fn fitting(&self, state: State, class: Class) -> Option<RunId> {
        let bins = self.occupied[state as usize] & u64::MAX << (class.index() - FIRST_BIN);
        (bins != 0).then(|| RunId(self.head(state, bins.trailing_zeros() as usize).next))
    }

    /// The run that starts where `run` ends.
    #[inline(always)]
    pub fn following(&self, run: Run) -> Option<RunId> {
        Self::marked(run.start.record_at(run.bytes as isize))
    }

    /// Runs of one state, from the largest bin down.
    pub fn largest_first(&self, state: State) -> impl Iterator<Item = RunId> {
        self.bins(state).flat_map(move |head| {
            let next = |&index: &u32| Some(self.nodes[index as usize].next);
            let indices = std::iter::successors(Some(head.next), next);
            indices.take_while(|&index| index as usize >= HEADS).map(RunId)
        })
    }

    /// About the least recently used dirty run.
    pub fn stalest(&self) -> Option<RunId> {
        let oldest_of_each = self.bins(State::Dirty).map(|head| RunId(head.previous));
        oldest_of_each.min_by_key(|&id| self.get(id).used_at)
    }

    /// Adds a run, merged with any like neighbour.
    #[inline(always)]
    pub fn merge(&mut self, mut run: Run) {
        run.start.record().store(0, Relaxed);
        if let Some(right) = self.remove_if(self.following(run), run.state) {
            run.bytes += right.bytes;
        }
        let preceding = Self::marked(run.start.record_at(-(PAGE_BYTES as isize)));
        if let Some(left) = self.remove_if(preceding, run.state) {
            (run.start, run.bytes) = (left.start, left.bytes + run.bytes);
        }
        self.insert(run);
    }

    /// Adds a run that has no like neighbour.
    #[inline(always)]
    pub fn insert(&mut self, run: Run) {
        let bin = run.bin();
        let previous = (run.state as usize * BINS + bin) as u32;
        let next = self.nodes[previous as usize].next;
        let node = Node { run: Some(run), previous, next };
        let mut index = self.unused;
        if index == 0 {
            index = self.nodes.len() as u32;
            self.nodes.push(node);
        } else {
            self.unused = std::mem::replace(&mut self.nodes[index as usize], node).next;
        }
        self.nodes[previous as usize].next = index;
        self.nodes[next as usize].previous = index;
        self.occupied[run.state as usize] |= 1 << bin;
        run.mark_ends(u64::from(index) << TAG_BITS | FREE_RUN_TAG);
    }

    #[inline(always)]
    pub fn remove(&mut self, id: RunId) -> Run {
        let run = self.get(id);
        let Node { previous, next, .. } = self.nodes[id.0 as usize];
        self.nodes[previous as usize].next = next;
        self.nodes[next as usize].previous = previous;
        // Its neighbours in the list are one node only when that is the bin's head.
        self.occupied[run.state as usize] &=
            !(u64::from(previous == next) << (next as usize % BINS));
        self.nodes[id.0 as usize].next = std::mem::replace(&mut self.unused, id.0);
        run.mark_ends(0);
        run
    }

    /// Gives back the nodes that merges have left unused.
    pub fn shrink(&mut self) {
        let ids =
            [State::Clean, State::Dirty].into_iter().flat_map(|state| self.largest_first(state));
        let runs: Vec<Run> = ids.map(|id| self.get(id)).collect();
        *self = Self::default();
        runs.into_iter().rev().for_each(|run| self.insert(run));
    }

    #[inline(always)]
    fn remove_if(&mut self, id: Option<RunId>, state: State) -> Option<Run> {
        id.filter(|&id| self.get(id).state == state).map(|id| self.remove(id))
    }

    /// A neighbouring buffer's holder may be changing the record, but never to or from this tag.
    #[inline(always)]
    fn marked(record: &AtomicU64) -> Option<RunId> {
        let word = record.load(Relaxed);
        (word & FREE_RUN_TAG != 0).then_some(RunId((word >> TAG_BITS) as u32))
    }

    #[inline(always)]
    fn head(&self, state: State, bin: usize) -> &Node {
        &self.nodes[state as usize * BINS + bin]
    }

    fn bins(&self, state: State) -> impl Iterator<Item = &Node> {
        let occupied = self.occupied[state as usize];
        let bins = (0..BINS).rev().filter(move |bin| occupied >> bin & 1 == 1);
        bins.map(move |bin| self.head(state, bin))
    }
}
