"""K-means for points with missing coordinates, which are NaN and add nothing to a distance.

Everything is summed on one thread in the order of the points, so a fit repeats to the last bit.
"""

import numpy as np
from numpy.typing import NDArray

from tastedb.arrays.kernels import kernel
from tastedb.profiles.days import NONE, Ints, filled

Floats = NDArray[np.float64]


@kernel
def nearest(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each point's nearest centre, the first on a tie, and its squared distance from it."""
    labels, errors = filled(len(points), NONE), np.empty(len(points))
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
def settle(points: Floats, centres: Floats, rounds: int, tolerance: float) -> float:
    """Move the centres by Lloyd's method until a round gains under `tolerance`. Give the SSE."""
    sse = np.inf
    for done in range(rounds + 1):
        labels, errors = nearest(points, centres)
        before, sse = sse, 0.0
        for error in errors:
            sse += error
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
