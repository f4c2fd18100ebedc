//! The record that says which drive of which store a directory is. See `docs/format/drives.md`.

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use super::{Content, Tier};
use crate::checksum::checksum;
use crate::error::{ensure, error};
use crate::io::{BLOCK_BYTES, Directory, OpenMode};
use crate::{ErrorKind, Result};

/// The file that makes a directory a drive.
pub const IDENTITY_FILE: &str = "bedplate.drive";

/// The version of everything on the drives, not of this record alone.
pub(super) const FORMAT_VERSION: u32 = 1;

const MAGIC: [u8; 8] = *b"BEDPLATE";

/// The most drives in a tier.
pub(super) const MAX_DRIVES: usize = 256;

pub(super) type Token = [u8; 16];
pub(super) const NO_TOKEN: Token = [0; 16];

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(super) struct Identity {
    pub store_id: [u8; 16],
    pub current_token: Token,
    pub next_token: Token,
    /// Counts this drive's writes. The copy with the higher one stands, and its parity is its slot.
    pub sequence: u64,
    pub drive_counts: [u16; 2],
    pub index: u16,
    pub tier: u8,
    pub content: u8,
}

/// One of the file's two copies. The first three fields keep their meaning in every version.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4096))]
pub(super) struct Slot {
    magic: [u8; 8],
    /// Of the rest of the block.
    checksum: u32,
    version: u32,
    identity: Identity,
    padding: [u8; BLOCK_BYTES - 80],
}

impl Slot {
    pub fn new(identity: Identity, version: u32) -> Self {
        let mut slot = Self { magic: MAGIC, version, identity, ..Self::new_zeroed() };
        slot.checksum = slot.expected_checksum();
        slot
    }

    pub fn offset(&self) -> u64 {
        self.identity.sequence % 2 * BLOCK_BYTES as u64
    }

    fn expected_checksum(&self) -> u32 {
        checksum(&self.as_bytes()[std::mem::offset_of!(Self, version)..])
    }

    fn is_sound(&self) -> bool {
        self.magic == MAGIC && self.checksum == self.expected_checksum()
    }
}

impl Identity {
    /// The directory's identity. It has none if its file is missing or was never written.
    pub fn read(directory: &Directory) -> Result<Option<Self>> {
        let file = match directory.open(IDENTITY_FILE, OpenMode::ReadOnly) {
            Err(failure) if failure.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        let mut slots = Box::new([Slot::new_zeroed(), Slot::new_zeroed()]);
        file.read_up_to(0, slots.as_mut_bytes())?;
        let path = file.path();
        let sound = || slots.iter().filter(|slot| slot.is_sound());
        if let Some(Slot { version, .. }) = sound().find(|slot| slot.version != FORMAT_VERSION) {
            return Err(error!(
                Invalid,
                "{} is in format {version}, from a newer Bedplate: this one reads format {FORMAT_VERSION}",
                path.display()
            ));
        }
        let Some(identity) = sound().map(|slot| slot.identity).max_by_key(|found| found.sequence)
        else {
            let blank = slots.as_bytes().iter().all(|&byte| byte == 0);
            ensure!(blank, Corrupt, "{} is damaged at offsets 0 and 4096", path.display());
            return Ok(None);
        };
        ensure!(identity.is_possible(), Corrupt, "{} describes no possible drive", path.display());
        Ok(Some(identity))
    }

    fn is_possible(&self) -> bool {
        let count = self.drive_counts.get(usize::from(self.tier));
        count.is_some_and(|&count| self.index < count)
            && self.drive_counts.iter().all(|&count| usize::from(count) <= MAX_DRIVES)
            && self.content <= Content::Sut as u8
            && self.sequence < u64::MAX / 2
    }

    pub fn tier(&self) -> Tier {
        if self.tier == Tier::Hot as u8 { Tier::Hot } else { Tier::Cold }
    }

    pub fn content(&self) -> Content {
        if self.content == Content::Store as u8 { Content::Store } else { Content::Sut }
    }

    pub fn drive_count(&self, tier: Tier) -> usize {
        self.drive_counts[tier as usize].into()
    }

    /// Whether a token was ever promoted here. Until then the drive holds nothing of value.
    pub fn is_established(&self) -> bool {
        self.current_token != NO_TOKEN
    }

    pub fn holds(&self, token: Token) -> bool {
        token != NO_TOKEN && (self.current_token == token || self.next_token == token)
    }
}
