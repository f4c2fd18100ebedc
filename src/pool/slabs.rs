//! Slabs: 64 KiB of the heap, cut into buffers of a class that is not a whole number of pages.
//!
//! A slab belongs to one shard, so two threads never share its cache lines, and it goes back to the
//! heap as soon as all its buffers have come back to it.

use std::sync::atomic::Ordering::Relaxed;

use super::central::Central;
use super::heap::{Growth, Shortage};
use super::ladder::{Class, PAGE_BYTES, SMALL_CLASSES};
use super::origin::Origin;
use super::region::Address;
use super::stack::Stack;

const SLAB: Class = Class::holding(64 << 10);

struct Slab {
    start: Address,
    free: Stack,
    /// Buffers are cut as they are needed, so that the rest stays untouched.
    cut_count: usize,
    out_count: usize,
    /// Its place among its class's open slabs, while it is one.
    open_place: usize,
}

impl Slab {
    fn pages(&self) -> impl Iterator<Item = Address> {
        (0..SLAB.bytes()).step_by(PAGE_BYTES).map(|offset| self.start.plus(offset))
    }
}

pub struct Slabs {
    slabs: Vec<Slab>,
    /// Places in `slabs` to use again.
    unused: Vec<u32>,
    /// For each class, the slabs that have a buffer to give.
    open: [Vec<u32>; SMALL_CLASSES],
    /// What no buffer that is out occupies.
    pub spare_bytes: usize,
}

impl Default for Slabs {
    fn default() -> Self {
        let open = std::array::from_fn(|_| Vec::new());
        Self { slabs: Vec::new(), unused: Vec::new(), open, spare_bytes: 0 }
    }
}

impl Slabs {
    /// Moves at least one buffer and at most `count` onto `into`.
    pub fn take(
        &mut self,
        origin: Origin,
        count: usize,
        growth: Growth,
        into: &mut Stack,
    ) -> Result<(), Shortage> {
        let (class, links) = (origin.class(), origin.links());
        let index = match self.open[class.index()].last() {
            Some(&index) => index,
            None => self.add(origin, growth)?,
        };
        let slab = &mut self.slabs[index as usize];
        let capacity = SLAB.bytes() / class.bytes();
        let count = count.min(capacity - slab.out_count);
        let uncut = slab.cut_count..slab.cut_count + count - slab.free.pour(into, count, links);
        slab.cut_count = uncut.end;
        uncut.rev().for_each(|slot| into.push(slab.start.plus(slot * class.bytes()), links));
        slab.out_count += count;
        self.spare_bytes -= count * class.bytes();
        if slab.out_count == capacity {
            self.open[class.index()].pop();
        }
        Ok(())
    }

    /// Takes back buffers that were cut from these slabs.
    pub fn give(&mut self, origin: Origin, mut buffers: Stack) {
        let (class, links) = (origin.class(), origin.links());
        let capacity = SLAB.bytes() / class.bytes();
        while let Some(buffer) = buffers.pop(links) {
            let index = buffer.slab_index().load(Relaxed);
            if self.slabs[index as usize].out_count == capacity {
                self.reopen(class, index);
            }
            let slab = &mut self.slabs[index as usize];
            slab.free.push(buffer, links);
            slab.out_count -= 1;
            self.spare_bytes += class.bytes();
            if slab.out_count == 0 {
                self.remove(origin.shard().central, class, index);
            }
        }
    }

    /// Whether a buffer of `class` starts at `address`, which lies in one of these slabs.
    pub fn has_cut(&self, class: Class, address: Address) -> bool {
        self.slabs.get(address.slab_index().load(Relaxed) as usize).is_some_and(|slab| {
            let offset = address.get().wrapping_sub(slab.start.get());
            offset.is_multiple_of(class.bytes()) && offset / class.bytes() < slab.cut_count
        })
    }

    fn add(&mut self, origin: Origin, growth: Growth) -> Result<u32, Shortage> {
        let central = origin.shard().central;
        let start = central.heap.lock().take(central, SLAB, growth)?;
        let slab = Slab { start, free: Stack::EMPTY, cut_count: 0, out_count: 0, open_place: 0 };
        let index = self.unused.pop().unwrap_or(self.slabs.len() as u32);
        for page in slab.pages() {
            page.record().store(origin.word(), Relaxed);
            page.slab_index().store(index, Relaxed);
        }
        match self.slabs.get_mut(index as usize) {
            Some(unused) => *unused = slab,
            None => self.slabs.push(slab),
        }
        self.reopen(origin.class(), index);
        self.spare_bytes += SLAB.bytes();
        Ok(index)
    }

    fn reopen(&mut self, class: Class, index: u32) {
        let open = &mut self.open[class.index()];
        self.slabs[index as usize].open_place = open.len();
        open.push(index);
    }

    fn remove(&mut self, central: &Central, class: Class, index: u32) {
        let slab = &self.slabs[index as usize];
        slab.pages().for_each(|page| page.record().store(0, Relaxed));
        let (start, place) = (slab.start, slab.open_place);
        let open = &mut self.open[class.index()];
        open.swap_remove(place);
        if let Some(&moved) = open.get(place) {
            self.slabs[moved as usize].open_place = place;
        }
        self.spare_bytes -= SLAB.bytes();
        self.unused.push(index);
        if self.unused.len() == self.slabs.len() {
            *self = Self::default();
        }
        let mut heap = central.heap.lock();
        heap.give(start, SLAB.bytes());
        heap.settle(central);
    }
}
