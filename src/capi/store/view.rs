//! Reading objects: a snapshot's, or a transaction's.

use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;

use super::Lease;
use super::partition::{bpl_partition, using_partition};
use crate::capi::arguments::{array, array_mut, array_to_fill, bpl_slice, string};
use crate::capi::boundary::{
    Handle, call, call_into, call_into_handle, call_into_optional, call_or_zero, required, using,
    using_mut,
};
use crate::capi::status::{BPL_OK, bpl_status};
use crate::error::error;
use crate::store::{Space, Txn, View};
use crate::{Error, Result};

/// A numbered set of objects in a partition. Its id is stable once committed, so a host may store it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct bpl_space {
    /// Never 0, and never used again after the Space is dropped.
    pub id: u32,
}

impl bpl_space {
    /// Refuses an id that no host was ever given.
    #[inline(always)]
    pub fn checked(self) -> Result<Space> {
        Space::from_id(self.id)
    }
}

impl From<Space> for bpl_space {
    fn from(space: Space) -> Self {
        Self { id: space.id() }
    }
}

/// An object's number in its Space. 0 is null, and the last is 2^32 - 2.
pub type bpl_seid = u32;

/// Reserved in each new Space for the host's first object, so its frontier starts at 2.
pub const BPL_ROOT: u32 = 1;

/// Whose view it is.
#[allow(clippy::large_enum_variant, reason = "it is boxed as a whole, and a view is most of both")]
// With this layout the view is at one offset in both, so a read does not ask which it is.
#[repr(u8)]
pub enum Viewer {
    /// Its own.
    Snapshot(View),
    /// A transaction's.
    Txn(Txn),
}

/// A partition as of one moment. It never changes, never waits for a transaction, and never makes
/// one wait. Serves one thread at a time, and may move between threads.
pub struct bpl_view {
    /// The view itself.
    pub viewer: Viewer,
    /// Its store.
    pub lease: Lease,
}

impl bpl_view {
    /// The view, whoever's it is.
    #[inline(always)]
    pub fn view(&mut self) -> &mut View {
        match &mut self.viewer {
            Viewer::Snapshot(view) => view,
            Viewer::Txn(txn) => txn.view(),
        }
    }
}

impl Handle for bpl_view {
    fn name() -> &'static str {
        "the view"
    }

    fn poison(&self, _cause: &Error) {
        self.lease.poison();
    }
}

/// Inside a wrapper: a call on a view.
#[inline(always)]
pub fn using_view<T>(
    view: Option<&mut bpl_view>,
    body: impl FnOnce(&mut View) -> Result<T>,
) -> Result<T> {
    using_mut(view, |view| {
        view.lease.process.check()?;
        body(view.view())
    })
}

#[cold]
fn no_object(space: bpl_space, seid: bpl_seid) -> Error {
    error!(NotFound, "there is no object at Seid {seid} of Space {}", space.id)
}

#[inline(always)]
fn lent(object: Option<&[u8]>, space: bpl_space, seid: bpl_seid) -> Result<bpl_slice> {
    object.map(bpl_slice::from).ok_or_else(|| no_object(space, seid))
}

/// Takes a snapshot of everything committed in the partition so far. It never waits for a writer.
/// While it is open, the store keeps the versions that it can see, and no others.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_view_open(
    partition: Option<&bpl_partition>,
    out: Option<&mut MaybeUninit<*mut bpl_view>>,
) -> bpl_status {
    call_into_handle(out, || {
        using_partition(partition, |bpl_partition { partition, lease }| {
            Ok(bpl_view { viewer: Viewer::Snapshot(partition.view()?), lease: lease.clone() })
        })
    })
}

/// The sequence number of the last commit in its partition that the view sees.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_view_sequence(view: Option<&bpl_view>) -> u64 {
    call_or_zero(|| {
        using(view, |view| {
            view.lease.process.check()?;
            Ok(match &view.viewer {
                Viewer::Snapshot(view) => view.sequence(),
                Viewer::Txn(txn) => txn.last_seen(),
            })
        })
    })
}

/// Finds a Space by name, or gives `BPL_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_find_space(
    view: Option<&mut bpl_view>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<bpl_space>>,
) -> bpl_status {
    call_into(out, || {
        using_view(view, |view| {
            // SAFETY: the host passes NULL or a terminated string.
            let name = unsafe { string(name, "the name") }?;
            let space = view.find_space(name)?.map(bpl_space::from);
            space.ok_or_else(|| error!(NotFound, "there is no Space named {}", name.escape_ascii()))
        })
    })
}

/// Calls `visit` with each named Space, in the byte order of their names, until it returns other
/// than 0. The name is valid during the call. `visit` may use the view, but not end it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_list_spaces(
    view: *mut bpl_view,
    visit: Option<
        unsafe extern "C" fn(context: *mut c_void, name: *const c_char, space: bpl_space) -> c_int,
    >,
    context: *mut c_void,
) -> bpl_status {
    call(|| {
        let mut from = Vec::new();
        loop {
            let mut spaces = Vec::new();
            // SAFETY: it is NULL or the host's view, and this borrow ends before the callback runs.
            using_view(unsafe { view.as_mut() }, |view| {
                view.spaces(&from, |name, space| {
                    spaces.push((CString::new(name).unwrap_or_default(), space));
                    spaces.len() < 64
                })
            })?;
            let visit = required(visit, "the callback")?;
            // SAFETY: the host's callback takes its context and a terminated string.
            let goes_on = |(name, space): &(CString, Space)| unsafe {
                visit(context, name.as_ptr(), (*space).into()) == 0
            };
            match spaces.last() {
                Some((last, _)) if spaces.iter().all(goes_on) => {
                    from = last.as_bytes_with_nul().to_vec()
                }
                _ => return Ok(()),
            }
        }
    })
}

/// The Space's frontier: the first Seid that it has not handed out.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_view_next_seid(
    view: Option<&mut bpl_view>,
    space: bpl_space,
    out: Option<&mut MaybeUninit<bpl_seid>>,
) -> bpl_status {
    call_into(out, || using_view(view, |view| view.next_seid(space.checked()?)))
}

/// Lends an object's bytes, aligned to 8, until this view's next get or its end. A cached object of
/// up to 64 KiB is not copied.
///
/// `BPL_NOT_FOUND` where there is no object (an empty one is an object), `BPL_INVALID` for another
/// partition's Space, `BPL_CORRUPT` for damage, and `BPL_NO_MEMORY` where it cannot fit under the
/// ceiling, so that only `bpl_view_read` will do.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_view_get(
    view: Option<&mut bpl_view>,
    space: bpl_space,
    seid: bpl_seid,
    out: Option<&mut MaybeUninit<bpl_slice>>,
) -> bpl_status {
    let (mut view, mut out) = (view, out);
    if let (Some(view), Some(out), Some(space)) =
        (&mut view, &mut out, Space::unless_internal(space.id))
        && view.lease.process.is_current()
        && let Some(bytes) = view.view().get_quickly(space, seid)
    {
        out.write(bpl_slice { data: bytes.as_ptr().cast(), len: bytes.len() });
        return BPL_OK;
    }
    get_in_full(view, space, seid, out)
}

/// Apart, so that the usual case needs no stack frame. It has C's ABI so that the call is a jump.
#[cold]
#[inline(never)]
extern "C" fn get_in_full(
    view: Option<&mut bpl_view>,
    space: bpl_space,
    seid: bpl_seid,
    out: Option<&mut MaybeUninit<bpl_slice>>,
) -> bpl_status {
    call_into(out, || using_view(view, |view| lent(view.get(space.checked()?, seid)?, space, seid)))
}

/// As `bpl_view_get`, but the bytes are valid until `bpl_view_unpin_all` or the view's end: a
/// tree's parent page, say. What is pinned counts against the memory ceiling.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_view_pin(
    view: Option<&mut bpl_view>,
    space: bpl_space,
    seid: bpl_seid,
    out: Option<&mut MaybeUninit<bpl_slice>>,
) -> bpl_status {
    call_into(out, || using_view(view, |view| lent(view.pin(space.checked()?, seid)?, space, seid)))
}

/// Pins `count` objects, reading together those that are on disk, and fills `count` slices. Where
/// there is no object, `data` is NULL. After a failure all are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_get_many(
    view: Option<&mut bpl_view>,
    space: bpl_space,
    seids: *const bpl_seid,
    count: usize,
    out: *mut bpl_slice,
) -> bpl_status {
    call(|| {
        // SAFETY: the host passes room for `count` slices.
        let out = unsafe { array_mut(out, count, "the output array") }?;
        let result = using_view(view, |view| {
            // SAFETY: the host passes `count` Seids.
            let seids = unsafe { array(seids, count, "the array of Seids") }?;
            view.pin_many(space.checked()?, seids, |position, bytes| {
                out[position].write(bytes.map(bpl_slice::from).unwrap_or_default());
            })
        });
        result.inspect_err(|_| out.fill(MaybeUninit::new(bpl_slice::default())))
    })
}

/// Brings `count` objects into the cache, reading together those that are on disk, and returns when
/// they are there. It pins and copies nothing, and passes over Seids with no object: a scan's read-ahead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_prefetch(
    view: Option<&mut bpl_view>,
    space: bpl_space,
    seids: *const bpl_seid,
    count: usize,
) -> bpl_status {
    call(|| {
        using_view(view, |view| {
            // SAFETY: the host passes `count` Seids.
            let seids = unsafe { array(seids, count, "the array of Seids") }?;
            view.prefetch(space.checked()?, seids)
        })
    })
}

/// Lets go of all that `bpl_view_pin` and `bpl_view_get_many` have pinned. Accepts NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_view_unpin_all(view: Option<&mut bpl_view>) {
    if view.is_some() {
        call_or_zero(|| {
            using_view(view, |view| {
                view.unpin_all();
                Ok(())
            })
        });
    }
}

/// Copies up to `len` bytes of an object from `offset`, reading only the part that is needed. The
/// object may be larger than memory. `got` is less than `len` only at the object's end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_read(
    view: Option<&mut bpl_view>,
    space: bpl_space,
    seid: bpl_seid,
    offset: u64,
    into: *mut c_void,
    len: usize,
    got: Option<&mut MaybeUninit<usize>>,
) -> bpl_status {
    call_into_optional(got, || {
        using_view(view, |view| {
            // SAFETY: the host passes `len` bytes to fill, which are written and never read.
            let into = unsafe { array_to_fill(into.cast::<u8>(), len, "the destination") }?;
            let read = view.read(space.checked()?, seid, offset as usize, into)?;
            read.map(|read| read.copied).ok_or_else(|| no_object(space, seid))
        })
    })
}

/// An object's size, from the index alone.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_view_size(
    view: Option<&mut bpl_view>,
    space: bpl_space,
    seid: bpl_seid,
    out: Option<&mut MaybeUninit<usize>>,
) -> bpl_status {
    call_into(out, || {
        using_view(view, |view| {
            view.size(space.checked()?, seid)?.ok_or_else(|| no_object(space, seid))
        })
    })
}

/// Fills `seids` with the first `capacity` Seids from `from` on that have objects, in order. `count`
/// is less than `capacity` only at the Space's end; otherwise go on from the last Seid plus one.
/// It reads only the index, and takes no time for unused Seids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_list(
    view: Option<&mut bpl_view>,
    space: bpl_space,
    from: bpl_seid,
    seids: *mut bpl_seid,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> bpl_status {
    call_into(count, || {
        using_view(view, |view| {
            // SAFETY: the host passes room for `capacity` Seids, which are written and never read.
            let seids = unsafe { array_to_fill(seids, capacity, "the array of Seids") }?;
            view.list(space.checked()?, from, seids)
        })
    })
}

/// Ends a view, and all the bytes that it lent. Does nothing for NULL or a transaction's view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_close(view: *mut bpl_view) {
    call_or_zero(|| {
        // SAFETY: it is NULL, or a view that has not ended.
        if let Some(bpl_view { viewer: Viewer::Snapshot(_), lease }) = unsafe { view.as_ref() } {
            // SAFETY: a snapshot's handle came from `bpl_view_open`, and this is its last use.
            Lease::end(lease.process, unsafe { Box::from_raw(view) });
        }
        Ok(())
    });
}
