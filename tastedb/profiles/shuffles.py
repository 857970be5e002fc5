"""The drift between two months, and a permutation test that shuffles their days between them.

Whole days are shuffled, since the listens of one day are far from independent. All arrangements of
the days are worked on side by side: the last axis of an array has the true one, then the shuffles.
"""

import numpy as np

from tastedb.arrays.draws import draw
from tastedb.arrays.dtypes import Doubles, Ints, Offsets, Words
from tastedb.arrays.kernels import kernel
from tastedb.profiles.days import NONE, filled, numbered

ARRANGEMENTS = 200


@kernel(error_model="numpy")
def compare_months(
    values: Ints,
    weights: Offsets,
    day_starts: Offsets,
    pairs: Offsets,
    seeds: Words,
    start: int,
    stop: int,
) -> Doubles:
    """The drift, its mean over the shuffles and its p-value, of shape (3, features, stop - start).

    `values` is (features, listens), with NONE for unknown. Day d has the listens from day_starts[d]
    up to day_starts[d + 1]. A row of `pairs` has the first day of one month, the first of the next,
    and the day after that month's last. Results are NaN where either month lacks the feature,
    and shuffles in which one does are left out.
    """
    found = np.full((3, len(values), stop - start), np.nan)
    for pair in range(start, stop):
        first, middle, end = pairs[pair]
        is_early = _arrangements(end - first, middle - first, seeds[pair])
        starts = day_starts[first : end + 1]
        own = slice(starts[0], starts[-1])
        for feature in range(len(values)):
            drifts = _drifts(values[feature, own], weights[own], starts - starts[0], is_early)
            shuffles, reached, total = 0, 0, 0.0
            for drift in drifts[1:]:
                if drift == drift:
                    shuffles += 1
                    reached += drift >= drifts[0]
                    total += drift
            if drifts[0] == drifts[0]:
                found[0, feature, pair - start] = drifts[0]
                found[1, feature, pair - start] = total / shuffles
                found[2, feature, pair - start] = (reached + 1) / (shuffles + 1)
    return found


@kernel
def _arrangements(days: int, early_days: int, seed: np.uint64) -> Doubles:
    """A (days, ARRANGEMENTS) matrix with 1 where the day is in the earlier month, else 0."""
    is_early, wanted = np.empty((days, ARRANGEMENTS)), np.full(ARRANGEMENTS, float(early_days))
    for day in range(days):
        for at in range(ARRANGEMENTS):
            uniform = np.int32(draw(seed, day * ARRANGEMENTS + at) >> np.uint64(33)) / 2**31
            is_early[day, at] = uniform * (days - day) < wanted[at]
            wanted[at] -= is_early[day, at]
        is_early[day, 0] = day < early_days
    return is_early


@kernel(error_model="numpy")
def _drifts(values: Ints, weights: Offsets, day_starts: Offsets, is_early: Doubles) -> Doubles:
    """The total variation distance between the months' supports, in each arrangement.

    It is 1 less the supports' overlap. That is summed in whole numbers, which floats hold exactly.
    """
    codes, keys = numbered(values)
    # A value has an entry for each day with it, at its first listen of that day. They form a list.
    last, previous = filled(len(keys), NONE), filled(len(codes), NONE)
    day_of, listens = filled(len(codes), 0), np.zeros(len(codes))
    early_total, total = np.zeros(ARRANGEMENTS), 0.0
    for day in range(len(is_early)):
        day_total = 0.0
        for place in range(day_starts[day], day_starts[day + 1]):
            if values[place] != NONE:
                code = codes[place]
                if last[code] < day_starts[day]:
                    previous[place], last[code], day_of[place] = last[code], place, day
                listens[last[code]] += weights[place]
                day_total += weights[place]
        total += day_total
        for at in range(ARRANGEMENTS):
            early_total[at] += day_total * is_early[day, at]

    early, overlap = np.zeros(ARRANGEMENTS), np.zeros(ARRANGEMENTS)
    for entry in last:
        if entry == NONE or previous[entry] == NONE:
            continue  # A value that is heard on one day is never in both months.
        both = 0.0
        while entry != NONE:
            count, day, entry = listens[entry], day_of[entry], previous[entry]
            both += count
            for at in range(ARRANGEMENTS):
                early[at] += count * is_early[day, at]
        for at in range(ARRANGEMENTS):
            late = both - early[at]
            overlap[at] += min(early[at] * (total - early_total[at]), late * early_total[at])
            early[at] = 0
    for at in range(ARRANGEMENTS):
        overlap[at] = 1 - overlap[at] / (early_total[at] * (total - early_total[at]))
    return overlap
