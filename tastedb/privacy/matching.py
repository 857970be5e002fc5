"""Matchers that look for the owner of a profile among everyone's sets."""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.dtypes import Array, Doubles
from tastedb.arrays.kernels import kernel
from tastedb.arrays.matrix import Rows, fans_in
from tastedb.privacy.sets import Sets, rows_of, sizes

MOST_TRIED = 2000


class Matches(NamedTuple):
    """Per profile."""

    winners: Array
    """The number of sets that fit best: 0 if none has an item of the profile."""
    is_among: Array
    """Whether the owner's set is one of them."""
    winner: Array
    """One of them, or -1."""
    score: Array


def sample(owners: Array, seed: int) -> Array:
    return np.random.default_rng(seed).permutation(owners)[:MOST_TRIED]


def by_cosine(profiles: Sets, sets: Sets, owners: Array) -> Matches:
    """Each row of `profiles` belongs to that row of `sets` which `owners` gives.

    Items weigh by their rarity, and the best cosine wins.
    """
    rarity = np.log1p(np.count_nonzero(sizes(sets)) / np.maximum(fans_in(sets), 1))
    weights = np.ceil(100 * rarity) ** 2
    return best_sets(
        rows_of(profiles), owners, rows_of(sets.T), weights, sets @ weights, np.empty(0)
    )


@kernel
def best_sets(
    profiles: Rows, owners: Array, holders: Rows, weights: Doubles, totals: Doubles, prices: Doubles
) -> Matches:
    """`holders` and `weights` are per item, and `totals` per set.

    With w the weight of the items in common, a set scores w - price * total, where `prices` has
    one for each profile, and w * w / total where it is empty. Weights must be positive whole
    numbers: those add up exactly in any order, so that equal sets tie.
    """
    rows = len(owners)
    found = Matches(
        np.zeros(rows, np.int64),
        np.zeros(rows, np.bool_),
        np.full(rows, -1),
        np.full(rows, -np.inf),
    )
    overlap, met = np.zeros(len(totals)), np.empty(len(totals) + 1, np.uint32)
    for row in range(rows):
        count = 0
        for item in profiles.values[profiles.starts[row] : profiles.starts[row + 1]]:
            for user in holders.values[holders.starts[item] : holders.starts[item + 1]]:
                met[count] = user
                count += overlap[user] == 0
                overlap[user] += weights[item]
        for user in met[:count]:
            common, overlap[user] = overlap[user], 0
            score = common - prices[row] * totals[user] if len(prices) else common**2 / totals[user]
            if score > found.score[row]:
                found.score[row], found.winner[row] = score, user
                found.winners[row], found.is_among[row] = 0, False
            if score == found.score[row]:
                found.winners[row] += 1
                found.is_among[row] |= user == owners[row]
    return found
