//! What long work tells its caller: progress, damage and totals.

use std::fmt::{self, Display};

use super::escape::shown;
use crate::error::ensure;
use crate::store::{Seid, SpaceListing};
use crate::{Error, Result};

const PROGRESS_STEP_BYTES: u64 = 256 << 10;

/// Hears how a check, a copy, an export or an import is going.
pub trait Observer {
    /// `total_bytes` is an estimate. Answering false stops the work with `Cancelled`.
    fn progress(&mut self, _done_bytes: u64, _total_bytes: u64) -> bool {
        true
    }

    /// One thing that a check or a salvage cannot read.
    fn damage(&mut self, _damage: &Damage<'_>) {}
}

impl Observer for () {}

/// Where something is, as far as that is known. The default is the store's own structure.
#[derive(Clone, Copy, Default)]
pub struct Place<'a> {
    /// The partition's name, or nothing.
    pub partition: &'a [u8],
    /// The Space.
    pub space: Option<&'a SpaceListing>,
    /// The object.
    pub seid: Option<Seid>,
    /// The file's key.
    pub key: Option<&'a [u8]>,
}

impl Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.partition {
            [] => write!(formatter, "the store")?,
            name => write!(formatter, "partition {}", shown(name))?,
        }
        match self.space {
            Some(it) if it.name.is_empty() => write!(formatter, ", Space id {}", it.space.id())?,
            Some(it) => write!(formatter, ", Space {}", shown(&it.name))?,
            None => {}
        }
        self.seid.map_or(Ok(()), |seid| write!(formatter, ", Seid {seid}"))?;
        self.key.map_or(Ok(()), |key| write!(formatter, ", file {}", shown(key)))
    }
}

/// One thing that cannot be read.
pub struct Damage<'a> {
    /// What it is.
    pub place: Place<'a>,
    /// What is wrong, with the drive and offset.
    pub error: &'a Error,
}

impl Display for Damage<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.error)
    }
}

/// What was verified or copied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// The last commit of the source that is included.
    pub sequence: u64,
    /// Sound objects.
    pub objects: u64,
    /// Sound files, counted by key.
    pub files: u64,
    /// The bytes of both.
    pub bytes: u64,
    /// How many things were reported as damaged.
    pub damaged: u64,
}

/// Counts the work, and passes it on to an observer.
pub(super) struct Tally<'a> {
    observer: &'a mut dyn Observer,
    pub totals: Totals,
    pub expected_bytes: u64,
    done_bytes: u64,
    next_report_bytes: u64,
    /// Damage that is known by its place on disk, and is listed last unless a walk names it first.
    pub unnamed: Vec<Error>,
}

impl<'a> Tally<'a> {
    pub fn new(observer: &'a mut dyn Observer, expected_bytes: u64) -> Self {
        let (totals, done_bytes, next_report_bytes, unnamed) = Default::default();
        Self { observer, totals, expected_bytes, done_bytes, next_report_bytes, unnamed }
    }

    pub fn advance(&mut self, bytes: u64) -> Result<()> {
        self.done_bytes += bytes;
        if self.done_bytes >= self.next_report_bytes {
            let total_bytes = self.expected_bytes.max(self.done_bytes);
            let goes_on = self.observer.progress(self.done_bytes, total_bytes);
            ensure!(goes_on, Cancelled, "the caller stopped the work");
            self.next_report_bytes = self.done_bytes + PROGRESS_STEP_BYTES;
        }
        Ok(())
    }

    pub fn note(&mut self, place: Place<'_>, error: &Error) {
        let text = error.to_string();
        self.unnamed.retain(|known| !text.ends_with(&known.to_string()));
        self.totals.damaged += 1;
        self.observer.damage(&Damage { place, error });
    }

    pub fn finish(mut self) -> Totals {
        for error in std::mem::take(&mut self.unnamed) {
            self.note(Place::default(), &error);
        }
        self.observer.progress(self.done_bytes, self.done_bytes);
        self.totals
    }
}
