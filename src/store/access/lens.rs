//! Where a view keeps the bytes that it has handed out.

use std::sync::Arc;

use crate::Result;
use crate::store::cache::Reader;
use crate::store::engine::{Engine, Scratch};
use crate::store::entry::Entry;

/// Holds the bytes of one object at a time: in the cache, or in a copy.
#[derive(Default)]
pub struct Lens {
    pub reader: Option<Reader>,
    pub copy: Option<Scratch>,
}

/// A view has one lens for `get`, so that its bytes outlast all other calls, and one for those.
pub const GET: usize = 0;
pub const ASIDE: usize = 1;

/// Where a lens has put an object.
#[derive(Clone, Copy)]
pub enum Held {
    Cell,
    Copy {
        len: usize,
    },
    /// Nowhere: it is absent, a record, or in chunks.
    Inline(Entry),
}

impl Lens {
    /// Room for `len` bytes. What was there is gone.
    pub fn room(&mut self, engine: &Arc<Engine>, len: usize) -> Result<&mut [u8]> {
        let wanted = len.max(1).next_multiple_of(4096);
        let suits = |copy: &Scratch| (len..=2 * wanted.max(64 << 10)).contains(&copy.len());
        let copy = match self.copy.take().filter(suits) {
            Some(copy) => copy,
            None => Scratch::new(engine, wanted)?,
        };
        Ok(&mut self.copy.insert(copy)[..len])
    }

    pub fn copy(&mut self, engine: &Arc<Engine>, bytes: &[u8]) -> Result<Held> {
        self.room(engine, bytes.len())?.copy_from_slice(bytes);
        Ok(Held::Copy { len: bytes.len() })
    }

    #[inline]
    pub fn bytes(&self, held: Held) -> Option<&[u8]> {
        match held {
            Held::Cell => self.reader.as_ref().map(Reader::held),
            Held::Copy { len } => self.copy.as_ref().map(|copy| &copy[..len]),
            Held::Inline(_) => None,
        }
    }
}
