"""A batch self-organizing map as an expert would write it on OpenBLAS."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

BLOCK = 512  # rows, whose scores stay in the cache


def batch_map(x: NDArray[np.float32], width: int, height: int, epochs: int) -> NDArray[np.float32]:
    """Returns the codebook, which starts as the first rows."""
    units, rows = width * height, len(x)
    places = np.array([divmod(unit, height) for unit in range(units)], np.float32)
    apart = np.square(places[:, None] - places).sum(2)
    codebook, winners = x[np.arange(units) % rows], np.empty(rows, np.intp)
    ones, starts = np.ones(rows, np.float32), np.arange(rows + 1)
    for radius in np.geomspace(max(width / 5, 0.6), 0.6, epochs).tolist():
        handicap = np.square(codebook).sum(1) / 2
        for lo in range(0, rows, BLOCK):
            scores = x[lo : lo + BLOCK] @ codebook.T
            scores -= handicap
            scores.argmax(1, out=winners[lo : lo + BLOCK])
        sums = csc_array((ones, winners, starts), shape=(units, rows)) @ x
        hits = np.bincount(winners, minlength=units).astype(np.float32)
        pull = np.exp((apart / (-2 * radius * radius)).clip(min=-40))  # no subnormal numbers, which are slow
        codebook = pull @ sums / (pull @ hits)[:, None]
    return codebook
