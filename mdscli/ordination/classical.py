"""Classical MDS (Torgerson 1952, Gower 1966): the top eigenvectors of the double-centred squared distances.

With B = V Λ Vᵀ, the map is Vₖ Λₖ^½, of shape (n, k).
"""

from dataclasses import replace

import numpy as np

from mdscli.distances.blocks import ALL, Distances, strips
from mdscli.model.arrays import Features, Floats, Ints
from mdscli.model.maps import Rule
from mdscli.model.report import Eigenvalues
from mdscli.options import Fitting
from mdscli.ordination import corrections
from mdscli.ordination.axes import leading_axes, require_resolved, tie_cautions
from mdscli.ordination.centred import Centred
from mdscli.ordination.cosine.routes import unit_products
from mdscli.ordination.cosine.rule import compact_rule
from mdscli.ordination.eigen import Projected, Spectrum
from mdscli.ordination.gower import GowerRule, own_columns
from mdscli.ordination.pca import Gram
from mdscli.ordination.solution import Solution, padded
from mdscli.workers import Workers

ALL_EIGENVALUES_UP_TO = 1000  # rows


def principal_components(distances: Distances, rows: Features, options: Fitting, workers: Workers) -> Solution:
    """`rows` are those whose straight-line distances these are."""
    gram = Gram(rows, workers)
    spectrum, k = leading_axes(gram, options, rows.shape[0])
    rule = gram.rule(spectrum, k)
    points, off_map = gram.scores(rule)
    if points.shape[1] < min(k, gram.size):
        require_resolved(distances, points, spectrum.resolution)
    eigenvalues = Eigenvalues(padded(spectrum.filled(k), k).tolist(), gram.trace, positive_sum=gram.trace)
    cautions = tie_cautions(spectrum, k)
    return Solution(
        points, rule, eigenvalues=eigenvalues, cautions=cautions, off_map=off_map, distances=gram.distances()
    )


def classical(
    distances: Distances,
    options: Fitting,
    workers: Workers,
    thorough: bool,
    masses: Floats | None = None,
    needed: int | None = None,
) -> Solution:
    """`thorough` adds what only a report needs: the smallest eigenvalue, settled, and the positive ones' sum.

    Landmarks have `masses`, which say how many rows each stands for. Only the first `needed` of their axes
    must be resolved.
    """
    count = distances.shape[0]
    centred = Centred(distances, workers, products=unit_products(distances, options, workers))
    constant = 0.0
    if options.correction:
        plain = centred.spectrum(1, patience=corrections.PATIENCE)
        constant = corrections.least_constant(options.correction, centred, plain) if plain.has_negative else 0.0
    entries = corrections.corrected_entries(options.correction, constant)
    centred = replace(centred, entries=entries, masses=masses)
    spectrum, k = leading_axes(centred, options, count, 0 if options.correction else _patience(centred, thorough))
    if not options.correction:
        plain = spectrum
    if constant and masses is None:
        spectrum = _with_twins_together(centred, spectrum, k)

    values = spectrum.filled(k)
    vectors = spectrum.vectors[:, : len(values)]
    points = vectors * np.sqrt(values) / centred.root_masses[:, None]
    if len(values) < (needed or k):
        require_resolved(distances, points, spectrum.resolution)
    eigenvalues = Eigenvalues(
        largest=padded(values, k).tolist(),
        trace=centred.trace,
        smallest=plain.smallest if plain.smallest < -plain.resolution else 0.0,
        smallest_error=plain.smallest_error,
        positive_sum=_positive_sum(centred, spectrum) if thorough and masses is None else None,
        correction=options.correction,
        correction_constant=constant,
    )
    weights = -0.5 * centred.contrasts(vectors) / np.sqrt(values)
    return Solution(
        points,
        _rule(centred, points, weights, eigenvalues),
        eigenvalues=eigenvalues,
        cautions=tie_cautions(spectrum, k),
        off_map=np.abs(centred.diagonal - np.einsum("ij,ij->i", points, points)),
        inverted=bool(-plain.smallest > plain.values[0]),
    )


def _patience(centred: Centred, thorough: bool) -> int:
    """How many more passes the smallest eigenvalue gets. Narrow passes have not worked on it at all, and are costly."""
    if centred.is_narrow:
        return 12 if thorough else 2
    return 30 if thorough else 0


def _rule(centred: Centred, points: Floats, weights: Floats, eigenvalues: Eigenvalues) -> Rule:
    distances, constant, is_exact = centred.distances, eigenvalues.correction_constant, centred.masses is None
    row_means = centred.row_means if constant and is_exact else None
    gower = GowerRule(weights, np.zeros(points.shape[1]), eigenvalues.correction, constant, row_means)
    rule = compact_rule(gower, distances, centred.workers) if is_exact else gower
    # Gower's offset is −(row means) @ weights. That also puts the most central row on its own place, and found in
    # that way it keeps its digits beside a far outlier.
    central = centred.row_means.argmin(axis=0, keepdims=True)
    placed = rule.place(distances.subset(central, ALL).expecting(centred.size), centred.workers.local)
    return replace(rule, offset=(points[central] - placed)[0])


def _with_twins_together(centred: Centred, spectrum: Spectrum, k: int) -> Spectrum:
    """A correction's constant also comes between identical rows, and so adds axes that only tell them apart.

    Those have half that constant entry as their eigenvalue. If k reaches them they are left out, since nothing in a
    row could say which of the twins' places is its own.
    """
    if spectrum.values[:k].min() > 1.001 * centred.entries.constant / 2:
        return spectrum
    blocks = (block for _, block in strips(centred.distances, centred.workers, "Identical rows"))
    twins: Ints = np.concatenate([own_columns(block, centred.entries.of(block), centred.row_means) for block in blocks])
    sizes = np.bincount(twins)[twins, None]
    if sizes.max() == 1:
        return spectrum

    def averaged(vectors: Floats) -> Floats:
        sums = np.zeros(vectors.shape)
        np.add.at(sums, twins, vectors)
        return np.asarray(sums[twins] / sizes)

    return Projected(centred, averaged).spectrum(k)


def _positive_sum(centred: Centred, spectrum: Spectrum) -> float | None:
    if centred.entries.constant:  # a correction leaves no negative ones
        return centred.trace
    if centred.size > ALL_EIGENVALUES_UP_TO:
        return None
    values = spectrum.values if len(spectrum.values) >= centred.size else np.linalg.eigvalsh(centred.dense())
    return float(values[values > 0].sum())
