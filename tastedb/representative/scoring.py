"""How well fingerprints predict the collections that they were taken from."""

import numpy as np
import pyarrow as pa
from numba import njit
from numpy.typing import NDArray

from tastedb.representative.arrays import Ints, Offsets, Spread
from tastedb.representative.tastes import ABSENT, Tastes, for_each_user, predict

NO_GENRE = 0


def score(tastes: Tastes, weights: Ints, genres: Ints, user_keys: Ints, spread: Spread) -> pa.Table:
    """A row per fingerprint. `genres` numbers each column's genre from 1, or has NO_GENRE."""
    measures = np.zeros((len(tastes.embedded), 4))
    genre_count = int(genres.max(initial=NO_GENRE)) + 1
    for_each_user(spread, _measure, tastes, weights, genres[tastes.columns], genre_count, measures)
    users = np.flatnonzero(measures[:, 0])
    k, predicted, hits, genre_overlap = measures[users].T
    items = np.diff(tastes.starts)[users]
    is_whole = k == items
    return pa.table(
        {
            "user_key": user_keys[users],
            "items": items,
            "k": k,
            "item_accuracy": pa.array(hits / np.maximum(predicted, 1), mask=is_whole),
            "recall": pa.array(hits / np.maximum(items - k, 1), mask=is_whole),
            "genre_accuracy": pa.array(genre_overlap, mask=is_whole | (genre_overlap < 0)),
        }
    )


@njit(cache=True, nogil=True)
def _measure(
    users: Offsets,
    marks: Ints,
    tastes: Tastes,
    weights: Ints,
    genres: Ints,
    genre_count: int,
    measures: NDArray[np.float64],
) -> None:
    """Fill each user's row with k, |P|, hits, and the overlap of genre shares or -1."""
    held, guessed = np.zeros(genre_count, np.int32), np.zeros(genre_count, np.int32)
    for user in users:
        start, stop = tastes.starts[user], tastes.starts[user + 1]
        items, own = tastes.items[start:stop], weights[start:stop]
        predicted = np.empty(len(items), np.int32)
        size, hits = predict(items, own, tastes.neighbors, marks, predicted)
        k = 0
        for place in range(len(items)):
            k += own[place] != ABSENT
            held[genres[items[place]]] += 1
        for place in range(size):
            guessed[genres[predicted[place]]] += 1
        all_held, all_guessed = len(items) - held[NO_GENRE], size - guessed[NO_GENRE]
        held[NO_GENRE] = 0

        # 1 - L1 / 2 is the sum of the lesser shares, which only the user's own genres add to.
        shared = 0
        for place in range(len(items)):
            genre = genres[items[place]]
            shared += min(held[genre] * all_guessed, guessed[genre] * all_held)
            held[genre] = 0
        for place in range(size):
            guessed[genres[predicted[place]]] = 0
        measures[user, 0], measures[user, 1], measures[user, 2] = k, size, hits
        measures[user, 3] = shared / (all_held * all_guessed) if all_held * all_guessed else -1
