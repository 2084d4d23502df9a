"""An expert's classical MDS of cosine distances, by one matrix product and ARPACK: `python cosine.py IN.npy OUT`."""

import sys

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

source, output = sys.argv[1:]
rows = np.load(source).astype(float)
rows /= np.linalg.norm(rows, axis=1, keepdims=True)
squares = rows @ rows.T.copy()  # without the copy this is a symmetric product, on which OpenBLAS has crashed
squares -= 1
squares **= 2


def product(vector: np.ndarray) -> np.ndarray:
    result = squares @ (vector - vector.mean())
    return -0.5 * (result - result.mean())


values, vectors = eigsh(LinearOperator(squares.shape, product, dtype=float), k=2, which="LA")
np.savetxt(output, (vectors * np.sqrt(values))[:, ::-1], delimiter=",", header="MDS1,MDS2", comments="")
