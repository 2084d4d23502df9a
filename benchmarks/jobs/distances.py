"""Metrics that are most of their job's work."""

from collections.abc import Callable

from benchmarks.inputs import counts
from benchmarks.races import Row, pcoa

JOBS: dict[str, Callable[[], Row]] = {
    "bray": lambda: pcoa(counts(5000, 500), "braycurtis", "fsvd", 6),
}
