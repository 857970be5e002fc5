"""Seeded random draws for kernels: the SplitMix64 generator, read at any position."""

import numpy as np

from tastedb.arrays.kernels import kernel


@kernel
def draw(seed: np.uint64, position: int) -> np.uint64:
    """The 64 bits at `position` in the stream of `seed`."""
    bits = np.uint64(seed) + np.uint64(position + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def draw_below(seed: np.uint64, position: int, bound: int) -> np.int64:
    """A whole number from 0 to `bound` - 1."""
    return np.int64(draw(seed, position) % np.uint64(bound))
