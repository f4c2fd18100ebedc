//! Strings, arrays and bytes as C passes them. Each `name` is what messages call the argument.

use std::ffi::{CStr, CString, OsStr, c_char, c_void};
use std::mem::{MaybeUninit, offset_of};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::slice;

use static_assertions::const_assert_eq;
use zerocopy::FromBytes;

use super::boundary::null;
use crate::Result;
use crate::error::ensure;

/// Bytes that the library lends. The call that returns them says for how long.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct bpl_slice {
    /// The first byte.
    pub data: *const c_void,
    /// How many there are.
    pub len: usize,
}

const_assert_eq!(size_of::<bpl_slice>(), 16);
const_assert_eq!(offset_of!(bpl_slice, len), 8);

impl From<&[u8]> for bpl_slice {
    #[inline(always)]
    fn from(bytes: &[u8]) -> Self {
        // Rust's empty slice points at address 1, and C is promised an alignment of 8.
        let data = if bytes.is_empty() { (&raw const NO_BYTES).cast() } else { bytes.as_ptr() };
        Self { data: data.cast(), len: bytes.len() }
    }
}

static NO_BYTES: u64 = 0;

#[inline(always)]
fn check_array<T>(first: *const T, count: usize, name: &str) -> Result<()> {
    if first.is_null() {
        return Err(null(name));
    }
    let fits = count <= isize::MAX as usize / size_of::<T>();
    ensure!(fits, Limit, "{name} has a length of {count}, which no memory can hold");
    Ok(())
}

/// An array, which may be NULL if it is empty.
///
/// # Safety
/// Unless it is NULL, `first` points at `count` elements that stay unchanged for `'a`.
#[inline(always)]
pub unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(first, count, name)?;
    // SAFETY: it is not NULL or too long, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// An array to fill, which may be NULL if it is empty.
///
/// # Safety
/// Unless it is NULL, `first` points at room for `count` elements that nothing else uses for `'a`.
#[inline(always)]
pub unsafe fn array_mut<'a, T>(
    first: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(first, count, name)?;
    // SAFETY: it is not NULL or too long, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts_mut(first.cast(), count) })
}

/// As [`array_mut`], for callees that take a plain slice.
///
/// # Safety
/// As [`array_mut`], and no element is read before it has been written.
#[inline(always)]
pub unsafe fn array_to_fill<'a, T: FromBytes>(
    first: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [T]> {
    // SAFETY: it is the same memory, any bytes are a `T`, and the caller reads only what it wrote.
    unsafe {
        Ok(slice::from_raw_parts_mut(array_mut(first, count, name)?.as_mut_ptr().cast(), count))
    }
}

/// Bytes to read.
///
/// # Safety
/// As [`array()`].
#[inline(always)]
pub unsafe fn bytes<'a>(data: *const c_void, len: usize, name: &str) -> Result<&'a [u8]> {
    // SAFETY: the contract is the same.
    unsafe { array(data.cast(), len, name) }
}

/// A C string's bytes, without the terminator. They need not be UTF-8.
///
/// # Safety
/// Unless it is NULL, `text` is terminated and stays unchanged for `'a`.
pub unsafe fn string<'a>(text: *const c_char, name: &str) -> Result<&'a [u8]> {
    if text.is_null() {
        return Err(null(name));
    }
    // SAFETY: it is not NULL, and the caller vouches for the terminator.
    Ok(unsafe { CStr::from_ptr(text) }.to_bytes())
}

/// A message for C. A NUL in it, which can come from a name or key, is escaped.
pub fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// An array of paths.
///
/// # Safety
/// As [`array()`], and each element as [`string`].
pub unsafe fn paths(first: *const *const c_char, count: usize, name: &str) -> Result<Vec<PathBuf>> {
    // SAFETY: the caller vouches for the array.
    let texts = unsafe { array(first, count, name) }?;
    let path = |(index, &text)| {
        // SAFETY: the caller vouches for each element.
        let bytes = unsafe { string(text, &format!("{name}[{index}]")) }?;
        Ok(OsStr::from_bytes(bytes).into())
    };
    texts.iter().enumerate().map(path).collect()
}

#[cfg(test)]
mod tests {
    use std::ptr;

    use super::*;
    use crate::ErrorKind;

    #[test]
    fn null_and_absurd_lengths_are_refused_before_any_read() {
        let texts = [c"a".as_ptr(), ptr::null()];
        // SAFETY: `texts` holds two elements, and the other calls fail their checks.
        unsafe {
            assert_eq!(bytes(ptr::null(), 0, "data").unwrap(), b"");
            assert_eq!(bytes(ptr::null(), 1, "data").unwrap_err().to_string(), "data is NULL");
            let error = bytes(texts[0].cast(), usize::MAX, "data").unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Limit);
            assert_eq!(paths(texts.as_ptr(), 1, "dirs").unwrap(), [PathBuf::from("a")]);
            let error = paths(texts.as_ptr(), 2, "dirs").unwrap_err();
            assert_eq!(error.to_string(), "dirs[1] is NULL");
        }
    }

    #[test]
    fn an_empty_slice_is_aligned() {
        assert_eq!(bpl_slice::from(&b""[..]).data.addr() % 8, 0);
    }
}
