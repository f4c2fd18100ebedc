//! Pools: opening, trimming, statistics, and explicit caches.

use std::mem::{self, MaybeUninit, offset_of};
use std::ptr;

use static_assertions::const_assert_eq;

use super::boundary::{call, call_into, call_into_handle, call_or_zero, required};
use super::options::{SizedStruct, given, read_options, write_sized};
use super::status::bpl_status;
use crate::Result;
use crate::error::ensure;
use crate::pool::{Cache, Central, Pool, PoolOptions};

/// A source of aligned memory for any number of threads. It works in a forked child.
pub struct bpl_pool(Central);

/// What each thread has in a pool by itself, as a handle: for fibers and tasks that move between
/// threads. It serves one thread at a time.
pub struct bpl_cache(pub(super) Cache);

// So the handle is the pool's own address, and a get loads no pointer to find it.
const_assert_eq!(size_of::<bpl_pool>(), size_of::<Central>());

impl bpl_pool {
    #[inline(always)]
    pub(super) fn central(pool: Option<&'static Self>) -> Option<&'static Central> {
        pool.map(|pool| &pool.0)
    }

    #[inline(always)]
    pub(super) fn required(pool: Option<&'static Self>) -> Result<&'static Central> {
        required(Self::central(pool), "the pool")
    }
}

/// How a pool behaves.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_pool_options {
    /// The size of this struct.
    pub size: usize,
    /// Of every buffer: a power of two, 16 to 65536. Default 4096. At 16 the pool is a general allocator.
    pub alignment: u64,
    /// The most idle memory that the pool keeps, its threads' caches included. Default 1 GiB; 1 caches
    /// nothing. It does not bound what the host holds.
    pub budget_bytes: u64,
    /// The most memory that the pool takes, held and idle together. Default none. A get that would pass
    /// it first takes back all that is idle, and then fails with `BPL_NO_MEMORY`.
    pub limit_bytes: u64,
    /// 1 to catch writes past a buffer's end and returns of a pointer into its middle. Gets and returns
    /// are slower, and a buffer's usable size is exactly what was asked for.
    pub checked: u64,
}

const_assert_eq!(size_of::<bpl_pool_options>(), 40);
const_assert_eq!(offset_of!(bpl_pool_options, budget_bytes), 16);
// SAFETY: it is `repr(C)`, and all its fields are 64-bit integers.
unsafe impl SizedStruct for bpl_pool_options {}

/// Where a pool's memory is. The figures are exact while no other thread is using the pool.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_pool_stats {
    /// The size of this struct.
    pub size: usize,
    /// The capacity of the buffers that the host holds.
    pub held_bytes: u64,
    /// All that the budget bounds: the sum of the next three.
    pub idle_bytes: u64,
    /// Idle in the caches of threads, and in explicit ones.
    pub cached_bytes: u64,
    /// Idle in the depot, which all threads share.
    pub depot_bytes: u64,
    /// Idle pages, ready for any size.
    pub spare_bytes: u64,
    /// Unused parts of 64 KiB slabs that also have buffers out. Only at an alignment below 4096.
    pub fragment_bytes: u64,
    /// How much of the budget is spoken for: at least `idle_bytes`.
    pub leased_bytes: u64,
    /// Threads and explicit caches that have a part of the budget.
    pub cache_count: u64,
    /// Returns that were refused, of a buffer that was idle or of a pointer that starts none.
    pub bad_return_count: u64,
    /// Returns that a checked pool found written past their end.
    pub overrun_count: u64,
    /// Returns, anywhere in the process, of memory that no pool has.
    pub foreign_return_count: u64,
}

const_assert_eq!(size_of::<bpl_pool_stats>(), 96);
// SAFETY: it is `repr(C)`, and all its fields are 64-bit integers.
unsafe impl SizedStruct for bpl_pool_stats {}

/// Opens a pool, which takes memory only as it is asked for. `BPL_INVALID` for a bad option.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_pool_open(
    options: *const bpl_pool_options,
    out: Option<&mut MaybeUninit<*mut bpl_pool>>,
) -> bpl_status {
    call_into(out, || {
        // SAFETY: the caller passes NULL or a struct as large as its `size` says.
        let options = unsafe { read_options(options) }?;
        ensure!(options.checked <= 1, Invalid, "checked is {}, not 0 or 1", options.checked);
        let default = PoolOptions::default();
        let pool = Pool::open(PoolOptions {
            alignment: given(options.alignment).map_or(default.alignment, |bytes| bytes as usize),
            budget_bytes: given(options.budget_bytes).unwrap_or(default.budget_bytes),
            limit_bytes: given(options.limit_bytes),
            checked: options.checked == 1,
        })?;
        Ok(ptr::from_ref(mem::ManuallyDrop::new(pool).0).cast_mut().cast())
    })
}

/// Gives all idle memory back to the system, from every thread's cache too. Others may be using the pool.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_pool_trim(pool: Option<&'static bpl_pool>) {
    call_or_zero(|| bpl_pool::required(pool).map(Central::trim));
}

/// Fills `out`, whose `size` must be set. It visits every cache, and costs gets and returns nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_pool_get_stats(
    pool: Option<&'static bpl_pool>,
    out: *mut bpl_pool_stats,
) -> bpl_status {
    let stats = || {
        let stats = bpl_pool::required(pool)?.stats();
        Ok(bpl_pool_stats {
            size: size_of::<bpl_pool_stats>(),
            held_bytes: stats.held_bytes,
            idle_bytes: stats.idle_bytes(),
            cached_bytes: stats.cached_bytes,
            depot_bytes: stats.depot_bytes,
            spare_bytes: stats.spare_bytes,
            fragment_bytes: stats.fragment_bytes,
            leased_bytes: stats.leased_bytes,
            cache_count: stats.cache_count,
            bad_return_count: stats.bad_return_count,
            overrun_count: stats.overrun_count,
            foreign_return_count: stats.foreign_return_count,
        })
    };
    // SAFETY: the caller passes NULL or a struct as large as its `size` says.
    call(|| unsafe { write_sized(out, stats) })
}

/// Ends the handle, and gives idle memory back to the system. No other call on this handle may be
/// running, but returns may be. Memory that is still out stays valid, and may be given back later.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_pool_close(pool: Option<&'static bpl_pool>) {
    call_or_zero(|| {
        drop(bpl_pool::central(pool).map(Pool));
        Ok(())
    });
}

/// Opens an explicit cache. It keeps the pool working until it is closed, even past `bpl_pool_close`.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_cache_open(
    pool: Option<&'static bpl_pool>,
    out: Option<&mut MaybeUninit<*mut bpl_cache>>,
) -> bpl_status {
    call_into_handle(out, || Ok(bpl_cache(Pool::share(bpl_pool::required(pool)?).cache())))
}

/// Ends the handle, and passes its idle memory to the pool. Memory that is still out stays valid.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_cache_close(cache: Option<Box<bpl_cache>>) {
    call_or_zero(|| {
        drop(cache);
        Ok(())
    });
}
