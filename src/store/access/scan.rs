//! Reading everything in a Space or a names tree, in batches, and on past what is damaged.

use super::name_node::Node;
use super::names::Namespace;
use super::view::View;
use crate::error::error;
use crate::store::engine::Found;
use crate::store::key::{Key, Lane, Seid, Space};
use crate::{Error, Result};

const BATCH_OBJECTS: usize = 256;

/// What a scan finds at a Seid.
pub enum Scanned {
    /// The object's bytes.
    Whole(Vec<u8>),
    /// The size of an object that is in chunks, to be read in ranges.
    Large(usize),
    /// Why it cannot be read.
    Unreadable(Error),
}

/// One entry of a names tree.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    /// Whose tree it is in.
    pub lane: Lane,
    /// Its kind.
    pub namespace: Namespace,
    /// Its key.
    pub key: &'a [u8],
    /// Its value.
    pub value: &'a [u8],
}

impl View {
    /// Whether it belongs to a [`Snapshot`](super::Snapshot), and leaves the caches as they are.
    pub fn spares_cache(&self) -> bool {
        self.sight.spares_cache
    }

    /// Visits each object of a Space in order. Not for a transaction's view.
    pub fn scan(
        &mut self,
        space: Space,
        mut visit: impl FnMut(&mut Self, Seid, Scanned) -> Result<()>,
    ) -> Result<()> {
        let batch_bytes = self.partition.engine.limits.batch_bytes;
        self.for_each_run(space, |view, seids| {
            let (mut keys, mut bytes) = (Vec::new(), 0);
            for (position, &seid) in seids.iter().enumerate() {
                let key = Key::new(space, seid);
                keys.push(key);
                bytes += view.entry(key)?.stored_bytes() as usize;
                if bytes >= batch_bytes || position + 1 == seids.len() {
                    for (key, found) in keys.iter().zip(view.read_each(&keys)) {
                        visit(view, key.seid(), found)?;
                    }
                    keys.clear();
                    bytes = 0;
                }
            }
            Ok(())
        })
    }

    /// Visits each object's Seid and size in order, from the index alone. The size is an error if the
    /// index lacks one of the object's chunks.
    pub fn scan_sizes(
        &mut self,
        space: Space,
        mut visit: impl FnMut(Seid, Result<usize>) -> Result<()>,
    ) -> Result<()> {
        self.for_each_run(space, |view, seids| {
            seids.iter().try_for_each(|&seid| visit(seid, view.whole_size(Key::new(space, seid))))
        })
    }

    fn whole_size(&mut self, key: Key) -> Result<usize> {
        let head = self.entry(key)?;
        let mut chunks = head.chunks(self.partition.engine.limits.chunk_bytes);
        let found = chunks.try_fold(0, |sum, chunk| self.entry(chunk).map(|it| sum + it.len()))?;
        if head.is_large() && found != head.len() {
            return Err(error!(Corrupt, "part of {key} is missing from the index"));
        }
        Ok(head.len())
    }

    fn for_each_run(
        &mut self,
        space: Space,
        mut visit: impl FnMut(&mut Self, &[Seid]) -> Result<()>,
    ) -> Result<()> {
        let (mut seids, mut next) = ([0; BATCH_OBJECTS], Some(0));
        while let Some(from) = next {
            let count = self.list(space, from, &mut seids)?;
            visit(self, &seids[..count])?;
            next = seids[BATCH_OBJECTS - 1].checked_add(1).filter(|_| count == BATCH_OBJECTS);
        }
        Ok(())
    }

    /// Reads objects of the partition together. Not for a transaction's view.
    pub fn read_together(&self, objects: impl Iterator<Item = (Space, Seid)>) -> Vec<Scanned> {
        self.read_each(&Vec::from_iter(objects.map(|(space, seid)| Key::new(space, seid))))
    }

    /// Reads together, and after a failure one by one.
    fn read_each(&self, keys: &[Key]) -> Vec<Scanned> {
        let mut found = Vec::from_iter(keys.iter().map(|_| Scanned::Large(0)));
        let fetched = self.partition.engine.fetch(self.sight, keys, |position, it| {
            found[position] = match it {
                Found::Bytes(bytes) => Scanned::Whole(bytes.to_vec()),
                Found::Inline(head) if head.is_large() => Scanned::Large(head.len()),
                Found::Inline(_) => {
                    Scanned::Unreadable(error!(Corrupt, "{} is no object", keys[position]))
                }
            };
        });
        match fetched {
            Ok(()) => found,
            Err(error) if keys.len() == 1 => vec![Scanned::Unreadable(error)],
            Err(_) => keys.chunks(1).flat_map(|key| self.read_each(key)).collect(),
        }
    }

    /// Visits every name of a lane, in no order, and the error of each node that is damaged. It finds
    /// the leaves without the branches, so a damaged branch hides no name.
    pub fn scan_names(
        &mut self,
        lane: Lane,
        mut visit: impl FnMut(&mut Self, Result<Name<'_>>) -> Result<()>,
    ) -> Result<()> {
        let space = self.partition.lane(lane).names();
        self.scan(space, |view, seid, found| {
            let bytes = match found {
                Scanned::Whole(bytes) => bytes,
                Scanned::Unreadable(error) => return visit(view, Err(error)),
                Scanned::Large(_) => match view.peek(space, seid) {
                    Ok(bytes) => bytes.unwrap_or_default().to_vec(),
                    Err(error) => return visit(view, Err(error)),
                },
            };
            let node = match Node::decode(&bytes) {
                Ok(node) => node,
                Err(error) => return visit(view, Err(error)),
            };
            for (position, &(key, value)) in node.pairs.iter().enumerate() {
                if node.height > 0 {
                    if view.entry(Key::new(space, node.child(position)))?.is_absent() {
                        visit(view, Err(error!(Corrupt, "a node of the names tree is missing")))?;
                    }
                } else if let Some((&namespace, key)) = key.split_first() {
                    visit(view, Ok(Name { lane, namespace: Namespace(namespace), key, value }))?;
                }
            }
            Ok(())
        })
    }
}
