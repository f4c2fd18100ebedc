//! Reads that wait for their bytes: cut into plans, and run in as few batches as the limits allow.

use smallvec::SmallVec;

use super::{File, ReadPlan};
use crate::error::ensure;
use crate::files::service::{Files, Shared};
use crate::io::BLOCK_BYTES;
use crate::{ErrorKind, Result};

/// A window whose buffer is never refused, however little memory is left.
const FRUGAL_BYTES: usize = 8 * BLOCK_BYTES;

/// One of many reads.
pub struct ReadRequest<'a> {
    /// The file to read.
    pub file: &'a File,
    /// Where to start.
    pub offset: u64,
    /// Where the bytes go. After a failure it holds anything.
    pub into: &'a mut [u8],
}

impl Files {
    /// Reads many ranges of any of the store's files at once. Each has its own outcome: the bytes
    /// read, fewer than asked only at its file's end.
    pub fn read_many(&self, requests: &mut [ReadRequest<'_>]) -> Vec<Result<usize>> {
        self.0.read_many(requests).into_vec()
    }
}

type Outcomes = SmallVec<[Result<usize>; 1]>;

impl Shared {
    pub(super) fn read_many(&self, requests: &mut [ReadRequest<'_>]) -> Outcomes {
        let (reads, outcomes) = Default::default();
        let mut round = Round { shared: self, reads, outcomes, descriptors: 0, memory_bytes: 0 };
        for (number, ReadRequest { file, offset, into }) in requests.iter_mut().enumerate() {
            let (offset, len) = file.open.clamp(*offset, into.len());
            round.outcomes.push(Ok(len));
            if let Err(error) = round.add(number, file, offset, &mut into[..len]) {
                round.outcomes[number] = Err(error);
            }
        }
        round.run();
        round.outcomes
    }
}

/// Plans that run as one batch, within the descriptor budget and a share of memory.
struct Round<'a> {
    shared: &'a Shared,
    /// Each with the number of its request.
    reads: SmallVec<[(usize, ReadPlan, &'a mut [u8]); 1]>,
    outcomes: Outcomes,
    descriptors: usize,
    memory_bytes: usize,
}

impl<'a> Round<'a> {
    fn add(
        &mut self,
        number: usize,
        file: &File,
        mut offset: u64,
        mut rest: &'a mut [u8],
    ) -> Result<()> {
        let (open, mut most) = (&file.open, usize::MAX);
        ensure!(std::ptr::eq(&*open.shared, self.shared), Invalid, "the file is another store's");
        while !rest.is_empty() && self.outcomes[number].is_ok() {
            let address = rest.as_ptr().addr();
            let len = open.window(offset, address, rest.len().min(most));
            let plan = match ReadPlan::new(open, offset, address, len) {
                Err(error) if error.kind() == ErrorKind::NoMemory && len > FRUGAL_BYTES => {
                    most = FRUGAL_BYTES;
                    continue;
                }
                plan => plan?,
            };
            let window;
            (window, rest) = rest.split_at_mut(len);
            offset += len as u64;
            self.descriptors += plan.descriptors();
            self.memory_bytes += plan.memory_bytes();
            self.reads.push((number, plan, window));
            if 2 * self.descriptors >= self.shared.drives().descriptor_budget()
                || self.memory_bytes >= self.shared.bounce_bytes()
            {
                self.run();
            }
        }
        Ok(())
    }

    fn run(&mut self) {
        let mut batch = self.shared.drives().io().batch();
        for (_, plan, into) in &mut self.reads {
            plan.add_to(&mut batch, into);
        }
        let mut results = batch.run_each().into_iter();
        for (number, plan, into) in self.reads.drain(..) {
            let own = results.by_ref().take(plan.descriptors());
            if let Err(error) = own.fold(Ok(0), Result::and).and_then(|_| plan.finish(into)) {
                self.outcomes[number] = Err(error);
            }
        }
        (self.descriptors, self.memory_bytes) = (0, 0);
    }
}
