"""A small crowd full of awkward cases, and a way to load it."""

import csv
import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from profile_oracles import Listen

ZONES = ["Europe/Paris", "America/St_Johns", "Australia/Lord_Howe", "America/Sao_Paulo", None]
# Months change, and so do the clocks in those zones.
DAYS = [(2009, 10, 3), (2009, 10, 4), (2009, 10, 18), (2009, 10, 25), (2009, 10, 31), (2009, 11, 1)]
DAYS += [(2009, 12, 31), (2010, 3, 28)]
HOURS = [0, 2, 8, 12, 15, 18, 22]
HEADER = "user_id time song_id song artist_id artist album_id album genre timezone weight ms_played"
SECONDS = 180


def awkward_crowd(users, seed=0):
    """Listens with weights, tied stamps, slot edges, and missing dates, times and values."""
    rng = random.Random(seed)
    zones = {f"u{user}": rng.choice(ZONES) for user in range(users)}
    listens = []
    for user, zone in zones.items():
        songs = rng.sample(range(24), rng.randint(1, 6))
        days = rng.sample(DAYS, rng.randint(1, len(DAYS)))
        plays = [(_stamp(rng, days, zone), rng.choice(songs)) for _ in range(5 * len(days))]
        plays = [
            p for i, p in enumerate(plays) if not isinstance(p[0], datetime) or p not in plays[:i]
        ]
        weights = rng.choice([[1], [1, 1, 2, 7]])
        listens += [listen(user, at, song, rng.choice(weights)) for at, song in plays]
    rng.shuffle(listens)
    return listens, zones


def _stamp(rng, days, zone):
    day = datetime(*rng.choice(days), tzinfo=ZoneInfo(zone or "UTC"))
    edge = (day + timedelta(hours=rng.choice(HOURS))).astimezone(UTC).replace(tzinfo=None)
    return rng.choices(
        [edge + timedelta(seconds=rng.choice([0, 0, 1, -1])), day.date(), None], [18, 1, 1]
    )[0]


def listen(user, at, song, weight=1):
    album = None if song % 5 == 0 else f"b{song // 2}"
    genre = f"g{song // 8}" if song < 20 else None
    return Listen(user, at, f"s{song}", f"a{song // 4}", album, genre, weight)


def load(warehouse, folder, listens, zones=None):
    """Every id is its name too."""
    path = folder / f"listens-{len(list(folder.glob('*.csv')))}.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER.split())
        for user, at, song, artist, album, genre, weight in listens:
            stamp, zone = at and at.isoformat(), (zones or {}).get(user)
            stamp = f"{stamp}Z" if isinstance(at, datetime) else stamp
            ids = song, song, artist, artist, album, album
            writer.writerow([user, stamp, *ids, genre, zone, weight, 1000 * SECONDS])
    warehouse.load(path, map={"weight": "weight"})


def rows(warehouse, table):
    return warehouse.query(f"FROM {table} ORDER BY ALL").to_arrow_table().to_pylist()
