"""The fastest script for a labelled table's Euclidean map: pandas, NumPy and Arrow's writer, with no checks."""

import sys

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv


def main(source: str, output: str) -> None:
    frame = pd.read_csv(source)
    values = frame.iloc[:, :-1].to_numpy(float)
    centred = values - values.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1]
    points = centred @ axes[:, :2]
    columns = {"id": np.arange(1, len(frame) + 1), "MDS1": points[:, 0], "MDS2": points[:, 1], "label": frame.label}
    csv.write_csv(pa.table(columns), output)


if __name__ == "__main__":
    main(*sys.argv[1:])
