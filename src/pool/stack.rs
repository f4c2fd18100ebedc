//! Stacks of idle buffers, and the marks that tell an idle buffer from a held one.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::origin::Origin;
use super::region::{ADDRESS_BITS, Address};

/// Mixed with an address, marks an idle buffer that has no record of its own. It is random, so that
/// a holder's bytes match it by a chance of one in 2^63.
static IDLE_KEY: AtomicU64 = AtomicU64::new(0);

/// A sector's record while its buffer is held. No stack is odd.
const HELD: u64 = 1;

/// Draws the key, once, before any pool opens.
pub fn draw_idle_key() {
    IDLE_KEY.store(fastrand::u64(..) | 1 << 63, Relaxed);
}

#[inline(always)]
fn idle_mark(buffer: Address) -> u64 {
    IDLE_KEY.load(Relaxed) ^ buffer.get() as u64
}

/// Where the buffers of a class keep their links. The values are tags: see `origin.rs`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    /// In the record of the first page, which holds the origin while the buffer is held.
    Page = 1,
    /// In the first word, with the idle mark in the second. Only below an alignment of 512.
    Inline = 2,
    /// In the record of the first sector.
    Sector = 4,
}

impl Links {
    #[inline(always)]
    pub fn link(self, buffer: Address) -> &'static AtomicU64 {
        match self {
            Self::Page => buffer.record(),
            Self::Inline => &buffer.words()[0],
            Self::Sector => buffer.sector_record(),
        }
    }
}

impl Origin {
    /// Whether a buffer whose record gave this origin is held.
    #[inline(always)]
    pub fn is_held(self, buffer: Address) -> bool {
        match self.links() {
            Links::Page => true,
            Links::Inline => buffer.words()[1].load(Relaxed) != idle_mark(buffer),
            Links::Sector => buffer.sector_record().load(Relaxed) == HELD,
        }
    }

    /// Marks a buffer that is on no stack as held.
    #[inline(always)]
    pub fn hand_out(self, buffer: Address) {
        match self.links() {
            Links::Page => buffer.record().store(self.word(), Relaxed),
            Links::Inline => buffer.words()[1].store(0, Relaxed),
            Links::Sector => buffer.sector_record().store(HELD, Relaxed),
        }
    }
}

/// A whole stack in one word: its depth above the address of its top. Each link is the stack that
/// lies below, so a pop restores the depth with no counter, and one swap moves a stack and its size.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stack(u64);

impl Stack {
    pub const EMPTY: Self = Self(0);
    /// Takes no push under any ceiling, and has no top.
    pub const SEALED: Self = Self(u64::MAX << ADDRESS_BITS);
    pub const MAX_DEPTH: usize = (u64::MAX >> ADDRESS_BITS) as usize - 1;

    const ADDRESS_MASK: u64 = (1 << ADDRESS_BITS) - 1;

    /// `word` came from [`Stack::word`].
    #[inline(always)]
    pub fn from_word(word: u64) -> Self {
        Self(word)
    }

    #[inline(always)]
    pub fn word(self) -> u64 {
        self.0
    }

    /// The word that every stack shallower than `depth` is below.
    pub fn ceiling(depth: usize) -> u64 {
        (depth as u64) << ADDRESS_BITS
    }

    #[inline(always)]
    pub fn depth(self) -> usize {
        if self == Self::SEALED { 0 } else { (self.0 >> ADDRESS_BITS) as usize }
    }

    #[inline(always)]
    pub fn top(self) -> Option<Address> {
        // SAFETY: only `push` puts anything in these bits, and that was an address.
        unsafe { Address::restore((self.0 & Self::ADDRESS_MASK) as usize) }
    }

    /// Marks `buffer` as idle and puts it on top. The stack is shallower than `MAX_DEPTH`.
    #[inline(always)]
    pub fn push(&mut self, buffer: Address, links: Links) {
        links.link(buffer).store(self.0, Relaxed);
        if links == Links::Inline {
            buffer.words()[1].store(idle_mark(buffer), Relaxed);
        }
        self.0 = (self.0 | Self::ADDRESS_MASK) + 1 + buffer.get() as u64;
    }

    /// Takes the top buffer, which stays marked as idle.
    #[inline(always)]
    pub fn pop(&mut self, links: Links) -> Option<Address> {
        let top = self.top()?;
        self.0 = links.link(top).load(Relaxed);
        Some(top)
    }

    /// Moves up to `count` buffers onto `other`, and says how many.
    #[inline(always)]
    pub fn pour(&mut self, other: &mut Self, count: usize, links: Links) -> usize {
        let buffers = std::iter::from_fn(|| self.pop(links));
        buffers.take(count).map(|buffer| other.push(buffer, links)).count()
    }
}
