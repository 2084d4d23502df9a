"""Columns as groups, colours and shapes."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdscli.errors import UsageError, quoted
from mdscli.figures.ordered import date_ticks, dates_of, is_named_like_time, natural_order, number_ticks, values_of
from mdscli.figures.palettes import GREY, PALETTE, SLATE, distinct_colours, ordered_colours, smooth_colours
from mdscli.figures.scene import CROWD, MISSING_LABEL, SHAPES, ColourBar, Key
from mdscli.model.arrays import Floats, Ints
from mdscli.model.column import Column
from mdscli.model.log import Log
from mdscli.options.style import Style

MOST_GROUPS = 60
_MOST_STEPS = 10  # more different numbers than this get a colour bar
_BAR_COLOURS = 255
_HELPING_SHAPES = 5  # the first few are the easiest to tell apart
_NAMED_LIKE_GROUPS = re.compile("class|cluster|group|label|target", re.IGNORECASE)


class Groups(NamedTuple):
    labels: list[str]  # in the legend's order
    codes: Ints  # each row's index into them
    real: int  # how many of them are groups; one more, the last, may stand for the rows that have none


def groups_of(column: Column) -> Groups:
    """In the order of their values if they have one, and otherwise alphabetical."""
    labels, codes = list(column.levels.labels), column.levels.codes.copy()
    # Only one mark means "no group": beside empty cells, NA may well be North America.
    missing = np.flatnonzero(codes < 0).tolist()
    marks = sorted({column.cells[row] for row in missing})
    for mark in marks[1:]:
        codes[[row for row in missing if column.cells[row] == mark]] = len(labels)
        labels.append(mark)

    order = sorted(range(len(labels)), key=lambda code: natural_order(labels[code]))
    values = values_of(Column(column.name, labels))
    if values is not None:
        order.sort(key=lambda code: np.nan_to_num(values[code], nan=np.inf))
    new_codes = np.append(np.argsort(order), len(labels)).astype(int)
    no_group = [marks[0] or MISSING_LABEL] if marks else []
    return Groups([labels[code] for code in order] + no_group, new_codes[codes], len(labels))


def keys_of(
    colour: Column | None, shape: Column | None, style: Style, needs_groups: bool, log: Log
) -> tuple[Key | ColourBar | None, Key | None]:
    """The colours and the shapes. They are one object where one legend explains both."""
    colours = None if colour is None else _colouring(colour, style, needs_groups, log)
    shapes = None if shape is None else _shaping(shape)
    if not isinstance(colours, Key):
        return colours, shapes
    if shapes is None and len(set(colours.colours) - {GREY}) > len(PALETTE) and len(colours.codes) <= CROWD:
        # No palette has this many colours that everyone can tell apart.
        helping = list(SHAPES)[:_HELPING_SHAPES]
        both = replace(colours, shapes=[helping[code % len(helping)] for code in range(len(colours.labels))])
        return both, both
    if shapes is not None and shapes.labels == colours.labels and np.array_equal(shapes.codes, colours.codes):
        both = replace(colours, shapes=shapes.shapes)
        return both, both
    return colours, shapes


def _colouring(column: Column, style: Style, needs_groups: bool, log: Log) -> Key | ColourBar:
    """Many ordered values get a colour bar, a few get a legend of ordered colours, and the rest distinct colours."""
    title = column.name if style.legend_title is None else style.legend_title
    as_groups = style.color_scale == "groups" or (style.color_scale is None and _is_categorical(column))
    values = None if as_groups else values_of(column)
    if values is None or np.isnan(values).all():
        if style.color_scale == "continuous":
            raise UsageError(f"--color-scale continuous needs numbers or dates, which {quoted(column.name)} lacks")
        return _legend(column, title, style.palette, False, log)

    distinct = np.unique(values[~np.isnan(values)])
    is_dates = column.numbers is None and dates_of(column) is not None
    needs_groups = needs_groups and len(distinct) <= len(values) / 2  # values that hardly repeat are no groups
    is_many = len(distinct) > (MOST_GROUPS if needs_groups else _MOST_STEPS)
    if style.color_scale == "continuous" or is_many or (is_dates and not needs_groups and len(distinct) > 1):
        return _colour_bar(title, values, is_dates, style.palette)
    # 0, 1, 2 and 1, 2, 3 mostly number classes. Other numbers, such as 0, 7, 28, measure something.
    numbers_classes = column.numbers is not None and distinct[0] in (0, 1) and (np.diff(distinct) == 1).all()
    return _legend(column, title, style.palette, not numbers_classes or is_named_like_time(column), log)


def _is_categorical(column: Column) -> bool:
    """Declared so, or whole numbers under a name such as `cluster`."""
    if column.kind is not None or not _NAMED_LIKE_GROUPS.search(column.name) or column.numbers is None:
        return column.kind == "categorical"
    present = column.numbers[~column.missing]
    return bool((present == np.rint(present)).all()) and len(np.unique(present)) <= MOST_GROUPS


def _legend(column: Column, title: str, palette: str | None, is_ordered: bool, log: Log) -> Key:
    groups = groups_of(column)
    if groups.real > MOST_GROUPS:
        log.warnings.append(
            f"{quoted(column.name)} has {groups.real:,} groups; the {len(PALETTE)} largest get a colour"
        )
        groups = _largest(groups, len(PALETTE))
    colours = (ordered_colours if is_ordered else distinct_colours)(groups.real, palette)
    colours += [GREY] * (len(groups.labels) - groups.real)
    return Key(title, groups.labels, groups.codes, colours, ["circle"] * len(colours))


def _largest(groups: Groups, count: int) -> Groups:
    sizes = np.bincount(groups.codes)[: groups.real]
    kept = np.sort(np.argsort(-sizes, kind="stable")[:count])
    new_codes = np.full(len(groups.labels), count)
    new_codes[kept] = np.arange(count)
    labels = [*(groups.labels[code] for code in kept), f"({groups.real - count:,} others)"]
    return Groups(labels, new_codes[groups.codes], count)


def _colour_bar(title: str, values: Floats, is_dates: bool, palette: str | None) -> ColourBar:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    span = high - low or 1.0
    ticks = date_ticks(low, high) if is_dates else number_ticks(low, high)
    placed = [(min(max((value - low) / span, 0.0), 1.0), text) for value, text in ticks]
    return ColourBar(title, (values - low) / span, smooth_colours(_BAR_COLOURS, palette), placed)


def _shaping(column: Column) -> Key:
    labels, codes, _ = groups_of(column)
    if len(labels) > len(SHAPES):
        raise UsageError(
            f"--shape: {quoted(column.name)} has {len(labels):,} values, and there are {len(SHAPES)} shapes. "
            "Use --color"
        )
    return Key(column.name, labels, codes, [SLATE] * len(labels), list(SHAPES)[: len(labels)])
