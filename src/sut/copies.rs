//! Verifying both copies of the root and the table, of which an ordinary read needs only one.

use super::Sut;
use super::section::{Position, Section};
use crate::Error;
use crate::drives::Tier;

impl Sut {
    /// Reads both copies of the last checkpoint's root and sections, and returns the first damage in
    /// each file. The next checkpoint writes all that was damaged again.
    pub fn damaged_copies(&self) -> Vec<Error> {
        // Held throughout, so that no slot of this checkpoint is overwritten.
        let root = self.root.lock();
        let Some(state) = root.state() else { return Vec::new() };
        let mut damage = Vec::from_iter(root.damage());
        for (tier, recorded) in Tier::ALL.into_iter().zip(&state.tiers) {
            let mut firsts = [None, None];
            self.verify_below(tier, Position::top(recorded.segments), &recorded.top, &mut firsts);
            damage.extend(firsts.into_iter().flatten());
        }
        damage
    }

    fn verify_below(
        &self,
        tier: Tier,
        at: Position,
        section: &Section,
        firsts: &mut [Option<Error>; 2],
    ) {
        let links = section.links().iter().enumerate();
        for (number, link) in links.filter(|(_, link)| at.level > 0 && link.generation != 0) {
            let (file, at) = (&self.sections[tier as usize], at.child(number));
            let copies = [0, 1].map(|copy| file.read_copy(copy, at, link));
            for (first, copy) in firsts.iter_mut().zip(&copies) {
                *first = first.take().or_else(|| copy.as_ref().err().cloned());
            }
            let Some(child) = copies.iter().flatten().next() else { continue };
            if copies.iter().any(Result::is_err) {
                self.table.lock().tree(tier).damaged.insert(at);
            }
            self.verify_below(tier, at, child, firsts);
        }
    }
}
