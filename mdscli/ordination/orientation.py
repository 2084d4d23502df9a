"""Which way a map faces."""

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats
from mdscli.model.maps import Orientation
from mdscli.options import Fitting
from mdscli.ordination.axes import require_resolved
from mdscli.ordination.pca import Gram
from mdscli.workers import Workers

_UNCONVERGED = 1e-12  # of the first axis's sum of squares
_UNSEEN = 1e-11  # likewise: the optimiser does not work on a misfit as small as this
_TIED = 1e-12


def principal_axes(points: Floats, workers: Workers) -> tuple[Orientation, Floats]:
    """Centred, with the widest spread first, and each axis's sum of squares. Axes that have none are left out."""
    axes = points.shape[1]
    if not axes:
        return Orientation.identity(0), np.empty(0)
    gram = Gram(points, workers)
    spectrum = gram.spectrum(axes)
    rule = gram.rule(spectrum, axes)
    return Orientation(rule.weights, -rule.centre @ rule.weights), spectrum.filled(axes)


def iterative_axes(distances: Distances, points: Floats, options: Fitting, workers: Workers) -> Orientation:
    """The k principal axes of an iterative fit, in which an axis that holds only what is left to converge is zero."""
    orientation, spreads = principal_axes(points, workers)
    widest = spreads.max(initial=0)
    filled = int(np.count_nonzero(spreads > _UNCONVERGED * widest))
    # A non-metric map need not keep the distances' sizes, so very unequal ones are a fault only if it is flat.
    if filled < options.axes or options.method != "nonmetric":
        require_resolved(distances, orientation.apply(points), _UNSEEN * widest)
    return orientation.with_axes(filled).with_axes(options.axes)


def conventional_signs(points: Floats) -> Orientation:
    """Makes each axis's largest magnitude positive. Where two tie, as on a grid, the first row's counts."""
    signs = np.ones(points.shape[1])
    for axis, values in enumerate(points.T):
        largest = max(values.max(), -values.min()) * (1 - _TIED)
        signs[axis] = -1 if values[np.argmax((values >= largest) | (values <= -largest))] < 0 else 1
    return Orientation(np.diag(signs), np.zeros(len(signs)))


def procrustes(points: Floats, reference: Floats) -> Orientation:
    """The rotation, mirroring and shift that bring the points nearest to the reference, row by row."""
    centre, goal = points.mean(axis=0), reference.mean(axis=0)
    left, _, right = np.linalg.svd((points - centre).T @ (reference - goal))
    rotation = left @ right
    return Orientation(rotation, goal - centre @ rotation)


def north_up(points: Floats, compass: Floats) -> Orientation:
    """Turns the first two axes onto `compass`, each row's position east and north. A lone axis can only be mirrored."""
    k = points.shape[1]
    rotation = np.eye(k)
    if k == 1:
        trends = points[:, 0] @ (compass - compass.mean(axis=0))
        rotation[0, 0] = -1 if trends[np.abs(trends).argmax()] < 0 else 1
    else:
        rotation[:2, :2] = procrustes(points[:, :2], compass).rotation
    return Orientation(rotation, np.zeros(k))
