//! `stat`: a store's summary, for people or as JSON.

use indicatif::HumanBytes;
use uuid::Uuid;

use super::Outcome;
use super::arguments::Arguments;
use super::report::{Lines, Progress, counted, say};
use crate::Result;
use crate::drives::{Access, Tier};
use crate::inspect::{PartitionSummary, SpaceSummary, Summary, TierSummary, shown};

const COLUMNS: usize = 64;
const MOST_ROWS: usize = 16;

pub fn stat(arguments: &Arguments<'_>) -> Result<Outcome> {
    let progress = Progress::spinner("reading the index");
    let (store, files) = arguments.store()?.open(Access::ReadOnly)?;
    let summary = Summary::of(&store, &files)?;
    drop(progress);
    if arguments.flag("json") { say(json(&summary)) } else { describe(&summary) }?;
    Ok(Outcome::Done)
}

pub fn space_label(space: &SpaceSummary) -> String {
    let id = space.listing.space.id();
    match &space.pspace {
        Some((name, index)) => format!("Space {index} of PSpace {} (id {id})", shown(name)),
        None => format!("{} (id {id})", shown(&space.listing.name)),
    }
}

fn tier_name(tier: &TierSummary) -> &'static str {
    if tier.tier == Tier::Hot { "hot" } else { "cold" }
}

fn describe(summary: &Summary) -> Result<()> {
    let (mut lines, id) = (Lines::new(), Uuid::from_bytes(summary.store_id));
    lines.say(format_args!("store {id}, at commit {}", summary.sequence))?;
    for tier in &summary.tiers {
        let [live, backed, files, segment] =
            [tier.live_bytes, tier.backed_bytes, tier.file_bytes, summary.segment_bytes.into()]
                .map(HumanBytes);
        lines.say(format_args!(
            "\n{} tier, on {}: {live} live in {backed} of segments, and {files} of striped files",
            tier_name(tier),
            counted(tier.drives as u64, "drive")
        ))?;
        let per_mark = tier.utilisation.len().div_ceil(COLUMNS * MOST_ROWS).max(1);
        let marks: Vec<char> = tier.utilisation.chunks(per_mark).map(mark).collect();
        for (row, marks) in marks.chunks(COLUMNS).enumerate() {
            lines.say(format_args!(
                "{:>10} {}",
                row * COLUMNS * per_mark,
                String::from_iter(marks)
            ))?;
        }
        if !marks.is_empty() {
            lines.say(format_args!(
                "{:>10} a mark is {per_mark} x {segment}: · empty, ▁ to █ how full",
                ""
            ))?;
        }
    }
    for PartitionSummary { name, spaces, files, file_bytes } in &summary.partitions {
        let files = counted(*files, "file");
        lines.say(format_args!(
            "\npartition {}: {files}, {}",
            shown(name),
            HumanBytes(*file_bytes)
        ))?;
        for space in spaces {
            lines.say(format_args!(
                "  {}: {}, {}, next Seid {}",
                space_label(space),
                counted(space.objects, "object"),
                HumanBytes(space.bytes),
                space.listing.frontier.unwrap_or(0)
            ))?;
        }
    }
    lines.end()
}

fn mark(percents: &[u8]) -> char {
    let sum: usize = percents.iter().map(|&percent| usize::from(percent)).sum();
    let eighths = (8 * sum).div_ceil(100 * percents.len());
    "·▁▂▃▄▅▆▇█".chars().nth(eighths).unwrap_or('█')
}

/// A name as it is shown has no control characters, so only two others need escaping.
fn quoted(name: &[u8]) -> String {
    format!("\"{}\"", shown(name).replace('\\', "\\\\").replace('"', "\\\""))
}

fn array<T>(items: &[T], encode: impl Fn(&T) -> String) -> String {
    format!("[{}]", Vec::from_iter(items.iter().map(encode)).join(","))
}

fn json(summary: &Summary) -> String {
    let tier = |tier: &TierSummary| {
        let TierSummary { drives, live_bytes, backed_bytes, file_bytes, .. } = tier;
        format!(
            r#"{{"tier":"{}","drives":{drives},"live_bytes":{live_bytes},"backed_bytes":{backed_bytes},"file_bytes":{file_bytes},"utilisation_percent":{}}}"#,
            tier_name(tier),
            array(&tier.utilisation, u8::to_string)
        )
    };
    let space = |SpaceSummary { listing, pspace, objects, bytes }: &SpaceSummary| {
        let name = match pspace {
            Some((name, index)) => format!(r#""pspace":{},"index":{index}"#, quoted(name)),
            None => format!(r#""name":{}"#, quoted(&listing.name)),
        };
        let (id, next_seid) = (listing.space.id(), listing.frontier.unwrap_or(0));
        format!(
            r#"{{"id":{id},{name},"next_seid":{next_seid},"objects":{objects},"bytes":{bytes}}}"#
        )
    };
    let partition = |PartitionSummary { name, spaces, files, file_bytes }: &PartitionSummary| {
        let (name, spaces) = (quoted(name), array(spaces, space));
        format!(r#"{{"name":{name},"files":{files},"file_bytes":{file_bytes},"spaces":{spaces}}}"#)
    };
    let Summary { store_id, sequence, segment_bytes, tiers, partitions } = summary;
    format!(
        r#"{{"store_id":"{}","sequence":{sequence},"segment_bytes":{segment_bytes},"tiers":{},"partitions":{}}}"#,
        Uuid::from_bytes(*store_id),
        array(tiers, tier),
        array(partitions, partition)
    )
}
