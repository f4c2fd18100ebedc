//! Segments filled outside the log. Nothing here is replayed: it counts only once a checkpoint refers
//! to it, and that checkpoint syncs it. What the log will refer to is stable as soon as it is written.

use super::frame::{FRAME_HEADER_BYTES, Frame, Links, Seed};
use super::packet::Packet;
use crate::Result;
use crate::drives::Tier;
use crate::pool::Pool;
use crate::store::limits::Limits;
use crate::sut::{Address, Request, SegmentId, Sut};

pub struct Stream {
    tier: Tier,
    number: u8,
    /// Where the next frame starts, in a segment that this stream has reserved.
    next: Option<Address>,
    open: Option<Frame>,
    /// Full frames that wait to be written together, so that slow drives get long runs, all at once.
    sealed: Vec<Frame>,
    /// Its writes are stable when they return.
    is_durable: bool,
    /// Segments that it has left, and that stay reserved until their utilisation is counted.
    filled: Vec<SegmentId>,
    /// The disk that it has used up, with what it left empty.
    pub consumed_bytes: u64,
    pub written_bytes: u64,
    pool: Pool,
    seed: Seed,
    limits: Limits,
}

impl Stream {
    pub fn new(tier: Tier, number: u8, pool: Pool, seed: Seed, limits: Limits) -> Self {
        Self {
            tier,
            number,
            next: None,
            open: None,
            sealed: Vec::new(),
            is_durable: false,
            filled: Vec::new(),
            consumed_bytes: 0,
            written_bytes: 0,
            pool,
            seed,
            limits,
        }
    }

    /// For pieces that the log will refer to.
    pub fn durable(self) -> Self {
        Self { is_durable: true, ..self }
    }

    /// Adds a packet, and returns its body's address. A failure loses nothing added before.
    pub fn append(&mut self, sut: &Sut, keep_free: u32, packet: Packet<'_>) -> Result<Address> {
        match &mut self.open {
            Some(frame) if frame.room() >= packet.encoded_bytes() => return Ok(frame.push(packet)),
            _ => self.seal(),
        }
        let sealed_bytes = self.sealed.len() * self.frame_bytes();
        if self.tier == Tier::Hot || sealed_bytes >= self.limits.cold_run_bytes {
            self.flush(sut)?;
        }
        let segment_bytes = self.limits.segment_bytes;
        let last_start = segment_bytes - FRAME_HEADER_BYTES - packet.encoded_bytes();
        let address = match self.next {
            Some(address) if address.offset() as usize <= last_start => address,
            _ => {
                let (tier, stream) = (self.tier, self.number);
                let request = Request { tier, stream, keep_free, prefer_written: false };
                let segment = sut.allocate(request)?.segment;
                self.leave_segment();
                *self.next.insert(Address::new(segment, 0))
            }
        };
        let frame = Frame::new(self.pool.get(self.frame_bytes())?, address, segment_bytes);
        Ok(self.open.insert(frame).push(packet))
    }

    /// Each frame's padding is lost room, so they are larger than the log's, of which many may wait.
    fn frame_bytes(&self) -> usize {
        self.limits.segment_bytes.min(2 * self.limits.frame_bytes)
    }

    fn seal(&mut self) {
        let Some(mut frame) = self.open.take() else { return };
        frame.seal(self.seed, Links::default());
        let bytes = frame.padded_bytes() as u64;
        self.next = Some(Address(frame.address.0 + bytes));
        self.consumed_bytes += bytes;
        self.sealed.push(frame);
    }

    /// Writes what has been added, so that it can be read.
    pub fn flush(&mut self, sut: &Sut) -> Result<()> {
        self.seal();
        if self.sealed.is_empty() {
            return Ok(());
        }
        let writes: Vec<_> = self.sealed.iter().map(Frame::blocks).collect();
        if self.is_durable { sut.write_stable(&writes) } else { sut.write_unsynced(&writes) }?;
        self.written_bytes += self.sealed.drain(..).map(|it| it.padded_bytes() as u64).sum::<u64>();
        Ok(())
    }

    /// Drops what has not been written, to which nothing will refer.
    pub fn discard(&mut self) {
        self.seal();
        // The cleaner could mistake what lies in the gap for frames, and miss any after it.
        if !std::mem::take(&mut self.sealed).is_empty() {
            self.leave_segment();
        }
    }

    /// Gives up the rest of its segment. Its last frame must have been sealed.
    fn leave_segment(&mut self) {
        if let Some(address) = self.next.take() {
            self.consumed_bytes += self.limits.segment_bytes as u64 - u64::from(address.offset());
            self.filled.push(address.segment());
        }
    }

    pub fn take_filled(&mut self) -> Vec<SegmentId> {
        std::mem::take(&mut self.filled)
    }
}
