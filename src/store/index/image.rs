//! A page on disk: a chain of pieces, each naming the one before, that ends in a base.
//!
//! Scattered updates touch every leaf, so a page is written as everything that has changed since
//! its base. A new base is written once the deltas have cost as much as one would.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::page::{Page, PageId, Past};
use crate::drives::Tier;
use crate::store::entry::Entry;
use crate::sut::Address;

const SLOT_BYTES: usize = 1 + size_of::<Entry>();
/// A slot and an address. Shadows fill the rest of a piece, after its history.
const SHADOW_BYTES: usize = 1 + size_of::<Address>();

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    previous: Entry,
    slots: u16,
    pasts: u16,
    spent_bytes: u32,
}

/// A page as it stood at a checkpoint's capture, ready to be written.
pub struct Image {
    /// The base that the first piece follows, if the old one is kept.
    pub base: Option<Entry>,
    /// None for a page that is empty.
    pub pieces: Vec<Vec<u8>>,
    pub has_history: bool,
    pub has_hot: bool,
}

impl Image {
    /// Takes the image of `page`, which from then on counts its changes from this image.
    pub(super) fn take(id: PageId, page: &mut Page, piece_bytes: usize) -> Self {
        let on_disk = |entry: Entry| if entry == Entry::UNWRITTEN { Entry::ABSENT } else { entry };
        let has_history = match id.level() {
            0 => !page.history.is_empty(),
            _ => page.entries().any(|(_, entry)| entry.has_history_below()),
        };
        let has_hot = page.entries_and_history().any(|(_, entry)| {
            entry.is_piece_in(Tier::Hot) && (id.level() == 0 || entry.has_hot_below())
        });
        let mut image = Self { base: None, pieces: Vec::new(), has_history, has_hot };
        if !has_history && page.entries().all(|(_, entry)| on_disk(entry).is_absent()) {
            return image;
        }
        let delta_bytes = (size_of::<Header>() + page.changed.len() * SLOT_BYTES) as u32;
        let spent_bytes = page.spent_bytes.saturating_add(delta_bytes);
        let mut delta = Vec::new();
        if !page.chain.is_empty() && (spent_bytes as usize) < page.slots.len() * SLOT_BYTES {
            image.base = page.chain.first().copied();
            page.spent_bytes = spent_bytes;
            delta.extend(page.changed.iter().map(|slot| (slot, on_disk(page.current(slot)))));
        } else {
            let whole = page.entries().filter(|&(_, entry)| entry != Entry::UNWRITTEN);
            image.pieces.push(encode(page, &whole.collect::<Vec<_>>(), &[], 0));
            page.spent_bytes = 0;
            page.changed = Default::default();
        }
        // History is never in a base, so that each image can replace all of it.
        let mut history = page.history.as_slice();
        while image.pieces.is_empty() || !history.is_empty() {
            let room =
                piece_bytes - size_of::<Header>() - delta.len() * (SLOT_BYTES + SHADOW_BYTES);
            let (now, later) = history.split_at(history.len().min(room / size_of::<Past>()));
            image.pieces.push(encode(page, &std::mem::take(&mut delta), now, page.spent_bytes));
            history = later;
        }
        image
    }

    /// Makes `piece` follow `previous`, whose address was unknown when the image was taken.
    pub fn link(piece: &mut [u8], previous: Entry) {
        piece[..size_of::<Entry>()].copy_from_slice(previous.as_bytes());
    }

    pub fn bytes(&self) -> usize {
        self.pieces.iter().map(Vec::len).sum()
    }
}

fn encode(page: &Page, slots: &[(u8, Entry)], history: &[Past], spent_bytes: u32) -> Vec<u8> {
    let (previous, pasts) = (Entry::ABSENT, history.len() as u16);
    let header = Header { previous, slots: slots.len() as u16, pasts, spent_bytes };
    let mut piece =
        Vec::with_capacity(size_of::<Header>() + slots.len() * SLOT_BYTES + size_of_val(history));
    piece.extend_from_slice(header.as_bytes());
    piece.extend(slots.iter().map(|(slot, _)| slot));
    slots.iter().for_each(|(_, entry)| piece.extend_from_slice(entry.as_bytes()));
    piece.extend_from_slice(history.as_bytes());
    for (slot, shadow) in slots.iter().filter_map(|&(slot, _)| Some((slot, page.shadow(slot)?))) {
        piece.push(slot);
        piece.extend_from_slice(&shadow.address().0.to_le_bytes());
    }
    piece
}

/// Gathers a page's pieces, from the last written back to the base.
pub struct Assembly {
    pub id: PageId,
    /// What its parent pointed at when the load began.
    pub top: Entry,
    pieces: Vec<(Entry, Vec<u8>)>,
    wanted: Entry,
}

impl Assembly {
    pub fn new(id: PageId, top: Entry) -> Self {
        Self { id, top, pieces: Vec::new(), wanted: top.linked_piece() }
    }

    /// The piece to read next.
    pub fn wanted(&self) -> Option<Entry> {
        (!self.wanted.is_absent()).then_some(self.wanted)
    }

    /// Takes the wanted piece. `None` if it is not well formed.
    pub fn add(&mut self, piece: &[u8]) -> Option<()> {
        let (header, body) = Header::read_from_prefix(piece).ok()?;
        let body_bytes =
            usize::from(header.slots) * SLOT_BYTES + usize::from(header.pasts) * size_of::<Past>();
        let loops = self.pieces.iter().any(|(entry, _)| *entry == header.previous);
        self.pieces.push((self.wanted, piece.to_vec()));
        self.wanted = header.previous;
        (body.len().checked_sub(body_bytes)?.is_multiple_of(SHADOW_BYTES) && !loops).then_some(())
    }

    /// The page that the pieces add up to. `None` if they do not make one.
    pub fn finish(&self) -> Option<Page> {
        let mut page = Page::default();
        for (entry, piece) in self.pieces.iter().rev() {
            let (header, body) = Header::read_from_prefix(piece).ok()?;
            let (slots, body) = body.split_at(header.slots.into());
            let (entries, body) = body.split_at(slots.len() * size_of::<Entry>());
            let (history, shadows) = body.split_at(usize::from(header.pasts) * size_of::<Past>());
            page.slots.reserve(slots.len());
            for (&slot, bytes) in slots.iter().zip(entries.chunks_exact(size_of::<Entry>())) {
                let entry = Entry::read_from_bytes(bytes).ok()?;
                if self.id.level() > 0 && !entry.is_piece() && !entry.is_absent() {
                    return None;
                }
                page.replace(slot, entry);
                page.take_shadow(slot);
            }
            for &[slot, ref address @ ..] in shadows.as_chunks::<SHADOW_BYTES>().0 {
                let shadow = page.current(slot).at(Address(u64::from_le_bytes(*address)));
                shadow.is_piece_in(Tier::Cold).then(|| page.set_shadow(slot, shadow))?;
            }
            for bytes in history.chunks_exact(size_of::<Past>()) {
                page.history.push(Past::read_from_bytes(bytes).ok()?);
            }
            if page.chain.is_empty() {
                page.changed = Default::default();
            }
            page.spent_bytes = header.spent_bytes;
            page.chain.push(*entry);
        }
        page.history.is_sorted_by_key(|past| (past.slot, past.until)).then_some(page)
    }
}
