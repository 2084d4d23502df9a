"""Seeded input files, made once under build/bench."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "build" / "bench"
IRIS = ROOT / "data" / "iris.data"

Array = NDArray[np.float64]


def cached(name: str, write: Callable[[Path], None]) -> Path:
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        write(FOLDER / "draft")
        (FOLDER / "draft").rename(path)
    return path


def clusters(rows: int, columns: int) -> tuple[Array, list[str]]:
    rng = np.random.default_rng(rows + columns)
    group = rng.integers(6, size=rows)
    values = 3 * rng.normal(size=(6, columns))[group] + rng.normal(size=(rows, columns))
    return values.round(4), [f"group{code}" for code in group]


def _write_table(path: Path, values: Array, labels: list[str]) -> None:
    pd.DataFrame(values).add_prefix("x").assign(label=labels).to_csv(path, index=False)


def table(rows: int, columns: int) -> Path:
    return cached(f"table{rows}x{columns}.csv", lambda path: _write_table(path, *clusters(rows, columns)))


def counts(rows: int, columns: int) -> Path:
    def write(path: Path) -> None:
        values, labels = clusters(rows, columns)
        _write_table(path, np.random.default_rng(0).poisson(np.exp(values / 2)), labels)

    return cached(f"counts{rows}x{columns}.csv", write)


def swiss_roll(rows: int) -> Path:
    def write(path: Path) -> None:
        rng = np.random.default_rng(rows)
        angle, height = rng.uniform(1.5 * np.pi, 4.5 * np.pi, rows), rng.uniform(0, 21, rows)
        _write_table(path, np.column_stack([angle * np.cos(angle), height, angle * np.sin(angle)]), ["roll"] * rows)

    return cached(f"roll{rows}.csv", write)


def matrix(rows: int) -> Path:
    def write(path: Path) -> None:
        ids = [f"s{row}" for row in range(rows)]
        square = squareform(pdist(np.abs(clusters(rows, 20)[0]), "braycurtis"))
        pd.DataFrame(square, ids, ids).to_csv(path, sep="\t")

    return cached(f"matrix{rows}.tsv", write)


def coordinates(rows: int) -> Path:
    def write(path: Path) -> None:
        values, labels = clusters(rows, 2)
        frame = pd.DataFrame(values * np.pi, range(1, rows + 1), ["MDS1", "MDS2"]).assign(label=labels)
        frame.to_csv(path, index_label="id")

    return cached(f"coordinates{rows}.csv", write)


def features(path: Path) -> Array:
    return pd.read_csv(path, header=None if path == IRIS else 0).iloc[:, :-1].to_numpy(float)
