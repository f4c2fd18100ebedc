//! Telling the processor which memory will be needed soon.
#![allow(unsafe_code)]

/// Hints that the line at `address` will be read. Any address will do.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch never faults, and changes nothing that a program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
    }
    // SAFETY: a prefetch never faults, and changes nothing that a program can see.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// Hints that the first few lines of `bytes` from `address` will be used.
#[inline(always)]
pub fn prefetch_span(address: usize, bytes: usize) {
    let lines = (address % 64 + bytes).div_ceil(64).min(8);
    (0..lines).for_each(|line| prefetch(address + 64 * line));
}
