"""Numbered axes, which mark a table as a map: mdscli's own, or another tool's."""

import re
from collections.abc import Sequence
from itertools import count, takewhile

# NMDS1, PC_1, Axis.1, Dim 1, X_umap-0, "PCoA1 (23.4%)". CA and LD must be capitals, for Ca1 and ld1 are something else.
_AXIS = re.compile(
    r"((?i:(x_)?(n?mds|pca?|pcoa?|axis|dim|dimension|comp|component|coord|coordinate|umap|t[-_]?sne|phate))|"
    r"D?CA|CCA|(db)?RDA|CAP|LD|DC)[ _.-]?(?P<number>\d+)(\s*[(\[].*[)\]])?"
)
_PLINK_MDS = ["FID", "IID", "SOL"]  # followed by the axes C1, C2, ...


def axis_columns(names: Sequence[str] | None) -> list[int]:
    """Where MDS1, MDS2, ... stand."""
    if not names or "MDS1" not in names:
        return []
    columns = {name: column for column, name in reversed(list(enumerate(names)))}
    return [columns[axis] for axis in takewhile(columns.__contains__, (f"MDS{number}" for number in count(1)))]


def is_own_map(names: Sequence[str] | None) -> bool:
    """As mdscli writes it: the id, then the axes. Another program may have moved the columns."""
    axes = axis_columns(names)
    return axes[:1] == [1] and 0 not in axes


def foreign_axes(names: Sequence[str] | None) -> list[list[int]]:
    """Each set of two or more axes that are numbered from 0 or 1, in their order."""
    names = names or []
    if list(names[:3]) == _PLINK_MDS:
        return [list(range(len(_PLINK_MDS), len(names)))]
    by_prefix: dict[str, dict[int, int]] = {}
    for column, name in enumerate(names):
        if axis := _AXIS.fullmatch(name):
            by_prefix.setdefault(axis[1], {}).setdefault(int(axis["number"]), column)
    found = []
    for columns in by_prefix.values():
        numbers = takewhile(columns.__contains__, count(0 if 0 in columns else 1))
        found.append([columns[number] for number in numbers])
    return [axes for axes in found if len(axes) > 1]
