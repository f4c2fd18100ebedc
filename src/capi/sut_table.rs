//! `bpl_sut`: allocating segments, and reading and changing their table.

use std::mem::MaybeUninit;

use static_assertions::const_assert_eq;

use super::arguments::{array, array_mut};
use super::boundary::{call, call_into};
use super::options::{SizedStruct, read_options, write_sized};
use super::status::bpl_status;
use super::sut::{bpl_segment, bpl_sut, changing, reading};
use crate::Result;
use crate::drives::Tier;
use crate::error::error;
use crate::sut::{Policy, Request, SegmentId, SegmentInfo};

/// As `tier`: the drives in `dirs`.
pub const BPL_SUT_HOT: u32 = 0;
/// As `tier`: the drives in `cold_dirs`.
pub const BPL_SUT_COLD: u32 = 1;

/// As `policy`: by dead bytes over live bytes, times the square root of age. The least copying in all.
pub const BPL_SUT_COST_BENEFIT: u32 = 0;
/// As `policy`: by fewest live bytes. The most space soonest.
pub const BPL_SUT_EMPTIEST: u32 = 1;

fn tier_from(tier: u32) -> Result<Tier> {
    let known = Tier::ALL.get(tier as usize).copied();
    known.ok_or_else(|| error!(Invalid, "the tier is {tier}, and not BPL_SUT_HOT or BPL_SUT_COLD"))
}

fn stream_from(stream: u32) -> Result<u8> {
    u8::try_from(stream).map_err(|_| error!(Invalid, "the stream is {stream}, and the last is 255"))
}

/// What `bpl_sut_allocate` is to take.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_sut_request {
    /// The size of this struct.
    pub size: usize,
    /// Default `BPL_SUT_HOT`.
    pub tier: u32,
    /// A label of yours, 0 to 255, which the table keeps.
    pub stream: u32,
    /// Fail unless this many preallocated free segments remain: a reserve for your cleaner.
    pub keep_free: u32,
    /// If not 0, prefer a segment that has been written before, where small syncs are faster.
    pub prefer_written: u32,
}

/// What the table says about a segment.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct bpl_segment_info {
    /// Which segment it is.
    pub segment: bpl_segment,
    /// The sum of its adjustments.
    pub live_bytes: u32,
    /// The stream that it was allocated for.
    pub stream: u32,
    /// 1 if anything has it reserved, or else 0.
    pub reserved: u32,
    /// How many segments had been allocated before it.
    pub born: u64,
    /// A number that no other allocation ever shares, even after a crash.
    pub incarnation: u64,
}

impl From<(SegmentId, SegmentInfo)> for bpl_segment_info {
    fn from((SegmentId(segment), info): (SegmentId, SegmentInfo)) -> Self {
        let SegmentInfo { live_bytes, stream, born, incarnation, reserved } = info;
        Self {
            segment,
            live_bytes,
            stream: stream.into(),
            reserved: reserved.into(),
            born,
            incarnation,
        }
    }
}

/// A change to a segment's live bytes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_sut_change {
    /// The segment to change.
    pub segment: bpl_segment,
    /// What to add. Negative for bytes that have died.
    pub bytes: i32,
}

/// One tier's totals, and the table's own.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_sut_stats {
    /// The size of this struct.
    pub size: usize,
    /// The size of every segment.
    pub segment_bytes: u64,
    /// Segments that have live bytes, are reserved, or wait for a checkpoint to free them.
    pub used_segments: u64,
    /// Segments that are preallocated and free.
    pub free_segments: u64,
    /// Those, and as many more as fit under the capacity. The file system may have less room.
    pub available_segments: u64,
    /// The sum of all segments' live bytes.
    pub live_bytes: u64,
    /// Segments allocated so far, in both tiers. A segment's age is this less its `born`.
    pub clock: u64,
    /// What the table has written of itself since opening, in both tiers.
    pub table_written_bytes: u64,
    /// The table's memory, for both tiers.
    pub resident_bytes: u64,
}

// SAFETY: a word and then four half words, all integers.
unsafe impl SizedStruct for bpl_sut_request {}
// SAFETY: nine integers of one width.
unsafe impl SizedStruct for bpl_sut_stats {}

const_assert_eq!(size_of::<bpl_sut_request>(), 24);
const_assert_eq!(size_of::<bpl_segment_info>(), 32);
const_assert_eq!(size_of::<bpl_sut_change>(), 8);
const_assert_eq!(size_of::<bpl_sut_stats>(), 72);

/// Takes a free segment from the next drive in turn, growing the tier if need be. It comes back
/// reserved, preallocated, with no live bytes, and perhaps with old contents. `request` may be NULL.
///
/// `BPL_NO_SPACE` if the capacity or the drives are full. That does not stop later calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_allocate(
    sut: Option<&bpl_sut>,
    request: *const bpl_sut_request,
    out: Option<&mut MaybeUninit<bpl_segment_info>>,
) -> bpl_status {
    call_into(out, || {
        // SAFETY: the caller vouches for as many bytes as its size says.
        let given = unsafe { read_options(request) }?;
        let (tier, stream) = (tier_from(given.tier)?, stream_from(given.stream)?);
        let (keep_free, prefer_written) = (given.keep_free, given.prefer_written != 0);
        let new =
            changing(sut, |sut| sut.allocate(Request { tier, stream, keep_free, prefer_written }))?;
        let (born, incarnation) = (new.born, new.incarnation);
        Ok((new.segment, SegmentInfo { live_bytes: 0, stream, born, incarnation, reserved: true })
            .into())
    })
}

/// Keeps a segment from becoming free, as while a reader needs it. Reservations are counted, and
/// last only as long as the handle. `BPL_INVALID` if the segment is free.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_sut_reserve(sut: Option<&bpl_sut>, segment: bpl_segment) -> bpl_status {
    call(|| changing(sut, |sut| sut.reserve(SegmentId(segment))))
}

/// Drops one reservation. `BPL_INVALID` if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_sut_release(sut: Option<&bpl_sut>, segment: bpl_segment) -> bpl_status {
    call(|| changing(sut, |sut| sut.try_release(SegmentId(segment))))
}

/// For recovery: reserves a segment whether or not the table has it free, and records the incarnation
/// that your log gives for it. The stream is recorded if it was free. Works with `BPL_READ_ONLY` too.
/// `BPL_CORRUPT` if there is no such segment.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_sut_adopt(
    sut: Option<&bpl_sut>,
    segment: bpl_segment,
    stream: u32,
    incarnation: u64,
) -> bpl_status {
    call(|| {
        changing(sut, |sut| {
            sut.adopt(SegmentId(segment), stream_from(stream)?)?;
            sut.set_incarnation(SegmentId(segment), incarnation)
        })
    })
}

/// Applies all of the changes or none. A segment may appear more than once. `BPL_INVALID` if one is
/// free, or its total would leave the range from 0 to the segment size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_adjust(
    sut: Option<&bpl_sut>,
    changes: *const bpl_sut_change,
    count: usize,
) -> bpl_status {
    call(|| {
        // SAFETY: the caller vouches for `count` changes.
        let changes = unsafe { array(changes, count, "changes") }?;
        let changes: Vec<_> =
            changes.iter().map(|it| (SegmentId(it.segment), it.bytes.into())).collect();
        changing(sut, |sut| sut.adjust(&changes))
    })
}

/// What the table says about a segment. `BPL_INVALID` if there is no such segment.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_sut_info(
    sut: Option<&bpl_sut>,
    segment: bpl_segment,
    out: Option<&mut MaybeUninit<bpl_segment_info>>,
) -> bpl_status {
    let segment = SegmentId(segment);
    call_into(out, || reading(sut, |sut| Ok((segment, sut.info(segment)?).into())))
}

/// Copies as many of `found` as fit, and returns how many that is.
fn fill(into: &mut [MaybeUninit<bpl_segment_info>], found: Vec<(SegmentId, SegmentInfo)>) -> usize {
    into.iter_mut().zip(found).map(|(place, found)| _ = place.write(found.into())).count()
}

/// Lists segments with live bytes in order, from `first` on: 0 for all of both tiers, and then one
/// more than the last that was listed. `*count` is less than `capacity` only at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_list(
    sut: Option<&bpl_sut>,
    first: bpl_segment,
    into: *mut bpl_segment_info,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> bpl_status {
    call_into(count, || {
        // SAFETY: the caller vouches for room for `capacity` elements.
        let into = unsafe { array_mut(into, capacity, "into") }?;
        Ok(fill(into, reading(sut, |sut| sut.used_from(SegmentId(first), capacity))?))
    })
}

/// Lists up to `capacity` unreserved segments with live bytes, the most worth cleaning first. The time
/// depends on `capacity`, not on the table's size. Past 5,440 segments, cost-benefit is approximate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_victims(
    sut: Option<&bpl_sut>,
    tier: u32,
    policy: u32,
    into: *mut bpl_segment_info,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> bpl_status {
    call_into(count, || {
        let policy = match policy {
            BPL_SUT_COST_BENEFIT => Policy::CostBenefit,
            BPL_SUT_EMPTIEST => Policy::Emptiest,
            _ => return Err(error!(Invalid, "there is no policy {policy}")),
        };
        // SAFETY: the caller vouches for room for `capacity` elements.
        let into = unsafe { array_mut(into, capacity, "into") }?;
        Ok(fill(into, reading(sut, |sut| sut.victims(tier_from(tier)?, capacity, policy))?))
    })
}

/// Gives a tier's free segments beyond `keep_free` back to the file system. Where that cannot punch
/// holes, only those after the last segment in use go back.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_sut_trim(sut: Option<&bpl_sut>, tier: u32, keep_free: u32) -> bpl_status {
    call(|| changing(sut, |sut| sut.trim(tier_from(tier)?, keep_free)))
}

/// Makes sure that `count` free hot segments have been written before, for `prefer_written`. Call it
/// when idle. `BPL_NO_SPACE` if there is room only for fewer, which are still made ready.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_sut_zero_ahead(sut: Option<&bpl_sut>, count: u32) -> bpl_status {
    call(|| changing(sut, |sut| sut.zero_ahead(count)))
}

/// Fills `out`, whose `size` must be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_get_stats(
    sut: Option<&bpl_sut>,
    tier: u32,
    out: *mut bpl_sut_stats,
) -> bpl_status {
    let gather = || {
        let tier = tier_from(tier)?;
        reading(sut, |sut| {
            let stats = sut.stats(tier);
            Ok(bpl_sut_stats {
                size: 0,
                segment_bytes: sut.segment_bytes().into(),
                used_segments: stats.used_segments,
                free_segments: stats.free_segments,
                available_segments: sut.available(tier),
                live_bytes: stats.live_bytes,
                clock: sut.clock(),
                table_written_bytes: sut.bytes_written(),
                resident_bytes: sut.resident_bytes(),
            })
        })
    };
    // SAFETY: the caller vouches for as many bytes as its size says.
    call(|| unsafe { write_sized(out, gather) })
}
