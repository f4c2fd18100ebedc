//! What a checked pool keeps behind each buffer: guard bytes, and at the very end its length.
#![allow(unsafe_code)]

use std::ptr::NonNull;

/// What a checked pool adds to each request: the length, and at least as many guard bytes.
pub const TRAILER_BYTES: usize = 16;

const LENGTH_BYTES: usize = size_of::<usize>();
const MAX_GUARD_BYTES: usize = 256;
const GUARD_BYTE: u8 = 0xbd;

/// A whole buffer of a checked pool, which the caller holds.
pub struct Guarded {
    start: NonNull<u8>,
    capacity: usize,
}

impl Guarded {
    /// # Safety
    /// `start` has `capacity` bytes, at least `TRAILER_BYTES`, and the caller is their holder.
    pub unsafe fn new(start: NonNull<u8>, capacity: usize) -> Self {
        Self { start, capacity }
    }

    /// Guards all but the first `len` bytes, which leave room for the trailer.
    pub fn arm(&self, len: usize) {
        assert!(len + TRAILER_BYTES <= self.capacity);
        // SAFETY: the guard and the length lie between `len` and the capacity.
        unsafe {
            self.start.add(len).write_bytes(GUARD_BYTE, self.guard_bytes(len));
            self.length().write(len ^ self.key());
        }
    }

    /// The length that was armed, unless that has been overwritten.
    pub fn len(&self) -> Option<usize> {
        // SAFETY: the length lies within the capacity, which is a multiple of 16.
        let len = unsafe { self.length().read() } ^ self.key();
        (len <= self.capacity - TRAILER_BYTES).then_some(len)
    }

    pub fn is_intact(&self) -> bool {
        self.len().is_some_and(|len| {
            // SAFETY: `len` leaves room for the guard.
            let byte = |offset| unsafe { self.start.add(len + offset).read() };
            (0..self.guard_bytes(len)).all(|offset| byte(offset) == GUARD_BYTE)
        })
    }

    fn guard_bytes(&self, len: usize) -> usize {
        (self.capacity - LENGTH_BYTES - len).min(MAX_GUARD_BYTES)
    }

    /// Makes zeros and small numbers fail as a length.
    fn key(&self) -> usize {
        self.start.addr().get().reverse_bits() | 1 << 63
    }

    fn length(&self) -> *mut usize {
        self.start.as_ptr().wrapping_add(self.capacity - LENGTH_BYTES).cast()
    }
}
