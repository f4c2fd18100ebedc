"""Runs each measurement in a process and a directory of its own."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .programs import SLOW_DRIVES, program_path
from .suite import FIO, Contestant, Row, Suite

# The pairs that bench.h prints, and "ns": the time for one operation.
Figures = dict[str, float]
STREAM = "--rw=write --bs=1m --iodepth=16 --size=1g"


@dataclass
class Method:
    """How every row is measured."""

    scratch: Path
    repeats: int
    seed: int
    short: bool
    overrides: dict[str, int]
    drain_seconds: float


def output_of(command: list[str], scratch: Path) -> str:
    """Runs a command in an empty directory, and leaves the disk with nothing more to do."""
    with tempfile.TemporaryDirectory(prefix="bedplate-bench.", dir=scratch) as directory:
        done = subprocess.run(command, cwd=directory, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"this ended with status {done.returncode}: {' '.join(command)}")
    os.sync()
    return done.stdout


def run_fio(arguments: str, scratch: Path) -> Figures:
    """Runs one fio job with io_uring and direct I/O. An operation is a request."""
    command = ["fio", "--name=limit", "--ioengine=io_uring", "--direct=1", "--output-format=json"]
    output = output_of(command + arguments.split(), scratch)
    job = json.loads(output[output.index("{") :])["jobs"][-1]
    side = max(job["read"], job["write"], key=lambda side: side["io_bytes"])
    return {
        "operations": side["total_ios"],
        "bytes": side["io_bytes"],
        "wall_ns": side["runtime"] * 1e6,
        "cpu_ns": job["job_runtime"] * 1e6 * (job["usr_cpu"] + job["sys_cpu"]) / 100,
    }


def parameters_of(row: Row, method: Method) -> dict[str, int]:
    """The row's parameters, after --short and --set."""
    overrides = {name: value for name, value in method.overrides.items() if name in row.parameters}
    return row.parameters | (row.short if method.short else {}) | overrides


def run_once(suite: Suite, row: Row, contestant: Contestant, method: Method, seed: int) -> Figures:
    """One measurement."""
    parameters = parameters_of(row, method) | {"seed": seed}
    if row.disk_bound and method.drain_seconds:
        run_fio(f"{STREAM} --time_based --runtime={round(method.drain_seconds * 1000)}ms", method.scratch)
    if contestant is FIO:
        total = parameters.get("bytes", 0) * parameters.get("count", 1)
        blocks = -(-parameters.get("bytes", 0) // 4096) * 4096
        figures = run_fio(row.fio.format(total=total, blocks=blocks, **parameters), method.scratch)
        if row.fio_by_bytes:
            figures["operations"] = figures["bytes"] / parameters["bytes"]
    else:
        pairs = [f"{name}={value}" for name, value in parameters.items()]
        command = [str(program_path(suite, contestant)), row.workload, *pairs]
        if row.slow_drives:
            drives = [row.slow_drives, parameters["drive_mb_per_s"], parameters.get("drive_latency_us", 0)]
            command = [str(SLOW_DRIVES), *map(str, drives), *command]
        output = output_of(command, method.scratch)
        figures = {name: float(value) for name, value in (pair.split("=") for pair in output.split())}

    operations, moved, cpu_ns = figures.pop("operations"), figures.pop("bytes"), figures.pop("cpu_ns")
    wall_ns = figures.pop("wall_ns")
    figures |= {"ns": wall_ns / operations, "cpu_ns": cpu_ns / operations}
    if moved:
        figures |= {"MB/s": moved * 1e3 / wall_ns, "cpu_s_per_gib": cpu_ns / 1e9 / (moved / 2**30)}
    return figures


def measure_row(suite: Suite, row: Row, method: Method) -> dict[str, Figures]:
    """Each contestant's medians. Every round has a new seed, and starts with a different contestant."""
    entrants = suite.entrants(row)
    runs: dict[str, list[Figures]] = {contestant.name: [] for contestant in entrants}
    for repeat in range(method.repeats):
        first = repeat % len(entrants)
        for contestant in entrants[first:] + entrants[:first]:
            figures = run_once(suite, row, contestant, method, method.seed + repeat)
            runs[contestant.name].append(figures)
            print(f"{suite.name} {row.name} {contestant.name}: {figures[row.unit]:,.1f} {row.unit}", file=sys.stderr)
    return {name: medians(figures) for name, figures in runs.items()}


def medians(runs: list[Figures]) -> Figures:
    """The median of each figure, and how far apart the fastest and slowest runs were."""
    result = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    times = [run["ns"] for run in runs]
    return result | {"spread": (max(times) - min(times)) / result["ns"]}
