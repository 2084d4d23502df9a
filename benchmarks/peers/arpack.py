"""An expert's classical MDS of a stored matrix, centred inside the product: `python arpack.py INPUT.npy OUTPUT`."""

import sys

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

source, output = sys.argv[1:]
squares = np.load(source)
squares **= 2


def product(vector: np.ndarray) -> np.ndarray:
    result = squares @ (vector - vector.mean())
    return -0.5 * (result - result.mean())


values, vectors = eigsh(LinearOperator(squares.shape, product, dtype=float), k=2, which="LA")
np.savetxt(output, (vectors * np.sqrt(values))[:, ::-1], delimiter=",", header="MDS1,MDS2", comments="")
