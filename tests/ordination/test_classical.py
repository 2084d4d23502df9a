"""Every route to the classical map, against a plain dense solver."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from support import assert_same_map, blobs, centred, dense_mds, iris, save, stress, write, xy

import mdscli
from mdscli.ordination import pca, tiles


def fitted(values, k=2, **options):
    result = mdscli.embed(values, k, **options)
    return xy(result.coordinates), result.report


def test_iris(cli):
    out, fit = cli.embed("$IRIS")
    assert list(out) == ["id", "MDS1", "MDS2", "label"]
    assert out.label.value_counts().tolist() == [50] * 3
    assert fit["eigenvalues"] == pytest.approx([629.50127, 36.09429])
    assert fit["stress"] == pytest.approx(stress(xy(out), pdist(iris())))
    assert (xy(out).max(axis=0) > -xy(out).min(axis=0)).all()


@pytest.mark.parametrize(
    "rows, columns, k, options",
    [
        pytest.param(3000, 5, 2, {}, id="tall PCA"),
        pytest.param(40, 900, 3, {}, id="wide PCA"),
        pytest.param(500, 400, 3, {}, id="Krylov on a Gram matrix"),
        pytest.param(100, 6, 4, {"metric": "cityblock"}, id="dense"),
        pytest.param(700, 6, 3, {"metric": "cityblock"}, id="a stored matrix"),
        pytest.param(800, 6, 3, {"metric": "cityblock", "memory": "4M"}, id="kept tiles"),
        pytest.param(700, 6, 3, {"metric": "cityblock", "threads": 1}, id="one thread"),
        pytest.param(900, 6, 3, {"metric": "cityblock", "memory": "1M"}, id="recomputed tiles"),
        pytest.param(900, 6, 3, {"metric": "cityblock", "memory": "3M", "threads": 3}, id="some tiles kept"),
        pytest.param(1100, 30, 25, {"metric": "chebyshev"}, id="many axes"),
        pytest.param(600, 4, 2, {"metric": "cosine"}, id="large negative eigenvalues"),
    ],
)
def test_routes_agree_with_the_dense_solver(rows, columns, k, options):
    values = blobs(rows, columns)
    points, report = fitted(values, k, **options)
    assert report["stress_sampled"] or report["stress"] == pytest.approx(
        stress(points, pdist(values, options.get("metric", "euclidean")))
    )
    if rows > 2500:
        left, sizes, _ = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
        assert_same_map(points, (left * sizes)[:, :k])
    else:
        assert_same_map(points, dense_mds(pdist(values, options.get("metric", "euclidean")), k), 1e-6)


def test_tables_too_large_for_a_gram_matrix(monkeypatch):
    monkeypatch.setattr(pca, "GRAM_UP_TO", 100)
    assert_same_map(fitted(values := blobs(500, 300))[0], dense_mds(pdist(values)))


@pytest.mark.parametrize("options", [{}, {"metric": "cityblock"}])
def test_a_flat_spectrum(options):
    values = np.random.default_rng(0).normal(size=(800, 500))
    assert_same_map(fitted(values, **options)[0], dense_mds(pdist(values, **options)), 1e-5)


def test_two_mirrored_outliers_are_found_in_a_large_table():
    values = np.column_stack([blobs(4200, 3), np.zeros(4200)])
    values[[5, 6]] = [[0, 0, 0, 900], [0, 0, 0, -900]]  # no other row can tell these two apart
    points, _ = fitted(values, metric="manhattan")
    assert abs(points[5, 0] - points[6, 0]) == pytest.approx(1800)


@pytest.mark.parametrize("rows", [60, 700])
def test_the_report_describes_the_spectrum(rows):
    distances = pdist(blobs(rows, 5), "cityblock")
    values = np.linalg.eigvalsh(centred(squareform(distances) ** 2))[::-1]
    points, report = fitted(squareform(distances))
    assert report["eigenvalues"] == pytest.approx(values[:2])
    assert report["trace"] == pytest.approx(values.sum())
    assert report["explained"] == pytest.approx(values[:2] / values.sum())
    assert report["explained_positive"] == pytest.approx(values[:2] / values[values > 0].sum())
    assert report["smallest_eigenvalue"] == pytest.approx(values[-1])
    assert (report["stress"], report["stress_sampled"]) == (pytest.approx(stress(points, distances)), False)


def test_asking_for_a_report_changes_no_digit(cli):
    command = f"embed {save('t.csv', blobs(600, 8))} --metric canberra"
    assert cli(command) == cli(command + " --report fit.json")


def test_repeated_eigenvalues():
    grid = np.array(list(product(range(8), repeat=3)), float)
    wanted = pdist(dense_mds(pdist(grid, "cityblock"), 3))
    assert pdist(fitted(grid, 3, metric="manhattan")[0]) == pytest.approx(wanted, abs=1e-6)
    assert "ties with axis 3" in mdscli.embed(grid, metric="manhattan").warnings[0]


@pytest.mark.parametrize("count", [5, 400])
def test_equidistant_points(count):
    assert fitted(1 - np.eye(count))[1]["eigenvalues"] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("scale, offset", [(1e-30, 0), (1e30, 0), (1, 1e8)])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_units_do_not_matter(scale, offset, metric):
    values = blobs(400, 4)
    assert_same_map(fitted(values * scale + offset, metric=metric)[0] / scale, dense_mds(pdist(values, metric)), 1e-6)


@pytest.mark.parametrize("method", ["classical", "stress", "nonmetric"])
@pytest.mark.parametrize("count", [2, 5, 400])
def test_axes_that_cannot_be_filled_are_zero(method, count):
    line = np.random.default_rng(0).normal(size=(count, 1)) * [1, 2, 3]
    for metric in ("euclidean", "manhattan"):
        result = mdscli.embed(line, 4, method=method, metric=metric)
        points = xy(result.coordinates)
        assert points.any(axis=0).tolist() == [True, False, False, False]
        assert "MDS2 to MDS4" in result.warnings[-1]
        points, report = fitted(np.full((count, 3), 0.1), method=method, metric=metric)
        assert points.tolist() == [[0, 0]] * count
        assert report["stress"] == 0


def test_one_row_is_too_few(cli):
    cli.refuses("embed " + write("t.csv", "a,b\n1.5,2\n"), "1 usable row")


@pytest.mark.parametrize("rows, options", [(512, {}), (700, {"memory": "1M"}), (700, {"memory": "3500K"})])
def test_the_compiled_product_gives_the_same_map(monkeypatch, rows, options):
    monkeypatch.setattr(tiles, "COMPILED_FROM", 0)
    values = blobs(rows, 6)
    assert_same_map(fitted(values, metric="cityblock", **options)[0], dense_mds(pdist(values, "cityblock")))


@pytest.mark.parametrize("rows, columns", [(900, 30), (40, 3000), (500, 2500), (2500, 500)])
def test_sparse_rows_give_the_same_map(rows, columns):
    values = sparse.random_array((rows, columns), density=0.05, rng=0, format="csr")
    wanted = mdscli.embed(values.toarray())
    result = mdscli.embed(values)
    assert_same_map(xy(result.coordinates), xy(wanted.coordinates), 1e-6)
    assert result.report["trace"] == pytest.approx(wanted.report["trace"])
    assert xy(result.project(values[:3])) == pytest.approx(xy(result.coordinates)[:3])


@pytest.mark.parametrize("rows, metric", [(150, "euclidean"), (150, "cityblock"), (600, "chebyshev"), (900, "cosine")])
@pytest.mark.parametrize("share", [0.2, 0.9, 0.999])
def test_a_share_gives_the_fewest_axes_that_hold_it(rows, metric, share):
    values = blobs(rows, 25)
    eigenvalues = np.linalg.eigvalsh(centred(squareform(pdist(values, metric)) ** 2))[::-1]
    k = np.argmax(eigenvalues.cumsum() >= share * eigenvalues.sum()) + 1
    points, report = fitted(values, share, metric=metric)
    assert (report["k"], points.shape[1]) == (k, k)
    assert report["eigenvalues"] == pytest.approx(eigenvalues[:k])


def test_a_share_of_nothing_is_one_empty_axis():
    assert fitted(np.full((5, 3), 0.5), 0.9)[0].tolist() == [[0]] * 5


def test_options_that_cannot_apply(cli):
    cli.refuses("embed $IRIS -k 0.9 --method stress", "share", "classical", status=2)
    cli.refuses("embed $IRIS --method isomap --starts 3", "--starts", status=2)
    for k in ("0", "1.5", "nan", "-0.5"):
        cli.refuses(f"embed $IRIS -k {k}", "-k takes", status=2)


@pytest.mark.parametrize("metric", ["euclidean", "braycurtis", "chebyshev", "cosine"])
@pytest.mark.parametrize("rows", [2, 7, 420])
def test_two_distinct_rows_fill_one_axis_however_often_they_repeat(rows, metric):
    for seed in range(3):
        values = np.random.default_rng(seed).gamma(2, 1, (2, 9))[np.arange(rows) % 3 % 2]
        assert fitted(values, 3, metric=metric)[0].any(axis=0).tolist() == [True, False, False]
