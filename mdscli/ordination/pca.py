"""Classical MDS of Euclidean distances, which is principal component analysis and needs no distances."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats, spans
from mdscli.model.maps import Rule
from mdscli.workers import Workers


@dataclass(frozen=True)
class LinearRule(Rule):
    """A row lands at `(features − centre) @ weights`."""

    name = "linear"
    needs_fitted_rows = False
    centre: Floats  # (features,)
    weights: Floats  # (features, axes)

    def __post_init__(self) -> None:
        if self.weights.ndim != 2 or self.centre.shape != (self.inputs,):
            raise ValueError("the centre and the weights do not fit together")

    @property
    def inputs(self) -> int:
        return len(self.weights)

    @property
    def axes(self) -> int:
        return self.weights.shape[1]

    def place(self, distances: Distances, workers: Workers) -> Floats:
        return self.scores(distances.euclidean_rows, workers)

    def scores(self, rows: Any, workers: Workers) -> Floats:
        parts = spans(len(rows), max(16, (1 << 16) // rows.shape[1]))
        return np.concatenate(list(workers.map(lambda part: (rows[part] - self.centre) @ self.weights, parts)))
