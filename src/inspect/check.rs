//! Verifying everything, and naming what is damaged.

use super::content::Content;
use super::observer::{Observer, Place, Tally, Totals};
use super::walk::{Manner, Receiver, Walk, stored_bytes};
use crate::drives::Tier;
use crate::error::error;
use crate::files::Files;
use crate::store::{Name, Seid, Space, SpaceListing, Store};
use crate::{ErrorKind, Result};

/// Verifies the index, both copies of the root and the segment table, the names, and every byte of
/// every object and file. The store is sound if the totals count no damage. A writable store takes a checkpoint first.
pub fn check(store: &Store, files: &Files, observer: &mut dyn Observer) -> Result<Totals> {
    let mut tally = Tally::new(observer, stored_bytes(store, files));
    let (mut verified_bytes, mut progress) = (0, Ok(()));
    let checkpoint = store.check(|bytes| {
        let more = bytes - std::mem::replace(&mut verified_bytes, bytes);
        progress = progress.clone().and_then(|()| tally.advance(more));
    });
    progress?;
    match checkpoint {
        Ok(report) => {
            let unlisted = report.damaged - report.damage.len() as u64;
            tally.unnamed.extend(report.damage.into_iter().map(|damage| damage.error));
            if unlisted > 0 {
                tally.unnamed.push(error!(Corrupt, "{unlisted} more pieces or pages are damaged"));
            }
        }
        Err(error) if matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::Io) => {
            tally.unnamed.push(error);
        }
        Err(error) => return Err(error),
    }

    // Replay has verified the log since the checkpoint, but not what that wrote to a cold tier.
    let drives = store.services().drives();
    let has_unread = drives.is_read_only() && drives.drive_count(Tier::Cold) > 0;
    let mut manner = Manner::SkippingObjects;
    if has_unread || !tally.unnamed.is_empty() {
        manner = Manner::Lenient;
        tally.expected_bytes = tally.expected_bytes.saturating_add(verified_bytes);
    }
    match store.snapshot() {
        Ok(snapshot) => {
            Walk { files, receiver: &mut Reader, tally: &mut tally, manner }.run(snapshot)?;
        }
        Err(error) if error.kind() == ErrorKind::Corrupt => tally.note(Place::default(), &error),
        Err(error) => return Err(error),
    }
    for error in store.services().sut().damaged_copies() {
        tally.note(Place::default(), &error.caused(error.kind(), "one of two copies"));
    }
    store.forgiven().iter().for_each(|error| tally.note(Place::default(), error));
    Ok(tally.finish())
}

/// Reads all that it is given, and keeps nothing.
struct Reader;

impl Receiver for Reader {
    fn partition(&mut self, _: u32, _: &[u8]) -> Result<()> {
        Ok(())
    }

    fn space(&mut self, _: &SpaceListing) -> Result<()> {
        Ok(())
    }

    fn object(&mut self, _: Space, _: Seid, content: &mut Content<'_, '_>) -> Result<()> {
        content.pour(|_| Ok(()))
    }

    fn name(&mut self, _: Name<'_>) -> Result<()> {
        Ok(())
    }

    fn file(&mut self, _: &[u8], content: &mut Content<'_, '_>) -> Result<()> {
        content.pour(|_| Ok(()))
    }

    fn link(&mut self, _: &[u8], _: &[u8]) -> Result<()> {
        Ok(())
    }
}
