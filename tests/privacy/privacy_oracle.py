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


def best_matches(profile, sets):
    """The users whose sets are most like `profile`."""
    present = sum(map(bool, sets))
    fans = Counter(item for items in sets for item in items)
    weight = {item: math.ceil(100 * math.log1p(present / n)) ** 2 for item, n in fans.items()}
    scores = {
        user: Fraction(sum(map(weight.get, items & profile)) ** 2, sum(map(weight.get, items)))
        for user, items in enumerate(sets)
        if items & profile
    }
    return {user for user, score in scores.items() if score == max(scores.values())}


def best_guesses(known, cohort, sets, cohorts):
    """The users of the cohort with the smallest of the sets that have all the known items."""
    fitting = [u for u, items in enumerate(sets) if set(known) <= items and cohorts[u] == cohort]
    return {user for user in fitting if len(sets[user]) == min(len(sets[u]) for u in fitting)}


def without_majority(sets, released):
    """The released pairs whose item at most half of the users with that released set hold."""
    return {
        (user, item)
        for user, items in released.items()
        for group in [[other for other in released if released[other] == items]]
        for item in items
        if 2 * sum(item in sets[member] for member in group) <= len(group)
    }


def item_model(training):
    fans, weights = training.sum(axis=0), np.maximum(training.sum(axis=1), 1) ** -0.5
    weights *= training.sum() / (weights @ training.sum(axis=1))
    inverse = np.linalg.inv(training.T * weights @ training + np.diag(30 + 2 * fans))
    popularity = np.maximum(fans, 1) ** 0.2
    return (np.eye(len(fans)) - inverse / inverse.diagonal()) * popularity[:, None] / popularity


def recall(scores, tie_breaker, told, hidden):
    ranked = np.lexsort((-tie_breaker, -np.maximum(scores, 0)))
    return hidden[ranked[told[ranked] == 0][:20]].sum() / hidden.sum()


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
