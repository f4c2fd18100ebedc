//! The command's entry from C, which `cmake/command.c` calls. No library exports it.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_int};

use crate::capi::arguments::paths;

/// # Safety
/// The arguments are those of `main`.
#[unsafe(no_mangle)]
unsafe extern "C" fn bedplate_command(count: c_int, words: *const *const c_char) -> c_int {
    // SAFETY: `main` is given `count` terminated strings.
    let words = unsafe { paths(words, count as usize, "argv") }.unwrap_or_default();
    super::run(words.into_iter().map(Into::into)).into()
}
