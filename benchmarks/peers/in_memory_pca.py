"""Prints the best time of a call on an array in memory: `python in_memory_pca.py ours|sklearn IN.npy OUT.npy`."""

import sys
import timeit

import numpy as np

who, source, output = sys.argv[1:]
values = np.load(source)
if who == "ours":
    from mdscli import embed

    def call() -> np.ndarray:
        return embed(values).coordinates[["MDS1", "MDS2"]].to_numpy()
else:
    from sklearn.decomposition import PCA

    def call() -> np.ndarray:
        return np.asarray(PCA(2).fit_transform(values))


np.save(output, call())
print(min(timeit.repeat(call, number=1, repeat=5)))
