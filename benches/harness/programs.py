"""Installs the library and the peers, and compiles one program for each contestant."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .suite import BENCHES, CHECKOUT, FIO, Contestant, Suite

BUILD = CHECKOUT / "build-bench"
SLOW_DRIVES = BUILD / "slow_drives"
C_FLAGS = ["-std=c99", "-D_GNU_SOURCE", "-O2", "-g", "-flto", "-Wall", "-Wextra", "-Werror", "-pthread"]


@dataclass
class Prefixes:
    """Where Bedplate and the peers from conda-forge are installed."""

    bedplate: Path
    peers: Path


def run_step(*command: str | Path) -> None:
    """Runs a step of the build, keeping its output away from the tables."""
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"this failed: {shlex.join(map(str, command))}")


def install_bedplate(prefix: Path) -> None:
    """Builds the library as a user would, and installs it."""
    build = BUILD / "library"
    run_step(CHECKOUT / "scripts/install-missing", "cmake", "make")
    run_step("cmake", "-S", CHECKOUT, "-B", build, "-DCMAKE_INSTALL_LIBDIR=lib", "--log-level=WARNING")
    run_step("cmake", "--build", build)
    run_step("cmake", "--install", build, "--prefix", prefix)


def conda_version(contestant: Contestant, peers: Path) -> str:
    """The installed version of a contestant's conda package, or nothing."""
    package = re.split(r"[<>=]", contestant.conda)[0]
    records = peers.glob(f"conda-meta/{package}-[0-9]*.json")
    return next((record.name.split("-")[-2] for record in records), "")


def install_peers(contestants: list[Contestant], peers: Path) -> None:
    """Installs the packages that these contestants lack."""
    run_step(CHECKOUT / "scripts/install-missing", "gcc", *{each.debian for each in contestants if each.debian})
    missing = sorted({each.conda for each in contestants if each.conda and not conda_version(each, peers)})
    if not missing:
        return
    verb = "install" if (peers / "conda-meta").is_dir() else "create"
    command = ["micromamba", verb, "--yes", "--prefix", str(peers), "--channel", "conda-forge", *missing]
    if not shutil.which("micromamba"):
        sys.exit(f"The peers come from conda-forge. Install micromamba, then run: {shlex.join(command)}")
    run_step(*command)


def program_path(suite: Suite, contestant: Contestant) -> Path:
    """Where a contestant's program is built."""
    return BUILD / f"{suite.name}-{contestant.name}"


def compile_program(suite: Suite, contestant: Contestant, prefixes: Prefixes) -> None:
    """Links the contestant's libraries and no other's, as an allocator would replace malloc for all."""
    if contestant is FIO:
        return
    command: list[str | Path] = [os.environ.get("CC", "cc"), *C_FLAGS, "-o", program_path(suite, contestant)]
    command += [BENCHES / source for source in suite.sources + contestant.sources]
    command += [f"-D{define}" for define in contestant.defines]
    for prefix, used in (prefixes.bedplate, contestant.role == "ours"), (prefixes.peers, contestant.conda):
        if used:
            command += ["-isystem", prefix / "include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    BUILD.mkdir(exist_ok=True)
    run_step(*command, *(f"-l{library}" for library in contestant.libraries), "-lm")


def compile_slow_drives() -> None:
    """Builds the program that emulates drives."""
    run_step(CHECKOUT / "scripts/install-missing", "fuse3", "libfuse3-dev")
    BUILD.mkdir(exist_ok=True)
    run_step(os.environ.get("CC", "cc"), *C_FLAGS, "-o", SLOW_DRIVES, BENCHES / "slow_drives.c", "-lfuse3", "-lm")
