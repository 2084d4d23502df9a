"""mdscli as a scikit-learn transformer. Only this module needs scikit-learn."""

from numbers import Integral
from typing import Any, Self

import numpy as np

from mdscli.api.python.functions import embed
from mdscli.errors import missing_extra
from mdscli.model.arrays import Floats

try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data
except ImportError as error:
    raise ImportError(str(missing_extra("mdscli.sklearn", "sklearn"))) from error


class MDS(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Multidimensional scaling, with a `transform` for new rows.

    Nothing is inferred: every column of X is a feature, and every row is mapped.

    Parameters
    ----------
    n_components : int or float
        The number of axes or, below 1, the share of the spread that a classical map must hold.
    metric : str
        As in `mdscli.embed`. With "precomputed", `fit` takes the n × n distances, and `transform` each new row's
        distances to those n.
    method, correction, ties, starts, landmarks, neighbors, minkowski_p
        As in `mdscli.embed`. None leaves one at its default.
    random_state : int, RandomState or None
        The seed. None is 0, so that a fit repeats.
    n_jobs : int or None
        The number of threads. None and -1 mean every core.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components)
    result_ : mdscli.Result
        The fit, with its `report`, `plot` and `save`.
    """

    def __init__(
        self,
        n_components: float = 2,
        *,
        metric: str = "euclidean",
        method: str = "classical",
        correction: str | None = None,
        ties: str | None = None,
        starts: int | None = None,
        landmarks: int | None = None,
        neighbors: int | None = None,
        minkowski_p: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.metric = metric
        self.method = method
        self.correction = correction
        self.ties = ties
        self.starts = starts
        self.landmarks = landmarks
        self.neighbors = neighbors
        self.minkowski_p = minkowski_p
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: object = None) -> Self:
        options = self.get_params()
        k = options.pop("n_components")
        del options["random_state"], options["n_jobs"]
        if self._is_precomputed:
            options |= {"metric": None, "from_": "matrix"}
        else:
            options |= {"from_": "table", "missing": None if self.metric == "gower" else "error"}
        values = self._validated(X, reset=True, ensure_min_samples=2)
        self.result_ = embed(values, k, seed=self._seed(), threads=self._threads, **options)
        self.embedding_ = _points(self.result_.coordinates)
        self._n_features_out = self.embedding_.shape[1]
        return self

    def fit_transform(self, X: Any, y: object = None) -> Floats:
        return self.fit(X).embedding_

    def transform(self, X: Any) -> Floats:
        """The places of new rows on the fitted map. A fitted row returns to its own."""
        check_is_fitted(self)
        return _points(self.result_.project(self._validated(X, reset=False), threads=self._threads))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._is_precomputed
        tags.input_tags.sparse = not self._is_precomputed  # in a sparse matrix, an absent pair would read as 0
        tags.input_tags.allow_nan = self._is_precomputed or self.metric == "gower"
        return tags

    @property
    def _is_precomputed(self) -> bool:
        return self.metric == "precomputed"

    @property
    def _threads(self) -> int | None:
        return None if self.n_jobs == -1 else self.n_jobs

    def _seed(self) -> int:
        if self.random_state is None or isinstance(self.random_state, Integral):
            return int(self.random_state or 0)
        return int(check_random_state(self.random_state).randint(2**31))

    def _validated(self, X: Any, **rules: Any) -> Any:
        accepts = self.__sklearn_tags__().input_tags
        return validate_data(
            self,
            X,
            dtype=np.float64,
            accept_sparse=accepts.sparse and "csr",
            ensure_all_finite="allow-nan" if accepts.allow_nan else True,
            **rules,
        )


def _points(coordinates: Any) -> Floats:
    """An array's coordinates have an id, and then the axes."""
    return np.array(coordinates.iloc[:, 1:], float)
