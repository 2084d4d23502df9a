"""A sparse array that holds a matrix, such as the distances to each row's nearest neighbours."""

import numpy as np

from mdscli.errors import DataError
from mdscli.memory import require_memory
from mdscli.model.arrays import Floats, Sparse
from mdscli.options import Matrices


def sparse_square(block: Sparse, source: str, options: Matrices, budget: int) -> Floats | None:
    """None for a table. A distance that is not stored is missing, whereas such a similarity is 0."""
    count, width = block.shape
    if width != count:
        if options.from_ == "matrix":
            raise DataError(f"{source} is not square, as a distance matrix must be: it is {count} × {width}")
        return None
    has_diagonal = bool(block.diagonal().any())
    if options.from_ != "matrix" and has_diagonal and (block - block.T).count_nonzero():
        return None
    advice = "Raise --memory or, if it is a table of features, give --from table."
    require_memory(8 * count**2, budget, f"the matrix in {source}", advice)
    square = np.full((count, count), 0 if has_diagonal or options.converts else np.nan, float)
    np.fill_diagonal(square, 0)
    entries = block.tocoo()
    square[entries.row, entries.col] = entries.data
    return square
