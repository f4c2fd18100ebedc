//! The bytes of one object or file, read in order and a piece at a time.

use super::observer::Tally;
use crate::{Error, Result};

const PIECE_BYTES: u64 = 1 << 20;

/// Fills a buffer from an offset.
type Read<'a> = &'a mut dyn FnMut(u64, &mut [u8]) -> Result<()>;

pub struct Content<'a, 'tally> {
    pub len: u64,
    offset: u64,
    read: Read<'a>,
    tally: &'a mut Tally<'tally>,
    /// Tells a failure of the source from one of the receiver.
    pub failure: Option<Error>,
}

impl<'a, 'tally> Content<'a, 'tally> {
    pub fn new(len: u64, read: Read<'a>, tally: &'a mut Tally<'tally>) -> Self {
        Self { len, offset: 0, read, tally, failure: None }
    }

    /// Fills `into` with the next bytes.
    pub fn fill(&mut self, into: &mut [u8]) -> Result<()> {
        (self.read)(self.offset, into).inspect_err(|error| self.failure = Some(error.clone()))?;
        self.offset += into.len() as u64;
        self.tally.advance(into.len() as u64)
    }

    /// Gives `take` all that is left.
    pub fn pour(&mut self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut buffer = vec![0; self.len.min(PIECE_BYTES) as usize];
        while self.offset < self.len {
            buffer.truncate((self.len - self.offset) as usize);
            self.fill(&mut buffer)?;
            take(&buffer)?;
        }
        Ok(())
    }
}
