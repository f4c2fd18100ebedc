//! One node of a names tree: sorted keys with their values, or with the Seids of children.

use crate::Result;
use crate::error::error;
use crate::store::key::Seid;

/// A node over this size is split, if it has entries enough.
const SPLIT_BYTES: usize = 2048;

/// A key and its value. In a branch, the value is a child, which holds the keys from this one on.
pub type Pair<'a> = (&'a [u8], &'a [u8]);

pub struct Node<'a> {
    /// Zero for a leaf.
    pub height: u8,
    pub pairs: Vec<Pair<'a>>,
}

impl<'a> Node<'a> {
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        Self::parse(bytes).ok_or_else(|| error!(Corrupt, "a node of the names tree is malformed"))
    }

    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (&height, mut rest) = bytes.split_first()?;
        let mut pairs = Vec::with_capacity(64);
        while let Some(lengths) = rest.split_off(..4) {
            let length =
                |at: usize| usize::from(u16::from_le_bytes([lengths[at], lengths[at + 1]]));
            pairs.push((rest.split_off(..length(0))?, rest.split_off(..length(2))?));
        }
        let has_children =
            !pairs.is_empty() && pairs.iter().all(|(_, child)| child.len() == size_of::<Seid>());
        (rest.is_empty() && (height == 0 || has_children)).then_some(Self { height, pairs })
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.bytes());
        bytes.push(self.height);
        for (key, value) in &self.pairs {
            bytes.extend_from_slice(&(key.len() as u16).to_le_bytes());
            bytes.extend_from_slice(&(value.len() as u16).to_le_bytes());
            bytes.extend_from_slice(key);
            bytes.extend_from_slice(value);
        }
        bytes
    }

    fn bytes(&self) -> usize {
        1 + self.pairs.iter().map(|(key, value)| 4 + key.len() + value.len()).sum::<usize>()
    }

    /// In a leaf: where `key` is, or where it would go.
    pub fn search(&self, key: &[u8]) -> Result<usize, usize> {
        self.pairs.binary_search_by_key(&key, |&(key, _)| key)
    }

    /// In a branch: which child covers `key`. The first covers everything below the second.
    pub fn position_for(&self, key: &[u8]) -> usize {
        self.pairs[1..].partition_point(|&(first, _)| first <= key)
    }

    pub fn child(&self, position: usize) -> Seid {
        self.pairs[position].1.try_into().map_or(0, Seid::from_le_bytes)
    }

    /// Cuts off the upper half of a node that has grown too large, and returns it with the shortest
    /// key that parts the two.
    pub fn split(&mut self) -> Option<(&'a [u8], Self)> {
        if self.bytes() <= SPLIT_BYTES || self.pairs.len() < 4 {
            return None;
        }
        let upper = Self { height: self.height, pairs: self.pairs.split_off(self.pairs.len() / 2) };
        let (below, first) = (self.pairs.last()?.0, upper.pairs[0].0);
        let shared = below.iter().zip(first).take_while(|(a, b)| a == b).count();
        let separator =
            if self.height == 0 { first.get(..=shared).unwrap_or(first) } else { first };
        Some((separator, upper))
    }
}
