//! A store's open PSpaces, and its site identity.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use uuid::Uuid;

use super::catalog;
use super::group::Group;
use super::handle::{PSpace, Shared};
use super::ledger::Ledger;
use super::options::{Limits, PSpaceOptions};
use super::txn::Session;
use super::working_set::{Member, draw_uuid};
use crate::error::{ensure, error};
use crate::store::{Deferred, Durability, Partition, Store, check_name};
use crate::{Error, Result};

/// Opens the PSpaces of one store. There must be only one of these for it.
pub struct PSpaces {
    system: Partition,
    open: Mutex<Open>,
    unflushed_bytes: Arc<AtomicUsize>,
}

/// By the id of their partition.
#[derive(Default)]
struct Open {
    groups: HashMap<u32, Weak<Group>>,
    pspaces: HashMap<(u32, Box<[u8]>), Weak<Shared>>,
}

impl Open {
    fn group(&mut self, partition: &Partition) -> Arc<Group> {
        let group = self.groups.get(&partition.id()).and_then(Weak::upgrade).unwrap_or_else(|| {
            let group = Arc::new(Group::new(partition.services().clone()));
            partition.services().add_chore(Arc::<Group>::downgrade(&group));
            remember(&mut self.groups, partition.id(), &group);
            group
        });
        partition.set_deferred(Arc::<Group>::downgrade(&group));
        group
    }
}

/// Adds to a map, which forgets what has gone instead of growing.
fn remember<K: Eq + std::hash::Hash, T>(map: &mut HashMap<K, Weak<T>>, key: K, value: &Arc<T>) {
    if map.len() == map.capacity() {
        map.retain(|_, value| value.strong_count() > 0);
    }
    map.insert(key, Arc::downgrade(value));
}

fn not_found(name: &[u8]) -> Error {
    error!(NotFound, "there is no PSpace named {}", name.escape_ascii())
}

impl PSpaces {
    /// It reads and writes nothing until it is used.
    pub fn new(store: &Store) -> Self {
        let (open, unflushed_bytes) = Default::default();
        Self { system: store.system().clone(), open, unflushed_bytes }
    }

    /// The PSpace with this name, made if `create` and it is not there. One that is open already
    /// is shared, and keeps its options.
    pub fn open(
        &self,
        partition: &Partition,
        name: &[u8],
        create: bool,
        options: PSpaceOptions,
    ) -> Result<PSpace> {
        check_name("PSpace", name)?;
        let (mut open, key) = (self.open.lock(), (partition.id(), name.into()));
        if let Some(shared) = open.pspaces.get(&key).and_then(Weak::upgrade) {
            return Ok(PSpace(shared));
        }
        let group = open.group(partition);
        // Its last handle may still be on its way out, and a creation comes after earlier commits.
        group.flush()?;
        let mut view = partition.view()?;
        group.inherit(view.sequence());
        let mut members = catalog::members(&mut view, name)?;
        drop(view);
        if members.is_empty() && !create {
            return Err(not_found(name));
        }
        let site = self.find_or_make_site()?;
        if members.is_empty() {
            let first = Member::new(draw_uuid(self.system.services()), site);
            let space = group
                .commit(partition, |txn| catalog::add_member(txn, name, 0, &first.identity))?;
            first.identity.stored.get_or_init(|| space);
            members.push(first);
        }
        let limits = Limits::new(partition.services(), options);
        let shared = Arc::new(Shared {
            session: Mutex::new(Session::new(partition, site, &members, limits)),
            ledger: Arc::new(Ledger::new(partition.clone(), name, members)),
            is_read_only: partition.services().drives().is_read_only(),
            unflushed_bytes: self.unflushed_bytes.clone(),
            group,
            limits,
        });
        remember(&mut open.pspaces, key, &shared);
        Ok(PSpace(shared))
    }

    /// Deletes a PSpace and all its objects, in one durable commit. `Busy` if it is open.
    pub fn drop_pspace(&self, partition: &Partition, name: &[u8]) -> Result<()> {
        check_name("PSpace", name)?;
        let mut open = self.open.lock();
        let shared = open.pspaces.get(&(partition.id(), name.into()));
        let is_closed = shared.is_none_or(|shared| shared.strong_count() == 0);
        ensure!(is_closed, Busy, "PSpace {} is open", name.escape_ascii());
        let group = open.group(partition);
        group.flush()?;
        if !group.commit(partition, |txn| catalog::erase(txn, name))? {
            return Err(not_found(name));
        }
        drop(open);
        group.sync_commit()
    }

    /// The identity under which this store allocates Seids. It is drawn when it is first needed.
    pub fn site(&self) -> Result<Uuid> {
        let _open = self.open.lock();
        let site = self.find_or_make_site()?;
        self.system.services().make_durable(self.system.view()?.sequence())?;
        Ok(site)
    }

    /// Draws a new identity, which makes every Space so far another site's. `Busy` while a PSpace
    /// is open.
    pub fn take_new_site(&self) -> Result<Uuid> {
        let open = self.open.lock();
        if let Some(((_, name), _)) = open.pspaces.iter().find(|(_, it)| it.strong_count() > 0) {
            return Err(error!(Busy, "PSpace {} is open", name.escape_ascii()));
        }
        self.draw_site(Durability::Durable)
    }

    fn find_or_make_site(&self) -> Result<Uuid> {
        let site = catalog::site(&mut self.system.view()?)?;
        // All partitions share the log, so no PSpace can survive without it.
        site.map_or_else(|| self.draw_site(Durability::Lazy), Ok)
    }

    fn draw_site(&self, durability: Durability) -> Result<Uuid> {
        let (site, mut txn) = (draw_uuid(self.system.services()), self.system.begin(None)?);
        catalog::set_site(&mut txn, site)?;
        txn.commit(durability).map(|_| site)
    }
}
