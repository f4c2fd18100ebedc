//! Notices reads that follow one another, and keeps the next pieces on their way.
//!
//! It is only ever a short cut. After any failure the read is done again plainly, which reports
//! just what concerns the bytes that were asked for.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Open, ReadPlan};
use crate::Result;
use crate::error::error;
use crate::files::options::padded;
use crate::files::pipeline::{Direction, Pipeline};
use crate::io::BLOCK_BYTES;

/// A stream is given up after so many reads elsewhere in its file, with none of its own between.
const MAX_MISSES: u32 = 64;
/// After so many, another run may take its place. Two scans at once must not keep doing that.
const MISSES_TO_YIELD: u32 = 4;

/// A stream that has not been read for so long gives way to a new one.
const IDLE_TIME: Duration = Duration::from_secs(1);

/// One open file's read-ahead. Dropping it waits for what is in flight.
pub struct ReadAhead(Arc<Mutex<State>>);

/// The files that have a stream, or have had one.
#[derive(Default)]
pub struct Streams(Vec<Weak<Mutex<State>>>);

#[derive(Default)]
struct State {
    /// The latest run of reads that the stream did not serve: where it ends, and its length.
    run_end: u64,
    run_bytes: u64,
    stream: Option<Stream>,
}

struct Stream {
    pipeline: Pipeline<ReadPlan>,
    /// Verified pieces, by offset.
    arrived: BTreeMap<u64, ReadPlan>,
    /// Where the run of reads began, where the next is expected, and where the next piece starts.
    start: u64,
    position: u64,
    asked_end: u64,
    misses: u32,
    read_at: Instant,
}

impl Open {
    /// A run of reads this long repays a pipeline.
    fn least_run_bytes(&self) -> u64 {
        (self.shared.piece_bytes() as u64).min(128 << 10)
    }
}

impl ReadAhead {
    pub(super) fn for_file(open: &Open) -> Option<Arc<Self>> {
        let is_long = open.striped().is_some() && open.info.size >= 4 * open.least_run_bytes();
        is_long.then(|| Arc::new(Self(Arc::default())))
    }

    /// Fills the start of `into`, which lies inside the file, and returns how far. Often that is 0.
    pub(super) fn read(&self, open: &Arc<Open>, offset: u64, into: &mut [u8]) -> usize {
        let Some(mut state) = self.0.try_lock() else { return 0 };
        if state.stream.as_ref().is_none_or(|stream| stream.position != offset) {
            let run_bytes = if offset == state.run_end { state.run_bytes } else { 0 };
            (state.run_end, state.run_bytes) =
                (offset + into.len() as u64, run_bytes + into.len() as u64);
            let least = open.least_run_bytes();
            let is_worthwhile = run_bytes >= least
                && offset >= open.head_bytes()
                && open.info.size - state.run_end >= least;
            state.stream.take_if(|stream| {
                stream.misses += 1;
                stream.misses > if is_worthwhile { MISSES_TO_YIELD } else { MAX_MISSES }
            });
            if !is_worthwhile || state.stream.is_some() {
                return 0;
            }
            state.run_bytes = 0;
            state.stream = self.start(open, offset - run_bytes, offset);
        }
        let Some(stream) = &mut state.stream else { return 0 };
        let outcome = stream.read(open, into);
        let done = (stream.position - offset) as usize;
        if outcome.is_err() || stream.position == open.info.size {
            state.stream = None;
        }
        done
    }

    fn start(&self, open: &Open, start: u64, position: u64) -> Option<Stream> {
        let row_bytes = open.striped()?.layout.widest_row_bytes();
        let mut streams = open.shared.streams.lock();
        streams.0.retain(|state| state.upgrade().is_some_and(|state| stays(&state)));
        let pipeline = open.shared.pipeline(Direction::Read, row_bytes)?;
        let own = Arc::downgrade(&self.0);
        if !streams.0.iter().any(|state| state.ptr_eq(&own)) {
            streams.0.push(own);
        }
        let (arrived, read_at) = (BTreeMap::new(), Instant::now());
        let asked_end = position - position % BLOCK_BYTES as u64;
        Some(Stream { pipeline, arrived, start, position, asked_end, misses: 0, read_at })
    }
}

/// Ends a file's stream if it is idle, and says whether the file may still have one.
fn stays(state: &Mutex<State>) -> bool {
    state.try_lock().is_none_or(|mut state| {
        state.stream.take_if(|stream| stream.read_at.elapsed() > IDLE_TIME);
        state.stream.is_some()
    })
}

impl Drop for ReadAhead {
    fn drop(&mut self) {
        // Now, and not when another file's reader lets go of the state: the pieces keep the file open.
        self.0.lock().stream = None;
    }
}

impl Stream {
    fn read(&mut self, open: &Arc<Open>, mut into: &mut [u8]) -> Result<()> {
        (self.misses, self.read_at) = (0, Instant::now());
        while !into.is_empty() {
            self.ask_ahead(open, into.len() as u64)?;
            let Some(piece) = self.arrived.first_entry().filter(|it| *it.key() <= self.position)
            else {
                self.await_piece()?;
                continue;
            };
            let bytes = &piece.get().buffered_bytes()[(self.position - piece.key()) as usize..];
            let filled;
            (filled, into) = into.split_at_mut(into.len().min(bytes.len()));
            filled.copy_from_slice(&bytes[..filled.len()]);
            self.position += filled.len() as u64;
            if filled.len() == bytes.len() {
                piece.remove();
            }
        }
        self.ask_ahead(open, 0)
    }

    /// What is read ahead grows with the run, so that a short run wastes little.
    fn ask_ahead(&mut self, open: &Arc<Open>, wanted_bytes: u64) -> Result<()> {
        let run_bytes = self.position - self.start + wanted_bytes;
        let piece_bytes = padded(run_bytes / 2).min(open.shared.piece_bytes() as u64);
        let end = open.info.size.min(self.position + wanted_bytes + 2 * run_bytes);
        let Pipeline { queue, depth, .. } = &mut self.pipeline;
        let before = queue.len();
        while self.asked_end < end && queue.len() + self.arrived.len() < *depth {
            let (offset, len) = open.clamp(self.asked_end, piece_bytes as usize);
            match ReadPlan::buffered(open, offset, len) {
                Ok(plan) => plan.submit_buffered(queue)?,
                Err(_) if self.asked_end > self.position => break,
                Err(error) => return Err(error),
            }
            self.asked_end += len as u64;
        }
        if queue.len() > before { queue.flush() } else { Ok(()) }
    }

    fn await_piece(&mut self) -> Result<()> {
        let completion = self.pipeline.queue.next_completion()?;
        let completion = completion.ok_or_else(|| error!(Io, "no piece is on its way"))?;
        let mut plan = completion.tag;
        completion.result.and_then(|_| plan.verify(&mut []))?;
        self.arrived.insert(plan.offset(), plan);
        Ok(())
    }
}
