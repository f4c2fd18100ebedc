//! Frames: packets written together, starting on a fresh block, under one checksum.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::packet::Packet;
use crate::checksum::checksum_of_parts;
use crate::pool::Buffer;
use crate::store::entry::PACKET_HEADER_BYTES;
use crate::store::prefetch::prefetch_span;
use crate::sut::{Address, BLOCK_BYTES};

pub const FRAME_HEADER_BYTES: usize = size_of::<FrameHeader>();

/// In place of a segment that has not been chosen.
pub const NO_SEGMENT: u32 = u32::MAX;

/// How a frame is tied into the log. All zero in the frames of the index and the cleaner.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Links {
    /// Its distance from the start of the log, which never repeats for one address.
    pub position: u64,
    /// How far the log was durable when it was sealed.
    pub durable: u64,
    /// Drawn at open, so that a frame written again differs from the torn one it replaces.
    pub nonce: u64,
    /// The two segments that follow its own, so that one damaged frame hides no later one.
    pub next: [u32; 2],
    pub previous_checksum: u32,
    /// Non-zero if the log leaves the rest of the segment unused.
    pub ends_segment: u32,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct FrameHeader {
    checksum: u32,
    /// Header and packets, without the padding.
    len: u32,
    links: Links,
}

/// The store's identity, which every frame's checksum covers.
#[derive(Clone, Copy)]
pub struct Seed(pub [u8; 16]);

impl Seed {
    fn checksum(self, address: Address, frame: &[u8]) -> u32 {
        checksum_of_parts(&[&self.0, &address.0.to_le_bytes(), &frame[size_of::<u32>()..]])
    }
}

/// A frame in memory: filled, then sealed, then written.
pub struct Frame {
    pub address: Address,
    buffer: Buffer,
    len: usize,
    capacity: usize,
}

impl Frame {
    /// An empty frame that may grow to fill its buffer or its segment.
    pub fn new(buffer: Buffer, address: Address, segment_bytes: usize) -> Self {
        let capacity = buffer.len().min(segment_bytes - address.offset() as usize);
        Self { address, buffer, len: FRAME_HEADER_BYTES, capacity }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn room(&self) -> usize {
        self.capacity - self.len
    }

    /// Adds a packet that fits, and returns the address of its body.
    #[inline]
    pub fn push(&mut self, packet: Packet<'_>) -> Address {
        let start = self.len;
        self.len += packet.encoded_bytes();
        packet.encode(&mut self.buffer[start..self.len]);
        // The device has read these lines since they were last ours, so they come from memory.
        prefetch_span(self.buffer.as_ptr().addr() + self.len + 1024, packet.encoded_bytes());
        Address(self.address.0 + (start + PACKET_HEADER_BYTES) as u64)
    }

    /// Completes the frame, and returns its checksum.
    pub fn seal(&mut self, seed: Seed, links: Links) -> u32 {
        let padded = self.padded_bytes();
        self.buffer[self.len..padded].fill(0);
        let header = FrameHeader { checksum: 0, len: self.len as u32, links };
        self.buffer[..FRAME_HEADER_BYTES].copy_from_slice(header.as_bytes());
        let checksum = seed.checksum(self.address, &self.buffer[..self.len]);
        self.buffer[..size_of::<u32>()].copy_from_slice(&checksum.to_le_bytes());
        checksum
    }

    pub fn padded_bytes(&self) -> usize {
        self.len.next_multiple_of(BLOCK_BYTES)
    }

    /// What to write, and where.
    pub fn blocks(&self) -> (Address, &[u8]) {
        (self.address, &self.buffer[..self.padded_bytes()])
    }

    /// The `len` bytes at `address`, if they lie in this frame.
    pub fn piece(&self, address: Address, len: usize) -> Option<&[u8]> {
        let start = usize::try_from(address.0.checked_sub(self.address.0)?).ok()?;
        self.buffer[..self.len].get(start..start + len)
    }
}

/// What looks like a frame in a segment that was read back.
pub struct StoredFrame<'a> {
    pub address: Address,
    pub links: Links,
    pub checksum: u32,
    bytes: &'a [u8],
}

impl<'a> StoredFrame<'a> {
    /// The frame at `address` within `segment`, the bytes of that whole segment. Not yet verified.
    pub fn at(segment: &'a [u8], address: Address) -> Option<Self> {
        let rest = segment.get(address.offset() as usize..)?;
        let (FrameHeader { checksum, len, links }, _) = FrameHeader::read_from_prefix(rest).ok()?;
        let bytes = rest.get(..len as usize).filter(|bytes| bytes.len() >= FRAME_HEADER_BYTES)?;
        Some(Self { address, links, checksum, bytes })
    }

    pub fn is_sound(&self, seed: Seed) -> bool {
        seed.checksum(self.address, self.bytes) == self.checksum
    }

    pub fn padded_bytes(&self) -> usize {
        self.bytes.len().next_multiple_of(BLOCK_BYTES)
    }

    /// Each packet with the address of its body. The last is `None` if the rest is not packets.
    pub fn packets(&self) -> impl Iterator<Item = Option<(Address, Packet<'a>)>> + use<'a> {
        let (bytes, address) = (self.bytes, self.address);
        let mut start = FRAME_HEADER_BYTES;
        std::iter::from_fn(move || {
            let packet = Packet::decode(bytes.get(start..).filter(|rest| !rest.is_empty())?);
            // Each header says where the next is, so the processor cannot run ahead by itself.
            prefetch_span(bytes.as_ptr().addr() + start + 2048, 256);
            let body = Address(address.0 + (start + PACKET_HEADER_BYTES) as u64);
            start = packet.map_or(bytes.len(), |packet| start + packet.encoded_bytes());
            Some(packet.map(|packet| (body, packet)))
        })
    }
}
