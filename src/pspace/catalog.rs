//! What PSpaces keep in the names trees. `docs/format/pspace.md` has the layouts.

use std::sync::Arc;

use uuid::Uuid;
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::working_set::{Identity, Member};
use crate::Result;
use crate::error::{ensure, error};
use crate::store::{Lane, Namespace, Space, Txn, View, check_name};

const NAMES: Namespace = Namespace(16);
const MEMBERS: Namespace = Namespace(17);
/// In the store's system partition, with one empty key.
const SITE: Namespace = Namespace(18);

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct MemberRecord {
    space: U32,
    uuid: [u8; 16],
    allocator: [u8; 16],
}

impl MemberRecord {
    fn decode(value: &[u8]) -> Result<Self> {
        Self::read_from_bytes(value).map_err(|_| error!(Corrupt, "a PSpace's record is malformed"))
    }

    fn space(&self) -> Space {
        Space::from_stored_id(self.space.get())
    }
}

fn member_key(name: &[u8], index: u32) -> Vec<u8> {
    [&[name.len() as u8], name, &index.to_be_bytes()].concat()
}

pub(super) fn site(system: &mut View) -> Result<Option<Uuid>> {
    let decode = |value: Vec<u8>| {
        Uuid::from_slice(&value).map_err(|_| error!(Corrupt, "the site identity is malformed"))
    };
    system.name(Lane::Writer, SITE, b"")?.map(decode).transpose()
}

pub(super) fn set_site(system: &mut Txn, site: Uuid) -> Result<()> {
    system.set_name(SITE, b"", site.as_bytes())
}

/// A PSpace's working set as it was last flushed, which is empty if there is no such PSpace.
pub(super) fn members(view: &mut View, name: &[u8]) -> Result<Vec<Member>> {
    let (first, mut records) = (member_key(name, 0), Vec::new());
    view.names(Lane::Deferred, MEMBERS, &first, |key, value| {
        let is_ours = key.starts_with(&first[..=name.len()]);
        if is_ours {
            let is_next = key == member_key(name, records.len() as u32);
            ensure!(is_next, Corrupt, "PSpace {} has lost a Space", name.escape_ascii());
            records.push(MemberRecord::decode(value)?);
        }
        Ok(is_ours)
    })?;
    let member = |record: MemberRecord| {
        let [uuid, allocator] = [record.uuid, record.allocator].map(Uuid::from_bytes);
        let identity = Arc::new(Identity { uuid, allocator, stored: record.space().into() });
        Ok(Member { identity, frontier: view.next_seid(record.space())? })
    };
    records.into_iter().map(member).collect()
}

/// Makes a Space of a working set in the store. The first makes the PSpace.
pub(super) fn add_member(txn: &mut Txn, name: &[u8], index: u32, of: &Identity) -> Result<Space> {
    let space = txn.create_space(false)?;
    let record = MemberRecord {
        space: space.id().into(),
        uuid: of.uuid.into_bytes(),
        allocator: of.allocator.into_bytes(),
    };
    txn.set_name(MEMBERS, &member_key(name, index), record.as_bytes())?;
    if index == 0 {
        txn.set_name(NAMES, name, b"")?;
    }
    Ok(space)
}

/// Deletes a PSpace and its objects. False if there is none.
pub(super) fn erase(txn: &mut Txn, name: &[u8]) -> Result<bool> {
    for (index, member) in (0..).zip(members(txn.view(), name)?) {
        member.identity.stored.get().map_or(Ok(()), |&space| txn.drop_space(space))?;
        txn.remove_name(MEMBERS, &member_key(name, index))?;
    }
    txn.remove_name(NAMES, name)
}

/// The Space at `index` of a PSpace's working set, through which a view reads what is flushed.
pub fn find_space(view: &mut View, name: &[u8], index: u32) -> Result<Option<Space>> {
    check_name("PSpace", name)?;
    let value = view.name(Lane::Deferred, MEMBERS, &member_key(name, index))?;
    value.map(|value| Ok(MemberRecord::decode(&value)?.space())).transpose()
}

/// Visits the PSpaces' names in byte order, while `visit` is true.
pub fn list(view: &mut View, mut visit: impl FnMut(&[u8]) -> bool) -> Result<()> {
    view.names(Lane::Deferred, NAMES, b"", |name, _| Ok(visit(name)))
}
