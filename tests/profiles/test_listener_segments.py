"""K-means with missing coordinates, and the kinds of listener that the generator plants."""

from collections import Counter
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from profile_crowd import listen, load, rows

from tastedb.profiles.kmeans import fit, nearest
from tastedb.synthetic.listens import KINDS, listening


@settings(max_examples=50)
@given(st.integers(0, 2**32), st.integers(1, 5))
def test_fitted_centres_are_the_means_of_their_nearest_points(seed, k):
    rng = np.random.default_rng(seed)
    points, centres = rng.random((40, 3)), rng.random((k, 3))
    points[:, 1:][rng.random((40, 2)) < 0.3] = np.nan
    sse = fit(points, centres, 500, 0.0)

    errors = np.nansum((points[:, None] - centres) ** 2, axis=2)
    labels = errors.argmin(axis=1)
    assert nearest(points, centres)[0].tolist() == labels.tolist()
    assert np.isclose(sse, errors.min(axis=1).sum())
    for label, centre in enumerate(centres):
        assert np.allclose(np.nansum(points[labels == label] - centre, axis=0), 0)


@pytest.mark.slow
def test_there_are_no_more_segments_than_distinct_listeners(warehouse, tmp_path):
    habits = {"a": [20, 20], "b": [20, 20], "c": [20, 21]}  # songs without a genre
    noon = datetime(2024, 1, 1, 12, 1)
    listens = [
        listen(user, noon + timedelta(minutes=5 * place), song)
        for user, songs in habits.items()
        for place, song in enumerate(songs)
    ]
    load(warehouse, tmp_path, listens)
    warehouse.set("segments", 5)
    assert "for 2 segments, not for 5" in " ".join(warehouse.refresh("profiles").summary())
    assert [row["segment"] for row in rows(warehouse, "profiles")] == [1, 1, 2]
    assert [
        (row["users"], row["song_entropy"], row["genre_entropy"])
        for row in rows(warehouse, "segments")
    ] == [(2, 0, None), (1, 1, None)]


@pytest.mark.slow
def test_segments_find_the_generated_kinds_of_listener(warehouse):
    heard = listening(300)
    assert heard.listens.equals(listening(300).listens)
    warehouse.load(heard.listens)
    warehouse.load(heard.users, kind="users")
    warehouse.refresh("profiles")

    kind = dict(zip(heard.users["user_id"].to_pylist(), heard.kinds, strict=True))
    profiles = rows(warehouse, "profiles")
    assert {row["listens"] for row in profiles} == {200}
    segments = {row["segment"]: Counter() for row in profiles}
    for row in profiles:
        segments[row["segment"]][kind[row["user_id"]]] += 1
    commonest = [kinds.most_common(1)[0] for kinds in segments.values()]
    # Devotees are few, and their entropies lie between those of two other kinds.
    assert {name for name, _ in commonest} >= KINDS.keys() - {"devotee"}
    assert sum(users for _, users in commonest) > 0.8 * len(profiles)
