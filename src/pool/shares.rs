//! How a thread's byte cap is shared among its classes: max-min fair, once the cap is reached.

use super::ladder::{Class, SMALL_CLASSES};

/// How many buffers of one class a shard may keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quota {
    /// The depth of the local stack.
    pub limit: usize,
    /// Other threads return this class, so the inbox may be as deep again.
    pub shared: bool,
}

impl Quota {
    pub fn inbox_limit(self) -> usize {
        if self.shared { self.limit } else { 0 }
    }

    pub fn bytes(self, class: Class) -> usize {
        (self.limit + self.inbox_limit()) * class.bytes()
    }

    /// This quota, cut down to at most `bytes`.
    pub fn within(self, class: Class, bytes: usize) -> Self {
        let limit = self.limit.min(bytes / Self { limit: 1, ..self }.bytes(class));
        Self { limit, ..self }
    }
}

pub struct Shares {
    quotas: [Quota; SMALL_CLASSES],
    total_bytes: usize,
    active_count: usize,
}

impl Default for Shares {
    fn default() -> Self {
        Self { quotas: [Quota::default(); _], total_bytes: 0, active_count: 0 }
    }
}

impl Shares {
    #[inline(always)]
    pub fn quota(&self, class: Class) -> Quota {
        self.quotas[class.index()]
    }

    /// The sum of the quotas, which is what the shard has leased.
    pub fn total_bytes(&self) -> usize {
        self.total_bytes
    }

    /// How many classes have a quota.
    pub fn active_count(&self) -> usize {
        self.active_count
    }

    pub fn set(&mut self, class: Class, quota: Quota) {
        let old = std::mem::replace(&mut self.quotas[class.index()], quota);
        self.total_bytes = self.total_bytes - old.bytes(class) + quota.bytes(class);
        self.active_count += usize::from(quota.limit > 0);
        self.active_count -= usize::from(old.limit > 0);
    }

    /// An equal part of `cap_bytes` among the classes in use, of which `class` is one.
    pub fn fair_bytes(&self, class: Class, cap_bytes: usize) -> usize {
        cap_bytes / (self.active_count + usize::from(self.quota(class).limit == 0))
    }

    /// The class furthest above `fair_bytes`, and its quota once it has given up `wanted_bytes` or
    /// all that it has above that share.
    pub fn victim(&self, fair_bytes: usize, wanted_bytes: usize) -> Option<(Class, Quota)> {
        let bytes = |&class: &Class| self.quota(class).bytes(class);
        let class = Class::small().max_by_key(bytes).filter(|class| bytes(class) > fair_bytes)?;
        let left_bytes = fair_bytes.max(bytes(&class).saturating_sub(wanted_bytes));
        Some((class, self.quota(class).within(class, left_bytes)))
    }
}
