"""The metrics. Each is a row of `METRICS`: steps that prepare the rows, a term to add up, and a last step."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdscli.distances import gower, sphere, terms
from mdscli.distances.rows import by_row, each, extremes, row_sums
from mdscli.distances.sums import Block, paired
from mdscli.distances.terms import Term
from mdscli.distances.unifrac import Branches
from mdscli.model.arrays import Features, Floats
from mdscli.model.recipe import Recipe

_EPSILON = float(np.finfo(float).eps)
_TINY = 1e-300
_NEARLY_THE_SAME = 1e-5  # a Jensen-Shannon divergence, as a share of the largest


@dataclass(frozen=True, eq=False)
class Metric:
    term: Term
    finish: Callable[[Block], Floats]
    steps: tuple[str, ...] = ()  # transforms, which a saved map's rows have been through
    expand: Callable[[Features], Features] | None = None  # from those rows to the ones whose features are summed

    @property
    def is_euclidean(self) -> bool:
        return self.finish is _root

    @property
    def is_cosine(self) -> bool:
        return self.finish is _cosine


def _total(block: Block) -> Floats:
    return block.totals


def _root(block: Block) -> Floats:
    return np.sqrt(block.totals, out=block.totals)


def _mean(block: Block) -> Floats:
    return np.divide(block.totals, block.features, out=block.totals)


def _rounding(block: Block) -> float:
    """The most by which a sum of the block's features can be off, as a share of itself."""
    return (block.features + 8) * _EPSILON


def _at_most(bound: float, values: Floats, rounding: float) -> Floats:
    """Values that equal the bound but for rounding are made exact, so that they tie."""
    np.putmask(values, values > bound * (1 - rounding), bound)
    return values


def _bray_curtis(block: Block) -> Floats:
    """Σ|a − b| / Σ(a + b), which is 1 for rows that share no species."""
    sums = block.disjoint()
    sums += _TINY  # under UniFrac, rows whose tips all lie at the root have nothing in them
    return _at_most(1, np.divide(block.totals, sums, out=sums), _rounding(block))


def _jaccard(block: Block) -> Floats:
    """The features in only one row, as a share of those in either. Two empty rows are the same."""
    in_either = block.disjoint()
    in_either += block.totals
    in_either *= 0.5
    in_either += _TINY
    return _at_most(1, np.divide(block.totals, in_either, out=in_either), _rounding(block))


def _cosine(block: Block) -> Floats:
    """For rows of length 1, 1 − cos is half the squared distance, which loses no digits near zero."""
    values = np.multiply(block.totals, 0.5, out=block.totals)
    np.putmask(values, np.abs(values - 1) < _rounding(block), 1)  # at right angles, as rows that share nothing are
    return _at_most(2, values, _rounding(block))


def _uncentred_correlation(block: Block) -> Floats:
    """Centring would fill sparse rows. It takes p · (ā − b̄)² off their squared distance, which is done here."""
    means_part = np.subtract.outer(row_sums(block.left), row_sums(block.right)) ** 2 / block.features
    return _cosine(replace(block, totals=np.maximum(block.totals - means_part, 0)))


def _minkowski(block: Block) -> Floats:
    power = block.sums.term.power
    has_underflowed = block.totals < _TINY / _EPSILON
    values = np.power(block.totals, 1 / power, out=block.totals)
    if power > 2:  # otherwise such pairs are closer than rounding could show
        block.work_out(values, has_underflowed, partial(_scaled_minkowski, power))
    return values


def _scaled_minkowski(power: float, a: Features, b: Features) -> Floats:
    differences = paired(a, b, lambda x, y: np.abs(x - y))
    largest = extremes(differences, axis=1)[1]
    shares = by_row(differences, np.divide, np.where(largest > 0, largest, 1))
    return largest * row_sums(each(shares, lambda values: values**power)) ** (1 / power)


def _jensen_shannon(block: Block) -> Floats:
    """The root of the divergence. For shares, that is log 2 − ½ Σ [(a + b) log(a + b) − a log a − b log b]."""
    divergence = math.log(2) - (block.totals - block.disjoint()) / 2
    block.work_out(divergence, divergence < _NEARLY_THE_SAME, _close_divergence)
    rounding = _rounding(block) * (1 + math.log(block.features))  # the sums are as large as the rows' entropy
    return np.sqrt(_at_most(math.log(2), divergence, rounding))


def _close_divergence(a: Features, b: Features) -> Floats:
    """½ Σ [a log(1 + t) + b log(1 − t)] with t = (a − b) / (a + b), which is exactly 0 for identical rows."""

    def term(x: Floats, y: Floats) -> Floats:
        contrast = np.clip((x - y) / (x + y + _TINY), _EPSILON - 1, 1 - _EPSILON)
        return np.asarray(x * np.log1p(contrast) + y * np.log1p(-contrast))

    return np.maximum(row_sums(paired(a, b, term)) / 2, 0)


_SQUARED, _ABSOLUTE = Term(terms.squared), Term(terms.absolute)

METRICS = {
    "euclidean": Metric(_SQUARED, _root),
    "manhattan": Metric(_ABSOLUTE, _total),
    "chebyshev": Metric(Term(terms.largest), _total),
    "minkowski": Metric(Term(terms.raised), _minkowski),
    "cosine": Metric(_SQUARED, _cosine, ("unit",)),
    "correlation": Metric(_SQUARED, _cosine, ("centre rows", "unit")),
    "mahalanobis": Metric(_SQUARED, _root, ("whiten",)),
    "braycurtis": Metric(_ABSOLUTE, _bray_curtis, ("abundances",)),
    "canberra": Metric(Term(terms.relative), _total),
    "jaccard": Metric(Term(terms.only_one), _jaccard, ("presence",)),
    "hamming": Metric(Term(terms.unequal), _mean),
    "jensenshannon": Metric(Term(terms.pooled), _jensen_shannon, ("relative",)),
    "gower": Metric(Term(terms.capped), gower.mean_where_comparable, ("minmax",)),
    "haversine": Metric(_SQUARED, sphere.kilometres, ("latitude first",), sphere.unit_vectors),
    # On a tree's branches, these are Jaccard, Manhattan and Bray-Curtis.
    "unifrac": Metric(_ABSOLUTE, _jaccard, ("abundances", "presence")),
    "weighted-unifrac": Metric(_ABSOLUTE, _total, ("relative",)),
    "normalized-unifrac": Metric(_ABSOLUTE, _bray_curtis, ("relative",)),
}
OF_DIFFERENCES = ("euclidean", "manhattan", "chebyshev", "minkowski")  # shifting a column changes none of these
SPARSE_CORRELATION = Metric(_SQUARED, _uncentred_correlation, ("unit spread",))


def metric_of(recipe: Recipe) -> Metric:
    """The recipe's metric, with its power or its tree."""
    assert recipe.metric is not None
    metric = METRICS[recipe.metric]
    if recipe.metric == "minkowski":
        return _with_power(recipe.power)
    if recipe.tree is not None:
        branches = Branches.of(recipe.tree, recipe.features, is_weighted=recipe.metric != "unifrac")
        return replace(metric, expand=branches.expand)
    if any(step.name in SPARSE_CORRELATION.steps for step in recipe.steps):
        return SPARSE_CORRELATION
    return metric


def _with_power(power: float) -> Metric:
    if power in (1, 2):
        return METRICS["manhattan" if power == 1 else "euclidean"]
    is_simple = power % 0.5 == 0 and power < terms.MULTIPLIED_BELOW
    return Metric(Term(terms.multiplied if is_simple else terms.raised, power), _minkowski)
