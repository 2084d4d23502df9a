"""BIOM tables, artifacts and the ordination format."""

import gzip
import json
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from support import write, xy

from mdscli.errors import DataError
from mdscli.io.readers.qza import newick_text

COUNTS = np.array([[5, 0, 1, 0], [0, 2, 1, 7], [3, 3, 0, 1]])  # taxa × samples
TAXA, SAMPLES = ["t1", "t2", "t3"], ["01", "02", "é", "04"]
LINEAGES = [["k__A", "p__X"], ["k__A", "p__Y"], ["k__A", "p__X"]]
DEPTHS = ["10", "25", "40", "5"]
BRAY = squareform(pdist(COUNTS.T, "braycurtis"))


def json_biom(name, matrix_type="sparse"):
    entries = [[int(taxon), int(sample), int(COUNTS[taxon, sample])] for taxon, sample in np.argwhere(COUNTS)]
    table = {
        "rows": [{"id": each, "metadata": {"taxonomy": ranks}} for each, ranks in zip(TAXA, LINEAGES, strict=True)],
        "columns": [{"id": each, "metadata": {"depth": depth}} for each, depth in zip(SAMPLES, DEPTHS, strict=True)],
        "matrix_type": matrix_type,
        "data": entries if matrix_type == "sparse" else COUNTS.tolist(),
    }
    return write(name, json.dumps(table))


def hdf5_biom(name):
    by_sample = sparse.csr_array(COUNTS.T.astype(float))
    texts = {
        "sample/ids": SAMPLES,
        "observation/ids": TAXA,
        "sample/metadata/depth": DEPTHS,
        "observation/metadata/taxonomy": LINEAGES,
    }
    with h5py.File(name, "w") as file:
        for place, cells in texts.items():
            file.create_dataset(place, data=cells, dtype=h5py.string_dtype())
        for part in ("data", "indices", "indptr"):
            file[f"sample/matrix/{part}"] = getattr(by_sample, part)
    return name


def artifact(member, content):
    with zipfile.ZipFile("a.qza", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1234/provenance/artifacts/5678/data/tree.nwk", "an earlier result")
        archive.writestr(f"1234/data/{member}", content)
    return "a.qza"


TABLES = {
    "sparse JSON": lambda: json_biom("t.biom"),
    "dense JSON": lambda: json_biom("t.biom", "dense"),
    "HDF5": lambda: hdf5_biom("t.biom"),
    "artifact": lambda: artifact("feature-table.biom", Path(hdf5_biom("t.biom")).read_bytes()),
}


@pytest.mark.parametrize("kind", TABLES)
def test_the_samples_are_the_columns(cli, kind):
    name = TABLES[kind]()
    assert cli.square(f"{name} --metric bray") == pytest.approx(BRAY)
    assert cli.square(f"{name} --metric bray --transpose") == pytest.approx(BRAY)
    assert cli.square(f"{name} --no-transpose") == pytest.approx(squareform(pdist(COUNTS)))


@pytest.mark.parametrize("kind", TABLES)
def test_metadata_is_carried_and_not_measured(cli, kind):
    out, fit = cli.embed(TABLES[kind]())
    assert list(out.id) == SAMPLES
    assert list(out.depth) == DEPTHS
    assert fit["features"] == TAXA


@pytest.mark.parametrize("kind", TABLES)
def test_taxa_can_be_summed_by_rank(cli, kind):
    phyla = np.array([COUNTS[0] + COUNTS[2], COUNTS[1]])
    assert cli.square(f"{TABLES[kind]()} --rank phylum") == pytest.approx(squareform(pdist(phyla.T)))


def test_an_artifact_of_distances(cli):
    text = cli(f"distance {json_biom('t.biom')} --metric bray --to square").replace(",", "\t")
    assert cli.square(artifact("distance-matrix.tsv", text)) == pytest.approx(BRAY)


def test_an_ordination_reads_back(cli):
    fit = f"embed {json_biom('t.biom')} --metric bray"
    points, text = xy(cli.table(fit)), cli(f"{fit} --to ordination")
    for name in (write("any name", text).join("''"), artifact("ordination.txt", text)):
        assert cli.square(name) == pytest.approx(squareform(pdist(points)))
        assert xy(cli.table(f"{fit} --align {name}")) == pytest.approx(points)


def test_faults_in_an_ordination_are_named(cli):
    start = "Eigvals\t2\n2\t1\n\nProportion explained\t0\n\nSpecies\t0\t0\n\n"
    cli.refuses("plot -o f.svg " + write("o.txt", start), "Site")
    cli.refuses("plot -o f.svg " + write("o.txt", start + "Site\t3\t2\na\t1\t2\n"), "1 of its 3 sites")
    cli.refuses("plot -o f.svg " + write("o.txt", start + "Site\t2\t2\na\t1\t2\nb\t1\n"), "line 10")


def test_a_tree_is_found_in_any_wrapping():
    tree = "(t1:1,t2:2);\n"
    Path("t.nwk.gz").write_bytes(gzip.compress(tree.encode()))
    assert [newick_text(name) for name in (write("t.nwk", tree), "t.nwk.gz", artifact("tree.nwk", tree))] == [tree] * 3


def test_an_artifact_of_the_wrong_kind_says_what_it_holds(cli):
    cli.refuses("embed " + artifact("tree.nwk", "(a,b);"), "--tree")
    cli.refuses("embed " + artifact("taxonomy.tsv", "a\tb\n"), "taxonomy.tsv", "feature table")
    with pytest.raises(DataError, match="an ordination"):
        newick_text(artifact("ordination.txt", ""))
