//! Cleaning goes in rounds: a checkpoint brings the table up to date, victims are chosen from it and
//! emptied one a step, and the next checkpoint frees them.

use rustc_hash::FxHashSet;

use super::Engine;
use super::cleaner::{Victim, relocate};
use super::debt::Debt;
use super::maintenance::Maintenance;
use crate::drives::Tier;
use crate::store::log::{CLEANER_STREAMS, Stream};
use crate::store::options::Level;
use crate::store::reserve::Rank;
use crate::sut::{Address, BLOCK_BYTES, Policy, SegmentId, SegmentInfo};
use crate::{ErrorKind, Result};

const MAX_VICTIMS: usize = 256;
/// A shorter round goes on to the last free segment, to have the best chance of a gain.
const LONG_ROUND_VICTIMS: usize = 16;
const MAX_FRUITLESS_ROUNDS: u32 = 3;

pub struct Cleaning {
    /// By tier, then by age.
    streams: [[Stream; CLEANER_STREAMS]; 2],
    /// Segments that the cleaner has filled, and whose moves are all in the index.
    pub filled: Vec<SegmentId>,
    /// The rest of this round, best last.
    pub victims: Vec<(SegmentId, SegmentInfo)>,
    pub round: Option<Round>,
    /// A round gained nothing in the tier. The next is not worth trying until there is this much garbage.
    pub stalled_until: [Option<i64>; 2],
    /// Segments that damage keeps from being emptied.
    stuck: FxHashSet<SegmentId>,
    /// Rounds in a row that gained nothing. One may only have been cut short, or chosen by age.
    fruitless_rounds: [u32; 2],
    /// What they used up beyond what they freed. Winning only that back is no gain.
    deficit_bytes: [u64; 2],
    /// The tier in which the last round gained, if it did.
    gained_in: Option<Tier>,
}

pub struct Round {
    tier: Tier,
    consumed_bytes_before: u64,
    /// With their incarnations.
    emptied: Vec<(SegmentId, u64)>,
}

impl Cleaning {
    pub fn new(stream: impl Fn(Tier, u8) -> Stream) -> Self {
        Self {
            streams: Tier::ALL.map(|tier| std::array::from_fn(|age| stream(tier, age as u8 + 1))),
            filled: Vec::new(),
            victims: Vec::new(),
            round: None,
            stalled_until: [None; 2],
            stuck: FxHashSet::default(),
            fruitless_rounds: [0; 2],
            deficit_bytes: [0; 2],
            gained_in: None,
        }
    }

    pub fn is_gaining(&self) -> bool {
        self.gained_in == Some(Tier::Hot)
    }
}

impl Maintenance {
    fn consumed_bytes(&self, tier: Tier) -> u64 {
        self.cleaning.streams[tier as usize]
            .iter()
            .chain((tier == Tier::Hot).then_some(&self.index_stream))
            .map(|stream| stream.consumed_bytes)
            .sum()
    }

    /// Chooses victims, after a checkpoint if the table is too old to choose from. False if
    /// cleaning would gain nothing.
    pub(super) fn start_round(&mut self, engine: &Engine, tier: Tier, debt: Debt) -> Result<bool> {
        let segment_bytes = engine.limits.segment_bytes as u64;
        let stalled_until = self.cleaning.stalled_until[tier as usize];
        if stalled_until.is_some_and(|until| engine.garbage_clock_of(tier) < until) {
            return Ok(false);
        }
        let state = engine.lock();
        let unknown_bytes =
            state.log.end() - state.captured_position + state.usage.net_bytes.unsigned_abs();
        drop(state);
        if unknown_bytes >= 2 * debt.round_segments * segment_bytes
            || self.cleaning.stalled_until[tier as usize].take().is_some()
            || tier == Tier::Cold && self.has_changes(engine)
        {
            self.checkpoint(engine)?;
            if engine.debt_of(tier).segments < debt.segments.min(1) {
                return Ok(true);
            }
        }
        let mut wanted = (debt.round_segments
            + debt.pressing_segments.min(3 * debt.round_segments))
            * segment_bytes;
        // A larger round of the emptiest segments has the best chance to pay for its checkpoint.
        wanted <<= 2 * self.cleaning.fruitless_rounds[tier as usize];
        // A copy has padding of its own.
        let least_gain = segment_bytes / 32 + BLOCK_BYTES as u64;
        let by_age =
            (self.cleaning.fruitless_rounds[tier as usize] == 0).then_some(Policy::CostBenefit);
        for policy in by_age.into_iter().chain([Policy::Emptiest]) {
            let ranked =
                engine.sut.victims(tier, MAX_VICTIMS + self.cleaning.stuck.len(), policy)?;
            for (segment, info) in ranked {
                let gain = segment_bytes.saturating_sub(info.live_bytes.into());
                if wanted > 0 && gain > least_gain && !self.cleaning.stuck.contains(&segment) {
                    wanted = wanted.saturating_sub(gain);
                    self.cleaning.victims.push((segment, info));
                }
            }
            if !self.cleaning.victims.is_empty() {
                break;
            }
        }
        self.cleaning.victims.reverse();
        self.cleaning.round = Some(Round {
            tier,
            consumed_bytes_before: self.consumed_bytes(tier),
            emptied: Vec::new(),
        });
        Ok(true)
    }

    /// Empties the round's next victim, or ends the round. False if there is no round.
    pub(super) fn continue_round(&mut self, engine: &Engine) -> Result<bool> {
        let Some(round) = &self.cleaning.round else { return Ok(false) };
        // Running out of room in the middle of a victim would cost a second checkpoint.
        let needed = u64::from(engine.floor(&engine.lock(), Rank::Cleaner)) + 2;
        if round.tier == Tier::Hot
            && round.emptied.len() >= LONG_ROUND_VICTIMS
            && engine.sut.available(Tier::Hot) < needed
        {
            self.cleaning.victims.clear();
        }
        let Some((segment, info)) = self.cleaning.victims.pop() else {
            return self.end_round(engine).map(|()| true);
        };
        // A checkpoint in the middle must not free it, or its addresses could come to mean others.
        engine.sut.reserve(segment)?;
        let result = self.empty(engine, segment, info);
        engine.sut.release(segment);
        match result {
            Ok(()) => self
                .cleaning
                .round
                .iter_mut()
                .for_each(|round| round.emptied.push((segment, info.incarnation))),
            Err(error) if error.kind() == ErrorKind::NoSpace => self.cleaning.victims.clear(),
            Err(error) if engine.lock().failure.is_some() => return Err(error),
            // A failed read may work next time, so only damage rules a segment out.
            Err(error) => {
                if error.kind() == ErrorKind::Corrupt {
                    self.cleaning.stuck.insert(segment);
                }
                engine.report(&error);
            }
        }
        Ok(true)
    }

    fn empty(&mut self, engine: &Engine, segment: SegmentId, info: SegmentInfo) -> Result<()> {
        // What has survived once more is likely to live longer, and joins its like.
        let age = usize::from(info.stream).min(CLEANER_STREAMS - 1);
        let tier = segment.tier() as usize;
        let stream = &mut self.cleaning.streams[tier][age];
        let mut moves = Vec::new();
        let copied = Victim::read(engine, segment)?.copy(engine, stream, &mut moves);
        engine.latch(stream.flush(&engine.sut))?;
        let relocated = relocate(engine, &moves, || self.keep_up(engine));
        self.cleaning.filled.append(&mut self.cleaning.streams[tier][age].take_filled());
        let mut state = engine.lock();
        state.counters.cleaned_segments += 1;
        state.counters.tiers.cold_cleaned_segments += u64::from(segment.tier() == Tier::Cold);
        state.counters.cleaner_bytes =
            self.cleaning.streams.iter().flatten().map(|stream| stream.written_bytes).sum();
        copied.and(relocated)
    }

    fn end_round(&mut self, engine: &Engine) -> Result<()> {
        let Some(Round { tier, consumed_bytes_before, emptied }) = self.cleaning.round.take()
        else {
            return Ok(());
        };
        if self.has_changes(engine) || !emptied.is_empty() {
            self.checkpoint(engine)?;
        }
        if tier == Tier::Hot {
            engine.race.end_round();
        }
        let segment_bytes = engine.limits.segment_bytes as u64;
        let mut freed_bytes = 0;
        for (segment, incarnation) in emptied {
            let info = engine.sut.info(segment)?;
            if info.live_bytes == 0 || info.incarnation != incarnation {
                freed_bytes += segment_bytes;
            } else if self.cleaning.stuck.insert(segment) {
                let place = engine.sut.describe(Address::new(segment, 0));
                engine
                    .say(Level::Warning, || format!("damage keeps the segment at {place} in use"));
            }
        }
        let consumed_bytes = self.consumed_bytes(tier) - consumed_bytes_before;
        let Cleaning { fruitless_rounds, deficit_bytes, stalled_until, gained_in, .. } =
            &mut self.cleaning;
        let (fruitless_rounds, deficit_bytes) =
            (&mut fruitless_rounds[tier as usize], &mut deficit_bytes[tier as usize]);
        let has_gained = freed_bytes > consumed_bytes + *deficit_bytes;
        *gained_in = has_gained.then_some(tier);
        *deficit_bytes = (*deficit_bytes + consumed_bytes).saturating_sub(freed_bytes);
        *fruitless_rounds = if has_gained { 0 } else { *fruitless_rounds + 1 };
        if *fruitless_rounds == MAX_FRUITLESS_ROUNDS {
            (*fruitless_rounds, *deficit_bytes) = (0, 0);
            stalled_until[tier as usize] =
                Some(engine.garbage_clock_of(tier) + segment_bytes as i64);
        }
        Ok(())
    }
}
