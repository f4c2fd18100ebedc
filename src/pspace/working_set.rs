//! A PSpace's vector of Spaces as its transaction sees it: who allocates in each, and how far.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use uuid::Uuid;

use super::changes::LEAF_SEIDS;
use super::oid::Oid;
use crate::Result;
use crate::error::{ensure, error};
use crate::store::{FULL_FRONTIER, ROOT_SEID, Seid, Services, Space};

/// The most Spaces in one working set.
pub const MAX_SPACES: usize = 1 << 16;

const FIRST_FRONTIER: Seid = ROOT_SEID + 1;

/// What never changes about a Space of a working set.
pub(super) struct Identity {
    pub uuid: Uuid,
    /// The site that allocates in it, or nil if it came from another.
    pub allocator: Uuid,
    /// Set by the flush that makes it in the store.
    pub stored: OnceLock<Space>,
}

#[derive(Clone)]
pub(super) struct Member {
    pub identity: Arc<Identity>,
    pub frontier: Seid,
}

impl Member {
    pub fn new(uuid: Uuid, allocator: Uuid) -> Self {
        let identity = Arc::new(Identity { uuid, allocator, stored: OnceLock::new() });
        Self { identity, frontier: FIRST_FRONTIER }
    }

    /// The member that has handed out `oid`.
    #[inline]
    pub fn of(members: &[Self], oid: Oid) -> Result<&Self> {
        let member = Self::at(members, oid.index())?;
        let frontier = member.frontier;
        ensure!(
            (1..frontier).contains(&oid.seid()),
            Invalid,
            "{oid} has not been allocated: the frontier is {frontier}"
        );
        Ok(member)
    }

    #[inline]
    fn at(members: &[Self], index: u32) -> Result<&Self> {
        members.get(index as usize).ok_or_else(|| {
            error!(Invalid, "the working set has {} Spaces, none at index {index}", members.len())
        })
    }
}

/// One Space of a working set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpaceInfo {
    /// Its name at every site.
    pub uuid: Uuid,
    /// The first Seid that is not known to have been handed out.
    pub frontier: Seid,
    /// Whether this site is its allocator.
    pub is_local: bool,
}

/// A version 4 UUID. It comes from the I/O back end, so that a simulated run repeats.
pub(super) fn draw_uuid(services: &Services) -> Uuid {
    uuid::Builder::from_random_bytes(services.drives().io().random_bytes()).into_uuid()
}

pub(super) struct WorkingSet {
    site: Uuid,
    members: Vec<Member>,
    indexes: HashMap<Uuid, u32>,
    /// The last Space that this site made, which is where it allocates.
    current: Option<u32>,
    /// The sum of the frontiers.
    seids: u64,
    /// The committed frontier of each member, which is zero for one that the transaction added.
    committed: Vec<Seid>,
    /// The members that the transaction has changed. Those that it added are in order.
    touched: Vec<u32>,
}

impl WorkingSet {
    pub fn new(site: Uuid, members: &[Member]) -> Self {
        let (indexes, committed, touched) = Default::default();
        let mut set = Self {
            site,
            members: Vec::new(),
            indexes,
            current: None,
            seids: 0,
            committed,
            touched,
        };
        for member in members {
            set.push(member.clone());
        }
        set.keep();
        set
    }

    #[inline]
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The Space that holds what has been flushed of `oid`.
    #[inline]
    pub fn stored_space(&self, oid: Oid) -> Option<Space> {
        self.members.get(oid.index() as usize)?.identity.stored.get().copied()
    }

    /// No fewer than the index leaves that all its objects could fill.
    #[inline]
    pub fn leaves(&self) -> usize {
        (self.seids / LEAF_SEIDS) as usize + self.members.len()
    }

    pub fn info(&self, index: u32) -> Result<SpaceInfo> {
        let Member { identity, frontier } = Member::at(&self.members, index)?;
        let is_local = identity.allocator == self.site;
        Ok(SpaceInfo { uuid: identity.uuid, frontier: *frontier, is_local })
    }

    fn push(&mut self, member: Member) -> u32 {
        let index = self.members.len() as u32;
        if member.identity.allocator == self.site {
            self.current = Some(index);
        }
        self.indexes.insert(member.identity.uuid, index);
        self.seids += u64::from(member.frontier);
        self.members.push(member);
        self.committed.push(0);
        self.touched.push(index);
        index
    }

    fn add(&mut self, uuid: Uuid, allocator: Uuid) -> Result<u32> {
        let has_room = self.members.len() < MAX_SPACES;
        ensure!(has_room, Limit, "a working set has at most {MAX_SPACES} Spaces");
        Ok(self.push(Member::new(uuid, allocator)))
    }

    pub fn find(&self, uuid: Uuid) -> Option<u32> {
        self.indexes.get(&uuid).copied()
    }

    /// Adds another site's Space.
    pub fn join(&mut self, uuid: Uuid) -> Result<u32> {
        ensure!(!uuid.is_nil(), Invalid, "a Space's UUID cannot be all zeros");
        self.add(uuid, Uuid::nil())
    }

    /// Hands out Seids from this site's Space, or from a new one if that has too few.
    pub fn allocate(&mut self, count: u32, services: &Services) -> Result<Oid> {
        const MOST: u32 = FULL_FRONTIER - FIRST_FRONTIER;
        ensure!(count > 0, Invalid, "the count of Seids is zero");
        ensure!(count <= MOST, Limit, "a Space has {MOST} Seids to hand out, not {count}");
        let fits = |&index: &u32| count <= FULL_FRONTIER - self.members[index as usize].frontier;
        let index = match self.current.filter(fits) {
            Some(index) => index,
            None => self.add(draw_uuid(services), self.site)?,
        };
        self.allocate_in(index, count)
    }

    pub fn allocate_in(&mut self, index: u32, count: u32) -> Result<Oid> {
        let SpaceInfo { uuid, frontier, is_local } = self.info(index)?;
        ensure!(count > 0, Invalid, "the count of Seids is zero");
        ensure!(is_local, Invalid, "only another site may allocate in Space {uuid}");
        let left = FULL_FRONTIER - frontier;
        ensure!(count <= left, Limit, "Space {uuid} has {left} Seids left, not {count}");
        self.advance(index, frontier + count);
        Ok(Oid::new(index, frontier))
    }

    /// Counts Seids that the Space's own site has handed out.
    pub fn apply_creation(&mut self, first: Oid, count: u32) -> Result<()> {
        let SpaceInfo { uuid, frontier, is_local } = self.info(first.index())?;
        let end = first.seid().checked_add(count).filter(|_| first.seid() != 0 && count > 0);
        let end = end.ok_or_else(|| error!(Invalid, "{count} Seids cannot start at {first}"))?;
        if end > frontier {
            ensure!(
                !is_local,
                Invalid,
                "Space {uuid} is this site's, which has not handed out Seid {}: \
                 a store that was copied or restored must take a new site identity",
                end - 1
            );
            self.advance(first.index(), end);
        }
        Ok(())
    }

    fn advance(&mut self, index: u32, frontier: Seid) {
        let before = std::mem::replace(&mut self.members[index as usize].frontier, frontier);
        self.seids += u64::from(frontier - before);
        if before == self.committed[index as usize] {
            self.touched.push(index);
        }
    }

    #[inline]
    pub fn is_changed(&self) -> bool {
        !self.touched.is_empty()
    }

    /// The members that the transaction has changed, by index.
    #[inline]
    pub fn changed(&self) -> impl Iterator<Item = (u32, &Member)> {
        self.touched.iter().map(|&index| (index, &self.members[index as usize]))
    }

    #[inline]
    pub fn keep(&mut self) {
        while let Some(index) = self.touched.pop() {
            self.committed[index as usize] = self.members[index as usize].frontier;
        }
    }

    pub fn undo(&mut self) {
        while let Some(index) = self.touched.pop() {
            let (member, before) =
                (&mut self.members[index as usize], self.committed[index as usize]);
            self.seids -= u64::from(std::mem::replace(&mut member.frontier, before) - before);
            if before == 0 {
                self.indexes.remove(&member.identity.uuid);
                self.members.pop();
                self.committed.pop();
            }
        }
        if self.current.is_some_and(|index| index as usize >= self.members.len()) {
            let is_local = |member: &Member| member.identity.allocator == self.site;
            self.current = self.members.iter().rposition(is_local).map(|index| index as u32);
        }
    }
}
