//! Packets: one change to one key, as it lies in a transaction's batch and in a segment.

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::checksum::checksum;
use crate::drives::Tier;
use crate::store::entry::{Entry, PACKET_HEADER_BYTES};
use crate::store::key::Key;
use crate::sut::Address;

/// The body of a packet for a record or for a large object.
#[derive(Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Inline {
    value: U64,
    check: U32,
}

impl Inline {
    pub fn of(entry: Entry) -> Self {
        Self { value: entry.value.into(), check: entry.check.into() }
    }
}

pub const INLINE_BYTES: usize = size_of::<Inline>();

const KIND_SHIFT: u32 = 24;
const OPENS_GROUP: u32 = 1 << 30;
const CLOSES_GROUP: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Piece = 1,
    Record = 2,
    Large = 3,
    Delete = 4,
    /// A piece of an index page, whose id stands in place of the key.
    Page = 5,
    /// A piece that was written through to the cold tier. The body is its entry.
    Placed = 6,
}

impl Kind {
    pub fn of(entry: Entry) -> Self {
        match entry {
            _ if entry.is_piece_in(Tier::Cold) => Self::Placed,
            _ if entry.is_piece() => Self::Piece,
            _ if entry.is_record() => Self::Record,
            _ if entry.is_large() => Self::Large,
            _ => Self::Delete,
        }
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    key: U64,
    shape: U32,
}

static_assertions::const_assert_eq!(size_of::<Header>(), PACKET_HEADER_BYTES);

/// A group of packets is replayed whole or not at all.
#[derive(Clone, Copy)]
pub struct Packet<'a> {
    pub key: Key,
    pub kind: Kind,
    pub opens_group: bool,
    pub closes_group: bool,
    pub body: &'a [u8],
}

impl<'a> Packet<'a> {
    pub fn new(key: Key, kind: Kind, body: &'a [u8]) -> Self {
        Self { key, kind, opens_group: false, closes_group: false, body }
    }

    pub fn encoded_bytes(&self) -> usize {
        PACKET_HEADER_BYTES + self.body.len()
    }

    #[inline]
    pub fn encode(&self, into: &mut [u8]) {
        let shape = (self.kind as u32) << KIND_SHIFT
            | self.body.len() as u32
            | if self.opens_group { OPENS_GROUP } else { 0 }
            | if self.closes_group { CLOSES_GROUP } else { 0 };
        let (header, body) = into.split_at_mut(PACKET_HEADER_BYTES);
        header.copy_from_slice(Header { key: self.key.0.into(), shape: shape.into() }.as_bytes());
        body.copy_from_slice(self.body);
    }

    /// The packet at the start of `bytes`, if one is there.
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = Header::ref_from_prefix(bytes).ok()?;
        let shape = header.shape.get();
        let body = rest.get(..shape as usize % (1 << KIND_SHIFT))?;
        let kind = match ((shape & !(OPENS_GROUP | CLOSES_GROUP)) >> KIND_SHIFT, body.len()) {
            (1, _) => Kind::Piece,
            (2, INLINE_BYTES) => Kind::Record,
            (3, INLINE_BYTES) => Kind::Large,
            (4, 0) => Kind::Delete,
            (5, _) => Kind::Page,
            (6, _) if Entry::read_from_bytes(body).ok()?.is_piece_in(Tier::Cold) => Kind::Placed,
            _ => return None,
        };
        let (opens_group, closes_group) = (shape & OPENS_GROUP != 0, shape & CLOSES_GROUP != 0);
        Some(Self { key: Key(header.key.get()), kind, opens_group, closes_group, body })
    }

    /// What the index holds for this packet, when its body is at `address`.
    pub fn entry(&self, address: Address) -> Entry {
        let Inline { value, check } = Inline::read_from_bytes(self.body).unwrap_or_default();
        match self.kind {
            Kind::Piece | Kind::Page => Entry::piece(address, self.body.len(), checksum(self.body)),
            Kind::Record => Entry::record(value.get(), check.get()),
            Kind::Large => Entry::large(Key(value.get()), check.get() as usize),
            Kind::Delete => Entry::ABSENT,
            Kind::Placed => Entry::read_from_bytes(self.body).unwrap_or_default(),
        }
    }
}
