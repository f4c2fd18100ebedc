//! A store's options, and its callbacks.

use std::ffi::{c_char, c_void};
use std::sync::Arc;
use std::time::Duration;

use static_assertions::const_assert_eq;

use crate::capi::arguments::{paths, terminated};
use crate::capi::options::{SizedStruct, given, read_options};
use crate::capi::status::bpl_status;
use crate::error::error;
use crate::files::FilesOptions;
use crate::inspect::Location;
use crate::io::{BackendChoice, Io};
use crate::store::{Level, Listener, StoreOptions, TierOptions};
use crate::{Error, Result};

/// A message's level: the store is working as it should.
pub const BPL_LOG_INFO: u32 = 0;
/// A message's level: the store works, but slower or with less to spare than it could.
pub const BPL_LOG_WARNING: u32 = 1;

/// Start from `BPL_STORE_OPTIONS_INIT`. A field left zero means its default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_store_options {
    /// The size of this struct.
    pub size: usize,
    /// The ceiling on all the store's memory: 8 MiB or more. Default 1 GiB, taken only as needed.
    pub memory_bytes: u64,
    /// The ceiling on what it occupies in `dirs`, all together: 32 segments or more. Default none.
    pub capacity_bytes: u64,
    /// The stripe unit of new files in `dirs`: a multiple of 4 KiB. Default 64 KiB.
    pub stripe_bytes: u64,
    /// One directory for each drive of the cold tier. To write, it needs `capacity_bytes`. Every open of a store
    /// that has one must give it. A store that has none gains one only with `BPL_ADD_COLD_TIER`.
    pub cold_dirs: *const *const c_char,
    /// How many `cold_dirs` there are.
    pub cold_dir_count: usize,
    /// The ceiling on what it occupies in `cold_dirs`, all together: 32 segments or more. Default none.
    pub cold_capacity_bytes: u64,
    /// With a cold tier: a larger object goes straight to it. 64 KiB or more. Default 512 KiB.
    pub write_through_bytes: u64,
    /// How much is gathered before it is promoted. Default 2 MiB. A 32nd of `memory_bytes` at most is used.
    pub promotion_bytes: u64,
    /// The Seids that share their heat and are demoted together: a power of two up to 256. Default 64.
    pub bucket_seids: u64,
    /// Demotion starts when live objects fill this much of the hot capacity that files leave:
    /// 10 to 95. Default 85.
    pub hot_percent: u32,
    /// If not zero, objects are also promoted, demoted and written through at random. For tests.
    pub stress_tiers: u32,
    /// The unit of allocation and cleaning in a new store: a power of two from 32 KiB to 16 MiB.
    /// Default 1 MiB, or down to 256 KiB for a hot tier of under 512 MiB.
    pub segment_bytes: u64,
    /// The most files to keep open. Default a quarter of `RLIMIT_NOFILE`.
    pub descriptor_budget: u64,
    /// A lazy commit is durable within this time. Default 1,000.
    pub flush_interval_ms: u32,
    /// If not zero, the store starts no thread, and the host calls `bpl_store_maintain`.
    pub no_threads: u32,
    /// Receives lines for the host's log. The text is valid during the call. Both callbacks may be
    /// called from any thread, several at once, and must not call Bedplate.
    pub on_message:
        Option<unsafe extern "C" fn(context: *mut c_void, level: u32, text: *const c_char)>,
    /// Receives each failure in work that no call was waiting for.
    pub on_background_error:
        Option<unsafe extern "C" fn(context: *mut c_void, status: bpl_status, text: *const c_char)>,
    /// Passed to both callbacks.
    pub callback_context: *mut c_void,
    /// A file of up to this size lives in the log, and not in files of its own: 1 MiB at most.
    /// Default 32 KiB.
    pub small_file_bytes: u64,
    /// The stripe unit of new files in `cold_dirs`: a multiple of 4 KiB. Default 1 MiB.
    pub cold_stripe_bytes: u64,
    /// With a cold tier: the most of a new file's start that goes to `dirs`. Default 32 MiB; 1 for none.
    pub file_prefix_bytes: u64,
    /// With a cold tier: how much of a file's start stays in memory once read. Default 256 KiB; 1 for none.
    pub file_head_bytes: u64,
}

const_assert_eq!(size_of::<bpl_store_options>(), 168);

// SAFETY: integers and nullable pointers, with the narrow fields in pairs.
unsafe impl SizedStruct for bpl_store_options {}

impl bpl_store_options {
    pub(super) fn for_files(&self) -> Result<FilesOptions> {
        let defaults = FilesOptions::default();
        let or = |value: u64, default: u64| given(value).unwrap_or(default);
        let options = FilesOptions {
            stripe_bytes: or(self.stripe_bytes, defaults.stripe_bytes),
            cold_stripe_bytes: or(self.cold_stripe_bytes, defaults.cold_stripe_bytes),
            small_file_bytes: or(self.small_file_bytes, defaults.small_file_bytes),
            head_bytes: or(self.file_head_bytes, defaults.head_bytes),
            prefix_bytes: or(self.file_prefix_bytes, defaults.prefix_bytes),
        };
        options.check().map(|()| options)
    }

    /// All but the directories and the access.
    pub(super) fn for_store(&self) -> Result<StoreOptions> {
        let (defaults, tiers) = (StoreOptions::default(), TierOptions::default());
        let segment_bytes =
            given(self.segment_bytes).map_or(Ok(defaults.segment_bytes), u32::try_from);
        let has_callback = self.on_message.is_some() || self.on_background_error.is_some();
        Ok(StoreOptions {
            memory_bytes: given(self.memory_bytes).unwrap_or(defaults.memory_bytes),
            capacity_bytes: given(self.capacity_bytes),
            cold_capacity_bytes: given(self.cold_capacity_bytes),
            tiers: TierOptions {
                bucket_seids: given(self.bucket_seids).unwrap_or(tiers.bucket_seids),
                hot_percent: given(self.hot_percent.into()).unwrap_or(tiers.hot_percent),
                write_through_bytes: given(self.write_through_bytes)
                    .unwrap_or(tiers.write_through_bytes),
                promotion_bytes: given(self.promotion_bytes).unwrap_or(tiers.promotion_bytes),
                stress: self.stress_tiers != 0,
            },
            segment_bytes: segment_bytes.map_err(|_| {
                error!(Invalid, "segment_bytes is {}, over 16 MiB", self.segment_bytes)
            })?,
            flush_interval: given(self.flush_interval_ms.into())
                .map_or(defaults.flush_interval, Duration::from_millis),
            background_threads: self.no_threads == 0,
            descriptor_budget: given(self.descriptor_budget).map(|budget| budget as usize),
            listener: has_callback.then(|| Arc::new(Callbacks(*self)) as Arc<dyn Listener>),
            ..defaults
        })
    }
}

/// Where a host says that a store is, or is to be.
///
/// # Safety
/// `dirs` and the options' `cold_dirs` are as [`paths`] asks, and `options` is NULL or of its size.
pub(crate) unsafe fn location(
    dirs: *const *const c_char,
    dir_count: usize,
    options: *const bpl_store_options,
) -> Result<Location> {
    // SAFETY: the caller vouches for both.
    let (dirs, options) = unsafe { (paths(dirs, dir_count, "dirs")?, read_options(options)?) };
    // SAFETY: the caller vouches for `cold_dir_count` strings.
    let cold_dirs = unsafe { paths(options.cold_dirs, options.cold_dir_count, "cold_dirs")? };
    let store = StoreOptions { dirs, cold_dirs, ..options.for_store()? };
    Ok(Location { store, files: options.for_files()?, io: Io::system(BackendChoice::Auto)? })
}

struct Callbacks(bpl_store_options);

// SAFETY: only the callbacks and their context are used, which the host offers to any thread.
unsafe impl Send for Callbacks {}
// SAFETY: the header tells the host that they may be called from several threads at once.
unsafe impl Sync for Callbacks {}

impl Listener for Callbacks {
    fn message(&self, level: Level, text: &str) {
        let level = if level == Level::Info { BPL_LOG_INFO } else { BPL_LOG_WARNING };
        if let Some(callback) = self.0.on_message {
            // SAFETY: the host keeps its callback and context valid until the store is closed.
            unsafe { callback(self.0.callback_context, level, terminated(text).as_ptr()) };
        }
    }

    fn background_error(&self, error: &Error) {
        let text = terminated(&error.to_string());
        if let Some(callback) = self.0.on_background_error {
            // SAFETY: the host keeps its callback and context valid until the store is closed.
            unsafe { callback(self.0.callback_context, error.kind() as bpl_status, text.as_ptr()) };
        }
    }
}
