"""Keeps each row's latest figures in a file of its own, so that partial runs add up to one chart."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from .measure import Figures
from .suite import Row, Suite


@dataclass
class Record:
    """One row of one run. Its contestants took turns, so records are replaced whole and never merged."""

    machine: str
    parameters: dict[str, int]
    repeats: int
    short: bool
    figures: dict[str, Figures]


def path_of(directory: Path, suite: Suite, row: Row) -> Path:
    """Where a row's record is kept."""
    return directory / f"{suite.name}.{row.name}.json"


def save(directory: Path, suite: Suite, row: Row, record: Record) -> None:
    """Replaces the row's record."""
    directory.mkdir(parents=True, exist_ok=True)
    path_of(directory, suite, row).write_text(json.dumps(asdict(record), indent=1) + "\n")


def load(directory: Path, suite: Suite) -> list[tuple[Row, Record]]:
    """The suite's rows that have a record."""
    paths = [(row, path_of(directory, suite, row)) for row in suite.rows]
    return [(row, Record(**json.loads(path.read_text()))) for row, path in paths if path.exists()]
