import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import assert_same_map, blobs, iris

from mdscli.sklearn import MDS


@parametrize_with_checks([MDS(), MDS(metric="manhattan")])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_nothing_is_inferred():
    """Neither a counter, nor an id by name, nor a square with a zero diagonal."""
    square = cdist(blobs(6, 2), blobs(6, 2))
    frame = pd.DataFrame(blobs(30, 3)).add_prefix("x").assign(id=range(30), label=[0, 1, 2] * 10)
    for values in (square, frame):
        assert_same_map(MDS().fit_transform(values), PCA(2).fit_transform(values))


@pytest.mark.parametrize("kind", [np.asarray, csr_array])
def test_new_rows_are_placed_as_by_pca(kind):
    old, new = np.split(blobs(60, 5), [40])
    model, peer = MDS().fit(kind(old)), PCA(2).fit(old)
    got, wanted = np.vstack([model.embedding_, model.transform(kind(new))]), peer.transform(np.vstack([old, new]))
    assert_same_map(got, wanted)


def test_precomputed_distances_in_a_cross_validated_pipeline():
    species = np.repeat([0, 1, 2], 50)

    def scores(metric, values):
        return cross_val_score(make_pipeline(MDS(metric=metric), KNeighborsClassifier()), values, species)

    assert scores("precomputed", cdist(iris(), iris(), "cityblock")) == pytest.approx(scores("manhattan", iris()))


def test_pandas_output():
    frame = pd.DataFrame(iris(), columns=list("abcd"), index=range(10, 160))
    out = MDS(3, method="stress", starts=1).set_output(transform="pandas").fit_transform(frame)
    assert list(out) == ["mds0", "mds1", "mds2"]
    assert out.index.equals(frame.index)
