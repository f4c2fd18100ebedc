"""Prints results as Markdown."""

from .measure import Figures
from .suite import Row, Suite, Target

# A row, with each contestant's figures.
Result = tuple[Row, dict[str, Figures]]

# Each figure's heading, and what to divide it by.
DETAILS = {
    "spread": ("Spread, %", 0.01),
    "p99_ns": ("p99, ns", 1),
    "cpu_ns": ("CPU, ns", 1),
    "cpu_s_per_gib": ("CPU, s/GiB", 1),
    "peak_rss_bytes": ("Peak memory, MiB", 2**20),
}


def number(value: float) -> str:
    """Three significant digits, never with an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def table(headings: list[str], lines: list[list[str]]) -> str:
    """A Markdown table, without its empty columns."""
    used = [column for column in range(len(headings)) if any(line[column] for line in lines)]
    lines = [headings, ["---"] * len(headings), *lines]
    return "".join(f"| {' | '.join(line[column] for column in used)} |\n" for line in lines)


def best_peer(suite: Suite, results: dict[str, Figures]) -> str:
    """The name of the fastest peer that ran, or nothing."""
    peers = [each.name for each in suite.contestants if each.role == "peer" and each.name in results]
    return min(peers, key=lambda name: results[name]["ns"], default="")


def verdict(target: Target, best: str, results: dict[str, Figures]) -> str:
    """A target beside what was measured, or nothing if its contestants did not run."""
    versus = best if target.versus == "best" else target.versus
    if target.of not in results or (target.ratio and versus not in results):
        return ""
    ns = results[target.of]["ns"]
    if target.ratio:
        ratio = results[versus]["ns"] / ns
        met, text = ratio >= target.ratio, f"{number(ratio)}x {versus}, target {target.ratio:g}x"
    else:
        met, text = ns <= target.ns, f"{number(ns)} ns, target {target.ns:g}"
    return f"{target.of} {text}: {'met' if met else '**missed**'}"


def summary(suite: Suite, results: list[Result]) -> str:
    """One line a row: every contestant's rate, our speed over the best peer's, and the targets."""
    names = [contestant.name for contestant in suite.contestants]
    ours = [contestant.name for contestant in suite.contestants if contestant.role == "ours"]
    lines = []
    for row, figures in results:
        best = best_peer(suite, figures)
        rates = [number(figures[name][row.unit]) if name in figures else "" for name in names]
        ratios = [
            f"{number(figures[best]['ns'] / figures[name]['ns'])}x" if best and name in figures else ""
            for name in ours
        ]
        verdicts = filter(None, (verdict(target, best, figures) for target in row.targets))
        lines.append([row.title, row.unit, *rates, *ratios, "; ".join(verdicts)])
    return table(["Workload", "Unit", *names, *(f"{name} over best peer" for name in ours), "Targets"], lines)


def details(results: list[Result]) -> str:
    """One line for each contestant in each row: everything but its rate."""
    lines = []
    for row, contestants in results:
        for name, figures in contestants.items():
            cells = [number(figures[key] / unit) if key in figures else "" for key, (_, unit) in DETAILS.items()]
            notes = [f"{key} {number(figures[key])}" for key in figures if key not in (*DETAILS, "ns", "MB/s")]
            lines.append([row.title, name, *cells, "; ".join(notes)])
    return table(["Workload", "Contestant", *(heading for heading, _ in DETAILS.values()), "Notes"], lines)
