"""The keywords, for editors and type checkers. `make keywords` writes this from the options."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

from mdscli.options.rules import Path

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from pandas import DataFrame


class DistanceOptions(TypedDict, total=False):
    metric: str | None
    transform: str | Sequence[str] | None
    minkowski_p: float | None
    pseudocount: float | None
    tree: Path | None
    rarefy: int | None
    draws: int | None
    neighbors: int | None
    missing: str | None
    id: str | int | None
    no_id: bool | None
    label: str | int | None
    no_label: bool | None
    features: str | int | Sequence[str | int] | None
    include: str | int | Sequence[str | int] | None
    exclude: str | int | Sequence[str | int] | None
    no_totals: bool | None
    rank: str | None
    metadata: Path | DataFrame | None
    metadata_id: str | int | None
    labels: Path | ArrayLike | None
    ids: Path | None
    where: str | Sequence[str] | None
    from_: str | None
    pairs: str | int | Sequence[str | int] | None
    average: bool | None
    symmetrize: bool | None
    similarity: str | None
    self_similarity: float | str | None
    clip_negative: bool | None
    sep: str | None
    decimal: str | None
    thousands: str | None
    header: bool | None
    encoding: str | None
    sheet: str | int | None
    skip_lines: str | Sequence[int] | None
    na: str | float | Sequence[str | float] | None
    transpose: bool | None
    seed: int | None
    memory: str | int | None
    threads: int | None
    scheduler: str | None


class EmbedOptions(DistanceOptions, total=False):
    method: str | None
    correction: str | None
    ties: str | None
    starts: int | None
    max_iter: int | None
    landmarks: int | None
    align: Path | DataFrame | None
    point_stress: bool | None
    arrows: str | int | Sequence[str | int] | None
    biplot: int | None
    species: int | None
    permutations: int | None
    strata: str | int | None
    subject: str | int | None


class PermanovaOptions(DistanceOptions, total=False):
    factors: str | int | Sequence[str | int] | None
    by: str | None
    dispersion: str | None
    pairwise: bool | None
    permutations: int | None
    strata: str | int | None
    subject: str | int | None


class CompareOptions(TypedDict, total=False):
    correlation: str | None
    permutations: int | None
    strata: str | int | None
    metric: str | None
    transform: str | Sequence[str] | None
    minkowski_p: float | None
    pseudocount: float | None
    tree: Path | None
    rarefy: int | None
    draws: int | None
    neighbors: int | None
    missing: str | None
    id: str | int | None
    no_id: bool | None
    label: str | int | None
    no_label: bool | None
    features: str | int | Sequence[str | int] | None
    include: str | int | Sequence[str | int] | None
    exclude: str | int | Sequence[str | int] | None
    no_totals: bool | None
    rank: str | None
    metadata: Path | DataFrame | None
    metadata_id: str | int | None
    ids: Path | None
    where: str | Sequence[str] | None
    from_: str | None
    pairs: str | int | Sequence[str | int] | None
    average: bool | None
    symmetrize: bool | None
    similarity: str | None
    self_similarity: float | str | None
    clip_negative: bool | None
    sep: str | None
    decimal: str | None
    thousands: str | None
    header: bool | None
    encoding: str | None
    sheet: str | int | None
    skip_lines: str | Sequence[int] | None
    na: str | float | Sequence[str | float] | None
    transpose: bool | None
    seed: int | None
    memory: str | int | None
    threads: int | None


class ProjectOptions(TypedDict, total=False):
    id: str | int | None
    no_id: bool | None
    label: str | int | None
    no_label: bool | None
    no_totals: bool | None
    rank: str | None
    missing: str | None
    metadata: Path | DataFrame | None
    metadata_id: str | int | None
    labels: Path | ArrayLike | None
    ids: Path | None
    where: str | Sequence[str] | None
    sep: str | None
    decimal: str | None
    thousands: str | None
    header: bool | None
    encoding: str | None
    sheet: str | int | None
    skip_lines: str | Sequence[int] | None
    na: str | float | Sequence[str | float] | None
    transpose: bool | None
    seed: int | None
    memory: str | int | None
    threads: int | None
    scheduler: str | None


class PlotOptions(TypedDict, total=False):
    color: str | int | ArrayLike | None
    color_scale: str | None
    shape: str | int | ArrayLike | None
    annotate: bool | None
    facet: str | int | ArrayLike | None
    outline: str | None
    ellipse: bool | None
    group: str | int | ArrayLike | None
    path: str | int | ArrayLike | None
    order: str | int | ArrayLike | None
    hover: str | int | Sequence[str | int] | None
    axes: str | Sequence[int] | None
    kind: str | None
    title: str | None
    axis_name: str | None
    legend_title: str | None
    font_size: float | None
    palette: str | None
    figsize: str | tuple[float, float] | None
    dpi: int | None
    arrows: str | int | Sequence[str | int] | None
    biplot: int | None
    species: int | None
    test: bool | None
    permutations: int | None
    strata: str | int | None
    subject: str | int | None
    metadata: Path | DataFrame | None
    metadata_id: str | int | None
    labels: Path | ArrayLike | None
