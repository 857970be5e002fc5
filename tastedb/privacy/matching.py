"""A matcher that looks for the owner of a profile among everyone's sets."""

from dataclasses import dataclass

import numpy as np

from tastedb.arrays.dtypes import Array
from tastedb.arrays.kernels import kernel
from tastedb.arrays.matrix import Rows
from tastedb.privacy.sets import Sets, fans, rows_of, sizes

MOST_TRIED = 2000


@dataclass(frozen=True)
class Matches:
    tried: int
    right: int
    wrong: int
    """Neither right nor wrong is a profile that fits no set, or several equally well."""
    guessed: float
    """How many are right, on average, if a tie is settled by lot."""


def sample(owners: Array, seed: int) -> Array:
    return np.random.default_rng(seed).permutation(owners)[:MOST_TRIED]


def match(profiles: Sets, sets: Sets, owners: Array, is_part: bool = False) -> Matches:
    """Give the profile of each of `owners` the set most like it. Rows are users in both.

    Items weigh by their rarity, and the best cosine wins. Where each set `is_part` of its owner's
    profile, as in a release, only those compete that the profile wholly contains.
    """
    # Whole weights add up exactly in any order, so that equal sets tie.
    rarity = np.log1p(np.count_nonzero(sizes(sets)) / np.maximum(fans(sets), 1))
    weights = np.ceil(100 * rarity) ** 2
    tried, holders, totals = rows_of(profiles[owners]), rows_of(sets.T), sets @ weights
    winners, is_among = _find_best(tried, owners, holders, weights, totals, is_part)
    return Matches(
        tried=len(owners),
        right=int((is_among & (winners == 1)).sum()),
        wrong=int((~is_among & (winners == 1)).sum()),
        guessed=float((1 / winners[is_among]).sum()),
    )


@kernel
def _find_best(
    profiles: Rows, owners: Array, holders: Rows, weights: Array, totals: Array, is_part: bool
) -> tuple[Array, Array]:
    """For each profile, the number of best sets, and whether its owner's is among them.

    `holders` and `weights` are per item, and `totals` sums the weights of each set.
    """
    winners, is_among = np.zeros(len(owners), np.int64), np.zeros(len(owners), np.bool_)
    overlap, met = np.zeros(len(totals)), np.empty(len(totals) + 1, np.int32)
    for row in range(len(owners)):
        count, best = 0, 0.0
        for item in profiles.values[profiles.starts[row] : profiles.starts[row + 1]]:
            for user in holders.values[holders.starts[item] : holders.starts[item + 1]]:
                met[count] = user
                count += overlap[user] == 0
                overlap[user] += weights[item]
        for user in met[:count]:
            common, overlap[user] = overlap[user], 0
            score = common * common / totals[user]
            if score < best or (is_part and common < totals[user]):
                continue
            if score > best:
                best, winners[row], is_among[row] = score, 0, False
            winners[row] += 1
            is_among[row] |= user == owners[row]
    return winners, is_among
