"""How well fingerprints predict the collections that they were taken from."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Array, Doubles, Ints, Offsets, Spread
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.representative.tastes import HELD, Picks, Tastes, mark, predict

NO_GENRE = 0


def scores(
    tastes: Tastes, picks: dict[str, Picks], genres: Ints, user_keys: Ints, spread: Spread
) -> Iterator[tuple[str, pa.Table]]:
    """For each method, a row per fingerprint. `genres` numbers each column's genre from 1."""
    cuts = tastes.cuts()
    task = partial(_measure_shard, tastes, list(picks.values()), genres[tastes.columns], cuts)
    shards = spread(task, len(cuts) - 1, 1)
    for at, method in enumerate(picks):
        measures = np.concatenate([shard[at] for shard in shards], axis=1)
        users = np.flatnonzero(measures[0])
        k, predicted, hits, genre_overlap = measures[:, users]
        items = np.diff(tastes.starts)[users]
        is_whole = k == items
        columns = {
            "user_key": user_keys[users],
            "items": items,
            "k": k.astype(np.int32),
            "item_accuracy": pa.array(hits / np.maximum(predicted, 1), mask=is_whole),
            "recall": pa.array(hits / np.maximum(items - k, 1), mask=is_whole),
            "genre_accuracy": pa.array(genre_overlap, mask=is_whole | (genre_overlap < 0)),
        }
        yield method, pa.table(columns)


def _measure_shard(
    tastes: Tastes, methods: list[Picks], genres: Ints, cuts: Offsets, first: int, stop: int
) -> Doubles:
    shard, users = tastes.shard(cuts[first], cuts[stop]), np.arange(cuts[first], cuts[stop] + 1)
    starts, picked, weights = [], list[Ints](), []
    for everyone in methods:
        picks = everyone.between(cuts[first], cuts[stop])
        starts.append(picks.users.searchsorted(users) + sum(map(len, picked)))
        picked.append(shard.numbers[picks.columns])
        weights.append(picks.weights)
    measures = np.zeros((len(methods), 4, len(users) - 1))
    fingerprints = np.array(starts), np.concatenate(picked), np.concatenate(weights)
    _measure(shard, *fingerprints, genres, int(genres.max()) + 1, shard.no_marks(), measures)
    return measures


@kernel
def _measure(
    tastes: Tastes,
    starts: Offsets,
    picked: Ints,
    weights: Ints,
    genres: Ints,
    genre_count: int,
    marks: Array,
    measures: Doubles,
) -> None:
    """Overwrite `measures[method, :, user]` with k, |P|, hits, and the genre accuracy or -1.

    That fingerprint runs from `starts[method, user]` to the next start, in `picked` and `weights`.
    """
    tastes, picked, weights, marks = borrowed((tastes, picked, weights, marks))
    held, guessed = np.zeros(genre_count, np.int32), np.zeros(genre_count, np.int32)
    for user in range(len(tastes.embedded)):
        items = tastes.items[tastes.starts[user] : tastes.starts[user + 1]]
        predicted = np.empty(len(items), np.int32)
        mark(marks, items, HELD)
        for item in items:
            held[genres[item]] += 1
        all_held, held[NO_GENRE] = len(items) - held[NO_GENRE], 0
        for method in range(len(starts)):
            own = slice(starts[method, user], starts[method, user + 1])
            size, hits = predict(picked[own], weights[own], tastes.neighbors, marks, predicted)
            for place in range(size):
                predicted[place] = genres[predicted[place]]
                guessed[predicted[place]] += 1
            # 1 - L1 / 2 is the sum, over the genres, of the lesser of the two shares.
            all_guessed, shared = size - guessed[NO_GENRE], 0
            for genre in predicted[:size]:
                shared += min(held[genre] * all_guessed, guessed[genre] * all_held)
                guessed[genre] = 0
            found = measures[method, :, user]
            found[0], found[1], found[2] = own.stop - own.start, size, hits
            found[3] = shared / (all_held * all_guessed) if all_held * all_guessed else -1
        mark(marks, items, 0)
        for item in items:
            held[genres[item]] = 0
