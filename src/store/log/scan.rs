//! Reading the log back from a checkpoint, and telling a torn end from damage in the middle.

use super::frame::{Seed, StoredFrame};
use super::packet::Packet;
use super::tail::Cursor;
use crate::Result;
use crate::error::error;
use crate::pool::{Buffer, Pool};
use crate::sut::{Address, BLOCK_BYTES, SegmentId, Sut};

pub struct Scan<'a> {
    sut: &'a Sut,
    seed: Seed,
    buffer: Buffer,
    /// After the last frame accepted.
    pub cursor: Cursor,
}

impl<'a> Scan<'a> {
    pub fn new(sut: &'a Sut, pool: &Pool, seed: Seed, cursor: Cursor) -> Result<Self> {
        Ok(Self { sut, seed, buffer: pool.get(sut.segment_bytes() as usize)?, cursor })
    }

    fn read(&mut self, segment: SegmentId) -> Result<()> {
        self.sut.read(&mut [(Address::new(segment, 0), &mut self.buffer[..])])
    }

    /// Visits the packets of the cursor's segment. True if the log goes on in another.
    pub fn next_segment(&mut self, mut visit: impl FnMut(Address, Packet<'_>)) -> Result<bool> {
        let segment_bytes = self.buffer.len();
        self.read(SegmentId(self.cursor.segment))?;
        loop {
            let address = self.cursor.address(segment_bytes);
            let frame = self.frame_at(address, self.cursor.position);
            let follows = |frame: &StoredFrame<'_>| {
                frame.links.previous_checksum == self.cursor.previous_checksum
            };
            let Some(frame) = frame.filter(follows) else {
                return self.refuse_if_vouched_for().map(|()| false);
            };
            for packet in frame.packets() {
                let (body, packet) = packet.ok_or_else(|| {
                    error!(Corrupt, "the log frame at {} is malformed", self.sut.describe(address))
                })?;
                visit(body, packet);
            }
            let (links, checksum, bytes) = (frame.links, frame.checksum, frame.padded_bytes());
            if self.cursor.pass(links, checksum, bytes, segment_bytes) {
                return Ok(true);
            }
        }
    }

    fn frame_at(&self, address: Address, position: u64) -> Option<StoredFrame<'_>> {
        let frame = StoredFrame::at(&self.buffer, address)?;
        (frame.links.position == position && frame.is_sound(self.seed)).then_some(frame)
    }

    /// The log stops at the cursor. That is damage if a later frame says that it was durable there.
    fn refuse_if_vouched_for(&mut self) -> Result<()> {
        let segment_bytes = self.buffer.len() as u64;
        let broken = self.cursor.address(self.buffer.len());
        let mut ahead: Vec<SegmentId> = self.cursor.ahead().collect();
        let (mut segment, mut position) = (broken.segment(), self.cursor.position);
        loop {
            let address = Address::new(segment, (position % segment_bytes) as u32);
            let frame = self.frame_at(address, position);
            position += frame.as_ref().map_or(BLOCK_BYTES, StoredFrame::padded_bytes) as u64;
            if let Some(frame) = frame {
                if frame.links.durable > self.cursor.position {
                    let place = self.sut.describe(broken);
                    return Err(error!(Corrupt, "a durable part of the log is damaged at {place}"));
                }
                ahead = frame.links.next.map(SegmentId).to_vec();
            }
            if position.is_multiple_of(segment_bytes) {
                if ahead.is_empty() {
                    return Ok(());
                }
                segment = ahead.remove(0);
                self.read(segment)?;
            }
        }
    }
}
