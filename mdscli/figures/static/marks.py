"""A panel's points and lines."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.markers import MarkerStyle

from mdscli.figures.palettes import INK, PALE
from mdscli.figures.scene import BACKDROP_OPACITY, CROWD, SHAPES, Line, Panel, Scene, marker_look, shuffled
from mdscli.figures.static.raster import crowd_image
from mdscli.model.arrays import Floats, Ints

_SIZES = (1, 1.2, 0.9, 0.85, 1.2, 1.15, 1.15, 1.5, 1.1, 1.2, 1.2, 1.05)  # so that all look equally heavy
MARKERS = {
    shape: MarkerStyle(code).scaled(size) for shape, code, size in zip(SHAPES, "o^sDvPX*p<>h", _SIZES, strict=True)
}
_EDGES_UP_TO, _VECTORS_UP_TO = 2000, 5000  # points
_WIDEST_IMAGE = 1500  # pixels, which keeps SVG and PDF small
_HEAD_LENGTH, _HEAD_HALF_WIDTH = 5.5, 2.0  # points
_UNDER, _POINTS, _OVER = 1, 2, 3


@dataclass(frozen=True, eq=False)
class Frame:
    """The part of the plane that an axes shows. Lengths on paper are in points."""

    low: Floats
    high: Floats
    size: Floats
    marker: float  # the markers' diameter
    opacity: float

    def on_paper(self, points: Floats) -> Floats:
        return np.asarray((points - self.low) / (self.high - self.low) * self.size)

    def in_data(self, places: Floats) -> Floats:
        return np.asarray(self.low + places / self.size * (self.high - self.low))


def draw_marks(axes: Axes, scene: Scene, panel: Panel, frame: Frame) -> None:
    if panel.context is not None:
        x, y = panel.context.T
        axes.scatter(x, y, s=(0.6 * frame.marker) ** 2, color=PALE, linewidths=0, zorder=0.5)
    for line in panel.lines:
        _draw_line(axes, line, frame)
    old = slice(scene.backdrop)
    new = slice(scene.backdrop, None)
    if scene.backdrop:
        _draw_points(axes, scene, panel.points[old], panel.rows[old], frame, BACKDROP_OPACITY, "white")
    _draw_points(axes, scene, panel.points[new], panel.rows[new], frame, 1.0, INK if scene.backdrop else "white")


def _draw_line(axes: Axes, line: Line, frame: Frame) -> None:
    layer = _OVER if line.on_top else _UNDER
    if line.fill_opacity:
        axes.fill(*line.points.T, facecolor=line.colour, alpha=line.fill_opacity, linewidth=0, zorder=_UNDER)
    if line.heads is not None:
        behind, tips = frame.on_paper(line.heads).transpose(1, 0, 2)
        lengths = np.linalg.norm(tips - behind, axis=1, keepdims=True)
        forward = (tips - behind) / lengths.clip(min=1e-9)
        bases, sideways = tips - _HEAD_LENGTH * forward, _HEAD_HALF_WIDTH * forward[:, ::-1] * (1, -1)
        triangles = np.stack([tips + forward, bases + sideways, bases - sideways], axis=1)
        fitting = frame.in_data(triangles[lengths[:, 0] > _HEAD_LENGTH])
        axes.add_collection(PolyCollection(list(fitting), facecolors=line.colour, linewidths=0, zorder=layer))
    axes.plot(
        *line.points.T, color=line.colour, linewidth=line.width, alpha=line.opacity, zorder=layer, solid_capstyle="butt"
    )


def _draw_points(
    axes: Axes, scene: Scene, points: Floats, rows: Ints, frame: Frame, strength: float, edge: str
) -> None:
    palette, count = to_rgba_array(scene.palette), len(points)
    diameter, opacity = marker_look(count) if scene.backdrop else (frame.marker, frame.opacity)
    if count > CROWD and (scene.shapes is None or scene.backdrop):
        pixels_per_point = min(axes.figure.dpi / 72, _WIDEST_IMAGE / frame.size.max())
        width, height = np.rint(frame.size * pixels_per_point).astype(int).clip(min=1).tolist()
        across, up = ((points[:, axis] - frame.low[axis]) / (frame.high - frame.low)[axis] for axis in (0, 1))
        codes = scene.colour_codes[rows]
        image = crowd_image(across, up, codes, palette, (width, height), diameter * pixels_per_point, strength)
        extent = (frame.low[0], frame.high[0], frame.low[1], frame.high[1])
        axes.imshow(image, extent=extent, origin="lower", interpolation="none", zorder=_POINTS)
    elif count:
        order = shuffled(count)
        (x, y), rows = points[order].T, rows[order]
        colours = palette[scene.colour_codes[rows]]
        marks = axes.scatter(x, y, s=diameter**2, c=colours, alpha=opacity * strength, zorder=_POINTS)
        marks.set(edgecolor=edge, linewidth=0.4 if count <= _EDGES_UP_TO else 0, rasterized=count > _VECTORS_UP_TO)
        if scene.shapes is not None:
            styles = [MARKERS[shape] for shape in scene.shapes.shapes]
            paths = [style.get_path().transformed(style.get_transform()) for style in styles]
            marks.set_paths([paths[code] for code in scene.shapes.codes[rows].tolist()])
