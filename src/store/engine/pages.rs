//! Loading index pages, with the lock released, until an operation has all that it needs.

use super::pieces::BATCH_PIECES;
use super::{Engine, Locked};
use crate::Result;
use crate::store::entry::Entry;
use crate::store::index::{Assembly, Missing, Page, PageId, Resident};
use crate::store::key::Key;
use crate::store::state::State;

/// More rounds than the index has levels mean that others evict our pages as fast as we load them.
const STARVED_ROUNDS: usize = 12;

impl Engine {
    /// Runs `attempt` under the lock until it misses no page, and returns with the lock still held.
    #[inline]
    pub(super) fn until_resident<T>(
        &self,
        mut attempt: impl FnMut(&mut State, &mut Vec<Missing>) -> T,
    ) -> Result<(Locked<'_>, T)> {
        let mut missing = Vec::new();
        let mut state = self.lock();
        let mut round = 0;
        let result = loop {
            if let Err(error) = state.check_readable() {
                break Err(error);
            }
            let answer = attempt(&mut state, &mut missing);
            if missing.is_empty() {
                break Ok(answer);
            }
            round += 1;
            if round == 1 {
                self.fit_memory(&mut state);
            }
            state.starved_loaders += usize::from(round == STARVED_ROUNDS);
            drop(state);
            let loaded = self.load_pages(&mut missing);
            state = self.lock();
            if let Err(error) = loaded {
                break Err(error);
            }
        };
        state.starved_loaders -= usize::from(round >= STARVED_ROUNDS);
        result.map(|answer| (state, answer))
    }

    /// Takes the lock at a moment when none of these pages is missing.
    pub(super) fn lock_with(
        &self,
        ids: impl Iterator<Item = PageId> + Clone,
    ) -> Result<Locked<'_>> {
        let (state, ()) = self.until_resident(|state, missing| {
            missing.extend(ids.clone().filter_map(|id| state.index.page(id).err()));
        })?;
        Ok(state)
    }

    /// Answers a question about the state, loading pages as it finds them missing.
    pub fn ask<T>(&self, mut question: impl FnMut(&mut State) -> Resident<T>) -> Result<T> {
        let (_, answer) = self
            .until_resident(|state, missing| question(state).map_err(|page| missing.push(page)))?;
        Ok(answer.unwrap_or_else(|()| unreachable!("no page was missing")))
    }

    /// The leaves from `first` to `last` whose links are `wanted` at every level.
    pub fn leaves_between(
        &self,
        first: Key,
        last: Key,
        wanted: fn(Entry) -> bool,
    ) -> Result<Vec<PageId>> {
        let mut leaves = Vec::new();
        let mut next = Some(first);
        while let Some(from) = next {
            let leaf = self.ask(|state| state.index.next_leaf(from, last, wanted))?;
            leaves.extend(leaf);
            next = leaf.and_then(PageId::key_after);
        }
        Ok(leaves)
    }

    /// Loads the first `leaves` of each range in a few batches, as far as there is room for them.
    /// A failure is left for whoever needs the page to meet.
    pub fn load_ahead(&self, ranges: &[(Key, Key)], leaves: usize) {
        // A leaf may bring three pages above it that no other shares.
        let room = (self.limits.batch_leaves / 2).min(BATCH_PIECES);
        let leaves = leaves.min(room);
        drop(self.until_resident(|state, missing| {
            for &(from, last) in ranges.iter().take(room / leaves.max(1)) {
                state.index.missing_ahead(from, last, leaves, missing);
            }
        }));
    }

    #[cold]
    fn load_pages(&self, missing: &mut Vec<Missing>) -> Result<()> {
        missing.sort_unstable_by_key(|page| page.id);
        missing.dedup();
        for wanted in std::mem::take(missing).chunks(BATCH_PIECES) {
            let pages = self.read_pages(wanted)?;
            let mut state = self.lock();
            state.counters.page_reads += wanted.len() as u64;
            for (&wanted, page) in wanted.iter().zip(pages) {
                if state.index.still_missing(wanted) {
                    let page = page.or_else(|piece| self.forgive_page(wanted.id, piece))?;
                    state.index.admit(wanted.id, page);
                }
            }
            self.fit_cache(&mut state);
        }
        Ok(())
    }

    /// Each page as it is on disk, or the piece of it that is not sound.
    pub(super) fn read_pages(&self, wanted: &[Missing]) -> Result<Vec<Result<Page, Entry>>> {
        let mut pages: Vec<Result<Assembly, Entry>> =
            wanted.iter().map(|page| Ok(Assembly::new(page.id, page.entry))).collect();
        let next_piece = |page: &Result<Assembly, Entry>| page.as_ref().ok()?.wanted();
        while pages.iter().any(|page| next_piece(page).is_some()) {
            let pieces = self.read_pieces(pages.iter().filter_map(next_piece))?;
            let unfinished = pages.iter_mut().filter_map(|page| Some((next_piece(page)?, page)));
            for (position, (entry, page)) in unfinished.enumerate() {
                let bytes = pieces.verified(position);
                if bytes.and_then(|bytes| page.as_mut().ok()?.add(bytes)).is_none() {
                    *page = Err(entry);
                }
            }
        }
        let finish = |page: Assembly| page.finish().ok_or(page.top);
        Ok(pages.into_iter().map(|page| page.and_then(finish)).collect())
    }
}
