"""A table of anything about the rows, joined to them by id and never by order."""

from dataclasses import dataclass, replace

import numpy as np

from mdscli.errors import DataError, counted, listed, quoted
from mdscli.io.columns.names import column_names, free_name, shell_word
from mdscli.io.columns.vocabulary import named_like_id
from mdscli.io.rows.keys import as_number, match_ids
from mdscli.io.sheets import read_sheet
from mdscli.io.text.layout import Expected
from mdscli.io.text.qiime import named_like_qiime_id
from mdscli.model.arrays import Ints
from mdscli.model.column import Column
from mdscli.model.datasets import Rows
from mdscli.model.log import Log
from mdscli.model.sheet import find_column
from mdscli.options import Joining, Reading
from mdscli.workers import Workers


@dataclass(frozen=True, eq=False)
class Metadata:
    source: str
    columns: dict[str, Column]
    key: str  # the column of ids, as far as can be told without the input's
    key_is_given: bool  # by --metadata-id
    key_is_guessed: bool  # nothing marks it but that it comes first

    def column_named(self, wanted: object) -> str | None:
        """The metadata's spelling of a name, if it has such a column."""
        if not isinstance(wanted, str):
            return None
        alike = [name for name in self.columns if name.casefold() == wanted.casefold()]
        return wanted if wanted in self.columns else alike[0] if len(alike) == 1 else None

    def holders_of(self, ids: list[str], key: str) -> list[str]:
        """The columns that have every one of these ids, and are no copy of the key."""
        wanted, keys = set(ids), self.columns[key].cells
        return [name for name, column in self.columns.items() if column.cells != keys and wanted <= set(column.cells)]


def read_metadata(options: Joining, encoding: str, na: tuple[str, ...], workers: Workers, log: Log) -> Metadata:
    reading = Reading(header=True, decimal=".", encoding=encoding, na=na)
    everything_as_text = Expected(lambda names, width: set(range(width)), only_text=True, may_be_matrix=False)
    sheet = read_sheet(options.metadata, reading, everything_as_text, workers, Log(warnings=log.warnings))
    header = sheet.names or [""]
    names = column_names(replace(sheet, names=[header[0] or "row names", *header[1:]]), log)
    columns = {
        name: Column(name, sheet.text(place), kind=sheet.column_kinds.get(place), missing_words=sheet.missing)
        for place, name in enumerate(names)
    }
    if options.metadata_id is not None:
        key = names[find_column(names, options.metadata_id, "--metadata-id")]
        return Metadata(sheet.source, columns, key, key_is_given=True, key_is_guessed=False)
    # QIIME 2 takes such a first column as the id, whatever the other columns are called.
    marked = (
        [0] if named_like_qiime_id(header[0]) else [place for place, name in enumerate(header) if named_like_id(name)]
    )
    return Metadata(sheet.source, columns, names[min(marked, default=0)], key_is_given=False, key_is_guessed=not marked)


def joined(rows: Rows, source: str, metadata: Metadata, log: Log) -> Rows:
    """The rows of the input `source`, with the metadata's columns in their order."""
    rows.require_distinct(source)
    key = metadata.key if metadata.key_is_given else _key_for(rows, metadata)
    matches, remark = match_ids(rows.ids, metadata.columns[key].cells, metadata.source)
    if (matches < 0).all():
        raise _no_match(rows, metadata, key)
    _refuse_shifted_numbers(rows, source, matches, metadata.columns[key].cells, metadata.source)
    if absent := rows.ids_of(np.flatnonzero(matches < 0)):
        if key in absent:
            raise DataError(f"{metadata.source} starts with the id {quoted(key)}. Add a header that names its columns")
        log.warnings.append(f"{metadata.source} lacks {counted(len(absent), 'id')}: {listed(absent)}")
    columns = {name: column.take(matches) for name, column in metadata.columns.items() if name != key}
    log.summary["metadata"] = f"{metadata.source}: {counted(len(columns), 'column')}, joined on {quoted(key)}{remark}"
    return _beside(rows, columns, log)


def _key_for(rows: Rows, metadata: Metadata) -> str:
    """Names are found in whichever column has them. Numbers are in any count of the rows, so the header must tell."""
    namesake = metadata.column_named(rows.id_name)
    key = namesake if namesake and metadata.key_is_guessed else metadata.key
    if not all(map(str.isdecimal, rows.ids)):
        holders = metadata.holders_of(rows.ids, key) if set(rows.ids).isdisjoint(metadata.columns[key].cells) else []
        return holders[0] if len(holders) == 1 else key
    is_vague = key != namesake and (metadata.key_is_guessed or key.lower() == "id")
    holders = metadata.holders_of(rows.ids, key) if is_vague else []
    if rivals := [name for name in holders if len(metadata.columns[name].levels.labels) == len(metadata.columns[name])]:
        raise DataError(
            f"{metadata.source}: the ids {listed(rows.ids, 3)} may be those in {quoted(rivals[0])} or in "
            f"{quoted(key)}. Give --metadata-id {shell_word(rivals[0])} or --metadata-id {shell_word(key)}"
        )
    return key


def _no_match(rows: Rows, metadata: Metadata, key: str) -> DataError:
    if holders := metadata.holders_of(rows.ids, key):
        advice = f"Its column {quoted(holders[0])} has them: give --metadata-id {shell_word(holders[0])}"
    elif rows.given_ids is None:
        advice = "The rows were only numbered: name them with --id or --ids, or give --labels, which goes by order"
    else:
        advice = "Spell them alike in both files, or name the columns that agree with --id and --metadata-id"
    return DataError(
        f"{metadata.source} has none of the ids {listed(rows.ids, 3)}; "
        f"its own, in {quoted(key)}, are {listed(metadata.columns[key].cells, 3)}. {advice}"
    )


def _refuse_shifted_numbers(rows: Rows, source: str, matches: Ints, keys: list[str], metadata_source: str) -> None:
    """Numbers that start at 0 on one side and 1 on the other nearly all match, each with its neighbour's row."""
    absent = rows.ids_of(np.flatnonzero(matches < 0))
    first = rows.ids[0]
    if first not in ("0", "1") or rows.ids != list(map(str, range(int(first), int(first) + rows.count))):
        return
    other_start = "0" if first == "1" else "1"
    is_shifted = ("0" in map(as_number, keys)) != (first == "0") and (bool(absent) or rows.given_ids is None)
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
