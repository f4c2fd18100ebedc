//! Two tiers: when objects move between them, and the moving.
//!
//! ```text
//!            demotion: a copy                 promotion: a copy
//! put -> hot ----------------> cold <--------------------------> hot, with a cold shadow
//!   '--- write-through --------^           demotion: no copy
//! ```
//!
//! 1. Moves are like the cleaner's: made under `maintenance`, not logged, and safe because the old
//!    copy stays until a checkpoint has recorded the new one.
//! 2. A shadow is the cold copy of a current entry that is hot. It counts as live, and dies with it.
//! 3. A piece that is written through is stable before the log names it, and its segment is reserved
//!    until a checkpoint after that. Replay adopts the segment.
//! 4. The log, the index, names, and saved heat and pins never leave the hot tier.

mod census;
mod cold_cleaning;
mod copying;
mod demotion;
mod hints;
mod promotion;
mod reads;
mod saved_heat;
mod stats;
mod write_through;

pub use self::cold_cleaning::COLD_RESERVE_SEGMENTS;
pub use self::hints::Placement;
pub use self::stats::TierStats;
use super::Engine;
use super::maintenance::Maintenance;
use crate::drives::Tier;
use crate::store::heat::{Candidates, SharedHeat};
use crate::store::key::Key;
use crate::store::log::{LOG_STREAM, Stream};
use crate::store::reserve::Rank;
use crate::{ErrorKind, Result};

/// What the segments that are still being filled leave empty, on average.
const OPEN_SEGMENTS: u64 = 5;
/// In a small tier the reserve takes most of the headroom. Cleaning needs a tenth of the rest.
const FULLEST_PERCENT: u64 = 90;
/// Writing through logs little, so a checkpoint is also due after this many segments of it.
const WRITTEN_THROUGH_SEGMENTS: usize = 1024;

/// Demotion for the table's sake starts, ends and falls behind at these sixteenths of it.
const TABLE_HIGH: usize = 12;
const TABLE_LOW: usize = 11;
const TABLE_BEHIND: usize = 13;

pub struct Moving {
    /// What arrives in each tier from the other.
    streams: [Stream; 2],
    /// A pass of demotion is under way.
    is_demoting: bool,
    /// The buckets that it will take next, coldest last, and whom they were chosen from.
    ranked: Vec<(Key, f32)>,
    candidates: Candidates,
    /// Where the census goes on.
    census: Option<Key>,
}

impl Moving {
    pub fn new(stream: impl Fn(Tier, u8) -> Stream) -> Self {
        Self {
            streams: Tier::ALL.map(|tier| stream(tier, LOG_STREAM)),
            is_demoting: false,
            ranked: Vec::new(),
            candidates: Candidates::default(),
            census: Some(Key(0)),
        }
    }
}

/// How full the hot tier is.
#[derive(Clone, Copy)]
struct Fill {
    /// Live bytes beyond those at which demotion starts.
    excess_bytes: i64,
    /// How far below that a pass of demotion goes.
    pass_bytes: i64,
}

impl Engine {
    fn fill(&self) -> Fill {
        let (ledger, segment_bytes) =
            (self.sut.drives().ledger(), self.limits.segment_bytes as u64);
        let state = self.lock();
        let kept_bytes = (u64::from(self.floor(&state, Rank::Put)) + OPEN_SEGMENTS) * segment_bytes;
        let other_bytes =
            ledger.used(Tier::Hot).saturating_sub(self.sut.stats(Tier::Hot).backed_bytes);
        let capacity = ledger.capacity(Tier::Hot).unwrap_or(u64::MAX).min(1 << 60);
        let (room, percent) =
            (capacity.saturating_sub(other_bytes), self.options.tiers.hot_percent);
        let cleanable = room.saturating_sub(kept_bytes) / 100 * percent.max(FULLEST_PERCENT);
        let limit = cleanable.min(room / 100 * percent);
        Fill {
            excess_bytes: state.live_bytes() as i64 - limit as i64,
            pass_bytes: (limit / 32).clamp(segment_bytes, 256 << 20) as i64,
        }
    }

    /// Whether committers must help.
    pub(super) fn tiers_are_behind(&self) -> bool {
        self.heat.as_ref().is_some_and(|heat| {
            let Fill { excess_bytes, pass_bytes } = self.fill();
            let cold = self.debt_of(Tier::Cold);
            excess_bytes > pass_bytes
                || cold.pressing_segments > 0
                || self.lock().written_through.len() > 2 * WRITTEN_THROUGH_SEGMENTS
                || heat.lock().residents_over(TABLE_BEHIND) > 0
        })
    }

    #[inline]
    pub(super) fn tier_memory_bytes(&self) -> usize {
        self.heat.as_ref().map_or(0, |heat| heat.lock().memory_bytes() + self.limits.cold_run_bytes)
    }
}

impl Maintenance {
    /// A step of demotion, if the hot tier or the table of buckets is too full.
    pub(super) fn relieve_hot_tier(&mut self, engine: &Engine) -> Result<bool> {
        let Some(heat) = &engine.heat else { return Ok(false) };
        heat.lock().make_room();
        let Fill { excess_bytes, pass_bytes } = engine.fill();
        let (bytes, table) = match self.moving.is_demoting {
            true => (excess_bytes + pass_bytes, TABLE_LOW),
            false => (excess_bytes, TABLE_HIGH),
        };
        let buckets = heat.lock().residents_over(table);
        if bytes <= 0 && buckets == 0 {
            if excess_bytes < -2 * pass_bytes && heat.lock().residents_over(TABLE_LOW - 1) == 0 {
                heat.lock().lower_bar();
            }
            return self.end_pass(engine);
        }
        // The coldest are not known until all are. Whoever is waiting takes the coldest so far.
        if buckets == 0 && excess_bytes <= pass_bytes && self.take_census(engine, heat)? {
            return Ok(true);
        }
        let bytes = (excess_bytes + pass_bytes).max(0) as u64;
        if self.demote_coldest(engine, heat, bytes, buckets, false)? {
            self.moving.is_demoting = true;
            return Ok(true);
        }
        Ok(self.take_census(engine, heat)? || self.end_pass(engine)?)
    }

    /// Ends a pass of demotion, if there is one, with the checkpoint that frees what it emptied.
    fn end_pass(&mut self, engine: &Engine) -> Result<bool> {
        self.moving.ranked = Vec::new();
        let was_demoting = std::mem::take(&mut self.moving.is_demoting);
        if was_demoting {
            self.checkpoint(engine)?;
        }
        Ok(was_demoting)
    }

    /// The last resort of a caller that has found no space, for which even pins give way.
    pub(super) fn demote_for_room(&mut self, engine: &Engine) -> Result<bool> {
        self.demote_some(engine, true)
    }

    /// Frees a few segments, although the hot tier may be within its share. Pins give way if `is_urgent`.
    fn demote_some(&mut self, engine: &Engine, is_urgent: bool) -> Result<bool> {
        let Some(heat) = &engine.heat else { return Ok(false) };
        let bytes = 2 * engine.limits.segment_bytes as u64;
        let bytes = bytes.max(engine.lock().live_bytes() / 32);
        if self.demote_coldest(engine, heat, bytes, 0, is_urgent)? {
            self.cleaning.stalled_until[Tier::Hot as usize] = None;
            return self.checkpoint(engine).map(|()| true);
        }
        self.take_census(engine, heat)
    }

    /// A step of the work that the hot tier's room does not depend on.
    pub(super) fn tend_tiers(&mut self, engine: &Engine) -> Result<bool> {
        let Some(heat) = &engine.heat else { return Ok(false) };
        self.move_at_random(engine, heat)?;
        if engine.debt_of(Tier::Cold).segments > 0 && self.clean_cold_tier(engine)? {
            return Ok(true);
        }
        let pins_are_due = heat.lock().pins_are_due();
        if pins_are_due && self.save_pins(engine, heat)? {
            return Ok(true);
        }
        if engine.lock().written_through.len() > WRITTEN_THROUGH_SEGMENTS {
            self.checkpoint(engine)?;
        } else if heat.lock().has_batch() {
            self.promote_waiting(engine, heat)?;
        } else if heat.lock().heat_is_due() {
            self.save_heat(engine, heat)?;
        } else {
            return self.take_census(engine, heat);
        }
        Ok(true)
    }

    /// What the stress setting adds.
    fn move_at_random(&mut self, engine: &Engine, heat: &SharedHeat) -> Result<()> {
        if !engine.options.tiers.stress {
            return Ok(());
        }
        self.promote_waiting(engine, heat)?;
        for _ in 0..4 {
            let chosen = heat.lock().random_move();
            let moved = match chosen {
                Some((bucket, true)) => self.demote(engine, heat, &mut [bucket], true),
                Some((bucket, false)) => self.promote_buckets(engine, &[bucket]),
                None => Ok(()),
            };
            unless_full(moved)?;
        }
        Ok(())
    }
}

/// For work that is optional.
fn unless_full(result: Result<()>) -> Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NoSpace { Ok(()) } else { Err(error) })
}
