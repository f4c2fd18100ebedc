//! Getting and returning a pool's memory.
//!
//! Each call first tries a fast path that cannot panic, and so needs no wrapper and no stack frame.
//! The rest is a function of the C ABI, which cannot unwind, so that the fast path can jump to it.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use super::arguments::{array, array_mut};
use super::boundary::{call, call_into, call_or_zero, required};
use super::flags::{BPL_BUFFER_UNINIT, only_flag};
use super::pool::{bpl_cache, bpl_pool};
use super::status::{BPL_OK, bpl_status};
use crate::Result;
use crate::pool::raw;

/// A buffer that the host holds.
pub struct bpl_buffer;

/// A buffer of at least `bytes`, which may be 0, at the pool's alignment. It is zeroed to its capacity
/// unless `flags` is `BPL_BUFFER_UNINIT`. `BPL_NO_MEMORY` if the system or the pool's limit refuses it;
/// `BPL_LIMIT` from 2^48 bytes.
/// cbindgen:prefix=BPL_DIRECT
#[unsafe(no_mangle)]
pub extern "C" fn bpl_buffer_get(
    pool: Option<&'static bpl_pool>,
    bytes: usize,
    flags: u32,
    mut out: Option<&mut MaybeUninit<*mut bpl_buffer>>,
) -> bpl_status {
    if flags == BPL_BUFFER_UNINIT
        && let (Some(central), Some(out)) = (bpl_pool::central(pool), &mut out)
        && let Some(memory) = raw::try_alloc(central, None, bytes)
    {
        out.write(memory.as_ptr().cast());
        return BPL_OK;
    }
    get_slowly(pool, bytes, flags, out)
}

#[inline(never)]
extern "C" fn get_slowly(
    pool: Option<&'static bpl_pool>,
    bytes: usize,
    flags: u32,
    out: Option<&mut MaybeUninit<*mut bpl_buffer>>,
) -> bpl_status {
    call_into(out, || {
        let zeroed = !only_flag(flags, BPL_BUFFER_UNINIT)?;
        let memory = raw::alloc(bpl_pool::required(pool)?, None, bytes)?;
        if zeroed {
            // SAFETY: it was just taken.
            unsafe { raw::zero(memory, bytes) };
        }
        Ok(memory.as_ptr().cast())
    })
}

/// The buffer's first byte, valid until the buffer is returned. NULL for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_buffer_data(buffer: *mut bpl_buffer) -> *mut c_void {
    buffer.cast()
}

/// How many bytes of the buffer may be used: at least what was asked for. 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_buffer_capacity(buffer: *const bpl_buffer) -> usize {
    // SAFETY: a buffer's handle is its memory's address.
    unsafe { bpl_usable_size(buffer.cast()) }
}

/// Gives a buffer back, as `bpl_free` does.
/// cbindgen:prefix=BPL_DIRECT
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_buffer_return(buffer: *mut bpl_buffer) {
    // SAFETY: a buffer's handle is its memory's address.
    unsafe { free(None, buffer.cast()) }
}

/// At least `bytes`, which may be 0, at the pool's alignment and not zeroed. NULL on failure, with the
/// reason in `bpl_last_error`. Not for use in a signal handler, like `malloc`.
/// cbindgen:prefix=BPL_DIRECT
#[unsafe(no_mangle)]
pub extern "C" fn bpl_alloc(pool: Option<&'static bpl_pool>, bytes: usize) -> *mut c_void {
    match bpl_pool::central(pool).and_then(|central| raw::try_alloc(central, None, bytes)) {
        Some(memory) => memory.as_ptr().cast(),
        None => alloc_slowly(pool, bytes),
    }
}

#[inline(never)]
extern "C" fn alloc_slowly(pool: Option<&'static bpl_pool>, bytes: usize) -> *mut c_void {
    call_or_zero(|| Ok(raw::alloc(bpl_pool::required(pool)?, None, bytes)?.as_ptr().cast()))
}

/// Makes `memory` hold `bytes`, keeping as much of its contents as fits. If it moves, the old pointer is
/// given back and the new one is `pool`'s. With NULL for `memory` this is `bpl_alloc`, and 0 is a size
/// like any other. On failure it returns NULL, and `memory` is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_realloc(
    pool: Option<&'static bpl_pool>,
    memory: *mut c_void,
    bytes: usize,
) -> *mut c_void {
    let Some(memory) = NonNull::new(memory.cast()) else { return bpl_alloc(pool, bytes) };
    // SAFETY: the caller holds the memory.
    let moved = || unsafe { raw::realloc(bpl_pool::required(pool)?, memory, bytes) };
    call_or_zero(|| Ok(moved()?.as_ptr().cast()))
}

/// How many bytes of `memory`, which the caller holds, may be used. 0 for NULL, or if it is no pool's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_usable_size(memory: *const c_void) -> usize {
    let memory = NonNull::new(memory.cast_mut().cast());
    // SAFETY: the caller holds the memory.
    call_or_zero(|| Ok(memory.and_then(|memory| unsafe { raw::usable_bytes(memory) }).unwrap_or(0)))
}

/// Gives memory back to its pool, from any thread, even after the pool has closed.
///
/// A second return of memory that is still idle, or a pointer that is no pool's, changes nothing: it is
/// counted in `bpl_pool_stats` and named in `bpl_last_error`. Two returns that race, or a return of
/// memory that has been handed out again, cannot be caught.
/// cbindgen:prefix=BPL_DIRECT
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_free(memory: *mut c_void) {
    // SAFETY: the caller gives the memory up.
    unsafe { free(None, memory) }
}

/// # Safety
/// The caller gives `memory` up.
#[inline(always)]
unsafe fn free(cache: Option<&bpl_cache>, memory: *mut c_void) {
    // SAFETY: the contracts are the same.
    unsafe {
        if !raw::try_free(cache.map(|cache| cache.0.shard), memory.cast()) {
            free_slowly(memory, cache);
        }
    }
}

#[inline(never)]
unsafe extern "C" fn free_slowly(memory: *mut c_void, cache: Option<&bpl_cache>) {
    // SAFETY: the caller gives the memory up.
    call_or_zero(|| unsafe { raw::free(cache.map(|cache| cache.0.shard), memory.cast()) });
}

/// Fills `out` with `count` pointers as from `bpl_alloc`. It gets all of them, or fails as
/// `bpl_buffer_get` does and gets none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_alloc_batch(
    pool: Option<&'static bpl_pool>,
    bytes: usize,
    count: usize,
    out: *mut *mut c_void,
) -> bpl_status {
    call(|| {
        // SAFETY: the caller passes room for `count` pointers.
        let slots = unsafe { array_mut(out, count, "the output array") }?;
        let mut taken_count = 0;
        let filled = bpl_pool::required(pool).and_then(|central| {
            slots.iter_mut().try_for_each(|slot| -> Result<()> {
                slot.write(raw::alloc(central, None, bytes)?.as_ptr().cast());
                taken_count += 1;
                Ok(())
            })
        });
        if filled.is_err() {
            // SAFETY: these many were just written to `out`, and nobody else has seen them.
            unsafe { bpl_free_batch(slots.as_ptr().cast(), taken_count) };
            slots.fill(MaybeUninit::new(ptr::null_mut()));
        }
        filled
    })
}

/// Gives back `count` pointers as `bpl_free` does. They may be of any sizes and pools, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_free_batch(memories: *const *mut c_void, count: usize) {
    // SAFETY: the caller passes `count` pointers, and gives each up.
    call_or_zero(|| unsafe {
        array(memories, count, "the array")?.iter().for_each(|&memory| free(None, memory));
        Ok(())
    });
}

/// As `bpl_alloc`, from an explicit cache in place of the thread's.
/// cbindgen:prefix=BPL_DIRECT
#[unsafe(no_mangle)]
pub extern "C" fn bpl_cache_alloc(cache: Option<&mut bpl_cache>, bytes: usize) -> *mut c_void {
    let shard = cache.as_ref().map(|cache| cache.0.shard);
    match shard.and_then(|shard| raw::try_alloc(shard.central, Some(shard), bytes)) {
        Some(memory) => memory.as_ptr().cast(),
        None => cache_alloc_slowly(cache, bytes),
    }
}

#[inline(never)]
extern "C" fn cache_alloc_slowly(cache: Option<&mut bpl_cache>, bytes: usize) -> *mut c_void {
    call_or_zero(|| {
        let shard = required(cache, "the cache")?.0.shard;
        Ok(raw::alloc(shard.central, Some(shard), bytes)?.as_ptr().cast())
    })
}

/// As `bpl_free`, and takes any pool's memory. What came from `cache` goes back to it with no atomic
/// operation. With NULL for `cache` this is `bpl_free`.
/// cbindgen:prefix=BPL_DIRECT
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_cache_free(cache: Option<&mut bpl_cache>, memory: *mut c_void) {
    // SAFETY: the caller gives the memory up.
    unsafe { free(cache.as_deref(), memory) }
}
