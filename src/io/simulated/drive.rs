//! One simulated directory and its files: what is visible, what is durable, and what lies between.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;

use super::content::{BLOCK, Change, Content};

#[derive(Clone, Default)]
pub(super) struct Inode {
    pub visible: Content,
    durable: Content,
    /// Changes since the last sync, in order. Those marked true were made durable by themselves.
    unsynced: Vec<(Change, bool)>,
}

impl Inode {
    pub fn change(&mut self, change: Change) {
        self.visible.apply(&change);
        self.unsynced.push((change, false));
    }

    /// Makes the latest `count` changes durable, and no others.
    pub fn sync_latest(&mut self, count: usize) {
        let first = self.unsynced.len() - count;
        self.unsynced[first..].iter_mut().for_each(|(_, certain)| *certain = true);
        if first == 0 {
            self.sync();
        }
    }

    pub fn sync(&mut self) {
        self.unsynced.drain(..).for_each(|(change, _)| self.durable.apply(&change));
    }

    /// Loses the unsynced data, as a failed sync does. It stays visible until the cache is dropped.
    pub fn fail_sync(&mut self) {
        self.unsynced
            .retain(|(change, certain)| *certain || !matches!(change, Change::Write { .. }));
    }

    pub fn drop_cache(&mut self) {
        self.visible = self.durable.clone();
        self.unsynced.iter().for_each(|(change, _)| self.visible.apply(change));
    }

    pub fn flip_bit(&mut self, offset: u64, bit: u8) {
        self.sync();
        let block = offset / BLOCK;
        let mut bytes = self.visible.block(block).copied().unwrap_or([0; _]);
        bytes[(offset % BLOCK) as usize] ^= 1 << (bit % 8);
        self.change(Change::Write { block, bytes: Arc::new(bytes), sectors: u8::MAX });
        self.sync();
    }

    fn after_power_loss(&self, fate: Fate, rng: &mut Rng) -> Self {
        let mut content = self.durable.clone();
        let survivors = fate.survivors(self.unsynced.len(), rng);
        for ((change, certain), survives) in self.unsynced.iter().zip(survivors) {
            match change {
                _ if *certain => content.apply(change),
                _ if !survives => {}
                Change::Write { block, bytes, sectors } if fate.tears(rng) => {
                    let (bytes, sectors) = (Arc::clone(bytes), sectors & rng.u8(..));
                    content.apply(&Change::Write { block: *block, bytes, sectors });
                }
                _ => content.apply(change),
            }
        }
        content.trim();
        Self { visible: content.clone(), durable: content, unsynced: Vec::new() }
    }
}

/// What a power loss does to a list of unsynced changes.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    LoseAll,
    KeepAll,
    KeepPrefix,
    LoseOne,
    Scatter,
    TearAll,
}

impl Fate {
    pub fn draw(rng: &mut Rng) -> Self {
        use Fate::*;
        [LoseAll, KeepAll, KeepPrefix, LoseOne, Scatter, Scatter][rng.usize(..6)]
    }

    pub fn survivors(self, count: usize, rng: &mut Rng) -> Vec<bool> {
        let chosen = rng.usize(..count.max(1));
        let survives = |index| match self {
            Self::LoseAll => false,
            Self::KeepAll | Self::TearAll => true,
            Self::KeepPrefix => index <= chosen,
            Self::LoseOne => index != chosen,
            Self::Scatter => rng.u8(..4) > 0,
        };
        (0..count).map(survives).collect()
    }

    fn tears(self, rng: &mut Rng) -> bool {
        matches!(self, Self::TearAll) || matches!(self, Self::Scatter) && rng.bool()
    }
}

/// Names that change together: each now leads to an inode, or to nothing.
pub(super) type Naming = Vec<(String, Option<u64>)>;

#[derive(Clone, Default)]
pub(super) struct Drive {
    pub number: u64,
    /// Whether the directory's own name is durable.
    pub durable: bool,
    pub names: BTreeMap<String, u64>,
    pub inodes: BTreeMap<u64, Arc<Inode>>,
    durable_names: BTreeMap<String, u64>,
    unsynced: Vec<Naming>,
    /// Inodes that have lost their names, and are kept for open files or for a crash to bring back.
    orphans: Vec<u64>,
}

impl Drive {
    pub fn new(number: u64, durable: bool) -> Self {
        Self { number, durable, ..Self::default() }
    }

    pub fn inode_mut(&mut self, inode: u64) -> &mut Inode {
        Arc::make_mut(self.inodes.entry(inode).or_default())
    }

    pub fn name(&mut self, naming: Naming) {
        let displaced = naming.iter().filter_map(|(name, _)| self.names.get(name));
        let renamed = |inode: &u64| naming.iter().any(|(_, target)| *target == Some(*inode));
        self.orphans.extend(displaced.filter(|inode| !renamed(inode)));
        apply(&mut self.names, &naming);
        self.unsynced.push(naming);
    }

    pub fn sync(&mut self, is_open: impl Fn(u64) -> bool) {
        self.unsynced.drain(..).for_each(|naming| apply(&mut self.durable_names, &naming));
        for inode in self.orphans.extract_if(.., |inode| !is_open(*inode)) {
            self.inodes.remove(&inode);
        }
    }

    /// The space taken by files that have a name or are open.
    pub fn allocated_bytes(&self, is_open: impl Fn(u64) -> bool) -> u64 {
        let live = self.names.values().chain(self.orphans.iter().filter(|inode| is_open(**inode)));
        let inodes = live.filter_map(|inode| self.inodes.get(inode));
        inodes.map(|inode| inode.visible.allocated_bytes()).sum()
    }

    pub fn after_power_loss(&self, fate: impl Fn(&mut Rng) -> Fate, rng: &mut Rng) -> Self {
        let mut names = self.durable_names.clone();
        let survivors = fate(rng).survivors(self.unsynced.len(), rng);
        for (naming, _) in self.unsynced.iter().zip(survivors).filter(|(_, survives)| *survives) {
            apply(&mut names, naming);
        }
        let mut inodes = BTreeMap::new();
        // Losing one of two renames could leave a file with two names, which no journal allows.
        names.retain(|_, number| {
            let inode = self.inodes.get(number).cloned().unwrap_or_default();
            inodes.insert(*number, Arc::new(inode.after_power_loss(fate(rng), rng))).is_none()
        });
        Self { durable_names: names.clone(), names, inodes, ..Self::new(self.number, true) }
    }
}

fn apply(names: &mut BTreeMap<String, u64>, naming: &Naming) {
    for (name, target) in naming {
        match target {
            Some(inode) => names.insert(name.clone(), *inode),
            None => names.remove(name),
        };
    }
}
