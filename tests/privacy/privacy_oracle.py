"""The guarantees and measures by brute force, on plain sets."""

import csv
import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import numpy as np
import pyarrow as pa

from tastedb.privacy.sets import from_pairs


def exposed(sets, k, known):
    """The users, of those who release anything, for whom the guarantee fails."""
    sets = {user: frozenset(items) for user, items in sets.items() if items}
    if known is None:
        twins = Counter(sets.values())
        return {user for user, items in sets.items() if twins[items] < k}

    def parts(items):
        return [part for size in range(1, known + 1) for part in combinations(sorted(items), size)]

    holders = Counter(part for items in sets.values() for part in parts(items))
    return {user for user, items in sets.items() if any(holders[p] < k for p in parts(items))}


def best_matches(profile, sets, is_part):
    """The users whose sets are most like `profile`."""
    present = sum(map(bool, sets))
    fans = Counter(item for items in sets for item in items)
    weight = {item: math.ceil(100 * math.log1p(present / n)) ** 2 for item, n in fans.items()}
    scores = {
        user: Fraction(sum(map(weight.get, items & profile)) ** 2, sum(map(weight.get, items)))
        for user, items in enumerate(sets)
        if items & profile and (items <= profile or not is_part)
    }
    return {user for user, score in scores.items() if score == max(scores.values())}


def recall(training, told, hidden):
    """Recall@20 of summed item-item cosines."""
    fans = training.sum(axis=0)
    cosines = training.T @ training / np.sqrt(np.maximum(np.outer(fans, fans), 1))
    scores = np.where(told, 0, told @ cosines)
    best = [item for item in np.argsort(-scores)[:20] if scores[item] > 0]
    return hidden[best].sum() / hidden.sum()


def as_matrix(sets, items):
    pairs = np.array([(u, i) for u, held in enumerate(sets) for i in held], int).reshape(-1, 2)
    return from_pairs(*pairs.T, (len(sets), items))


def as_sets(matrix):
    return [set(np.flatnonzero(row)) for row in matrix.toarray()]


def as_table(sets, item="item_id"):
    pairs = [(str(user), str(held)) for user, items in sets.items() for held in items]
    columns = [pa.array([pair[at] for pair in pairs], pa.string()) for at in (0, 1)]
    return pa.table(columns, ["user_id", item])


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def sets_of(rows, item="item_id"):
    sets = defaultdict(set)
    for row in rows:
        sets[str(row["user_id"])].add(str(row[item]))
    return sets
