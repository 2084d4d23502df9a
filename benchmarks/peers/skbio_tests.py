"""scikit-bio's permutation tests: `python skbio_tests.py NAME OTHER INPUT OUTPUT`, on matrices in .npy files."""

import sys
from pathlib import Path

import numpy as np
from skbio import DistanceMatrix, binaries
from skbio.stats.distance import mantel, permanova

name, other, source, output = sys.argv[1:]
distances = DistanceMatrix(np.load(source))
if name == "permanova":
    result = permanova(distances, Path(other).read_text().split(), permutations=999, seed=0)
    statistic, p = result["test statistic"], result["p-value"]
else:
    statistic, p, _ = mantel(DistanceMatrix(np.load(other)), distances, alternative="greater", seed=0)
Path(output).write_text(f"statistic,p,binaries\n{statistic},{p},{binaries.available()}\n")
