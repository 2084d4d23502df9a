"""NumPy's and scipy's files, and Matrix Market."""

import gzip
import io
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from support import blobs, write

from mdscli.io.datasets import read_dataset
from mdscli.model.log import Log
from mdscli.options import Options
from mdscli.workers import Workers

COUNTS = np.random.default_rng(0).poisson(0.7, (15, 9)) + np.eye(15, 9, dtype=int) + (np.arange(9) == 0)
DISTANCES = pdist(blobs(8, 3), "cityblock")


def saved(name, matrix):
    (scipy.io.mmwrite if name.endswith(".mtx") else sparse.save_npz)(name, matrix)
    return name


@pytest.mark.parametrize("name", ["t.mtx", "t.npz"])
@pytest.mark.parametrize("layout", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_sparse_tables(cli, name, layout):
    saved(name, layout(COUNTS))
    assert cli.square(f"{name} --metric bray") == pytest.approx(squareform(pdist(COUNTS, "braycurtis")))
    assert cli.square(f"{name} --transpose") == pytest.approx(squareform(pdist(COUNTS.T)))
    assert sparse.issparse(read_dataset(name, Options(), Workers(), Log()).values)


def test_dense_and_compressed_siblings(cli):
    scipy.io.mmwrite("t.mtx", COUNTS)
    np.savez_compressed("t.npz", counts=COUNTS)
    np.save("t.npy", np.asfortranarray(COUNTS).astype(">i2"))
    for name in ("t.mtx", "t.npz", "t.npy"):
        Path(name + ".gz").write_bytes(gzip.compress(Path(name).read_bytes()))
        assert cli.square(name) == pytest.approx(squareform(pdist(COUNTS)))
        assert cli.square(name + ".gz") == pytest.approx(squareform(pdist(COUNTS)))


def test_an_archive_of_several_arrays_lists_them(cli):
    np.savez("t.npz", train=COUNTS, test=COUNTS)
    cli.refuses("embed t.npz", "train, test")


def test_distances_that_are_not_stored_are_missing(cli):
    near = np.where(np.median(DISTANCES) * 1.3 > squareform(DISTANCES), squareform(DISTANCES), 0)
    wanted = np.where((near > 0) | np.eye(8, dtype=bool), near, np.nan)
    assert cli.square(saved("m.npz", sparse.csr_array(near))) == pytest.approx(wanted, nan_ok=True)
    assert cli.square("m.npz --from table") == pytest.approx(squareform(pdist(near)))


def test_a_square_sparse_table_is_a_table(cli):
    assert cli.square(saved("t.npz", sparse.csr_array(COUNTS[:9]))) == pytest.approx(squareform(pdist(COUNTS[:9])))


@pytest.mark.parametrize("options", ["", "--memory 1M"])
@pytest.mark.parametrize("count", [2, 3, 300])
def test_a_condensed_matrix(cli, count, options):
    np.save("d.npy", distances := pdist(blobs(count, 3)).astype(np.float32))
    assert np.array_equal(cli.square(f"d.npy {options}"), squareform(distances))


def test_a_vector_of_another_length_is_no_matrix(cli):
    np.save("d.npy", np.arange(7.0))
    cli.refuses("embed d.npy", "(7,)", "condensed")


@pytest.mark.parametrize("shape", [(2**70, 3), (2**40, 2**40), (2**31, 3), (-1, 3), (2**70, 0)])
@pytest.mark.parametrize("name", ["t.npy", "t.npy.gz"])
def test_a_wild_npy_header(cli, name, shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    content = file.getvalue() + bytes(44)
    Path(name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    cli.refuses(f"embed {name}", name)


@pytest.mark.parametrize("sizes", ["900000000000 3 1", "3 900000000 1", "3 3 90000000000000"])
def test_a_wild_matrix_market_header(cli, sizes):
    cli.refuses("embed " + write("t.mtx", f"%%MatrixMarket matrix coordinate real general\n{sizes}\n1 1 2\n"), "t.mtx")


def test_indices_outside_the_shape(cli):
    np.savez("t.npz", format="csr", shape=(3, 2), data=[1.0, 2, 3], indices=[0, 10**9, 1], indptr=[0, 1, 2, 3])
    cli.refuses("embed t.npz", "damaged")


def test_objects_are_never_unpickled(cli):
    np.save("t.npy", np.array([[{}, {}]]))
    np.savez("t.npz", np.array([[{}, {}]]))
    cli.refuses("embed t.npy", "real numbers")
    cli.refuses("embed t.npz", "real numbers")
