"""How well fingerprints predict the collections that they were taken from."""

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Doubles, Ints, Offsets, Spread
from tastedb.arrays.kernels import kernel
from tastedb.representative.tastes import ABSENT, Tastes, predict

NO_GENRE = 0


def score(tastes: Tastes, weights: Ints, genres: Ints, user_keys: Ints, spread: Spread) -> pa.Table:
    """A row per fingerprint. `genres` numbers each column's genre from 1, or has NO_GENRE."""
    measures = tastes.over_shards(spread, _measure_shard, weights, genres[tastes.columns])
    users = np.flatnonzero(measures[0])
    k, predicted, hits, genre_overlap = measures[:, users]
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


def _measure_shard(tastes: Tastes, weights: Ints, genres: Ints, first: int, stop: int) -> Doubles:
    shard, places = tastes.shard(first, stop)
    measures = np.zeros((4, len(shard.embedded)))
    held, guessed = np.zeros((2, genres.max() + 1), np.int32)
    users, marks = shard.fingerprinted, shard.no_marks()
    _measure(users, marks, shard, weights[places], genres, held, guessed, measures)
    return measures


@kernel
def _measure(
    users: Offsets,
    marks: Ints,
    tastes: Tastes,
    weights: Ints,
    genres: Ints,
    held: Ints,
    guessed: Ints,
    measures: Doubles,
) -> None:
    """Fill each user's column with k, |P|, hits, and the overlap of genre shares or -1."""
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
        measures[0, user], measures[1, user], measures[2, user] = k, size, hits
        measures[3, user] = shared / (all_held * all_guessed) if all_held * all_guessed else -1
