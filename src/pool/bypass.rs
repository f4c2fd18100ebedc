//! Buffers above the ladder. Each is a mapping of its own, and is never cached.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::central::Central;
use super::mapping::{HUGE_PAGE_BYTES, Mapping};
use super::options::MAX_ALIGNMENT;
use super::platform::{self, Lock};
use super::sanitizers;
use crate::Result;
use crate::error::error;

/// Every one that is out, by address.
pub type Bypasses = Lock<BTreeMap<usize, Bypass>>;

static FOREIGN_RETURN_COUNT: AtomicU64 = AtomicU64::new(0);

pub struct Bypass {
    mapping: Mapping,
    pub central: &'static Central,
}

pub fn foreign_return_count() -> u64 {
    FOREIGN_RETURN_COUNT.load(Relaxed)
}

fn reserve(central: &Central, bytes: usize) -> Result<()> {
    central.persist(bytes, |_| central.heap.lock().reserve_bypass(central, bytes))
}

fn unreserve(central: &Central, bytes: usize) {
    let mut heap = central.heap.lock();
    heap.bypass_bytes -= bytes;
    heap.settle(central);
}

impl Bypass {
    /// Maps at least `bytes` of zeros, and gives their address.
    pub fn map(central: &'static Central, bytes: usize) -> Result<usize> {
        let bytes = bytes.next_multiple_of(MAX_ALIGNMENT);
        reserve(central, bytes)?;
        let mapping = Mapping::new(bytes, HUGE_PAGE_BYTES, central.is_inherited_by_children())
            .inspect_err(|_| unreserve(central, bytes))?;
        mapping.advise_huge(0, bytes, true);
        sanitizers::adopt(mapping.start(), bytes);
        Ok(Self { mapping, central }.list())
    }

    /// The pool and the capacity of the one at `address`.
    pub fn describe(address: usize) -> Option<(&'static Central, usize)> {
        let bypasses = platform::registry().bypasses.lock();
        bypasses.get(&address).map(|bypass| (bypass.central, bypass.mapping.bytes()))
    }

    pub fn unmap(address: usize) -> Result<()> {
        let Self { mapping, central } = Self::unlist(address)?;
        let bytes = mapping.bytes();
        sanitizers::disown(address, bytes);
        drop(mapping);
        unreserve(central, bytes);
        Ok(())
    }

    /// Resizes one without copying, and gives its address, which is aligned only to a system page.
    pub fn resize(address: usize, bytes: usize) -> Result<usize> {
        let mut bypass = Self::unlist(address)?;
        let (central, old_bytes) = (bypass.central, bypass.mapping.bytes());
        let bytes = bytes.next_multiple_of(MAX_ALIGNMENT);
        let added_bytes = bytes.saturating_sub(old_bytes);
        let resized = reserve(central, added_bytes).and_then(|()| {
            let resized = bypass.mapping.resize(bytes);
            unreserve(central, old_bytes + added_bytes - bypass.mapping.bytes());
            resized
        });
        let address = bypass.list();
        resized.map(|()| address)
    }

    /// Forgets one that a forked child did not inherit.
    pub fn abandon(self) {
        std::mem::forget(self.mapping);
    }

    fn list(self) -> usize {
        let address = self.mapping.start();
        platform::registry().bypasses.lock().insert(address, self);
        address
    }

    fn unlist(address: usize) -> Result<Self> {
        platform::registry().bypasses.lock().remove(&address).ok_or_else(|| {
            FOREIGN_RETURN_COUNT.fetch_add(1, Relaxed);
            error!(Invalid, "{address:#x} is not memory that any pool has out")
        })
    }
}
