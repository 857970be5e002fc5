"""95% intervals for shares, and the range of a share in a larger population."""

from collections.abc import Sequence

import numpy as np

from tastedb.arrays.dtypes import Array

Z = 1.96
TINY = 1e-9
STEEPEST = np.log(3)
"""The most that the odds are taken to fall in a doubling. More is the noise of small counts."""
FRACTIONS = (1, 2, 4)
"""A share is extrapolated from all the users, one in two and one in four."""
FEWEST_EXTRAPOLATED = 20


def wilson(share: float, trials: float) -> tuple[float, float]:
    """It is on the wide side for a mean of outcomes that lie between 0 and 1."""
    centre = (share * trials + Z * Z / 2) / (trials + Z * Z)
    margin = Z * (max(trials * share * (1 - share), 0) + Z * Z / 4) ** 0.5 / (trials + Z * Z)
    return min(max(centre - margin, 0), share), max(min(centre + margin, 1), share)


def extrapolated(
    shares: Sequence[float], whole: Sequence[float], users: int, population: int
) -> tuple[float, float]:
    """The range of an exposed share among `population`, from its values at `FRACTIONS` of `users`.

    `whole` are the shares that all their items expose. Having no twin and being told apart by few
    items fall at very different rates, so each is carried on by itself.
    """
    doublings = np.log2(population / users)
    ends = _range(np.array(whole), users / 2, doublings)  # twins come in pairs
    if list(shares) != list(whole):
        ends *= _range(np.array(shares) / np.maximum(whole, TINY), users, doublings)
    return round(float(ends[0]), 6), round(float(ends[1]), 6)


def _range(shares: Array, users: float, doublings: float) -> Array:
    """The low end is a straight line in the logit. The high end is a power law, or levels off.

    The users are only a sample, so each end starts from that side of the share's interval, as if
    the users who make the difference had one rival more or less.
    """
    low, high = (
        np.clip(shares + (end - shares[0]) / np.array(FRACTIONS), TINY, 1 - TINY)
        for end in wilson(shares[0], users)
    )
    logits, logs = np.log(low / (1 - low)), np.log(high)
    lowest = logits[0] - doublings * np.clip(np.diff(logits).max(), 0, STEEPEST)
    last, before = np.maximum(np.diff(logs), TINY)
    ratio = min(last / before, 1 - 1e-6)
    fall = min((last + before) / 2 * doublings, last * ratio * (1 - ratio**doublings) / (1 - ratio))
    return np.array([np.exp(lowest) / (1 + np.exp(lowest)), np.exp(logs[0] - fall)])
