"""The scripts that people would write instead: `python usual.py NAME INPUT OUTPUT [METRIC]`.

Each imports only what it uses, since imports are part of its time.
"""

import sys
from typing import Any


def _table(path: str) -> tuple[Any, Any]:
    import pandas as pd

    frame = pd.read_csv(path, header=None if path.endswith(".data") else 0)
    return frame.iloc[:, :-1].to_numpy(float), frame.iloc[:, -1]


def _write(path: str, points: Any, labels: Any) -> None:
    import pandas as pd

    pd.DataFrame({"MDS1": points[:, 0], "MDS2": points[:, 1], "label": labels}).to_csv(path, index_label="id")


def _scatter(path: str, points: Any, labels: Any) -> None:
    import matplotlib.pyplot as plt

    for label in labels.unique():
        plt.scatter(*points[labels == label].T, label=label, s=20 if len(points) < 1000 else 1)
    plt.legend(loc="upper right")
    plt.savefig(path, dpi=150)


def classical_mds(source: str, output: str) -> None:
    from sklearn.manifold import ClassicalMDS

    values, labels = _table(source)
    (_scatter if output.endswith(".png") else _write)(output, ClassicalMDS(2).fit_transform(values), labels)


def pca(source: str, output: str) -> None:
    from sklearn.decomposition import PCA

    values, labels = _table(source)
    _write(output, PCA(2).fit_transform(values), labels)


def isomap(source: str, output: str) -> None:
    from sklearn.manifold import Isomap

    values, labels = _table(source)
    _write(output, Isomap(n_neighbors=10).fit_transform(values), labels)


def _pcoa(source: str, output: str, metric: str, method: str) -> None:
    from scipy.spatial.distance import pdist
    from skbio import DistanceMatrix
    from skbio.stats.ordination import pcoa

    if metric == "given":
        matrix = DistanceMatrix.read(source)
        labels = matrix.ids
    else:
        values, labels = _table(source)
        matrix = DistanceMatrix(pdist(values, metric), validate=False)
    _write(output, pcoa(matrix, method, 2, inplace=True, seed=0).samples.to_numpy(), labels)


def eigh(source: str, output: str, metric: str) -> None:
    _pcoa(source, output, metric, "eigh")


def fsvd(source: str, output: str, metric: str) -> None:
    _pcoa(source, output, metric, "fsvd")


def square(source: str, output: str) -> None:
    from scipy.spatial.distance import pdist
    from skbio import DistanceMatrix

    DistanceMatrix(pdist(_table(source)[0]), validate=False).write(output)


def sgd(source: str, output: str) -> None:
    import s_gd2
    from scipy.spatial.distance import pdist

    values, labels = _table(source)
    distances = pdist(values)
    _write(output, s_gd2.mds_direct(len(values), distances, distances * 0 + 1, random_seed=0), labels)


def scatter(source: str, output: str) -> None:
    """One call with a colour for each point, so that no group is drawn last."""
    import matplotlib.pyplot as plt
    import pandas as pd

    frame = pd.read_csv(source)
    plt.scatter(frame.MDS1, frame.MDS2, c=frame.label.factorize()[0], cmap="tab10", s=1)
    plt.savefig(output, dpi=150)


def scatter_by_group(source: str, output: str) -> None:
    """Much faster, but each group covers those before it."""
    import pandas as pd

    frame = pd.read_csv(source)
    _scatter(output, frame[["MDS1", "MDS2"]].to_numpy(), frame.label)


def cdist(source: str, output: str) -> None:
    """Only the distances to 1,000 landmarks, on one thread. Prints their time, which is what counts."""
    import time

    from scipy.spatial.distance import cdist

    values = _table(source)[0].copy(order="C")
    start = time.perf_counter()
    for first in range(0, len(values), 1000):
        cdist(values[first : first + 1000], values[:1000], "cityblock")
    print(time.perf_counter() - start)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
