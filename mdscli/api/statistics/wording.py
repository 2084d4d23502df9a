"""Distances and statistics as a paper would write them."""

import numpy as np

from mdscli.api.measure import Measurement
from mdscli.errors import counted
from mdscli.model.datasets import Table
from mdscli.model.metric_names import metric_name
from mdscli.options import Measuring

_TRANSFORMS = {
    "zscore": "standardizing",
    "minmax": "min-max scaling",
    "log1p": "a log(1 + x) transform",
    "sqrt": "a square-root transform",
    "unit": "scaling rows to unit length",
    "relative": "conversion to proportions",
    "hellinger": "a Hellinger transform",
    "wisconsin": "Wisconsin standardization",
    "clr": "a centred log-ratio transform",
}


def p_text(p: float) -> str:
    return f"p = {np.format_float_positional(p, 3, fractional=False, trim='-')}"


def r2_text(r2: float) -> str:
    return f"R² = {r2:.3f}" if abs(r2) >= 0.001 else f"R² = {r2:.1g}"


def distances_text(measurement: Measurement, options: Measuring) -> str:
    """Such as "Bray-Curtis distances after rarefying to 1,000"."""
    recipe, dataset = measurement.recipe, measurement.dataset
    if recipe.metric is None:
        text = f"the distances in {dataset.sheet.source}"
    else:
        power = f" of order {recipe.power:g}" if recipe.metric == "minkowski" else ""
        text = f"{metric_name(recipe.metric)} distances{power}"
        if isinstance(dataset, Table) and dataset.is_map:
            text += f" on the map in {dataset.sheet.source}"
    steps = [_TRANSFORMS[name] for name in options.transform]
    if recipe.depth:
        draws = f" (mean of {recipe.draws:,} draws)" if recipe.draws > 1 else ""
        steps.insert(0, f"rarefying to {recipe.depth:,}{draws}")
    if steps:
        text += f" after {' and '.join(steps)}"
    if recipe.neighbors:
        text = f"shortest paths through {counted(recipe.neighbors, 'nearest neighbour')} by {text}"
    return text
