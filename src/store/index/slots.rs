//! 256 slots that take memory only for those in use.

use crate::store::entry::Entry;

/// A set of slot numbers.
#[derive(Clone, Copy, Default)]
pub struct Bitmap([u64; 4]);

impl Bitmap {
    pub fn contains(&self, slot: u8) -> bool {
        self.0[usize::from(slot / 64)] >> (slot % 64) & 1 != 0
    }

    pub fn insert(&mut self, slot: u8) {
        self.0[usize::from(slot / 64)] |= 1 << (slot % 64);
    }

    fn remove(&mut self, slot: u8) {
        self.0[usize::from(slot / 64)] &= !(1 << (slot % 64));
    }

    pub fn set(&mut self, slot: u8, is_member: bool) {
        if is_member { self.insert(slot) } else { self.remove(slot) }
    }

    /// The members from `slot` on.
    pub fn at_least(mut self, slot: u8) -> Self {
        let word = usize::from(slot / 64);
        self.0[..word].fill(0);
        self.0[word] &= u64::MAX << (slot % 64);
        self
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many members are below `slot`.
    fn rank(&self, slot: u8) -> usize {
        let word = usize::from(slot / 64);
        let whole: u32 = self.0[..word].iter().map(|word| word.count_ones()).sum();
        (whole + (self.0[word] & ((1 << (slot % 64)) - 1)).count_ones()) as usize
    }

    /// The members, in order.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..4u8).flat_map(move |word| {
            let mut bits = self.0[usize::from(word)];
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros() as u8)?;
                bits &= bits - 1;
                Some(word * 64 + bit)
            })
        })
    }
}

/// The entries of one page, packed in slot order.
#[derive(Default)]
pub struct Slots {
    used: Bitmap,
    entries: Vec<Entry>,
}

impl Slots {
    fn position(&self, slot: u8) -> usize {
        if self.entries.len() == 256 { usize::from(slot) } else { self.used.rank(slot) }
    }

    pub fn address(&self) -> usize {
        self.entries.as_ptr().addr()
    }

    pub fn get(&self, slot: u8) -> Entry {
        if self.used.contains(slot) { self.entries[self.position(slot)] } else { Entry::ABSENT }
    }

    /// Sets a slot, or empties it for an absent entry, and returns what it held.
    #[inline(always)]
    pub fn replace(&mut self, slot: u8, entry: Entry) -> Entry {
        let position = self.position(slot);
        match (self.used.contains(slot), entry.is_absent()) {
            (true, false) => std::mem::replace(&mut self.entries[position], entry),
            (true, true) => {
                self.used.remove(slot);
                self.entries.remove(position)
            }
            (false, false) => {
                self.used.insert(slot);
                // A leaf that is being filled in order would otherwise be moved four more times.
                if position == 16 && self.entries.len() == 16 && slot == 16 {
                    self.reserve(256);
                }
                self.entries.insert(position, entry);
                Entry::ABSENT
            }
            (false, true) => Entry::ABSENT,
        }
    }

    /// Makes room for `count` entries, rounded so that growth never passes 256.
    pub fn reserve(&mut self, count: usize) {
        let capacity = count.min(256).next_power_of_two();
        self.entries.reserve_exact(capacity.saturating_sub(self.entries.len()));
    }

    pub fn used(&self) -> Bitmap {
        self.used
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u8, Entry)> {
        self.used.iter().zip(self.entries.iter().copied())
    }

    pub fn heap_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>()
    }
}
