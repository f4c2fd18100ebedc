//! PSpaces against plain maps, on simulated disks that lose power, fill up and fail.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

mod bank;
mod fixture;
mod flushing;
mod full;
mod model;
mod random_runs;
mod sites;
mod transactions;
