"""Which column of a table is the id, which is the label, and which are features."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from mdscli.errors import DataError, UsageError, listed, quoted
from mdscli.formats.cells import is_whole, not_a_number
from mdscli.formats.names import (
    axis_columns,
    ends_like_id,
    find_columns,
    free_name,
    is_pair_header,
    named_like_id,
    named_like_label,
    names_a_role,
    positional_names,
)
from mdscli.model import Floats, Log, Rows, Sheet, Table, find_column
from mdscli.settings import Settings

MOST_CLASSES = 20
ROWS_PER_CLASS = 5
NEARLY_ALL = 0.9


def carried_columns(settings: Settings, names: list[str] | None, width: int) -> set[int]:
    """The columns that their name or an option keeps out of the features, and so must be read as text."""
    everything = set(range(width))
    if settings.from_ == "pairs" or is_pair_header(names):
        return everything - {2}
    if axes := axis_columns(names):
        return everything - set(axes)
    names = names or positional_names(width)
    found = {column for column, name in enumerate(names) if names_a_role(name)} | ({0} if not names[0] else set())
    for wanted in (settings.id, settings.label, settings.exclude):
        with suppress(UsageError):  # it is raised once the columns are known for certain
            found |= set(find_columns(names, wanted or (), ""))
    with suppress(UsageError):
        found |= everything - set(find_columns(names, settings.features, "") or everything)
    return found


def assign_roles(sheet: Sheet, settings: Settings, log: Log) -> Table:
    names = column_names(sheet, log)
    axes = axis_columns(sheet.names)
    chosen = find_columns(names, settings.features, "--features") if "features" in settings.given else axes
    excluded = set(find_columns(names, settings.exclude, "--exclude"))
    id_column, label = (given_column(sheet, names, settings, role) for role in ("id", "label"))
    taken = {*chosen, id_column, label}
    free = [column for column in range(len(names)) if column not in taken]
    if id_column is None and not settings.no_id:
        id_column = (0 if 0 in free else None) if axes else _find_id(sheet, free, bool(chosen or 0 in excluded))
    free = [column for column in free if column != id_column]
    if axes:
        free = [column for column in free if not _is_point_stress(sheet, column, axes)]
    if label is None and not settings.no_label:
        label = next(iter(free), None) if axes else _find_label(sheet, free, bool(chosen), excluded)

    usable = [column for column in free if column != label and column not in excluded]
    features = [column for column in chosen if column not in {*excluded, id_column, label}]
    if not chosen:
        features = _find_features(sheet, names, usable, settings, log)
    _check_features(sheet, names, features, settings)
    if sheet.names is None:
        names = [{id_column: "id", label: "label"}.get(column, name) for column, name in enumerate(names)]
    carried = sorted({*free, *excluded} - {*features, id_column, label})
    numeric = [column for column in features if column not in sheet.worded]
    return Table(
        sheet,
        names,
        rows_of(sheet, names, id_column, label, carried),
        sheet.columns(numeric),
        features=[names[column] for column in numeric],
        categories={names[column]: sheet.text(column) for column in features if column in sheet.worded},
        is_map=bool(axes),
    )


def column_names(sheet: Sheet, log: Log) -> list[str]:
    """A different name for every column."""
    names = positional_names(sheet.numbers.shape[1])
    if sheet.names is None:
        return names
    wanted = [name or fallback for name, fallback in zip(sheet.names, names, strict=True)]
    if not sheet.names[0]:
        wanted[0] = "id"
    taken: set[str] = set()
    for column, name in enumerate(wanted):
        names[column] = free_name(name, taken)
        taken.add(names[column])
    if renamed := [f"{old} → {new}" for old, new in zip(wanted, names, strict=True) if old != new]:
        log.warnings.append(f"{sheet.source}: renamed repeated columns: {listed(renamed)}")
    return names


def given_column(sheet: Sheet, names: list[str], settings: Settings, role: str) -> int | None:
    wanted = getattr(settings, role)
    # Without a header, "id" and "label" name whichever columns are inferred for those roles.
    if wanted is None or (sheet.names is None and wanted == role):
        return None
    return find_column(names, wanted, f"--{role}")


def rows_of(sheet: Sheet, names: list[str], id_column: int | None, label: int | None, carried: Sequence[int]) -> Rows:
    return Rows(
        len(sheet.numbers),
        None if id_column is None else sheet.text(id_column),
        "id" if id_column is None else names[id_column],
        {names[column]: sheet.text(column) for column in (carried if label is None else [label, *carried])},
        None if label is None else names[label],
    )


def _is_point_stress(sheet: Sheet, column: int, axes: list[int]) -> bool:
    named = sheet.names is not None and sheet.names[column] == "stress" and column == axes[-1] + 1
    return named and bool(np.isclose(np.nansum(sheet.numbers[:, column]), 1))


def _hardly_repeats(values: Sequence[object] | Floats) -> bool:
    sample = values[:20_000]
    return len(set(sample)) >= NEARLY_ALL * len(sample)


def _counts_rows(values: Floats) -> bool:
    if len(values) < 3 or values[1] - values[0] != 1 or not (values[0] in (0, 1) or len(values) > 4):
        return False
    return is_whole(values[:1]) and bool((np.diff(values) == 1).all())


def _find_id(sheet: Sheet, free: list[int], settled: bool) -> int | None:
    names = sheet.names or []
    if names and not names[0] and 0 in free:
        return 0
    keys = [column for column in free if names and named_like_id(names[column])]
    keys.sort(key=lambda column: not _hardly_repeats(sheet.text(column)))
    keys += [column for column in free if names and ends_like_id(names[column]) and _hardly_repeats(sheet.text(column))]
    if keys:
        return keys[0]
    if 0 not in free or sheet.bare or sheet.numbers.shape[1] == 1:
        return None
    if 0 in sheet.worded:
        is_label = bool(names) and named_like_label(names[0]) and names[0].lower() != "species"
        return 0 if _hardly_repeats(sheet.text(0)) and not is_label else None
    first, others = sheet.numbers[:, 0], sheet.numbers[:, 1:].T
    if _counts_rows(first):
        return None if any(map(_counts_rows, others)) else 0
    if not names and not settled and _looks_like_serial(first) and not any(_is_like(first, other) for other in others):
        raise DataError(
            f"{sheet.source}: column 1 holds whole numbers that hardly repeat. "
            "Give --id 1 if they are serial numbers, or --no-id if they are a feature"
        )
    return None


def _looks_like_serial(values: Floats) -> bool:
    return len(values) > 4 and is_whole(values[:1000]) and _hardly_repeats(values) and is_whole(values)


def _is_like(serial: Floats, other: Floats) -> bool:
    serial, other = serial[:1000], other[:1000]
    return is_whole(other) and bool(
        np.nanmax(np.abs(other)) * 10 > np.nanmax(np.abs(serial)) and len(set(other)) > len(other) / 2
    )


def _looks_like_class(values: Floats) -> bool:
    """A few whole numbers, each often repeated."""
    most = min(MOST_CLASSES, len(values) // ROWS_PER_CLASS)
    parts = (part[~np.isnan(part)] for part in (values[:200], values))
    few = all(is_whole(part) and len(set(part.tolist())) <= most for part in parts)
    return few and bool(np.nanmax(values) > np.nanmin(values))


def _find_label(sheet: Sheet, free: list[int], settled: bool, excluded: set[int]) -> int | None:
    names = sheet.names or []
    named = [column for column in free if names and named_like_label(names[column])]
    worded = [column for column in free if column in sheet.worded]
    if named or worded:
        return named[0] if named else ([column for column in worded if column not in excluded] or worded)[-1]
    width = sheet.numbers.shape[1]
    if sheet.bare or not free or (len(free) == 1 and not settled) or (names and (settled or free[-1] in excluded)):
        return None
    ends = [column for column in dict.fromkeys((width - 1, free[0] if free[0] < 2 else 0)) if column in free]
    for column in (column for column in ends if _looks_like_class(sheet.numbers[:, column])):
        rivals = (other for other in free if other != column and other not in excluded)
        alone = not any(_looks_like_class(sheet.numbers[:, other]) for other in rivals)
        if alone and not names:
            return column
        if column == width - 1 and (alone or not names) and not settled and column not in excluded:
            which = quoted(names[column]) if names else f"{width}, like others,"
            raise DataError(
                f"{sheet.source}: the last column, {which} holds a few whole numbers. Give --label "
                f"{_as_typed(names[column]) if names else width} if they are classes, "
                "or --no-label if they are a feature"
            )
    return None


def _as_typed(name: str) -> str:
    return name if name.replace("_", "").isalnum() else quoted(name)


def _find_features(sheet: Sheet, names: list[str], usable: list[int], settings: Settings, log: Log) -> list[int]:
    """Every other column of numbers, and for Gower's distance of text too. Keys and empty columns are carried."""
    features = [column for column in usable if settings.metric == "gower" or column not in sheet.worded]
    if sheet.names and not settings.no_id:
        features = [column for column in features if not (named_like_id(names[column]) or ends_like_id(names[column]))]
    suspects = {*np.flatnonzero(np.isnan(sheet.numbers[0])).tolist()} - sheet.worded - sheet.strays.keys()
    blank = [column for column in features if column in suspects and np.isnan(sheet.numbers[:, column]).all()]
    if blank:
        log.warnings.append(
            f"{sheet.source}: no values, so not a feature: {listed([names[column] for column in blank])}"
        )
    return sorted({*features} - {*blank})


def _check_features(sheet: Sheet, names: list[str], features: list[int], settings: Settings) -> None:
    for column in features:
        if column in sheet.strays:
            row = sheet.strays[column]
            raise not_a_number(sheet.where(row), quoted(names[column]), sheet.text(column)[row])
        if column in sheet.worded and settings.metric != "gower":
            raise DataError(
                f"{sheet.source}: the column {quoted(names[column])} is text, which only --metric gower can use"
            )
    if not features:
        raise DataError(
            f"{sheet.source} has no numeric features among its columns: {listed(names)}. "
            "Check --sep and --decimal, or use --metric gower for text"
        )
