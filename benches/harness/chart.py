"""Draws saved results as an SVG: a bar for each row, of our speed over its best peer's."""

import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

from . import results
from .suite import Suite
from .tables import best_peer, number

WIDTH, LABELS_WIDTH, MARGIN, LINE, TOP = 1000, 490, 16, 21, 84
# Room beside the longest bars for their ratios and peers.
NOTE_WIDTH = 110
FASTER, SLOWER, INK, FAINT, GRID = "#1f6fb2", "#d9730d", "#1f2328", "#59636e", "#dfe3e8"


@dataclass
class Bar:
    """One of our contestants in one row."""

    label: str
    ratio: float
    peer: str
    record: results.Record


def bars_of(suite: Suite, directory: Path) -> list[Bar]:
    """Every saved row in which a peer ran, whoever won."""
    bars = []
    for row, record in results.load(directory, suite):
        figures = record.figures
        peer = best_peer(suite, figures)
        for name, suffix in suite.charted.items():
            if row.charted and peer and name in figures:
                label = row.title + (f" ({suffix})" if suffix else "") + " *" * record.short
                bars.append(Bar(label, figures[peer]["ns"] / figures[name]["ns"], peer, record))
    return bars


def text(x: float, y: float, words: str, style: str = "", colour: str = INK) -> str:
    """A line of text."""
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour}" {style}>{escape(words)}</text>'


def caption(bars: list[Bar]) -> str:
    """Where and how the figures were taken."""
    machines = sorted({bar.record.machine for bar in bars})
    repeats = [bar.record.repeats for bar in bars]
    rounds = " to ".join(map(str, sorted({min(repeats), max(repeats)})))
    note = " * Short sizes." * any(bar.record.short for bar in bars)
    return f"{'; '.join(machines)}. Rounds a row: {rounds}. The scale is logarithmic, and right of 1x is faster.{note}"


def svg(groups: dict[str, list[Bar]]) -> str:
    """The chart, with a heading for each group."""
    bars = [bar for group in groups.values() for bar in group]
    powers = [0, *(math.log2(bar.ratio) for bar in bars)]
    least, most = min(*powers, -1), max(*powers, 1)
    step = (WIDTH - LABELS_WIDTH - NOTE_WIDTH - 2 * MARGIN) / (most - least)
    parity = LABELS_WIDTH + MARGIN - least * step
    height = TOP + LINE * (len(bars) + len(groups)) + MARGIN

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
        ' font-family="Helvetica, Arial, sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(MARGIN, 28, "Bedplate's speed over the fastest peer in the same run", 'font-size="17" font-weight="bold"'),
        text(MARGIN, 48, caption(bars), colour=FAINT),
    ]
    for power in range(math.ceil(least), math.floor(most) + 1):
        x = parity + power * step
        parts.append(f'<path d="M{x:.1f} {TOP}V{height - MARGIN}" stroke="{GRID if power else INK}"/>')
        parts.append(text(x, TOP - 6, f"{2.0**power:g}x", 'text-anchor="middle"', FAINT))

    y = TOP
    for title, group in groups.items():
        y += LINE
        parts.append(text(MARGIN, y - 5, title, 'font-weight="bold"'))
        for bar in group:
            y += LINE
            left, right = sorted((parity, parity + math.log2(bar.ratio) * step))
            colour = FASTER if bar.ratio >= 1 else SLOWER
            parts.append(text(2 * MARGIN, y - 6, bar.label))
            parts.append(f'<rect x="{left:.1f}" y="{y - 17}" width="{right - left:.1f}" height="14" fill="{colour}"/>')
            parts.append(text(right + 6, y - 6, f"{number(float(f'{bar.ratio:.2g}'))}x {bar.peer}"))
    return "\n".join([*parts, "</svg>\n"])


def draw(suites: list[Suite], directory: Path, path: Path) -> None:
    """Writes the chart of these suites' saved results."""
    groups = {suite.title: bars for suite in suites if (bars := bars_of(suite, directory))}
    if not groups:
        sys.exit(f"there is nothing to draw: {directory} has no result of ours beside a peer's")
    path.write_text(svg(groups))
    print(f"drew {sum(map(len, groups.values()))} bars in {path}", file=sys.stderr)
