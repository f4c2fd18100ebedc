//! The library's version.

use std::ffi::c_char;

/// This header's major version. The SONAME changes with it.
pub const BPL_VERSION_MAJOR: u32 = 0;
/// This header's minor version.
pub const BPL_VERSION_MINOR: u32 = 1;
/// This header's patch level.
pub const BPL_VERSION_PATCH: u32 = 0;
/// This header's version as one number that grows with each release.
pub const BPL_VERSION_NUMBER: u32 =
    BPL_VERSION_MAJOR * 1_000_000 + BPL_VERSION_MINOR * 1000 + BPL_VERSION_PATCH;

/// The loaded library's version, as "major.minor.patch". Never to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The loaded library's `BPL_VERSION_NUMBER`.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_version_number() -> u32 {
    BPL_VERSION_NUMBER
}
