"""A symmetric matrix times a few vectors, from its upper tiles, in a compiled loop.

Each tile stands for its mirror image too. BLAS would read and repack it once for each, which takes twice as long.
"""

from collections.abc import Iterable

import numpy as np

from mdscli.compiled import compiled
from mdscli.distances.blocks import TILE
from mdscli.distances.kernels import aligned
from mdscli.model.arrays import Floats, Ints


def compiled_product(tiles: Iterable[Floats], corners: Ints, vectors: Floats) -> Floats:
    """`corners` has each tile's first row and column, and `vectors` is (n, width)."""
    add_tile = compiled(_add_tile, f"void({', '.join(['f8[:, ::1]'] * 5)})", any_order=True, fused=True)
    count, width = vectors.shape
    sides = -(-count // TILE)
    # For each side of a tile, its stretch of every vector, with zeros past the last row.
    stretches, totals = aligned(2 * sides * width, TILE).reshape(2, sides, width, TILE)
    stretches[:] = np.pad(vectors, ((0, -count % TILE), (0, 0))).reshape(sides, TILE, width).swapaxes(1, 2)
    totals[:] = 0
    for (row, column), tile in zip((corners // TILE).tolist(), tiles, strict=True):
        if max(row, column) == sides - 1:
            tile = tile[: count - row * TILE, : count - column * TILE]
            tile = np.pad(tile, [(0, TILE - size) for size in tile.shape])
        if row == column:
            tile = tile / 2  # it is its own mirror image
        add_tile(tile, stretches[row], stretches[column], totals[row], totals[column])
    return totals.swapaxes(1, 2).reshape(-1, width)[:count]


def _add_tile(tile: Floats, at_rows: Floats, at_columns: Floats, row_totals: Floats, column_totals: Floats) -> None:
    """Four rows at a time, so that each load and store of a total serves four products."""
    for i in range(0, len(tile), 4):
        for vector in range(len(at_rows)):
            v0, v1, v2, v3 = at_rows[vector, i], at_rows[vector, i + 1], at_rows[vector, i + 2], at_rows[vector, i + 3]
            sum0 = sum1 = sum2 = sum3 = 0.0
            for j in range(tile.shape[1]):
                t0, t1, t2, t3 = tile[i, j], tile[i + 1, j], tile[i + 2, j], tile[i + 3, j]
                value = at_columns[vector, j]
                sum0 += t0 * value
                sum1 += t1 * value
                sum2 += t2 * value
                sum3 += t3 * value
                column_totals[vector, j] += t0 * v0 + t1 * v1 + t2 * v2 + t3 * v3
            row_totals[vector, i] += sum0
            row_totals[vector, i + 1] += sum1
            row_totals[vector, i + 2] += sum2
            row_totals[vector, i + 3] += sum3
