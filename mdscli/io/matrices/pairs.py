"""Lists of pairs: two names and a value on each row."""

import re
from unicodedata import normalize

import numpy as np

from mdscli.errors import DataError, listed, quoted
from mdscli.io.columns.names import as_typed, positional_names
from mdscli.io.matrices.pair_columns import (
    Ends,
    PairColumns,
    find_ends,
    named_columns,
    own_columns,
    usual_columns,
    value_columns,
)
from mdscli.io.matrices.pair_values import pair_matrices, repeats_differ
from mdscli.io.text.cells import require_numbers
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Matrix, Rows
from mdscli.model.log import Log
from mdscli.model.matrices import likely_self_similarity
from mdscli.model.sheet import Sheet
from mdscli.options import Matrices, Roles

# PLINK's DST and PI_HAT are shares of alleles that two people have in common.
_SIMILARITY = re.compile(r"(?i:similarity|sim|ani|aai|p?ident(ity)?|kinship|correlation|pi hat)|DST")
_DISTANCE = re.compile(r"(?i)dist|dissim")
SELF_KINSHIP = 0.5  # of anyone who is not inbred


def pair_matrix(sheet: Sheet, options: Matrices, roles: Roles, budget: int, log: Log) -> Matrix | None:
    """None if the sheet is not a list of pairs."""
    names = sheet.names or positional_names(sheet.width)
    columns = _declared_columns(sheet, names, options)
    if columns is None and options.from_ is None and sheet.kind is None and not {"id", "features"} & roles.given:
        columns = _evident_columns(sheet, names, options)
    if columns is None:
        return None
    roles.forbid(["id", "label"], f"does not apply: {sheet.source} is a list of pairs, which has only names")
    require_numbers(sheet, [column for column in columns[2:] if column is not None], are_features=False)
    ends = Ends.of(sheet, columns.first, columns.second)
    if options.similarity is None and _names_a_similarity(names[columns.value]):
        raise DataError(
            f"{sheet.source}: the column {quoted(names[columns.value])} is named like a similarity. Convert it with "
            f"{_conversion_advice(sheet, columns.value, names[columns.value], ends)}, "
            "or take it as a distance with --similarity none"
        )
    log.notes.append(f"pairs in {', '.join(names[column] for column in columns if column is not None)}")
    values, weights = pair_matrices(sheet, columns, ends, options, budget, log)
    _warn_of_slips(ends.ids, values, log)
    id_sheet = Sheet.of_text(sheet.source, ["id"], [ends.ids])
    return Matrix(id_sheet, ["id"], Rows(len(ends.ids), ends.ids), values, weights)


def _warn_of_slips(ids: list[str], values: Floats, log: Log) -> None:
    """A name that is typed in two ways becomes two rows, with no distance between them."""
    first_rows: dict[str, int] = {}
    slips = []
    for row, name in enumerate(ids):
        first = first_rows.setdefault(normalize("NFKC", name).casefold().rstrip("."), row)
        if first != row and np.isnan(values[first, row]):
            slips.append(f"{ids[first]} and {name}")
    if slips:
        log.warnings.append(f"these names count as different rows, but may be slips: {listed(slips)}")


def _declared_columns(sheet: Sheet, names: list[str], options: Matrices) -> PairColumns | None:
    if options.pairs:
        return named_columns(names, options, sheet.has_index)
    if options.from_ != "table" and (own := own_columns(sheet.names)):
        return own
    if options.from_ != "pairs":
        return None
    if sheet.width < 3:
        raise DataError(f"{sheet.source}: a list of pairs needs three columns: two names and a distance")
    usual, found = usual_columns(sheet), find_ends(sheet)
    if found and found[:2] != usual[:2]:
        raise _which_columns(sheet, names, *found, options)
    return usual


def _evident_columns(sheet: Sheet, names: list[str], options: Matrices) -> PairColumns | None:
    """Only distances are zero for every self-pair, so a complete list that has such speaks for itself."""
    found = find_ends(sheet)
    if found is None:
        return None
    first, second, ends = found
    if ends.is_complete and ends.is_self.sum() == len(ends.ids):
        column = _likeliest_value(sheet, names, first, second)
        if not sheet.column(column)[ends.is_self].any():
            return PairColumns(first, second, column)
    raise _which_columns(sheet, names, first, second, ends, options)


def _likeliest_value(sheet: Sheet, names: list[str], first: int, second: int) -> int:
    candidates = value_columns(sheet, first, second)
    distances = [column for column in candidates if _DISTANCE.search(names[column])]
    similarities = [column for column in candidates if _names_a_similarity(names[column])]
    return (distances[:1] or similarities[-1:] or candidates)[0]


def _which_columns(sheet: Sheet, names: list[str], first: int, second: int, ends: Ends, options: Matrices) -> DataError:
    value = _likeliest_value(sheet, names, first, second)
    advice = as_typed("--pairs", names, [first, second, value])
    if not options.average and repeats_differ(ends, sheet.column(value)):
        advice += " --average"
    if options.similarity is None and _names_a_similarity(names[value]):
        advice += " " + _conversion_advice(sheet, value, names[value], ends)
    elif PairColumns(first, second, value) == usual_columns(sheet):
        advice += " (or --from pairs)"
    others = [names[column] for column in value_columns(sheet, first, second) if column != value]
    return DataError(
        f"{sheet.source}: the columns {quoted(names[first])} and {quoted(names[second])} draw on the same names, as in "
        f"a list of pairs. If it is one, name its columns: {advice}"
        + (f". The values might also be {listed(others, 10)}" if others else "")
        + ". Otherwise give --from table"
    )


def _names_a_similarity(name: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))
    return not _DISTANCE.search(name) and any(map(_SIMILARITY.fullmatch, [words, *words.split()]))


def _conversion_advice(sheet: Sheet, column: int, name: str, ends: Ends) -> str:
    values = np.nan_to_num(sheet.column(column))
    if values[ends.is_self].any():
        return "--similarity linear"
    is_kinship = "kinship" in name.lower() and values.max() <= SELF_KINSHIP
    own = str(SELF_KINSHIP) if is_kinship else likely_self_similarity(values.max())
    return f"--similarity linear --self-similarity {own}" + (
        "" if is_kinship or own in ("1", "100") else " (the top of its scale)"
    )
