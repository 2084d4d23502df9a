"""One finished map, cut down to the axes that are shown."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mdscli.errors import UsageError
from mdscli.model.arrays import Floats, Mask
from mdscli.model.explanation import Arrow, Explanation, GroupTest
from mdscli.model.maps import Embedding, Orientation
from mdscli.model.report import Report
from mdscli.options.style import Style

NOT_SIGNIFICANT = " (n.s.)"


@dataclass(frozen=True, eq=False)
class View:
    points: Floats  # for every input row; NaN where it was left out
    axis_names: list[str]
    shares: list[float]  # that each axis explains; none where they would mean nothing
    report: Report | None  # None where nothing is known of the fit
    arrows: dict[str, Floats]  # each as long as its variable's correlation with the map
    species: dict[str, Floats]
    test: GroupTest | None = None
    disparity: float | None = None  # Procrustes m² against the first panel, to which it was turned

    @classmethod
    def of(cls, embedding: Embedding, names: list[str], explanation: Explanation, style: Style, in_3d: bool) -> Self:
        axes = _shown_axes(len(names), style, in_3d)
        shares = _shares(embedding)
        arrows = {_arrow_text(each): np.sqrt(each.r2) * np.take(each.direction, axes) for each in explanation.arrows}
        return cls(
            embedding.points if axes == list(range(len(names))) else embedding.points[:, axes],
            [f"{style.axis_name}{axis + 1}" if style.axis_name else names[axis] for axis in axes],
            [shares[axis] for axis in axes] if shares else [],
            embedding.report,
            arrows,
            {each.name: np.take(each.position, axes) for each in explanation.species},
        )

    @cached_property
    def placed(self) -> Mask:
        return np.asarray(~np.logical_or.reduce([np.isnan(axis) for axis in self.points.T]))

    @property
    def axis_titles(self) -> list[str]:
        if not self.shares:
            return self.axis_names
        return [f"{name} ({share:.1%})" for name, share in zip(self.axis_names, self.shares, strict=True)]

    @property
    def has_inflated_shares(self) -> bool:
        eigenvalues = self.report and self.report.eigenvalues
        return bool(eigenvalues and eigenvalues.shares and eigenvalues.is_inflated)

    def moved(self, orientation: Orientation, disparity: float) -> Self:
        points = orientation.apply(self.points)
        return replace(
            self,
            points=points,
            shares=_divided(sum(self.shares), points) if self.shares else [],
            arrows={name: arrow @ orientation.rotation for name, arrow in self.arrows.items()},
            species={name: orientation.apply(place) for name, place in self.species.items()},
            disparity=disparity,
        )


def _arrow_text(arrow: Arrow) -> str:
    return arrow.name + NOT_SIGNIFICANT * (arrow.p is not None and arrow.p > 0.05)


def _shown_axes(k: int, style: Style, in_3d: bool) -> list[int]:
    most = 3 if in_3d and style.outline_kind is None else 2
    axes = style.axes or range(1, min(k, most) + 1)
    if max(axes) > k:
        raise UsageError(f"--axes asks for axis {max(axes)}, but the map has {k}. Fit it with -k {max(axes)}")
    if len(axes) == 3 and not in_3d:
        raise UsageError("three --axes make a 3-D view, which needs an HTML page: -o map.html")
    return [axis - 1 for axis in axes]


def _shares(embedding: Embedding) -> list[float]:
    report, points = embedding.report, embedding.points
    if report is None or report.total_share is None:
        return []
    if not report.is_rotated:
        return report.axis_shares
    is_whole = points.shape[1] == report.k and np.count_nonzero(~np.isnan(points[:, 0])) == report.n
    return _divided(report.total_share, points) if is_whole else []


def _divided(total: float, points: Floats) -> list[float]:
    """A rotation keeps the total share, and each new axis has its part of the variance."""
    variances = np.nanvar(points, axis=0)
    return list(total * variances / (variances.sum() or 1))
