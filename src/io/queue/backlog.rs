//! What waits its turn, in a line that any slot can leave without a search.

use std::collections::VecDeque;

use smallvec::SmallVec;

/// A double-ended line of items, each of which belongs to a slot. Slots are small numbers.
pub struct Backlog<T> {
    /// One that was withdrawn leaves a gap.
    line: VecDeque<Option<(usize, T)>>,
    /// The number of the first place in the line. It wraps.
    front: usize,
    /// By slot, the numbers of its places, in no order.
    places: Vec<SmallVec<[usize; 2]>>,
    len: usize,
}

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self { line: VecDeque::new(), front: 0, places: Vec::new(), len: 0 }
    }
}

impl<T> Backlog<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn push_back(&mut self, slot: usize, item: T) {
        self.enter(slot, self.front.wrapping_add(self.line.len()));
        self.line.push_back(Some((slot, item)));
    }

    pub fn push_front(&mut self, slot: usize, item: T) {
        self.front = self.front.wrapping_sub(1);
        self.enter(slot, self.front);
        self.line.push_front(Some((slot, item)));
    }

    pub fn pop_front(&mut self) -> Option<(usize, T)> {
        loop {
            let (first, place) = (self.line.pop_front()?, self.front);
            self.front = place.wrapping_add(1);
            if let Some((slot, item)) = first {
                self.leave(slot, place);
                return Some((slot, item));
            }
        }
    }

    pub fn pop_back(&mut self) -> Option<(usize, T)> {
        loop {
            if let Some((slot, item)) = self.line.pop_back()? {
                self.leave(slot, self.front.wrapping_add(self.line.len()));
                return Some((slot, item));
            }
        }
    }

    /// Takes out all of a slot's items.
    pub fn withdraw(&mut self, slot: usize) -> Vec<T> {
        let places = self.places.get_mut(slot).map(std::mem::take).unwrap_or_default();
        self.len -= places.len();
        let take = |place: usize| self.line[place.wrapping_sub(self.front)].take();
        let items = places.into_iter().filter_map(take).map(|(_, item)| item).collect();
        // Closing the gaps is paid for by the withdrawals that made them.
        if self.line.len() > 2 * self.len {
            let rest = Vec::from_iter(std::iter::from_fn(|| self.pop_front()));
            rest.into_iter().for_each(|(slot, item)| self.push_back(slot, item));
        }
        items
    }

    fn enter(&mut self, slot: usize, place: usize) {
        if slot >= self.places.len() {
            self.places.resize_with(slot + 1, SmallVec::new);
        }
        self.places[slot].push(place);
        self.len += 1;
    }

    fn leave(&mut self, slot: usize, place: usize) {
        self.places[slot].retain(|other| *other != place);
        self.len -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_matches_a_plain_line_and_keeps_few_gaps() {
        let (mut backlog, mut plain) = (Backlog::default(), VecDeque::<(usize, u32)>::new());
        let mut rng = fastrand::Rng::with_seed(1);
        for item in 0..20_000 {
            let slot = rng.usize(..40);
            match rng.u8(..8) {
                0 => assert_eq!(backlog.pop_front(), plain.pop_front()),
                1 => assert_eq!(backlog.pop_back(), plain.pop_back()),
                2 => {
                    let mut items = backlog.withdraw(slot);
                    items.sort_unstable();
                    let mut its =
                        Vec::from_iter(plain.iter().filter(|it| it.0 == slot).map(|it| it.1));
                    its.sort_unstable();
                    plain.retain(|it| it.0 != slot);
                    assert!(items == its && backlog.line.len() <= 2 * plain.len());
                }
                3 => {
                    backlog.push_front(slot, item);
                    plain.push_front((slot, item));
                }
                _ => {
                    backlog.push_back(slot, item);
                    plain.push_back((slot, item));
                }
            }
            assert_eq!(backlog.len(), plain.len());
        }
    }
}
