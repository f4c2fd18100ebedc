//! Small writes into large dirty objects, which a commit applies in place with no copy of the object.

use std::ops::Range;

use super::changes::{Changes, KEPT_BYTES};
use super::oid::Oid;

const MAX_PATCHES: usize = 64;
/// An object up to this size is as quick to copy.
const COPIED_BYTES: usize = 512;

struct Patch {
    oid: Oid,
    size: usize,
    offset: usize,
    source: Range<usize>,
}

/// A transaction's patches, in order. None is to an object among its whole changes.
#[derive(Default)]
pub struct Patches {
    list: Vec<Patch>,
    bytes: Vec<u8>,
}

impl Patches {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn first(&self) -> Option<Oid> {
        self.list.first().map(|patch| patch.oid)
    }

    /// The size of the object, if it is patched.
    #[inline]
    pub fn size_of(&self, oid: Oid) -> Option<usize> {
        self.list.iter().find(|patch| patch.oid == oid).map(|patch| patch.size)
    }

    /// Records a write into an object of `size` bytes. False if the object should be copied instead.
    pub fn try_add(&mut self, oid: Oid, size: usize, offset: usize, bytes: &[u8]) -> bool {
        let source = self.bytes.len()..self.bytes.len() + bytes.len();
        let suits =
            size > COPIED_BYTES && self.list.len() < MAX_PATCHES && source.end <= KEPT_BYTES;
        if suits {
            self.bytes.extend_from_slice(bytes);
            self.list.push(Patch { oid, size, offset, source });
        }
        suits
    }

    /// Applies one object's patches to a copy of it, and forgets them.
    pub fn move_into(&mut self, oid: Oid, object: &mut [u8]) {
        for patch in self.list.iter().filter(|patch| patch.oid == oid) {
            self.write(patch, object);
        }
        self.forget(oid);
    }

    #[inline]
    pub fn forget(&mut self, oid: Oid) {
        self.list.retain(|patch| patch.oid != oid);
    }

    #[inline]
    pub fn can_apply_to(&self, dirty: &Changes) -> bool {
        self.list.iter().all(|patch| dirty.get(patch.oid).is_some())
    }

    #[inline]
    pub fn apply_to(&self, dirty: &mut Changes) {
        for patch in &self.list {
            self.write(patch, dirty.get_mut(patch.oid).flatten().expect("the object is dirty"));
        }
    }

    fn write(&self, patch: &Patch, object: &mut [u8]) {
        let bytes = &self.bytes[patch.source.clone()];
        object[patch.offset..][..bytes.len()].copy_from_slice(bytes);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.list.clear();
        self.bytes.clear();
    }
}
