//! The token that all of a store's drives share, and how it is replaced without ever being lost.

use zerocopy::IntoBytes;

use super::Tier;
use super::identity::{FORMAT_VERSION, Identity, NO_TOKEN, Slot, Token};
use crate::Result;
use crate::io::{File, Io};

/// A drive's identity file, and what it durably holds.
pub(super) struct Member {
    pub file: File,
    pub identity: Identity,
}

pub(super) struct Tokens {
    pub members: Vec<Member>,
    /// Every drive durably holds this one. A new store has none.
    pub shared: Token,
    pub cold_count: u16,
}

impl Tokens {
    pub fn rotate(&mut self, io: &Io) -> Result<()> {
        // The hot drives must know of a new cold tier before it has a current token.
        let cold_count = self.cold_count;
        self.write(io, |identity| {
            let known =
                std::mem::replace(&mut identity.drive_counts[Tier::Cold as usize], cold_count);
            known != cold_count
        })?;

        let (current, next) = (self.shared, io.random_bytes());
        self.write(io, |identity| {
            (identity.current_token, identity.next_token) = (current, next);
            true
        })?;
        self.shared = next;
        self.write(io, |identity| {
            (identity.current_token, identity.next_token) = (next, NO_TOKEN);
            true
        })?;

        // Otherwise damage to one copy would make a store that holds data look unfinished.
        if current == NO_TOKEN {
            self.write(io, |_| true)?;
        }
        Ok(())
    }

    /// Durably writes, over its older copy, each identity for which `edit` returns true.
    fn write(&mut self, io: &Io, edit: impl Fn(&mut Identity) -> bool) -> Result<()> {
        let mut writes = Vec::new();
        for member in &mut self.members {
            let mut identity =
                Identity { sequence: member.identity.sequence + 1, ..member.identity };
            if edit(&mut identity) {
                writes.push((member, identity, Box::new(Slot::new(identity, FORMAT_VERSION))));
            }
        }
        let mut batch = io.batch();
        for (member, _, slot) in &writes {
            batch.write_durable(&member.file, slot.offset(), slot.as_bytes());
        }
        let mut outcome = Ok(());
        for (result, (member, identity, _)) in batch.run_each().into_iter().zip(writes) {
            match result {
                Ok(_) => member.identity = identity,
                Err(failure) => outcome = outcome.and(Err(failure)),
            }
        }
        outcome
    }
}
