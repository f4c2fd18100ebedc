//! The flags that calls take.

use std::time::Duration;

use crate::Result;
use crate::drives::Access;
use crate::error::{ensure, error};
use crate::store::Durability;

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
/// Store or table open: if it has no cold tier, `cold_dirs` become one, for good.
pub const BPL_ADD_COLD_TIER: u32 = 16;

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

/// A `timeout_ms` argument.
#[inline(always)]
pub fn timeout(timeout_ms: u32) -> Option<Duration> {
    (timeout_ms != BPL_WAIT).then(|| Duration::from_millis(timeout_ms.into()))
}

/// A commit's flags.
#[inline(always)]
pub fn durability(flags: u32) -> Result<Durability> {
    Ok(if only_flag(flags, BPL_LAZY)? { Durability::Lazy } else { Durability::Durable })
}

/// What the flags of an open of drives allow, and whether that includes adding a cold tier.
pub fn open_flags(flags: u32) -> Result<(Access, bool)> {
    check_flags(flags, BPL_CREATE | BPL_READ_ONLY | BPL_ADD_COLD_TIER)?;
    let access = match (flags & BPL_READ_ONLY != 0, flags & BPL_CREATE != 0) {
        (false, false) => Access::ReadWrite,
        (false, true) => Access::Create,
        _ if flags == BPL_READ_ONLY => Access::ReadOnly,
        _ => {
            return Err(error!(
                Invalid,
                "the flag BPL_READ_ONLY cannot go with BPL_CREATE or BPL_ADD_COLD_TIER"
            ));
        }
    };
    Ok((access, flags & BPL_ADD_COLD_TIER != 0))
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
