"""No state of the cache on disk changes a result. Each run is a process of its own."""

import sys
from pathlib import Path

import pytest
from support import shell, write

PROGRAM = """
from mdscli.compiled import compiled

def times(factor):
    def loop(value):
        return {offset} + factor * value
    return compiled(loop, "f8(f8)")

loops = times(2), times(3)
print([loop(1.0) for loop in loops], sum(sum(loop.stats.cache_hits.values()) for loop in loops))
"""


def run(offset=0, before=""):
    write("loops.py", PROGRAM.format(offset=offset))
    return shell(f"{before} NUMBA_CACHE_DIR=cache '{sys.executable}' -B loops.py").stdout.strip()


def cached():
    return sorted(path for path in Path("cache").rglob("*") if path.is_file())


def test_the_cache_serves_only_this_source():
    assert run() == "[2.0, 3.0] 0"
    assert run() == "[2.0, 3.0] 2"
    assert run(offset=5) == "[7.0, 8.0] 0"
    assert len(cached()) == 2


@pytest.mark.parametrize(
    "spoilt",
    [lambda one, other: other, lambda one, other: b"", lambda one, other: one[:-200] + b"\0" + one[-200:]],
    ids=["swapped", "emptied", "altered"],
)
def test_a_spoilt_file_is_compiled_again(spoilt):
    run()
    one, other = cached()
    one.write_bytes(spoilt(one.read_bytes(), other.read_bytes()))
    assert run() == "[2.0, 3.0] 1"


def test_a_failed_write_leaves_nothing():
    assert run(before="ulimit -f 1;") == "[2.0, 3.0] 0"
    assert cached() == []
