"""One command's wall time and peak memory."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

SECONDS = 15
_ENVIRONMENT = dict(os.environ)  # starting a Dask cluster changes it, and with it how memory is allocated
# A small process starts the command: a child's peak memory begins at its parent's.
_PROBE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def timed(command: Sequence[object]) -> Timing:
    done = subprocess.run(
        [sys.executable, "-c", _PROBE, *map(str, command)], capture_output=True, text=True, env=_ENVIRONMENT
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    *printed, last = done.stdout.splitlines()
    seconds, peak = map(float, last.split())
    return Timing(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), "\n".join(printed))


def best_of(commands: Sequence[Sequence[object]]) -> list[Timing]:
    """The commands take turns, so that both see the same machine: five rounds, or fewer once SECONDS are spent."""
    rounds: list[list[Timing]] = []
    while len(rounds) < 5 and sum(timing.seconds for done in rounds for timing in done) < SECONDS:
        rounds.append([timed(command) for command in commands])
    return [min(timings) for timings in zip(*rounds, strict=True)]
