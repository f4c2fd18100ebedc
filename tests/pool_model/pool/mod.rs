//! The pool's modules, with a platform of the model's own.

#[path = "../../../src/pool/budget.rs"]
mod budget;
#[path = "../../../src/pool/bypass.rs"]
mod bypass;
#[path = "../../../src/pool/central.rs"]
mod central;
#[path = "../../../src/pool/depot.rs"]
mod depot;
#[path = "../../../src/pool/guard.rs"]
mod guard;
#[path = "../../../src/pool/handles.rs"]
mod handles;
#[path = "../../../src/pool/heap.rs"]
mod heap;
#[path = "../../../src/pool/ladder.rs"]
mod ladder;
#[path = "../../../src/pool/ledger.rs"]
mod ledger;
#[path = "../../../src/pool/mapping.rs"]
mod mapping;
#[path = "../../../src/pool/options.rs"]
mod options;
#[path = "../../../src/pool/origin.rs"]
mod origin;
#[path = "../../../src/pool/owner.rs"]
pub mod owner;
#[path = "../../../src/pool/raw.rs"]
mod raw;
#[path = "../../../src/pool/reclaim.rs"]
mod reclaim;
#[path = "../../../src/pool/region.rs"]
mod region;
#[path = "../../../src/pool/registry.rs"]
mod registry;
#[path = "../../../src/pool/runs.rs"]
mod runs;
#[path = "../../../src/pool/sanitizers.rs"]
mod sanitizers;
#[path = "../../../src/pool/shard.rs"]
mod shard;
#[path = "../../../src/pool/shares.rs"]
mod shares;
#[path = "../../../src/pool/slabs.rs"]
mod slabs;
#[path = "../../../src/pool/stack.rs"]
mod stack;

pub mod platform;

pub use handles::{Buffer, Pool};
pub use options::PoolOptions;
