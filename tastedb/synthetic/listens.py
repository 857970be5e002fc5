"""Seeded listening histories: sessions made of runs through albums, for five kinds of listener.

With the defaults, a user has about as many songs, artists, albums and genres as in Guidotti et al.
"""

from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tastedb.arrays.dtypes import Array
from tastedb.arrays.runs import starts_of
from tastedb.synthetic import likes

DAY = 86_400
MAX_ALBUMS, MAX_TRACKS = 4, 12


class Kind(NamedTuple):
    share: float
    run: float  # mean listens before moving to another album
    on_repeat: float  # share of runs that stay on one song
    rotation: float  # about how many artists take turns
    session: float  # mean listens in a sitting
    weekend: float  # odds of listening on a Saturday or Sunday, against another day
    hour: float  # when sittings start, in local time
    hour_spread: float


KINDS = {
    "explorer": Kind(0.40, 1.25, 0.02, 160, 9, 1.0, 16, 4.5),
    "album listener": Kind(0.15, 8.0, 0.0, 25, 14, 1.3, 19, 3.0),
    "devotee": Kind(0.07, 3.0, 0.35, 6, 22, 0.3, 23, 1.2),
    "commuter": Kind(0.19, 1.5, 0.02, 110, 8, 0.03, 8.5, 0.8),
    "weekender": Kind(0.19, 1.5, 0.02, 110, 16, 25.0, 15, 3.5),
}
ZONES = {
    "Europe/London": 0.35,
    "Europe/Paris": 0.25,
    "America/New_York": 0.15,
    "America/Los_Angeles": 0.08,
    "America/Sao_Paulo": 0.07,
    "Asia/Kolkata": 0.05,
    "Australia/Sydney": 0.05,
}
QUALITIES = (
    "Amber Borrowed Broken Careless Distant Early Electric Empty Faded Golden Hollow Last Little "
    "Lonely Midnight Northern Open Paper Quiet Restless Secret Silver Slow Sudden Summer Tender "
    "Velvet Wild Winter"
)
THINGS = (
    "Avenue Bridges Carousel Daylight Echoes Engine Fever Garden Harbour Heart Highway Horizon "
    "Hours Island Lanterns Letters Mirror Moon Orchard Parade Promise Rain River Satellite Signal "
    "Sparrow Station Thunder Tide Waltz Window"
)
TITLES = [f"{quality} {thing}" for quality in QUALITIES.split() for thing in THINGS.split()]


class Listening(NamedTuple):
    listens: pa.Table
    """user_id, time (UTC), artist_id, artist, album_id, album, song_id, song, genre, ms_played."""
    users: pa.Table
    """user_id, timezone."""
    kinds: list[str]
    """The kind of each of `users`."""


def listening(
    crowd: likes.Crowd | int,
    listens: int = 200,
    *,
    days: int = 28,
    spread: float = 0,
    last_day: date = date(2024, 4, 14),
    seed: int = 0,
) -> Listening:
    """Histories for the users of a likes crowd, or for so many users, mostly of what they like.

    Each has `listens` listens, or a log-normal number around it with a sigma of `spread`, in the
    `days` up to the end of `last_day` in UTC. A history that cannot fit starts earlier. An artist
    has the same records in every call with the same catalogue.
    """
    crowd = likes.crowd(crowd, seed=seed) if isinstance(crowd, int) else crowd
    rng = np.random.default_rng([seed, listens, days])
    owners = crowd.likes["user_id"].cast(pa.string()).combine_chunks().dictionary_encode()
    count = len(owners.dictionary)
    kind = rng.choice(len(KINDS), count, p=[kind.share for kind in KINDS.values()])
    zone = rng.choice(len(ZONES), count, p=list(ZONES.values()))
    habits = Kind(*np.array(list(KINDS.values()))[kind].T)  # each field has a value per user
    sizes = np.maximum(1, np.rint(listens * rng.lognormal(0, spread, count))).astype(np.int64)

    user = np.repeat(np.arange(count, dtype=np.int32), sizes)
    opens_session = _chance(rng, 1 / np.take(habits.session, user))
    opens_session[np.cumsum(sizes) - sizes] = True
    opens_run = opens_session | _chance(rng, 1 / np.take(habits.run, user))
    session, run = np.cumsum(opens_session) - 1, np.cumsum(opens_run) - 1

    end = ((last_day - date(1970, 1, 1)).days + 1) * DAY
    wished = _session_times(rng, user[opens_session], kind, zone, habits, end, days)
    months_ago = (end - wished[session[opens_run]]) / (30 * DAY)
    artist = _artists(rng, crowd, owners.indices.to_numpy(), user[opens_run], habits, months_ago)
    song = _songs(rng, artist, user[opens_run], habits, run)
    seconds = 130 + (_uniform(song, 0) * 200).astype(np.int64)
    times = _play_times(wished, user[opens_session], session, seconds, end)

    table = pa.table({
        "user_id": pa.DictionaryArray.from_arrays(user, owners.dictionary),
        "time": pa.array(times * 1_000_000, pa.timestamp("us", "UTC")),
        **_described(song, crowd.items),
        "ms_played": seconds * 1000,
    })  # fmt: skip
    users = pa.table({"user_id": owners.dictionary, "timezone": pa.array(ZONES).take(zone)})
    return Listening(table, users, np.array(list(KINDS))[kind].tolist())


def _chance(rng: np.random.Generator, odds: Array) -> Array:
    return rng.random(len(odds)) < odds


def _uniform(first: Array, second: Array | int) -> Array:
    """A draw from [0, 1) that is the same for the same two numbers."""
    bits = ((first.astype(np.int64) << 24) + second + 1).astype(np.uint64)
    for _ in range(3):
        bits *= np.uint64(0x9E3779B97F4A7C15)
        bits ^= bits >> np.uint64(29)
    return (bits >> np.uint64(11)) / 2.0**53


def _session_times(
    rng: np.random.Generator,
    user: Array,
    kind: Array,
    zone: Array,
    habits: Kind,
    end: int,
    days: int,
) -> Array:
    """When each session would start, in epoch seconds, ascending for each user."""
    calendar = np.arange(end // DAY - days, end // DAY)
    is_weekend = ~np.is_busday(calendar.astype("datetime64[D]"))
    own_hour = habits.hour + rng.normal(0, 1, len(kind))
    times = (rng.normal(own_hour[user], np.take(habits.hour_spread, user)) % 24 * 3600).astype(int)
    for number, habit in enumerate(KINDS.values()):
        odds, chosen = np.where(is_weekend, habit.weekend, 1), kind[user] == number
        times[chosen] += rng.choice(calendar, chosen.sum(), p=odds / odds.sum()) * DAY
    for number, name in enumerate(ZONES):
        local = pa.array(times[zone[user] == number], pa.timestamp("s"))
        zoned = pc.assume_timezone(local, name, ambiguous="earliest", nonexistent="latest")
        times[zone[user] == number] = zoned.cast(pa.int64()).to_numpy()
    return np.take(times, np.lexsort((times, user)))


def _artists(
    rng: np.random.Generator,
    crowd: likes.Crowd,
    owner: Array,
    user: Array,
    habits: Kind,
    months_ago: Array,
) -> Array:
    """Each run's artist: one that the user likes, or another of the same genre."""
    liked = pc.index_in(crowd.likes["artist_id"], crowd.items["artist_id"]).to_numpy()
    genre = pc.index_in(crowd.items["genre"], pc.unique(crowd.items["genre"])).to_numpy()

    def member(groups: Array, group: Array, draw: Array) -> Array:
        sizes = np.bincount(groups)
        place = (np.cumsum(sizes) - sizes)[group] + (draw * sizes[group]).astype(int)
        return np.take(liked, np.argsort(groups, kind="stable")[place])

    # The first places in a user's rotation are drawn most. Each gets a new artist every 4 months.
    place = (rng.random(len(user)) ** 2.2 * np.take(habits.rotation, user)).astype(int)
    tenure = (months_ago / 4 + _uniform(user, place)).astype(int)
    pick = 1024 * tenure + 4 * place + 2**16
    favourite = member(owner, user, _uniform(user, pick))
    strays = _uniform(user, pick + 1) < 0.12
    scene = np.where(strays, liked[(_uniform(user, pick + 2) * len(liked)).astype(int)], favourite)
    discovery = member(genre[liked], genre[scene], _uniform(user, pick + 3))
    return np.where(place < np.bincount(owner)[user] * 0.8, favourite, discovery)


def _songs(rng: np.random.Generator, artist: Array, user: Array, habits: Kind, run: Array) -> Array:
    """Each listen's song, as a number that encodes its artist, album and track."""
    albums = 1 + (_uniform(artist, 1) * MAX_ALBUMS).astype(int)
    album = artist.astype(int) * MAX_ALBUMS + (rng.random(len(artist)) ** 4 * albums).astype(int)
    tracks = MAX_TRACKS - (_uniform(album, 2) * 4).astype(int)
    first = (rng.random(len(artist)) ** (2 * np.take(habits.run, user)) * tracks).astype(int)
    moves_on = ~_chance(rng, np.take(habits.on_repeat, user))
    played = np.arange(len(run)) - starts_of(run)[run]
    return np.asarray(album[run] * MAX_TRACKS + (first[run] + played * moves_on[run]) % tracks[run])


def _play_times(wished: Array, user: Array, session: Array, seconds: Array, end: int) -> Array:
    """Play each session's songs end to end, starting earlier if it would run into the next."""
    played = np.cumsum(seconds) - seconds
    opens, closes = (np.flatnonzero(np.diff(session, **{at: -1})) for at in ("prepend", "append"))
    latest = np.minimum(wished - played[opens], end - (played + seconds)[closes])
    apart = user.astype(np.int64) << 40  # so that no user's session moves another's
    shift = np.minimum.accumulate((latest + apart)[::-1])[::-1] - apart
    return np.asarray(shift[session] + played)


def _described(song: Array, items: pa.Table) -> dict[str, pa.Array]:
    """The ids and names of the songs, as dictionary arrays, which are a tenth of the size."""
    encoded = pa.array(song).dictionary_encode()
    artist, number = np.divmod(encoded.dictionary.to_numpy(), MAX_ALBUMS * MAX_TRACKS)
    album, track = np.divmod(number, MAX_TRACKS)
    named = items.take(artist)

    def numbered(*parts: Array) -> pa.Array:
        texts = [pc.cast(part, pa.string()) for part in (named["artist_id"], *parts)]
        return pc.binary_join_element_wise(*texts, "-")

    def titled(number: Array) -> pa.Array:
        # The stride shares no factor with the number of titles, so an artist never repeats one.
        start = (_uniform(artist, 3) * len(TITLES)).astype(int)
        return pa.array(TITLES).take((start + 223 * number) % len(TITLES))

    columns = pa.table({
        "artist_id": named["artist_id"],
        "artist": named["artist"],
        "album_id": numbered(album + 1),
        "album": titled(album * MAX_TRACKS + 2),
        "song_id": numbered(album + 1, track + 1),
        "song": titled(number),
        "genre": named["genre"],
    })  # fmt: skip
    return {
        name: columns[name].combine_chunks().dictionary_encode().take(encoded.indices)
        for name in columns.column_names
    }
