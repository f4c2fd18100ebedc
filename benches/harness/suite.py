"""A suite is a file benches/NAME.toml. Its keys are the fields of the classes here.

    title = "Pool"
    sources = ["pool.c"]                  # compiled into every contestant's program

    [contestants.bedplate]
    role = "ours"
    libraries = ["bedplate"]

    [contestants.mimalloc]
    defines = ["USE_MIMALLOC"]
    libraries = ["mimalloc"]
    conda = "mimalloc>=3"

    [rows.same_thread]
    title = "4 KiB, same thread"
    workload = "pairs"
    parameters = { bytes = 4096, count = 50_000_000 }
    short = { count = 5_000_000 }
    targets = [{ versus = "best", ratio = 0.9 }, { versus = "mimalloc", ratio = 2 }]
"""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

BENCHES = Path(__file__).resolve().parent.parent
CHECKOUT = BENCHES.parent


@dataclass
class Contestant:
    """One program. A limit is shown, but is not a peer to beat."""

    name: str
    role: Literal["ours", "peer", "limit"] = "peer"
    sources: list[str] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    conda: str = ""  # the conda-forge package that has its library
    debian: str = ""  # or the Debian package
    workloads: list[str] = field(default_factory=list)  # if it runs only some


FIO = Contestant("fio", "limit", debian="fio")


@dataclass
class Target:
    """`of` is `ratio` times as fast as `versus` ("best" is the fastest peer), or takes at most `ns`."""

    of: str = "bedplate"
    versus: str = "best"
    ratio: float = 0
    ns: float = 0


@dataclass
class Row:
    """One workload at one size."""

    name: str
    title: str
    workload: str
    parameters: dict[str, int] = field(default_factory=dict)
    short: dict[str, int] = field(default_factory=dict)  # replaces parameters under --short
    targets: list[Target] = field(default_factory=list)
    unit: Literal["ns", "MB/s"] = "ns"
    charted: bool = True  # false where speed is not what the row is about
    disk_bound: bool = False  # spend the disk's burst allowance before each run
    # fio's arguments. {name} is a parameter, {total} is bytes * count, {blocks} is bytes rounded up to 4 KiB.
    fio: str = ""
    fio_by_bytes: bool = False  # fio does one operation for each `bytes` moved, not for each request
    slow_drives: int = 0  # run beside so many emulated drives, of the parameters drive_mb_per_s and drive_latency_us


@dataclass
class Suite:
    """Contestants and the rows that they all run."""

    name: str
    title: str
    sources: list[str]
    contestants: list[Contestant]
    rows: list[Row]
    charted: dict[str, str]  # the contestants with bars in the chart, and what their labels add; default bedplate

    def entrants(self, row: Row) -> list[Contestant]:
        """The contestants that run this row."""
        return [
            contestant
            for contestant in self.contestants
            if (row.fio if contestant is FIO else row.workload in (contestant.workloads or [row.workload]))
        ]


def load_suites() -> list[Suite]:
    """Every suite, in order of name."""
    suites = []
    for path in sorted(BENCHES.glob("*.toml")):
        table = tomllib.loads(path.read_text())
        contestants = [Contestant(name, **keys) for name, keys in table["contestants"].items()]
        rows = [
            Row(name, **keys | {"targets": [Target(**target) for target in keys.get("targets", [])]})
            for name, keys in table["rows"].items()
        ]
        charted = table.get("charted", {"bedplate": ""})
        suites.append(Suite(path.stem, table["title"], table["sources"], [*contestants, FIO], rows, charted))
    return suites
