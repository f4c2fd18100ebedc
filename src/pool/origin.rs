//! What a page's record says. Its low three bits are a tag.
//!
//! | Tag | The page is | The other bits are |
//! |---|---|---|
//! | 0 | the start of an idle buffer, or of nothing | the stack below that buffer |
//! | 1 | the start of a buffer that is held | its origin |
//! | 2, 3 | part of a slab | the origin of all its buffers |
//! | 4 | either end of a free run | the run's index in the heap |
#![allow(unsafe_code)]

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use super::ladder::Class;
use super::region::Address;
use super::shard::{Bucket, Shard};
use super::stack::Links;

pub const TAG_BITS: u32 = 3;
pub const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
pub const FREE_RUN_TAG: u64 = 4;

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
        let word = address.record().load(Relaxed);
        let tagged = |links| Self::tagged(word, links);
        tagged(Links::Page).or(tagged(Links::Inline)).or(tagged(Links::Sector))
    }

    /// `word` is a record or a bucket's gate, where only [`Origin::word`] puts the tag of `links`.
    /// The fast paths ask for each kind in turn, so that each gets code of its own.
    #[inline(always)]
    pub fn tagged(word: u64, links: Links) -> Option<Self> {
        (word & TAG_MASK == links as u64).then_some(Self { word, links })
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
