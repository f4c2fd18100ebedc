//! Writes a file's pieces, several at once where it can have a pipeline and the memory.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::Result;
use crate::files::pipeline::{Direction, Pipeline};
use crate::files::service::Shared;
use crate::io::{File, Task};
use crate::pool::Buffer;
use crate::store::Charge;

/// One drive's share of a piece.
pub struct Write {
    pub file: File,
    pub file_offset: u64,
    /// Ranges of the piece's buffer.
    pub parts: SmallVec<[Range<usize>; 4]>,
}

pub struct Pieces {
    shared: Arc<Shared>,
    pipeline: Option<Pipeline<()>>,
    /// For the buffers in flight.
    charge: Charge,
    other_charge: Charge,
}

impl Pieces {
    pub fn new(shared: Arc<Shared>) -> Self {
        let (charge, other_charge) = (shared.services.charge(), shared.services.charge());
        Self { shared, pipeline: None, charge, other_charge }
    }

    /// Counts the rest of what the writer holds against the ceiling.
    pub fn charge_also(&mut self, bytes: usize) {
        self.other_charge.insist(bytes);
    }

    /// Starts a piece's writes, or does them. Returns a free buffer of the same size, or `None`
    /// if the caller is to take a new one in its place.
    pub fn write(
        &mut self,
        buffer: Buffer,
        writes: Vec<Write>,
        row_bytes: u64,
        is_last: bool,
    ) -> Result<Option<Buffer>> {
        let bytes = buffer.len();
        if self.pipeline.is_none() && !is_last {
            self.pipeline = self.shared.pipeline(Direction::Write, row_bytes);
        }
        let Some(Pipeline { queue, depth, .. }) = &mut self.pipeline else {
            let mut batch = self.shared.drives().io().batch();
            for Write { file, file_offset, parts } in writes {
                batch.write_vectored(&file, file_offset, parts.into_iter().map(|it| &buffer[it]));
            }
            return batch.run().map(|()| Some(buffer));
        };
        let add = |task: Task, it: Write| task.write(&it.file, it.file_offset, it.parts);
        queue.submit(writes.into_iter().fold(Task::with_buffer(buffer), add), ())?;
        let may_add = queue.len() < *depth && self.charge.resize(queue.len() * bytes).is_ok();
        let mut done = Vec::new();
        queue.collect(&mut done, usize::from(!may_add), 1, None)?;
        let Some(completion) = done.pop() else { return Ok(None) };
        completion.result.map(|_| completion.buffer.filter(|buffer| buffer.len() == bytes))
    }

    /// Waits for every write, and gives up the pipeline.
    pub fn drain(&mut self) -> Result<()> {
        if let Some(mut pipeline) = self.pipeline.take() {
            while let Some(completion) = pipeline.queue.next_completion()? {
                completion.result?;
            }
        }
        self.charge.insist(0);
        Ok(())
    }
}
