"""A table of anything about the rows, joined to them by id and never by order."""

import re
from dataclasses import dataclass, replace

import numpy as np

from mdscli.errors import DataError, counted, listed, quoted
from mdscli.io.columns.names import column_names, free_name
from mdscli.io.columns.vocabulary import named_like_id
from mdscli.io.sheets import read_sheet
from mdscli.io.text.layout import Expected
from mdscli.io.text.qiime import named_like_qiime_id
from mdscli.model.arrays import Ints
from mdscli.model.column import Column
from mdscli.model.datasets import Rows
from mdscli.model.log import Log
from mdscli.model.sheet import find_column
from mdscli.options import Joining, Reading
from mdscli.options.rules import ColumnName
from mdscli.workers import Workers

# The last suffix of a file's name, with any compression after it.
_SUFFIX = re.compile(r"(?<=.)\.[A-Za-z]\w{0,7}(\.(gz|bz2|xz|zst))?$")


@dataclass(frozen=True)
class Metadata:
    source: str
    columns: dict[str, Column]
    key: str  # the column of ids
    key_is_guessed: bool  # nothing marks it but that it comes first

    def column_named(self, wanted: str) -> str | None:
        names = [name for name in self.columns if name != self.key]
        alike = [name for name in names if name.casefold() == wanted.casefold()]
        return wanted if wanted in names else alike[0] if len(alike) == 1 else None


def read_metadata(options: Joining, encoding: str, workers: Workers, log: Log) -> Metadata:
    reading = Reading(header=True, decimal=".", encoding=encoding)
    everything_as_text = Expected(lambda names, width: set(range(width)), only_text=True, may_be_matrix=False)
    sheet = read_sheet(options.metadata, reading, everything_as_text, workers, Log(warnings=log.warnings))
    names = enumerate(column_names(sheet, log))
    columns = {name: Column(name, sheet.text(place), kind=sheet.column_kinds.get(place)) for place, name in names}
    key = _marked_key(list(columns), options.metadata_id)
    return Metadata(sheet.source, columns, key or next(iter(columns)), key_is_guessed=key is None)


def joined(rows: Rows, source: str, metadata: Metadata, log: Log) -> Rows:
    """The rows of the input `source`, with the metadata's columns in their order."""
    rows.require_distinct(source)
    key = (metadata.key_is_guessed and metadata.column_named(rows.id_name)) or metadata.key
    matches, remark = _matches(rows.ids, metadata.columns[key].cells, metadata.source)
    if (matches < 0).all():
        raise _no_match(rows, metadata, key)
    _refuse_shifted_numbers(rows, source, matches, metadata.columns[key].cells, metadata.source)
    if absent := rows.ids_of(np.flatnonzero(matches < 0)):
        log.warnings.append(f"{metadata.source} lacks {counted(len(absent), 'id')}: {listed(absent)}")
    columns = {name: column.take(matches) for name, column in metadata.columns.items() if name != key}
    log.summary["metadata"] = f"{metadata.source}: {counted(len(columns), 'column')}, joined on {quoted(key)}{remark}"
    return _beside(rows, columns, log)


def _marked_key(names: list[str], wanted: ColumnName | None) -> str | None:
    if wanted is not None:
        return names[find_column(names, wanted, "--metadata-id")]
    # QIIME 2 takes such a first column as the id, whatever the other columns are called.
    return names[0] if named_like_qiime_id(names[0]) else next(filter(named_like_id, names), None)


def _matches(ids: list[str], keys: list[str], source: str) -> tuple[Ints, str]:
    """The metadata's row for each id, or -1; and a remark on how they were matched."""
    named = np.flatnonzero([bool(key) for key in keys])
    keys = [keys[row] for row in named]

    def find(wanted: list[str], among: list[str]) -> Ints:
        return np.append(named, -1)[Rows(len(among), among).find(wanted, source)]

    matches = find(ids, keys)
    if (matches < 0).all():
        stems, key_stems = list(map(_stem, ids)), list(map(_stem, keys))
        for wanted, among in ((stems, keys), (ids, key_stems), (stems, key_stems)):
            if len(set(wanted)) == len(ids) and len(set(among)) == len(keys) and set(wanted) <= set(among):
                return find(wanted, among), ", without folders and suffixes"
    return matches, ""


def _stem(path: str) -> str:
    """asm/E1.fasta.gz gives E1."""
    return _SUFFIX.sub("", re.split(r"[/\\]", path)[-1])


def _no_match(rows: Rows, metadata: Metadata, key: str) -> DataError:
    ids = set(rows.ids)
    holders = [name for name, column in metadata.columns.items() if ids <= set(column.cells)]
    if holders:
        advice = f" Its column {quoted(holders[0])} has them: give --metadata-id {quoted(holders[0])}"
    elif rows.given_ids is None:
        advice = " The rows were only numbered: name them with --id or --ids, or give --labels, which goes by order"
    else:
        advice = " --metadata-id names another column"
    return DataError(
        f"{metadata.source} has none of the ids {listed(rows.ids, 3)}; "
        f"its own, in {quoted(key)}, are {listed(metadata.columns[key].cells, 3)}.{advice}"
    )


def _refuse_shifted_numbers(rows: Rows, source: str, matches: Ints, keys: list[str], metadata_source: str) -> None:
    """Numbers that start at 0 on one side and 1 on the other nearly all match, each with its neighbour's row."""
    absent = rows.ids_of(np.flatnonzero(matches < 0))
    first = rows.ids[0]
    if first not in ("0", "1") or rows.ids != list(map(str, range(int(first), int(first) + rows.count))):
        return
    other_start = "0" if first == "1" else "1"
    is_shifted = ("0" in keys) != (first == "0") and (bool(absent) or rows.given_ids is None)
    if is_shifted:
        raise DataError(
            f"the rows of {source} are numbered from {first}, but the ids in {metadata_source} from {other_start}, "
            "so each row would get its neighbour's values. Renumber one of them, or give --labels, which goes by order"
        )
    if absent and rows.given_ids is None:
        raise DataError(
            f"the rows of {source} were only numbered, so all must be matched, but {metadata_source} lacks "
            f"{listed(absent)}. Name the rows with --id or --ids, or give --labels, which goes by order"
        )


def _beside(rows: Rows, columns: dict[str, Column], log: Log) -> Rows:
    """The metadata keeps its names. A carried column that has one of them, and other values, is renamed."""
    carried, label = {}, rows.label
    for name, cells in rows.carried.items():
        if name in columns and cells != columns[name].cells:
            free = free_name(name, {*rows.carried, *columns})
            log.warnings.append(f"the input and the metadata differ in {quoted(name)}; the input's is {quoted(free)}")
            name, label = free, free if label == name else label
        carried[name] = cells
    return replace(rows, carried=carried, label=label, metadata=rows.metadata | columns)
