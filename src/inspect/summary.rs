//! What a store holds, and how full its segments are.

use std::collections::HashMap;

use crate::Result;
use crate::drives::Tier;
use crate::files::Files;
use crate::pspace;
use crate::store::{PartitionSnapshot, SpaceListing, Store};

/// A store at a glance.
pub struct Summary {
    /// The identity that its drives share.
    pub store_id: [u8; 16],
    /// The last commit.
    pub sequence: u64,
    /// The size of a segment.
    pub segment_bytes: u32,
    /// The hot tier, and the cold one if there is one.
    pub tiers: Vec<TierSummary>,
    /// In the order of their names.
    pub partitions: Vec<PartitionSummary>,
}

/// A tier's segments as of the last checkpoint, and its files.
pub struct TierSummary {
    /// Which it is.
    pub tier: Tier,
    /// How many drives it has.
    pub drives: usize,
    /// What the segments hold that is still needed.
    pub live_bytes: u64,
    /// What the segments take on the drives, free ones included.
    pub backed_bytes: u64,
    /// What striped files take on the drives.
    pub file_bytes: u64,
    /// How full each segment is, in percent and rounded up, up to the last that holds anything.
    pub utilisation: Vec<u8>,
}

/// What a partition holds.
pub struct PartitionSummary {
    /// Its name.
    pub name: Vec<u8>,
    /// Its Spaces, PSpaces' too.
    pub spaces: Vec<SpaceSummary>,
    /// How many keys name files.
    pub files: u64,
    /// The sum of those files' sizes.
    pub file_bytes: u64,
}

/// What a Space holds.
pub struct SpaceSummary {
    /// Its id, name and frontier.
    pub listing: SpaceListing,
    /// The PSpace that it belongs to, and its index in the working set.
    pub pspace: Option<(Vec<u8>, u32)>,
    /// How many objects it has.
    pub objects: u64,
    /// The sum of their sizes.
    pub bytes: u64,
}

impl Summary {
    /// Reads the whole index and the names, but no object or file.
    pub fn of(store: &Store, files: &Files) -> Result<Self> {
        let (snapshot, drives) = (store.snapshot()?, store.services().drives());
        let named = snapshot.partitions.into_iter().skip(1);
        let mut partitions =
            named.map(|mut it| PartitionSummary::of(&mut it, files)).collect::<Result<Vec<_>>>()?;
        partitions.sort_by(|left, right| left.name.cmp(&right.name));
        let tiers = Tier::ALL.into_iter().filter(|&tier| drives.drive_count(tier) > 0);
        Ok(Self {
            store_id: drives.store_id(),
            sequence: snapshot.sequence,
            segment_bytes: store.services().sut().segment_bytes(),
            tiers: tiers.map(|tier| TierSummary::of(store, files, tier)).collect::<Result<_>>()?,
            partitions,
        })
    }
}

impl TierSummary {
    fn of(store: &Store, files: &Files, tier: Tier) -> Result<Self> {
        let (sut, mut utilisation) = (store.services().sut(), Vec::new());
        sut.for_each_used(tier, |segment, info| {
            utilisation.resize(segment.index() as usize, 0);
            let percent = (100 * u64::from(info.live_bytes)).div_ceil(sut.segment_bytes().into());
            utilisation.push(percent as u8);
        })?;
        let stats = sut.stats(tier);
        Ok(Self {
            tier,
            drives: sut.drives().drive_count(tier),
            live_bytes: stats.live_bytes,
            backed_bytes: stats.backed_bytes,
            file_bytes: files.footprint_bytes(tier),
            utilisation,
        })
    }
}

impl PartitionSummary {
    /// Reads the partition's index and names.
    pub fn of(partition: &mut PartitionSnapshot, files: &Files) -> Result<Self> {
        let listings = partition.spaces()?;
        let view = &mut partition.view;
        let (mut pspaces, mut members) = (Vec::new(), HashMap::new());
        pspace::list(view, |name| {
            pspaces.push(name.to_vec());
            true
        })?;
        for name in pspaces {
            for index in 0.. {
                let Some(space) = pspace::find_space(view, &name, index)? else { break };
                members.insert(space, (name.clone(), index));
            }
        }
        let mut summary =
            Self { name: partition.name.clone(), spaces: Vec::new(), files: 0, file_bytes: 0 };
        for listing in listings {
            let (mut objects, mut bytes) = (0, 0);
            view.scan_sizes(listing.space, |_, size| {
                objects += 1;
                size.map(|size| bytes += size as u64)
            })?;
            let pspace = members.remove(&listing.space);
            summary.spaces.push(SpaceSummary { listing, pspace, objects, bytes });
        }
        files.list(view, b"", b"", |_, info| {
            summary.files += 1;
            summary.file_bytes += info.size;
            true
        })?;
        Ok(summary)
    }
}
