//! Looks at the directories given, and decides what they are. Nothing is written here.

use std::ops::ControlFlow;
use std::path::Path;

use super::identity::{IDENTITY_FILE, Identity, MAX_DRIVES, Token};
use super::{Access, DriveOptions, Tier};
use crate::error::{ensure, error};
use crate::io::{Directory, DirectoryLock, Io, LockMode};
use crate::{ErrorKind, Result};

/// A drive's fixed files are named with one of these, a dot and a number.
const RESERVED_STEMS: [&str; 4] = ["root", "segments", "hot-table", "cold-table"];

/// One directory of the options.
pub(super) struct Candidate<'a> {
    pub path: &'a Path,
    pub tier: Tier,
    /// Its place among the directories given for its tier.
    pub position: usize,
    /// `None` if it does not exist.
    pub directory: Option<Directory>,
    pub identity: Option<Identity>,
}

/// What the directories turned out to be.
pub(super) enum Verdict {
    /// No store was ever completed in any of them.
    Vacant,
    /// Every drive of a store.
    Whole { token: Token },
    /// Every drive of a store that has no cold tier, and unused directories for one.
    LacksColdTier { token: Token },
}

pub(super) struct Survey<'a> {
    /// Hot, then cold, each in the order given.
    pub candidates: Vec<Candidate<'a>>,
    pub locks: Vec<DirectoryLock>,
    pub verdict: Verdict,
}

impl<'a> Survey<'a> {
    pub fn take(io: &Io, options: &'a DriveOptions) -> Result<Self> {
        let mut candidates = find_directories(io, options)?;
        let read_only = options.access == Access::ReadOnly;
        let mode = if read_only { LockMode::Shared } else { LockMode::Exclusive };
        let mut locks = Vec::new();
        for candidate in &mut candidates {
            if let Some(directory) = &candidate.directory {
                locks.push(directory.lock(mode)?);
                candidate.identity = Identity::read(directory)?;
            }
        }
        let verdict = judge(&candidates, options)?;
        candidates
            .iter()
            .filter(|it| it.identity.is_none())
            .try_for_each(require_no_reserved_name)?;
        if matches!(verdict, Verdict::Vacant) && options.access != Access::Create {
            let (content, path) = (options.content, candidates[0].path.display());
            return Err(error!(NotFound, "there is no {content} in {path}"));
        }
        Ok(Self { candidates, locks, verdict })
    }
}

fn find_directories<'a>(io: &Io, options: &'a DriveOptions) -> Result<Vec<Candidate<'a>>> {
    ensure!(!options.hot.is_empty(), Invalid, "no directory was given");
    let mut candidates: Vec<Candidate> = Vec::new();
    for tier in Tier::ALL {
        let count = options.paths(tier).len();
        ensure!(
            count <= MAX_DRIVES,
            Limit,
            "{count} {tier} drives were given: the limit is {MAX_DRIVES}"
        );
        for (position, path) in options.paths(tier).iter().enumerate() {
            ensure!(!path.as_os_str().is_empty(), Invalid, "a directory's path is empty");
            let directory = match io.open_directory(path) {
                Err(failure) if failure.kind() == ErrorKind::NotFound => None,
                opened => Some(opened?),
            };
            let is_same = |other: &&Candidate| {
                other.directory.iter().zip(&directory).any(|(other, this)| other.is_same(this))
            };
            if let Some(other) = candidates.iter().find(is_same) {
                let (first, second) = (other.path.display(), path.display());
                return Err(error!(WrongDrive, "{first} and {second} are the same directory"));
            }
            candidates.push(Candidate { path, tier, position, directory, identity: None });
        }
    }
    Ok(candidates)
}

/// Identities are durable before any other file is made, so no crash leaves only the others. Such a
/// file is a damaged store's or someone else's, and either way must not be written over.
fn require_no_reserved_name(candidate: &Candidate) -> Result<()> {
    let Some(directory) = &candidate.directory else { return Ok(()) };
    let mut found = None;
    directory.list(|name| {
        found = name.to_str().filter(|name| is_reserved(name)).map(str::to_owned);
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let path = candidate.path.display();
    found.map_or(Ok(()), |name| {
        Err(error!(Corrupt, "{path} holds {name}, which is a store's, but has no {IDENTITY_FILE}"))
    })
}

fn is_reserved(name: &str) -> bool {
    name.split_once('.').is_some_and(|(stem, number)| {
        RESERVED_STEMS.contains(&stem) && number.parse::<u64>().is_ok()
    })
}

fn judge(candidates: &[Candidate], options: &DriveOptions) -> Result<Verdict> {
    let identified = || candidates.iter().filter_map(|found| Some((found, found.identity?)));
    let Some((witness, store)) = identified().find(|(_, identity)| identity.is_established())
    else {
        return Ok(Verdict::Vacant);
    };
    let witness = witness.path.display();
    let (found, wanted) = (store.content(), options.content);
    ensure!(found == wanted, WrongDrive, "{witness} holds a {found}, not a {wanted}");

    // The store has a cold tier once any hot drive says so, or any cold one has been used.
    let cold_count = identified()
        .filter(|(_, it)| it.store_id == store.store_id)
        .filter(|(_, it)| it.tier() == Tier::Hot || it.is_established())
        .map(|(_, identity)| identity.drive_count(Tier::Cold))
        .max()
        .unwrap_or(0);
    let is_newcomer = |candidate: &Candidate| {
        candidate.tier == Tier::Cold
            && cold_count == 0
            && !candidate.identity.is_some_and(|identity| identity.is_established())
    };
    let members: Vec<&Candidate> = candidates.iter().filter(|it| !is_newcomer(it)).collect();
    for (candidate, identity) in members.iter().filter_map(|it| Some((it, it.identity?))) {
        let (path, tier) = (candidate.path.display(), identity.tier());
        let ours = identity.store_id == store.store_id;
        ensure!(ours, WrongDrive, "{path} and {witness} belong to different stores");
        let given = candidate.tier;
        ensure!(
            tier == given,
            WrongDrive,
            "{path} is a {tier} drive, but was given as a {given} one"
        );
    }
    require_every_drive(&members, Tier::Hot, store.drive_count(Tier::Hot))?;
    require_every_drive(&members, Tier::Cold, cold_count)?;
    let token = shared_token(&members)?;

    let Some(newcomer) = candidates.iter().find(|it| is_newcomer(it)) else {
        return Ok(Verdict::Whole { token });
    };
    ensure!(
        options.adds_cold_tier && options.access != Access::ReadOnly,
        WrongDrive,
        "the store has no cold tier: adding {} for good takes a writable open with BPL_ADD_COLD_TIER",
        newcomer.path.display()
    );
    Ok(Verdict::LacksColdTier { token })
}

/// Checks that the directories given for `tier` are its `count` drives, each once.
fn require_every_drive(members: &[&Candidate], tier: Tier, count: usize) -> Result<()> {
    let mut places: Vec<Option<&Path>> = vec![None; count];
    let mut stranger = None;
    for candidate in members.iter().filter(|candidate| candidate.tier == tier) {
        let index = candidate.identity.map(|identity| usize::from(identity.index));
        let Some((index, place)) = index.and_then(|index| Some((index, places.get_mut(index)?)))
        else {
            stranger = stranger.or(Some(candidate));
            continue;
        };
        if let Some(other) = place.replace(candidate.path) {
            let (other, path) = (other.display(), candidate.path.display());
            return Err(error!(
                WrongDrive,
                "{other} and {path} are both copies of {tier} drive {index}"
            ));
        }
    }
    let missing = places.iter().position(Option::is_none);
    let missing = missing.map(|index| format!("{tier} drive {index} (of {count}) is missing"));
    let stranger = stranger.map(|candidate| match candidate.directory {
        Some(_) => format!("{} is not one of the store's drives", candidate.path.display()),
        None => format!("{} does not exist", candidate.path.display()),
    });
    let faults: Vec<String> = missing.into_iter().chain(stranger).collect();
    ensure!(faults.is_empty(), WrongDrive, "{}", faults.join(": "));
    Ok(())
}

fn shared_token(members: &[&Candidate]) -> Result<Token> {
    let drives: Vec<(&Path, Identity)> =
        members.iter().filter_map(|member| Some((member.path, member.identity?))).collect();
    let newest = drives.iter().max_by_key(|(_, identity)| identity.sequence);
    let (newest_path, newest) = newest.ok_or_else(|| error!(NotFound, "there are no drives"))?;
    let lacking = |token| drives.iter().filter(move |(_, identity)| !identity.holds(token));
    let tokens = [newest.current_token, newest.next_token];
    if let Some(token) = tokens.into_iter().find(|&token| lacking(token).next().is_none()) {
        return Ok(token);
    }
    let others = tokens.into_iter().flat_map(lacking).filter(|(path, _)| path != newest_path);
    let oldest = others.min_by_key(|(_, identity)| identity.sequence);
    Err(error!(
        WrongDrive,
        "{} is stale: it is a copy from another time than {}",
        oldest.map_or(*newest_path, |(path, _)| path).display(),
        newest_path.display()
    ))
}
