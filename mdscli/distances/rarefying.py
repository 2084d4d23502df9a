"""Rarefying: every row cut down to the same number of counts, drawn without replacement."""

import zlib

import numpy as np

from mdscli.distances.rows import compressed, is_sparse, refuse_rows, refuse_values, row_sums
from mdscli.memory import machine_memory, require_memory
from mdscli.model.arrays import Features, Floats, Ints

_MOST_COUNTS = 1e9  # in a row: NumPy's limit
_BYTES_A_VALUE = 48  # with its index, and the copies that joining and transforming make


def depths_of(counts: Features) -> Floats:
    refuse_values(counts, lambda values: (values < 0) | (values % 1 != 0), "is not a count")
    depths = row_sums(counts)
    refuse_rows(depths >= _MOST_COUNTS, "has a billion counts or more")
    return depths


def rarefied(counts: Features, depth: int, draws: int, seed: int) -> Features:
    """n rows, none shallower than `depth`, give draws · n: the first draw of them all, then the second, and so on."""
    from scipy.sparse import csr_array

    rows = compressed(counts)
    height, width = rows.shape
    values = draws * int(np.minimum(np.diff(rows.indptr), depth).sum())
    require_memory(_BYTES_A_VALUE * values, machine_memory(), f"--draws {draws}", "Use fewer draws.")
    parts = []
    for row in range(height):
        held = slice(rows.indptr[row], rows.indptr[row + 1])
        is_present = rows.data[held] > 0
        features = rows.indices[held][is_present].astype("<i8")
        drawn = _draw(features, rows.data[held][is_present].astype("<i8"), depth, draws, seed)
        draw, place = np.nonzero(drawn)
        parts.append((drawn[draw, place].astype(float), draw * height + row, features[place]))
    data, out_rows, columns = map(np.concatenate, zip(*parts, strict=True))
    out = csr_array((data, (out_rows, columns)), shape=(draws * height, width))
    return out if is_sparse(counts) or draws > 1 else out.toarray()


def _draw(features: Ints, counts: Ints, depth: int, draws: int, seed: int) -> Ints:
    """A row's own counts seed its draws. So they do not depend on the other rows, and `project` repeats them."""
    rng = np.random.default_rng([seed, zlib.crc32(features.tobytes()), zlib.crc32(counts.tobytes())])
    return rng.multivariate_hypergeometric(counts, depth, size=draws)
