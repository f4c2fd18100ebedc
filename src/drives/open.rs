//! Opening a set of drives, and making or extending one where that is called for.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use zerocopy::IntoBytes;

use super::descriptors::Descriptors;
use super::identity::{FORMAT_VERSION, IDENTITY_FILE, Identity, NO_TOKEN, Slot, Token};
use super::survey::{Candidate, Survey, Verdict};
use super::tokens::{Member, Tokens};
use super::{Access, CapacityLedger, DriveOptions, Drives, Tier};
use crate::error::{ensure, error};
use crate::io::{Directory, Io, OpenMode};
use crate::{ErrorKind, Result};

/// What a drive takes before it holds anything: its directory and its identity.
pub const DRIVE_BYTES: u64 = 16 << 10;

impl Drives {
    /// Locks the directories and checks that they are one store's drives, all of them, none stale.
    ///
    /// After a writable open, call [`rotate_tokens`](Self::rotate_tokens) before storing anything
    /// that must last. A failed open leaves the directories as they were.
    ///
    /// Errors: `NotFound` if there is no store, `WrongDrive`, `Busy` if it is open, `Corrupt`, and
    /// `Invalid` for a newer format.
    pub fn open(io: Io, options: &DriveOptions) -> Result<Arc<Self>> {
        let mut made = Vec::new();
        let drives = open(&io, options, &mut made);
        if drives.is_err() {
            // The open's own failure is the one to report.
            made.into_iter().for_each(|path| _ = io.remove_directory(path));
        }
        drives.map(Arc::new)
    }
}

/// Lists in `made` the directories that it makes.
fn open<'a>(io: &Io, options: &'a DriveOptions, made: &mut Vec<&'a Path>) -> Result<Drives> {
    ensure!(options.descriptor_budget != Some(0), Invalid, "the descriptor budget is 0");
    let mut survey = Survey::take(io, options)?;
    let missing = survey.candidates.iter().filter(|candidate| candidate.directory.is_none());
    let missing: Vec<&Path> = missing.map(|candidate| candidate.path).collect();
    if !missing.is_empty() {
        // The survey allows that only in a store or a tier that is to be made.
        for path in missing {
            match io.create_directory(path) {
                Ok(()) => made.push(path),
                Err(failure) if failure.kind() == ErrorKind::Exists => {}
                Err(failure) => return Err(failure),
            }
        }
        // Another opener may have got to the new directories first, so judge them afresh.
        drop(survey);
        survey = Survey::take(io, options)?;
    }

    let Survey { candidates, locks, verdict } = survey;
    let (shared, first_new_tier) = match verdict {
        Verdict::Vacant => (NO_TOKEN, Some(Tier::Hot)),
        Verdict::LacksColdTier { token } => (token, Some(Tier::Cold)),
        Verdict::Whole { token } => (token, None),
    };
    let (new, old): (Vec<_>, Vec<_>) =
        candidates.iter().partition(|it| first_new_tier.is_some_and(|first| it.tier >= first));
    let mut drives = Vec::new();
    for candidate in old {
        let identity = candidate.identity.ok_or_else(|| absent(candidate))?;
        drives.push((directory_of(candidate)?, identity));
    }
    let mut members = Vec::new();
    if options.access != Access::ReadOnly {
        members = reopen(io, &drives)?;
    }
    let model = drives.first().map(|(_, identity)| *identity);
    let model = model_identity(io, options, model, shared);
    for (candidate, member) in new.iter().zip(enlist(io, &new, model)?) {
        drives.push((directory_of(candidate)?, member.identity));
        members.push(member);
    }

    drives.sort_by_key(|(_, identity)| (identity.tier, identity.index));
    let directories: Vec<Directory> = drives.into_iter().map(|(directory, _)| directory).collect();
    let ledger = CapacityLedger::new(options.hot_capacity_bytes, options.cold_capacity_bytes);
    for tier in Tier::ALL {
        ledger.claim_existing(tier, options.paths(tier).len() as u64 * DRIVE_BYTES);
    }
    Ok(Drives {
        io: io.clone(),
        process: io.process(),
        store_id: model.store_id,
        is_new: shared == NO_TOKEN,
        is_read_only: options.access == Access::ReadOnly,
        content: options.content,
        hot_count: options.hot.len(),
        descriptors: Descriptors::new(directories, options.descriptor_budget),
        ledger,
        tokens: Mutex::new(Tokens { members, shared, cold_count: options.cold.len() as u16 }),
        _locks: locks,
    })
}

fn directory_of(candidate: &Candidate) -> Result<Directory> {
    candidate.directory.clone().ok_or_else(|| absent(candidate))
}

fn absent(candidate: &Candidate) -> crate::Error {
    error!(NotFound, "{} does not exist", candidate.path.display())
}

/// Opens the identities for writing. A copy or a killed process may have left them unsynced.
fn reopen(io: &Io, drives: &[(Directory, Identity)]) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    let mut batch = io.batch();
    for (directory, _) in drives {
        let file = directory.open(IDENTITY_FILE, OpenMode::ReadWrite)?;
        // Opening for writing drops cached pages that a failed sync left, so read it again.
        let identity = Identity::read(directory)?;
        let identity = identity.ok_or_else(|| error!(Corrupt, "{file:?} was never stored"))?;
        batch.sync(&file);
        batch.sync_directory(directory);
        members.push(Member { file, identity });
    }
    batch.run().map(|()| members)
}

/// The identity of a new drive, but for its tier and index. `existing` is any drive of its store.
fn model_identity(
    io: &Io,
    options: &DriveOptions,
    existing: Option<Identity>,
    shared: Token,
) -> Identity {
    Identity {
        store_id: existing.map_or_else(|| io.random_bytes(), |identity| identity.store_id),
        current_token: NO_TOKEN,
        next_token: shared,
        // Keeping in step lets a message say which of two drives is the older.
        sequence: existing.map_or(0, |identity| identity.sequence) | 1,
        drive_counts: Tier::ALL.map(|tier| options.paths(tier).len() as u16),
        index: 0,
        tier: 0,
        content: options.content as u8,
    }
}

/// Gives each new drive an identity with no current token. On failure, those that had none have none.
fn enlist(io: &Io, new: &[&Candidate], model: Identity) -> Result<Vec<Member>> {
    let directories = new.iter().map(|it| directory_of(it)).collect::<Result<Vec<_>>>()?;
    let write_all = || {
        let mut members = Vec::new();
        for (candidate, directory) in new.iter().zip(&directories) {
            let identity =
                Identity { tier: candidate.tier as u8, index: candidate.position as u16, ..model };
            let older = Identity { sequence: identity.sequence - 1, ..identity };
            let slots = Box::new([older, identity].map(|copy| Slot::new(copy, FORMAT_VERSION)));
            let file = directory.open(IDENTITY_FILE, OpenMode::Create)?;
            let mut batch = io.batch();
            batch.write(&file, 0, slots.as_bytes());
            batch.sync(&file);
            batch.sync_directory(directory);
            batch.run()?;
            directory.sync_parent()?;
            members.push(Member { file, identity });
        }
        Ok(members)
    };
    write_all().inspect_err(|_| {
        for (_, directory) in new.iter().zip(&directories).filter(|(it, _)| it.identity.is_none()) {
            let _ = directory.unlink(IDENTITY_FILE);
        }
    })
}
