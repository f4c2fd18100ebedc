//! The commands that go through a whole store.

use std::path::PathBuf;

use indicatif::HumanBytes;

use super::Outcome;
use super::arguments::Arguments;
use super::report::{Progress, counted, say};
use crate::drives::{Access, Tier};
use crate::inspect::{self, Totals};
use crate::{ErrorKind, Result};

fn conclude(done: &str, Totals { objects, files, bytes, damaged, .. }: Totals) -> Result<Outcome> {
    let (objects, files) = (counted(objects, "object"), counted(files, "file"));
    let counts = format!("{done} {objects} and {files}, {}", HumanBytes(bytes));
    match damaged {
        0 => say(format_args!("{counts}: all sound")).map(|()| Outcome::Done),
        _ => say(format_args!("{counts}: {damaged} damaged")).map(|()| Outcome::FoundDamage),
    }
}

pub fn check(arguments: &Arguments<'_>) -> Result<Outcome> {
    let (store, files) = match arguments.store()?.open_forgiving() {
        Err(error) if error.kind() == ErrorKind::Corrupt => {
            return say(format_args!("damaged: the store: {error}")).map(|()| Outcome::FoundDamage);
        }
        opened => opened?,
    };
    let totals = inspect::check(&store, &files, &mut Progress::bar("checking"))?;
    conclude("verified", totals)
}

pub fn backup(arguments: &Arguments<'_>) -> Result<Outcome> {
    let ((store, files), target) =
        (arguments.store()?.open(Access::ReadOnly)?, arguments.target()?);
    let totals = inspect::backup(&store, &files, &target, &mut Progress::bar("copying"))?;
    conclude("copied", totals)
}

pub fn salvage(arguments: &Arguments<'_>) -> Result<Outcome> {
    let (source, target) = (arguments.store()?, arguments.target()?);
    let totals = inspect::salvage(&source, &target, &mut Progress::bar("salvaging"))?;
    conclude("salvaged", totals)
}

pub fn export(arguments: &Arguments<'_>) -> Result<Outcome> {
    let (store, files) = arguments.store()?.open(Access::ReadOnly)?;
    let root: PathBuf = arguments.get("to").unwrap_or_default();
    let totals = inspect::export(&store, &files, &root, &mut Progress::bar("exporting"))?;
    conclude("exported", totals)
}

pub fn import(arguments: &Arguments<'_>) -> Result<Outcome> {
    let root: PathBuf = arguments.get("from").unwrap_or_default();
    let totals = inspect::import(&root, &arguments.store()?, &mut Progress::bar("importing"))?;
    conclude("imported", totals)
}

pub fn compact(arguments: &Arguments<'_>) -> Result<Outcome> {
    let (store, files) = arguments.open_to_write()?;
    let drives = store.services().drives().clone();
    let used = || HumanBytes(Tier::ALL.map(|tier| drives.ledger().used(tier)).iter().sum());
    let (before, progress) = (used(), Progress::spinner("compacting"));
    files.tidy()?;
    store.compact()?;
    files.close().and(store.close())?;
    drop(progress);
    say(format_args!("compacted {before} to {}", used())).map(|()| Outcome::Done)
}
