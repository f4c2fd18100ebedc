//! Heat and pins as they are kept from one open to the next.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Heat;
use crate::store::key::Key;

const RESIDENT: u8 = 1;
const PINNED: u8 = 2;
/// Not a bucket, but a pinned range from `key`, of `value` + 1 keys.
const RANGE: u8 = 4;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Record {
    key: u64,
    /// The bits of a bucket's heat, where a visit now is worth 1 for each byte.
    value: u32,
    reads: u8,
    flags: u8,
    padding: [u8; 2],
}

impl Heat {
    pub fn has_unsaved(&self) -> bool {
        self.pins_are_unsaved || self.visits > self.visits_at_save
    }

    /// Whether a crash would lose a pin, or half of what is known.
    pub fn save_is_due(&self) -> bool {
        let visits = self.half_life_visits().max(16 * self.buckets.len() as u64);
        self.pins_are_unsaved || self.visits - self.visits_at_save >= visits
    }

    /// Everything, in bytes that may be cut at any multiple of 16.
    pub fn save(&mut self) -> Vec<u8> {
        (self.visits_at_save, self.pins_are_unsaved) = (self.visits, false);
        let record = |key: &Key, value, reads, flags| Record {
            key: key.0,
            value,
            reads,
            flags,
            padding: [0; 2],
        };
        // A range may run on into the next Space, and a record's length cannot.
        let ranges = self.pins.0.iter().flat_map(|(start, end)| {
            (start.0 >> 32..=(end.0 - 1) >> 32).map(move |space| {
                let first = start.0.max(space << 32);
                let last = (end.0 - 1).min(first | u64::from(u32::MAX));
                record(&Key(first), (last - first) as u32, 0, RANGE)
            })
        });
        let buckets = self.buckets.iter().map(|(key, warmth)| {
            let flags =
                (u8::from(warmth.is_resident) * RESIDENT) | (u8::from(warmth.is_pinned) * PINNED);
            record(key, (warmth.heat / self.unit as f32).to_bits(), warmth.reads, flags)
        });
        let mut bytes =
            Vec::with_capacity((self.pins.0.len() + self.buckets.len()) * size_of::<Record>());
        ranges.chain(buckets).for_each(|record| bytes.extend_from_slice(record.as_bytes()));
        bytes
    }

    /// Takes back the next part of what was saved, perhaps with another size of bucket.
    pub fn restore(&mut self, bytes: &[u8]) {
        for bytes in bytes.as_chunks::<{ size_of::<Record>() }>().0 {
            let Record { key, value, reads, flags, .. } = zerocopy::transmute!(*bytes);
            let bucket = self.bucket_of(Key(key));
            if flags & RANGE != 0 {
                self.pins.set(bucket.first..Key(key.saturating_add(u64::from(value) + 1)), true);
            } else if let Some(warmth) = self.warmth(bucket) {
                warmth.heat = warmth.heat.max(f32::from_bits(value));
                warmth.reads = warmth.reads.max(reads.min(2));
                warmth.is_pinned |= flags & PINNED != 0;
                if flags & RESIDENT != 0 {
                    self.arrived(bucket.first, false);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::StoreOptions;
    use crate::store::limits::Limits;

    #[test]
    fn pins_that_join_across_spaces_come_back() {
        let options = StoreOptions::default();
        let new = || Heat::new(options.tiers, Limits::new(&options, 1 << 20));
        let (mut heat, mut restored) = (new(), new());
        heat.pins.set(Key(1 << 32 | 64)..Key(3 << 32 | 128), true);
        restored.restore(&heat.save());
        assert_eq!(restored.pins.0, heat.pins.0);
    }
}
