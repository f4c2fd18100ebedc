//! What the index holds for one key, in memory and on disk alike.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::key::Key;
use crate::drives::Tier;
use crate::sut::Address;

/// The bytes that precede each piece in a segment.
pub const PACKET_HEADER_BYTES: usize = 12;

const KIND_SHIFT: u32 = 24;
const PIECE: u32 = 1;
const RECORD: u32 = 2;
const LARGE: u32 = 3;
const UNWRITTEN: u32 = 4;
const HISTORY_BELOW: u32 = 1 << 31;
const NOTHING_HOT_BELOW: u32 = 1 << 30;
const BELOW: u32 = HISTORY_BELOW | NOTHING_HOT_BELOW;

/// The place and checksum of a piece, or a small value that needs no piece.
///
/// The checksum lives here and not beside the bytes, so a stale or misplaced block cannot pass.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Entry {
    pub value: u64,
    shape: u32,
    pub check: u32,
}

impl Entry {
    pub const ABSENT: Self = Self { value: 0, shape: 0, check: 0 };

    /// In an interior page: a child that exists only in memory so far.
    pub const UNWRITTEN: Self = Self { value: 0, shape: UNWRITTEN << KIND_SHIFT, check: 0 };

    pub const fn piece(address: Address, len: usize, checksum: u32) -> Self {
        Self { value: address.0, shape: PIECE << KIND_SHIFT | len as u32, check: checksum }
    }

    /// Twelve bytes of the store's own, kept in the index.
    pub const fn record(value: u64, tag: u32) -> Self {
        Self { value, shape: RECORD << KIND_SHIFT, check: tag }
    }

    /// An object of `len` bytes in consecutive chunks from `first`.
    pub const fn large(first: Key, len: usize) -> Self {
        Self { value: first.0, shape: LARGE << KIND_SHIFT, check: len as u32 }
    }

    const fn kind(self) -> u32 {
        (self.shape & !BELOW) >> KIND_SHIFT
    }

    pub const fn is_absent(self) -> bool {
        self.shape == 0
    }

    pub const fn is_piece(self) -> bool {
        self.kind() == PIECE
    }

    #[inline]
    pub fn is_piece_in(self, tier: Tier) -> bool {
        self.is_piece() && self.address().segment().tier() == tier
    }

    pub const fn is_record(self) -> bool {
        self.kind() == RECORD
    }

    pub const fn is_large(self) -> bool {
        self.kind() == LARGE
    }

    pub const fn address(self) -> Address {
        Address(self.value)
    }

    pub const fn at(self, address: Address) -> Self {
        Self { value: address.0, ..self }
    }

    /// The length of the piece or of the large object.
    pub const fn len(self) -> usize {
        if self.is_large() { self.check as usize } else { self.shape as usize % (1 << KIND_SHIFT) }
    }

    /// What it adds to its segment's utilisation.
    pub const fn stored_bytes(self) -> u64 {
        if self.is_piece() { (PACKET_HEADER_BYTES + self.len()) as u64 } else { 0 }
    }

    /// The keys of a large object's chunks. Nothing for any other entry.
    pub fn chunks(self, chunk_bytes: usize) -> impl Iterator<Item = Key> {
        let count = if self.is_large() { self.len().div_ceil(chunk_bytes) } else { 0 };
        (0..count as u64).map(move |index| Key(self.value.wrapping_add(index)))
    }

    /// In an interior page: whether some leaf under this child was written with history.
    pub const fn has_history_below(self) -> bool {
        self.shape & HISTORY_BELOW != 0
    }

    /// In an interior page: whether some leaf under this child was written with a hot piece.
    pub const fn has_hot_below(self) -> bool {
        self.shape & NOTHING_HOT_BELOW == 0
    }

    /// The link to a page whose last piece this is.
    pub const fn as_link(self, has_history: bool, has_hot: bool) -> Self {
        let history = if has_history { HISTORY_BELOW } else { 0 };
        Self { shape: self.shape | history | if has_hot { 0 } else { NOTHING_HOT_BELOW }, ..self }
    }

    /// The piece that a link points at.
    pub const fn linked_piece(self) -> Self {
        Self { shape: self.shape & !BELOW, ..self }
    }
}
