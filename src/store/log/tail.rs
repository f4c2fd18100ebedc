//! The end of the log: frames in memory, and the segments that they will go to. It does no I/O.

use std::collections::VecDeque;
use std::sync::Arc;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::frame::{FRAME_HEADER_BYTES, Frame, Links, NO_SEGMENT, Seed};
use super::packet::Packet;
use crate::Result;
use crate::pool::{Buffer, Pool};
use crate::store::entry::Entry;
use crate::store::limits::Limits;
use crate::sut::{Address, BLOCK_BYTES, SegmentId};

/// Where the next frame goes, and all that is needed to know it when it is read back.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Cursor {
    pub position: u64,
    pub segment: u32,
    pub next: [u32; 2],
    pub previous_checksum: u32,
}

impl Cursor {
    /// The start of a new log. Position zero is left out, since frames outside the log have it.
    pub fn first(segments: [SegmentId; 3], segment_bytes: usize) -> Self {
        let [segment, next @ ..] = segments.map(|segment| segment.0);
        Self { position: segment_bytes as u64, segment, next, previous_checksum: 0 }
    }

    pub fn address(&self, segment_bytes: usize) -> Address {
        Address::new(SegmentId(self.segment), (self.position % segment_bytes as u64) as u32)
    }

    pub fn ahead(&self) -> impl Iterator<Item = SegmentId> + use<> {
        self.next.into_iter().take_while(|&segment| segment != NO_SEGMENT).map(SegmentId)
    }

    /// Moves past a frame. True if that leaves the segment.
    pub fn pass(
        &mut self,
        links: Links,
        checksum: u32,
        bytes: usize,
        segment_bytes: usize,
    ) -> bool {
        self.previous_checksum = checksum;
        self.next = links.next;
        self.position += bytes as u64;
        let leaves = links.ends_segment != 0 || self.position.is_multiple_of(segment_bytes as u64);
        if leaves {
            self.position = self.position.next_multiple_of(segment_bytes as u64);
            (self.segment, self.next) = (links.next[0], [links.next[1], NO_SEGMENT]);
        }
        leaves
    }
}

/// A place in the log, and the last commit before it.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub position: u64,
    pub sequence: u64,
}

/// What appending a group will take.
#[derive(Clone, Copy)]
pub struct Footprint {
    frames: usize,
    segments: usize,
}

pub struct Tail {
    /// Where the open frame starts.
    cursor: Cursor,
    open: Option<Frame>,
    /// Sealed and not yet written, oldest first.
    sealed: VecDeque<Arc<Frame>>,
    /// Segments claimed for it. Each frame names the first two.
    ahead: VecDeque<SegmentId>,
    /// Segments that it has left since the last checkpoint's capture.
    behind: Vec<SegmentId>,
    buffers: Vec<Buffer>,
    pub durable: Mark,
    seed: Seed,
    nonce: u64,
    limits: Limits,
}

impl Tail {
    /// Continues a log that is durable up to `cursor`.
    pub fn new(
        cursor: Cursor,
        behind: Vec<SegmentId>,
        seed: Seed,
        nonce: u64,
        limits: Limits,
    ) -> Self {
        Self {
            cursor,
            open: None,
            sealed: VecDeque::new(),
            ahead: cursor.ahead().collect(),
            behind,
            buffers: Vec::new(),
            durable: Mark { position: cursor.position, sequence: 0 },
            seed,
            nonce,
            limits,
        }
    }

    /// The position after everything appended.
    pub fn end(&self) -> u64 {
        self.cursor.position + self.open.as_ref().map_or(0, |frame| frame.len() as u64)
    }

    /// The memory that sealed frames hold.
    pub fn unwritten_bytes(&self) -> usize {
        self.sealed.len() * self.limits.frame_bytes
    }

    pub fn segments_held(&self) -> usize {
        1 + self.ahead.len()
    }

    /// How many frames a group of packets with these sizes would open, and how many segments it
    /// would leave. It takes the same steps as `append`.
    pub fn footprint(&self, total_bytes: usize, packets: impl Iterator<Item = usize>) -> Footprint {
        let Limits { segment_bytes, frame_bytes, .. } = self.limits;
        let mut footprint = Footprint { frames: 0, segments: 0 };
        let mut room = self.open.as_ref().map(Frame::room);
        if room.is_some_and(|room| room >= total_bytes) {
            return footprint;
        }
        let mut offset = (self.end() - self.cursor.position) as usize
            + self.cursor.address(segment_bytes).offset() as usize;
        for bytes in packets {
            while room.is_none_or(|room| room < bytes) {
                offset = offset.next_multiple_of(BLOCK_BYTES);
                if room.is_some() && segment_bytes - offset < FRAME_HEADER_BYTES + bytes {
                    (offset, footprint.segments) = (0, footprint.segments + 1);
                }
                room = Some(frame_bytes.min(segment_bytes - offset) - FRAME_HEADER_BYTES);
                (offset, footprint.frames) = (offset + FRAME_HEADER_BYTES, footprint.frames + 1);
            }
            (offset, room) = (offset + bytes, room.map(|room| room - bytes));
        }
        footprint
    }

    /// How many more segments must be claimed before a group is appended.
    pub fn segments_lacking(&self, footprint: Footprint) -> usize {
        (self.cursor.next.len() + footprint.segments).saturating_sub(self.ahead.len())
    }

    pub fn extend(&mut self, segment: SegmentId) {
        self.ahead.push_back(segment);
    }

    /// Takes the buffers for a group, so that appending it cannot fail.
    pub fn stock(&mut self, pool: &Pool, footprint: Footprint) -> Result<()> {
        while self.buffers.len() < footprint.frames {
            self.buffers.push(pool.get(self.limits.frame_bytes)?);
        }
        Ok(())
    }

    /// Appends a packet of a group that has segments and buffers, and returns its body's address.
    #[inline]
    pub fn append(&mut self, packet: Packet<'_>) -> Address {
        loop {
            match &mut self.open {
                Some(frame) if frame.room() >= packet.encoded_bytes() => return frame.push(packet),
                _ => self.next_frame(packet.encoded_bytes()),
            }
        }
    }

    fn next_frame(&mut self, packet_bytes: usize) {
        self.seal_before(packet_bytes);
        let buffer = self.buffers.pop().expect("the group was stocked");
        let segment_bytes = self.limits.segment_bytes;
        self.open = Some(Frame::new(buffer, self.cursor.address(segment_bytes), segment_bytes));
    }

    /// Seals the open frame, and leaves the segment if a packet of this size would not fit after it.
    fn seal_before(&mut self, packet_bytes: usize) {
        let Some(mut frame) = self.open.take() else { return };
        let segment_bytes = self.limits.segment_bytes;
        let rest = segment_bytes - frame.address.offset() as usize - frame.padded_bytes();
        let links = Links {
            position: self.cursor.position,
            durable: self.durable.position,
            nonce: self.nonce,
            next: [self.ahead[0].0, self.ahead[1].0],
            previous_checksum: self.cursor.previous_checksum,
            ends_segment: u32::from(rest < FRAME_HEADER_BYTES + packet_bytes),
        };
        let checksum = frame.seal(self.seed, links);
        if self.cursor.pass(links, checksum, frame.padded_bytes(), segment_bytes) {
            self.behind.push(frame.address.segment());
            self.ahead.pop_front();
        }
        self.sealed.push_back(Arc::new(frame));
    }

    /// Ends the open frame, so that everything appended can be written.
    pub fn seal(&mut self) -> Cursor {
        self.seal_before(0);
        self.cursor
    }

    pub fn take_behind(&mut self) -> Vec<SegmentId> {
        std::mem::take(&mut self.behind)
    }

    pub fn sealed(&self) -> impl ExactSizeIterator<Item = &Arc<Frame>> {
        self.sealed.iter()
    }

    /// The oldest `count` sealed frames can now be read from disk.
    pub fn written(&mut self, count: usize) {
        self.sealed.drain(..count);
    }

    /// The bytes of a piece that is not on disk yet.
    pub fn unwritten_piece(&self, entry: Entry) -> Option<&[u8]> {
        let mut frames = self.open.iter().chain(self.sealed.iter().map(Arc::as_ref));
        frames.find_map(|frame| frame.piece(entry.address(), entry.len()))
    }
}
