"""A seeded crowd of likes, shaped like the one in Matrosova et al. (2024).

The catalogue is the same for a crowd of any size, so a small crowd is a sample of a large one.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Array
from tastedb.synthetic.names import names

# Every 64th item belongs to the same scene, and a genre has one scene or several.
SCENES_PER_GENRE = {
    "rock": 10, "hip-hop": 10, "pop": 9, "electronic": 8, "r&b": 4, "alternative": 4, "metal": 3,
    "jazz": 2, "latin": 2, "reggae": 2, "classical": 2, "folk": 2, "soul": 1, "blues": 1,
    "country": 1, "soundtrack": 1, "afrobeat": 1, "chanson": 1,
}  # fmt: skip
SCENES = sum(SCENES_PER_GENRE.values())
FAVOURITE_SCENES = 3
LOYALTY = 0.75
"""The share of a user's likes that come from their favourite scenes."""
USERS_PER_BLOCK = 20_000


@dataclass(frozen=True)
class Shape:
    level: str
    median_likes: float
    spread: float
    """The standard deviation of the logarithm of a collection's size."""
    max_likes: int
    popularity: dict[int, float]
    """The share of draws that go to the items above each rank."""
    leaning: float
    """How much more a small collection keeps to popular items than a large one."""


ARTISTS = Shape(
    "artist", 10, 1.5, 7_500,
    {0: 0, 1: .004, 3: .01, 10: .026, 40: .08, 116: .175, 424: .355, 1100: .52, 2965: .68,
     10_890: .84, 40_000: .94, 130_000: .976, 400_000: .9862, 1_100_000: .997,
     60_000_000: 1},
    0.52,
)  # fmt: skip
SONGS = Shape(
    "song", 66, 1.62, 130_000,
    {0: 0, 1: .00045, 3: .0012, 10: .0033, 30: .008, 100: .02, 1000: .11, 10_000: .34,
     100_000: .66, 1_000_000: .915, 4_000_000: .95, 26_000_000: .993, 60_000_000: 1},
    0.2,
)  # fmt: skip


@dataclass(frozen=True)
class Crowd:
    likes: pa.Table
    """user_id and artist_id (or song_id). The smaller an item's id, the more popular it is."""
    items: pa.Table
    """artist_id, artist and genre (or song_id, song and genre), for every item that is liked."""


def crowd(users: int, seed: int = 0, shape: Shape = ARTISTS) -> Crowd:
    random = np.random.default_rng(seed)
    blocks = [
        _likes(random, first, min(USERS_PER_BLOCK, users - first), shape)
        for first in range(0, users, USERS_PER_BLOCK)
    ]
    likes, id_column = pa.concat_tables(blocks), f"{shape.level}_id"
    ids = np.sort(likes[id_column].unique().to_numpy())
    genres = np.repeat(list(SCENES_PER_GENRE), list(SCENES_PER_GENRE.values()))
    genre = pa.array(genres).take((ids - 1) * 27 % SCENES)  # so that the top ranks mix genres
    return Crowd(likes, pa.table({id_column: ids, shape.level: names(ids), "genre": genre}))


def _likes(random: np.random.Generator, first: int, users: int, shape: Shape) -> pa.Table:
    drawn = random.lognormal(np.log(shape.median_likes), shape.spread, users)
    sizes = np.clip(drawn.round(), 1, shape.max_likes).astype(np.int64)
    user = np.repeat(np.arange(users), sizes)
    adventure = np.minimum(sizes, 4 * shape.median_likes) ** shape.leaning
    adventure *= random.lognormal(0, 0.35, users)
    rank = _ranks(adventure[user] * random.exponential(size=len(user)), shape)
    favourites = random.integers(SCENES, size=(users, FAVOURITE_SCENES))
    scene = favourites[user, random.integers(FAVOURITE_SCENES, size=len(user))]
    is_loyal = (random.random(len(user)) < LOYALTY) & (
        rank >= SCENES
    )  # the top ranks have no scene
    rank = np.where(is_loyal, rank // SCENES * SCENES + scene, rank)
    pairs = np.sort(user << 32 | rank)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return pa.table(
        {
            "user_id": ((pairs >> 32) + first + 1).astype(np.int32),
            f"{shape.level}_id": pairs.astype(np.int32) + 1,
        }
    )


def _ranks(obscurity: Array, shape: Shape) -> Array:
    """Ranks in the order of `obscurity`, spread along the popularity curve."""
    ranks, shares = zip(*shape.popularity.items(), strict=True)
    thresholds = np.quantile(obscurity, shares)
    return np.expm1(np.interp(obscurity, thresholds, np.log1p(ranks))).astype(np.int64)
