//! Heat and pins as they are kept from one open to the next, in bytes that may be cut at any
//! multiple of 16.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Heat;
use crate::store::key::Key;

/// Pins that follow large objects are saved when this many ranges have had one change between them.
const RANGES_PER_CHANGE: usize = 16;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Record {
    key: u64,
    /// Where a visit now is worth 1 for each byte.
    heat: f32,
    reads: u8,
    is_resident: u8,
    padding: [u8; 2],
}

impl Heat {
    pub fn has_unsaved_heat(&self) -> bool {
        self.visits > self.visits_at_save
    }

    /// Whether a crash would lose half of what is known.
    pub fn heat_is_due(&self) -> bool {
        self.visits - self.visits_at_save
            >= self.half_life_visits().max(16 * self.buckets.len() as u64)
    }

    /// It counts as saved from here on, since it is not worth a second try.
    pub fn heat_to_save(&mut self) -> Vec<u8> {
        self.visits_at_save = self.visits;
        let mut bytes = Vec::with_capacity(self.buckets.len() * size_of::<Record>());
        for (key, warmth) in &self.buckets {
            let record = Record {
                key: key.0,
                heat: warmth.heat / self.unit as f32,
                reads: warmth.reads,
                is_resident: warmth.is_resident.into(),
                padding: [0; 2],
            };
            bytes.extend_from_slice(record.as_bytes());
        }
        bytes
    }

    /// Takes back the next part of the heat, perhaps with another size of bucket. Pins come first.
    pub fn restore_heat(&mut self, bytes: &[u8]) {
        for bytes in bytes.as_chunks::<{ size_of::<Record>() }>().0 {
            let Record { key, heat, reads, is_resident, .. } = zerocopy::transmute!(*bytes);
            let bucket = self.bucket_of(Key(key));
            let Some(warmth) = self.warmth(bucket) else { continue };
            warmth.heat = warmth.heat.max(heat);
            warmth.reads = warmth.reads.max(reads.min(2));
            if is_resident != 0 {
                self.arrived(bucket.first, false);
            }
        }
    }

    pub fn has_unsaved_pins(&self) -> bool {
        self.unsaved_pin_changes > 0
    }

    pub fn pins_are_due(&self) -> bool {
        self.unsaved_pin_changes > self.pins.0.len() / RANGES_PER_CHANGE
    }

    /// They count as saved, unless [`pins_were_not_saved`](Self::pins_were_not_saved) follows.
    pub fn pins_to_save(&mut self) -> Vec<u8> {
        self.unsaved_pin_changes = 0;
        let keys = self.pins.0.iter().flat_map(|(start, end)| [start.0, end.0]);
        keys.flat_map(u64::to_le_bytes).collect()
    }

    pub fn pins_were_not_saved(&mut self) {
        self.unsaved_pin_changes = usize::MAX;
    }

    /// Takes back the next part of the pins.
    pub fn restore_pins(&mut self, bytes: &[u8]) {
        let ranges = bytes
            .as_chunks::<16>()
            .0
            .iter()
            .map(|bytes| -> [u64; 2] { zerocopy::transmute!(*bytes) });
        for [start, end] in ranges.filter(|[start, end]| start < end) {
            self.pins.set(Key(start)..Key(end), true);
        }
    }
}
