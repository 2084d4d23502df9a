import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from scipy.stats import gmean, zscore

import mdscli
from mdscli.distances import transforms
from mdscli.errors import DataError

X = np.random.default_rng(5).poisson(1.2, (40, 7)) * np.linspace(1, 2, 7)
X[:, 0] += 0.25
SHARES = X / X.sum(axis=1, keepdims=True)
OF_MAXIMA = X / X.max(axis=0)


def measured(values, **options):
    return squareform(mdscli.distance(values, from_="table", **options).to_numpy())


@pytest.fixture(params=["whole", "in parts", "sparse"])
def form(request, monkeypatch):
    if request.param == "in parts":
        monkeypatch.setattr(transforms, "_CELLS_AT_ONCE", 50)
    return csr_array if request.param == "sparse" else np.array


@pytest.mark.parametrize(
    "transform, wanted",
    [
        ("zscore", zscore(X)),
        ("minmax", (X - X.min(axis=0)) / np.ptp(X, axis=0)),
        ("log1p", np.log(1 + X)),
        ("sqrt", X**0.5),
        ("unit", X / np.linalg.norm(X, axis=1, keepdims=True)),
        ("relative", SHARES),
        ("hellinger", SHARES**0.5),
        ("wisconsin", OF_MAXIMA / OF_MAXIMA.sum(axis=1, keepdims=True)),
        (["log1p", "zscore"], zscore(np.log1p(X))),
        (["zscore", "unit"], zscore(X) / np.linalg.norm(zscore(X), axis=1, keepdims=True)),
    ],
)
def test_transforms(transform, wanted, form):
    values = form(X)
    assert measured(values, transform=transform) == pytest.approx(pdist(wanted))
    assert abs(values - form(X)).max() == 0


def test_clr(form):
    wanted = pdist(np.log((X + 1) / gmean(X + 1, axis=1, keepdims=True)))
    assert measured(form(X + 1), transform="clr") == pytest.approx(wanted)
    assert measured(form(X), transform="clr", pseudocount=1) == pytest.approx(wanted)


@pytest.mark.parametrize("transform", ["zscore", "minmax"])
def test_a_constant_column_adds_nothing(transform, form):
    with_constant = form(np.column_stack([X, np.full(len(X), 0.1)]))
    assert measured(with_constant, transform=transform) == pytest.approx(measured(X, transform=transform))


def test_tiny_columns_and_rows_do_not_underflow(form):
    tiny_column, tiny_row = X * np.r_[1e-200, np.ones(6)], X * np.r_[1e-200, np.ones(39)][:, None]
    assert measured(form(tiny_column), transform="zscore") == pytest.approx(pdist(zscore(X)))
    assert measured(form(tiny_row), metric="cosine") == pytest.approx(pdist(X, "cosine"))


def test_a_bad_value_is_named_wherever_it_stands(form):
    values = X.copy()
    values[33, 4] = -1
    with pytest.raises(DataError, match="'V5' in row '34' is negative"):
        measured(form(values), transform="sqrt")


@pytest.mark.parametrize(
    "options", [{"transform": "clr", "pseudocount": 1}, {"transform": "zscore", "metric": "cosine"}]
)
def test_what_cannot_stay_sparse_is_refused_if_it_will_not_fit(options):
    values = csr_array((np.ones(200), (np.arange(200), np.arange(200) * 500)))
    with pytest.raises(DataError, match=f"--transform {options['transform']} fills in the zeros"):
        measured(values, memory="50M", **options)


@pytest.mark.parametrize("options", [{"transform": "zscore"}, {"transform": "minmax"}, {"metric": "correlation"}])
def test_these_stay_sparse(options):
    values = csr_array((np.arange(1.0, 201), (np.arange(200), np.arange(200) * 500)))
    distances = measured(values, memory="50M", **options)
    assert np.ptp(distances) < 1e-9 * distances.max()  # the rows are the corners of a regular simplex
