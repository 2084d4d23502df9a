"""Permutation tests, each with 999 permutations.

MDSCLI_SKBIO_PYTHON names an interpreter for scikit-bio, such as one that also has scikit-bio-binaries.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from benchmarks.inputs import cached, clusters, counts, features, table
from benchmarks.races import MDSCLI, OURS, PEERS, Row, race
from benchmarks.timing import timed

SKBIO = [os.environ.get("MDSCLI_SKBIO_PYTHON", sys.executable), PEERS / "skbio_tests.py"]
TERMS = "site+season+depth"
P_TOLERANCE = 0.07  # three standard errors of the difference between two runs of 999 permutations


def _array(rows: int, columns: int) -> Path:
    def write(path: Path) -> None:
        values = np.abs(clusters(rows, columns)[0])
        with path.open("wb") as file:
            np.save(file, cdist(values, values, "braycurtis"))

    return cached(f"bray{rows}x{columns}.npy", write)


def _labels(rows: int) -> Path:
    """Groups that do not differ, so that p shows whether the permutations are right."""
    groups = np.random.default_rng(0).integers(6, size=rows)
    return cached(f"labels{rows}.txt", lambda path: np.savetxt(path, groups, "group%d"))


def _metadata(rows: int) -> Path:
    rng = np.random.default_rng(0)
    columns = {
        "site": rng.choice(list("abcd"), rows),
        "season": rng.choice(list("xyz"), rows),
        "depth": rng.random(rows),
    }
    frame = pd.DataFrame(columns, range(1, rows + 1))
    return cached(f"design{rows}.csv", lambda path: frame.to_csv(path, index_label="id"))


def _as_skbio(source: Path, ours: Path, theirs: Path) -> str:
    mine, peer = pd.read_csv(ours).rename(columns={"f": "statistic"}).iloc[0], pd.read_csv(theirs).iloc[0]
    np.testing.assert_allclose(mine.statistic, peer.statistic, rtol=1e-6)
    np.testing.assert_allclose(mine.p, peer.p, atol=P_TOLERANCE)
    return f"p {mine.p}, peer {peer.p}; {'with' if peer.binaries else 'without'} scikit-bio-binaries"


def _as_vegan(source: Path, ours: Path, theirs: Path) -> str:
    mine, peer = pd.read_csv(ours).head(3), pd.read_csv(theirs).head(3)
    np.testing.assert_allclose(mine.f, peer.f, rtol=1e-9)
    np.testing.assert_allclose(mine.p, peer.p, atol=P_TOLERANCE)
    return "the same F"


def one_factor() -> Row:
    labels = _labels(10_000)
    ours = f"permanova --labels {labels} --dispersion none"
    return race(_array(10_000, 20), ours, [*SKBIO, "permanova", labels], 2, _as_skbio)


def three_terms() -> Row:
    metadata = _metadata(1000)
    ours = f"permanova --metric bray --metadata {metadata} --terms {TERMS}"
    return race(counts(1000, 50), ours, ["Rscript", PEERS / "adonis.R", TERMS, metadata], 15, _as_vegan)


def mantel() -> Row:
    other = _array(3000, 10)
    return race(_array(3000, 20), f"compare {other}", [*SKBIO, "mantel", other], 2, _as_skbio)


def budget() -> Row:
    source = table(50_000, 20)
    mine = timed([MDSCLI, "permanova", source, "--metric", "manhattan", "--memory", "2G", "-o", OURS])
    # The residual is the sum, over the groups, of their size times half their mean squared distance.
    groups = [part.to_numpy() for _, part in pd.DataFrame(features(source)).groupby(pd.read_csv(source).label)]
    sampled = sum(len(group) * np.square(cdist(group[:1000], group, "cityblock")).mean() / 2 for group in groups)
    np.testing.assert_allclose(pd.read_csv(OURS).sum_of_squares[1], sampled, rtol=0.01)
    return mine, "", "(3 GB)", mine.megabytes < 3000, "the residual agrees with a sample's"


JOBS: dict[str, Callable[[], Row]] = {
    "permanova-10k": one_factor,
    "permanova-terms": three_terms,
    "mantel": mantel,
    "permanova-budget": budget,
}
