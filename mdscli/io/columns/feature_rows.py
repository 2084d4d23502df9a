"""Whether the rows of a table are genes or taxa, which are usually the features."""

import numpy as np

from mdscli.io.columns import patterns
from mdscli.io.columns.headers import known_header
from mdscli.io.columns.vocabulary import UBIQUITOUS_GENE, Named, mostly_genes_or_taxa, named_like_id, named_like_key
from mdscli.model.arrays import Floats
from mdscli.model.sheet import Sheet

MOST = 0.8  # of the ids or names must fit a pattern
CELLS_TO_JUDGE = 200
FEWEST_ZEROS = 0.1  # of the cells in a table of abundances


def find_feature_column(sheet: Sheet) -> int | None:
    """The column that names the rows, if they are plainly genes or taxa."""
    if sheet.bare or sheet.features is not None or sheet.vectors or sheet.width < 2:
        return None
    if header := known_header(sheet.names):
        return header.id_column if header.samples_in_columns else None
    column = 1 if patterns.counts_rows(sheet.column(0)) and 1 in sheet.text_columns else 0
    name, cells = sheet.names[column] if sheet.names else "", some_cells(sheet, column)
    if named_like_key(name) and not named_like_id(name) and not Named.FEATURES.fits(name):
        return None  # a customer_id may be a hash too
    if mostly_genes_or_taxa(cells, MOST):
        return column
    if not patterns.hardly_repeats(cells):
        return None
    if Named.FEATURES.fits(name):
        return column
    if column not in sheet.text_columns:
        return None
    symbols = sheet.text(column)
    return column if any(gene in symbols for gene in UBIQUITOUS_GENE) or _heads_samples(sheet, column) else None


def _heads_samples(sheet: Sheet, column: int) -> bool:
    """Whether the columns after this one are named like samples or, beside species, are sites or hold abundances."""
    others = [other for other in range(column + 1, min(sheet.width, CELLS_TO_JUDGE)) if other not in sheet.text_columns]
    if sheet.names is None or not others:
        return False
    names = [sheet.names[other] for other in others]

    def mostly(kind: Named) -> bool:
        return sum(map(kind.fits, names)) >= MOST * len(names)

    if not Named.PERHAPS_FEATURES.fits(sheet.names[column]):
        return mostly(Named.SAMPLE)
    return mostly(Named.SAMPLE) or mostly(Named.SITE) or _are_abundances(sheet.head(CELLS_TO_JUDGE).dense(others))


def _are_abundances(values: Floats) -> bool:
    """Most samples lack some species. Traits are seldom zero, unless they are 0 or 1."""
    has_zeros = (values == 0).any(axis=0) & (values > 1).any(axis=0)
    return bool(has_zeros.mean() >= MOST and (values == 0).mean() >= FEWEST_ZEROS and not (values < 0).any())


def some_cells(sheet: Sheet, column: int) -> list[str]:
    return sheet.take(np.arange(0, sheet.height, sheet.height // CELLS_TO_JUDGE + 1)).text(column)
