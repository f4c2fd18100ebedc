//! Working sets: sites, their Spaces, and OIDs that pass between them.

use std::mem::MaybeUninit;

use static_assertions::const_assert_eq;
use uuid::Uuid;

use super::txn::{bpl_ptxn, using_ptxn};
use super::{bpl_oid, bpl_pspace, using_pspace};
use crate::capi::arguments::{array, array_mut};
use crate::capi::boundary::{call, call_into, call_into_optional, call_or_zero};
use crate::capi::status::bpl_status;
use crate::capi::store::view::bpl_seid;
use crate::capi::store::{bpl_store, using_store};
use crate::pspace::{Oid, SpaceInfo};

/// The name of a site, or of a Space of a working set, everywhere.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct bpl_uuid {
    /// In the order in which a UUID is written.
    pub bytes: [u8; 16],
}

impl From<Uuid> for bpl_uuid {
    fn from(uuid: Uuid) -> Self {
        Self { bytes: uuid.into_bytes() }
    }
}

/// One Space of a working set.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct bpl_space_info {
    /// Its name at every site.
    pub uuid: bpl_uuid,
    /// The first Seid that is not known here to have been handed out.
    pub next_seid: bpl_seid,
    /// 1 if this site is the one that allocates in it, or else 0.
    pub is_local: u32,
}

const_assert_eq!(size_of::<bpl_space_info>(), 24);

/// The identity under which this store's PSpaces allocate. It is drawn when it is first needed, so a
/// read-only store that never had one gives `BPL_INVALID`.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_store_site(
    store: Option<&bpl_store>,
    out: Option<&mut MaybeUninit<bpl_uuid>>,
) -> bpl_status {
    call_into(out, || using_store(store, |lease| Ok(lease.opened.pspaces.site()?.into())))
}

/// Durably gives the store a new site identity. Call it on a store that was copied or restored from
/// a backup, before it allocates. Every object stays, all Spaces so far become another site's, and
/// each PSpace next allocates in a new one. `out` may be NULL. `BPL_BUSY` while a PSpace is open.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_store_take_new_site(
    store: Option<&bpl_store>,
    out: Option<&mut MaybeUninit<bpl_uuid>>,
) -> bpl_status {
    call_into_optional(out, || {
        using_store(store, |lease| Ok(lease.opened.pspaces.take_new_site()?.into()))
    })
}

/// Call this before `oid` goes to another site. It syncs unless the OID's allocation is durable
/// already, so no crash can hand it out again. `space`, which may be NULL, gets its Space's UUID.
/// `BPL_INVALID` unless a committed transaction allocated it. It never waits for an open one.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_pspace_export(
    pspace: Option<&bpl_pspace>,
    oid: bpl_oid,
    space: Option<&mut MaybeUninit<bpl_uuid>>,
) -> bpl_status {
    call_into_optional(space, || {
        using_pspace(pspace, |handle| Ok(handle.pspace.export(Oid(oid))?.into()))
    })
}

/// How many Spaces the working set has: from 1 to 65,536. Committed indexes never change.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_ptxn_space_count(txn: Option<&mut bpl_ptxn>) -> u32 {
    call_or_zero(|| using_ptxn(txn, |txn| Ok(txn.space_count())))
}

/// Describes the Space at `index` of the working set. `BPL_INVALID` if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_ptxn_space(
    txn: Option<&mut bpl_ptxn>,
    index: u32,
    out: Option<&mut MaybeUninit<bpl_space_info>>,
) -> bpl_status {
    call_into(out, || {
        let SpaceInfo { uuid, frontier, is_local } = using_ptxn(txn, |txn| txn.space(index))?;
        Ok(bpl_space_info { uuid: uuid.into(), next_seid: frontier, is_local: is_local.into() })
    })
}

/// Makes the table that `bpl_oid_translate` uses. `uuids` are a sender's `count` Spaces in its order,
/// and `table` gets the index of each here. A Space that is new is added as another site's, so the
/// table outlasts the transaction only if that commits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_ptxn_map_spaces(
    txn: Option<&mut bpl_ptxn>,
    uuids: *const bpl_uuid,
    count: usize,
    table: *mut u32,
) -> bpl_status {
    call(|| {
        // SAFETY: the host passes room for `count` indexes.
        let table = unsafe { array_mut(table, count, "the table") }?;
        let result = using_ptxn(txn, |txn| {
            // SAFETY: the host passes `count` UUIDs.
            let uuids = unsafe { array(uuids, count, "the array of UUIDs") }?;
            for (index, uuid) in table.iter_mut().zip(uuids) {
                index.write(txn.map_space(Uuid::from_bytes(uuid.bytes))?);
            }
            Ok(())
        });
        result.inspect_err(|_| table.fill(MaybeUninit::new(0)))
    })
}

/// Turns a sender's OID into this site's, by a table of `count` indexes from `bpl_ptxn_map_spaces`.
/// Null stays null. `BPL_INVALID` if the OID's Space is not in the table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_oid_translate(
    table: *const u32,
    count: usize,
    oid: bpl_oid,
    out: Option<&mut MaybeUninit<bpl_oid>>,
) -> bpl_status {
    // SAFETY: the host passes `count` indexes.
    call_into(out, || Ok(Oid(oid).translated(unsafe { array(table, count, "the table") }?)?.0))
}

/// Records that another site handed out `count` OIDs from `first`, which is translated already, so
/// that they can be written here. It advances that Space's frontier, and never moves it back.
/// `BPL_INVALID` for OIDs in this site's own Space that it never handed out.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_ptxn_apply_creation(
    txn: Option<&mut bpl_ptxn>,
    first: bpl_oid,
    count: u32,
) -> bpl_status {
    call(|| using_ptxn(txn, |txn| txn.apply_creation(Oid(first), count)))
}

/// As `bpl_ptxn_allocate`, in the Space at `index` only. `BPL_INVALID` if that is another site's, and
/// `BPL_LIMIT` if it has too few Seids left.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_ptxn_allocate_in(
    txn: Option<&mut bpl_ptxn>,
    index: u32,
    count: u32,
    first: Option<&mut MaybeUninit<bpl_oid>>,
) -> bpl_status {
    call_into(first, || using_ptxn(txn, |txn| Ok(txn.allocate_in(index, count)?.0)))
}
