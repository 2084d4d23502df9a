"""Whether a sheet holds distances or similarities already."""

from mdscli.io.matrices.pairs import pair_matrix
from mdscli.io.matrices.square import square_matrix
from mdscli.model.datasets import Matrix
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options import Matrices, Roles


def find_matrix(
    sheet: Sheet, options: Matrices, roles: Roles, id_count: int | None, budget: int, log: Log
) -> Matrix | None:
    """None for a table. `id_count` is the number of names that --ids gives."""
    matrix = pair_matrix(sheet, options, roles, budget, log)
    if matrix is None and (matrix := square_matrix(sheet, options, roles, id_count, budget, log)):
        options.forbid(["average"], "is for a list of pairs. --symmetrize averages a matrix's two halves")
    return matrix
