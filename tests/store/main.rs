//! The store against a plain map, on simulated disks that lose power, fill up and fail.
#![allow(clippy::print_stdout, clippy::unwrap_used)]

mod caching;
mod damage;
mod fixture;
mod full;
mod listing;
mod long_running;
mod names;
mod recovery_memory;
mod simulator;
mod threads;
mod tiers;
