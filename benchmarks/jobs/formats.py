"""Matrices and binary formats, in and out."""

from collections.abc import Callable

from benchmarks import checks
from benchmarks.inputs import matrix, table
from benchmarks.races import PEER, Row, pcoa, race

JOBS: dict[str, Callable[[], Row]] = {
    "matrix-in": lambda: pcoa(matrix(5000), "given", "fsvd", 2, memory=1),
    "matrix-out": lambda: race(
        table(4000, 20), "distance --to square", [*PEER, "square"], 10, checks.same_matrix, suffix=".tsv"
    ),
}
