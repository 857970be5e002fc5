"""Two scenes of twenty people, who like and play six of their scene's nine artists."""

import random
from datetime import datetime, timedelta

import pyarrow as pa

MARKUP = '</script><img src="http://127.0.0.1:9/x" onerror="console.error(1)">'
GENRE = "<b>'ska'</b> & {{7}}"
FORMULA = "=1+1"
SECRET, SECRET_GENRE = "Secret Shame", "secret core"
ME = "<i>person-me</i>"

SCENES = {
    GENRE: [MARKUP, FORMULA, *(f"Band {n}" for n in range(7))],
    "jazz": [f"Trio {n}" for n in range(9)],
}
FRIDAY, SUNDAY = datetime(2024, 3, 1, 19), datetime(2024, 3, 3, 9)


def _likes() -> dict[str, list[str]]:
    draw = random.Random(0)
    people = {
        f"person-{scene}{n:02}": [artists[0], *draw.sample(artists[1:], 5)]
        for scene, artists in enumerate(SCENES.values())
        for n in range(20)
    }
    mine = [MARKUP, "Band 0", "Band 1", "Band 2", SECRET]
    return people | {ME: mine, "person-new": ["Trio 3"]}


LIKES = _likes()


def _sessions():
    draw = random.Random(1)
    for user in list(LIKES)[:40]:
        for days_ago in (0, 3, 20, 40):
            artists = draw.choices(LIKES[user], [6, 3, 2, 1, 1, 1], k=draw.randint(3, 9))
            start = datetime(2024, 4, 5, draw.randrange(22)) - timedelta(days_ago)
            yield user, start, [(artist, f"Song {draw.randrange(3)}") for artist in artists]
    for week in range(4):
        yield ME, FRIDAY + timedelta(weeks=week), [(MARKUP, "Zero"), ("Band 0", "Another")]
    yield ME, FRIDAY + timedelta(weeks=4), [(MARKUP, "Zero"), *[("Band 1", "Binge")] * 9]
    yield ME, FRIDAY + timedelta(weeks=5), [("Band 1", "Binge")]
    yield ME, FRIDAY - timedelta(days=1), [("Band 3", "Thursday")]
    for week in range(3):
        yield ME, SUNDAY + timedelta(weeks=week), [("Band 2", "Coffee")]


def load(warehouse) -> None:
    likes = [{"user_id": user, "artist": artist} for user in LIKES for artist in LIKES[user]]
    listens = [
        {"user_id": user, "time": start + timedelta(minutes=5 * place)}
        | {"artist": artist, "song": song, "album": f"{song} EP"}
        for user, start, songs in _sessions()
        for place, (artist, song) in enumerate(songs)
    ]
    genres = {artist: genre for genre in SCENES for artist in SCENES[genre]}
    genres[SECRET] = SECRET_GENRE
    warehouse.load(pa.Table.from_pylist(likes), pa.Table.from_pylist(listens))
    warehouse.load(pa.table({"artist": list(genres), "genre": list(genres.values())}), kind="items")
