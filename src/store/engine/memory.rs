//! Memory held outside the index and the cache, counted against the ceiling. The cache gives way.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Engine;
use crate::Result;
use crate::error::error;
use crate::pool::Buffer;
use crate::store::state::State;

/// A charge smaller than this is left for the cache to notice at its next change.
const NOTICED_BYTES: usize = 64 << 10;

/// A share of the store's memory ceiling, given back when it is dropped.
pub struct Charge {
    engine: Arc<Engine>,
    bytes: usize,
}

impl Charge {
    pub(in crate::store) fn new(engine: Arc<Engine>) -> Self {
        Self { engine, bytes: 0 }
    }

    /// What is charged now.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Changes the charge, or gives `NoMemory` and leaves it as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        if bytes <= self.bytes {
            self.insist(bytes);
            return Ok(());
        }
        let (more, limit) = (bytes - self.bytes, self.engine.limits.charge_bytes);
        let add = |total: usize| total.checked_add(more).filter(|&total| total <= limit);
        self.engine.charged_bytes.fetch_update(Relaxed, Relaxed, add).map_err(|total| {
            let (ceiling, left) = (self.engine.options.memory_bytes, limit.saturating_sub(total));
            error!(NoMemory, "{more} bytes are needed, and memory_bytes ({ceiling}) leaves {left}")
        })?;
        self.note(bytes);
        Ok(())
    }

    /// Changes the charge for memory that is small, or already taken.
    pub fn insist(&mut self, bytes: usize) {
        self.engine.charged_bytes.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        self.note(bytes);
    }

    fn note(&mut self, bytes: usize) {
        if bytes >= std::mem::replace(&mut self.bytes, bytes) + NOTICED_BYTES {
            self.engine.fit_cache(&mut self.engine.lock());
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.engine.charged_bytes.fetch_sub(self.bytes, Relaxed);
    }
}

/// An aligned buffer that counts against the ceiling.
pub struct Scratch {
    buffer: Buffer,
    _charge: Charge,
}

impl Scratch {
    /// A small one is never refused, since a small read must work however much else is held.
    pub(in crate::store) fn new(engine: &Arc<Engine>, bytes: usize) -> Result<Self> {
        if bytes > NOTICED_BYTES {
            return Self::within_ceiling(engine, bytes);
        }
        let mut charge = Charge::new(engine.clone());
        charge.insist(bytes);
        Ok(Self { buffer: engine.pool.get(bytes)?, _charge: charge })
    }

    pub(in crate::store) fn within_ceiling(engine: &Arc<Engine>, bytes: usize) -> Result<Self> {
        let mut charge = Charge::new(engine.clone());
        charge.resize(bytes)?;
        Ok(Self { buffer: engine.pool.get(bytes)?, _charge: charge })
    }
}

impl Deref for Scratch {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.buffer
    }
}

impl Engine {
    pub fn charged_bytes(&self) -> usize {
        self.charged_bytes.load(Relaxed)
    }

    /// Gives the cache what the index and the charges leave.
    #[inline]
    pub(super) fn fit_cache(&self, state: &mut State) {
        let others = state.index.memory_bytes() + self.charged_bytes() + self.tier_memory_bytes();
        state.cache.set_budget(self.limits.shared_bytes.saturating_sub(others));
    }

    /// Brings the index and the cache back within their shares.
    #[inline]
    pub(super) fn fit_memory(&self, state: &mut State) {
        if state.starved_loaders == 0 {
            state.index.evict();
        }
        self.fit_cache(state);
    }
}
