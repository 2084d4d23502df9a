"""A damaged or foreign file of any format gets one line, and an archive cannot expand without limit."""

import gzip
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse
from support import ROOT, blobs, write

from mdscli.io import archives
from mdscli.io.readers import READERS

FRAME = pd.DataFrame(blobs(30, 3), columns=list("abc"))


def artifact(name):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(ROOT / "data" / "gut.biom", "1234/data/feature-table.biom")


WRITERS = {
    "t.xlsx": lambda name: FRAME.to_excel(name, index=False),
    "t.parquet": FRAME.to_parquet,
    "t.feather": FRAME.to_feather,
    "t.npy": lambda name: np.save(name, FRAME),
    "t.npz": lambda name: sparse.save_npz(name, sparse.csr_array(FRAME.to_numpy())),
    "t.mtx": lambda name: scipy.io.mmwrite(name, sparse.coo_array(FRAME.to_numpy())),
    "t.biom": lambda name: shutil.copy(ROOT / "data" / "gut.biom", name),
    "t.qza": artifact,
}


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n3,5\n", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), b"{}"])
def test_a_foreign_file(cli, suffix, content):
    Path(f"t{suffix}").write_bytes(content)
    cli.refuses(f"embed t{suffix}", f"t{suffix}")


@pytest.mark.parametrize("suffix", READERS)
def test_a_file_that_is_not_there(cli, suffix):
    cli.refuses(f"embed t{suffix}", f"cannot read t{suffix}")


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_is_cut_off(cli, name):
    WRITERS[name](name)
    content = Path(name).read_bytes()
    Path(name).write_bytes(content[: len(content) // 2])
    cli.refuses(f"embed {name}", name)
    Path(name + ".gz").write_bytes(gzip.compress(content)[:-30])
    cli.refuses(f"embed {name}.gz", name)


@pytest.mark.parametrize("name", ["t.xlsx", "t.npz", "t.qza", "t.parquet.gz"])
def test_an_archive_that_expands_too_far(cli, monkeypatch, name):
    monkeypatch.setattr(archives, "SAFE_SIZE", 1 << 20)
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1234/data/distance-matrix.tsv", bytes(2 << 20))
    if name.endswith(".gz"):
        Path(name).write_bytes(gzip.compress(bytes(2 << 20)))
    cli.refuses(f"embed {name}", "expands", "100 times")


def test_an_unreadable_kind_lists_the_readable_ones(cli):
    cli.refuses("embed " + write("t.json", "[[1, 2], [3, 4]]"), ".csv", *READERS)
    Path("t.dat").write_bytes(bytes(range(256)))
    cli.refuses("embed t.dat", *READERS)
