//! The flags that calls take.

use crate::Result;
use crate::error::ensure;

/// Commit: on stable storage when the call returns.
pub const BPL_DURABLE: u32 = 0;
/// Open: make it if it is not there.
pub const BPL_CREATE: u32 = 1;
/// Store open: shares the store with other readers, not with a writer.
pub const BPL_READ_ONLY: u32 = 2;
/// Commit: durable within the flush interval.
pub const BPL_LAZY: u32 = 4;
/// Buffer get: skip the zeroing.
pub const BPL_BUFFER_UNINIT: u32 = 8;

/// As `timeout_ms`: no limit. A begin that runs out of time is `BPL_BUSY`.
pub const BPL_WAIT: u32 = u32::MAX;

/// Refuses any flag outside `allowed`.
#[inline(always)]
pub fn check_flags(flags: u32, allowed: u32) -> Result<()> {
    let unknown = flags & !allowed;
    ensure!(unknown == 0, Invalid, "this call does not take the flag {unknown:#x}");
    Ok(())
}

/// Whether `flag` is set, for a call that takes no other.
#[inline(always)]
pub fn only_flag(flags: u32, flag: u32) -> Result<bool> {
    check_flags(flags, flag)?;
    Ok(flags != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_calls_flag_is_refused_by_value() {
        assert!(only_flag(BPL_LAZY, BPL_LAZY).unwrap());
        assert!(!only_flag(BPL_DURABLE, BPL_LAZY).unwrap());
        let error = only_flag(BPL_LAZY | BPL_CREATE, BPL_LAZY).unwrap_err();
        assert_eq!(error.to_string(), "this call does not take the flag 0x1");
    }
}
