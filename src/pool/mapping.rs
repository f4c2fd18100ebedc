//! Memory from the system.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::{io, ptr};

use rustix::mm::{self, Advice, MapFlags, MremapFlags, ProtFlags};

use crate::error::error;
use crate::{Error, Result};

/// A transparent huge page where pages are 4 KiB. Elsewhere advice in these units is harmless.
pub const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Private, zeroed, readable and writable memory, unmapped on drop.
pub struct Mapping {
    start: usize,
    bytes: usize,
}

fn pointer(address: usize) -> *mut c_void {
    ptr::with_exposed_provenance_mut(address)
}

fn failure(bytes: usize, cause: rustix::io::Errno) -> Error {
    // Whatever the system's reason (EAGAIN under `mlockall`, say), the caller lacks memory.
    error!(NoMemory, "cannot map {bytes} bytes: {}", io::Error::from(cause))
}

impl Mapping {
    /// `bytes` and `alignment` are multiples of the system's page.
    pub fn new(bytes: usize, alignment: usize, inherited_by_children: bool) -> Result<Self> {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        let padded_bytes = bytes + alignment;
        // SAFETY: with no address given, the system picks a range that nothing uses.
        let padded =
            unsafe { mm::mmap_anonymous(ptr::null_mut(), padded_bytes, access, MapFlags::PRIVATE) }
                .map_err(|cause| failure(bytes, cause))?
                .expose_provenance();
        let start = padded.next_multiple_of(alignment);
        drop(Self { start: padded, bytes: start - padded });
        drop(Self { start: start + bytes, bytes: padded + alignment - start });
        let mapping = Self { start, bytes };
        if !inherited_by_children {
            // SAFETY: the advice changes nothing in this process.
            unsafe { mm::madvise(pointer(start), bytes, Advice::LinuxDontFork) }
                .map_err(|cause| failure(bytes, cause))?;
        }
        Ok(mapping)
    }

    pub fn start(&self) -> usize {
        self.start
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Asks for huge pages, or forbids them. A kernel that has none refuses, which is as good.
    pub fn advise_huge(&self, offset: usize, bytes: usize, huge: bool) {
        assert!(offset + bytes <= self.bytes);
        let advice = if huge { Advice::LinuxHugepage } else { Advice::LinuxNoHugepage };
        // SAFETY: the range is ours, and the advice keeps its contents.
        let _ = unsafe { mm::madvise(pointer(self.start + offset), bytes, advice) };
    }

    /// Gives back the system pages that lie wholly in a range which nobody is using.
    pub fn discard(&self, offset: usize, bytes: usize) {
        assert!(offset + bytes <= self.bytes);
        let page_bytes = rustix::param::page_size();
        let first = offset.next_multiple_of(page_bytes);
        let end = (offset + bytes) / page_bytes * page_bytes;
        if first < end {
            // SAFETY: the range is ours and stays mapped. Locked memory is refused and stays as it is.
            let _ = unsafe {
                mm::madvise(pointer(self.start + first), end - first, Advice::LinuxDontNeed)
            };
        }
    }

    /// Changes the length without copying. The start may move, to any boundary of a system page.
    /// A failure changes nothing.
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        // SAFETY: the range is ours, and the exclusive borrow shows that its buffer is not in use.
        let start =
            unsafe { mm::mremap(pointer(self.start), self.bytes, bytes, MremapFlags::MAYMOVE) }
                .map_err(|cause| failure(bytes, cause))?;
        (self.start, self.bytes) = (start.expose_provenance(), bytes);
        Ok(())
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if self.bytes > 0 {
            // SAFETY: this value owns the range, and its owner has taken every buffer back.
            let _ = unsafe { mm::munmap(pointer(self.start), self.bytes) };
        }
    }
}
