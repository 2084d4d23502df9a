"""Classical MDS (Torgerson 1952, Gower 1966): the top eigenvectors of the double-centred squared distances."""

from dataclasses import replace

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats, spans
from mdscli.model.report import Eigenvalues
from mdscli.ordination import corrections
from mdscli.ordination.centred import Centred
from mdscli.ordination.eigen import ROUNDING, Spectrum, dense_is_faster, dense_spectrum, krylov_spectrum
from mdscli.ordination.gower import GowerRule
from mdscli.ordination.pca import LinearRule
from mdscli.ordination.solution import Caution, Solution, padded
from mdscli.workers import Workers

ALL_EIGENVALUES_UP_TO = 1000  # rows
_PATIENCE = 30
_GRAM_UP_TO = 3000  # beyond this, products with the table beat forming its Gram matrix


def classical(distances: Distances, k: int, correction: str | None, thorough: bool, workers: Workers) -> Solution:
    """`thorough` adds what only the report needs: the smallest eigenvalue, settled, and the positive ones' sum."""
    count = distances.shape[0]
    centred, constant = Centred(distances, workers), 0.0
    spectrum = plain = centred.spectrum(k, patience=corrections.PATIENCE if correction else _PATIENCE * thorough)
    if correction and plain.smallest < -100 * ROUNDING * plain.values[0]:
        del centred  # its tiles make room for the corrected ones
        constant = corrections.find_constant(correction, distances, plain, workers)
        centred = Centred(distances, workers, corrections.entries(correction, constant))
        spectrum = centred.spectrum(k)

    values = spectrum.filled(k, -plain.smallest)
    means, vectors = centred.row_means, spectrum.vectors[:, : len(values)]
    report = _report(spectrum, k, means.sum() / 2, min(plain.smallest, 0.0))
    report = replace(report, correction=correction, correction_constant=constant, smallest_error=plain.smallest_error)
    if thorough and count <= ALL_EIGENVALUES_UP_TO:
        every = spectrum.values if len(spectrum.values) == count else np.linalg.eigvalsh(centred.dense())
        report = replace(report, positive_sum=float(every[every > 0].sum()))
    # Gower's (1968) formula for adding a point is linear in its squared distances.
    weights = -0.5 * (vectors - vectors.mean(axis=0)) / np.sqrt(values)
    rule = GowerRule(weights, -means @ weights, correction, constant)
    warnings = _tie_warnings(spectrum.values, len(values))
    inverted = bool(-plain.smallest > plain.values[0])
    return Solution(vectors * np.sqrt(values), rule, spectrum=report, cautions=warnings, inverted=inverted)


def principal_components(rows: Floats, k: int, workers: Workers) -> Solution:
    """Classical MDS of Euclidean distances, from the smaller Gram matrix of the centred rows."""
    count, width = rows.shape
    parts = spans(count, max(1024, (1 << 16) // width))
    # Measured from the first row, a constant column has a mean that is exact.
    centre = rows[0] + sum(workers.map(lambda part: (rows[part] - rows[0]).sum(axis=0), parts)) / count
    if width <= min(count, _GRAM_UP_TO):
        gram = np.asarray(sum(workers.map(lambda part: _gram(rows[part] - centre), parts)))
        trace, spectrum = gram.trace(), _spectrum(gram, k, workers)
        values = spectrum.filled(k)
        weights = spectrum.vectors[:, : len(values)]
    else:
        columns = spans(width, max(256, -(-width // workers.threads)))
        slabs = list(workers.map(lambda part: rows[:, part] - centre[part], columns))
        trace = sum(np.vdot(slab, slab) for slab in slabs)
        if count <= _GRAM_UP_TO or dense_is_faster(count, k):
            gram = np.asarray(sum(workers.map(lambda slab: _gram(slab.T), slabs)))
            spectrum = _spectrum(gram, k, workers)
        else:
            spectrum = krylov_spectrum(
                lambda v: np.asarray(sum(workers.map(lambda slab: slab @ (slab.T @ v), slabs))), count, k
            )
        values = spectrum.filled(k)
        weights = np.vstack([slab.T @ spectrum.vectors[:, : len(values)] for slab in slabs]) / np.sqrt(values)
    rule = LinearRule(centre, weights)
    report = replace(_report(spectrum, k, trace, 0.0), positive_sum=float(trace))
    warnings = _tie_warnings(spectrum.values, len(values))
    return Solution(rule.scores(rows, workers), rule, spectrum=report, cautions=warnings)


def _gram(rows: Floats) -> Floats:
    return rows.T @ rows


def _spectrum(gram: Floats, k: int, workers: Workers) -> Spectrum:
    if dense_is_faster(len(gram), k):
        return dense_spectrum(gram, k, workers.threads)
    return krylov_spectrum(gram.__matmul__, len(gram), k)


def _report(spectrum: Spectrum, k: int, trace: float, smallest: float) -> Eigenvalues:
    top = padded(spectrum.filled(k, -smallest), k)
    return Eigenvalues(top.tolist(), float(trace), 0.0 if smallest > -ROUNDING * spectrum.values[0] else smallest)


def _tie_warnings(values: Floats, k: int) -> list[Caution]:
    if 0 < k < len(values) and values[k] > values[k - 1] * (1 - 1e-7):
        return [Caution(f"axis {k} ties with axis {k + 1}, so other maps fit just as well; a larger -k shows more")]
    return []
