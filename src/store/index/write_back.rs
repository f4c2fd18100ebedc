//! The index's side of a checkpoint: the pages of one moment, written while commits go on.
//!
//! A capture takes constant time. A commit that is about to change a captured leaf first takes
//! its image. Interior pages need no such care: their images leave out unwritten children.

use smallvec::SmallVec;

use super::{Image, Index, PageId};
use crate::store::entry::Entry;

impl Index {
    /// Hands all dirty pages to a checkpoint. The one before must have finished.
    pub fn capture(&mut self) {
        self.captured = std::mem::take(&mut self.dirty);
        self.captured_bytes = std::mem::take(&mut self.dirty_bytes);
        self.epoch += 1;
    }

    /// Takes the image of a page, if it is captured and that has not been done.
    pub(super) fn freeze(&mut self, id: PageId) {
        let Some(page) = self.pages.get_mut(&id) else { return };
        if page.dirty_epoch != 0 && page.dirty_epoch != self.epoch {
            page.dirty_epoch = 0;
            page.writing = true;
            let image = Image::take(id, page, self.limits.piece_bytes);
            self.bytes += image.bytes();
            self.frozen.insert(id, image);
        }
    }

    /// Up to `count` images, all of the lowest level that has any left. Each must be
    /// [`placed`](Self::placed) before more are asked for.
    pub fn next_images(&mut self, count: usize) -> Vec<(PageId, Image)> {
        let Some(level) = self.captured.iter_mut().find(|level| !level.is_empty()) else {
            return Vec::new();
        };
        let ids = level.split_off(level.len().saturating_sub(count));
        let take = |id| {
            self.freeze(id);
            let image = self.frozen.remove(&id).expect("a captured page has an image");
            self.bytes -= image.bytes();
            (id, image)
        };
        ids.into_iter().map(take).collect()
    }

    /// Records the chain that now holds a page, and returns the one that held it before.
    pub fn placed(
        &mut self,
        id: PageId,
        chain: SmallVec<[Entry; 2]>,
        image: &Image,
    ) -> SmallVec<[Entry; 2]> {
        let page = self.pages.get_mut(&id).expect("a page being written is resident");
        let link = match chain.last() {
            Some(top) => top.as_link(image.has_history, image.has_hot),
            None if page.dirty_epoch == 0 && page.is_empty() => Entry::ABSENT,
            None => Entry::UNWRITTEN,
        };
        let before = std::mem::replace(&mut page.chain, chain);
        self.set_link(id, link);
        if link.is_absent() {
            self.remove(id);
        } else {
            self.writing.push(id);
        }
        if let Some((parent_id, _)) = id.parent()
            && let Some(parent) = self.pages.get_mut(&parent_id)
            && parent.dirty_epoch == 0
        {
            parent.dirty_epoch = self.epoch - 1;
            self.captured[parent_id.level()].push(parent_id);
        }
        before
    }

    /// Every placed page can now be read back, and so evicted.
    pub fn placed_pages_written(&mut self) {
        for id in std::mem::take(&mut self.writing) {
            if let Some(page) = self.pages.get_mut(&id) {
                page.writing = false;
            }
        }
        self.captured_bytes = 0;
    }
}
