//! What a page's record says. Its low four bits are a tag, of which at most one is set.
//!
//! | Tag | The page is | The other bits are |
//! |---|---|---|
//! | 0 | the start of an idle buffer, or of nothing | the stack below that buffer |
//! | 1 | the start of a buffer that is held | its origin |
//! | 2, 4 | part of a slab | the origin of all its buffers |
//! | 8 | either end of a free run | the run's index in the heap |
#![allow(unsafe_code)]

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use super::ladder::Class;
use super::region::Address;
use super::shard::{Bucket, Shard};
use super::stack::Links;

pub const TAG_BITS: u32 = 4;
pub const FREE_RUN_TAG: u64 = 8;

/// Where a buffer goes back to: the address of a bucket, tagged with how its buffers are linked.
/// A shard's buckets lie within its alignment, so the one word gives the shard and the class too.
#[derive(Clone, Copy)]
pub struct Origin {
    word: u64,
    links: Links,
}

impl Origin {
    #[inline(always)]
    pub fn new(shard: &'static Shard, class: Class, links: Links) -> Self {
        let bucket = ptr::from_ref(shard).expose_provenance() + class.index() * size_of::<Bucket>();
        Self { word: bucket as u64 + links as u64, links }
    }

    /// The origin of what lies at `address`. Only for a slab does that leave open whether it is held.
    #[inline(always)]
    pub fn of(address: Address) -> Option<Self> {
        Self::dispatch(address.record().load(Relaxed), |origin| origin)
    }

    /// Passes on the origin in a record or a bucket's gate, where only [`Origin::word`] puts these
    /// tags. `then` is compiled once for each kind of link, with whole pages on the straightest path.
    #[inline(always)]
    pub fn dispatch<T>(word: u64, then: impl FnOnce(Self) -> T) -> Option<T> {
        let is = |links| word & links as u64 != 0;
        if is(Links::Page) {
            return Some(then(Self { word, links: Links::Page }));
        }
        less_likely();
        if is(Links::Inline) {
            return Some(then(Self { word, links: Links::Inline }));
        }
        less_likely();
        if is(Links::Sector) { Some(then(Self { word, links: Links::Sector })) } else { None }
    }

    #[inline(always)]
    pub fn word(self) -> u64 {
        self.word
    }

    #[inline(always)]
    pub fn links(self) -> Links {
        self.links
    }

    #[inline(always)]
    pub fn class(self) -> Class {
        Class::at(self.word as usize % align_of::<Shard>() / size_of::<Bucket>())
    }

    #[inline(always)]
    pub fn shard(self) -> &'static Shard {
        let address = self.word as usize & !(align_of::<Shard>() - 1);
        // SAFETY: the word came from `new`, with a shard that is never freed.
        unsafe { &*ptr::with_exposed_provenance(address) }
    }

    #[inline(always)]
    pub fn bucket(self) -> &'static Bucket {
        // SAFETY: as in `shard`, whose first field is a bucket for every class.
        unsafe { &*ptr::with_exposed_provenance((self.word - self.links as u64) as usize) }
    }
}

/// Has the compiler lay the caller's branch out of line.
#[cold]
#[inline(always)]
pub fn less_likely() {}
