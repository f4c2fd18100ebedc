//! The handles that hosts and the layers above hold: the store, partitions, transactions and views.
//!
//! Lock order: the store's `opening`, a lane's writer, whatever a [`Deferred`] takes, then the
//! engine's locks. A drop of a partition takes the system partition's writer after its own two.

mod background;
mod commit;
mod large;
mod lens;
mod listing;
mod locate;
mod name_node;
mod names;
mod own;
mod partition;
mod pins;
mod restore;
mod scan;
mod services;
mod snapshot;
mod spaces;
mod store;
mod tiers;
mod txn;
mod view;

pub use background::{Chore, Deferred};
pub use commit::Durability;
pub use locate::{Lookup, PendingPiece};
pub use names::{MAX_NAME_KEY_BYTES, MAX_NAME_VALUE_BYTES, Namespace, check_name};
pub use partition::Partition;
pub use scan::{Name, Scanned};
pub use services::Services;
pub use snapshot::{PartitionSnapshot, Snapshot, SpaceListing};
pub use store::Store;
pub use txn::Txn;
pub use view::{RangeRead, View};
