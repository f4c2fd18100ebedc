//! Spaces: making, naming and dropping them, and handing out their Seids.

use std::sync::atomic::Ordering::Relaxed;

use super::names::{Namespace, check_name};
use super::own::KNOWN_SPACES;
use super::txn::Txn;
use super::view::View;
use crate::Result;
use crate::error::{ensure, error};
use crate::store::entry::Entry;
use crate::store::key::{FULL_FRONTIER, Lane, NUMBER_LIMIT, ROOT_SEID, Seid, Space};
use crate::store::records::SpaceRecord;

pub(super) fn stored_id(value: &[u8]) -> Result<u32> {
    let bytes = value.try_into().map_err(|_| error!(Corrupt, "a name's record is malformed"))?;
    Ok(u32::from_le_bytes(bytes))
}

impl View {
    /// `None` for a Space that is not there at this snapshot.
    fn space_record(&mut self, space: Space) -> Result<Option<SpaceRecord>> {
        if let Some((record, _)) = self.own.as_ref().and_then(|own| own.spaces.get(&space)) {
            return Ok(Some(*record));
        }
        let record = SpaceRecord::from_entry(self.entry(space.record())?);
        let was_made = u64::from(space.number()) < self.partition.engine.next_number.load(Relaxed);
        ensure!(
            was_made && record.is_none_or(|record| record.partition == self.sight.partition),
            Invalid,
            "{} is not a Space of partition {}",
            space.id(),
            self.partition.name.escape_ascii()
        );
        Ok(record)
    }

    /// Whether the Space is there at this snapshot. Another partition's is `Invalid`.
    pub(super) fn is_readable(&mut self, space: Space) -> Result<bool> {
        if self.checked != Some(space)
            && (self.space_record(space)?.is_some()
                || self.partition.engine.options.forgives_damage)
        {
            self.checked = Some(space);
        }
        Ok(self.checked == Some(space))
    }

    /// The first Seid that the Space has not handed out.
    pub fn next_seid(&mut self, space: Space) -> Result<Seid> {
        let record = self.space_record(space)?;
        record
            .map(|record| record.frontier)
            .ok_or_else(|| error!(NotFound, "there is no Space {}", space.id()))
    }

    /// The Space with this name.
    pub fn find_space(&mut self, name: &[u8]) -> Result<Option<Space>> {
        check_name("Space", name)?;
        let value = self.name(Lane::Writer, Namespace::SPACES, name)?;
        value.map(|value| stored_id(&value).map(Space::from_stored_id)).transpose()
    }

    /// Visits the named Spaces from `from` on, in the byte order of their names, while `visit` is true.
    pub fn spaces(
        &mut self,
        from: &[u8],
        mut visit: impl FnMut(&[u8], Space) -> bool,
    ) -> Result<()> {
        self.names(Lane::Writer, Namespace::SPACES, from, |name, value| {
            Ok(visit(name, Space::from_stored_id(stored_id(value)?)))
        })
    }
}

impl Txn {
    /// The record of a Space that this transaction may write.
    #[inline]
    pub(super) fn writable(&mut self, space: Space) -> Result<SpaceRecord> {
        match self.own().spaces.get(&space) {
            Some(&(record, _)) => Ok(record),
            None => self.learn_space(space),
        }
    }

    #[cold]
    fn learn_space(&mut self, space: Space) -> Result<SpaceRecord> {
        ensure!(space.lane() == self.lane, Invalid, "Space {} belongs to a PSpace", space.id());
        let record = self.view.space_record(space)?;
        let record = record.ok_or_else(|| error!(Invalid, "there is no Space {}", space.id()))?;
        self.make_room_for_space()?;
        self.own().spaces.insert(space, (record, false));
        Ok(record)
    }

    fn make_room_for_space(&mut self) -> Result<()> {
        if self.own().spaces.len() >= KNOWN_SPACES {
            self.batch_space_records()?;
            self.own().spaces.clear();
        }
        Ok(())
    }

    /// Moves the records that have changed into the batch.
    pub(super) fn batch_space_records(&mut self) -> Result<()> {
        while let Some(space) = self.own().changed_spaces.pop() {
            if let Some((record, changed)) = self.own().spaces.get_mut(&space) {
                *changed = false;
                let entry = record.entry();
                self.set(space.record(), entry)?;
            }
        }
        Ok(())
    }

    pub(super) fn draw_number(&self) -> Result<u32> {
        let next = |number: u64| (number < u64::from(NUMBER_LIMIT)).then_some(number + 1);
        let number = self.engine().next_number.fetch_update(Relaxed, Relaxed, next);
        number
            .map(|number| number as u32)
            .map_err(|_| error!(Limit, "the store has made its last Space"))
    }

    /// Gives a Space that is not there its first record.
    pub(super) fn record_space(&mut self, space: Space) -> Result<()> {
        self.make_room_for_space()?;
        let partition = self.view.sight.partition;
        let record = SpaceRecord { partition, frontier: ROOT_SEID + 1, has_large: false };
        self.own().change_space(space, record);
        Ok(())
    }

    /// Makes a Space with no name. An `internal` one cannot be reached through [`Space::from_id`].
    pub fn create_space(&mut self, internal: bool) -> Result<Space> {
        self.write(|txn| txn.create_named_space(internal, &[]))
    }

    fn create_named_space(&mut self, internal: bool, name: &[u8]) -> Result<Space> {
        let space = Space::new(self.draw_number()?, self.lane, internal);
        self.record_space(space)?;
        self.set_name(Namespace::OWNED, &space.id().to_be_bytes(), name)?;
        Ok(space)
    }

    /// The Space with this name, made if `create` and it is not there.
    pub fn open_space(&mut self, name: &[u8], create: bool) -> Result<Space> {
        if let Some(space) = self.view.find_space(name)? {
            return Ok(space);
        }
        ensure!(create, NotFound, "there is no Space named {}", name.escape_ascii());
        self.write(|txn| {
            let space = txn.create_named_space(false, name)?;
            txn.set_name(Namespace::SPACES, name, &space.id().to_le_bytes())?;
            Ok(space)
        })
    }

    /// Deletes a Space, its name and all its objects. Its id is never used again.
    pub fn drop_space(&mut self, space: Space) -> Result<()> {
        self.write(|txn| {
            txn.erase_space(space)?;
            let id = space.id().to_be_bytes();
            if let Some(name) = txn.view.name(txn.lane, Namespace::OWNED, &id)? {
                txn.remove_name(Namespace::OWNED, &id)?;
                txn.remove_name(Namespace::SPACES, &name)?;
            }
            Ok(())
        })
    }

    pub(super) fn erase_space(&mut self, space: Space) -> Result<()> {
        self.delete_range(space, 0, FULL_FRONTIER)?;
        self.own().spaces.remove(&space);
        self.view.checked = None;
        if let Some(unpin) = self.engine().unpin_later(space) {
            self.on_end(|commit| commit.is_some().then(unpin).unwrap_or_default());
        }
        self.set(space.record(), Entry::ABSENT)
    }

    /// Hands out `count` consecutive Seids, and returns the first.
    pub fn allocate(&mut self, space: Space, count: u32) -> Result<Seid> {
        self.write(|txn| {
            ensure!(count > 0, Invalid, "the count of Seids is zero");
            let record = txn.writable(space)?;
            let frontier = record.frontier.checked_add(count).ok_or_else(|| {
                let left = FULL_FRONTIER - record.frontier;
                error!(Limit, "Space {} has {left} Seids left, not {count}", space.id())
            })?;
            txn.own().change_space(space, SpaceRecord { frontier, ..record });
            Ok(record.frontier)
        })
    }

    /// Counts every Seid below `frontier` as handed out. A frontier never moves back.
    pub fn reserve_before(&mut self, space: Space, frontier: Seid) -> Result<()> {
        self.write(|txn| {
            let record = txn.writable(space)?;
            if frontier > record.frontier {
                txn.own().change_space(space, SpaceRecord { frontier, ..record });
            }
            Ok(())
        })
    }
}
