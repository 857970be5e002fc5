"""K-means for points with missing coordinates, which are NaN and add nothing to a distance.

Points and centres are rows. Everything is summed on one thread, in order, so a fit repeats exactly.
"""

import numpy as np

from tastedb.arrays.dtypes import Doubles, Ints
from tastedb.arrays.kernels import kernel


@kernel
def nearest(points: Doubles, centres: Doubles) -> tuple[Ints, Doubles]:
    """Each point's nearest centre, the first on a tie, and its squared distance from it."""
    labels, errors = np.empty(len(points), np.int32), np.empty(len(points))
    for point in range(len(points)):
        label, least = 0, np.inf
        for centre in range(len(centres)):
            error = 0.0
            for axis in range(points.shape[1]):
                gap = points[point, axis] - centres[centre, axis]
                error += gap * gap if gap == gap else 0.0
            if error < least:
                label, least = centre, error
        labels[point], errors[point] = label, least
    return labels, errors


@kernel
def fit(points: Doubles, centres: Doubles, rounds: int, tolerance: float) -> float:
    """Overwrite `centres` by Lloyd's method until the SSE falls by under `tolerance`; return it."""
    sse = np.inf
    for done in range(rounds + 1):
        labels, errors = nearest(points, centres)
        before, sse = sse, errors.sum()
        if done == rounds or sse >= before * (1 - tolerance):
            break
        sums, counts = np.zeros(centres.shape), np.zeros(centres.shape)
        for point, label in enumerate(labels):
            for axis, value in enumerate(points[point]):
                if value == value:
                    sums[label, axis] += value
                    counts[label, axis] += 1
        for centre in range(len(centres)):
            for axis in range(centres.shape[1]):
                if counts[centre, axis]:
                    centres[centre, axis] = sums[centre, axis] / counts[centre, axis]
    return sse
