//! Structs that start with their own size, so that they can grow without breaking older programs.

use std::{mem, ptr, slice};

use super::boundary::null;
use crate::Result;
use crate::error::ensure;

/// No struct will grow this large, so a larger `size` was never set.
const MAX_SIZE_BYTES: usize = 4096;

/// A struct of options or statistics.
///
/// # Safety
/// It is `repr(C)`, starts with `size: usize`, has no padding, and is valid with any bytes in it.
pub unsafe trait SizedStruct: Copy {}

/// The size that the caller's header gave the struct.
///
/// # Safety
/// `theirs` points at a struct's first field.
unsafe fn stated_size<T: SizedStruct>(theirs: *const T) -> Result<usize> {
    // SAFETY: every version of the struct has this field.
    let size = unsafe { theirs.cast::<usize>().read() };
    let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    ensure!(
        size != 0 && size <= MAX_SIZE_BYTES && size.is_multiple_of(align_of::<T>()),
        Invalid,
        "{name}.size is {size}: initialise the struct with {}_INIT",
        name.to_uppercase()
    );
    Ok(size)
}

/// Copies options from C. Fields that the caller lacks are zero, as all are for NULL.
///
/// # Safety
/// Unless it is NULL, `theirs` points at as many bytes as its `size` says.
pub unsafe fn read_options<T: SizedStruct>(theirs: *const T) -> Result<T> {
    // SAFETY: a `SizedStruct` is valid with any bytes in it.
    let mut ours: T = unsafe { mem::zeroed() };
    if theirs.is_null() {
        return Ok(ours);
    }
    // SAFETY: it is not NULL, and the caller vouches for its size.
    let bytes = unsafe { slice::from_raw_parts(theirs.cast::<u8>(), stated_size(theirs)?) };
    let (known, unknown) = bytes.split_at(bytes.len().min(size_of::<T>()));
    ensure!(
        unknown.iter().all(|&byte| byte == 0),
        Invalid,
        "an option past byte {} is set, which Bedplate {} does not know",
        known.len(),
        env!("CARGO_PKG_VERSION")
    );
    // SAFETY: `known` is no longer than `ours`, which is valid with any bytes in it.
    unsafe { ptr::copy_nonoverlapping(known.as_ptr(), (&raw mut ours).cast(), known.len()) };
    Ok(ours)
}

/// An option's value, unless it was left zero for its default.
pub fn given(value: u64) -> Option<u64> {
    (value != 0).then_some(value)
}

/// Fills a struct for C with what `body` returns, as far as its `size`, which is kept. Fields that
/// this library lacks are zeroed, as all are if `body` fails.
///
/// # Safety
/// Unless it is NULL, `theirs` points at as many writable bytes as its `size` says.
pub unsafe fn write_sized<T: SizedStruct>(
    theirs: *mut T,
    body: impl FnOnce() -> Result<T>,
) -> Result<()> {
    const FIELDS: usize = size_of::<usize>();
    if theirs.is_null() {
        return Err(null("the output pointer"));
    }
    // SAFETY: it is not NULL, and the caller vouches for its size, which covers the first field.
    let (fields, len) = unsafe { (theirs.cast::<u8>().add(FIELDS), stated_size(theirs)? - FIELDS) };
    // SAFETY: these are the bytes after the first field.
    unsafe { fields.write_bytes(0, len) };
    let ours = body()?;
    let shared_len = len.min(size_of::<T>() - FIELDS);
    // SAFETY: both structs have `shared_len` bytes after their first field.
    unsafe { fields.copy_from((&raw const ours).cast::<u8>().add(FIELDS), shared_len) };
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[repr(C)]
    #[derive(Clone, Copy, Debug)]
    struct bpl_pair {
        size: usize,
        fields: [u64; 2],
    }

    // SAFETY: three integers of one width.
    unsafe impl SizedStruct for bpl_pair {}

    fn read(words: [u64; 4]) -> Result<[u64; 2]> {
        // SAFETY: each test's size is at most the array's, or is refused.
        unsafe { read_options::<bpl_pair>(words.as_ptr().cast()) }.map(|pair| pair.fields)
    }

    #[test]
    fn older_and_newer_options_work_unless_they_ask_for_more() {
        assert_eq!(read([16, 1, 2, 3]).unwrap(), [1, 0]);
        assert_eq!(read([24, 1, 2, 3]).unwrap(), [1, 2]);
        assert_eq!(read([32, 1, 2, 0]).unwrap(), [1, 2]);
        assert!(read([32, 1, 2, 3]).unwrap_err().to_string().contains("past byte 24"));
    }

    #[test]
    fn a_size_that_was_never_set_names_the_macro() {
        for size in [0, 4, 12, u64::MAX - 7] {
            assert!(read([size, 0, 0, 0]).unwrap_err().to_string().contains("BPL_PAIR_INIT"));
        }
    }

    #[test]
    fn an_output_is_filled_no_further_than_its_size() {
        for (size, expected) in [(16, [16, 1, 9, 9]), (32, [32, 1, 2, 0])] {
            let mut words = [size, 9, 9, 9_u64];
            let pair = bpl_pair { size: 0, fields: [1, 2] };
            // SAFETY: the size is at most the array's.
            unsafe { write_sized(words.as_mut_ptr().cast(), || Ok(pair)) }.unwrap();
            assert_eq!(words, expected);
        }
    }
}
