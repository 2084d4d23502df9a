"""Running the command line, making inputs, and textbook answers that share no code with mdscli."""

import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist, squareform

from mdscli.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
IRIS = ROOT / "data" / "iris.data"
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "IRIS": str(IRIS)}


class Cli:
    """Commands in this process, which is quick. $IRIS is the sample file."""

    def __init__(self, capfd):
        self.capfd = capfd

    def status(self, command):
        status = main(shlex.split(command.replace("$IRIS", shlex.quote(str(IRIS)))))
        self.out, self.err = self.capfd.readouterr()
        return status

    def __call__(self, command):
        assert self.status(command) == 0, self.err
        return self.out

    def table(self, command):
        return read(self(command))

    def embed(self, arguments):
        frame = self.table(f"embed {arguments} --report fit.json")
        return frame, json.loads(Path("fit.json").read_bytes())

    def square(self, arguments):
        return self.table(f"distance {arguments} --to square").iloc[:, 1:].replace("", "nan").to_numpy(float)

    def refuses(self, command, *words, status=1):
        assert self.status(command) == status, self.err
        assert self.out == "" and self.err.count("\n") == 1
        assert all(word in self.err for word in words), self.err


def shell(command, status=0):
    """A real pipeline, for what only processes show."""
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        env=ENVIRONMENT,
    )
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    return done


def write(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def read(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def xy(frame):
    return frame.filter(regex=r"^MDS\d+$").replace("", "nan").to_numpy(float)


def save(name, values, **columns):
    pd.DataFrame(values).add_prefix("x").assign(**columns).to_csv(name, index=False)
    return name


def save_matrix(name, square):
    ids = [f"s{row}" for row in range(len(square))]
    pd.DataFrame(square, ids, ids).to_csv(name)
    return name


def iris():
    return np.loadtxt(IRIS, delimiter=",", usecols=range(4))


def blobs(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    return (3 * rng.normal(size=(5, columns))[rng.integers(5, size=rows)] + rng.normal(size=(rows, columns))).round(4)


def centred(squares):
    centring = np.eye(len(squares)) - 1 / len(squares)
    return -0.5 * centring @ squares @ centring


def dense_mds(distances, k=2):
    values, vectors = np.linalg.eigh(centred(squareform(distances) ** 2))
    return vectors[:, ::-1][:, :k] * np.sqrt(values[::-1][:k])


def assert_same_map(got, wanted, tolerance=1e-7):
    """Up to each axis's sign."""
    assert got.shape == wanted.shape
    assert np.abs(got * np.sign((got * wanted).sum(axis=0)) - wanted).max() < tolerance * np.abs(wanted).max()


def stress(points, distances, ties=None):
    present = ~np.isnan(distances)
    fitted, aims = pdist(points)[present], distances[present]
    if ties == "primary":
        fitted = fitted[np.lexsort((fitted, aims))]
        aims = isotonic_regression(fitted).x
    elif ties == "secondary":
        _, level, counts = np.unique(aims, return_inverse=True, return_counts=True)
        aims = isotonic_regression(np.bincount(level, fitted) / counts, weights=counts).x[level]
    return np.linalg.norm(fitted - aims * (fitted @ aims) / (aims @ aims)) / np.linalg.norm(fitted)
