"""What a figure shows, decided once for both renderers."""

from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from mdscli.errors import DataError, UsageError, listed
from mdscli.figures.groups import GREY, PALETTE, SHAPES, Column, Groups, Scale, colouring, plain_colour, shaping
from mdscli.model.arrays import Floats, Ints, Mask
from mdscli.model.datasets import Rows
from mdscli.model.log import Log
from mdscli.model.maps import Embedding, axis_names
from mdscli.model.report import Report, explained_shares
from mdscli.options.style import Style

NAMED_UP_TO = 60  # rows, by default
MOST_NAMES = 2000
CROWD = 20_000  # more points than this are too small to have shapes
_CHI_SQUARED_95 = -2 * np.log(0.05)  # with two degrees of freedom


@dataclass(frozen=True)
class Scene:
    points: Floats  # two or three columns
    axis_titles: list[str]
    title: str = ""
    caption: str = ""
    is_map: bool = True  # distances can be read off it, so all axes have one scale
    rows: Rows | None = None  # who the points are
    colours: Groups | Scale | None = None
    shapes: Groups | None = None
    named: Ints = field(default_factory=lambda: np.arange(0))  # the points that show their id
    ellipses: dict[int, Floats] = field(default_factory=dict)  # outlines, by colour
    line: Floats | None = None
    ink: str = PALETTE[0]  # for points that nothing colours
    backdrop: int = 0  # this many of the first points are an older map, drawn pale behind the others

    @property
    def palette(self) -> list[str]:
        if self.colours is None:
            return [self.ink]
        return self.colours.looks if isinstance(self.colours, Groups) else [*self.colours.colours, GREY]

    @property
    def colour_codes(self) -> Ints:
        return np.zeros(len(self.points), int) if self.colours is None else self.colours.codes

    @property
    def shapes_follow_colours(self) -> bool:
        return self.shapes is not None and self.colours is not None and self.shapes.name == self.colours.name


def marker_look(count: int) -> tuple[float, float]:
    """A diameter in points and an opacity that suit this many markers."""
    crowd = np.log10(max(count, 1))
    return float(np.interp(crowd, [1.3, 2.3, 3, 4, 5, 6], [7.5, 6, 4.5, 2.6, 1.6, 1])), float(
        np.interp(crowd, [1.5, 3, 5], [0.95, 0.75, 0.5])
    )


def map_scene(
    embedding: Embedding, colour: Column | None, shape: Column | None, style: Style, solid: bool, log: Log
) -> Scene:
    axes = _axes(embedding.points.shape[1], style, solid)
    points = embedding.points[:, axes]
    shown = ~np.isnan(points @ np.ones(len(axes)))
    if not shown.any():
        raise DataError("there is nothing to draw: every row's coordinates are empty")
    rows = embedding.rows
    if not shown.all():
        points, colour, shape = points[shown], _part(colour, shown), _part(shape, shown)
        carried = {name: list(compress(cells, shown)) for name, cells in rows.carried.items()}
        rows = replace(rows, count=len(points), given_ids=list(compress(rows.ids, shown)), carried=carried)
    colours = None if colour is None else colouring(colour, style.palette, log)
    shapes = None if shape is None else shaping(shape, log)
    if (
        shapes is None
        and isinstance(colours, Groups)
        and len(colours.labels) > len(PALETTE) + 1
        and len(points) <= CROWD
    ):
        shapes = replace(colours, looks=[SHAPES[code // len(PALETTE)] for code in range(len(colours.labels))])

    names, shares = axis_names(embedding.points.shape[1]), explained_shares(embedding.report)
    titles = [names[axis] + (f" ({shares[axis]:.1%})" if axis < len(shares) else "") for axis in axes]
    caption = "" if shares else _stress_caption(embedding.report)
    by_default = embedding.rows.given_ids is not None and colours is None and len(points) <= NAMED_UP_TO
    named = np.arange(len(points) if (by_default if style.annotate is None else style.annotate) else 0)
    if len(named) > MOST_NAMES:
        raise UsageError(
            f"--annotate takes up to {MOST_NAMES:,} rows, not {len(named):,}. An HTML page shows ids on hover"
        )
    scene = Scene(
        points, titles, style.title, caption, True, rows, colours, shapes, named, ink=plain_colour(style.palette)
    )
    if style.ellipse:
        scene = replace(scene, ellipses=_ellipses(scene, log))
    return _as_strips(scene) if len(axes) == 1 else scene


def _part(column: Column | None, shown: Mask) -> Column | None:
    if column is None:
        return None
    return Column(
        column.name, list(compress(column.cells, shown)), None if column.numbers is None else column.numbers[shown]
    )


def _axes(k: int, style: Style, solid: bool) -> list[int]:
    axes = style.axes or range(1, min(k, 3 if solid and not style.ellipse else 2) + 1)
    if max(axes) > k:
        raise UsageError(f"--axes asks for axis {max(axes)}, but the map has {k}. Fit it with -k {max(axes)}")
    if len(axes) == 3 and not solid:
        raise UsageError("three --axes make a 3-D view, which needs an HTML page: -o map.html")
    return [axis - 1 for axis in axes]


def _stress_caption(report: Report) -> str:
    return f"stress {'≈' if report.get('stress_sampled') else '='} {report['stress']:.3f}" if "stress" in report else ""


def _as_strips(scene: Scene) -> Scene:
    """One axis: a strip for each group, its points spread out so that they do not hide each other."""
    strip = scene.colours.codes if isinstance(scene.colours, Groups) else 0
    spread = (np.arange(len(scene.points)) * 0.618034 % 1 - 0.5) * 0.6
    return replace(
        scene,
        points=np.column_stack([scene.points, spread - strip]),
        axis_titles=[*scene.axis_titles, ""],
        is_map=False,
    )


def _ellipses(scene: Scene, log: Log) -> dict[int, Floats]:
    """Each holds 95% of the normal distribution with its group's mean and covariance."""
    if scene.points.shape[1] != 2 or isinstance(scene.colours, Scale):
        raise UsageError("--ellipse needs two axes, and groups rather than a colour bar")
    angles = np.linspace(0, 2 * np.pi, 121)
    outlines, too_few = {}, []
    for code, label in enumerate(scene.colours.labels if scene.colours else ["all rows"]):
        members = scene.points[scene.colour_codes == code]
        if len(members) < 3:
            too_few.append(label)
        elif scene.palette[code] != GREY:
            variances, directions = np.linalg.eigh(np.cov(members.T))
            radii = np.sqrt(_CHI_SQUARED_95 * np.maximum(variances, 0))
            outlines[code] = (
                members.mean(axis=0) + (np.column_stack([np.cos(angles), np.sin(angles)]) * radii) @ directions.T
            )
    if too_few:
        log.warnings.append(f"an ellipse needs three points, so there is none for {listed(too_few)}")
    return outlines


def overlay_scene(old: Embedding, new: Embedding, solid: bool, log: Log) -> Scene:
    """New rows over the map that they were placed on."""
    ages = Column("rows", ["fitted"] * old.rows.count + ["new"] * new.rows.count)
    colour = ages
    if old.rows.label is not None:
        labels = new.rows.carried[new.rows.label] if new.rows.label else ["(new)"] * new.rows.count
        colour = Column(old.rows.label, old.rows.carried[old.rows.label] + labels)
    rows = Rows(len(ages.cells), old.rows.ids + new.rows.ids, new.rows.id_name, {colour.name: colour.cells})
    both = Embedding(rows, np.vstack([old.points, new.points]), old.report)
    scene = map_scene(both, colour, ages, Style(annotate=False), solid, log)
    backdrop = int((~np.isnan(old.points[:, 0])).sum())
    few = new.rows.given_ids is not None and len(scene.points) - backdrop <= NAMED_UP_TO
    first = (
        0
        if old.rows.given_ids is not None and old.rows.label is None and len(scene.points) <= NAMED_UP_TO
        else backdrop
    )
    return replace(scene, backdrop=backdrop, named=np.arange(first, len(scene.points) if few else backdrop)[::-1])


def scree_scene(report: Report, stresses: list[float] | None, style: Style) -> Scene:
    if stresses is not None:
        heights, titles = stresses, ["Number of axes", "Stress"]
    elif shares := explained_shares(report | {"aligned": False}):
        heights, titles = [100 * share for share in shares], ["Axis", "Explained (%)"]
    else:
        heights, titles = report["eigenvalues"], ["Axis", "Eigenvalue"]
    heights = heights if stresses else heights[: max(sum(map(bool, heights)), 2)]
    points = np.column_stack([np.arange(1, len(heights) + 1), heights])
    return Scene(points, titles, style.title, is_map=False, line=points, ink=plain_colour(style.palette))


def shepard_scene(pairs: Floats, aims: Floats, sampled: bool, report: Report, style: Style) -> Scene:
    """Each pair's distance on the map against its own, and the line on which a perfect fit would have them."""
    picks = np.argsort(pairs[:, 0])[np.linspace(0, len(pairs) - 1, min(len(pairs), 2000)).astype(int)]
    line = np.column_stack([pairs[picks, 0], np.sort(aims[picks])])
    caption = _stress_caption(report) + f"; a sample of {len(pairs):,} pairs" * sampled
    return Scene(
        pairs,
        ["Distance in the data", "Distance on the map"],
        style.title,
        caption,
        is_map=False,
        line=line,
        ink=plain_colour(style.palette),
    )
