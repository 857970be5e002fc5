"""Two scenes of twenty people who like six of their scene's nine artists, and one with habits."""

import random
from datetime import datetime, timedelta

import pyarrow as pa

ME, FORMULA = "it's me", "=1+1"
SCENES = [[FORMULA, *(f"Band {n}" for n in range(8))], [f"Trio {n}" for n in range(9)]]
FRIDAY, SUNDAY = datetime(2024, 3, 1, 19), datetime(2024, 3, 3, 9)

draw = random.Random(0)
LIKES = {
    f"fan-{scene}{n:02}": [artists[1], *draw.sample([artists[0], *artists[2:]], 5)]
    for scene, artists in enumerate(SCENES)
    for n in range(20)
} | {ME: ["Band 7", "Band 0", "Band 1", "Band 2", "Only Mine"], "newcomer": ["Trio 3"]}

SESSIONS = [
    *((FRIDAY + timedelta(weeks=n), ["Band 7/Zero", "Band 0/Another"]) for n in range(4)),
    (FRIDAY + timedelta(weeks=4), ["Band 7/Zero", *["Band 1/Binge"] * 9]),
    (FRIDAY + timedelta(weeks=5), ["Band 1/Binge"]),
    (FRIDAY - timedelta(days=1), ["Band 3/Thursday"]),
    *((SUNDAY + timedelta(weeks=n), ["Band 2/Coffee"]) for n in range(3)),
]


def tables():
    artists = [{"user_id": user, "artist": artist} for user in LIKES for artist in LIKES[user]]
    songs = [like | {"song": "Intro"} for like in artists if like["user_id"] != ME]
    listens = [
        {"user_id": ME, "time": start + timedelta(minutes=5 * place)}
        | dict(zip(("artist", "song"), song.split("/"), strict=True))
        for start, played in SESSIONS
        for place, song in enumerate(played)
    ]
    return map(pa.Table.from_pylist, (artists, songs, listens))
