"""Tables that have a row for each gene or taxon, and their samples in columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdscli.errors import DataError, listed, quoted
from mdscli.io.columns import patterns
from mdscli.io.columns.axes import axis_columns, foreign_axes
from mdscli.io.columns.bookkeeping import find_bookkeeping
from mdscli.io.columns.feature_rows import find_feature_column, some_cells
from mdscli.io.columns.headers import known_header, with_implied_header
from mdscli.io.columns.names import as_typed, listed_columns, numbered_alike, positional_names
from mdscli.io.columns.vocabulary import Named, named_like_key
from mdscli.io.transposing import transposed
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options import Roles
from mdscli.options.roles import RANKS
from mdscli.options.rules import ColumnNames

UNEVENNESS = 0.3  # of an instrument's steps


def with_samples_in_rows(sheet: Sheet, transpose: bool | None, roles: Roles, log: Log) -> tuple[Sheet, Roles]:
    """The sheet as --transpose or --no-transpose has it, and the roles that are still to be filled in it."""
    sheet = with_implied_header(sheet)
    if transpose is None or sheet.features is not None:  # a format that settles the features has settled this too
        return sheet, roles
    feature_column = find_feature_column(sheet)
    if transpose:
        return _transposed(sheet, feature_column, roles, log)
    return sheet, roles if feature_column is None else _for_genes_in_rows(sheet, feature_column, roles, log)


def _for_genes_in_rows(sheet: Sheet, feature_column: int, roles: Roles, log: Log) -> Roles:
    """A map of the genes or taxa themselves is measured by the samples, not by their annotation."""
    names = sheet.names or []
    asked = {*_in_header(sheet, roles.features), *_in_header(sheet, roles.include)}
    columns = [column for column in Named.ANNOTATION.among(names, range(len(names))) if column not in asked]
    annotation = [names[column] for column in columns]
    if not roles.features:
        _warn_of_numbers(
            sheet, names, sorted({*columns} - {feature_column, *_in_header(sheet, roles.exclude)}), roles, log
        )
    # Rows of nested ranks sum up each other, and the user has asked to map them.
    is_nested = any("|" in cell for cell in some_cells(sheet, feature_column))
    return replace(roles, reserved=(*roles.reserved, *annotation), no_totals=roles.no_totals or is_nested)


def refuse_samples_in_columns(sheet: Sheet) -> None:
    """For a table of which the user has not said which way it lies."""
    if (column := column_of_genes_or_taxa(sheet)) is not None:
        raise DataError(
            f"{sheet.source} seems to have its samples in columns, and a row for each of "
            f"{listed(sheet.head(3).text(column))} and so on. "
            "Give --transpose to map the samples, or --no-transpose to map the rows"
        )


def column_of_genes_or_taxa(sheet: Sheet) -> int | None:
    """The column that names the rows, if they are plainly such and have samples beside them, and no coordinates."""
    column = None if axis_columns(sheet.names) else find_feature_column(sheet)
    if column is None or foreign_axes(sheet.names):
        return None
    return column if len(_samples(sheet, column, is_plain=True)) > 1 else None


def _transposed(sheet: Sheet, feature_column: int | None, roles: Roles, log: Log) -> tuple[Sheet, Roles]:
    name_column = _name_column(sheet) if feature_column is None else feature_column
    names = sheet.names or positional_names(sheet.width)
    included, excluded = _in_header(sheet, roles.include), _in_header(sheet, roles.exclude)
    samples = sorted({*_samples(sheet, name_column, feature_column is not None), *included} - {*excluded, name_column})
    if not samples:
        raise DataError(f"{sheet.source} has no column of numbers that --transpose could make a row of")
    left_out = sorted(set(range(sheet.width)).difference(samples, [name_column]))
    log.notes.append(f"transposed, without {listed([names[each] for each in left_out])}" if left_out else "transposed")
    _warn_of_numbers(sheet, names, [column for column in left_out if column not in excluded], roles, log)
    lineages = _lineages(sheet, name_column, left_out) if roles.rank else None
    roles = replace(
        roles,
        found_elsewhere=roles.found_elsewhere | {names[column].casefold() for column in (*included, *excluded)},
        genes_or_taxa=feature_column is not None,
    )
    return replace(transposed(sheet, name_column, samples), lineages=lineages), roles


def _warn_of_numbers(sheet: Sheet, names: list[str], left_out: list[int], roles: Roles, log: Log) -> None:
    """A column of numbers might be a sample after all, unless a known header has it."""
    header = known_header(sheet.names)
    columns = [column for column in left_out if column >= (header.width if header else 0) and names[column]]
    if numeric := [column for column in columns if column not in sheet.text_columns]:
        titles = listed([quoted(names[column]) for column in numeric])
        include = as_typed("--include", names, numeric, roles.include)
        log.warnings.append(f"left out as annotation: {titles}. {include} keeps it")


def _name_column(sheet: Sheet) -> int | None:
    """The first column, unless it is a sample like the others. Wavelengths and years name rows as well as words do."""
    if sheet.bare:
        return None
    if 0 in sheet.text_columns:
        return 0
    first = sheet.column(0)
    if sheet.names is None:
        return 0 if patterns.counts_rows(first) else None
    name = sheet.names[0]
    if not name or named_like_key(name) or Named.QUANTITY.fits(name) or patterns.counts_rows(first):
        return 0
    if numbered_alike(sheet.names, 0):
        return None
    steps = np.diff(first)
    is_evenly_spaced = len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=UNEVENNESS)
    return 0 if is_evenly_spaced or 0 in find_bookkeeping(sheet, range(sheet.width)) else None


def _samples(sheet: Sheet, name_column: int | None, is_plain: bool) -> list[int]:
    """The columns that are no annotation. If the rows are plainly genes or taxa, names of annotation can be trusted."""
    header = known_header(sheet.names)
    columns = [column for column in range(header.width if header else 0, sheet.width) if column != name_column]
    annotation = sheet.text_columns.intersection(columns)
    if not is_plain and 2 * len(annotation) >= len(columns):
        annotation = frozenset(column for column in annotation if np.isnan(sheet.column(column)).all())
        if 2 * len(annotation) >= len(columns):
            return columns  # the samples themselves are described in words
    columns = [column for column in columns if column not in annotation]
    if is_plain and sheet.names:
        names = sheet.names
        columns = [column for column in columns if names[column] and not named_like_key(names[column])]
        annotated = {*Named.ANNOTATION.among(names, columns), *_serials(sheet, columns)}
        columns = [column for column in columns if column not in annotated]
    return columns


def _serials(sheet: Sheet, columns: list[int]) -> list[int]:
    return [column for column in columns[:1] + columns[-1:] if patterns.counts_with_gaps(sheet.column(column))]


def _in_header(sheet: Sheet, wanted: ColumnNames) -> list[int]:
    """The columns of the file as it lies that an option names. The rest of its list must be features."""
    places = {name.casefold(): column for column, name in enumerate(sheet.names or ()) if not name.isdecimal()}
    keys = (str(part).casefold() for part in listed_columns(sheet.names or (), wanted))
    return [places[key] for key in keys if key in places]


def _lineages(sheet: Sheet, name_column: int | None, annotation: Sequence[int]) -> list[str] | None:
    """Each row's taxonomy: from one column, from a column for each rank, or from the row's own name."""
    names = sheet.names or [""] * sheet.width
    if whole := Named.LINEAGE.among(names, annotation):
        return sheet.text(whole[0])
    by_rank = {names[column].lower().replace("domain", "kingdom"): column for column in annotation}
    prefixes = {letter: by_rank[rank] for letter, rank in zip("kpcofgst", RANKS, strict=True) if rank in by_rank}
    if prefixes:
        ranks = [[_prefixed(letter, cell) for cell in sheet.text(column)] for letter, column in prefixes.items()]
        return [";".join(taxa) for taxa in zip(*ranks, strict=True)]
    return None if name_column is None else sheet.text(name_column)


def _prefixed(letter: str, taxon: str) -> str:
    return taxon if "__" in taxon else f"{letter}__{taxon}"
