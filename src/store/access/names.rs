//! Each lane's ordered map of names: a B+ tree whose nodes are objects in a Space of its own, so it
//! has snapshots, recovery and eviction like everything else.

use super::lens::ASIDE;
use super::name_node::Node;
use super::txn::Txn;
use super::view::View;
use crate::Result;
use crate::error::{ensure, error};
use crate::store::key::{Key, Lane, ROOT_SEID, Seid, Space};
use crate::store::records::SpaceRecord;

/// The longest key in a names tree.
pub const MAX_NAME_KEY_BYTES: usize = 4096 + 64;
/// The longest value in a names tree.
pub const MAX_NAME_VALUE_BYTES: usize = 4096 + 256;

const MAX_NAME_BYTES: usize = 255;
/// How many leaves a listing that has gone past its first reads together.
const LEAVES_AHEAD: usize = 32;

/// Keeps apart the kinds of name in one tree. The store has those below 16, PSpaces those from 16
/// and files those from 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Namespace(pub u8);

impl Namespace {
    pub(super) const PARTITIONS: Self = Self(0);
    pub(super) const SPACES: Self = Self(1);
    /// Every Space of the lane, by id, with its name if it has one.
    pub(super) const OWNED: Self = Self(2);
    /// In the system partition, with one empty key, while the store is being restored.
    pub(super) const UNFINISHED: Self = Self(3);

    fn key(self, name: &[u8]) -> Vec<u8> {
        [&[self.0], name].concat()
    }
}

/// Refuses the name of a partition, Space or PSpace that is not 1 to 255 bytes.
pub fn check_name(what: &str, name: &[u8]) -> Result<()> {
    let len = name.len();
    ensure!(
        (1..=MAX_NAME_BYTES).contains(&len),
        Invalid,
        "a {what}'s name is 1 to 255 bytes, not {len}"
    );
    Ok(())
}

/// The way down to a leaf: each node's Seid and bytes.
type Path = Vec<(Seid, Vec<u8>)>;

impl View {
    /// Goes down to the leaf that covers `key`, visiting each node. It visits none in an empty tree.
    fn descend(
        &mut self,
        lane: Lane,
        key: &[u8],
        mut visit: impl FnMut(Seid, &[u8], &Node<'_>),
    ) -> Result<()> {
        let space = self.partition.lane(lane).names();
        let (mut seid, mut above) = (ROOT_SEID, None);
        loop {
            let Some(bytes) = self.peek_key(Key::new(space, seid))? else {
                return above.map_or(Ok(()), |_| {
                    Err(error!(Corrupt, "a node of the names tree is missing"))
                });
            };
            let node = Node::decode(bytes)?;
            ensure!(
                above.is_none_or(|above| node.height < above),
                Corrupt,
                "the names tree has a loop"
            );
            visit(seid, bytes, &node);
            if node.height == 0 {
                return Ok(());
            }
            (seid, above) = (node.child(node.position_for(key)), Some(node.height));
        }
    }

    fn path_to(&mut self, lane: Lane, key: &[u8]) -> Result<Path> {
        let mut path = Vec::new();
        self.descend(lane, key, |seid, bytes, _| path.push((seid, bytes.to_vec())))?;
        Ok(path)
    }

    /// The value of a name.
    pub fn name(
        &mut self,
        lane: Lane,
        namespace: Namespace,
        name: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        let key = namespace.key(name);
        let mut value = None;
        self.descend(lane, &key, |_, _, node| {
            if node.height == 0 {
                value = node.search(&key).ok().map(|position| node.pairs[position].1.to_vec());
            }
        })?;
        Ok(value)
    }

    /// Visits a namespace's names and values from `from` on, in byte order, while `visit` is true.
    pub fn names(
        &mut self,
        lane: Lane,
        namespace: Namespace,
        from: &[u8],
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<bool>,
    ) -> Result<()> {
        let (mut next, mut is_first) = (Some(namespace.key(from)), true);
        while let Some(from) = next.take() {
            let (mut leaf, mut ahead) = (Vec::new(), Vec::new());
            self.descend(lane, &from, |_, bytes, node| {
                if node.height == 0 {
                    return leaf = bytes.to_vec();
                }
                let following = node.position_for(&from) + 1..node.pairs.len();
                if let Some((after, _)) = node.pairs.get(following.start) {
                    next = Some(after.to_vec());
                }
                if node.height == 1 && !is_first {
                    ahead.extend(following.take(LEAVES_AHEAD).map(|position| node.child(position)));
                }
            })?;
            if leaf.is_empty() {
                break;
            }
            for (key, value) in
                Node::decode(&leaf)?.pairs.into_iter().filter(|&(key, _)| *key >= *from)
            {
                if key[0] != namespace.0 || !visit(&key[1..], value)? {
                    return Ok(());
                }
            }
            (next, is_first) = (next.filter(|next| *next > from), false);
            self.expect_nodes(lane, &ahead);
        }
        Ok(())
    }

    /// Reads nodes together, unless the first is cached. A failure is left for their reader to meet.
    fn expect_nodes(&mut self, lane: Lane, seids: &[Seid]) {
        let space = self.partition.lane(lane).names();
        if let Some(&first) = seids.first()
            && !self.spares_cache()
            && !self.is_cached(ASIDE, Key::new(space, first))
        {
            drop(self.prefetch(space, seids));
        }
    }
}

impl Txn {
    fn names_space(&self) -> Space {
        self.view.partition.lane(self.lane).names()
    }

    /// Gives a name a value, in the transaction's own lane.
    pub fn set_name(&mut self, namespace: Namespace, name: &[u8], value: &[u8]) -> Result<()> {
        self.write(|txn| {
            let fits = name.len() <= MAX_NAME_KEY_BYTES && value.len() <= MAX_NAME_VALUE_BYTES;
            ensure!(
                fits,
                Invalid,
                "a name of {} bytes with a value of {} is too long",
                name.len(),
                value.len()
            );
            let (space, key) = (txn.names_space(), namespace.key(name));
            let mut path = txn.view.path_to(txn.lane, &key)?;
            if path.is_empty() {
                if !txn.own().spaces.contains_key(&space)
                    && SpaceRecord::from_entry(txn.view.entry(space.record())?).is_none()
                {
                    txn.record_space(space)?;
                }
                path.push((ROOT_SEID, Node { height: 0, pairs: Vec::new() }.encode()));
            }
            // What the node below has to add to the next one up.
            let mut added = (key.clone(), value.to_vec());
            for (seid, bytes) in path.iter().rev() {
                let mut node = Node::decode(bytes)?;
                let pair = (&added.0[..], &added.1[..]);
                match if node.height == 0 {
                    node.search(&key)
                } else {
                    Err(node.position_for(&key) + 1)
                } {
                    Ok(position) => node.pairs[position] = pair,
                    Err(position) => node.pairs.insert(position, pair),
                }
                let Some((separator, upper)) = node.split() else {
                    return txn.put(space, *seid, &node.encode());
                };
                let upper = txn.add_node(&upper)?.to_le_bytes();
                if *seid == ROOT_SEID {
                    let lower = txn.add_node(&node)?.to_le_bytes();
                    let pairs = vec![(&[][..], &lower[..]), (separator, &upper[..])];
                    return txn.put(
                        space,
                        ROOT_SEID,
                        &Node { height: node.height.saturating_add(1), pairs }.encode(),
                    );
                }
                txn.put(space, *seid, &node.encode())?;
                added = (separator.to_vec(), upper.to_vec());
            }
            Ok(())
        })
    }

    fn add_node(&mut self, node: &Node<'_>) -> Result<Seid> {
        let seid = self.allocate(self.names_space(), 1)?;
        self.put(self.names_space(), seid, &node.encode()).map(|()| seid)
    }

    /// Removes a name from the transaction's own lane. False if it was not there.
    pub fn remove_name(&mut self, namespace: Namespace, name: &[u8]) -> Result<bool> {
        self.freeing(|txn| {
            let (space, key) = (txn.names_space(), namespace.key(name));
            let path = txn.view.path_to(txn.lane, &key)?;
            // Nodes are not merged, only removed once they are empty.
            for (seid, bytes) in path.iter().rev() {
                let mut node = Node::decode(bytes)?;
                let position =
                    if node.height == 0 { node.search(&key) } else { Ok(node.position_for(&key)) };
                let Ok(position) = position else { return Ok(false) };
                node.pairs.remove(position);
                if !node.pairs.is_empty() {
                    return txn.put(space, *seid, &node.encode()).map(|()| true);
                }
                txn.delete(space, *seid)?;
            }
            Ok(!path.is_empty())
        })
    }

    /// Deletes all that the lane holds: each of its Spaces, and its names.
    pub(super) fn erase_lane(&mut self) -> Result<()> {
        self.write(|txn| {
            let mut from = Vec::new();
            loop {
                let mut spaces = Vec::new();
                txn.view.names(txn.lane, Namespace::OWNED, &from, |id, _| {
                    spaces.extend(id.try_into().map(u32::from_be_bytes).map(Space::from_stored_id));
                    Ok(spaces.len() < View::SPACES_AHEAD)
                })?;
                let Some(last) = spaces.last() else { break };
                from = [&last.id().to_be_bytes()[..], &[0]].concat();
                txn.view.expect_spaces(spaces.iter().copied());
                spaces.into_iter().try_for_each(|space| txn.erase_space(space))?;
            }
            let names = txn.names_space();
            if txn.view.entry(names.record())?.is_absent() {
                Ok(())
            } else {
                txn.erase_space(names)
            }
        })
    }
}
