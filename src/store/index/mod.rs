//! The radix index from keys to entries: which pages are resident, and which are dirty.
//!
//! It does no I/O. A lookup that needs a page from disk says which, and the caller loads it.
//!
//! 1. A resident page's parent is resident, so one lookup in a flat map finds a leaf.
//! 2. Only a checkpoint cleans a page, and only clean pages are evicted.
//! 3. What an interior page holds on disk changes only in a checkpoint.
//! 4. No leaf in a gap has a current entry. The edit that gives it one takes it out.

mod gaps;
mod hints;
mod image;
mod page;
mod slots;
mod walk;
mod write_back;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

pub use hints::LeafHints;
pub use image::{Assembly, Image};
use page::LEVELS;
pub use page::{Page, PageId, Past, Version};
pub use slots::Bitmap;

use super::entry::Entry;
use super::key::Key;
use super::limits::{LEAF_BYTES, Limits};

/// A page that must be loaded, and where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Missing {
    pub id: PageId,
    pub entry: Entry,
}

/// The answer to a lookup, or the page that it is waiting for.
pub type Resident<T> = Result<T, Missing>;

pub struct Index {
    pages: FxHashMap<PageId, Box<Page>>,
    pub hints: LeafHints,
    root: Entry,
    clock: VecDeque<PageId>,
    /// Each capture starts a new one.
    epoch: u64,
    dirty: [Vec<PageId>; LEVELS],
    /// What the checkpoint in progress has still to write.
    captured: [Vec<PageId>; LEVELS],
    /// Images of captured pages that were taken early, because a commit was about to change them.
    frozen: FxHashMap<PageId, Image>,
    /// Pages whose images have a place on disk, but may not have reached it.
    writing: Vec<PageId>,
    /// Of the pages, their images and the hints.
    bytes: usize,
    interior_bytes: usize,
    dirty_bytes: usize,
    captured_bytes: usize,
    gaps: gaps::Gaps,
    limits: Limits,
}

impl Index {
    pub fn new(root: Entry, limits: Limits) -> Self {
        let hints = LeafHints::new(limits.index_bytes);
        Self {
            pages: FxHashMap::default(),
            bytes: hints.memory_bytes(),
            hints,
            root,
            clock: VecDeque::new(),
            epoch: 1,
            dirty: Default::default(),
            captured: Default::default(),
            frozen: FxHashMap::default(),
            writing: Vec::new(),
            interior_bytes: 0,
            dirty_bytes: 0,
            captured_bytes: 0,
            gaps: Default::default(),
            limits,
        }
    }

    /// Where the last checkpoint put the root page.
    pub fn root(&self) -> Entry {
        self.root
    }

    pub fn memory_bytes(&self) -> usize {
        self.bytes
    }

    /// The memory of pages changed since the last capture.
    pub fn dirty_bytes(&self) -> usize {
        self.dirty_bytes
    }

    pub fn has_dirty_pages(&self) -> bool {
        self.dirty.iter().any(|level| !level.is_empty())
    }

    pub fn dirty_leaves(&self) -> usize {
        self.dirty[0].len()
    }

    /// The most that checkpoints may write, if `leaves` more of `bytes` in all become dirty.
    pub fn worst_checkpoint_bytes(&self, leaves: usize, bytes: usize) -> usize {
        let leaves = leaves + self.dirty[0].len() + self.captured[0].len();
        let above = self.interior_bytes.min(leaves * (LEVELS - 1) * LEAF_BYTES);
        self.captured_bytes + self.dirty_bytes + bytes + above
    }

    /// The page, or `None` if there is nothing under it.
    #[inline]
    pub fn page(&mut self, id: PageId) -> Resident<Option<&Page>> {
        if !self.pages.contains_key(&id) {
            return self.find_missing(id).map_or(Ok(None), Err);
        }
        Ok(self.pages.get_mut(&id).map(|page| {
            page.referenced = true;
            &**page
        }))
    }

    /// What the snapshot at `sequence` sees at `key`.
    pub fn version(&mut self, key: Key, sequence: u64) -> Resident<Version> {
        let leaf = self.page(PageId::leaf_of(key))?;
        Ok(leaf.map_or(Version::ABSENT, |leaf| leaf.version(key.0 as u8, sequence)))
    }

    /// How much more a checkpoint would have to write if a leaf were changed.
    pub fn cost_of_dirtying(&mut self, id: PageId) -> Resident<usize> {
        let epoch = self.epoch;
        let clean = self.page(id)?.filter(|page| page.dirty_epoch != epoch);
        Ok(clean.map_or(0, Page::memory_bytes))
    }

    /// The highest page on the way to `id`, itself not resident, that is only on disk.
    fn find_missing(&self, mut id: PageId) -> Option<Missing> {
        loop {
            match self.link_to(id) {
                Some(entry) => return entry.is_piece().then_some(Missing { id, entry }),
                None => id = id.parent()?.0,
            }
        }
    }

    /// What points at a page. `None` if its parent is not resident.
    fn link_to(&self, id: PageId) -> Option<Entry> {
        match id.parent() {
            Some((parent, slot)) => Some(self.pages.get(&parent)?.current(slot)),
            None => Some(self.root),
        }
    }

    /// Whether a page is still needed from the place that `missing` named.
    pub fn still_missing(&self, missing: Missing) -> bool {
        !self.pages.contains_key(&missing.id) && self.link_to(missing.id) == Some(missing.entry)
    }

    /// Makes a page resident. It must be [`still_missing`](Self::still_missing), or new.
    pub fn admit(&mut self, id: PageId, mut page: Page) {
        if let Some(parent) = id.parent().and_then(|(parent, _)| self.pages.get_mut(&parent)) {
            parent.resident_children += 1;
        }
        page.referenced = true;
        self.account(id, 0, page.memory_bytes());
        let page = Box::new(page);
        self.hints.note(id, &page);
        self.pages.insert(id, page);
        self.clock.push_back(id);
        if self.clock.len() > 2 * self.pages.len() + 64 {
            self.clock = self.pages.keys().copied().collect();
        }
    }

    fn account(&mut self, id: PageId, before: usize, after: usize) {
        self.bytes = self.bytes + after - before;
        if id.level() > 0 {
            self.interior_bytes = self.interior_bytes + after - before;
        }
    }

    fn create(&mut self, id: PageId) {
        assert!(self.find_missing(id).is_none(), "index page {id:?} was changed unloaded");
        if let Some((parent, _)) = id.parent().filter(|(id, _)| !self.pages.contains_key(id)) {
            self.create(parent);
        }
        self.set_link(id, Entry::UNWRITTEN);
        self.admit(id, Page::default());
    }

    /// Points a page's parent, which is resident, at it.
    fn set_link(&mut self, id: PageId, entry: Entry) {
        let Some((parent_id, slot)) = id.parent() else { return self.root = entry };
        let parent = self.pages.get_mut(&parent_id).expect("a resident page's parent is resident");
        let before = parent.memory_bytes();
        parent.replace(slot, entry);
        let after = parent.memory_bytes();
        self.account(parent_id, before, after);
    }

    /// Changes a page, which a lookup under the same lock did not find missing.
    #[inline]
    pub fn edit<T>(&mut self, id: PageId, change: impl FnOnce(&mut Page) -> T) -> T {
        let page = match self.pages.get_mut(&id) {
            Some(page) if page.dirty_epoch == self.epoch => page,
            _ => self.make_dirty(id),
        };
        let (before, was_vacant) = (page.memory_bytes(), page.is_vacant());
        let result = change(page);
        let after = page.memory_bytes();
        if was_vacant && !page.is_vacant() {
            self.gaps.fill(id);
        }
        if after != before {
            self.hints.note(id, &self.pages[&id]);
            self.account(id, before, after);
            self.dirty_bytes = self.dirty_bytes + after - before;
        }
        result
    }

    #[cold]
    fn make_dirty(&mut self, id: PageId) -> &mut Page {
        if !self.pages.contains_key(&id) {
            self.create(id);
        }
        self.freeze(id);
        let page = self.pages.get_mut(&id).expect("the page was just made resident");
        page.dirty_epoch = self.epoch;
        self.hints.note(id, page);
        self.dirty[id.level()].push(id);
        self.dirty_bytes += page.memory_bytes();
        page
    }

    fn remove(&mut self, id: PageId) {
        let bytes = self.pages.remove(&id).map_or(0, |page| page.memory_bytes());
        self.account(id, bytes, 0);
        if let Some(parent) = id.parent().and_then(|(parent, _)| self.pages.get_mut(&parent)) {
            parent.resident_children -= 1;
        }
    }

    /// Evicts clean pages down to the index's share of memory.
    ///
    /// Some are always kept, so that the pages loaded for a commit are still there when it runs.
    pub fn evict(&mut self) {
        const PATIENCE: usize = 1024;
        let unevictable = self.dirty_bytes + self.captured_bytes;
        let target = self.limits.index_bytes.max(unevictable + self.limits.index_bytes / 4);
        let mut passed = 0;
        while self.bytes > target && passed < PATIENCE {
            let Some(id) = self.clock.pop_front() else { return };
            let Some(page) = self.pages.get_mut(&id) else { continue };
            if std::mem::take(&mut page.referenced) {
                self.clock.push_back(id);
            } else if page.is_clean() && page.resident_children == 0 {
                self.remove(id);
                passed = 0;
            } else {
                self.clock.push_back(id);
                passed += 1;
            }
        }
    }
}
